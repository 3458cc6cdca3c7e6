"""Shows a report's blocks. Widgets are reused from one list to the next, and filled a few in each turn of the loop."""

import math
import time
from collections import Counter, deque
from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy, QWidget

from workbench.charts.spec import Chart
from workbench.report import blocks
from workbench.ui.widgets.basic import paragraph, restyle
from workbench.ui.widgets.chart import ThemedChart
from workbench.ui.widgets.layout import column, row
from workbench.ui.widgets.table_models import Column
from workbench.ui.widgets.tables import Table

_TURN_SECONDS, _PATIENCE_MILLISECONDS, _MOST_ROWS, _NARROWEST = 0.008, 150, 14, 110
_TONES = {"good": "good", "warning": "warning", "bad": "error", "muted": "plain"}


class _Words(QFrame):
    def __init__(self, view: "BlocksView") -> None:
        super().__init__()
        self._title, self._text = paragraph(role="strong"), paragraph()
        self._lines = column(self._title, self._text, spacing=2)
        self.setLayout(self._lines)

    def fill(self, block: blocks.Heading | blocks.Text | blocks.Callout | blocks.Code) -> None:
        self._text.setText(block.text)
        self._title.setText(title := getattr(block, "title", ""))
        self._title.setVisible(bool(title))
        if isinstance(block, blocks.Callout):
            restyle(self, "tone", _TONES.get(block.tone, "note"))
            self._lines.setContentsMargins(9, 6, 9, 6)
        elif isinstance(block, blocks.Heading):
            restyle(self._text, "role", "heading")
            self._lines.setContentsMargins(0, 6, 0, 0)
        else:
            restyle(self._text, "role", "hint" if getattr(block, "tone", "") == "muted" else "")


class _Bullets(QWidget):
    def __init__(self, view: "BlocksView") -> None:
        super().__init__()
        self._items: list[tuple[QLabel, QLabel]] = []
        self._lines = column(spacing=3)
        self.setLayout(self._lines)

    def fill(self, block: blocks.Bullets) -> None:
        while len(self._items) < len(block.items):
            self._items.append(pair := (paragraph(role="muted"), paragraph()))
            pair[0].setFixedWidth(18)
            pair[0].setAlignment(Qt.AlignmentFlag.AlignTop)
            self._lines.addLayout(row(*pair, spacing=2, grow=1))
        for number, (mark, words) in enumerate(self._items, 1):
            for one in (mark, words):
                one.setVisible(number <= len(block.items))
            mark.setText(f"{number}." if block.numbered else "•")
            words.setText(block.items[number - 1] if number <= len(block.items) else "")


class _Table(Table):
    def __init__(self, view: "BlocksView") -> None:
        super().__init__("Table")
        self._view, self._wanted = view, list[int]()
        self.selectionModel().selectionChanged.connect(self._pick)

    def fill_block(self, block: blocks.Table) -> None:
        def shown(position: int, one: blocks.Column) -> Column:
            return Column(
                one.name,
                lambda line: block.text(line, position),
                lambda line: _sortable(block.value(line, position)),
                one.numeric,
                lambda line: block.tone(line, position),
                cell_tip=lambda line: block.tip(line, position),
                is_prose=one.prose,
            )

        self.block = block
        self.setAccessibleName(", ".join(one.name for one in block.columns))
        self.fill([shown(*one) for one in enumerate(block.columns)], range(len(block.rows)))
        self.fit_height(_MOST_ROWS)
        self._wanted = [self.columnWidth(position) for position in range(len(block.columns))]
        self._squeeze()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._squeeze()

    def _squeeze(self) -> None:
        """Where room is short, the columns of words give it up, so that the figures stay in view."""
        spare = [
            0 if one.is_number else max(width - _NARROWEST, 0)
            for one, width in zip(self.rows.columns, self._wanted, strict=False)
        ]
        share = min(max(sum(self._wanted) - self.viewport().width(), 0) / (sum(spare) or 1), 1)
        for position, (width, given) in enumerate(zip(self._wanted, spare, strict=False)):
            if given:
                self.setColumnWidth(position, width - math.ceil(share * given))

    def _pick(self) -> None:
        if self.block.keys and (line := self.selected_record()) is not None:
            self._view.row_picked.emit(self.block.stands_for, self.block.keys[line])


def _sortable(value: Any) -> tuple[int, Any]:
    """A column may mix numbers, text and gaps."""
    if isinstance(value, int | float):
        return (2, 0) if math.isnan(value) else (0, value)
    return (2, 0) if value is None else (1, value) if isinstance(value, str) else (3, str(value))


class _Charts(QWidget):
    def __init__(self, view: "BlocksView") -> None:
        super().__init__()
        self._view, self.charts = view, list[ThemedChart]()
        self._line = row()
        self.setLayout(self._line)

    def fill(self, charts: list[Chart]) -> None:
        while len(self.charts) < len(charts):
            self.charts.append(made := ThemedChart())
            made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
            made.picked.connect(lambda key, made=made: self._view.chart_picked.emit(made.chart, key))
            self._line.addWidget(made, 1)
        self.setFixedHeight(max(chart.height for chart in charts))
        for position, view in enumerate(self.charts):
            view.setVisible(position < len(charts))
            view.show_chart(charts[position] if position < len(charts) else None)


_WIDGETS: dict[type, Any] = {blocks.Bullets: _Bullets, blocks.Table: _Table, list: _Charts}


class BlocksView(QWidget):
    row_picked = Signal(str, object)  # what the table's rows stand for, and the row's key
    chart_picked = Signal(object, object)  # the chart, and the key of what was clicked

    def __init__(self) -> None:
        super().__init__()
        self.blocks: Sequence[blocks.Block] = ()
        self._made: dict[tuple[type, int], Any] = {}
        self._due: deque[tuple[int, tuple[type, int], Any]] = deque()
        self._lines = column(spacing=6)
        self.setLayout(self._lines)
        self._next_turn = QTimer(self, singleShot=True, interval=1)
        self._next_turn.timeout.connect(self._fill_some)
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MILLISECONDS)
        self._patience.timeout.connect(lambda: self.show_blocks([]))

    @property
    def is_filled(self) -> bool:
        return not self._due and not self._patience.isActive()

    def expect_others(self) -> None:
        """What is shown is out of date. It goes unless new blocks come at once, which spares a flicker."""
        self._patience.start()

    def show_blocks(self, shown: Sequence[blocks.Block]) -> None:
        self._patience.stop()
        self.blocks, self._due, counts = shown, deque(), Counter[type]()
        for block in shown:
            for part in block.rows() if isinstance(block, blocks.Figure) else [block]:
                self._due.append((len(self._due), (type(part), counts[type(part)]), part))
                counts[type(part)] += 1
        for (kind, number), widget in self._made.items():
            if number >= counts[kind]:
                widget.hide()
        self._fill_some()

    def _fill_some(self) -> None:
        deadline = time.perf_counter() + _TURN_SECONDS
        while self._due and time.perf_counter() < deadline:
            position, key, part = self._due.popleft()
            if key not in self._made:
                self._made[key] = _WIDGETS.get(key[0], _Words)(self)
            if self._lines.indexOf(widget := self._made[key]) != position:
                self._lines.removeWidget(widget)
                self._lines.insertWidget(position, widget)
            (widget.fill_block if isinstance(widget, _Table) else widget.fill)(part)
            widget.show()
        if self._due:
            self._next_turn.start()
