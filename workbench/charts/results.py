"""Charts of held-out predictions, and of the split."""

from dataclasses import replace
from typing import Literal

import numpy as np

from workbench.charts.common import interval_bars, rows_height, sample_of
from workbench.charts.spec import Axis, Bars, Cells, Chart, Line, Mark, Points, Role
from workbench.diagnosis.decision import Sweep, decide
from workbench.diagnosis.ranking import calibration, ranking
from workbench.results import (
    MEASURE_NAMES,
    Array,
    DataSummary,
    Decision,
    Explanation,
    Part,
    Predictions,
    Scores,
    Target,
)
from workbench.wording import percent

PART_NAMES = {
    Part.TRAIN: "Training",
    Part.TRAIN_DEV: "Train-dev",
    Part.VALIDATION: "Validation",
    Part.TEST: "Test",
    Part.UNUSED: "Left out",
}
Shares = Literal["counts", "row", "column"]
_SHARE_NAMES = {"counts": "Rows", "row": "Share of the actual class", "column": "Share of the predicted class"}
_MOST_CLASSES, _MOST_COLUMNS = 10, 15
_DIAGONAL = Line((0, 1), (0, 1), "neutral", dashed=True)


def confusion_chart(target: Target, scores: Scores, shares: Shares = "counts") -> Chart:
    """A click picks (actual, predicted)."""
    if (counts := scores.confusion) is None:
        return Chart("Confusion matrix", note="A target that is a number has no classes to confuse.")
    with np.errstate(invalid="ignore"):
        fractions = counts / counts.sum(axis=int(shares != "column"), keepdims=True)
    size = len(target.classes)
    # The root lets a few mistakes show beside a full diagonal.
    shades = np.where(np.eye(size, dtype=bool) | (size <= 3), fractions, np.sqrt(fractions))
    values, name = counts if shares == "counts" else fractions, _SHARE_NAMES[shares]
    return Chart(
        "Confusion matrix",
        [Cells(values, shades, name, "whole" if shares == "counts" else "percent", off_diagonal="bad")],
        Axis("Predicted", categories=target.classes),
        Axis("Actual", categories=target.classes),
        "Shaded by share of the actual class" if shares == "counts" else name,
        height=int(np.clip(130 + 22 * size, 280, 680)),
        wide=size > _MOST_CLASSES,
    )


def roc_chart(target: Target, predictions: Predictions, decision: Decision | None = None) -> Chart:
    axes = _share_axis("False alarms among the other rows"), _share_axis("Recall")
    chart = _sweep_chart("ROC curve", ("false_alarm_rate", "recall"), axes, target, predictions, decision)
    return replace(chart, note=chart.note or "Nearer the top left is better")


def precision_recall_chart(target: Target, predictions: Predictions, decision: Decision | None = None) -> Chart:
    axes = _share_axis("Recall"), _share_axis("Precision")
    chart = _sweep_chart("Precision and recall", ("recall", "precision"), axes, target, predictions, decision)
    return replace(chart, note=chart.note or "Nearer the top right is better")


def _sweep_chart(
    title: str,
    figures: tuple[str, str],
    axes: tuple[Axis, Axis],
    target: Target,
    predictions: Predictions,
    decision: Decision | None,
) -> Chart:
    present, counts = np.unique(predictions.actual, return_counts=True)
    if len(present) < 2 or not target.classes:
        return Chart(title, note="This needs rows of at least two classes.")
    commonest = np.sort(present[np.argsort(-counts, kind="stable")[:_MOST_CLASSES]])
    marks: list[Mark] = [_DIAGONAL] if figures[1] == "recall" else []
    for colour, one in enumerate(commonest if target.positive is None else [target.positive]):
        sweep = Sweep.of(target, predictions, one)
        x, y = (getattr(sweep, figure) for figure in figures)
        name = target.classes[one]
        marks.append(
            Line(x, y, colour, name) if target.positive is None else Line(x, y, "validation", f"Finding “{name}”")
        )
    if decision and target.positive is not None:
        called = np.count_nonzero(decide(target, decision, predictions.output) == target.positive)
        at = [int(np.searchsorted(sweep.true_positives + sweep.false_positives, called))]
        marks.append(Points(x[at], y[at], "text", f"Threshold {decision.threshold:.3g}", size=10))
    note = "Each class against the rest" if len(present) <= _MOST_CLASSES else "The ten commonest classes"
    return Chart(title, marks, *axes, note if target.positive is None else "")


