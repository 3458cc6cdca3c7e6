"""The open project: its runs and studies, and which are selected. Only workers touch its file."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from workbench.errors import WorkbenchError
from workbench.experiments.stored import rejudge
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import Run, RunRow, Study, StudyRow
from workbench.ui.state.jobs import Job, Jobs

PROJECT = "project"


@dataclass(frozen=True, eq=False)
class Contents:
    runs: list[RunRow]
    studies: list[StudyRow]
    pinned: int | None
    current: int | None

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls(project.runs(), project.studies(), project.pinned, project.current)


class Ledger:
    """Reads and edits share one lane, so each sees all that was asked for before it."""

    def __init__(self, jobs: Jobs, project: Project, contents: Contents) -> None:
        self.project, self.contents = project, contents
        self.is_named = project.is_named
        self.selected: tuple[int, ...] = ()  # the first is the run that the tabs show
        self.run: Run | None = None  # it follows `selected` in a moment, and names itself wherever it is shown
        self.study_number: int | None = None
        self.study: Study | None = None
        self.deleted: list[list[Run]] = []
        self._jobs = jobs

    @classmethod
    def unnamed(cls, jobs: Jobs) -> Self:
        try:
            project = Project.unnamed()
        except (WorkbenchError, OSError):
            project = Project()
        return cls(jobs, project, Contents([], [], None, None))

    @property
    def settled_run(self) -> Run | None:
        """The run to act on: None while another is on its way."""
        return self.run if self.run and self.selected[:1] == (self.run.number,) else None

    def select(self, numbers: Sequence[int]) -> None:
        is_other = tuple(numbers[:1]) != self.selected[:1]
        self.selected = tuple(numbers)
        if is_other:
            self._load_run()

    def show_run(self, run: Run) -> None:
        self.selected, self.run = (run.number,), run

    def _load_run(self) -> None:
        if not (wanted := self.selected[:1]):
            self.run = None
            return

        def load(_: Progress) -> Run | None:
            return self.project.run(wanted[0]) if self.selected[:1] == wanted else None

        def failed(problem: WorkbenchError) -> None:
            if self.selected[:1] == wanted:
                self.select([])
                self._jobs.failed(problem)

        self._jobs.queue(PROJECT, Job(load, self._take, failed))

    def _take(self, changed: object) -> None:
        if isinstance(changed, Run) and self.selected[:1] == (changed.number,):
            self.run = changed
        elif isinstance(changed, Study) and self.study_number == changed.number:
            self.study = changed

    def select_study(self, number: int | None) -> None:
        self.study_number, self.study = number, None
        if number is not None:
            self._jobs.queue(PROJECT, Job(lambda _: self.project.study(number), self._take))

    def edit(
        self,
        change: Callable[[Progress], Any] = lambda _: None,
        done: Callable[[Any], object] = lambda _: None,
        title: str = "",
    ) -> None:
        """Change the project, then list it again."""

        def finished(outcome: tuple[Any, Contents, bool]) -> None:
            result, self.contents, self.is_named = outcome
            self._take(result)
            done(result)

        def work(progress: Progress) -> tuple[Any, Contents, bool]:
            return change(progress), Contents.of(self.project), self.project.is_named

        self._jobs.queue(PROJECT, Job(work, finished, title=title))

    def annotate(self, number: int, **changes: str) -> None:
        self.edit(lambda _: self.project.update_run(number, **changes))

    def pin(self, number: int | None) -> None:
        self.edit(lambda _: self.project.pin(number))

    def rejudge(self, number: int, **changes: object) -> None:
        self.edit(lambda _: rejudge(self.project, number, **changes))

    def delete_selected(self, done: Callable[[list[Run]], object]) -> None:
        numbers = self.selected
        self.select([])

        def deleted(runs: list[Run]) -> None:
            self.deleted.append(runs)
            left = [row.number for row in self.contents.runs]
            if left and (not self.selected or set(self.selected) & set(numbers)):
                self.select([min(left, key=lambda number: abs(number - numbers[0]))])
            done(runs)

        self.edit(lambda _: [self.project.delete_run(number) for number in numbers], deleted)

    def undo_delete(self) -> None:
        if self.deleted:
            runs = self.deleted.pop()
            self.edit(
                lambda _: [self.project.add_run(run, make_current=False) for run in runs],
                lambda _: self.select([run.number for run in runs]),
            )

    def delete_study(self, number: int) -> None:
        self.select_study(None)
        self.edit(lambda _: self.project.delete_study(number), lambda _: self.select_last_study())

    def select_last_study(self) -> None:
        self.select_study(self.contents.studies[-1].number if self.contents.studies else None)

    def close(self) -> None:
        """An unnamed project stays on disk, to be offered again, unless nothing is in it."""
        project, leftover = self.project, None
        with suppress(WorkbenchError):
            if not project.is_named and not project.runs() and not project.studies():
                leftover = project.path
        project.close()
        if leftover:
            with suppress(OSError):
                Path(leftover).unlink()
