"""What a chart shows: two axes and some marks. Colours are named by role, and a theme gives them values."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from workbench.charts.theme import Role
from workbench.results import Array, record

Values: TypeAlias = Array | Sequence[float]


@dataclass(frozen=True)
class Axis:
    label: str = ""
    unit: Literal["number", "whole", "percent", "points"] = "number"  # the last two are given as fractions
    log: bool = False  # a value of 0 gets a place of its own at the low end
    categories: tuple[str, ...] = ()  # they stand at 0, 1, 2…, from the left or from the top
    low: float | None = None  # None fits the marks
    high: float | None = None
    hidden: bool = False


@record
class Line:
    x: Values
    y: Values  # NaN leaves a gap
    role: Role
    name: str = ""  # a named mark is in the legend, and is read out on hover
    dashed: bool = False


@record
class Band:
    x: Values
    low: Values
    high: Values
    role: Role


@record
class Points:
    x: Values
    y: Values
    role: Role
    name: str = ""
    size: float = 8
    symbol: Literal["dot", "diamond"] = "dot"
    opacity: float = 1.0
    keys: Array | Sequence[int] | None = None  # what a click on each one picks; None for no clicks
    tips: Sequence[str] = ()


@record
class Bars:
    """Horizontal, each from `start` to `end`."""

    y: Values
    start: Values
    end: Values
    role: Role
    name: str = ""
    keys: Sequence[int] | None = None
    tips: Sequence[str] = ()
    texts: Sequence[str] = ()  # written inside each bar that has room


@record
class Whiskers:
    """An interval at each place `at` on the other axis."""

    at: Values
    low: Values
    high: Values
    role: Role = "text"
    horizontal: bool = True


@record
class Rule:
    """A vertical line."""

    x: float
    label: str = ""
    role: Role = "muted"


@record
class Span:
    """A shaded stretch of the x axis, reaching halfway from `first` and `last` to the marks beside them."""

    first: float
    last: float
    role: Role
    label: str


@record
class Shades:
    """An image of [y, x] values from 0 to 1, or of [y, x, class] weights that mix the series' colours."""

    values: Array
    x: tuple[float, float]
    y: tuple[float, float]
    ramp: tuple[Role, ...] = ("background", "accent")
    strength: float = 1.0
    smooth: bool = False


@record
class Cells:
    """A [row, column] matrix on two category axes. A click picks (row, column). NaN is an empty cell."""

    values: Array
    shades: Array  # 0 to 1
    name: str
    unit: Literal["whole", "percent"]
    role: Role = "accent"
    off_diagonal: Role | None = None  # another colour for the cells off the diagonal


@record
class Tiles:
    """Pictures that flow to fill the chart."""

    images: Array  # uint8 [picture, y, x, channel], or floats from −1 to 1 for weights
    captions: Sequence[str] = ()
    keys: Array | Sequence[int] | None = None


@record
class Dartboard:
    x: float
    y: float
    radius: float
    label: str
    role: Role


@record
class Key:
    """A legend entry that stands for no single mark."""

    name: str
    role: Role
    symbol: Literal["dot", "diamond", "box", "line", "dashes"] = "box"


Mark: TypeAlias = Line | Band | Points | Bars | Whiskers | Rule | Span | Shades | Cells | Tiles | Dartboard | Key


@record
class Chart:
    title: str
    marks: Sequence[Mark] = ()
    x: Axis = Axis()
    y: Axis = Axis()
    note: str = ""  # under the title; without marks, says why there are none
    row_texts: Sequence[str] = ()  # a figure to the right of each category of `y`
    square: bool = False  # a unit is as long on both axes
    height: int = 280  # in pixels, what suits it at about 450 wide
    wide: bool = False  # it needs a whole row of a page

    def width_in(self, page_width: int, charts_in_row: int) -> int:
        return page_width if self.wide else page_width // 2 - 6 if charts_in_row > 1 else page_width * 2 // 3


def show_number(value: float, unit: str = "number", digits: int = 4) -> str:
    """A value as an axis or a read-out writes it."""
    if not np.isfinite(value):
        return "–"
    if unit in ("percent", "points"):
        return show_number(100 * value, "number", digits) + "%" * (unit == "percent")
    if unit != "whole" and 1e6 <= abs(value) < 1e12:  # a squared error in money is soon this large
        size, letter = (1e6, "M") if abs(value) < 1e9 else (1e9, "B")
        return show_number(value / size, unit, digits) + letter
    whole = (unit == "whole" or abs(value) >= 10 ** (digits - 1)) and abs(value) < 1e9
    text = f"{value + 0.0:,.0f}" if whole else f"{value + 0.0:,.{digits}g}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e").replace("-", "−")
