"""Losses and errors of predictions. `output` may have leading axes, such as one for epochs."""

import numpy as np

from workbench.diagnosis.decision import decide
from workbench.results import Array, Decision, Measure, Target

_SMALLEST_PROBABILITY = 1e-7  # as in Keras
RARE_CLASS_MAJORITY = 0.8  # from this share, always naming the majority would pass for a good model


def row_loss(target: Target, actual: Array, output: Array, regression_loss: str = "squared") -> Array:
    if target.task == "regression":
        return np.square(output - actual) if regression_loss == "squared" else np.abs(output - actual)
    return -np.log(np.maximum(output[..., np.arange(len(actual)), actual], _SMALLEST_PROBABILITY))


def unexplained(actual: Array, output: Array) -> Array:
    """1 − R², or NaN where the actual values don't vary."""
    return np.square(output - actual).mean(axis=-1) / (actual.var() or np.nan)


def choose_measure(target: Target, train_actual: Array) -> Measure:
    if target.task == "regression":
        return "unexplained"
    return "balanced_error" if np.bincount(train_actual).max() >= RARE_CLASS_MAJORITY * len(train_actual) else "error"


def row_errors(measure: Measure, target: Target, decision: Decision, actual: Array, output: Array) -> Array:
    """Each row's part in the measure, scaled so that their mean is the measure itself."""
    if measure == "unexplained":
        return np.square(output - actual) / (actual.var() or 1.0)
    wrong = (decide(target, decision, output) != actual).astype(np.float64)
    if measure == "error":
        return wrong
    counts = np.bincount(actual)
    return wrong * len(actual) / (np.count_nonzero(counts) * counts[actual])
