"""Work that turns a run into files: reports, models, tables and settings."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from workbench import report
from workbench.experiments.hand_off import export_model
from workbench.experiments.prediction import ranked_list
from workbench.progress import Progress
from workbench.resources import writing
from workbench.results import Run
from workbench.settings import Settings
from workbench.settings.text import as_toml
from workbench.ui.state.jobs import Job
from workbench.ui.state.training import TENSORFLOW

if TYPE_CHECKING:
    from workbench.ui.state.workspace import Workspace

OUTPUTS = "outputs"


class Outputs:
    def __init__(self, workspace: "Workspace") -> None:
        self._workspace, self._jobs = workspace, workspace.jobs
        self.reveal: Callable[[Path], object] = lambda path: None  # opens a file in the desktop's own program

    @property
    def is_busy(self) -> bool:
        return self._jobs.current(OUTPUTS) is not None

    def stop(self) -> None:
        self._jobs.stop(OUTPUTS)

    def report(self, path: Path, run: Run | None) -> None:
        """Of one run, or of the whole project."""
        project, number = self._workspace.ledger.project, run.number if run else None

        def write(progress: Progress) -> tuple[str, ...]:
            def draw(function: Callable[[], Any]) -> Any:
                return self._jobs.call_in_poll(function, progress)

            return report.write_report(project, path, progress, run=number, draw=draw)

        self._write("the report", path, write, warnings=lambda notes: notes)

    def model(self, folder: Path, run: Run) -> None:
        self._workspace.training.warm_up()
        self._write("the model", folder, lambda progress: export_model(run, folder, progress), TENSORFLOW)

    def ranked_list(self, path: Path, run: Run, top: int) -> None:
        project = self._workspace.ledger.project
        self.table("the ranked list", path, lambda: ranked_list(project, run.number, top), run.data.origin)

    def table(self, what: str, path: Path, make: Callable[[], pd.DataFrame], *inputs: str) -> None:
        kept = [*inputs, self._workspace.ledger.project.path]
        self._write(what, path, lambda progress: report.write_table(make(), path, kept, progress))

    def settings(self, path: Path, settings: Settings) -> None:
        kept = [self._workspace.draft.origin, self._workspace.ledger.project.path]

        def write(_: Progress) -> None:
            with writing(path, kept) as scratch:
                scratch.write_text(as_toml(settings), encoding="utf-8")

        self._write("the settings", path, write)

    def _write(
        self,
        what: str,
        path: Path,
        work: Callable[[Progress], object],
        after: str = "",
        warnings: Callable[[Any], Sequence[str]] = lambda result: (),
    ) -> None:
        def written(result: object) -> None:
            text = " ".join([f"Wrote {what} to {path.name}.", *(notes := warnings(result))])
            self._workspace.notices.say(text, "warning" if notes else "good", "Open", lambda: self.reveal(path))

        self._jobs.queue(OUTPUTS, Job(work, written, title=f"Writing {what}", after=after))
