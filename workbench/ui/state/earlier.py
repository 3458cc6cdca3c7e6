"""Work from earlier launches, for the start page."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.project import SUFFIX, Project, unnamed_folder
from workbench.wording import counted

_MOST_UNNAMED = 4


def earlier_work(recent: Sequence[str], is_in_use: Callable[[Path], bool]) -> tuple[list[Path], list[tuple[Path, str]]]:
    """The recent projects that still exist, and the unnamed ones that no window has open, with their contents."""
    unnamed: list[tuple[Path, str]] = []
    with suppress(OSError):
        for path in sorted(unnamed_folder().glob(f"*{SUFFIX}"), reverse=True):
            if len(unnamed) < _MOST_UNNAMED and not is_in_use(path) and (contents := _contents(path)):
                unnamed.append((path, contents))
    return [path for path in map(Path, recent) if path.is_file()], unnamed


def _contents(path: Path) -> str:
    with suppress(WorkbenchError), Project(path) as project:
        if runs := project.runs():
            return f"{counted(len(runs), 'run')} on {runs[-1].data_name}"
        if studies := project.studies():
            return f"a study of {studies[-1].data_name}"
    return ""
