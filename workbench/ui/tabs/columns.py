"""The table of columns, where their names, kinds and roles are changed."""

from collections.abc import Sequence
from functools import partial
from typing import get_args

from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter
from PySide6.QtWidgets import QMenu, QStyledItemDelegate, QStyleOptionViewItem

from workbench.results import ColumnSummary
from workbench.settings import Kind
from workbench.ui import look
from workbench.ui.panels.data_extras import in_formula
from workbench.ui.state.draft import Draft
from workbench.ui.widgets.basic import Seen, plain_caption
from workbench.ui.widgets.table_models import Column, Index
from workbench.ui.widgets.tables import Table
from workbench.wording import percent

_KIND, _ROLE, _SPREAD, _VALUES = 1, 2, 4, 5
_ROLES = {"feature": "Feature", "target": "Target", "ignored": "Ignored"}
_MOST_PRODUCTS = 25


class _Spread(QStyledItemDelegate):
    def __init__(self, table: "ColumnTable") -> None:
        super().__init__(table)
        self._rows = table.rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        one: ColumnSummary = self._rows.records[index.row()]
        area = QRectF(option.rect).adjusted(8, 4, -8, -4)
        shade = look.colour({"feature": "train", "target": "validation", "ignored": "neutral"}[one.role])
        width, tallest = area.width() / max(len(one.spread), 4), max(one.spread, default=0) or 1
        for position, share in enumerate(one.spread):
            height = max(area.height() * share / tallest, float(share > 0))
            painter.fillRect(QRectF(area.left() + position * width, area.bottom() - height, width - 1, height), shade)


class ColumnTable(Table):
    def __init__(self, draft: Draft) -> None:
        super().__init__("Columns")
        self._draft, self._seen = draft, Seen()
        self.setItemDelegateForColumn(_SPREAD, _Spread(self))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._offer_all)
        self.clicked.connect(self._offer_choices)

    def refresh(self) -> None:
        checked = self._draft.checked
        if not self.is_editing and self._seen.changed(checked.columns):
            as_read = len(checked.source.main.frame) if checked.source else 0
            rows = checked.dataset.summary.rows if checked.dataset else as_read
            self.fill(self._columns(rows), checked.columns, stretch=_VALUES, widest=250)

    def _columns(self, rows: int) -> list[Column]:
        def faded(one: ColumnSummary) -> str:
            return {"ignored": "muted", "target": "warning"}.get(one.role, "")

        def values(one: ColumnSummary) -> str:
            levels = f"{one.distinct:,}: " * (one.kind in ("category", "text"))
            return f"Ignored: {one.reason}" if one.reason else levels + one.example

        return [
            Column("Column", lambda one: one.name, colour=faded, edit=self._rename, tip="Double-click to rename"),
            Column("Kind", lambda one: f"{one.kind.capitalize()} ▾", colour=faded, tip="Click to change"),
            Column("Role", lambda one: f"{_ROLES[one.role]} ▾", colour=faded, tip="Click to change"),
            Column(
                "Missing", lambda one: percent(one.missing / rows) if one.missing else "", lambda one: one.missing, True
            ),
            Column("Distribution", lambda one: "", lambda one: one.distinct),
            Column("Values", values, colour=lambda one: "muted", is_prose=True),
        ]

    def _rename(self, one: ColumnSummary, name: str) -> None:
        if name.strip():
            self._draft.rename(one.name, name.strip())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, Qt.Key.Key_Return) and self.currentIndex().column() in (_KIND, _ROLE):
            self._offer_choices(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def _offer_choices(self, index: Index) -> None:
        if index.column() in (_KIND, _ROLE):
            fill = self._add_kinds if index.column() == _KIND else self._add_roles
            fill(menu := self._menu(), self.rows.records[index.row()])
            menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))

    def _offer_all(self, at: QPoint) -> None:
        if not (index := self.indexAt(at)).isValid():
            return
        one, menu = self.rows.records[index.row()], self._menu()
        menu.addActions(self.actions())
        menu.addAction("Rename", lambda: self.edit(self.rows.index(index.row(), 0)))
        self._add_kinds(menu.addMenu("Kind"), one)
        self._add_roles(menu.addMenu("Role"), one)
        if (one.kind, one.role) == ("number", "feature"):
            self._add_formulas(menu.addMenu("Add a derived feature"), one, self._draft.checked.columns)
        menu.popup(self.viewport().mapToGlobal(at))

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)
        return menu

    def _add_kinds(self, menu: QMenu, one: ColumnSummary) -> None:
        for kind in get_args(Kind):
            change = {"kinds": self._draft.values.kinds | {one.name: kind}}
            menu.addAction(kind.capitalize(), partial(self._draft.change, change)).setEnabled(kind != one.kind)

    def _add_roles(self, menu: QMenu, one: ColumnSummary) -> None:
        for role, name in _ROLES.items():
            can_be = role != one.role and not (one.role == "target" and role == "feature")
            menu.addAction(name, partial(self._draft.set_role, one.name, role)).setEnabled(can_be)

    def _add_formulas(self, menu: QMenu, one: ColumnSummary, columns: Sequence[ColumnSummary]) -> None:
        name, derived = in_formula(one.name), self._draft.values.derive
        others = [each.name for each in columns if (each.kind, each.role) == ("number", "feature") and each is not one]
        products = [f"{name}*{in_formula(other)}" for other in others[:_MOST_PRODUCTS]]
        for formula in (f"{name}^2", f"sqrt({name})", f"log({name})", f"sin({name})", *products):
            add = partial(self._draft.change, {"derive": (*derived, formula)})
            menu.addAction(plain_caption(formula), add).setEnabled(formula not in derived)
