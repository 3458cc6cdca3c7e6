"""The next run: its data and the settings in the form, read, prepared and checked as they change."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from workbench.data.dataset import Dataset, Source
from workbench.data.prepare import describe_columns
from workbench.data.source import load_source, with_held_out_files
from workbench.errors import WorkbenchError
from workbench.experiments.defaults import preview
from workbench.experiments.stored import prepared
from workbench.experiments.surface import natural_grid, own_columns
from workbench.progress import Progress
from workbench.results import ColumnSummary
from workbench.settings import Settings
from workbench.ui.state.form import TYPING_PAUSE, Form
from workbench.ui.state.jobs import Job, Jobs

READING, CHECKING = "reading", "checking"
_TIME_TO_PAINT = 0.03  # a new page is far quicker to draw before a worker competes for the interpreter
_ABOUT_THE_TARGET = ("task", "positive_class", "relabel", "threshold", "achievable_error")
_COLUMN_LISTS, _COLUMN_NAMES = ("exclude", "include"), ("target", "group", "order_by")


@dataclass(frozen=True, eq=False)
class Checked:
    """How far the settings could be followed."""

    source: Source | None = None
    dataset: Dataset | None = None
    columns: tuple[ColumnSummary, ...] = ()
    plane: tuple[str, ...] = ()  # the inputs, if they are just one or two numbers
    resolved: Settings | None = None  # with every automatic value filled in
    parameters: int = 0
    problem: WorkbenchError | None = None


def check(source: Source, settings: Settings) -> Checked:
    checked = Checked(source)
    try:
        checked = Checked(source := with_held_out_files(source, settings))
        dataset = prepared(source, settings)
        plane = tuple(own_columns(dataset)) if natural_grid(dataset) else ()
        checked = Checked(source, dataset, dataset.summary.columns, plane)
        resolved, parameters = preview(dataset, settings)
    except WorkbenchError as problem:
        return replace(checked, columns=checked.columns or describe_columns(source, settings), problem=problem)
    return replace(checked, resolved=resolved, parameters=parameters)


class Draft(Form[Settings]):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(Settings())
        self.origin: str | None = None  # the path or sample name; empty for data that only a project has
        self.checked = Checked()
        self._jobs = jobs
        self.source: Source | None = None
        self.read_at = 0.0  # when the file was last known to match `source`
        self._read_as: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        return self.source.main.name if self.source else Path(self.origin or "").name

    @property
    def is_busy(self) -> bool:
        return any(map(self._jobs.current, (READING, CHECKING)))

    @property
    def problems(self) -> dict[str | None, WorkbenchError]:
        """By the setting that each is about."""
        problem = self.checked.problem
        return {**({problem.setting: problem} if problem else {}), **dict(self.refused.items())}

    def open(self, origin: str, settings: Settings | None = None, source: Source | None = None) -> None:
        """Without `source` the data is read from `origin`. Without `settings` they start afresh."""
        self._jobs.drop(READING)
        settings = settings or Settings()
        self.origin, self.source, self.read_at = origin, source, self.read_at if source is self.source else 0.0
        self._read_as = settings.of("Reading") if source else None
        if source is None or source is not self.checked.source:
            self.checked = Checked()
        self.reset(settings)

    def reopen(self, origin: str) -> None:
        """The same kind of data under another name, as when a generated sample changes size."""
        self.origin, self._read_as = origin, None
        self._touched()

    def clear(self) -> None:
        self.origin, self.source, self.checked = None, None, Checked()
        self._jobs.drop(READING)
        self.reset(Settings())

    def change(self, changes: Mapping[str, Any]) -> None:
        wanted, reset = self.values.changed(changes), []
        if wanted.sheet != self.values.sheet:
            reset = [name for name in wanted.of("Reading", "Data", "Split", "Verdict") if name != "sheet"]
        elif wanted.target != self.values.target and "rename" not in changes:
            reset = list(_ABOUT_THE_TARGET)
        elif wanted.relabel != self.values.relabel:
            reset = ["task", "positive_class"]
        elif wanted.task != self.values.task:
            reset = ["positive_class", "threshold"]
        super().change({name: Settings.declaration(name).default for name in reset} | dict(changes))

    def set_role(self, column: str, role: str) -> None:
        changes: dict[str, Any] = {
            name: tuple(one for one in getattr(self.values, name) if one != column) for name in _COLUMN_LISTS
        }
        if role == "target":
            changes["target"] = column
        elif role == "ignored" or column not in self.values.exclude:  # else it is enough to stop leaving it out
            changes["exclude" if role == "ignored" else "include"] += (column,)
        if role != "target" and column == self.values.target:
            changes["target"] = None
        self.change(changes)

    def rename(self, column: str, new: str) -> None:
        """The settings that name the column follow it."""
        values = self.values
        as_read = next((old for old, name in values.rename.items() if name == column), column)

        def followed(name: str | None) -> str | None:
            return new if name == column else name

        if any(one.name == column and one.role == "target" for one in self.checked.columns):
            values = values.changed(target=column)  # it may have been guessed from its name
        self.change(
            {
                "rename": {old: name for old, name in (values.rename | {as_read: new}).items() if old != name},
                "kinds": {followed(name): kind for name, kind in values.kinds.items()},
                **{name: followed(getattr(values, name)) for name in _COLUMN_NAMES},
                **{name: tuple(map(followed, getattr(values, name))) for name in _COLUMN_LISTS},
            }
        )

    def _touched(self) -> None:
        super()._touched()
        self._jobs.drop(CHECKING)
        origin, settings, source = self.origin, self.values, self.source
        if origin is None:
            return
        if settings.of("Reading") != self._read_as:
            self.source, self._read_as, self.read_at = None, settings.of("Reading"), time.time()
            self._start(READING, "Reading the data", lambda _: load_source(origin, settings), self._read)
        elif source:
            self._start(CHECKING, "Checking the data", lambda _: check(source, settings), self._show)

    def _start(self, lane: str, title: str, work: Callable[[Progress], Any], done: Callable[[Any], None]) -> None:
        def failed(problem: WorkbenchError) -> None:
            self._show(Checked(self.source, problem=problem))

        is_edit = self.source is self.checked.source is not None or (lane == READING and self.checked.source)
        self._jobs.replace(lane, Job(work, done, failed, title, delay=TYPING_PAUSE if is_edit else _TIME_TO_PAINT))

    def _read(self, source: Source) -> None:
        self.source = source
        self._touched()

    def _show(self, checked: Checked) -> None:
        self.source, self.checked = checked.source, checked
