"""Writing reports and tables to files, whole or not at all."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from workbench.errors import WorkbenchError
from workbench.progress import Progress
from workbench.project import Project
from workbench.report.document import build_document, summary_blocks
from workbench.report.scope import Scope
from workbench.report.sections.advice import remedies_tried_on
from workbench.resources import writing
from workbench.results import Run

if TYPE_CHECKING:
    import pandas as pd

Draw: TypeAlias = Callable[[Callable[[], Any]], Any]  # runs a function on the GUI thread and returns its result


def check_report_path(path: Path) -> None:
    _check_path(path, "A report", (".html", ".pdf", ".xlsx"))


def _check_path(path: Path, what: str, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise WorkbenchError(
            f"{what}'s name must end in {', '.join(suffixes[:-1])} or {suffixes[-1]}; got {path.name}."
        )
    try:
        is_folder, has_folder = path.is_dir(), path.parent.is_dir()
    except OSError as error:
        raise WorkbenchError(f"Can't write {path}: {error.strerror}. Choose another place.") from error
    if is_folder:
        raise WorkbenchError(f"{path} is a folder. Choose another name.")
    if not has_folder:
        raise WorkbenchError(f"There is no folder {path.parent}. Make it first, or choose another place.")
    if not os.access(path.parent, os.W_OK):
        raise WorkbenchError(f"The folder {path.parent} is read-only. Choose another place.")


def write_report(
    project: Project, path: Path, progress: Progress, run: int | None = None, draw: Draw | None = None
) -> tuple[str, ...]:
    """One run's report, or the whole project's. Returns what the file couldn't hold, which it also says itself."""
    check_report_path(path)
    progress.report("Gathering the results")
    scope = Scope.of(project, run)
    with writing(path, scope.inputs()) as scratch:
        if path.suffix.lower() == ".xlsx":
            from workbench.report.workbook import write_workbook

            notes = write_workbook(scope, scratch, progress)
        else:
            from workbench.report.drawing import Artist, qt_running
            from workbench.report.html import write_html
            from workbench.report.pdf import write_pdf

            document, write = (
                build_document(scope, progress),
                write_pdf if path.suffix.lower() == ".pdf" else write_html,
            )
            with qt_running():
                artist = Artist(document, progress, draw)
                notes = artist.missing_fonts()
                write(document.with_warnings(notes), artist, scratch)
        progress.check()
    return notes


def write_table(
    frame: "pd.DataFrame", path: Path, inputs: Iterable[Path | str | None] = (), progress: Progress | None = None
) -> None:
    """Rows as .csv or .xlsx, in which no text can act as a formula."""
    from workbench.report.tables import write_csv, write_xlsx

    _check_path(path, "A table", (".csv", ".xlsx"))
    with writing(path, inputs) as scratch:
        (write_csv if path.suffix.lower() == ".csv" else write_xlsx)(frame, scratch, progress or Progress())


def run_html(project: Project, run: Run) -> str:
    """A summary without charts, for a notebook."""
    from workbench.report.html import fragment

    return fragment(summary_blocks(run, remedies_tried_on(project, run) if project.is_open else ()))
