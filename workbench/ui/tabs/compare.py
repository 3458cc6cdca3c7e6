"""The selected runs side by side."""

from functools import partial

from PySide6.QtWidgets import QStackedLayout

from workbench.experiments.compare import compare
from workbench.project import Project
from workbench.report.blocks import Block
from workbench.report.sections import comparison_blocks
from workbench.ui.tabs.base import Context, View
from workbench.ui.widgets.basic import Elided, Invitation, Seen
from workbench.ui.widgets.blocks import BlocksView
from workbench.ui.widgets.layout import STRETCH, column, holder, row, scrolled
from workbench.wording import listed

_MOST_RUNS = 8


def _blocks(project: Project, numbers: list[int]) -> list[Block]:
    first, *others = runs = [project.run(number) for number in numbers]
    return comparison_blocks(runs, [compare(project, first, other) for other in others])


class CompareTab(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.view, self._note, self._which = BlocksView(), Elided(role="muted"), Seen()
        self._stack = QStackedLayout(self)
        promise = "Change a setting and train again. The runs appear here, with a test of which is really better."
        self._stack.addWidget(Invitation("Nothing to compare yet", promise, context.actions.button("train", "primary")))
        bar = row(self._note, context.actions.button("average", "link"), margins=(14, 6), grow=0)
        self._stack.addWidget(holder(column(bar, scrolled(column(self.view, STRETCH, margins=(14, 2))), spacing=0)))

    def _numbers(self) -> list[int]:
        """A run that is selected alone is set against the pinned run, or else its neighbour."""
        ledger = self.workspace.ledger
        known = [run.number for run in ledger.contents.runs]
        chosen = [number for number in ledger.selected if number in known][:_MOST_RUNS] or known[-1:]
        if len(chosen) == 1 and (others := [number for number in known if number != chosen[0]]):
            earlier = [number for number in others if number < chosen[0]]
            pinned = ledger.contents.pinned
            chosen.append(pinned if pinned and pinned in others else earlier[-1] if earlier else others[0])
        return sorted(chosen)

    def refresh(self) -> None:
        ledger = self.workspace.ledger
        if not self.seen.changed(ledger.contents, ledger.selected):
            return
        numbers = self._numbers()
        self._stack.setCurrentIndex(len(numbers) > 1)
        self.cancel_fetch()
        if self._which.changed(ledger, numbers):
            self.view.expect_others()
        if len(numbers) > 1:
            names = listed(map(str, numbers), _MOST_RUNS)
            self._note.setText(
                f"Runs {names}. Hold Ctrl or Shift in the table below to choose others, up to {_MOST_RUNS}."
            )
            # It fails if a run has just been deleted, and is then asked for again.
            self.fetch(
                partial(_blocks, ledger.project, numbers), self.view.show_blocks, lambda _: self.view.show_blocks([])
            )
