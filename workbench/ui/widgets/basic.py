"""Small parts. Every text here is plain, since it may be the user's own."""

import html
from collections.abc import Callable, Iterable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QLabel,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from workbench.ui.widgets.layout import STRETCH, column, row

Slot = Callable[[], object]


class Seen:
    """Remembers what a view last showed, so that refreshing it costs nothing until that changes."""

    def __init__(self) -> None:
        self._values: tuple[object, ...] | None = None

    def changed(self, *values: object) -> bool:
        is_new, self._values = values != self._values, values
        return is_new


def plain_tip(text: str) -> str:
    """Tooltips guess whether they hold HTML, so they are given HTML that says just `text`."""
    return f"<qt>{html.escape(text)}</qt>" if text else ""


def plain_caption(text: str) -> str:
    """On a button or in a menu, & would mark a shortcut."""
    return text.replace("&", "&&")


def repolish(widget: QWidget) -> None:
    """Have the style sheet's rules worked out anew."""
    widget.style().unpolish(widget)
    widget.style().polish(widget)


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Set a property that the style sheet reads."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        repolish(widget)


def label(text: str = "", role: str = "") -> QLabel:
    made = QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setProperty("role", role)
    made.setText(text)
    return made


def paragraph(text: str = "", role: str = "") -> QLabel:
    made = label(text, role)
    made.setWordWrap(True)
    made.setMinimumWidth(40)  # else one long name would widen the window
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


class Elided(QLabel):
    """One line in whatever room is left, cut short if need be. A new text doesn't lay the window out again."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self._text = text
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), text)


def button(text: str, slot: Slot, role: str = "", tip: str = "") -> QPushButton:
    made = QPushButton(plain_caption(text))
    made.setProperty("role", role)
    made.setToolTip(plain_tip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: slot())
    return made


class Callout(QFrame):
    """A tinted message, with the button that deals with it. It hides itself when there is nothing to say."""

    def __init__(self, stacked: bool = False) -> None:
        super().__init__()
        self._action: Slot | None = None
        self.label, self.button = paragraph(), button("", lambda: self._action and self._action())
        parts = (self.label, row(self.button, STRETCH)) if stacked else (self.label, self.button)
        self.setLayout((column if stacked else row)(*parts, spacing=6, margins=(9, 6), grow=0))
        self.hide()

    def say(self, text: str, tone: str = "note", caption: str = "", action: Slot | None = None) -> "Callout":
        self._action = action
        restyle(self, "tone", tone)
        self.label.setText(text)
        self.button.setText(plain_caption(caption))
        self.button.setVisible(bool(caption and action))
        if self.parentWidget():
            self.setVisible(bool(text))
        else:  # showing it now would open a window; its layout will show it
            self.setAttribute(Qt.WidgetAttribute.WA_WState_ExplicitShowHide, not text)
            self.setAttribute(Qt.WidgetAttribute.WA_WState_Hidden, not text)
        return self


class Invitation(QWidget):
    """What an empty tab shows: what will appear there, and the button that fills it."""

    def __init__(self, title: str, text: str, action: QWidget | None = None) -> None:
        super().__init__()
        self.title, self.text = label(title, "heading"), paragraph(text, "muted")
        self.text.setFixedWidth(440)
        for words in (self.title, self.text):
            words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        lines = [row(STRETCH, one, STRETCH) for one in (self.title, self.text, action) if one]
        self.setLayout(column(STRETCH, *lines, STRETCH, spacing=10))


class Segments(QWidget):
    """A row of choices, of which one is on."""

    chosen = Signal(str)

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__()
        self.buttons = {name: button(name, lambda: self.chosen.emit(self.current), "segment") for name in names}
        group = QButtonGroup(self)
        for one in self.buttons.values():
            one.setCheckable(True)
            group.addButton(one)
        self.setLayout(row(*self.buttons.values(), spacing=2))
        self.choose(next(iter(self.buttons)))

    @property
    def current(self) -> str:
        return next(name for name, one in self.buttons.items() if one.isChecked())

    def choose(self, name: str) -> None:
        self.buttons[name].setChecked(True)

    def offer(self, names: Iterable[str]) -> None:
        names = list(names)
        for name, one in self.buttons.items():
            one.setVisible(name in names)
        if self.current not in names:
            self.choose(names[0])
