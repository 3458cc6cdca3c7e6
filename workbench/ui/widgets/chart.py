"""A chart that follows the window's theme."""

from PySide6.QtCore import QEvent

from workbench.charts.view import ChartView
from workbench.ui import look


class ThemedChart(ChartView):
    _is_built = False  # events arrive while the base class is still being made

    def __init__(self) -> None:
        super().__init__(theme=look.chart_theme())
        self._is_built = True

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        self._follow_theme()

    def showEvent(self, event: object) -> None:
        self._follow_theme()
        super().showEvent(event)

    def _follow_theme(self) -> None:
        if self._is_built and self.theme is not look.chart_theme():
            self.set_theme(look.chart_theme())
