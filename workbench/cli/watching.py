"""Showing a job's progress in the terminal, and listening for Ctrl+C."""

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

from workbench.progress import Progress


@contextmanager
def watched(progress: Progress) -> Iterator[None]:
    """Ctrl+C asks a job that has something to keep to stop. It ends any other at once, as does a second Ctrl+C."""

    def interrupt(*_: object) -> None:
        is_worth_waiting = progress.partial is not None and not progress.stopped
        progress.stop()
        if not is_worth_waiting:
            raise KeyboardInterrupt

    def bar() -> Table:
        status, line = progress.status, Table.grid(padding=(0, 1))
        left = "" if status.seconds_left is None else f" · {status.seconds_left:.0f} s left"
        drawn = ProgressBar(None if status.fraction is None else 1, status.fraction or 0, width=30)
        line.add_row(drawn, Text("Stopping" if progress.stopped else status.text + left))
        return line

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
        if sys.stderr.isatty():
            stack.enter_context(Live(console=Console(stderr=True), get_renderable=bar, transient=True))
        yield
