"""What lies under the pointer."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF

from workbench.charts.frame import Frame
from workbench.charts.spec import Bars, Cells, Line, Points, Tiles, show_number

_REACH = 9  # pixels


@dataclass(frozen=True)
class Hit:
    text: str
    key: object = None  # what a click picks


def hit_at(frame: Frame, at: QPointF) -> Hit | None:
    if not frame.plot.adjusted(-4, -4, 4, 4).contains(at):
        return None
    for mark in frame.chart.marks:
        if isinstance(mark, Cells):
            return _cell(frame, mark, at)
        if isinstance(mark, Bars | Tiles) and (hit := _box(frame, mark, at)):
            return hit
    return _nearest_point(frame, at) or _lines(frame, at)


def _cell(frame: Frame, cells: Cells, at: QPointF) -> Hit:
    row = int(np.abs(frame.down(np.arange(cells.values.shape[0])) - at.y()).argmin())
    column = int(np.abs(frame.across(np.arange(cells.values.shape[1])) - at.x()).argmin())
    value = show_number(cells.values[row, column], cells.unit, 3)
    lines = f"{frame.chart.y.label}: {frame.y.text(row)}", f"{frame.chart.x.label}: {frame.x.text(column)}"
    return Hit("\n".join([*lines, f"{cells.name}: {value}"]), (row, column))


def _box(frame: Frame, mark: Bars | Tiles, at: QPointF) -> Hit | None:
    if isinstance(mark, Tiles):
        boxes, tips = frame.tile_boxes(mark), mark.captions
    else:
        boxes, tips = frame.bar_boxes(mark), mark.tips
        for box in boxes if mark.keys is not None else ():  # the whole row, since a bar may be too short to hit
            box.setLeft(frame.plot.left())
            box.setRight(frame.plot.right())
    for index, box in enumerate(boxes):
        if box.contains(at):
            return Hit(tips[index] if tips else "", None if mark.keys is None else int(mark.keys[index]))
    return None


def _nearest_point(frame: Frame, at: QPointF) -> Hit | None:
    hit, nearest = None, float(_REACH)
    for mark in frame.chart.marks:
        if isinstance(mark, Points) and len(mark.x):
            distances = np.nan_to_num(np.hypot(frame.across(mark.x) - at.x(), frame.down(mark.y) - at.y()), nan=np.inf)
            if distances[index := int(distances.argmin())] < nearest:
                x, y = frame.x.text(mark.x[index]), frame.y.text(mark.y[index])
                text = mark.tips[index] if mark.tips else f"{frame.chart.x.label}: {x}\n{frame.chart.y.label}: {y}"
                hit, nearest = Hit(text, None if mark.keys is None else int(mark.keys[index])), distances[index]
    return hit


def _lines(frame: Frame, at: QPointF) -> Hit | None:
    """Every named line that has a value at the x nearest the pointer."""
    found = []
    for mark in frame.chart.marks:
        if isinstance(mark, Line) and mark.name and len(mark.x):
            distances = np.nan_to_num(np.abs(frame.across(mark.x) - at.x()), nan=np.inf)
            index = int(distances.argmin())
            found.append((distances[index], mark.x[index], f"{mark.name}: {frame.y.text(mark.y[index])}"))
    if not found:
        return None
    nearest, x, _ = min(found)
    values = [text for distance, _, text in found if distance <= nearest + 3]
    return Hit("\n".join([f"{frame.chart.x.label}: {frame.x.text(x)}", *values]))
