"""The window. It has no logic of its own: `state` runs the jobs, and the widgets show what `state` holds."""


def launch(data_or_project: str | None = None) -> int:
    """Show the window until it is closed, and return the exit status."""
    from workbench.ui.display import require_display

    require_display()
    from workbench.ui.application import run

    return run(data_or_project)
