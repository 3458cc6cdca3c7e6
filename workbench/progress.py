"""The handle through which a job reports and is stopped. Whoever started the job polls it."""

import threading
import time
from dataclasses import dataclass

_LONGEST_WAIT = 0.3  # seconds; a window that is later than this has closed, or waits for something else


class Stopped(Exception):
    """The job was stopped before it had anything to keep."""


@dataclass(frozen=True)
class Status:
    text: str = ""
    fraction: float | None = None
    seconds_left: float | None = None


def _is_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()


class RightOfWay:
    """NumPy drops and retakes the interpreter's lock faster than a waiting thread can wake, so a loop of tiny calls
    over thousands of columns shuts the window out, as do long calls back to back. Loops over columns therefore wait
    while the window's next turn is late."""

    def __init__(self) -> None:
        self._due = 0.0

    def claim(self, within: float) -> None:
        self._due = time.monotonic() + within

    def give(self) -> None:
        while 0 < time.monotonic() - self._due < _LONGEST_WAIT and not _is_main_thread():
            time.sleep(0.002)


right_of_way = RightOfWay()


class Progress:
    def __init__(self, stop_event: threading.Event | None = None) -> None:
        self.status = Status()
        self.partial: object = None  # the newest frozen record of the result so far
        self.stage = ""  # goes before each report's text
        self.is_watched = False  # someone draws `partial`, so costly live pictures are worth making
        self._stop_event = stop_event or threading.Event()
        self._first_count: tuple[float, float] | None = None

    def stop(self) -> None:
        self._stop_event.set()

    @property
    def stopped(self) -> bool:
        return self._stop_event.is_set()

    def check(self) -> None:
        if self.stopped:
            raise Stopped

    def silent(self) -> "Progress":
        """A handle for part of the job, which stops with it and reports to nobody."""
        return Progress(self._stop_event)

    def report(self, text: str, fraction: float | None = None) -> None:
        now, seconds_left = time.monotonic(), None
        if fraction is None:
            self._first_count = None
        elif self._first_count is None or fraction <= self._first_count[1]:
            self._first_count = (now, fraction)  # timed from here, so that compiling doesn't skew the estimate
        else:
            since, start = self._first_count
            seconds_left = (now - since) * (1 - fraction) / (fraction - start)
        self.status = Status(f"{self.stage} · {text}" if self.stage else text, fraction, seconds_left)
