"""Blocks as pages. Each block becomes strips that are never cut, and pages are filled with whole strips."""

import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPicture,
    QTextLayout,
    QTextOption,
)

from workbench.charts.spec import Chart
from workbench.charts.theme import LIGHT
from workbench.report.blocks import Block, Bullets, Callout, Code, Figure, Heading, Table, Text
from workbench.report.document import Document
from workbench.report.drawing import Artist, report_font

# A page is laid out in units a little smaller than a screen's pixels, and scaled to A4.
_WIDTH, _HEIGHT, _MARGIN = 780, 1150, 66
_BODY, _SMALL, _LEADING = 13, 12, 1.45
_CELL_PAD, _SHORT_TABLE, _STRIP_LINES = 8, 14, 8

Stroke = Callable[[QPainter], object]


@dataclass
class _Strip:
    height: float
    strokes: list[Stroke] = field(default_factory=list)
    space: float = 0  # above it, except at the top of a page
    keep_with_next: bool = False
    header: "_Strip | None" = None  # repeated above it at the top of a page


class _Paragraph:
    """Plain text, wrapped."""

    def __init__(self, text: str, font: QFont, width: float, tone: str = "text") -> None:
        self._tone, self.step = tone, _LEADING * font.pixelSize()
        self._layout = layout = QTextLayout(text.replace("\n", "\u2028"), font)
        (option := QTextOption()).setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout.setTextOption(option)
        layout.setCacheEnabled(True)
        layout.beginLayout()
        while (line := layout.createLine()).isValid():
            line.setLineWidth(width)
        layout.endLayout()
        self.lines, self._width, self._baseline = layout.lineCount(), width, 1.08 * font.pixelSize()
        self.height = self.lines * self.step

    def at(self, x: float, y: float = 0, right: bool = False, lines: range | None = None) -> Stroke:
        def stroke(painter: QPainter) -> None:
            painter.setPen(QColor(LIGHT.colour(self._tone)))
            for row, line in enumerate(map(self._layout.lineAt, lines or range(self.lines))):
                indent = right * (self._width - line.naturalTextWidth())
                line.draw(painter, QPointF(x + indent, y + row * self.step + self._baseline - line.ascent()))

        return stroke

    def strips(self, x: float, space: float) -> list[_Strip]:
        """A long one may go on over the page."""
        pieces = [range(at, min(at + _STRIP_LINES, self.lines)) for at in range(0, self.lines, _STRIP_LINES)]
        return [_Strip(len(one) * self.step, [self.at(x, lines=one)], space * (not one.start)) for one in pieces]


def _box(x: float, y: float, width: float, height: float, tone: str, strength: float = 1) -> Stroke:
    """Pale by mixing with white, so that boxes can overlap."""
    colour = QColor(*(round(255 - strength * (255 - part)) for part in bytes.fromhex(LIGHT.colour(tone)[1:])))
    return lambda painter: painter.fillRect(QRectF(x, y, width, height), colour)


def write_pdf(document: Document, artist: Artist, path: Path) -> None:
    strips = [
        *_Paragraph("DIAGNOSTICS WORKBENCH", report_font(11, bold=True), _WIDTH, "accent").strips(0, 0),
        *_Paragraph(document.title, report_font(26, bold=True), _WIDTH).strips(0, 0),
        *_Paragraph(document.subtitle, report_font(_SMALL), _WIDTH, "muted").strips(0, 2),
    ]
    is_opening = False  # nothing but words has come since a heading
    for block, following in zip(document.blocks, [*document.blocks[1:], None], strict=True):
        strips += _strips(block, artist)
        is_opening = isinstance(block, Heading) or (is_opening and isinstance(block, Text | Callout))
        leads_in = is_opening or (isinstance(block, Text) and block.tone == "text")
        introduces = leads_in and isinstance(following, Table | Figure | Code)
        is_annotated = isinstance(following, Text) and following.tone == "muted"
        strips[-1].keep_with_next |= introduces or is_annotated
    pages = _paginate(strips)

    file = QBuffer()  # Qt doesn't say when it fails to write a file
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(file)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(QPicture().logicalDpiX())  # so that charts are replayed unscaled
    writer.setTitle(document.title)
    writer.setCreator("Diagnostics Workbench")
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.scale(*[writer.width() / (_WIDTH + 2 * _MARGIN)] * 2)
        for number, page in enumerate(pages, 1):
            artist.progress.check()
            if number > 1:
                writer.newPage()
            for y, strip in [*page, (_HEIGHT + 18, _footer(document.title, number, len(pages)))]:
                painter.save()
                painter.translate(_MARGIN, _MARGIN + y)
                for stroke in strip.strokes:
                    stroke(painter)
                painter.restore()
    path.write_bytes(file.data().data())


def _footer(title: str, number: int, pages: int) -> _Strip:
    left, right = (
        _Paragraph(text, report_font(11), _WIDTH, "muted") for text in (title[:60], f"Page {number} of {pages}")
    )
    return _Strip(left.height, [left.at(0), right.at(0, right=True)])


def _paginate(strips: Sequence[_Strip]) -> list[list[tuple[float, _Strip]]]:
    pages: list[list[tuple[float, _Strip]]] = [[]]
    y = 0.0
    for group in _kept_together(strips):
        for at, strip in enumerate(group):
            needed = sum(one.space + one.height for one in (group if at == 0 else [strip]))
            if y and y + needed > _HEIGHT:
                pages.append([(0, strip.header)] if strip.header else [])
                y = strip.header.height if strip.header else 0
            y += strip.space * bool(y)
            pages[-1].append((y, strip))
            y += strip.height
    return pages


