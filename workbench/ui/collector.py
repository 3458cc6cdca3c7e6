"""Python's cycle collector, run on the GUI thread only. On a worker it could destroy a Qt object there."""

import gc
import time

_YOUNG, _MIDDLE, _OLD = 2000, 10, 1
_OVERDUE = 5  # times the usual wait, after which even a busy window collects everything
_SLOW_SECONDS = 0.025


class Collector:
    def __init__(self) -> None:
        gc.disable()

    def tick(self, is_idle: bool) -> None:
        young, middle, old = gc.get_count()
        if old >= _OLD * (1 if is_idle else _OVERDUE):
            began = time.thread_time()
            gc.collect()
            if time.thread_time() - began > _SLOW_SECONDS:  # as with the records of thousands of columns
                self.exempt_all()
        elif young >= _YOUNG:
            gc.collect(1 if middle >= _MIDDLE or young >= _MIDDLE * _YOUNG else 0)

    def exempt_all(self) -> None:
        """Spare later collections the look through all that lives now. It is still freed, unless it is in a cycle."""
        gc.freeze()

    def close(self) -> None:
        gc.enable()
