"""Shorthands for laying widgets out."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

Item = QWidget | QLayout | int | None  # a number is a gap, and None takes up the slack
STRETCH = None


def _filled(
    layout: QBoxLayout, items: Iterable[Item], spacing: int, margins: int | tuple[int, int], grow: int | None
) -> QBoxLayout:
    across, down = (margins, margins) if isinstance(margins, int) else margins
    layout.setContentsMargins(across, down, across, down)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    if grow is not None:
        layout.setStretch(grow, 1)
    return layout


def row(*items: Item, spacing: int = 8, margins: int | tuple[int, int] = 0, grow: int | None = None) -> QBoxLayout:
    """`grow` is the position of the item that takes the spare room."""
    return _filled(QHBoxLayout(), items, spacing, margins, grow)


def column(*items: Item, spacing: int = 8, margins: int | tuple[int, int] = 0, grow: int | None = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins, grow)


def holder(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def scrolled(layout: QLayout, on_panel: bool = True) -> QScrollArea:
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content := holder(layout))
    content.setAutoFillBackground(False)
    area.viewport().setAutoFillBackground(False)
    if on_panel:
        paint_as_panel(area)
    return area


def paint_as_panel(widget: QWidget) -> None:
    widget.setBackgroundRole(QPalette.ColorRole.Base)
    widget.setAutoFillBackground(True)


def empty_out(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty_out(inner)
            inner.deleteLater()
