"""Charts for a report, drawn by the window's own view."""

import os
import sys
import threading
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import shiboken6
from PySide6.QtCore import QBuffer, qInstallMessageHandler
from PySide6.QtGui import QFont, QPicture, QTextLayout
from PySide6.QtWidgets import QApplication

from workbench.charts.spec import Chart
from workbench.charts.view import ChartView
from workbench.progress import Progress
from workbench.report.blocks import Bullets, Figure, Table
from workbench.report.document import Document

if TYPE_CHECKING:
    from workbench.report.files import Draw

_FAMILIES = ["Inter", "Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Arial", "DejaVu Sans"]
_ONE_AT_A_TIME = threading.Lock()


@contextmanager
def qt_running() -> Iterator[None]:
    """Without a window, Qt runs offscreen and quietly for as long as it is needed, on whichever thread this is."""
    with _ONE_AT_A_TIME:
        if QApplication.instance():
            yield
            return
        if sys.platform == "win32":  # where the offscreen platform finds no fonts by itself
            os.environ.setdefault("QT_QPA_FONTDIR", os.environ.get("WINDIR", "C:\\Windows") + "\\Fonts")
        handler = qInstallMessageHandler(lambda *_: None)
        application = QApplication(["workbench", "-platform", "offscreen", "-platformtheme", "none"])
        try:
            yield
        finally:
            application.shutdown()
            qInstallMessageHandler(handler)


def report_font(pixels: int, bold: bool = False) -> QFont:
    font = QFont(_FAMILIES)
    font.setPixelSize(pixels)
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    for feature in ("calt", "liga"):  # text stays as typed, and can be searched for and copied from a PDF
        font.setFeature(QFont.Tag(feature), 0)
    return font


class Artist:
    def __init__(self, document: Document, progress: Progress, draw: "Draw | None") -> None:
        self._document, self.progress, self._draw = document, progress, draw or (lambda function: function())
        self._done, self._total = 0, len(document.charts)

    def png(self, chart: Chart, width: int, height: int) -> bytes:
        """At twice the size, for dense screens and for paper."""
        image, file = self._with_view(chart, width, height, ChartView.image), QBuffer()
        image.save(file, "PNG", 60)
        return bytes(file.data().data())

    def picture(self, chart: Chart, width: int, height: int) -> QPicture:
        """The strokes themselves, which any thread can replay."""
        picture = QPicture()
        self._with_view(chart, width, height, lambda view: view.paint_on(picture))
        return picture

    def _with_view(self, chart: Chart, width: int, height: int, use: Callable[[ChartView], Any]) -> Any:
        def on_gui_thread() -> Any:
            view = ChartView()
            try:
                view.setFont(report_font(13))
                view.resize(width, height)
                view.show_chart(chart)
                return use(view)
            finally:
                shiboken6.delete(view)  # now, since the collector could do it on another thread

        self.progress.check()
        self._done += 1
        self.progress.report(f"Drawing chart {self._done} of {self._total}", self._done / self._total)
        return self._draw(on_gui_thread)

    def missing_fonts(self) -> tuple[str, ...]:
        """A warning if the report has letters that no installed font can draw."""
        letters = sorted({letter for text in _texts(self._document) if not text.isascii() for letter in text})
        missing = [letter for letter in letters if letter.isprintable() and not _can_draw(letter)]
        if not missing:
            return ()
        examples = ", ".join(f"U+{ord(one):04X} {unicodedata.name(one, '').lower()}".strip() for one in missing[:3])
        return (
            f"No font on the computer that wrote this report can draw {len(missing)} of its characters ({examples}), "
            "so they are blank or boxes in charts and in a PDF. Install a font that has them, such as Noto Sans CJK "
            "for Chinese, and write the report again. HTML tables and Excel keep them.",
        )


def _can_draw(letter: str) -> bool:
    layout = QTextLayout(letter, report_font(13))
    layout.beginLayout()
    layout.createLine()
    layout.endLayout()
    return all(0 not in run.glyphIndexes() for run in layout.glyphRuns())


def _texts(document: Document) -> Iterator[str]:
    yield from (document.title, document.subtitle)
    for block in document.blocks:
        match block:
            case Table():
                yield from (text for row in block.texts() for text in row)
            case Bullets():
                yield from block.items
            case Figure():
                yield from (text for chart in block.charts for text in (*chart.x.categories, *chart.y.categories))
            case _:
                yield block.text