def calibration_chart(target: Target, predictions: Predictions) -> Chart:
    stated, true, rows = calibration(target, predictions)
    tips = [
        f"Stated {percent(said)}, true for {percent(was)} of {count:,.0f} rows"
        for said, was, count in zip(stated, true, rows, strict=True)
    ]
    marks = _DIAGONAL, Line(stated, true, "validation"), Points(stated, true, "validation", tips=tips)
    x, y = _share_axis("Stated probability"), _share_axis("Share that came true")
    return Chart("Calibration", marks, x, y, "On the dashed line, 70% sure is 70% right")


def gains_chart(target: Target, predictions: Predictions) -> Chart:
    if target.positive is None or not np.any(predictions.actual == target.positive):
        return Chart("Gains", note="This needs two classes, and some rows of the positive one.")
    found = np.append(0, np.cumsum(predictions.actual[ranking(target, predictions)] == target.positive))
    marks = (
        Line(np.linspace(0, 1, len(found)), found / found[-1], "validation", "By the model's ranking"),
        Line((0, 1), (0, 1), "neutral", "At random", dashed=True),
    )
    reached = _share_axis(f"“{target.classes[target.positive]}” rows reached")
    return Chart("Gains", marks, _share_axis("Rows contacted"), reached)


def predicted_chart(target: Target, predictions: Predictions) -> Chart:
    """A click picks a position in `predictions`."""
    ends = predictions.actual.min(), predictions.actual.max()
    points, note = _scatter(predictions.actual, predictions.output)
    marks = points, Line(ends, ends, "muted", dashed=True)
    return Chart("Predicted against actual", marks, Axis(f"Actual {target.name}"), Axis("Predicted"), note)


def residuals_chart(target: Target, predictions: Predictions) -> Chart:
    """A click picks a position in `predictions`."""
    points, note = _scatter(predictions.output, predictions.actual - predictions.output)
    marks = points, Line((np.min(points.x), np.max(points.x)), (0, 0), "muted", dashed=True)
    return Chart("Residuals", marks, Axis(f"Predicted {target.name}"), Axis("Actual − predicted"), note)


def importance_chart(explanation: Explanation, measure: str) -> Chart:
    names = list(explanation.importance)[:_MOST_COLUMNS]
    rises = [explanation.importance[name] for name in names]
    roles = ["accent" if rise.low > 0 else "neutral" for rise in rises]
    axis = Axis(f"Points of {MEASURE_NAMES[measure]} added by shuffling the column", "points")
    note = f"Points of {MEASURE_NAMES[measure]} added when a column's values are shuffled"
    note += f"; the first {len(names)} of {total:,}" if (total := len(explanation.importance)) > len(names) else ""
    legend: dict[Role, str] = {"accent": "Clearly used", "neutral": "Within chance"}
    return interval_bars("Columns that the model leans on", names, rises, roles, axis, legend, note, wide=True)


def class_shares_chart(data: DataSummary) -> Chart:
    parts, classes = [one for one in data.parts if one.class_shares and one.rows], data.target.classes
    if not parts:
        return Chart("Classes in each part", note="A target that is a number has no classes.")
    shares = np.array([one.class_shares for one in parts])
    starts, is_few = shares.cumsum(axis=1) - shares, len(classes) <= _MOST_CLASSES
    marks = []
    for colour, name in enumerate(classes[:_MOST_CLASSES]):  # further classes repeat the colours, and share their marks
        rows, columns = np.mgrid[: len(parts), colour : len(classes) : _MOST_CLASSES].reshape(2, -1)
        pieces = [
            (classes[column], percent(share)) for column, share in zip(columns, shares[rows, columns], strict=True)
        ]
        tips, texts = [": ".join(piece) for piece in pieces], [piece[is_few] for piece in pieces]
        start = starts[rows, columns]
        marks.append(Bars(rows, start, start + shares[rows, columns], colour, name * is_few, tips=tips, texts=texts))
    x, y = _share_axis("Share of the part's rows"), Axis(categories=tuple(PART_NAMES[one.part] for one in parts))
    counts = [f"{one.rows:,} rows" for one in parts]
    return Chart("Classes in each part", marks, x, y, row_texts=counts, height=rows_height(len(parts) + 1), wide=True)


def _share_axis(label: str) -> Axis:
    return Axis(label, "percent", low=0, high=1)


def _scatter(x: Array, y: Array) -> tuple[Points, str]:
    shown = sample_of(len(x))
    note = f"A sample of {len(shown):,} of {len(x):,} rows" if len(shown) < len(x) else ""
    return Points(x[shown], y[shown], "validation", size=6, opacity=0.6, keys=shown), note
