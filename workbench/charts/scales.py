"""Where values fall along an axis, and which of them get a tick."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor, log10

import numpy as np

from workbench.charts.spec import Axis, Band, Bars, Chart, Line, Points, Values, Whiskers, show_number
from workbench.results import Array

_LARGEST = 1e300
_MARGIN = 0.04


@dataclass(frozen=True)
class Scale:
    """`low` and `high` are places: values, or on a log axis their logarithms."""

    axis: Axis
    low: float
    high: float
    zero: float | None = None  # the place of 0 on a log axis

    @classmethod
    def of(cls, chart: Chart, along: str) -> "Scale":
        axis: Axis = getattr(chart, along)
        if axis.categories:
            return cls(axis, -0.5, len(axis.categories) - 0.5)
        values = np.concatenate([np.empty(0), *(np.asarray(one, float) for one in _extents(chart, along))])
        values, zero = values[np.abs(values) < _LARGEST], None
        if axis.log:
            has_zero, values = np.any(values == 0), np.log10(values[values > 0])
            if has_zero:
                zero = floor(values.min()) - max(1, round(np.ptp(values) / 6)) if len(values) else 0
                values = np.append(values, zero)
        low, high = (float(values.min()), float(values.max())) if len(values) else (0.0, 1.0)
        low, high = low if axis.low is None else axis.low, high if axis.high is None else axis.high
        margin = _MARGIN * (high - low) if high - low > 1e-9 * abs(high) else 0.1 * abs(high) or 0.5
        low, high = low - margin * (axis.low is None), high + margin * (axis.high is None)
        return cls(axis, low, high if high > low else low + max(1, abs(low)), zero)

    def place(self, values: Values) -> Array:
        """Places far off the chart are brought near it, which Qt needs to draw lines to them."""
        places = np.asarray(values, float)
        if self.axis.log:
            with np.errstate(all="ignore"):
                places = np.where(places == 0, np.nan if self.zero is None else self.zero, np.log10(places))
        reach = 20 * (self.high - self.low)
        return np.where(np.isfinite(places), np.clip(places, self.low - reach, self.high + reach), np.nan)

    def text(self, value: float) -> str:
        if self.axis.categories:
            return self.axis.categories[int(np.clip(round(value), 0, len(self.axis.categories) - 1))]
        return show_number(value, self.axis.unit)

    def ticks(self, most: int) -> list[tuple[float, str]]:
        """At most about `most` places, each with its label."""
        most = max(most, 1 if self.axis.categories else 3)
        if self.axis.hidden:
            return []
        if categories := self.axis.categories:
            return [(at, categories[at]) for at in range(0, len(categories), ceil(len(categories) / most))]
        values = self._log_ticks(most) if self.axis.log else _round_values(self.low, self.high, most, self.axis.unit)
        digits = next((n for n in range(4, 12) if len({show_number(v, digits=n) for v in values}) == len(values)), 12)
        labels = [show_number(value, self.axis.unit, digits) for value in values]
        return list(zip(self.place(values).tolist(), labels, strict=True))

    def _log_ticks(self, most: int) -> list[float]:
        low = self.low if self.zero is None else self.zero + 0.9
        decades = range(floor(low), min(ceil(self.high), 300) + 1)
        for steps in ((1, 2, 5), (1, 3), (1,)):
            values = [
                step * 10.0**power for power in decades for step in steps if low <= power + log10(step) <= self.high
            ]
            if len(values) <= most:
                break
        if self.zero is not None:
            return [0, *values[:: -max(ceil(len(values) / most), 1)]]
        if len(values) < 2:
            return [value for value in _round_values(10**low, 10**self.high, most, self.axis.unit) if value > 0]
        return values[:: ceil(len(values) / most)]


def _round_values(low: float, high: float, most: int, unit: str) -> list[float]:
    least = max((high - low) / most, 1 if unit == "whole" else 1e-300)
    step = next(one for factor in (1, 2, 5, 10) if (one := factor * 10.0 ** floor(log10(least))) >= least * 0.999)
    return [count * step for count in range(ceil(low / step - 1e-9), floor(high / step + 1e-9) + 1)]


def _extents(chart: Chart, along: str) -> Iterator[Values]:
    for mark in chart.marks:
        match mark:
            case Line() | Points():
                yield getattr(mark, along)
            case Band():
                yield from [mark.x] if along == "x" else [mark.low, mark.high]
            case Bars():
                yield from [mark.start, mark.end] if along == "x" else [mark.y]
            case Whiskers():
                yield from [mark.low, mark.high] if mark.horizontal == (along == "x") else [mark.at]
