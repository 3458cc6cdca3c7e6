"""Showing a job's progress in the terminal, and listening for Ctrl+C."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from workbench.cli import stopped
from workbench.progress import Progress
from workbench.resources import leave_at_once

_GRACE_SECONDS = 0.4


@contextmanager
def watched(progress: Progress) -> Iterator[None]:
    """Ctrl+C asks the job to stop. One with nothing to keep, or asked twice, is left behind if it is slow to.

    KeyboardInterrupt isn't used, since Qt and TensorFlow crash when it is raised inside them.
    """
    grace = threading.Timer(_GRACE_SECONDS, lambda: give_up())
    real_errors, display = os.dup(2), ExitStack()

    def interrupt(*_: object) -> None:
        is_worth_waiting = progress.partial is not None and not progress.stopped
        progress.stop()
        if not is_worth_waiting and grace.ident is None:
            grace.start()

    def give_up() -> None:
        os.dup2(real_errors, 2)  # it is shut while TensorFlow loads
        display.close()
        leave_at_once(stopped())

    def bar() -> Table:
        status, line = progress.status, Table.grid(padding=(0, 1))
        left = "" if status.seconds_left is None else f" · {status.seconds_left:.0f} s left"
        drawn = ProgressBar(None if status.fraction is None else 1, status.fraction or 0, width=30)
        line.add_row(drawn, Text("Stopping" if progress.stopped else status.text + left))
        return line

    with ExitStack() as stack, display:
        stack.callback(os.close, real_errors)
        stack.callback(grace.cancel)
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        if sys.stderr.isatty():
            display.enter_context(Live(console=Console(stderr=True), get_renderable=bar, transient=True))
        yield
