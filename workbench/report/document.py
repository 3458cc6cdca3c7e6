"""What goes into a report, and in which order."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from workbench.charts.spec import Chart
from workbench.progress import Progress
from workbench.report import sections
from workbench.report.blocks import Block, Callout, Column, Figure, Heading, Table, Text, titled
from workbench.report.scope import Scope, run_title
from workbench.report.sections.advice import remedies_tried_on
from workbench.report.sections.cells import moment
from workbench.results import Run, Study, TriedRemedy, record
from workbench.wording import counted

_MOST_COLUMNS, _MOST_STUDY_ROWS, _MOST_STUDIES = 60, 40, 20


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
    opening += sections.advice_blocks(verdict, run.settings, remedies_tried_on(project, run))
    opening += sections.reasoning_blocks(verdict)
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


def summary_blocks(run: Run, tried: Sequence[TriedRemedy]) -> list[Block]:
    verdict = run.assessment.verdict
    blocks = [Heading(run_title(run)), *sections.verdict_blocks(verdict), *_refit_note(run)]
    blocks += sections.finding_blocks(run.findings) + sections.metric_blocks(run)
    if run.final and run.final.test:
        scores = sections.scores_blocks(run.assessment.target, run.assessment.decision, {"Test": run.final.test.scores})
        blocks += titled("Final test", [*scores, *(Callout(note, "warning") for note in run.final.notes)])
    return blocks + sections.advice_blocks(verdict, run.settings, tried)
