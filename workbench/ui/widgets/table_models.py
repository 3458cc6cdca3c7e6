"""Records and data frames as tables. A cell's text is made only when it is looked at."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from workbench.ui import look
from workbench.ui.state.jobs import Job, Jobs
from workbench.ui.widgets.basic import plain_tip

Index = QModelIndex | QPersistentModelIndex
Formats = Mapping[int, Callable[[Any], str]]  # how to write a frame's columns, by position
# As plain numbers, since views ask for roles thousands of times in one repaint.
_DISPLAY, _EDIT, _TIP, _ALIGNMENT, _COLOUR = (
    Qt.ItemDataRole[name + "Role"].value for name in ("Display", "Edit", "ToolTip", "TextAlignment", "Foreground")
)
_LEFT, _RIGHT = (Qt.AlignmentFlag[side] | Qt.AlignmentFlag.AlignVCenter for side in ("AlignLeft", "AlignRight"))
_NUMBER, _CELLS_READ = re.compile(r"\s*[-+]?[\d.,]+(e[-+]?\d+)?\s*", re.IGNORECASE), 10
_READ_ONLY = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable


@dataclass(frozen=True)
class Column:
    title: str
    text: Callable[[Any], str]
    key: Callable[[Any], Any] | None = None  # what it sorts by, if not its text
    is_number: bool = False
    colour: Callable[[Any], str] | None = None  # a name from `look`, or nothing
    edit: Callable[[Any, str], object] | None = None
    tip: str = ""
    cell_tip: Callable[[Any], str] = lambda record: ""
    is_prose: bool = False


class RecordModel(QAbstractTableModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.records: Sequence[Any] = ()
        self._given: Sequence[Any] = ()
        self._sorting = (-1, Qt.SortOrder.AscendingOrder)

    def fill(self, columns: Sequence[Column], records: Sequence[Any]) -> None:
        self.columns, self._given = columns, records
        self.sort(*self._sorting)

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._sorting, records = (column, order), self._given
        if 0 <= column < len(self.columns):
            key = self.columns[column].key or self.columns[column].text
            records = sorted(records, key=key, reverse=order == Qt.SortOrder.DescendingOrder)
        self._show(records)

    def _show(self, records: Sequence[Any]) -> None:
        self.beginResetModel()
        self.records = records
        self.endResetModel()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.records)

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.columns)

    def text(self, row: int, column: int) -> str:
        return self.columns[column].text(self.records[row])

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role in (_DISPLAY, _EDIT):
            return self.text(index.row(), index.column())
        if role == _ALIGNMENT:
            return _RIGHT if self.columns[index.column()].is_number else _LEFT
        if role == _COLOUR and (colour := self.columns[index.column()].colour):
            return look.colour(name) if (name := colour(self.records[index.row()])) else None
        if role == _TIP:
            one, text = self.columns[index.column()], self.text(index.row(), index.column())
            return plain_tip(one.cell_tip(self.records[index.row()]) or (text if len(text) > 24 else one.tip))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _ALIGNMENT, _TIP):
            return None
        if orientation == Qt.Orientation.Vertical or section >= len(self.columns):
            return None
        one = self.columns[section]
        return {_DISPLAY: one.title, _TIP: plain_tip(one.tip or one.title)}.get(
            role, _RIGHT if one.is_number else _LEFT
        )

    def flags(self, index: Index) -> Qt.ItemFlag:
        is_editable = index.isValid() and self.columns[index.column()].edit
        return _READ_ONLY | Qt.ItemFlag.ItemIsEditable if is_editable else _READ_ONLY

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        if (edit := self.columns[index.column()].edit) and value != self.data(index):
            edit(self.records[index.row()], value)
        return True


class _FrameColumns(Sequence[Column]):
    """Each is made when it is first looked at, since a frame may have thousands."""

    def __init__(self, frame: pd.DataFrame, formats: Formats) -> None:
        self._frame, self._formats, self._made = frame, formats, dict[int, Column]()

    def __len__(self) -> int:
        return self._frame.shape[1]

    def __getitem__(self, position: Any) -> Any:
        if position not in self._made:
            name, show = str(self._frame.columns[position]), self._formats.get(position, _cell)
            values = self._frame.iloc[:, position].array
            self._made[position] = Column(name, lambda row: show(values[row]), is_number=_holds_numbers(values))
        return self._made[position]


class FrameModel(RecordModel):
    """Its records are row positions. A million of them are sorted on a worker."""

    def __init__(self, parent: QObject, jobs: Jobs) -> None:
        super().__init__(parent)
        self._jobs, self._frame = jobs, pd.DataFrame()

    def show_frame(self, frame: pd.DataFrame, formats: Formats) -> None:
        self._frame, self._sorting = frame, (-1, Qt.SortOrder.AscendingOrder)
        self.fill(_FrameColumns(frame, formats), range(len(frame)))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        lane, frame = f"sorting {id(self)}", self._frame
        self._jobs.drop(lane)
        if 0 <= column < frame.shape[1]:
            ascending = order == Qt.SortOrder.AscendingOrder
            self._jobs.replace(lane, Job(lambda _: _order(frame.iloc[:, column], ascending), self._show))
        else:
            self._show(self._given)


def _order(values: pd.Series, ascending: bool) -> np.ndarray:
    with suppress(ValueError, TypeError):  # numbers that are held as typed, where 9 would follow 10
        values = pd.to_numeric(values.astype(object)) if values.dtype.kind == "O" else values
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.cat.reorder_categories(values.cat.categories.sort_values())
    return values.reset_index(drop=True).sort_values(ascending=ascending, kind="stable").index.to_numpy()


def _holds_numbers(values: Any) -> bool:
    """A file that is predicted keeps its cells as they were typed, so the first few decide."""
    if values.dtype.kind != "O":
        return values.dtype.kind in "iuf"
    texts = [text for text in map(_cell, values[:_CELLS_READ]) if text.strip()]
    return bool(texts) and all(map(_NUMBER.fullmatch, texts))


def _cell(value: Any) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, float | np.floating):
        return f"{value:.{7 if isinstance(value, np.float32) else 10}g}"
    return str(value).removesuffix(" 00:00:00") if isinstance(value, pd.Timestamp) else str(value)
