"""What the tabs share. A view is refreshed on every tick while it is visible, and redraws only what has changed."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtWidgets import QStackedLayout, QStackedWidget, QWidget

from workbench.errors import WorkbenchError
from workbench.project import Project
from workbench.report.blocks import Block
from workbench.results import Run
from workbench.ui.actions import Actions
from workbench.ui.state.jobs import Job
from workbench.ui.state.training import TENSORFLOW
from workbench.ui.state.workspace import Workspace
from workbench.ui.widgets.asking import Asker
from workbench.ui.widgets.basic import Invitation, Seen, Segments
from workbench.ui.widgets.blocks import BlocksView
from workbench.ui.widgets.layout import STRETCH, column, row, scrolled


@dataclass(frozen=True)
class Context:
    workspace: Workspace
    actions: Actions
    ask: Asker


class View(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.workspace, self.seen = context, context.workspace, Seen()
        self._lane = f"view {id(self)}"

    def refresh(self) -> None:
        """Bring the view up to date with the workspace."""

    def fetch(
        self,
        work: Callable[[], Any],
        done: Callable[[Any], object],
        failed: Callable[[WorkbenchError], object] | None = None,
        needs_tensorflow: bool = False,
    ) -> None:
        """Work out what to show, on a worker. It takes the place of whatever this view asked for before."""
        job = Job(lambda _: work(), done, failed)
        if needs_tensorflow:
            self.workspace.training.warm_up()
            job.title, job.after = "Drawing", TENSORFLOW
        self.workspace.jobs.replace(self._lane, job)

    @property
    def is_fetching(self) -> bool:
        return self.workspace.jobs.current(self._lane) is not None

    def cancel_fetch(self) -> None:
        self.workspace.jobs.drop(self._lane)


class RunView(View):
    """Shows the selected run."""

    run: Run

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._which = Seen()

    @staticmethod
    def suits(run: Run) -> bool:
        return True

    def refresh(self) -> None:
        ledger = self.workspace.ledger
        if (run := ledger.run) and self.seen.changed(run):
            self.run, self.project = run, ledger.project
            self.show_run(is_other=self._which.changed(ledger, run.number))

    def show_run(self, is_other: bool) -> None:
        """`is_other` is false where the same run was only renamed or judged again."""
        raise NotImplementedError


class Pages(View):
    """Views behind a row of choices, each built when it is first chosen."""

    def __init__(self, context: Context, makers: Mapping[str, Callable[[Context], View]]) -> None:
        super().__init__(context)
        self._makers, self._stack = makers, QStackedWidget()
        self.built: dict[str, View] = {}
        self.segments = Segments(makers)
        self.bar = row(self.segments, STRETCH, margins=(10, 5))
        self.setLayout(column(self.bar, self._stack, spacing=0, grow=1))

    @property
    def current(self) -> View:
        if (name := self.segments.current) not in self.built:
            self.built[name] = self._makers[name](self.context)
            self._stack.addWidget(self.built[name])
        return self.built[name]

    def refresh(self) -> None:
        self.current.refresh()
        self._stack.setCurrentWidget(self.current)


class RunTab(View):
    """Pages about the selected run, or an invitation to make one."""

    def __init__(self, context: Context, pages: Mapping[str, type[RunView]], promise: str) -> None:
        super().__init__(context)
        self._kinds, self.pages = pages, Pages(context, pages)
        self._invitation = Invitation("", promise, context.actions.button("train", "primary"))
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self._invitation)
        self._stack.addWidget(self.pages)

    def refresh(self) -> None:
        if run := self.workspace.ledger.run:
            if self.seen.changed(run):
                self.pages.segments.offer(name for name, kind in self._kinds.items() if kind.suits(run))
            self.pages.refresh()
        else:
            self._invitation.title.setText(no_run_title(self.workspace))
        self._stack.setCurrentWidget(self.pages if run else self._invitation)


def no_run_title(workspace: Workspace) -> str:
    if workspace.training.is_making_run:
        return "Training is under way"
    return "No run is selected" if workspace.ledger.contents.runs else "Nothing has been trained yet"


class BlocksPage(RunView):
    """A scrolling page of blocks about the selected run."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.view = BlocksView()
        self.lines = column(self.view, STRETCH, margins=(14, 4))
        self.across = row(scrolled(self.lines), spacing=0, grow=0)
        self.setLayout(self.across)

    def blocks(self, project: Project, run: Run) -> list[Block]:
        """Runs on a worker."""
        raise NotImplementedError

    def show_run(self, is_other: bool) -> None:
        if is_other:
            self.view.expect_others()
        self.fetch(partial(self.blocks, self.project, self.run), self.show_blocks)

    def show_blocks(self, blocks: list[Block]) -> None:
        self.view.show_blocks(blocks)
