"""A run applied to another file."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QStackedWidget

from workbench.experiments.prediction import Predicted, top_rows
from workbench.report.blocks import Block, Callout, titled
from workbench.report.sections import scores_blocks
from workbench.results import Run
from workbench.settings import Settings
from workbench.ui.panels.relevance import PRESETS
from workbench.ui.state.predicting import Prediction
from workbench.ui.tabs.answers import Answers, answers_first
from workbench.ui.tabs.base import Context, View
from workbench.ui.widgets.asking import TABLE_FILES
from workbench.ui.widgets.basic import Elided, Invitation, Seen, button, label, paragraph
from workbench.ui.widgets.blocks import BlocksView
from workbench.ui.widgets.fields import Field, count_box
from workbench.ui.widgets.layout import STRETCH, column, holder, row, scrolled
from workbench.ui.widgets.tables import Table
from workbench.wording import counted

_PROMISE = "Choose a file with the same columns, in any order. The selected run's prediction appears beside each row."
_IMAGES_PROMISE = "Choose a folder of pictures, or a file of images. Each gets the selected run's prediction."
# Missing markers and the size of pictures belong to the run.
_READING = [name for name in Settings().of("Reading") if name not in ("missing", "image_size")]


def _shown(run: Run, result: Predicted) -> tuple[Answers, list[Block]]:
    target, decision = run.assessment.target, run.assessment.decision
    scores = scores_blocks(target, decision, {"This file": result.scores}) if result.scores else []
    remarks = [*map(Callout, result.notes), *titled(f"Scored on {counted(result.scored_rows)}", scores)]
    return answers_first(result.frame, target), remarks


class ImportOptions(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        form = self.workspace.predicting
        self.fields = {name: Field(form, Settings.declaration(name), PRESETS.get(name)) for name in _READING}
        advice = paragraph("Each is guessed. Set any that is wrong, and the file is read again.", "hint")
        lines = label("How the file is read", "strong"), *self.fields.values(), advice, STRETCH
        self.setLayout(column(scrolled(column(*lines, spacing=5, margins=(10, 3)))))
        self.setFixedWidth(270)

    def refresh(self) -> None:
        if self.seen.changed(self.workspace.predicting.revision):
            for field in self.fields.values():
                field.refresh("auto")


class PredictTab(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table, self.remarks = Table("Predictions", self.workspace.jobs), BlocksView()
        self.title, self.options, self._file = Elided(role="strong"), ImportOptions(context), Seen()
        self.only_top, self.top = QCheckBox("Only the likeliest"), count_box("Rows to save", 100)
        self.save = button("Save predictions…", self._save, "primary")
        self.unfold = button("Import options", lambda: None, tip="Set this file's separator, header, sheet and more.")
        self.unfold.setCheckable(True)
        self._side = scrolled(column(self.remarks, STRETCH, margins=(10, 0)))
        self._side.setFixedWidth(330)
        another = context.actions.button("predict", text="Another file…")
        self._another_folder = context.actions.button("predict_folder", text="Another folder…")
        tools = self.unfold, another, self._another_folder, self.only_top, self.top, self.save
        self._bar = holder(row(self.title, *tools, margins=(12, 5), grow=0))
        self._folder = context.actions.button("predict_folder", "primary", "Choose a folder…")
        self._choose = holder(row(self._folder, context.actions.button("predict", "primary", "Choose a file…")))
        self.invitation, self._stack = Invitation("", "", self._choose), QStackedWidget()
        self._stack.addWidget(self.invitation)
        self._stack.addWidget(holder(row(self.table, self._side, spacing=0)))
        self.setLayout(column(self._bar, row(self._stack, self.options, spacing=0, grow=0), spacing=0, grow=1))

    def refresh(self) -> None:
        prediction, run = self.workspace.predicting.current, self.workspace.ledger.run
        if prediction and (not run or run.number != prediction.run.number):
            prediction = None  # it comes back with its own run
        if self.seen.changed(prediction, run and run.number):
            self._show_state(prediction, run)
        self.options.setVisible(is_unfolded := bool(prediction) and self.unfold.isChecked())
        self._side.setVisible(bool(self.remarks.blocks) and not is_unfolded)
        self.options.refresh()

    def _show_state(self, prediction: Prediction | None, run: Run | None) -> None:
        self.cancel_fetch()
        self.table.show_frame(None)
        self._stack.setCurrentIndex(0)
        self._bar.setVisible(bool(prediction))
        self._choose.setVisible(not prediction)
        is_table = not (run and run.data.image_shape)
        for chooser in (self._folder, self._another_folder):
            chooser.setVisible(not is_table)
        if not prediction:
            title = f"Apply run {run.number} to new data" if run else "Train or select a run first"
            self._invite(title, _PROMISE if is_table else _IMAGES_PROMISE)
            return
        run, result, name = prediction.run, prediction.result, Path(prediction.path).name
        if self._file.changed(prediction.path) or prediction.problem:
            self.unfold.setChecked(bool(prediction.problem) and is_table)
        self.unfold.setVisible(is_table)
        self.save.setEnabled(bool(result))
        for one in (self.only_top, self.top):
            one.setVisible(run.assessment.target.positive is not None)
        self.title.setText(f"Run {run.number} on {name}" + (f": {counted(len(result.frame))}" if result else ""))
        self._invite("This file can't be predicted" if prediction.problem else "Predicting", prediction.problem or "")
        if result:
            self.fetch(partial(_shown, run, result), self._show_result)

    def _show_result(self, shown: tuple[Answers, list[Block]]) -> None:
        answers, remarks = shown
        self.table.show_frame(answers.frame, answers.formats)
        self.remarks.show_blocks(remarks)
        self._stack.setCurrentIndex(1)

    def _invite(self, title: str, text: object) -> None:
        self.invitation.title.setText(title)
        self.invitation.text.setText(str(text))

    def _save(self) -> None:
        if not (prediction := self.workspace.predicting.current) or not prediction.result:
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
