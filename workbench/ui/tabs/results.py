"""How the selected run did."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QStackedWidget

from workbench.charts import results as charts
from workbench.charts.pictures import first_layer_chart
from workbench.diagnosis.metrics import score
from workbench.experiments.prediction import held_out
from workbench.project import Project
from workbench.report import sections
from workbench.report.blocks import Block, Callout, Figure, Shown, Table, Text, figure
from workbench.report.sections.results import average_miss_text
from workbench.results import Assessment, Decision, Run, Scored
from workbench.ui.tabs.base import BlocksPage, Context, RunTab, RunView
from workbench.ui.tabs.rows_behind import Pick, RowsBehind
from workbench.ui.tabs.threshold import ThresholdBar
from workbench.ui.widgets.asking import TABLE_FILES
from workbench.ui.widgets.basic import Seen, Segments, button, label
from workbench.ui.widgets.blocks import BlocksView
from workbench.ui.widgets.chart import ThemedChart
from workbench.ui.widgets.fields import count_box
from workbench.ui.widgets.layout import STRETCH, column, row, scrolled

_MATRICES: dict[str, charts.Shares] = {"Counts": "counts", "Share of actual": "row", "Share of predicted": "column"}
_SCATTERS = {"Predicted": charts.predicted_chart, "Residuals": charts.residuals_chart}


def _has_learned(run: Run) -> bool:
    return run.assessment.verdict.label != "diverged"


def _at_threshold(run: Run, threshold: float | None) -> Run:
    """For display only, while the slider moves. The areas don't depend on the threshold, so they are kept."""
    if threshold is None:
        return run
    assessment, decision = run.assessment, Decision(threshold, tuned=True)

    def again(scored: Scored) -> Scored:
        fresh = score(assessment.target, decision, scored.predictions, areas=False)
        areas = {name: one for name, one in scored.scores.metrics.items() if name in ("roc_auc", "average_precision")}
        return replace(fresh, scores=replace(fresh.scores, metrics=fresh.scores.metrics | areas))

    train, validation = again(assessment.train), again(assessment.validation)
    train_dev = assessment.train_dev and again(assessment.train_dev)
    return replace(
        run, assessment=Assessment(assessment.target, decision, train, validation, assessment.verdict, train_dev)
    )


def _narrowed(metrics: Table) -> Table:
    """Only the last column keeps its intervals, so that the panel has room for it."""

    def bare(cell: Shown | None) -> Shown | None:
        return cell and replace(cell, text=cell.text.partition(" (")[0])

    return replace(metrics, rows=[(name, *map(bare, others), last) for name, *others, last in metrics.rows])


class Overview(RunView):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.chart, self.modes = ThemedChart(), Segments([*_MATRICES, *_SCATTERS])
        self.metrics, self.rows = BlocksView(), RowsBehind(context)
        self.threshold = ThresholdBar(self._store)
        self._scored, self._drawn = Seen(), Seen()
        self.shown: Run | None = None
        self.rows.bar.addWidget(button("Back to the metrics", lambda: self._side.setCurrentIndex(0), "link"))
        self._side = QStackedWidget()
        self._side.addWidget(scrolled(column(self.metrics, STRETCH, margins=(10, 2))))
        self._side.addWidget(self.rows)
        self.chart.picked.connect(self._pick)
        self.chart.setSizePolicy(self.rows.sizePolicy())
        self._halves = row(
            column(self.chart, row(STRETCH, self.modes, STRETCH, margins=(0, 3)), spacing=0, grow=0), self._side
        )
        self._halves.setStretch(0, 9)
        self._halves.setStretch(1, 10)
        self.setLayout(column(self._halves, self.threshold, spacing=0, grow=0))

    def _store(self, run: Run, changes: dict[str, object]) -> None:
        if self.project is self.workspace.ledger.project:
            self.workspace.ledger.rejudge(run.number, **changes)

    def show_run(self, is_other: bool) -> None:
        self.threshold.show_run(self.run, is_other)
        self.modes.offer(_MATRICES if self.run.assessment.target.classes else _SCATTERS)
        self.cancel_fetch()
        if self.threshold.trying is None:
            self._scored.changed(self.run, None)
            self._show(self.run)

    def refresh(self) -> None:
        super().refresh()
        if not self.is_fetching and self._scored.changed(self.run, trying := self.threshold.trying):
            self.fetch(partial(_at_threshold, self.run, trying), self._show)
        if self.shown and self._drawn.changed(self.shown, mode := self.modes.current):
            target, scored = self.shown.assessment.target, self.shown.assessment.validation
            if target.classes:
                chart = charts.confusion_chart(target, scored.scores, _MATRICES[mode])
                title, note = f"{chart.title}, on validation rows", f"{chart.note}; click a cell for its rows"
                self.chart.show_chart(replace(chart, title=title, note=note))
            else:
                self.chart.show_chart(_SCATTERS[mode](target, scored.predictions))

    def _show(self, run: Run) -> None:
        self.shown = run
        self._side.setCurrentIndex(0)
        blocks = sections.metric_blocks(run)[1:]
        tables = [_narrowed(block) for block in blocks if isinstance(block, Table)]
        miss = run.assessment.validation.scores.metrics.get("mae")
        lead = [Callout(average_miss_text(run.assessment.target, miss))] if miss and _has_learned(run) else []
        figures_first = [*lead, *tables, *(block for block in blocks if not isinstance(block, Table))]
        self.metrics.show_blocks(figures_first + sections.class_blocks(run.assessment.validation.scores))

    def _pick(self, pick: Pick) -> None:
        if self.shown:
            self.rows.look_up(self.project, self.shown, pick if isinstance(pick, tuple) else int(pick or 0))
            self._side.setCurrentIndex(1)


