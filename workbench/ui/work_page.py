"""The page where the work happens: settings, verdict, tabs and runs."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from workbench.ui.actions import TABS
from workbench.ui.panels.banner import Banner
from workbench.ui.panels.runs import RunsPanel
from workbench.ui.panels.settings import SettingsPanel
from workbench.ui.tabs.base import Context, View
from workbench.ui.tabs.compare import CompareTab
from workbench.ui.tabs.data import DataTab
from workbench.ui.tabs.diagnosis import DiagnosisTab
from workbench.ui.tabs.predict import PredictTab
from workbench.ui.tabs.results import ResultsTab
from workbench.ui.tabs.studies import StudiesTab
from workbench.ui.tabs.training import TrainingTab
from workbench.ui.widgets.layout import STRETCH, column, holder, paint_as_panel, row

_MAKERS: dict[str, Callable[[Context], View]] = dict(
    zip(TABS, (DataTab, TrainingTab, ResultsTab, DiagnosisTab, StudiesTab, CompareTab, PredictTab), strict=True)
)


class WorkPage(QSplitter):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, workspace = context, context.workspace
        self.settings = SettingsPanel(workspace.draft, context.ask)
        self.banner = Banner(workspace, context.actions)
        self.tab_bar, self._stack = QTabBar(), QStackedWidget()
        self.tab_bar.setDrawBase(False)
        self.tab_bar.setAccessibleName("Tabs")
        for name in TABS:
            self.tab_bar.addTab(name)
        self.tab_bar.currentChanged.connect(lambda position: workspace.go_to(TABS[position]))
        self.tabs: dict[str, View] = {}
        self.runs = RunsPanel(workspace, context.actions)
        paint_as_panel(self._stack)
        strip = holder(row(self.tab_bar, STRETCH, margins=(4, 0)), "strip")
        right = QSplitter(Qt.Orientation.Vertical)
        _split(right, holder(column(self.banner, strip, self._stack, spacing=0, grow=2)), self.runs, 0, 122)
        _split(self, self.settings, right, 1, 296)

    def refresh(self) -> None:
        workspace = self._context.workspace
        self.tab_bar.setCurrentIndex(TABS.index(name := workspace.tab))
        self.runs.setVisible(bool(workspace.ledger.contents.runs))
        for panel in (self.settings, self.banner, self.runs):
            panel.refresh()
        if name not in self.tabs:
            self.tabs[name] = _MAKERS[name](self._context)
            self._stack.addWidget(self.tabs[name])
        self.tabs[name].refresh()
        self._stack.setCurrentWidget(self.tabs[name])


def _split(splitter: QSplitter, first: QWidget, second: QWidget, growing: int, other_size: int) -> None:
    splitter.setHandleWidth(1)
    splitter.setChildrenCollapsible(False)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setStretchFactor(growing, 1)
    splitter.setSizes([other_size, other_size])
