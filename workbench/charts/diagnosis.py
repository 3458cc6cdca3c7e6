"""Charts of a verdict."""

from dataclasses import replace

import numpy as np

from workbench.charts.common import error_axis, interval_bars
from workbench.charts.spec import Axis, Bars, Chart, Dartboard, Mark, Points, Role
from workbench.charts.theme import LABEL_ROLES
from workbench.results import MEASURE_NAMES, Verdict
from workbench.wording import percent, points, points_range

_DIVERGED = "Training diverged, so its error says nothing about bias or variance."
_BOARDS = {
    "good_fit": (-1, 1, "Good fit"),
    "high_variance": (1, 1, "High variance"),
    "high_bias": (-1, -1, "High bias"),
    "high_bias_and_variance": (1, -1, "Both high"),
}
_RADIUS, _DARTS = 0.72, 9


def error_split_chart(verdict: Verdict) -> Chart:
    title = f"Where the validation error of {percent(verdict.validation.value)} comes from"
    if verdict.label == "diverged":
        return Chart("Where the error comes from", note=_DIVERGED)
    parts = [
        ("neutral", "Achievable", verdict.floor, "The lowest error that looks possible"),
        ("bias", "Bias", verdict.bias_share, "Could be won by fitting the training rows better"),
        ("variance", "Variance", verdict.variance_share, "Could be won by closing the gap to unseen rows"),
    ]
    if verdict.mismatch:
        parts.append(("mismatch", "Mismatch", verdict.mismatch_share, "The validation rows are of another kind"))
    marks, start = [], 0.0
    for role, name, share, meaning in parts:
        label = f"{name} {percent(share) if role == 'neutral' else points(share) + ' to win'}"
        marks.append(Bars([0], [start], [start + share], role, label, tips=[f"{label}\n{meaning}"], texts=[name]))
        start += share
    axis = Axis(MEASURE_NAMES[verdict.measure].capitalize(), "percent", low=0, high=start or 0.01)
    return Chart(title, marks, axis, Axis(categories=("",), hidden=True), height=150, wide=True)


def bullseye_chart(verdict: Verdict) -> Chart:
    """The textbook's four boards. This run's darts land off centre by its bias, and scatter by its variance."""
    if verdict.label == "diverged":
        return Chart("Bias and variance", note=_DIVERGED)
    marks: list[Mark] = []
    for label, (x, y, name) in _BOARDS.items():
        marks.append(Dartboard(x, y, _RADIUS, name, LABEL_ROLES[label] if label == verdict.label else "neutral"))
        if label != verdict.label:
            marks.append(Points(*_darts(x, y, 0.8 * (y < 0), 0.8 if x > 0 else 0.1), "neutral", size=5))
    note = "This run could be on any board"
    if verdict.label in _BOARDS:
        bias, variance = (max(one.value, 0) for one in (verdict.bias, verdict.variance))
        x, y, _ = _BOARDS[verdict.label]
        darts = _darts(x, y, *(part / (part + verdict.tolerance) for part in (bias, variance)))
        tip = f"Bias: {points_range(verdict.bias)}\nVariance: {points_range(verdict.variance)}"
        marks.append(Points(*darts, LABEL_ROLES[verdict.label], "This run", tips=[tip] * _DARTS))
        note = "Off centre is bias; scatter is variance"
    across, down = Axis(low=-2, high=2, hidden=True), Axis(low=-2.15, high=1.8, hidden=True)
    return Chart("Bias and variance", marks, across, down, note, square=True)


def _darts(x: float, y: float, bias: float, variance: float) -> tuple[np.ndarray, np.ndarray]:
    order = np.arange(_DARTS)
    spiral = np.sqrt((order + 0.5) / _DARTS) * np.exp(2.4j * order)  # as a sunflower's seeds, evenly spread
    darts = _RADIUS * (0.62 * bias * np.exp(0.8j) + (0.14 + 0.55 * variance) * spiral)
    return x + darts.real, y + darts.imag


def references_chart(verdict: Verdict) -> Chart:
    models = [(one.name, one.error, "neutral") for one in verdict.references]
    if verdict.label != "diverged":
        models.append(("This network", verdict.validation, "validation"))
    models.sort(key=lambda model: model[1].value)
    names, errors = [name for name, *_ in models], [error for _, error, _ in models]
    roles: list[Role] = [role for *_, role in models]
    axis = error_axis(verdict.measure, (error.high for error in errors), low=0)
    note = "On unseen rows; shorter is better" if models else "No reference model was trained."
    return replace(
        interval_bars("The network beside simpler models", names, errors, roles, axis, note=note), height=280
    )
