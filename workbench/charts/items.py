"""The marks that hold data, as pyqtgraph items that can be filled again in place."""

from collections.abc import Callable

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem

from workbench.charts.frame import Frame
from workbench.charts.spec import Band, Bars, Cells, Line, Points, Role, Shades, Whiskers
from workbench.results import Array

_MOST_VERTICES = 400
_SHORT_LINE = 60  # Qt strokes a longer, jagged path slowly, so that one is drawn segment by segment
_CELL_STRENGTH = 0.9


class _Image(pg.ImageItem):
    smooth = False

    def paint(self, painter: QPainter, *rest: object) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, self.smooth)
        super().paint(painter, *rest)


ITEMS: dict[type, Callable[[], QGraphicsItem]] = {
    Shades: lambda: _Image(axisOrder="row-major"),
    Cells: lambda: _Image(axisOrder="row-major"),
    Band: QGraphicsPathItem,
    Bars: lambda: pg.BarGraphItem(x0=[0], x1=[0], y=[0], height=0),
    Whiskers: lambda: pg.PlotCurveItem(antialias=True),
    Line: lambda: pg.PlotCurveItem(antialias=True),
    Points: lambda: pg.ScatterPlotItem(antialias=True),
}


def fill(item: QGraphicsItem, mark: object, frame: Frame) -> None:
    _FILLERS[type(mark)](item, mark, frame)