class ChartBeside(BlocksPage):
    """The page's one chart stands beside its tables, not under them."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.chart = ThemedChart()
        self.across.addWidget(self.chart, 1)

    def show_blocks(self, blocks: list[Block]) -> None:
        self.chart.show_chart(next((block.charts[0] for block in blocks if isinstance(block, Figure)), None))
        super().show_blocks([block for block in blocks if not isinstance(block, Figure)])


class FinalTest(ChartBeside):
    @staticmethod
    def suits(run: Run) -> bool:
        return run.final is not None

    def blocks(self, project: Project, run: Run) -> list[Block]:
        blocks = sections.final_test_blocks(project, run)
        metrics = next((block for block in blocks if isinstance(block, Table)), None)
        return [_narrowed(metrics) if metrics and block is metrics else block for block in blocks]


class Curves(BlocksPage):
    @staticmethod
    def suits(run: Run) -> bool:
        return _has_learned(run) and bool(run.assessment.target.classes)

    def blocks(self, project: Project, run: Run) -> list[Block]:
        target, decision = run.assessment.target, run.assessment.decision
        predictions = run.assessment.validation.predictions
        drawn = (
            charts.roc_chart(target, predictions, decision),
            charts.precision_recall_chart(target, predictions, decision),
            charts.calibration_chart(target, predictions),
        )
        return [Figure([replace(chart, height=380) for chart in drawn], across=3)]


class Mistakes(RunView):
    suits = staticmethod(_has_learned)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.rows = RowsBehind(context)
        self.setLayout(column(self.rows))

    def show_run(self, is_other: bool) -> None:
        self.rows.look_up(self.project, self.run, None)


class Ranking(ChartBeside):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.top, self.export = count_box("Rows in the list", 100), button("Export the ranked list…", self._export)
        words = label("with the top", "muted"), self.top, label("unseen rows", "muted")
        self.lines.insertLayout(0, row(self.export, *words, STRETCH))

    @staticmethod
    def suits(run: Run) -> bool:
        return _has_learned(run) and run.assessment.target.positive is not None

    def blocks(self, project: Project, run: Run) -> list[Block]:
        gains = sections.gains_blocks(run.assessment.target, *held_out(project, run))[1:]
        return gains or [Text("There are too few positive rows among the unseen ones to measure gains.")]

    def _export(self) -> None:
        run = self.run
        if path := self.context.ask.file_to_write(
            "Export the ranked list", f"ranked list, run {run.number}", TABLE_FILES
        ):
            self.workspace.outputs.ranked_list(path, run, self.top.value())


class Explained(BlocksPage):
    @staticmethod
    def suits(run: Run) -> bool:
        return _has_learned(run) and bool(run.explanation or run.data.image_shape)

    def blocks(self, project: Project, run: Run) -> list[Block]:
        if run.data.image_shape:
            return figure(first_layer_chart(run))
        return sections.importance_blocks(run) + sections.segment_blocks(run)


class ResultsTab(RunTab):
    def __init__(self, context: Context) -> None:
        pages: dict[str, type[RunView]] = {
            "Final test": FinalTest,
            "Scores": Overview,
            "ROC and calibration": Curves,
            "Mistakes": Mistakes,
            "Gains": Ranking,
            "What it learned": Explained,
        }
        promise = "The confusion matrix, precision, recall and the rows that a run gets wrong appear here."
        super().__init__(context, pages, promise)
        self._final = Seen()

    def refresh(self) -> None:
        run = self.workspace.ledger.run
        if self._final.changed(run and run.final and run.number) and run and run.final:
            self.pages.segments.choose("Final test")
        super().refresh()
