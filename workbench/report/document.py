"""What goes into a report, and in which order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from itertools import chain
from pathlib import Path

from workbench.charts.spec import Chart
from workbench.experiments.hand_off import input_files
from workbench.progress import Progress
from workbench.project import Project
from workbench.report import sections
from workbench.report.blocks import Block, Callout, Column, Figure, Heading, Table, Text, titled
from workbench.report.sections.cells import moment
from workbench.results import Run, RunRow, Study, record
from workbench.wording import counted

_MOST_COLUMNS, _MOST_STUDY_ROWS, _MOST_STUDIES = 60, 40, 20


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
            return _run_title(self.run)
        if self.project.path and self.project.is_named:
            return self.project.path.stem
        return (self.run or self.studies[-1]).data.name


def _run_title(run: Run) -> str:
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


@record
class Document:
    title: str
    subtitle: str
    blocks: Sequence[Block]

    @property
    def charts(self) -> list[Chart]:
        return [chart for block in self.blocks if isinstance(block, Figure) for chart in block.charts]

    def with_warnings(self, warnings: Sequence[str]) -> "Document":
        return replace(self, blocks=[*(Callout(text, "warning") for text in warnings), *self.blocks])


def build_document(scope: Scope, progress: Progress) -> Document:
    project, run, finals = scope.project, scope.run, scope.final_runs()
    blocks = _run_chapters(scope, run, finals) if run else []
    if scope.is_whole:
        blocks += titled("All runs", sections.runs_blocks(scope.rows), 1)
    blocks += _study_chapters(scope.studies)
    for final in finals:
        progress.check()
        blocks += titled(f"Final test: run {final.number}", sections.final_test_blocks(project, final), 1)
    if run and not _own(run, finals):
        blocks += titled(
            f"Final test of run {run.number}" if finals else "Final test", sections.final_test_blocks(project, run), 1
        )
    if run:
        blocks += titled("How to reproduce it", sections.reproduce_blocks(run), 1)
        blocks += titled("Terms", sections.term_blocks(run), 1)

    facts = (
        [f"{counted(len(scope.rows), 'run')}, with run {run.number} on {run.data.name} in full"]
        if run and scope.is_whole
        else []
    )
    facts += [f"Predicting {run.data.target.name}"] if run else []
    return Document(scope.title, " · ".join([*facts, f"Written on {moment(datetime.now().isoformat())}"]), blocks)


def _own(run: Run, finals: Sequence[Run]) -> list[Run]:
    return [one for one in finals if one.final and run.number in (one.number, one.final.source_run)]


def _run_chapters(scope: Scope, run: Run, finals: Sequence[Run]) -> list[Block]:
    from workbench.experiments.prediction import held_out
    from workbench.experiments.stored import dataset_of

    project, assessment, verdict = scope.project, run.assessment, run.assessment.verdict
    opening = sections.verdict_blocks(verdict) + _refit_note(run)
    for final in _own(run, finals)[-1:]:
        opening += sections.final_test_blocks(project, final, brief=True)
    opening += [Text(f"Notes: {run.notes}")] * bool(run.notes)
    opening += sections.advice_blocks(verdict, run.settings) + sections.reasoning_blocks(verdict)
    opening += sections.verdict_chart_blocks(verdict) + sections.reference_blocks(verdict)

    data = sections.data_blocks(run.data) + sections.data_finding_blocks(run.data)
    data += sections.column_blocks(run.data, _MOST_COLUMNS) + sections.split_blocks(run.data)

    training = sections.settings_blocks(run) + sections.curve_blocks(run) + sections.health_blocks(run)
    training += sections.layer_blocks(run) + sections.gradient_check_blocks(run)

    results = sections.metric_blocks(run) + sections.class_blocks(assessment.validation.scores)
    results += sections.prediction_chart_blocks(assessment) + sections.surface_blocks(run)
    if verdict.label != "diverged":
        results += sections.gains_blocks(assessment.target, *held_out(project, run))
    results += sections.importance_blocks(run) + sections.segment_blocks(run)
    if run.data.image_shape:
        results += sections.picture_blocks(run, dataset_of(project, run))
    chapters = {"Verdict": opening, "Data": data, "Training": training, "Results": results}
    return [block for title, blocks in chapters.items() for block in titled(title, blocks, 1)]


def _refit_note(run: Run) -> list[Block]:
    if not run.final:
        return []
    return [Text(f"The verdict, curves and validation scores are those of run {run.final.source_run}.", "muted")]


def _study_chapters(studies: Sequence[Study]) -> list[Block]:
    """Of very many, the older ones give only their answer."""
    older = [(sections.study_title(one), one.data.name, one.summary) for one in studies[:-_MOST_STUDIES]]
    table = Table([Column("Study"), Column("Data"), Column("Answer")], older)
    blocks = titled("Earlier studies", [table] if older else [], 1)
    for study in studies[-_MOST_STUDIES:]:
        blocks.append(Heading(sections.study_title(study), 1))
        for block in sections.study_blocks(study):
            if isinstance(block, Table) and block.stands_for and (rest := len(block.rows) - _MOST_STUDY_ROWS) > 0:
                blocks.append(Table(block.columns, block.rows[:_MOST_STUDY_ROWS]))
                blocks.append(Text(f"And {counted(rest, 'more row')}, which the Excel report holds.", "muted"))
            else:
                blocks.append(block)
    return blocks


def summary_blocks(run: Run) -> list[Block]:
    verdict = run.assessment.verdict
    blocks = [Heading(_run_title(run)), *sections.verdict_blocks(verdict), *_refit_note(run)]
    blocks += sections.finding_blocks(run.findings) + sections.metric_blocks(run)
    if run.final and run.final.test:
        scores = sections.scores_blocks(run.assessment.target, run.assessment.decision, {"Test": run.final.test.scores})
        blocks += titled("Final test", [*scores, *(Callout(note, "warning") for note in run.final.notes)])
    return blocks + sections.advice_blocks(verdict, run.settings)
