"""Runs beside each other, and the final test."""

from collections.abc import Sequence
from dataclasses import replace

from workbench.charts.results import confusion_chart, predicted_chart
from workbench.charts.training import overlay_chart
from workbench.project import Project
from workbench.report.blocks import Block, Callout, Column, Table, Text, figure, titled
from workbench.report.sections.cells import duration, metric_cell, metric_name_cell, verdict_cell
from workbench.report.sections.data import setting_cell
from workbench.report.sections.results import class_blocks, scores_blocks
from workbench.results import METRIC_NAMES, Comparison, Run, RunRow
from workbench.settings import Settings
from workbench.wording import counted

_LONGEST_CHANGE = 160


def runs_blocks(runs: Sequence[RunRow]) -> list[Block]:
    """Keys are run numbers."""
    if not runs:
        return []
    several = len({one.data_name for one in runs}) > 1
    columns = [
        Column("Run", numeric=True),
        *[Column("Data")] * several,
        Column("What changed"),
        Column("Training", numeric=True),
        Column("Validation", numeric=True),
        Column("Verdict"),
        Column("Time", duration, numeric=True),
    ]
    rows = [
        (
            one.number,
            *[one.data_name] * several,
            _described(one),
            metric_cell(one.metric, one.train),
            metric_cell(one.metric, one.validation),
            verdict_cell(one.label),
            one.seconds,
        )
        for one in runs
    ]
    note = f"Scores are {' or '.join(sorted({'R²' if one.metric == 'r2' else one.metric for one in runs}))}."
    note += " A final refit shows the scores of the run that it came from." * any(one.is_final for one in runs)
    return [Table(columns, rows, [one.number for one in runs], "run"), Text(note, "muted")]


def _described(run: RunRow) -> str:
    change = run.change if len(run.change) <= _LONGEST_CHANGE else run.change[:_LONGEST_CHANGE] + "…"
    return " · ".join(filter(None, (run.name, change, run.notes)))


def comparison_blocks(runs: Sequence[Run], comparisons: Sequence[Comparison]) -> list[Block]:
    blocks: list[Block] = [
        Callout(f"{one.summary} Method: {one.method}.") if one.gain else Callout(one.summary, "warning")
        for one in comparisons
    ]
    if not runs:
        return blocks
    blocks += figure(overlay_chart(runs, "loss"), overlay_chart(runs, "metric"))

    differing = {name for run in runs for name in run.settings.differences(runs[0].settings)}
    settings: list[tuple[object, ...]] = [
        (one.label, *(setting_cell(run, name) for run in runs))
        for name, one in Settings.declarations().items()
        if name in differing
    ]
    if len({run.snapshot for run in runs}) > 1:
        settings.insert(0, ("Data", *(f"{run.data.name}, {counted(run.data.rows, 'row')}" for run in runs)))
    table = Table([Column("Setting"), *(Column(f"Run {run.number}") for run in runs)], settings)
    blocks += titled("Settings that differ", [table if settings else Text("These runs have the same settings.")])

    scores = [run.assessment.validation.scores.metrics for run in runs]
    metrics: list[tuple[object, ...]] = [("Verdict", *(verdict_cell(run.assessment.verdict.label) for run in runs))]
    metrics += [
        (metric_name_cell(name), *(metric_cell(name, one.get(name)) for one in scores))
        for name in METRIC_NAMES
        if any(name in one for one in scores)
    ]
    columns = [Column("Metric"), *(Column(f"Run {run.number}", numeric=True) for run in runs)]
    return blocks + titled("Metrics on validation rows", [Table(columns, metrics)])


def final_test_blocks(project: Project, run: Run, brief: bool = False) -> list[Block]:
    """The only place where a test score appears. Looks are counted as of now, not as of the test."""
    from workbench.experiments.final import standing_of_test_set

    looks, notes = standing_of_test_set(project, run)
    warnings = [Callout(note, "warning") for note in notes]
    if not (final := run.final):
        if notes and not looks:
            return [Text("This run has had no final test."), *warnings]
        standing = (
            f"Its test rows have had {counted(looks, 'look')} so far" if looks else "The test set is still sealed"
        )
        return [Text(f"This run has had no final test. {standing}."), *warnings]
    refit = f"Run {run.number} is run {final.source_run} refitted on training plus validation rows"
    if not final.test:
        return [Text(f"{refit}."), *warnings]
    target, scores = run.assessment.target, final.test.scores
    name = next(name for name in ("accuracy", "r2", "rmse") if name in scores.metrics)
    headline = metric_cell(name, scores.metrics[name])
    assert headline
    text = (
        f"{refit}, then scored on {counted(len(final.test.predictions.rows), 'test row')}. "
        f"The test set has had {counted(looks, 'look')}."
    )
    blocks: list[Block] = [Callout(text, title=f"{METRIC_NAMES[name]} on the test set: {headline.text}"), *warnings]
    if brief:
        return blocks
    both = {f"Validation, run {final.source_run}": run.assessment.validation.scores, "Test": scores}
    chart = confusion_chart(target, scores) if target.classes else predicted_chart(target, final.test.predictions)
    blocks += scores_blocks(target, run.assessment.decision, both)
    blocks += figure(replace(chart, title=f"{chart.title}, on test rows"))
    return blocks + class_blocks(scores, "Each class on test rows")
