"""Sortable, copyable tables of records and of data frames."""

import csv
import io
from collections.abc import Sequence
from itertools import islice
from typing import Any

import pandas as pd
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemView,
    QApplication,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from workbench.ui.state.jobs import Jobs
from workbench.ui.widgets.table_models import Column, Formats, FrameModel, Index, RecordModel

_MOST_COPIED, _MOST_FITTED, _WIDEST = 50_000, 40, 340


class _Header(QHeaderView):
    def sizeHint(self) -> QSize:
        """Every title has one line. Qt would measure two thousand of them."""
        return self.sectionSizeFromContents(0)


class _Prose(QStyledItemDelegate):
    """Unlike a name, a sentence or a list reads best when it is cut at its end."""

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        option.textElideMode = Qt.TextElideMode.ElideRight


class Table(QTableView):
    def __init__(self, name: str, jobs: Jobs | None = None) -> None:
        """Give `jobs` to show data frames."""
        super().__init__()
        self.rows = FrameModel(self, jobs) if jobs else RecordModel(self)
        self._prose = _Prose(self)
        self.setHorizontalHeader(header := _Header(Qt.Orientation.Horizontal, self))
        self.setModel(self.rows)
        self.setAccessibleName(name)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # long names often differ only at their ends
        self.setTabKeyNavigation(False)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header.setSectionsClickable(True)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        copy = QAction("Copy", self)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        copy.triggered.connect(self.copy)
        self.addAction(copy)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    @property
    def is_editing(self) -> bool:
        return self.state() == QAbstractItemView.State.EditingState

    def fill(
        self, columns: Sequence[Column], records: Sequence[Any], stretch: int | None = None, widest: int = _WIDEST
    ) -> None:
        position = self.verticalScrollBar().value()
        self.rows.fill(columns, records)
        for position, one in enumerate(columns):
            if one.is_prose or self.itemDelegateForColumn(position) is self._prose:
                self.setItemDelegateForColumn(position, self._prose if one.is_prose else None)  # type: ignore[arg-type]
        self._fit_columns(stretch, widest)
        self.updateGeometries()
        self.verticalScrollBar().setValue(position)

    def show_frame(self, frame: pd.DataFrame | None, formats: Formats | None = None) -> None:
        assert isinstance(self.rows, FrameModel)
        self.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.rows.show_frame(pd.DataFrame() if frame is None else frame, formats or {})
        self._fit_columns(None, _WIDEST)

    def _fit_columns(self, stretch: int | None, widest: int) -> None:
        """From a few rows, where Qt would measure a thousand."""
        model, width, header = self.rows, self.fontMetrics().horizontalAdvance, self.horizontalHeader()
        count, fitted = len(model.records), list(islice(model.columns, _MOST_FITTED))
        sample = range(0, count, max(1, count * len(fitted) // 200))
        for position, one in enumerate(fitted):
            texts = [one.title, *(model.text(row, position) for row in sample)]
            mode = QHeaderView.ResizeMode.Stretch if position == stretch else QHeaderView.ResizeMode.Interactive
            header.setSectionResizeMode(position, mode)
            if position != stretch:
                header.resizeSection(position, min(max(width(text[:80]) for text in texts) + 20, widest))

    def fit_height(self, most_rows: int) -> None:
        rows = min(self.rows.rowCount(), most_rows) * self.verticalHeader().defaultSectionSize()
        self.setFixedHeight(rows + self.horizontalHeader().sizeHint().height() + 10)

    def selected_rows(self) -> list[int]:
        spans = self.selectionModel().selection()
        return list(dict.fromkeys(row for one in spans.toList() for row in range(one.top(), one.bottom() + 1)))

    def selected_record(self) -> Any:
        return self.rows.records[rows[0]] if (rows := self.selected_rows()) else None

    def copy(self) -> None:
        """The selected rows, or all, under their headings, as a spreadsheet pastes them."""
        model, across = self.rows, range(len(self.rows.columns))
        rows = sorted(self.selected_rows()) or range(len(model.records))
        most = max(_MOST_COPIED // max(len(across), 1), 1)
        writer = csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n")
        writer.writerow(one.title for one in model.columns)
        writer.writerows([model.text(row, position) for position in across] for row in rows[:most])
        if len(rows) > most:
            writer.writerow([f"… and {len(rows) - most:,} more rows, too many for the clipboard"])
        QApplication.clipboard().setText(text.getvalue())
