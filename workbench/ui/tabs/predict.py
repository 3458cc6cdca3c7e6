"""A run applied to another file."""

from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QStackedLayout

from workbench.experiments.prediction import top_rows
from workbench.report.blocks import Block, Callout, titled
from workbench.report.sections import scores_blocks
from workbench.ui.state.outputs import Prediction
from workbench.ui.tabs.base import Context, View
from workbench.ui.tabs.rows_behind import answers_first
from workbench.ui.widgets.asking import TABLE_FILES
from workbench.ui.widgets.basic import STRETCH, Elided, Invitation, button, column, holder, row, scrolled
from workbench.ui.widgets.blocks import BlocksView
from workbench.ui.widgets.fields import count_box
from workbench.ui.widgets.tables import Table
from workbench.wording import counted

_PROMISE = "Choose a file with the same columns, in any order. The selected run's prediction appears beside each row."


def _remarks(prediction: Prediction) -> list[Block]:
    if not (result := prediction.result):
        return []
    assessment = prediction.run.assessment
    scores = (
        scores_blocks(assessment.target, assessment.decision, {"This file": result.scores}) if result.scores else []
    )
    return [*map(Callout, result.notes), *titled(f"Scored on {counted(result.scored_rows)}", scores)]


class PredictTab(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table, self.remarks, self.title = (
            Table("Predictions", self.workspace.jobs),
            BlocksView(),
            Elided(role="strong"),
        )
        self.only_top, self.top = QCheckBox("Save only the likeliest"), count_box("Rows to save", 100)
        self.save = button("Save predictions…", self._save, "primary")
        self._side = scrolled(column(self.remarks, STRETCH, margins=(10, 0)))
        self._side.setFixedWidth(330)
        another = context.actions.button("predict", text="Another file…")
        bar = row(self.title, self.only_top, self.top, another, self.save, margins=(12, 5), grow=0)
        self.invitation = Invitation("", "", context.actions.button("predict", "primary", "Choose a file…"))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.invitation)
        self._stack.addWidget(holder(column(bar, row(self.table, self._side, spacing=0), spacing=0)))

    def refresh(self) -> None:
        prediction, run = self.workspace.outputs.prediction, self.workspace.ledger.run
        if not self.seen.changed(prediction, run and run.number):
            return
        if prediction and (not run or run.number != prediction.run.number):
            prediction = None  # it comes back with its own run
        result = prediction.result if prediction else None
        self._stack.setCurrentIndex(result is not None)
        self.table.show_frame(answers_first(result.frame, run.assessment.target.name) if result and run else None)
        if not prediction:
            self._invite(f"Apply run {run.number} to new rows" if run else "Train or select a run first", _PROMISE)
            return
        name = Path(prediction.path).name
        if not result:
            self._invite(
                f"Can't predict {name}" if prediction.problem else f"Predicting {name}", str(prediction.problem or "")
            )
            return
        self.title.setText(f"Run {prediction.run.number} on {name}: {counted(len(result.frame))}")
        for one in (self.only_top, self.top):
            one.setVisible(prediction.run.assessment.target.positive is not None)
        self.remarks.show_blocks(remarks := _remarks(prediction))
        self._side.setVisible(bool(remarks))

    def _invite(self, title: str, text: str) -> None:
        self.invitation.title.setText(title)
        self.invitation.text.setText(text)

    def _save(self) -> None:
        if not (prediction := self.workspace.outputs.prediction) or not prediction.result:
            return
        run, frame = prediction.run, prediction.result.frame
        top = self.top.value() if self.only_top.isChecked() and not self.only_top.isHidden() else 0
        if path := self.context.ask.file_to_write(
            "Save the predictions", f"{Path(prediction.path).stem} predictions", TABLE_FILES
        ):
            self.workspace.outputs.table(
                "the predictions",
                path,
                lambda: top_rows(run, frame, top) if top else frame,
                prediction.path,
                run.data.origin,
            )
