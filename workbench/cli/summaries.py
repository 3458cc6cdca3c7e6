"""What each command says, in the blocks that reports are made of."""

from collections.abc import Sequence

from workbench.data.table import Table as DataTable
from workbench.experiments.prediction import Predicted
from workbench.project import Project
from workbench.report import sections
from workbench.report.blocks import Block, Bullets, Column, Heading, Table, Text, titled
from workbench.report.sections.advice import remedies_tried_on
from workbench.results import Assessment, DataSummary, Finding, Run, Study
from workbench.settings import STUDY_TITLES
from workbench.settings.text import describe_changes, way_out

_MOST_CLASSES = 12  # in a confusion matrix that fits a terminal


def of_file(table: DataTable, findings: Sequence[Finding], summary: DataSummary | None) -> list[Block]:
    layout = {name: value for name, value in table.layout.items() if value not in (None, (), [])}
    blocks: list[Block] = [Heading(table.name, 1), Text(f"{len(table.frame):,} rows. {describe_changes(layout)}")]
    if summary:
        blocks += sections.column_blocks(summary) + sections.split_blocks(summary)
    else:
        blocks.append(Table([Column("Column"), Column("Kind")], list(table.kinds.items())))
    return blocks + _findings("Findings", findings)


def _findings(title: str, findings: Sequence[Finding]) -> list[Block]:
    lines = [
        one.message + way_out(one.remedy, one.remedy_label) + " Try `workbench cv`." * one.offers_cv for one in findings
    ]
    return titled(title, [Bullets(lines)] if lines else [])


def of_run(project: Project, run: Run) -> list[Block]:
    heading = Heading(f"Run {run.number} on {run.data.name}", 1)
    if run.final:
        return [heading, *sections.final_test_blocks(project, run)]
    verdict = run.assessment.verdict
    return [
        heading,
        *_findings("About the data", run.data.findings),
        *sections.metric_blocks(run),
        *sections.class_blocks(run.assessment.validation.scores),
        *_confusion(run.assessment),
        *_findings("About the training", run.findings),
        *titled("Verdict", sections.verdict_blocks(verdict)),
        *sections.advice_blocks(verdict, run.settings, remedies_tried_on(project, run)),
    ]


def _confusion(assessment: Assessment) -> list[Block]:
    classes, counts = assessment.target.classes, assessment.validation.scores.confusion
    if counts is None or len(classes) > _MOST_CLASSES:
        return []
    columns = [Column("Actual, by predicted"), *(Column(name, numeric=True) for name in classes)]
    return [
        Heading("Confusion matrix"),
        Table(columns, [[name, *row] for name, row in zip(classes, counts, strict=True)]),
    ]


def of_study(study: Study) -> list[Block]:
    return [Heading(sections.study_title(study), 1), *sections.study_blocks(study)]


def of_project(project: Project) -> list[Block]:
    if not (rows := project.runs()):
        blocks: list[Block] = [Text("This project has no runs yet.")]
    else:
        blocks = [*sections.runs_blocks(rows), Text(f"The current run is {project.current}.")]
    studies = [[row.number, STUDY_TITLES[row.kind], row.status, row.summary] for row in project.studies()]
    columns = [Column(name) for name in ("#", "Study", "Status", "Answer")]
    return blocks + titled("Studies", [Table(columns, studies)] if studies else [])


def of_prediction(run: Run, result: Predicted) -> list[Block]:
    blocks: list[Block] = [Bullets(result.notes)] if result.notes else []
    if result.scores:
        scores = {f"{result.scored_rows:,} labelled rows": result.scores}
        blocks += sections.scores_blocks(run.assessment.target, run.assessment.decision, scores)
    return blocks
