"""The window. It has no logic of its own: `state` runs the jobs, and the widgets show what `state` holds."""

import signal

_SIGNALLED = 128  # plus the signal's number, as shells count


def launch(data_or_project: str | None = None) -> int:
    """Show the window until it is closed, and return the exit status."""
    from workbench.ui.display import require_display

    require_display()
    status = 0

    def interrupt(number: int, _frame: object) -> None:
        nonlocal status
        status = _SIGNALLED + number

    # Before Qt is imported, since a KeyboardInterrupt in there is swallowed or aborts the process.
    for request in (signal.SIGINT, signal.SIGTERM):
        signal.signal(request, interrupt)
    from workbench.ui.application import run

    return status or run(data_or_project, lambda: status)
