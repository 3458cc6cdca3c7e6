"""The marks that are sized in pixels or carry text, painted under and over the data."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPen

from workbench.charts.frame import CENTRE, LEFT, RIGHT, Frame
from workbench.charts.items import cell_colours, ramped, rgb
from workbench.charts.spec import Bars, Cells, Dartboard, Line, Role, Rule, Span, Tiles, show_number
from workbench.results import Array

_RINGS = 4
_TILE_PIXELS = 112


def paint_under(painter: QPainter, frame: Frame) -> None:
    frame.paint(painter)
    for mark in frame.chart.marks:
        match mark:
            case Span():
                _paint_span(painter, frame, mark)
            case Dartboard():
                _paint_dartboard(painter, frame, mark)
            case Tiles():
                _paint_tiles(painter, frame, mark)


def paint_over(painter: QPainter, frame: Frame) -> None:
    painter.setFont(frame.font)
    for row, rule in enumerate(mark for mark in frame.chart.marks if isinstance(mark, Rule)):
        _paint_rule(painter, frame, rule, row)
    for mark in frame.chart.marks:
        match mark:
            case Cells():
                _paint_cells(painter, frame, mark)
            case Bars() if mark.texts:
                ink = _ink_on(frame, rgb(frame, mark.role))
                for box, text in zip(frame.bar_boxes(mark), mark.texts, strict=True):
                    if frame.width_of(text) + 6 < box.width() and box.height() > 0.8 * frame.line:
                        frame.write(painter, text, box.center().x(), box.center().y(), CENTRE, ink)


def _ink_on(frame: Frame, colour: Array) -> Role:
    is_light = colour @ (0.299, 0.587, 0.114) > (115 if frame.theme.is_dark else 155)
    return "background" if is_light == frame.theme.is_dark else "text"


def _paint_rule(painter: QPainter, frame: Frame, rule: Rule, row: int) -> None:
    plot, x = frame.plot, float(frame.across([rule.x])[0])
    painter.setPen(QPen(frame.colour(rule.role), 1, Qt.PenStyle.DotLine if rule.label else Qt.PenStyle.SolidLine))
    painter.drawLine(QLineF(x, plot.top(), x, plot.bottom()))
    if not rule.label:
        return
    width = frame.width_of(rule.label) + 6
    left = x + 2 if x + width < plot.right() else x - width - 2
    y = _clearest_height(frame, left, left + width, row)
    painter.fillRect(QRectF(left, y - frame.line / 2, width, frame.line), frame.colour("background", 0.8))
    frame.write(painter, rule.label, left + 3, y, LEFT, rule.role)


def _clearest_height(frame: Frame, left: float, right: float, row: int) -> float:
    """Where a label is farthest from the lines. Two labels take alternate rows, so that they never meet."""
    heights = np.arange(
        frame.plot.top() + (row + 0.5) * frame.line, frame.plot.bottom() - frame.line / 2, 2 * frame.line
    )
    taken = [np.array([np.inf])]
    for line in frame.chart.marks:
        if isinstance(line, Line) and len(line.x):
            taken.append(np.interp(np.linspace(left, right, 12), frame.across(line.x), frame.down(line.y)))
    room = np.nanmin(np.abs(heights[:, None] - np.concatenate(taken)), axis=1).clip(max=1.2 * frame.line)
    return float(heights[room.argmax()]) if len(heights) else frame.plot.center().y()


def _paint_span(painter: QPainter, frame: Frame, span: Span) -> None:
    plot, (first, last) = frame.plot, frame.across([span.first, span.last])
    others = np.concatenate([frame.across(mark.x) for mark in frame.chart.marks if isinstance(mark, Line)])
    left = max(((x + first) / 2 for x in others if x < first), default=plot.left())
    right = min(((x + last) / 2 for x in others if x > last), default=plot.right())
    painter.fillRect(QRectF(left, plot.top(), right - left, plot.height()), frame.colour(span.role, 0.1))
    y = _clearest_height(frame, left, right, 0)
    if frame.width_of(span.label) < right - left:
        frame.write(painter, span.label, (left + right) / 2, y, CENTRE, span.role)
    else:
        frame.write(painter, span.label, (left + right) / 2, plot.top() + 4, RIGHT, span.role, turn=-90)


def _paint_dartboard(painter: QPainter, frame: Frame, board: Dartboard) -> None:
    x, edge = frame.across([board.x, board.x + board.radius])
    centre, radius = QPointF(x, frame.down([board.y])[0]), edge - x
    painter.setPen(QPen(frame.colour(board.role, 0.5), 1))
    painter.setBrush(frame.colour(board.role, 0.07))
    for ring in range(_RINGS, 0, -1):
        painter.drawEllipse(centre, radius * ring / _RINGS, radius * ring / _RINGS)
    role = "muted" if board.role == "neutral" else board.role
    frame.write(painter, board.label, x, centre.y() + radius + 0.65 * frame.line, CENTRE, role)


def _paint_tiles(painter: QPainter, frame: Frame, tiles: Tiles) -> None:
    images = tiles.images
    if images.dtype != np.uint8:
        shares = (images + 1) / 2
        images = ramped(frame, shares[..., 0], ("bad", "grid", "accent")) if images.shape[3] == 1 else 255 * shares
    zoom = max(1, _TILE_PIXELS // images.shape[1])
    images = np.broadcast_to(images[..., :3] if images.shape[3] > 2 else images[..., :1], (*images.shape[:3], 3))
    images = np.ascontiguousarray(images.astype(np.uint8).repeat(zoom, axis=1).repeat(zoom, axis=2))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    for at, (box, pixels) in enumerate(zip(frame.tile_boxes(tiles), images, strict=True)):
        image = QImage(pixels.data, pixels.shape[1], len(pixels), pixels.strides[0], QImage.Format.Format_RGB888)
        painter.drawImage(box, image.copy())
        if tiles.captions:
            caption = frame.fitted(tiles.captions[at].partition("\n")[0], box.width() + 4)
            frame.write(painter, caption, box.center().x(), box.bottom() + frame.line / 2 + 1, CENTRE, "text")


def _paint_cells(painter: QPainter, frame: Frame, cells: Cells) -> None:
    plot, (rows, columns) = frame.plot, cells.values.shape
    width, height = plot.width() / columns, plot.height() / rows
    if min(width, height) < 0.7 * frame.line:
        return
    xs, ys = frame.across(np.arange(columns)), frame.down(np.arange(rows))
    painter.setPen(QPen(frame.colour("background"), 2 if min(width, height) > 2 * frame.line else 1))
    across = [QLineF(plot.left(), y - height / 2, plot.right(), y - height / 2) for y in ys[1:]]
    painter.drawLines(across + [QLineF(x - width / 2, plot.top(), x - width / 2, plot.bottom()) for x in xs[1:]])
    shown = np.argwhere(np.isfinite(cells.values) & ((cells.values != 0) | (rows <= 5)))
    texts = [_cell_text(cells.values[row, column], cells.unit, width < 3 * frame.line) for row, column in shown]
    zoom = min((width - 3) / max(map(frame.width_of, texts), default=1), height / frame.line, 1.25 if rows < 5 else 1)
    if zoom < 0.62:  # too small to read; hovering still tells
        return
    colours = cell_colours(frame, cells)
    painter.save()
    painter.scale(zoom, zoom)
    for (row, column), text in zip(shown, texts, strict=True):
        frame.write(painter, text, xs[column] / zoom, ys[row] / zoom, CENTRE, _ink_on(frame, colours[row, column]))
    painter.restore()


def _cell_text(value: float, unit: str, is_narrow: bool) -> str:
    if unit == "whole" or value > 10:
        return show_number(value, unit)
    return f"{value:.1%}" if not is_narrow else "<1%" if 0 < value < 0.005 else f"{value:.0%}"
