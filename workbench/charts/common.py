"""Pieces that several builders use."""

from collections.abc import Iterable, Sequence

import numpy as np

from workbench.charts.spec import Axis, Bars, Chart, Mark, Role, Rule, Whiskers
from workbench.results import MEASURE_NAMES, Array, Estimate
from workbench.wording import percent_range, points_range

MOST_POINTS = 1500
_WORST_ERROR = 1.25  # a regression's error has no top, and one wild figure would flatten the rest


def sample_of(count: int, most: int = MOST_POINTS) -> Array:
    """Positions of at most `most` of `count` things, the same each time."""
    return np.arange(count) if count <= most else np.sort(np.random.default_rng(0).choice(count, most, replace=False))


def columns_of(estimates: Iterable[Estimate]) -> Array:
    """Values, lows and highs."""
    return np.array([(one.value, one.low, one.high) for one in estimates], float).reshape(-1, 3).T


def error_axis(measure: str, errors: Iterable[float], low: float | None = None) -> Axis:
    finite = [error for error in errors if np.isfinite(error)]
    cap = max(_WORST_ERROR, 2 * min(finite, default=0))
    high = cap if max(finite, default=0) > cap else None
    return Axis(MEASURE_NAMES[measure].capitalize(), "percent", low=low, high=high)


def rows_height(rows: int) -> int:
    return max(170, 115 + 24 * rows)


def interval_bars(
    title: str,
    names: Sequence[str],
    estimates: Sequence[Estimate],
    roles: Sequence[Role],
    axis: Axis,
    legend: dict[Role, str] | None = None,
    note: str = "",
    wide: bool = False,
) -> Chart:
    """A bar from zero with its interval for each name. A click picks its position."""
    values, lows, highs = columns_of(estimates)
    texts = [(points_range if axis.unit == "points" else percent_range)(one) for one in estimates]
    marks: list[Mark] = []
    for role in dict.fromkeys([*(legend or {}), *roles]):
        if rows := [row for row, own in enumerate(roles) if own == role]:
            tips = [f"{names[row]}\n{texts[row]}" for row in rows]
            marks.append(Bars(rows, np.zeros(len(rows)), values[rows], role, (legend or {}).get(role, ""), rows, tips))
    if marks:
        marks += [Whiskers(np.arange(len(names)), lows, highs), *[Rule(0)] * (axis.unit == "points")]
    shown = [text.replace(" points", "") for text in texts]
    return Chart(
        title, marks, axis, Axis(categories=tuple(names)), note, shown, height=rows_height(len(names)), wide=wide
    )
