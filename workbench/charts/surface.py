"""What a model does over one or two columns: the decision surface, or the fitted curve."""

from collections.abc import Iterator

import numpy as np

from workbench.charts.spec import Axis, Chart, Key, Line, Mark, Points, Role, Shades, show_number
from workbench.diagnosis.decision import decide
from workbench.results import Array, Decision, Surface, Target

_MOST_CLASSES = 10
_LEVELS = 7
_RAMP: tuple[Role, ...] = (0, "background", 1)
_THIRDS: tuple[Role, ...] = (0, "neutral", 1)  # of the points, by their target value
_PART_KEYS = Key("Training", "muted", "dot"), Key("Validation", "muted", "diamond")


def surface_chart(surface: Surface, target: Target, decision: Decision | None = None, discrete: bool = False) -> Chart:
    x, *y = (
        Axis(name, low=float(values[0]), high=float(values[-1]))
        for name, values in zip(surface.columns, surface.axes, strict=True)
    )
    note = "Other columns are held at typical values" * surface.is_slice
    if not y:
        marks, axis = _class_curves(surface, target) if target.classes else _fitted_curve(surface, target)
        return Chart("Fitted curve", marks, x, axis, note)
    if target.classes:
        marks = _class_regions(surface, target, decision or Decision(), discrete)
    else:
        marks = _value_regions(surface, target, discrete)
    title = "Decision surface" if target.classes else f"Predicted {target.name}"
    return Chart(title, [*marks, *_PART_KEYS], x, y[0], note, height=380)


def _shades(surface: Surface, values: Array) -> Shades:
    x, y = ((float(axis[0]), float(axis[-1])) for axis in surface.axes)
    return Shades(values, x, y, _RAMP, strength=0.42, smooth=True)


def _points(surface: Surface, rows: Array, y: Array, role: Role) -> Iterator[Points]:
    size = 7 if len(surface.points) < 700 else 5
    train, validation = rows & ~surface.is_validation, rows & surface.is_validation
    yield Points(surface.points[train, 0], y[train], role, size=size)
    yield Points(surface.points[validation, 0], y[validation], role, size=size + 1, symbol="diamond")


def _class_regions(surface: Surface, target: Target, decision: Decision, discrete: bool) -> list[Mark]:
    weights = surface.output
    if discrete:
        weights = np.eye(len(target.classes))[decide(target, decision, weights)]
    marks: list[Mark] = [_shades(surface, weights)]
    for colour in range(min(len(target.classes), _MOST_CLASSES)):  # further classes repeat the colours
        marks += _points(surface, surface.actual % _MOST_CLASSES == colour, surface.points[:, 1], colour)
    return marks + [Key(name, colour) for colour, name in enumerate(target.classes[:_MOST_CLASSES])]


def _value_regions(surface: Surface, target: Target, discrete: bool) -> list[Mark]:
    low, high = np.quantile(surface.actual, [0.02, 0.98]) if len(surface.actual) else (0, 1)
    values, actual = (np.clip((one - low) / (high - low or 1), 0, 1) for one in (surface.output, surface.actual))
    marks: list[Mark] = [_shades(surface, np.round(values * (_LEVELS - 1)) / (_LEVELS - 1) if discrete else values)]
    for third, role in enumerate(_THIRDS):
        marks += _points(surface, np.minimum(3 * actual // 1, 2) == third, surface.points[:, 1], role)
    return [*marks, Key(f"Low ({show_number(low, digits=3)})", 0), Key(f"High ({show_number(high, digits=3)})", 1)]


def _fitted_curve(surface: Surface, target: Target) -> tuple[list[Mark], Axis]:
    held, x, y = surface.is_validation, surface.points[:, 0], surface.actual
    marks: list[Mark] = [
        Points(x[~held], y[~held], "train", "Training", size=7, opacity=0.8),
        Points(x[held], y[held], "validation", "Validation", symbol="diamond", opacity=0.8),
        Line(surface.axes[0], surface.output, "text", "Model"),
    ]
    low, high = (float(y.min()), float(y.max())) if len(y) else (0, 1)
    margin = 0.15 * (high - low) or 1  # fixed by the points, so that a wild curve doesn't move the view
    return marks, Axis(target.name, low=low - margin, high=high + margin)


def _class_curves(surface: Surface, target: Target) -> tuple[list[Mark], Axis]:
    marks: list[Mark] = []
    for colour, name in enumerate(target.classes[:_MOST_CLASSES]):
        marks.append(Line(surface.axes[0], surface.output[:, colour], colour, name))
        marks += _points(surface, surface.actual == colour, np.full(len(surface.actual), -0.05 * (colour + 1)), colour)
    return [*marks, *_PART_KEYS], Axis("Probability", "percent", high=1)
