"""Charts over the epochs."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from workbench.charts.spec import Axis, Chart, Line, Mark, Points, Rule, Shades
from workbench.results import Array, History, Probes, Run, Target

PROBE_TITLES: dict[str, str] = {
    "gradient_norm": "Gradient size",
    "weight_norm": "Weight size",
    "activation_spread": "Activation spread",
}
_PROBE_NOTES = {
    "gradient_norm": "Layers far below the others learn slowly",
    "weight_norm": "Steady growth is a sign of memorizing",
    "activation_spread": "Near zero, a layer passes on nothing",
}
_NO_EPOCHS = "No epoch has ended yet."
_BLOWN_UP = 30  # times its starting value, from which a loss is drawn on a log scale
_LOWEST_R2 = -0.25
_LEAST_SPAN = 0.02  # of accuracy; on a narrower axis a trifling gap looks like a gulf


def loss_chart(history: History, planned_epochs: int | None = None) -> Chart:
    marks = _curves(history, history.train_loss, history.validation_loss)
    if np.any(history.penalty > 0):
        marks.append(Line(_epochs(history), history.penalty, "muted", "Penalty", dashed=True))
    axis = _loss_axis([history.train_loss, history.validation_loss])
    return _over_epochs("Loss", marks, axis, history, planned_epochs)


def metric_chart(history: History, target: Target, planned_epochs: int | None = None) -> Chart:
    curves = history.train_metric, history.validation_metric
    axis = _metric_axis(target, curves)
    return _over_epochs(axis.label, _curves(history, *curves), axis, history, planned_epochs)


def overlay_chart(runs: Sequence[Run], figure: Literal["loss", "metric"]) -> Chart:
    """Several runs' curves, a colour for each run."""
    marks = [
        Line(_epochs(run.history), getattr(run.history, f"{part}_{figure}"), colour, name, dashed=part == "train")
        for colour, run in enumerate(runs)
        for part, name in (("train", ""), ("validation", f"Run {run.number}"))
    ]
    curves = [np.asarray(mark.y) for mark in marks]
    if not any(len(curve) for curve in curves):
        return Chart(figure.capitalize(), note=_NO_EPOCHS)
    axis = _loss_axis(curves) if figure == "loss" else _metric_axis(runs[0].assessment.target, curves)
    if figure == "metric" and len({run.assessment.target.task == "regression" for run in runs}) > 1:
        axis = Axis("Accuracy or R²", low=_LOWEST_R2)
    return Chart(axis.label, marks, Axis("Epoch", "whole"), axis, "Solid lines are validation, dashed ones training")


def probe_chart(probes: Probes, figure: str) -> Chart:
    """`figure` is a key of PROBE_TITLES."""
    values = getattr(probes, figure)
    marks = [Line(probes.epochs, values[:, layer], layer, name) for layer, name in enumerate(probes.layers)]
    is_gradient = figure == "gradient_norm"
    label = "Standard deviation" if figure == "activation_spread" else "Root mean square"
    axis = Axis(label, log=is_gradient, low=None if is_gradient else 0)
    return Chart(PROBE_TITLES[figure], marks, Axis("Epoch", "whole"), axis, _PROBE_NOTES[figure])


def weight_histogram_chart(probes: Probes, layer: int = 0) -> Chart:
    title, limit = f"Weights of {probes.layers[layer]}", float(probes.histogram_limit[layer])
    if len(probes.epochs) < 2 or not 0 < limit < np.inf:
        return Chart(title, note="The weights have no spread to show.")
    last = float(probes.epochs[-1])
    nearest = np.abs(np.linspace(0, last, 200)[:, None] - probes.epochs).argmin(axis=1)  # probes are unevenly spaced
    shares = np.nan_to_num(probes.histograms[nearest, layer]).T
    shades = Shades(np.sqrt(shares / (shares.max() or 1)), (0, last), (-limit, limit))
    x, y = Axis("Epoch", "whole", low=0, high=last), Axis("Weight", low=-limit, high=limit)
    return Chart(title, [shades], x, y, "Stronger colour is more weights; L1 gathers them at zero")


def _epochs(history: History) -> Array:
    return np.arange(1, history.epochs + 1)


def _curves(history: History, train: Array, validation: Array) -> list[Mark]:
    marks: list[Mark] = []
    for role, name, values in (("train", "Training", train), ("validation", "Validation", validation)):
        if known := np.count_nonzero(np.isfinite(values)):
            marks.append(Line(_epochs(history), values, role, name))
        if known == 1:  # too short to be a line
            marks.append(Points(_epochs(history), values, role))
    return marks


def _over_epochs(title: str, marks: list[Mark], axis: Axis, history: History, planned_epochs: int | None) -> Chart:
    diverged = history.ending == "diverged"
    if not marks:
        return Chart(title, note="Training diverged in its first epoch." if diverged else _NO_EPOCHS)
    best, kept = history.best_epoch, history.kept_epoch
    if best and np.isfinite(history.validation_loss).any():
        marks.append(Rule(best, f"best: epoch {best:,}"))
    if kept and kept != best and history.ending != "running":
        marks.append(Rule(kept, f"kept: epoch {kept:,}"))
    # While running, the axis grows in steps, since early stopping seldom uses the whole plan.
    room = planned_epochs and min(planned_epochs, 2 ** int(np.ceil(np.log2(max(history.epochs, 16)))))
    high = max(room, history.epochs) if room and history.ending == "running" else None
    return Chart(title, marks, Axis("Epoch", "whole", low=0, high=high), axis, "Training diverged" * diverged)


def _loss_axis(curves: Sequence[Array]) -> Axis:
    finite = [values for curve in curves if len(values := curve[np.isfinite(curve)])]
    top = max((float(values.max()) for values in finite), default=0)
    if any(top > _BLOWN_UP * values[0] > 0 for values in finite):
        return Axis("Loss", log=True)
    return Axis("Loss", low=0)


def _metric_axis(target: Target, curves: Sequence[Array]) -> Axis:
    values = np.concatenate(curves)
    if target.task != "regression":
        if len(values) and np.ptp(values) < _LEAST_SPAN / 2:
            high = min(float(values.max()) + _LEAST_SPAN / 2, 1 + _LEAST_SPAN / 20)
            return Axis("Accuracy", "percent", low=high - _LEAST_SPAN * 1.1, high=high)
        return Axis("Accuracy", "percent")
    return Axis("R²", low=_LOWEST_R2 if np.any(values < _LOWEST_R2) and np.any(values > 0) else None)