def thinned(y: Array, most: int = _MOST_VERTICES) -> Array:
    """Positions that keep a long line's look: its ends, and the lowest and highest of each stretch."""
    if len(y) <= most:
        return np.arange(len(y))
    stretch = -(-2 * len(y) // most)
    grid = np.pad(y, (0, -len(y) % stretch), mode="edge").reshape(-1, stretch)
    extremes = np.stack([grid.argmin(axis=1), grid.argmax(axis=1)]) + stretch * np.arange(len(grid))
    return np.unique(np.append(extremes, [0, len(y) - 1]).clip(max=len(y) - 1))


def _fill_line(item: pg.PlotCurveItem, line: Line, frame: Frame) -> None:
    x, y = frame.x.place(line.x), frame.y.place(line.y)
    kept = thinned(y, _MOST_VERTICES // 4 if line.dashed else _MOST_VERTICES)
    pen = frame.pen(line.role, 1.4 if line.dashed else 2)
    if line.dashed:
        pen.setDashPattern([3, 3])
    if is_segmented := len(kept) > _SHORT_LINE and not line.dashed:
        pen.setCapStyle(Qt.PenCapStyle.SquareCap)  # several times quicker than round ones
    item.setSegmentedLineMode("on" if is_segmented else "off")
    item.setData(x[kept], y[kept], pen=pen, connect="finite")


def _fill_band(item: QGraphicsPathItem, band: Band, frame: Frame) -> None:
    x, low, high = frame.x.place(band.x), frame.y.place(band.low), frame.y.place(band.high)
    known = np.isfinite(x + low + high)
    item.setPath(pg.arrayToQPath(np.append(x[known], x[known][::-1]), np.append(low[known], high[known][::-1])))
    item.setPen(Qt.PenStyle.NoPen)
    item.setBrush(frame.colour(band.role, 0.16))


def _fill_points(item: pg.ScatterPlotItem, points: Points, frame: Frame) -> None:
    x, y = frame.x.place(points.x), frame.y.place(points.y)
    look = x.tobytes(), y.tobytes(), frame.theme, points.role, points.size, points.symbol, points.opacity
    if getattr(item, "look", None) != look:  # a live surface keeps its points from frame to frame
        item.look, known, is_dot = look, np.isfinite(x + y), points.symbol == "dot"
        item.setData(
            x[known],
            y[known],
            size=points.size * (1 if is_dot else 1.25),
            symbol="o" if is_dot else _DIAMOND,
            brush=frame.colour(points.role, points.opacity),
            pen=pg.mkPen(frame.colour("background", points.opacity), width=0.7),
        )


_DIAMOND = pg.arrayToQPath(np.array([0.5, 0, -0.5, 0, 0.5]), np.array([0, 0.5, 0, -0.5, 0]))


def _fill_bars(item: pg.BarGraphItem, bars: Bars, frame: Frame) -> None:
    start, end = (np.nan_to_num(frame.x.place(one)).clip(frame.x.low, frame.x.high) for one in (bars.start, bars.end))
    height = frame.bar_thickness * (frame.y.high - frame.y.low) / frame.plot.height()
    pen = frame.pen("background", 0.5)
    item.setOpts(x0=start, x1=end, y=frame.y.place(bars.y), height=height, brush=frame.colour(bars.role), pen=pen)


def _fill_whiskers(item: pg.PlotCurveItem, whiskers: Whiskers, frame: Frame) -> None:
    along, other = (frame.x, frame.y) if whiskers.horizontal else (frame.y, frame.x)
    at, low, high = other.place(whiskers.at), along.place(whiskers.low), along.place(whiskers.high)
    at, low, high = (one[np.isfinite(at + low + high)] for one in (at, low, high))
    cap = 3 * (other.high - other.low) / (frame.plot.height() if whiskers.horizontal else frame.plot.width())
    ends = np.stack([low, high, low, low, high, high], axis=1).ravel()
    sides = np.stack([at, at, at - cap, at + cap, at - cap, at + cap], axis=1).ravel()
    x, y = (ends, sides) if whiskers.horizontal else (sides, ends)
    item.setData(x, y, connect="pairs", pen=frame.pen(whiskers.role, 1.2))


def rgb(frame: Frame, role: Role) -> Array:
    return np.array(QColor(frame.theme.colour(role)).toTuple()[:3], np.float32)  # type: ignore[index]


def ramped(frame: Frame, values: Array, ramp: tuple[Role, ...]) -> Array:
    stops = np.stack([rgb(frame, role) for role in ramp])
    return np.stack([np.interp(values, np.linspace(0, 1, len(ramp)), channel) for channel in stops.T], axis=-1)


def cell_colours(frame: Frame, cells: Cells) -> Array:
    full = np.tile(rgb(frame, cells.role), (*cells.values.shape, 1))
    if cells.off_diagonal is not None:
        full[~np.eye(len(full), dtype=bool)] = rgb(frame, cells.off_diagonal)
    empty = (rgb(frame, "background") + rgb(frame, "grid")) / 2
    shades = np.where(np.isfinite(cells.values), np.nan_to_num(cells.shades), 0)[..., None]
    return empty + _CELL_STRENGTH * shades * (full - empty)


def _fill_cells(item: _Image, cells: Cells, frame: Frame) -> None:
    rows, columns = cells.values.shape
    _show(item, cell_colours(frame, cells), QRectF(-0.5, -0.5, columns, rows), smooth=False)


def _fill_shades(item: _Image, shades: Shades, frame: Frame) -> None:
    values, paper = np.nan_to_num(shades.values).clip(0, 1), rgb(frame, "background")
    strength = np.array(shades.strength)
    if values.ndim == 2:
        colours = ramped(frame, values, shades.ramp)
    else:
        classes = values.shape[-1]
        colours = np.stack([rgb(frame, one) for one in range(classes)])[values.argmax(axis=-1)]
        lead = np.diff(np.partition(values, -2, axis=-1)[..., -2:])  # so the colour fades out at a boundary
        strength = strength * lead
    (left, right), (bottom, top) = shades.x, shades.y
    _show(item, paper + strength * (colours - paper), QRectF(left, bottom, right - left, top - bottom), shades.smooth)


def _show(item: _Image, colours: Array, where: QRectF, smooth: bool) -> None:
    if not smooth:  # PDF and SVG readers blur a small image as they enlarge it
        rows, columns = (max(1, 600 // side) for side in colours.shape[:2])
        colours = colours.astype(np.uint8).repeat(rows, axis=0).repeat(columns, axis=1)
    item.smooth = smooth
    item.setImage(colours.astype(np.uint8), autoLevels=False)
    item.setRect(where)


_FILLERS: dict[type, Callable[..., None]] = {
    Line: _fill_line,
    Band: _fill_band,
    Points: _fill_points,
    Bars: _fill_bars,
    Whiskers: _fill_whiskers,
    Cells: _fill_cells,
    Shades: _fill_shades,
}
