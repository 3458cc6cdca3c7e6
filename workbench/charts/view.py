"""The one widget that draws charts."""

import html
from collections.abc import Callable
from pathlib import Path

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QAction,
    QContextMenuEvent,
    QFont,
    QFontInfo,
    QGuiApplication,
    QImage,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintDevice,
    QPainter,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QFileDialog, QGraphicsItem, QGraphicsView, QMenu, QToolTip, QWidget

from workbench.charts.annotations import paint_over, paint_under
from workbench.charts.frame import Frame
from workbench.charts.hover import Hit, hit_at
from workbench.charts.items import ITEMS, fill
from workbench.charts.spec import Chart
from workbench.charts.theme import LIGHT, Theme
from workbench.errors import WorkbenchError
from workbench.resources import writing


class _Layer(pg.GraphicsObject):
    """Paints the frame, or the marks that go over the data."""

    def __init__(self, painting: Callable[[QPainter, Frame], None], depth: int) -> None:
        super().__init__()
        self._painting = painting
        self._frame: Frame | None = None
        self.setZValue(depth)

    def set_frame(self, frame: Frame | None) -> None:
        self.prepareGeometryChange()
        self._frame = frame

    def boundingRect(self) -> QRectF:
        return self._frame.bounds if self._frame else QRectF()

    def paint(self, painter: QPainter, *_: object) -> None:
        if self._frame:
            self._painting(painter, self._frame)


class ChartView(pg.GraphicsView):
    picked = Signal(object)  # (row, column) for a cell; a point's, bar's or picture's key

    def __init__(self, parent: QWidget | None = None, theme: Theme | None = None) -> None:
        self.chart: Chart | None = None
        self.frame: Frame | None = None
        self._is_stale = False
        super().__init__(parent, useOpenGL=False)
        self.theme = theme or LIGHT
        self._items: list[tuple[type, QGraphicsItem]] = []
        self._box = pg.ViewBox(enableMouse=False, enableMenu=False, defaultPadding=0)
        self._box.disableAutoRange()
        self._layers = _Layer(paint_under, -1000), _Layer(paint_over, 1000)
        for item in (self._box, *self._layers):
            self.scene().addItem(item)
        self.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setBackground(self.theme.background)
        self.setMinimumSize(200, 130)
        for text, slot in (("Copy", self.copy), ("Save as…", self._ask_and_save)):
            self.addAction(action := QAction(text, self))
            action.triggered.connect(slot)

    def show_chart(self, chart: Chart | None) -> None:
        """Items are reused where the marks are of the same kinds. A hidden view waits until it is shown."""
        self.chart = chart
        self.setAccessibleName(chart.title if chart else "Chart")
        self.setAccessibleDescription(chart.note if chart else "")
        self._lay_out_soon()

    def set_theme(self, theme: Theme) -> None:
        self.theme = theme
        self.setBackground(theme.background)
        self._lay_out_soon()

    def sizeHint(self) -> QSize:
        return QSize(450, self.chart.height if self.chart else 280)

    def _lay_out_soon(self) -> None:
        self._is_stale = True
        if self.isVisible():
            self._lay_out()

    def _lay_out(self, density: float | None = None) -> None:
        if not self._is_stale:
            return
        size = self.width(), self.height(), density or self.devicePixelRatioF()
        self._is_stale, chart, font = False, self.chart, QFont(self.font())
        font.setPixelSize(max(11, QFontInfo(font).pixelSize() - 1))
        font.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)  # the same widths at any scale
        self.frame = frame = Frame(chart, self.theme, font, *size) if chart else None
        for layer in self._layers:
            layer.set_frame(frame)
        marks = [mark for mark in (chart.marks if chart else ()) if type(mark) in ITEMS]
        if [kind for kind, _ in self._items] != [type(mark) for mark in marks]:
            self._box.clear()
            for _, item in self._items:
                shiboken6.delete(item)  # now, since the collector could do it on another thread
            self._items = [(type(mark), ITEMS[type(mark)]()) for mark in marks]
            for depth, (_, item) in enumerate(self._items):
                self._box.addItem(item, ignoreBounds=True)
                item.setZValue(depth)
        if frame:
            self._box.setGeometry(frame.plot)
            self._box.invertY(bool(frame.chart.y.categories))
            self._box.setRange(xRange=(frame.x.low, frame.x.high), yRange=(frame.y.low, frame.y.high), padding=0)
            for mark, (_, item) in zip(marks, self._items, strict=True):
                fill(item, mark, frame)
        self.viewport().update()

    def paint_on(self, device: QPaintDevice) -> None:
        """Draw the chart as it is sized now, in lines and text that stay sharp at any scale."""
        self._is_stale = True
        self._lay_out(device.devicePixelRatioF())
        self._box.updateMatrix()
        exported = [item for _, item in self._items if isinstance(item, pg.ScatterPlotItem)]
        for item in exported:
            item.setExportMode(True, {"antialias": True})
        area = QRectF(self.rect())
        with QPainter(device) as painter:
            painter.setRenderHints(self.renderHints())
            painter.fillRect(area, self.backgroundBrush())
            self.scene().render(painter, area, area)
        for item in exported:
            item.setExportMode(False)
        self._lay_out_soon()

    def image(self, scale: float = 2) -> QImage:
        image = QImage(self.size() * scale, QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(scale)
        self.paint_on(image)
        return image

    def copy(self) -> None:
        QGuiApplication.clipboard().setImage(self.image())

    def save(self, path: Path) -> None:
        if (suffix := path.suffix.lower()) not in (".png", ".svg"):
            raise WorkbenchError(f"A chart is saved as .png or .svg; got {path.name}.")
        with writing(path) as scratch:
            if suffix == ".svg":
                drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
                drawing.setFileName(str(scratch))
                drawing.setSize(self.size())
                drawing.setViewBox(self.rect())
                drawing.setTitle(self.accessibleName())
                self.paint_on(drawing)
                del drawing  # closes its file
            elif not self.image().save(str(scratch)):
                raise OSError("the picture could not be saved")

    def _ask_and_save(self) -> None:
        name = "".join(letter if letter.isalnum() else "-" for letter in self.accessibleName().lower())
        chosen, kind = QFileDialog.getSaveFileName(self, "Save chart", name, "PNG picture (*.png);;SVG drawing (*.svg)")
        if chosen:
            try:
                self.save(Path(chosen if Path(chosen).suffix else chosen + (".svg" if "svg" in kind else ".png")))
            except WorkbenchError as error:
                self._tell(self.mapToGlobal(self.rect().center()), str(error))

    def hit(self, at: QPointF) -> Hit | None:
        self._lay_out()
        return hit_at(self.frame, at) if self.frame else None

    def _tell(self, where: QPoint, text: str) -> None:
        QToolTip.showText(where, text and f"<p style='white-space:pre'>{html.escape(text)}</p>", self)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        hit = self.hit(event.position())
        self._tell(event.globalPosition().toPoint(), hit.text if hit else "")
        can_pick = hit is not None and hit.key is not None
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if can_pick else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (hit := self.hit(event.position())) and hit.key is not None:
            self.picked.emit(hit.key)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # the page around the chart scrolls

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        else:
            event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.chart:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(self.actions())
            menu.popup(event.globalPos())

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.chart:
            self._lay_out_soon()

    def close(self) -> bool:
        return QGraphicsView.close(self)  # pyqtgraph's own tears the scene down, so the view couldn't be shown again

    def showEvent(self, event: object) -> None:
        super().showEvent(event)
        self._lay_out()
