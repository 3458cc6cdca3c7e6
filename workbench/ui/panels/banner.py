"""The line above the tabs: the selected run's verdict, or what to do to get one."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame

from workbench.data.samples import SAMPLES
from workbench.report.blocks import Callout
from workbench.report.sections import verdict_blocks
from workbench.report.sections.results import average_miss_text
from workbench.results import Run
from workbench.ui import look
from workbench.ui.actions import Actions
from workbench.ui.state.workspace import Workspace
from workbench.ui.widgets.basic import Elided, Seen, button, label, paragraph
from workbench.ui.widgets.layout import column, paint_as_panel, row
from workbench.wording import counted, percent_range


class Banner(QFrame):
    def __init__(self, workspace: Workspace, actions: Actions) -> None:
        super().__init__()
        self._workspace, self._seen = workspace, Seen()
        self.title, self.subject, self.text = label(role="heading"), Elided(role="muted"), paragraph()
        self.text.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.text.setMinimumHeight(2 * self.fontMetrics().lineSpacing())  # so that the tabs don't jump
        self.buttons = {
            "watch": button("Watch the training", workspace.training.watch),
            "why": button("Why?", lambda: workspace.go_to("Diagnosis"), tip="Show the reasoning and the advice."),
            "final": actions.button("final"),
            "cv": button("Cross-validate", self._cross_validate, tip="Judge these settings on many more unseen rows."),
            "fixes": actions.button("fixes", "primary"),
            "train": actions.button("train", "primary"),
            "stop": actions.button("stop"),
            "predict": actions.button("predict"),
            "report": actions.button("report", "primary"),
        }
        words = column(row(self.title, self.subject, spacing=10), self.text, spacing=2)
        self.setLayout(row(words, 8, *self.buttons.values(), margins=(14, 7), grow=0))
        paint_as_panel(self)

    def refresh(self) -> None:
        training, run = self._workspace.training, self._workspace.ledger.run
        if training.is_making_run and training.is_watched and not run:
            said = "Training", "accent", "", "The verdict comes when it ends. Stop keeps what has been learned.", "stop"
        else:
            said = _about_run(run) if run else self._about_draft()
        self.buttons["cv"].setEnabled(not training.is_busy)
        can_watch = training.is_making_run and not training.is_watched
        if not self._seen.changed(said, can_watch, look.chart_theme()):
            return
        title, colour, subject, text, buttons = said
        self.title.setText(f"● {title}")
        self.title.setStyleSheet(f"color: {look.colour(colour).name()}")
        self.subject.setText(subject)
        self.text.setText(text)
        for name, one in self.buttons.items():
            one.setVisible(name in buttons.split() or (name == "watch" and can_watch))

    def _cross_validate(self) -> None:
        if run := self._workspace.ledger.settled_run:
            self._workspace.study_settings_of(run, "cv")

    def _about_draft(self) -> tuple[str, str, str, str, str]:
        draft = self._workspace.draft
        if draft.origin is None:
            return "No run is selected", "muted", "", "Select a run, or open some data.", ""
        if problem := next(iter(draft.problems.values()), None):
            return "Not ready to train", "bad", draft.name, str(problem), ""
        if not (dataset := draft.checked.dataset):
            return "Reading", "muted", draft.name, "", ""
        target, warnings = dataset.target, sum(one.severity == "warning" for one in dataset.summary.findings)
        kind = f"one of {len(target.classes):,} classes" if target.classes else "a number"
        inputs = "the images" if dataset.summary.image_shape else counted(len(dataset.features), "column")
        text = f"The network will predict {target.name} ({kind}) from {inputs}. "
        if draft.values.target is None and not dataset.summary.image_shape and draft.name not in SAMPLES:
            text += "That target is a guess, which you can change on the left. "
        text += (
            f"The Data tab has {counted(warnings, 'warning')} to read first."
            if warnings
            else "Press Train for a verdict."
        )
        return "Ready to train", "accent", draft.name, text, "train"


def _about_run(run: Run) -> tuple[str, str, str, str, str]:
    subject = " · ".join(filter(None, [f"Run {run.number}", run.name, run.data.name]))
    if final := run.final:
        metrics = final.test.scores.metrics if final.test else {}
        score = (
            f"Accuracy on the sealed test rows is {percent_range(metrics['accuracy'])}."
            if "accuracy" in metrics
            else ""
        )
        if r2 := metrics.get("r2"):
            score = f"R² on the sealed test rows is {r2.value:.2f} ({r2.low:.2f} to {r2.high:.2f})."
        if miss := metrics.get("mae"):
            score += f" {average_miss_text(run.assessment.target, miss)}"
        origin = f"This is run {final.source_run}, refitted on the training and validation rows."
        return (
            "Final model",
            "accent",
            subject,
            " ".join(filter(None, [score, origin, *final.notes[:1]])),
            "predict report",
        )
    verdict = next(block for block in verdict_blocks(run.assessment.verdict) if isinstance(block, Callout))
    next_step = {"good_fit": "final", "inconclusive": "cv"}.get(run.assessment.verdict.label, "")
    return verdict.title, verdict.tone, subject, verdict.text, f"why fixes {next_step}"
