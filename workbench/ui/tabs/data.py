"""The data of the next run: its columns and findings, its rows and how they were read, and its pictures."""

import numpy as np
from PySide6.QtCore import Qt

from workbench.charts.pictures import class_samples_chart, image_grid
from workbench.data.dataset import Dataset
from workbench.experiments.stored import augmented
from workbench.results import Part
from workbench.settings import Settings
from workbench.ui.panels.settings import FieldList
from workbench.ui.tabs.base import Context, Pages, View
from workbench.ui.tabs.columns import ColumnTable
from workbench.ui.widgets.basic import Callout, Elided, Seen, button, label, paragraph
from workbench.ui.widgets.chart import ThemedChart
from workbench.ui.widgets.fields import show_problem
from workbench.ui.widgets.findings import finding_callout
from workbench.ui.widgets.layout import STRETCH, column, empty_out, row, scrolled
from workbench.ui.widgets.tables import Table

_SIDE_WIDTH, _MOST_FINDINGS, _AUGMENTED = 290, 30, 20


class Findings(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._lines, self._problem = column(spacing=6), Callout(stacked=True)
        lines = column(label("Findings", "strong"), self._problem, self._lines, STRETCH, spacing=6, margins=(10, 3))
        self.setLayout(column(scrolled(lines)))
        self.setFixedWidth(_SIDE_WIDTH)

    def refresh(self) -> None:
        draft = self.workspace.draft
        dataset, problem = draft.checked.dataset, draft.checked.problem
        show_problem(self._problem, None if dataset else problem, draft.change)
        if not self.seen.changed(dataset and dataset.summary.findings, dataset and dataset.summary.split_method):
            return
        empty_out(self._lines)
        if not dataset:
            return
        findings = sorted(dataset.summary.findings, key=lambda one: one.severity != "warning")
        for one in findings[:_MOST_FINDINGS]:
            self._lines.addWidget(finding_callout(one, draft.change, self.workspace.training.cross_validate, True))
        if not findings:
            self._lines.addWidget(Callout().say("The audit found no leak, duplicate or other trap.", "good"))
        more = f"The report lists {len(findings) - _MOST_FINDINGS:,} more. " * (len(findings) > _MOST_FINDINGS)
        credit = f"\nSource: {dataset.summary.credit}" * bool(dataset.summary.credit)
        self._lines.addWidget(paragraph(f"{more}The rows are split {dataset.summary.split_method}.{credit}", "hint"))


class ColumnsPage(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table, self.findings = ColumnTable(self.workspace.draft), Findings(context)
        self.setLayout(row(self.table, 0, self.findings, spacing=0, grow=0))

    def refresh(self) -> None:
        self.table.refresh()
        self.findings.refresh()


class RowsPage(View):
    """The import preview: each guess beside the rows that it gives."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.table, self._problem, self._rows = Table("Rows", self.workspace.jobs), Callout(), Seen()
        reading = [one for one in Settings.declarations().values() if one.section == "Reading"]
        self.fields = FieldList(self.workspace.draft, context.ask, reading)
        advice = paragraph("Grey values were guessed. Change any that is wrong, and the file is read again.", "hint")
        side = scrolled(column(label("How the file is read", "strong"), self.fields, advice, STRETCH, margins=(10, 3)))
        side.setFixedWidth(_SIDE_WIDTH)
        self.setLayout(row(column(row(self._problem, margins=(10, 0)), self.table, spacing=0), side, spacing=0, grow=0))

    def refresh(self) -> None:
        draft = self.workspace.draft
        if self.seen.changed(draft.revision, checked := draft.checked):
            self.fields.refresh()
            show_problem(self._problem, None if checked.source else checked.problem, draft.change)
            table = checked.dataset.table if checked.dataset else checked.source and checked.source.main
            if self._rows.changed(table):
                self.table.show_frame(table.frame if table else None)


class PicturesPage(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.samples, self.moved, self.findings = ThemedChart(), ThemedChart(), Findings(context)
        self._augmentation = Seen()
        self.setLayout(row(column(self.samples, self.moved, spacing=0), self.findings, spacing=0, grow=0))

    def refresh(self) -> None:
        self.findings.refresh()
        settings, dataset = self.workspace.draft.values, self.workspace.draft.checked.dataset
        if self.seen.changed(dataset):
            self.samples.show_chart(class_samples_chart(dataset) if dataset else None)
        if self._augmentation.changed(dataset, strengths := settings.of("Augmentation")):
            self.moved.setVisible(is_on := bool(dataset and any(strengths.values())))
            if dataset and is_on:
                self._augment(dataset, settings)

    def _augment(self, dataset: Dataset, settings: Settings) -> None:
        if (images := dataset.table.images) is not None:
            copies = np.repeat(images[dataset.rows(Part.TRAIN)[: _AUGMENTED // 5]], 5, axis=0)
            title, note = "As training will see them", "Five draws of each image, with the augmentation in the form"
            self.fetch(
                lambda: image_grid(title, augmented(copies, settings), note=note),
                self.moved.show_chart,
                needs_tensorflow=True,
            )


class DataTab(Pages):
    def __init__(self, context: Context) -> None:
        super().__init__(context, {"Pictures": PicturesPage, "Columns": ColumnsPage, "Rows and import": RowsPage})
        self._note, self._kind, self._opened = Elided(role="muted"), Seen(), Seen()
        self.load = button("Load its data and settings", context.actions["use_settings"].trigger, "link")
        self._note.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.bar.addWidget(self._note, 50)
        self.bar.addWidget(self.load)

    def refresh(self) -> None:
        draft, run = self.workspace.draft, self.workspace.ledger.run
        source, dataset = draft.checked.source, draft.checked.dataset
        first = "Pictures" if source and source.main.images is not None else "Columns"
        pages = [first] * bool(source or not draft.checked.problem)
        pages += ["Rows and import"] * bool(first == "Columns" or (source and source.main.layout))
        if self._kind.changed(draft.origin, pages):
            self.segments.offer(pages)
        if source and self._opened.changed(draft.origin):
            self.segments.choose(first)
        other = run.number if run and dataset and run.split_key != dataset.split_key else None
        self._note.setText(f"This is the next run's data. Run {other} had other data or another split." * bool(other))
        self.load.setVisible(bool(other))
        super().refresh()
