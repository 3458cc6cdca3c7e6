"""Views of held-out predictions: gains, calibration, and the rows behind a figure."""

from dataclasses import dataclass

import numpy as np

from workbench.diagnosis.decision import decide
from workbench.results import Array, Decision, Predictions, Target

GAIN_SHARES = (0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.75, 1.0)


@dataclass(frozen=True)
class Gain:
    contacted: float  # share of all rows, taken from the top of the ranking
    rows: int
    reached: float  # share of all positives
    precision: float
    lift: float


def ranking(target: Target, predictions: Predictions) -> Array:
    """Positions in `predictions`, the likeliest positive first. Ties fall in a fixed random order."""
    shuffled = np.random.default_rng(0).permutation(len(predictions.rows))
    return shuffled[np.argsort(-predictions.output[shuffled, target.positive], kind="stable")]


def gains(target: Target, predictions: Predictions) -> list[Gain]:
    """Empty unless there are two classes and some positive rows."""
    if target.positive is None or not (positives := np.count_nonzero(predictions.actual == target.positive)):
        return []
    found = np.cumsum(predictions.actual[ranking(target, predictions)] == target.positive)
    sizes = [(share, rows) for share in GAIN_SHARES if (rows := round(share * len(found))) >= 5]
    return [
        Gain(
            share,
            rows,
            found[rows - 1] / positives,
            found[rows - 1] / rows,
            found[rows - 1] / rows * len(found) / positives,
        )
        for share, rows in sizes
    ]


def calibration(target: Target, predictions: Predictions) -> tuple[Array, Array, Array]:
    """For bins of equal size: the mean stated probability, the share that came true, and the rows.

    The probability is the positive class's, or with more classes the likeliest one's.
    """
    output, rows = predictions.output, len(predictions.actual)
    named = output.argmax(axis=1) if target.positive is None else np.full(rows, target.positive)
    stated, came_true = output[np.arange(rows), named], named == predictions.actual
    bins = np.array_split(np.argsort(stated, kind="stable"), int(np.clip(rows // 25, min(rows, 3), 10)))
    stated_means, true_shares, sizes = np.array(
        [(stated[one].mean(), came_true[one].mean(), len(one)) for one in bins]
    ).T
    return stated_means, true_shares, sizes


def worst_mistakes(target: Target, decision: Decision, predictions: Predictions) -> Array:
    """Positions of the wrong rows, the most confident first; for regression, the largest miss first."""
    actual, output = predictions.actual, predictions.output
    if target.task == "regression":
        return np.argsort(-np.abs(output - actual), kind="stable")
    predicted = decide(target, decision, output)
    wrong = np.flatnonzero(predicted != actual)
    return wrong[np.argsort(-output[wrong, predicted[wrong]], kind="stable")]


def cell_members(target: Target, decision: Decision, predictions: Predictions, actual: int, predicted: int) -> Array:
    """Positions of the rows in one cell of the confusion matrix, the most confident first."""
    inside = np.flatnonzero(
        (predictions.actual == actual) & (decide(target, decision, predictions.output) == predicted)
    )
    return inside[np.argsort(-predictions.output[inside, predicted], kind="stable")]
