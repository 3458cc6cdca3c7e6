"""Running a job while the terminal shows its progress and listens for Ctrl+C."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import nullcontext
from typing import TypeVar

from rich import progress as bars
from rich.console import Console

from workbench.progress import Progress

_Result = TypeVar("_Result")


def run_job(job: Callable[[], _Result], progress: Progress) -> _Result:
    """Ctrl+C asks the job to stop, so that it keeps what it has."""
    columns = bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False), bars.BarColumn()
    bar = bars.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task = bar.add_task("Starting", total=1)
    with ThreadPoolExecutor(1, "job") as pool, bar if sys.stderr.isatty() else nullcontext():
        future = pool.submit(job)
        while not future.done():
            try:
                wait([future], timeout=0.1)
                status = progress.status
                left = "" if status.seconds_left is None else f" · {status.seconds_left:.0f} s left"
                bar.update(
                    task,
                    description="Stopping" * progress.stopped or status.text + left,
                    completed=status.fraction or 0,
                )
            except KeyboardInterrupt:
                progress.stop()
    return future.result()
