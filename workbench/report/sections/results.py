"""How a model did: its curves, metrics, classes and weak spots."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from workbench.charts import pictures, results
from workbench.charts.surface import surface_chart
from workbench.charts.training import loss_chart, metric_chart
from workbench.diagnosis.ranking import gains
from workbench.report.blocks import Block, Column, Table, Text, figure, titled
from workbench.report.sections.cells import (
    count_column,
    in_own_units,
    metric_cell,
    metric_name_cell,
    share,
    share_column,
    with_interval,
)
from workbench.results import METRIC_NAMES, Assessment, Decision, Estimate, History, Predictions, Run, Scores, Target
from workbench.wording import counted, percent

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset

_ENDINGS = {
    "running": "Training has run for {}.",
    "finished": "Training ran for {}.",
    "early_stop": "Training stopped after {}, as validation no longer improved.",
    "stopped": "Training was stopped after {}.",
    "diverged": "Training diverged after {}.",
}


def ending_text(history: History) -> str:
    if history.ending == "diverged" and not history.epochs:
        return "Training diverged in its first epoch."
    return _ENDINGS[history.ending].format(counted(history.epochs, "epoch"))


def curve_blocks(run: Run) -> list[Block]:
    history = run.history
    sentences = [ending_text(history)]
    if history.epochs:
        sentences.append("Both curves are measured at the end of each epoch, with dropout off and no penalty.")
        sentences += [f"They are those of the first of {len(run.members)} networks."] * (len(run.members) > 1)
    charts = figure(loss_chart(history), metric_chart(history, run.assessment.target))
    return titled("Training curves", [Text(" ".join(sentences)), *charts])


def surface_blocks(run: Run) -> list[Block]:
    if not run.surface or run.assessment.verdict.label == "diverged":
        return []
    return figure(surface_chart(run.surface, run.assessment.target, run.assessment.decision))


def average_miss_text(target: Target, miss: Estimate) -> str:
    return f"On average, a prediction misses {target.name} by {in_own_units(miss)(miss.value)}."


def scores_blocks(target: Target, decision: Decision, scores: Mapping[str, Scores]) -> list[Block]:
    """Metrics with a column for each named set of rows, and what a reader needs to know about them."""
    names = [
        name for name in METRIC_NAMES if any(name in one.metrics or name in one.undefined for one in scores.values())
    ]
    rows = [
        (metric_name_cell(name), *(metric_cell(name, one.metrics.get(name)) for one in scores.values()))
        for name in names
    ]
    notes = ["Ranges are 95% intervals."]
    if target.positive is not None:
        notes.append(f"Precision, recall and F1 are about the positive class, “{target.classes[target.positive]}”.")
        tuned = ", a threshold that was tuned on validation rows, which flatters their scores" * decision.tuned
        notes.append(f"A row is called positive from a probability of {decision.threshold:.3g}{tuned}.")
    elif target.classes:
        notes.append("Precision, recall and F1 are macro averages, in which each class counts equally.")
    else:
        notes.append(
            f"MAE is the average miss, in the units of {target.name}; RMSE counts large misses extra. "
            "R² is 0 for always answering the mean, and 1 for a perfect model."
        )
    notes += [
        f"{METRIC_NAMES[name]} is undefined ({part}): {reason}."
        for part, one in scores.items()
        for name, reason in one.undefined.items()
    ]
    columns = [Column("Metric"), *(Column(part, numeric=True) for part in scores)]
    return [Table(columns, rows), Text(" ".join(notes), "muted")]


def metric_blocks(run: Run) -> list[Block]:
    assessment, history = run.assessment, run.history
    parts = {"Training": assessment.train, "Train-dev": assessment.train_dev, "Validation": assessment.validation}
    scores = {name: scored.scores for name, scored in parts.items() if scored}
    if len(run.members) > 1:
        source = f"the average of {len(run.members)} networks, each at its own kept epoch"
    elif history.kept_epoch:
        best = ", the best on validation" * (history.kept_epoch == history.best_epoch)
        source = f"the weights of epoch {history.kept_epoch:,}{best}"
    else:
        source = "the starting weights, since no epoch was completed"
    refit = f" They are those of run {run.final.source_run}, before the final refit." if run.final else ""
    text = Text(f"The metrics and the verdict come from {source}.{refit}")
    return titled("Metrics", [text, *scores_blocks(assessment.target, assessment.decision, scores)])


def class_blocks(scores: Scores, title: str = "Each class on validation rows") -> list[Block]:
    rows = [(one.name, one.precision, one.recall, one.f1, one.support) for one in (*scores.classes, *scores.averages)]
    blocks: list[Block] = [
        Table([Column("Class"), *map(share_column, ("Precision", "Recall", "F1")), count_column("Rows")], rows)
    ]
    if any(None in row for row in rows):
        blocks.append(Text("A dash is undefined: the class was never predicted, or has no rows here.", "muted"))
    return titled(title, blocks if rows else [])


def prediction_chart_blocks(assessment: Assessment) -> list[Block]:
    target, predictions = assessment.target, assessment.validation.predictions
    if assessment.verdict.label == "diverged":
        return []
    if not target.classes:
        return figure(results.predicted_chart(target, predictions), results.residuals_chart(target, predictions))
    return figure(
        results.confusion_chart(target, assessment.validation.scores),
        results.calibration_chart(target, predictions),
        results.roc_chart(target, predictions, assessment.decision),
        results.precision_recall_chart(target, predictions, assessment.decision),
    )


def gains_blocks(target: Target, predictions: Predictions, rows_name: str) -> list[Block]:
    """The last two arguments are what `experiments.prediction.held_out` returns."""
    if target.positive is None or not (found := gains(target, predictions)):
        return []
    example, positive = min(found, key=lambda one: abs(one.contacted - 0.1)), target.classes[target.positive]
    text = (
        f"Contact the top {percent(example.contacted)} of the ranking, and reach {percent(example.reached)} of the "
        f"“{positive}” rows. This is measured on {len(predictions.rows):,} {rows_name}."
    )
    columns = [
        Column("Contact", "{:.0%}".format, numeric=True),
        count_column("Rows"),
        share_column("Reached"),
        share_column("Precision"),
        Column("Lift", "{:.1f}×".format, numeric=True),
    ]
    rows = [(one.contacted, one.rows, one.reached, one.precision, one.lift) for one in found]
    return titled("Gains", [Text(text), Table(columns, rows), *figure(results.gains_chart(target, predictions))])


def importance_blocks(run: Run) -> list[Block]:
    if not run.explanation:
        return []
    return figure(results.importance_chart(run.explanation, run.assessment.verdict.measure))


def segment_blocks(run: Run) -> list[Block]:
    if not run.explanation:
        return []
    usual = next((one.overall for one in run.explanation.segments), 0.0)
    name, show = ("Share wrong", share) if run.assessment.target.classes else ("Average miss", in_own_units(usual))
    columns = [Column("Validation rows where"), count_column("Rows"), Column(name, with_interval(show), numeric=True)]
    rows = [(one.description, one.rows, one.error, one.overall) for one in run.explanation.segments]
    table = Table([*columns, Column("Over all rows", show, numeric=True)], rows)
    return titled(
        "Where the model is weakest", [table if rows else Text("No segment does clearly worse than the rest.")]
    )


def picture_blocks(run: Run, dataset: "Dataset") -> list[Block]:
    charts = [pictures.class_samples_chart(dataset)]
    if run.assessment.verdict.label != "diverged":
        charts += [pictures.mistakes_chart(dataset, run.assessment), pictures.first_layer_chart(run)]
    return titled("Pictures", figure(*charts))
