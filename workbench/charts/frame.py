"""Everything around the marks: title, legend and axes. It is laid out by measuring, and is all plain text."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, sqrt

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPen, QPolygonF

from workbench.charts.names import without_shared_ends
from workbench.charts.scales import Scale
from workbench.charts.spec import Bars, Cells, Chart, Key, Line, Points, Role, Tiles, Values
from workbench.charts.theme import Theme
from workbench.results import Array

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_PAD, _GAP, _SWATCH = 10, 6, 16
_MOST_LEGEND_ROWS = 3
_LARGEST_TILE = 120


class Frame:
    def __init__(self, chart: Chart, theme: Theme, font: QFont, width: float, height: float, density: float) -> None:
        self.density = density  # device pixels to a pixel
        self.chart, self.theme, self.bounds = chart, theme, QRectF(0, 0, width, height)
        self.x, self.y = Scale.of(chart, "x"), Scale.of(chart, "y")
        self.font, self._title_font = font, QFont(font)
        self._title_font.setPixelSize(font.pixelSize() + 2)
        self._title_font.setWeight(QFont.Weight.DemiBold)
        self.metrics = QFontMetricsF(font)
        self.line = ceil(1.3 * font.pixelSize())
        self._legend: list[tuple[Key, str, QPointF]] = []
        self.plot = self._lay_out_axes(self._lay_out_legend(_PAD + self.line * (1 + bool(chart.note)) + _GAP))

    def colour(self, role: Role, opacity: float = 1.0) -> QColor:
        colour = QColor(self.theme.colour(role))
        colour.setAlphaF(opacity)
        return colour

    def pen(self, role: Role, width: float) -> QPen:
        """For pyqtgraph's items: it keeps its width whatever the axes' scales."""
        pen = QPen(self.colour(role), width * self.density, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        pen.setCosmetic(True)
        return pen

    def across(self, values: Values) -> Array:
        """The pixel of each x."""
        return self._across(self.x.place(values))

    def down(self, values: Values) -> Array:
        return self._down(self.y.place(values))

    def _across(self, places: Array) -> Array:
        return self.plot.left() + self.plot.width() * (places - self.x.low) / (self.x.high - self.x.low)

    def _down(self, places: Array) -> Array:
        share = (places - self.y.low) / (self.y.high - self.y.low)
        return self.plot.top() + self.plot.height() * (share if self.chart.y.categories else 1 - share)

    def bar_boxes(self, bars: Bars) -> list[QRectF]:
        thickness = self.bar_thickness
        ends = np.clip([self.across(bars.start), self.across(bars.end)], self.plot.left(), self.plot.right())
        return [
            QRectF(min(start, end), y - thickness / 2, abs(end - start), thickness)
            for start, end, y in zip(*np.nan_to_num(ends), self.down(bars.y), strict=True)
        ]

    @property
    def bar_thickness(self) -> float:
        return min(0.68 * self.plot.height() / (self.y.high - self.y.low), 2.4 * self.line)

    def tile_boxes(self, tiles: Tiles) -> list[QRectF]:
        """As large as fits, each with room for a caption below."""
        count, rows, columns = tiles.images.shape[:3]
        below, shape = _GAP + self.line * bool(tiles.captions), rows / columns

        def side(across: int) -> float:
            return min(self.plot.width() / across - _GAP, (self.plot.height() / ceil(count / across) - below) / shape)

        across = max(range(count, 0, -1), key=lambda across: min(side(across), _LARGEST_TILE))
        if across > 10 and side(10) > 0.85 * side(across):  # ten to a row puts each digit in a column of its own
            across = 10
        width = float(np.clip(side(across), 2, _LARGEST_TILE))
        left, top = self.plot.left(), self.plot.top()
        return [
            QRectF(
                left + at % across * (width + _GAP), top + at // across * (width * shape + below), width, width * shape
            )
            for at in range(count)
        ]

    def width_of(self, text: str) -> float:
        return self.metrics.horizontalAdvance(text)

    def fitted(self, text: str, width: float, metrics: QFontMetricsF | None = None, at_end: bool = False) -> str:
        """A name is cut in the middle, since long ones often differ only at their ends."""
        where = Qt.TextElideMode.ElideRight if at_end else Qt.TextElideMode.ElideMiddle
        return (metrics or self.metrics).elidedText(" ".join(text.split()), where, width + 1)

    def _told_apart(self, names: Sequence[str], width: float) -> Sequence[str]:
        return without_shared_ends(names) if any(self.width_of(name) > width for name in names) else names

    def _two_lines(self, text: str, width: float) -> list[str]:
        words = text.split()
        if self.width_of(text) <= width or len(words) < 2:
            return [self.fitted(text, width)]
        splits = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words))]
        return [self.fitted(half, width) for half in min(splits, key=lambda halves: max(map(len, halves)))]

    def write(
        self, painter: QPainter, text: str, x: float, y: float, align: float = LEFT, role: Role = "muted", turn: int = 0
    ) -> None:
        """One line of text, centred on `y`."""
        start = QPointF(-align * self.width_of(text), 0.36 * self.font.pixelSize())
        painter.setPen(self.colour(role))
        if turn:
            painter.save()
            painter.translate(x, y)
            painter.rotate(turn)
            painter.drawText(start, text)
            painter.restore()
        else:
            painter.drawText(start + QPointF(x, y), text)

    def _lay_out_legend(self, top: float) -> float:
        keys = [key for mark in self.chart.marks if (key := _key_of(mark))]
        x, row, right = float(_PAD), 0, self.bounds.width() - _PAD
        room = right - 2 * _SWATCH if len(keys) < 5 else max(right / 3, 140)
        for key, name in zip(keys, self._told_apart([key.name for key in keys], room), strict=True):
            text = self.fitted(name, room)
            width = _SWATCH + 4 + self.width_of(text)
            if x + width > right and x > _PAD:
                x, row = _PAD, row + 1
            if row == _MOST_LEGEND_ROWS:
                break
            self._legend.append((key, text, QPointF(x, top + (row + 0.5) * self.line)))
            x += width + 2 * _GAP
        return top + bool(keys) * min(row + 1, _MOST_LEGEND_ROWS) * self.line + _GAP + 2

    def _lay_out_axes(self, top: float) -> QRectF:
        chart, width, line = self.chart, self.bounds.width(), self.line
        bottom = self.bounds.height() - _PAD - (line + 4) * (bool(chart.x.label) + (not chart.x.hidden))
        y_room = 0.36 * width if chart.y.categories else width
        y_names = self._told_apart(chart.y.categories, y_room)

        def y_labels() -> tuple[list[tuple[float, list[str]]], float]:
            found = self.y.ticks(int((bottom - top) / (0.7 * line if chart.y.categories else 1.8 * line)))
            fit = self._two_lines if bottom - top > 1.7 * line * len(found) else lambda *given: [self.fitted(*given)]
            ticks = [(place, fit(y_names[int(place)] if y_names else text, y_room)) for place, text in found]
            widest = max((self.width_of(text) + _GAP for _, texts in ticks for text in texts), default=0)
            return ticks, _PAD + (line + 4) * bool(chart.y.label) + widest

        self._y_ticks, left = y_labels()
        beside = max((self.width_of(text) + 2 * _GAP for text in chart.row_texts), default=0)
        self._has_row_texts = 0 < beside < 0.42 * (width - left)
        right = width - _PAD - (beside if self._has_row_texts else 0 if chart.x.hidden else _PAD)

        self._slanted = False
        if chart.x.categories:
            slot = (right - left) / len(chart.x.categories)
            widest = max(map(self.width_of, names := self._told_apart(chart.x.categories, max(slot, 6 * line))))
            self._slanted = widest > slot - 3 and slot < 6 * line and widest > 1.6 * line
            room = (
                min(widest, 0.28 * self.bounds.height(), sqrt(2) * (left + slot / 2 - 4))
                if self._slanted
                else max(slot - 4, 2 * line)
            )
            ticks = self.x.ticks(int((right - left) / (1.1 * line if self._slanted else min(widest, room) + 2)))
            self._x_ticks = [(place, self.fitted(names[int(place)], room)) for place, _ in ticks]
            bottom -= self._slanted * max(room / sqrt(2) - line / 2, 0)
            self._y_ticks = y_labels()[0]
        else:
            self._x_ticks = self._ticks_apart(right - left)

        plot = QRectF(left, top, max(right - left, 1), max(bottom - top, 1))
        if chart.square:
            spans = self.x.high - self.x.low, self.y.high - self.y.low
            unit, centre = min(plot.width() / spans[0], plot.height() / spans[1]), plot.center()
            plot = QRectF(0, 0, unit * spans[0], unit * spans[1])
            plot.moveCenter(centre)
        return plot

    def _ticks_apart(self, width: float) -> list[tuple[float, str]]:
        """As many ticks across as leave a gap between their labels. On a log axis they are unevenly spaced."""
        pixels = width / (self.x.high - self.x.low)
        for most in range(max(int(width / (3 * self.line)), 3), 2, -1):
            ticks = self.x.ticks(most)
            if all(
                abs(there - here) * pixels > (self.width_of(one) + self.width_of(other)) / 2 + self.line
                for (here, one), (there, other) in pairwise(ticks)
            ):
                break
        return ticks

    def paint(self, painter: QPainter) -> None:
        chart, room = self.chart, self.bounds.width() - 2 * _PAD
        painter.setFont(self._title_font)
        title = self.fitted(chart.title, room, QFontMetricsF(self._title_font), at_end=True)
        self.write(painter, title, _PAD, _PAD + self.line / 2 - 1, role="text")
        painter.setFont(self.font)
        if not chart.marks:
            painter.setPen(self.colour("muted"))
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(self.bounds.adjusted(20, 20, -20, 0), flags, chart.note)
            return
        self.write(painter, self.fitted(chart.note, room, at_end=True), _PAD, _PAD + 1.5 * self.line + 2)
        for key, text, at in self._legend:
            self._paint_swatch(painter, key, at + QPointF(_SWATCH / 2, 0))
            self.write(painter, text, at.x() + _SWATCH + 4, at.y(), role="text")
        self._paint_axes(painter)

    def _paint_swatch(self, painter: QPainter, key: Key, at: QPointF) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour := self.colour(key.role))
        if key.symbol == "dot":
            painter.drawEllipse(at, 4, 4)
        elif key.symbol == "diamond":
            painter.drawPolygon(QPolygonF([at + QPointF(*step) for step in ((5, 0), (0, 5), (-5, 0), (0, -5))]))
        elif key.symbol == "box":
            painter.drawRoundedRect(QRectF(at.x() - 5, at.y() - 5, 10, 10), 2, 2)
        else:
            for start, length in ((-8, 6), (1, 6)) if key.symbol == "dashes" else ((-8, 15),):
                painter.fillRect(QRectF(at.x() + start, at.y() - 1, length, 2), colour)

    def _paint_axes(self, painter: QPainter) -> None:
        chart, plot, line = self.chart, self.plot, self.line
        xs = self._across(np.array([place for place, _ in self._x_ticks]))
        ys = self._down(np.array([place for place, _ in self._y_ticks]))
        if not chart.x.hidden and not any(isinstance(mark, Cells) for mark in chart.marks):
            grid = [QLineF(x, plot.top(), x, plot.bottom()) for x in np.floor(xs) + 0.5]
            grid += [QLineF(plot.left(), y, plot.right(), y) for y in np.floor(ys) + 0.5 if not chart.y.categories]
            painter.setPen(QPen(self.colour("grid"), 1))
            painter.drawLines(grid)
            painter.fillRect(QRectF(plot.left(), round(plot.bottom()), plot.width(), 1), self.colour("border"))
        for x, (_, text) in zip(xs, self._x_ticks, strict=True):
            role = "text" if chart.x.categories else "muted"
            if self._slanted:
                self.write(painter, text, x, plot.bottom() + _GAP, RIGHT, role, turn=-45)
            else:
                x = min(x, self.bounds.width() - self.width_of(text) / 2 - 2)
                self.write(painter, text, x, plot.bottom() + 4 + line / 2, CENTRE, role)
        for y, (row, texts) in zip(ys, self._y_ticks, strict=True):
            for at, text in enumerate(texts):
                middle = y + (at - (len(texts) - 1) / 2) * 0.85 * line
                self.write(painter, text, plot.left() - _GAP, middle, RIGHT, "text" if chart.y.categories else "muted")
            if self._has_row_texts:
                self.write(painter, chart.row_texts[int(row)], self.bounds.width() - _PAD, y, RIGHT)
        label = self.fitted(chart.x.label, self.bounds.width() - 2 * _PAD)
        middle = min(plot.center().x(), self.bounds.width() - _PAD - self.width_of(label) / 2)
        self.write(painter, label, middle, self.bounds.height() - _PAD - line / 2, CENTRE)
        label = self.fitted(chart.y.label, plot.height() + 2 * line)
        self.write(painter, label, _PAD + line / 2 - 2, plot.center().y(), CENTRE, turn=-90)


def _key_of(mark: object) -> Key | None:
    match mark:
        case Key():
            return mark
        case Line() if mark.name:
            return Key(mark.name, mark.role, "dashes" if mark.dashed else "line")
        case Points() if mark.name:
            return Key(mark.name, mark.role, mark.symbol)
        case Bars() if mark.name:
            return Key(mark.name, mark.role)
    return None
