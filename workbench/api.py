"""The Python API, for notebooks and scripts. docs/python.md shows it in use."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeAlias

import pandas as pd

from workbench import project as files
from workbench import report, results
from workbench.data.dataset import Dataset
from workbench.data.prepare import prepare
from workbench.data.source import load_source
from workbench.errors import WorkbenchError
from workbench.experiments import compare, derived_runs, final, hand_off, prediction, run, stored, studies
from workbench.progress import Progress
from workbench.settings import Settings, StudyPlan

__all__ = ["Project", "Run", "Settings", "WorkbenchError", "inspect", "open_project", "train"]

Place: TypeAlias = str | PathLike[str]
Data: TypeAlias = Place | pd.DataFrame


def train(data: Data, settings: Settings | None = None, *, project: Place | None = None, **changes: Any) -> "Run":
    """Train one network on a DataFrame, a file or a sample. Any setting can be given by name."""
    return Project(project, create=True).train(data, settings, **changes)


def open_project(path: Place, *, create: bool = False) -> "Project":
    return Project(path, create=create)


def inspect(data: Data, settings: Settings | None = None, **changes: Any) -> results.DataSummary:
    """How the data was read and split, and what is wrong with it."""
    return _load(data, (settings or Settings()).changed(changes)).summary


def _source(data: Data) -> Path | str | pd.DataFrame:
    return data if isinstance(data, str | pd.DataFrame) else Path(data)


def _load(data: Data, settings: Settings) -> Dataset:
    return prepare(load_source(_source(data), settings), settings)


class Project:
    """Runs and studies that belong together. Without a path it lives in memory until it is saved."""

    def __init__(self, path: Place | None = None, *, create: bool = False) -> None:
        self.store = files.Project(None if path is None else Path(path).expanduser(), create=create)

    def train(self, data: Data, settings: Settings | None = None, **changes: Any) -> "Run":
        settings = (settings or Settings()).changed(changes)
        return Run(self, run.train(_load(data, settings), settings, self.store, Progress()))

    def run(self, number: int | None = None) -> "Run":
        """The current run unless a number is given."""
        return Run(self, self.store.run(number))

    @property
    def runs(self) -> pd.DataFrame:
        rows = [vars(row) | {"validation": row.validation and row.validation.value} for row in self.store.runs()]
        return pd.DataFrame(rows, columns=list(results.RunRow.__annotations__)).set_index("number")

    def compare(self, first: int, second: int) -> results.Comparison:
        return compare.compare(self.store, self.store.run(first), self.store.run(second))

    def average(self, numbers: Sequence[int]) -> "Run":
        return Run(self, derived_runs.average_runs(self.store, numbers, Progress()))

    def report(self, path: Place) -> tuple[str, ...]:
        """Write the whole project as .html, .pdf or .xlsx. Returns any warnings, such as of a missing font."""
        return report.write_report(self.store, Path(path), Progress())

    def save(self, path: Place) -> None:
        """Copy the project to a new file and go on there."""
        if (path := Path(path).expanduser()).exists() and path != self.store.path:
            raise WorkbenchError(f"{path} exists already. Choose another name, or open it to add runs to it.")
        self.store.save_as(path)

    def close(self) -> None:
        self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Run:
    """A trained network and what is known of it. `record` holds every stored figure."""

    def __init__(self, project: Project, record: results.Run) -> None:
        self.project, self.record = project, record
        self.number, self.settings = record.number, record.settings
        self.verdict = record.assessment.verdict
        self.findings = record.data.findings + record.findings

    @property
    def metrics(self) -> pd.DataFrame:
        """A row for each metric, and a column for training, validation and, after the final test, test."""
        assessment, tested = self.record.assessment, self.record.final
        parts = {"train": assessment.train, "validation": assessment.validation, "test": tested and tested.test}
        return pd.DataFrame(
            {
                name: {metric: one.value for metric, one in part.scores.metrics.items()}
                for name, part in parts.items()
                if isinstance(part, results.Scored)
            }
        )

    @property
    def confusion_matrix(self) -> pd.DataFrame | None:
        """On the validation rows. Rows are the actual classes."""
        classes, counts = self.record.assessment.target.classes, self.record.assessment.validation.scores.confusion
        return (
            None
            if counts is None
            else pd.DataFrame(counts, pd.Index(classes, name="actual"), pd.Index(classes, name="predicted"))
        )

    @property
    def history(self) -> pd.DataFrame:
        history = self.record.history
        curves = {name: curve for name, curve in vars(history).items() if isinstance(curve, results.Array)}
        return pd.DataFrame(curves, pd.RangeIndex(1, history.epochs + 1, name="epoch"))

    def predict(self, data: Data) -> pd.DataFrame:
        """The input's columns, `prediction`, and a probability for each class. `attrs["notes"]` has any remarks."""
        predicted = prediction.predict(self.project.store, self.number, _source(data), Progress())
        predicted.frame.attrs["notes"] = predicted.notes
        return predicted.frame

    def ranked(self, top: int | None = None) -> pd.DataFrame:
        """Held-out rows, the likeliest positive first."""
        return prediction.ranked_list(self.project.store, self.number, top)

    def rejudge(self, **changes: Any) -> "Run":
        """Store another threshold, positive_class, achievable_error or tolerance, with no retraining."""
        return Run(self.project, stored.rejudge(self.project.store, self.number, **changes))

    def study(self, kind: str, **options: Any) -> results.Study:
        """A cv, search, validation_curve, learning_curve or ensemble that starts from this run's data and settings."""
        store, plan = self.project.store, StudyPlan().changed(options, kind=kind)
        if plan.kind == "fixes":
            return studies.fix_run(store, self.number, plan, Progress())
        return studies.run_study(stored.dataset_of(store, self.record), self.settings, plan, store, Progress())

    def fix(self, **options: Any) -> results.Study:
        """Try the remedies for this run's verdict. The result's `best_run` is the run to go on with."""
        return self.study("fixes", **options)

    def finalize(self) -> "Run":
        return Run(self.project, final.finalize(self.project.store, self.number, Progress()))

    def report(self, path: Place) -> tuple[str, ...]:
        return report.write_report(self.project.store, Path(path), Progress(), self.number)

    def export(self, folder: Place) -> list[Path]:
        return hand_off.export_model(self.record, Path(folder), Progress())

    def __repr__(self) -> str:
        return f"Run {self.number} on {self.record.data.name}. {self.verdict.summary}"

    def _repr_html_(self) -> str:
        return report.run_html(self.project.store, self.record)
