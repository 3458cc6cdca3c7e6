"""The curves, live or of the selected run, and the decision surface."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QCheckBox, QStackedLayout

from workbench.charts.spec import Chart
from workbench.charts.surface import surface_chart
from workbench.charts.training import loss_chart, metric_chart
from workbench.experiments.stored import slice_surface
from workbench.report.sections.results import ending_text
from workbench.results import Decision, History, LiveRun, Run, Surface, Target
from workbench.ui.tabs.base import Context, View, no_run_title
from workbench.ui.widgets.basic import Elided, Invitation, Seen, Segments
from workbench.ui.widgets.chart import ThemedChart
from workbench.ui.widgets.fields import Choice
from workbench.ui.widgets.layout import column, holder, row

_STACKED_FROM = 520  # pixels of height, from which the curves stand one above the other beside the surface


class TrainingTab(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.loss, self.score, self.surface = ThemedChart(), ThemedChart(), ThemedChart()
        self._caption = Elided(role="muted")
        self.slice = QCheckBox("Slice through two columns")
        self.across, self.down = Choice("Column across", characters=10), Choice("Column up", characters=10)
        self.shading = Segments(("Smooth", "Discrete"))
        self.shown: Run | LiveRun | None = None
        self._surface_seen, self._slice_seen = Seen(), Seen()
        self._loss_seen, self._score_seen = Seen(), Seen()
        self._sliced: Surface | None = None
        self._ticks = 0
        self._curves = row(self.loss, self.score, spacing=0)
        self._charts = row(self.surface, self._curves, spacing=0)
        controls = row(self._caption, self.slice, self.across, self.down, self.shading, margins=(12, 5), grow=0)
        self._caption.setMinimumHeight(self.across.sizeHint().height())
        self._invitation = Invitation(
            "",
            "The loss and the score on training and validation rows are drawn here, epoch by epoch.",
            context.actions.button("train", "primary"),
        )
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._invitation)
        self._stack.addWidget(holder(column(controls, self._charts, spacing=0, grow=1)))

    def refresh(self) -> None:
        self.shown = shown = self.workspace.ledger.run or self.workspace.training.live_run
        self._stack.setCurrentIndex(shown is not None)
        if shown is None:
            self._invitation.title.setText(no_run_title(self.workspace))
            self._ticks = 0
        elif isinstance(shown, Run):
            self._show_run(shown)
        else:
            self._show_live(shown)

    def _show_live(self, live: LiveRun) -> None:
        self.seen.changed(live)
        self._caption.setText(f"Epoch {live.history.epochs:,} of at most {live.planned_epochs:,}")
        for control in (self.slice, self.across, self.down):
            control.hide()
        # The surface moves in every frame. The curves take turns, since each paint is time that clicks must wait.
        is_first, self._ticks = not self._ticks, self._ticks + 1
        if (is_first or self._ticks % 4 == 0) and self._loss_seen.changed(live):
            self.loss.show_chart(loss_chart(live.history, live.planned_epochs))
        if (is_first or self._ticks % 4 == 2) and self._score_seen.changed(live):
            self.score.show_chart(metric_chart(live.history, live.target, live.planned_epochs))
        self._show_surface(live.surface, live.target, None, live.surface is not None)

    def _show_run(self, run: Run) -> None:
        target, self._ticks = run.assessment.target, 0
        if self.seen.changed(run):
            self._caption.setText(_ending(run, run.history))
            self.loss.show_chart(loss_chart(run.history))
            self.score.show_chart(metric_chart(run.history, target))
            self._offer_columns(run)
            self._loss_seen, self._score_seen = Seen(), Seen()
        is_sliced = not self.slice.isHidden() and self.slice.isChecked()
        self.across.setVisible(is_sliced)
        self.down.setVisible(is_sliced)
        columns = list(dict.fromkeys([self.across.currentData(), self.down.currentData()])) if is_sliced else []
        if self._slice_seen.changed(run, columns):
            self._slice(run, columns)
        self._show_surface(run.surface or self._sliced, target, run.assessment.decision, bool(run.surface or columns))

    def _offer_columns(self, run: Run) -> None:
        """Those that the model leans on most come first."""
        numbers = [one.name for one in run.data.columns if (one.kind, one.role) == ("number", "feature")]
        ranked = [name for name in (run.explanation.importance if run.explanation else ()) if name in numbers]
        derived = set(run.settings.derive)
        names = {name: name for name in [*ranked, *numbers] if name not in derived}
        for choice in (self.across, self.down):
            choice.offer(names)
        if self.across.currentIndex() == self.down.currentIndex() == 0:
            self.down.setCurrentIndex(min(1, len(names) - 1))
        self.slice.setVisible(bool(names) and not run.surface and run.assessment.verdict.label != "diverged")

    def _slice(self, run: Run, columns: list[str]) -> None:
        self._sliced, project = None, self.workspace.ledger.project
        self.cancel_fetch()
        if columns:
            self.fetch(
                lambda: slice_surface(project, run, columns),
                lambda surface: setattr(self, "_sliced", surface),
                lambda problem: self.surface.show_chart(Chart("Decision surface", note=str(problem))),
                needs_tensorflow=True,
            )

    def _show_surface(self, surface: Surface | None, target: Target, decision: Decision | None, is_due: bool) -> None:
        is_discrete = self.shading.current == "Discrete"
        if self._surface_seen.changed(surface, decision, is_discrete, is_due):
            self.shading.setVisible(bool(surface and len(surface.columns) == 2))
            self.surface.show_chart(surface_chart(surface, target, decision, is_discrete) if surface else None)
            self.surface.setVisible(is_due)
            self._arrange()

    def _arrange(self) -> None:
        is_stacked = not self.surface.isHidden() and self.height() >= _STACKED_FROM
        self._curves.setDirection(QBoxLayout.Direction.TopToBottom if is_stacked else QBoxLayout.Direction.LeftToRight)
        self._charts.setStretch(0, 5)
        self._charts.setStretch(1, 4 if is_stacked else 7)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()


def _ending(run: Run, history: History) -> str:
    if run.final:
        return f"These are the curves of run {run.final.source_run}, which set how long the final model was trained."
    kept = f" The metrics and the verdict come from epoch {history.kept_epoch:,}." * bool(history.kept_epoch)
    return ending_text(history) + kept
