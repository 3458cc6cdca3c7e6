"""Every run of the project, the newest first."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QWidget

from workbench.charts.theme import LABEL_ROLES
from workbench.report.blocks import MISSING
from workbench.report.sections.cells import metric_cell
from workbench.results import LABEL_NAMES, Estimate, RunRow
from workbench.ui.actions import Actions
from workbench.ui.state.workspace import Workspace
from workbench.ui.widgets.basic import Seen, label
from workbench.ui.widgets.layout import STRETCH, column, row
from workbench.ui.widgets.table_models import Column
from workbench.ui.widgets.tables import Table

_ON_A_RUN = ("use_settings", "copy_command", "rename", "annotate", "pin", "average", "run_report", "export_model")
_SCORE = "Accuracy, or R² where the target is a number. Higher is better; the range is a 95% interval."
_SCORE_NAMES = {"accuracy": "accuracy", "r2": "R²"}


def _score(run: RunRow, figure: Estimate | float | None) -> str:
    cell = metric_cell(run.metric, figure)
    return cell.text if cell and run.label != "diverged" else MISSING


class RunsPanel(QWidget):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace, self._contents, self._selection = workspace, Seen(), Seen()
        self._is_refreshing = False
        self.table = table = Table("Runs")
        table.selectionModel().selectionChanged.connect(self._select)
        table.rows.modelReset.connect(lambda: self._selection.changed(None))
        table.addActions([actions[name] for name in (*_ON_A_RUN, "delete")])
        actions["delete"].setShortcuts([QKeySequence(Qt.Key.Key_Delete), QKeySequence(Qt.Key.Key_Backspace)])
        actions["delete"].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        table.insertAction(table.actions()[1], separator := QAction(self))
        separator.setSeparator(True)
        self._title = label("Runs", "strong")
        tools = {"use_settings": "Load settings", "pin": "Pin", "delete": "Delete"}
        buttons = [actions.button(name, "link", text) for name, text in tools.items()]
        self.setLayout(column(row(self._title, STRETCH, *buttons, spacing=16, margins=(10, 2)), table, spacing=0))
        self.setMinimumHeight(80)

    def _columns(self) -> list[Column]:
        ledger = self._workspace.ledger
        runs, pinned = ledger.contents.runs, ledger.contents.pinned
        metrics = {run.metric for run in runs}
        score = _SCORE_NAMES.get(metrics.pop(), "score") if len(metrics) == 1 else "score"
        columns = [
            Column("#", lambda run: "★ " * (run.number == pinned) + str(run.number), lambda run: run.number, True),
            Column(
                "Name",
                lambda run: run.name,
                edit=lambda run, text: ledger.annotate(run.number, name=text.strip()),
                tip="Double-click to name the run",
            ),
            Column("What changed", lambda run: run.change, is_prose=True),
            Column("Data", lambda run: run.data_name),
            Column(
                f"Training {score}", lambda run: _score(run, run.train), lambda run: run.train or 0, True, tip=_SCORE
            ),
            Column(
                f"Validation {score}",
                lambda run: _score(run, run.validation),
                lambda run: run.validation.value if run.validation else 0,
                True,
                tip=_SCORE,
            ),
            Column(
                "Verdict",
                lambda run: "Final model" if run.is_final else LABEL_NAMES[run.label],
                colour=lambda run: "accent" if run.is_final else LABEL_ROLES[run.label],
            ),
            Column("Time", lambda run: f"{run.seconds:,.1f} s", lambda run: run.seconds, True),
            Column(
                "Notes",
                lambda run: run.notes,
                edit=lambda run, text: ledger.annotate(run.number, notes=text.strip()),
                tip="Double-click to write a note",
                is_prose=True,
            ),
        ]
        return [one for one in columns if one.title != "Data" or len({run.data_name for run in runs}) > 1]

    def refresh(self) -> None:
        ledger, table = self._workspace.ledger, self.table
        if table.is_editing:
            return
        self._is_refreshing = True
        if self._contents.changed(ledger, ledger.contents.runs, ledger.contents.pinned):
            table.fill(self._columns(), ledger.contents.runs[::-1], stretch=2, widest=170)
            self._title.setText(f"Runs ({len(ledger.contents.runs):,})")
        if self._selection.changed(ledger.selected) and set(ledger.selected) != set(self._highlighted()):
            self._highlight(ledger.selected)
        self._is_refreshing = False

    def _highlighted(self) -> list[int]:
        return [self.table.rows.records[position].number for position in self.table.selected_rows()]

    def _highlight(self, numbers: tuple[int, ...]) -> None:
        model, selection, flags = self.table.rows, QItemSelection(), QItemSelectionModel.SelectionFlag
        for position, run in enumerate(model.records):
            if run.number in numbers:
                selection.select(index := model.index(position, 0), index)
                if run.number == numbers[0]:
                    self.table.selectionModel().setCurrentIndex(index, flags.NoUpdate)
        self.table.selectionModel().select(selection, flags.ClearAndSelect | flags.Rows)

    def _select(self) -> None:
        if not self._is_refreshing and (numbers := self._highlighted()):
            self._workspace.training.look_away()
            self._workspace.ledger.select(numbers)

    def edit(self, title: str) -> None:
        if rows := self.table.selected_rows():
            titles = [one.title for one in self.table.rows.columns]
            self.table.edit(self.table.rows.index(rows[0], titles.index(title)))
