"""The first page: open a file, pick up earlier work, or start from a sample or a worked example."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QWidget

from workbench.data.samples import SAMPLES
from workbench.resources import ASSETS
from workbench.ui import look
from workbench.ui.actions import Actions
from workbench.ui.locks import is_in_use
from workbench.ui.widgets.asking import Asker
from workbench.ui.widgets.basic import Elided, Slot, button, label, paragraph, plain_tip
from workbench.ui.widgets.layout import STRETCH, column, empty_out, holder, row, scrolled

_ACROSS, _THUMBNAIL = 3, QSize(52, 52)


class Card(QPushButton):
    def __init__(self, title: str, text: str, slot: Slot, picture: Path | None = None) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self.setAccessibleName(title)
        self.setAccessibleDescription(text)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        name, detail = paragraph(title, "strong"), paragraph(text, "hint")
        for words in (name, detail):
            words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._lines = row(column(name, detail, STRETCH, spacing=3), spacing=10, margins=(11, 9), grow=0)
        if picture:
            (thumbnail := label()).setPixmap(QIcon(str(picture)).pixmap(_THUMBNAIL, self.devicePixelRatioF()))
            self._lines.insertWidget(0, thumbnail)
        self.setLayout(self._lines)
        self.clicked.connect(lambda: slot())

    def sizeHint(self) -> QSize:
        return QSize(200, 2 * self.fontMetrics().height())  # the layout gives the height that the words need


def _grid(cards: Sequence[Card]) -> QGridLayout:
    grid = QGridLayout()
    grid.setSpacing(10)
    for position, card in enumerate(cards):
        grid.addWidget(card, *divmod(position, _ACROSS))
        grid.setColumnStretch(position % _ACROSS, 1)
    return grid


class StartPage(QWidget):
    def __init__(self, actions: Actions, ask: Asker, open_: Callable[[str], object]) -> None:
        super().__init__()
        self._ask, self._open = ask, open_
        self._earlier, self._examples = column(spacing=6), column()
        (logo := label()).setPixmap(look.application_icon().pixmap(QSize(52, 52), self.devicePixelRatioF()))
        drop = paragraph("or drop a CSV, a workbook, a folder of pictures or a project anywhere here.", "hint")
        self.back = actions.button("back")
        side = holder(
            column(
                logo,
                paragraph("Diagnostics Workbench", "title"),
                paragraph("Is this model any good, what is holding it back, and what should you change?", "muted"),
                8,
                actions.button("open", "primary", "Open data or a project…"),
                drop,
                self.back,
                10,
                self._earlier,
                STRETCH,
            )
        )
        side.setFixedWidth(260)
        samples = [
            Card(one.title, one.description, partial(open_, one.name), ASSETS / "samples" / f"{one.name}.png")
            for one in SAMPLES.values()
        ]
        cards = column(
            row(label("Samples", "heading"), label("Pick one, then press Train.", "muted"), STRETCH),
            _grid(samples),
            6,
            row(label("Worked examples", "heading"), label("Each trains as soon as you pick it.", "muted"), STRETCH),
            self._examples,
            STRETCH,
        )
        (page := holder(row(side, cards, spacing=36, margins=(32, 18), grow=1))).setMaximumWidth(1400)
        self.setLayout(column(scrolled(row(page), on_panel=False)))

    def show_examples(self, examples: Sequence[tuple[str, str, Slot]]) -> None:
        """They come with the libraries, since their settings are slow to import."""
        self._examples.addLayout(_grid([Card(*one) for one in examples]))

    def show_earlier(self, recent: Sequence[Path], unnamed: Sequence[tuple[Path, str]]) -> None:
        """`unnamed` holds each project that was never given a name, and what is in it."""
        empty_out(self._earlier)
        if unnamed:
            self._earlier.addWidget(label("Unsaved work", "heading"))
        for path, contents in unnamed:
            when = f"{datetime.fromtimestamp(path.stat().st_mtime):%d %b %Y, %H:%M}" if path.exists() else ""
            entry = holder(row(self._entry(path, when, contents), spacing=0, grow=0))
            discard = button("", partial(self._discard, path, contents, entry), "flat", "Discard this work")
            discard.setIcon(look.icon("close"))
            discard.setAccessibleName("Discard")
            entry.layout().addWidget(discard)  # type: ignore[union-attr]
            self._earlier.addWidget(entry)
        if recent:
            self._earlier.addSpacing(6)
            self._earlier.addWidget(label("Recent projects", "heading"))
        for path in recent:
            self._earlier.addWidget(self._entry(path, path.stem, str(path.parent)))

    def _entry(self, path: Path, title: str, detail: str) -> QWidget:
        link = button(title, partial(self._open, str(path)), "link")
        link.setToolTip(plain_tip(str(path)))
        return holder(column(link, Elided(detail, "hint"), spacing=0))

    def _discard(self, path: Path, contents: str, entry: QWidget) -> None:
        if self._ask.confirms(f"Discard {contents}?", "This can't be undone.", "Discard") and not is_in_use(path):
            with suppress(OSError):
                path.unlink(missing_ok=True)
                entry.hide()