def _kept_together(strips: Sequence[_Strip]) -> Iterator[Sequence[_Strip]]:
    start = 0
    for end, strip in enumerate(strips, 1):
        if not strip.keep_with_next or end == len(strips):
            yield strips[start:end]
            start = end


def _strips(block: Block, artist: Artist) -> list[_Strip]:
    match block:
        case Heading(text, 1):
            title = _Paragraph(text, report_font(19, bold=True), _WIDTH)
            return [_Strip(title.height + 6, [title.at(0), _box(0, title.height + 2, _WIDTH, 1, "border")], 28, True)]
        case Heading(text):
            title = _Paragraph(text, report_font(14, bold=True), _WIDTH)
            return [_Strip(title.height - 3, [title.at(0)], 18, True)]
        case Text(text, tone):
            return _Paragraph(text, report_font(_SMALL if tone == "muted" else _BODY), _WIDTH, tone).strips(0, 8)
        case Bullets(items, numbered):
            strips = []
            for number, item in enumerate(items, 1):
                first, *rest = _Paragraph(item, report_font(_BODY), _WIDTH - 22).strips(22, 5)
                first.strokes.append(_Paragraph(f"{number}." if numbered else "•", report_font(_BODY), 22).at(4))
                strips += [first, *rest]
            return strips
        case Callout(text, tone, title):
            heading = _Paragraph(title, report_font(17, bold=True), _WIDTH - 32, tone).strips(18, 0) if title else []
            return _shaded(
                heading + _Paragraph(text, report_font(_BODY), _WIDTH - 32).strips(18, 0), tone, has_bar=True
            )
        case Code(text):
            (font := report_font(_SMALL)).setFamilies(["Consolas", "Menlo", "DejaVu Sans Mono", "Courier New"])
            text = textwrap.fill(text, 100, break_on_hyphens=False, break_long_words=False)  # Qt would split a --flag
            return _shaded(_Paragraph(text, font, _WIDTH - 24).strips(12, 0), "muted", has_bar=False)
        case Table():
            return _table(block)
    return [_chart_row(row, artist) for row in block.rows()]


def _shaded(inner: list[_Strip], tone: str, has_bar: bool) -> list[_Strip]:
    strips = [_Strip(9, space=10), *inner, _Strip(9)]
    for strip in strips:
        strip.keep_with_next = strip is not strips[-1]
        height = strip.height + 1  # or readers show a hairline between strips
        strip.strokes[:0] = _box(0, 0, _WIDTH, height, tone, 0.08), _box(0, 0, 4, height, tone, 1 if has_bar else 0.08)
    return strips


def _chart_row(charts: list[Chart], artist: Artist) -> _Strip:
    width, height = charts[0].width_in(_WIDTH, len(charts)), max(chart.height for chart in charts)
    lefts = np.linspace(0, _WIDTH - width, 2) if len(charts) > 1 else [(_WIDTH - width) / 2]

    def stroke(left: float, picture: QPicture, painter: QPainter) -> None:
        painter.drawPicture(QPointF(left, 0), picture)

    pictures = [artist.picture(chart, width, height) for chart in charts]
    return _Strip(height, [partial(stroke, *one) for one in zip(lefts, pictures, strict=True)], 10)


def _table(table: Table) -> list[_Strip]:
    names, texts = [column.name for column in table.columns], table.texts()
    plain, bold = report_font(_SMALL), report_font(_SMALL, bold=True)
    widths = _column_widths(table, texts, cache(QFontMetricsF(bold).horizontalAdvance))
    lefts = np.cumsum(widths) - widths + _CELL_PAD

    def strip(cells: list[str], tones: list[str], is_header: bool = False) -> _Strip:
        paragraphs = [
            _Paragraph(text[:600], bold if is_header or tone != "text" else plain, width - 2 * _CELL_PAD, tone)
            for text, tone, width in zip(cells, tones, widths, strict=True)
        ]
        height = max(one.height for one in paragraphs) + 8
        strokes = [
            one.at(x, 4, column.numeric) for one, x, column in zip(paragraphs, lefts, table.columns, strict=True)
        ]
        rule = _box(0, 0, _WIDTH, height, "grid") if is_header else _box(0, height - 0.6, _WIDTH, 0.6, "border")
        return _Strip(height, [rule, *strokes])

    header = strip(names, ["text"] * len(names), is_header=True)
    header.space, header.keep_with_next = 10, True
    rows = [strip(cells, [table.tone(row, at) for at in range(len(names))]) for row, cells in enumerate(texts)]
    for at, row in enumerate(rows):
        row.header = header
        row.keep_with_next = at < len(rows) - 1 and (len(rows) <= _SHORT_TABLE or at < 2 or at > len(rows) - 4)
    return [header, *rows]


def _column_widths(table: Table, texts: list[list[str]], measure: Callable[[str], float]) -> np.ndarray:
    """Narrow columns get all that they want, and the wordy ones share the rest."""
    wanted = np.array(
        [
            max(map(measure, [*column.name.split(), *(row[at] for row in texts), ""])) + 2 * _CELL_PAD + 1
            for at, column in enumerate(table.columns)
        ]
    )
    roomy = np.maximum(wanted, [measure(column.name) + 2 * _CELL_PAD + 1 for column in table.columns])
    widths = roomy if roomy.sum() <= _WIDTH else wanted
    if widths.sum() > _WIDTH:
        fair = np.minimum(widths, 1.2 * _WIDTH / len(widths) if len(widths) > 4 else 170)
        extra = np.sqrt(widths - fair)
        widths = fair + extra * max(_WIDTH - fair.sum(), 0) / (extra.sum() or 1)
    return widths * _WIDTH / widths.sum()
