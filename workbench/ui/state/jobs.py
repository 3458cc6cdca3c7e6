"""Plain functions on Python threads. Their results arrive in `poll`, on the thread that owns the window."""

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.progress import Progress, Stopped
from workbench.resources import user_folder

log = logging.getLogger("workbench")


def log_path() -> Path:
    return user_folder() / "workbench.log"


def as_problem(error: BaseException) -> WorkbenchError:
    """What to tell the user. A bug's traceback goes to the log instead."""
    if isinstance(error, WorkbenchError):
        return error
    if isinstance(error, MemoryError):
        return WorkbenchError("The computer ran out of memory. Use fewer rows or columns, or a smaller network.")
    log.error("Unexpected error", exc_info=error)
    return WorkbenchError(
        "That failed through a fault in the workbench. Your finished runs are safe. "
        "The details are in the log, which the Help menu opens."
    )


@dataclass(eq=False)
class Job:
    work: Callable[[Progress], Any]
    done: Callable[[Any], object] = lambda result: None
    failed: Callable[[WorkbenchError], object] | None = None
    title: str = ""  # for the status bar
    delay: float = 0.0  # seconds in which a newer job may still take its place
    after: str = ""  # a lane that has to be empty first
    ended: Callable[[], object] = lambda: None  # after `done` or `failed`, and after a stop too
    progress: Progress = field(default_factory=Progress)
    created: float = field(default_factory=time.monotonic)
    is_disposable: bool = False  # nothing is lost if it never ends
    is_superseded: bool = False
    thread: threading.Thread | None = None
    result: Any = None
    error: BaseException | None = None

    def run(self) -> None:
        try:
            self.result = self.work(self.progress)
        except BaseException as error:
            self.error = error


class Jobs:
    """The jobs of one lane run one after another, and lanes run side by side."""

    def __init__(self, failed: Callable[[WorkbenchError], object]) -> None:
        self.failed = failed
        self._lanes: dict[str, deque[Job]] = {}
        self._calls: deque[tuple[Callable[[], Any], Future[Any], Progress]] = deque()

    def queue(self, lane: str, job: Job) -> Job:
        self._lanes.setdefault(lane, deque()).append(job)
        self._start_next(lane)
        return job

    def replace(self, lane: str, job: Job) -> Job:
        """Only this job's result will arrive, whatever the lane was doing."""
        self.drop(lane)
        job.is_disposable = True
        return self.queue(lane, job)

    def drop(self, lane: str) -> None:
        for job in self._lanes.get(lane, ()):
            job.is_superseded = True
        self.stop(lane)

    def stop(self, lane: str) -> None:
        for job in self._lanes.get(lane, ()):
            job.progress.stop()

    def current(self, lane: str) -> Job | None:
        return next((job for job in self._lanes.get(lane, ()) if not job.is_superseded), None)

    def all(self) -> list[Job]:
        return [job for jobs in self._lanes.values() for job in jobs]

    def poll(self) -> None:
        for lane, jobs in list(self._lanes.items()):
            while jobs and (not jobs[0].thread.is_alive() if jobs[0].thread else jobs[0].progress.stopped):
                self._deliver(jobs.popleft())
            self._start_next(lane)
        if self._calls:
            self._answer(*self._calls.popleft())

    def _start_next(self, lane: str) -> None:
        if not (jobs := self._lanes[lane]) or (job := jobs[0]).thread or job.progress.stopped:
            return
        if not self._lanes.get(job.after) and time.monotonic() >= job.created + job.delay:
            job.thread = threading.Thread(target=job.run, name=f"job: {lane}", daemon=True)
            job.thread.start()

    def _deliver(self, job: Job) -> None:
        error, job.error = job.error, None
        problem = as_problem(error) if error and not isinstance(error, Stopped) else None
        if job.is_superseded:
            return
        if problem:
            (job.failed or self.failed)(problem)
        elif job.thread and not error:
            job.done(job.result)
        job.ended()

    def call_in_poll(self, function: Callable[[], Any], progress: Progress) -> Any:
        """For a job that has to draw: run `function` in a later `poll`, and wait for its result."""
        self._calls.append((function, answer := Future[Any](), progress))
        while not wait([answer], timeout=0.05).done:
            progress.check()
        return answer.result()

    @staticmethod
    def _answer(function: Callable[[], Any], answer: Future[Any], progress: Progress) -> None:
        try:
            progress.check()
            answer.set_result(function())
        except Exception as error:
            answer.set_exception(error)

    def finish(self, grace: float, is_hurried: Callable[[], object] = lambda: False) -> bool:
        """Deliver nothing more, and wait for all work that would be lost.

        Disposable work gets `grace` seconds. In a hurry, all work that has begun is asked to stop.
        Returns whether every thread has ended.
        """
        for job in self.all():
            job.is_superseded = True
            if job.is_disposable:
                job.progress.stop()
        deadline = time.monotonic() + grace
        while any(not job.is_disposable or time.monotonic() < deadline for job in self.all()):
            for job in self.all() if is_hurried() else ():
                if job.thread or job.after:  # an edit of the project that is still queued must not be dropped
                    job.progress.stop()
            time.sleep(0.005)
            self.poll()
        return not self.all()
