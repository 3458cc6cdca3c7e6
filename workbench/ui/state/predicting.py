"""A run applied to another file, and how that file is to be read."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.errors import WorkbenchError
from workbench.experiments.prediction import Predicted, predict
from workbench.results import Run
from workbench.settings import Settings
from workbench.ui.state.form import TYPING_PAUSE, Form
from workbench.ui.state.jobs import Job
from workbench.ui.state.training import TENSORFLOW

if TYPE_CHECKING:
    from workbench.ui.state.workspace import Workspace

_LANE = "predicting"


@dataclass(frozen=True, eq=False)
class Prediction:
    run: Run
    path: str
    result: Predicted | None = None
    problem: WorkbenchError | None = None


class Predicting(Form[Settings]):
    """The form holds the file's Reading settings. When one changes, the file is predicted again."""

    def __init__(self, workspace: "Workspace") -> None:
        super().__init__(Settings())
        self._workspace, self._jobs = workspace, workspace.jobs
        self.current: Prediction | None = None
        self._read_as = self.values

    @property
    def is_busy(self) -> bool:
        return self._jobs.current(_LANE) is not None

    def start(self, path: str, run: Run) -> None:
        self.clear()
        self._workspace.go_to("Predict")
        self._ask(Prediction(run, path))

    def stop(self) -> None:
        self._jobs.stop(_LANE)

    def clear(self) -> None:
        self._jobs.drop(_LANE)
        self.current = None
        self.reset(Settings())

    def _touched(self) -> None:
        super()._touched()
        if self.current and self.values != self._read_as:
            self._ask(Prediction(self.current.run, self.current.path), TYPING_PAUSE)

    def _ask(self, asked: Prediction, delay: float = 0) -> None:
        project, reading = self._workspace.ledger.project, self.values
        self.current, self._read_as = asked, reading

        def ended() -> None:
            if self.current is asked:  # it was stopped
                self.current = None

        self._workspace.training.warm_up()
        job = Job(
            lambda progress: predict(project, asked.run.number, asked.path, progress, reading),
            lambda result: setattr(self, "current", replace(asked, result=result)),
            lambda problem: setattr(self, "current", replace(asked, problem=problem)),
            f"Predicting {Path(asked.path).name}",
            delay=delay,
            after=TENSORFLOW,
            ended=ended,
        )
        self._jobs.replace(_LANE, job)
