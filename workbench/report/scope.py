"""Which runs and studies a report covers."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from workbench.experiments.hand_off import input_files
from workbench.project import Project
from workbench.results import Run, RunRow, Study, record


@record
class Scope:
    """The records that a report covers."""

    project: Project
    run: Run | None  # shown in full; None for a project that has only studies
    rows: Sequence[RunRow]
    studies: Sequence[Study]
    is_whole: bool

    @classmethod
    def of(cls, project: Project, number: int | None) -> "Scope":
        studies, rows = [project.study(row.number) for row in project.studies()], project.runs()
        if number is None:
            return cls(project, project.run() if rows or not studies else None, rows, studies, is_whole=True)
        run = project.run(number)
        own_row = [row for row in rows if row.number == number]
        return cls(project, run, own_row, _bearing_on(run, studies), is_whole=False)

    def inputs(self) -> Iterator[Path | str | None]:
        """The files that a report must not overwrite: those of every run and study in the project."""
        project = self.project
        records: Iterator[Run | Study] = chain(
            (project.run(row.number) for row in project.runs()),
            (project.study(row.number) for row in project.studies()),
        )
        yield project.path
        for one in records:
            yield from input_files(one)

    def runs(self) -> Iterator[Run]:
        """One at a time, since each holds its weights."""
        return (self.project.run(row.number) for row in self.rows)

    def final_runs(self) -> list[Run]:
        """Every final test of the project, or those of the one run."""
        finals = (self.project.run(row.number) for row in self.project.runs() if row.is_final)
        number = self.run and self.run.number
        return [one for one in finals if one.final and (self.is_whole or number in (one.number, one.final.source_run))]

    @property
    def title(self) -> str:
        if self.run and not self.is_whole:
            return run_title(self.run)
        if self.project.path and self.project.is_named:
            return self.project.path.stem
        return (self.run or self.studies[-1]).data.name


def run_title(run: Run) -> str:
    return f"{run.data.name}: run {run.number}" + f", {run.name}" * bool(run.name)


def _bearing_on(run: Run, studies: Sequence[Study]) -> list[Study]:
    """Fixes that started from the run or led to it, and studies on its split that cover its settings."""
    lineage, found = {run.number, run.final.source_run if run.final else run.number}, []
    for study in reversed(studies):
        if lineage & {study.best_run, *(step.run for step in study.trail)} or _gave(study, run):
            lineage.add(study.start_run or run.number)
        elif study.start_run not in lineage and (study.start_run or not _covers(study, run)):
            continue
        found.append(study)
    return found[::-1]


def _differences(study: Study, run: Run) -> set[str]:
    return study.settings.differences(run.settings).keys() - {"engine", "tolerance", "achievable_error", "threshold"}


def _covers(study: Study, run: Run) -> bool:
    varied = {name for one in study.candidates for name in one.changes}
    return study.split_key == run.split_key and _differences(study, run) <= varied


def _gave(study: Study, run: Run) -> bool:
    """The run is one of the study's remedies, applied."""
    is_later = run.number > (study.start_run or 0) and run.created >= study.created
    return (
        is_later
        and study.split_key == run.split_key
        and any(one.settings.differences(run.settings).keys() <= {"engine"} for one in study.remedies)
    )
