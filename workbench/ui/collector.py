"""Python's cycle collector, run on the GUI thread only. On a worker it could destroy a Qt object there."""

import gc

_YOUNG, _MIDDLE, _OLD = 2000, 10, 10
_OVERDUE = 10  # times the usual wait, after which even a busy window collects everything


class Collector:
    def __init__(self) -> None:
        gc.disable()

    def tick(self, is_idle: bool) -> None:
        young, middle, old = gc.get_count()
        if old >= _OLD * (1 if is_idle else _OVERDUE):
            gc.collect()
        elif young >= _YOUNG:
            gc.collect(1 if middle >= _MIDDLE else 0)

    def exempt_all(self) -> None:
        """Call once libraries have loaded: looking through their objects would stall every full collection."""
        gc.freeze()

    def close(self) -> None:
        gc.enable()
