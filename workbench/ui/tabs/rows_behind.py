"""The rows or images behind a figure."""

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QStackedWidget

from workbench.charts.pictures import cell_images_chart, mistakes_chart
from workbench.charts.spec import Chart
from workbench.diagnosis.ranking import cell_members, worst_mistakes
from workbench.experiments.prediction import rows_behind
from workbench.experiments.stored import dataset_of
from workbench.project import Project
from workbench.results import Array, Run
from workbench.ui.tabs.answers import Answers, answers_first
from workbench.ui.tabs.base import Context, View
from workbench.ui.widgets.basic import Elided
from workbench.ui.widgets.chart import ThemedChart
from workbench.ui.widgets.layout import column, row
from workbench.ui.widgets.tables import Table
from workbench.wording import counted

Pick = tuple[int, int] | int | None  # a cell of the confusion matrix, one prediction, or every mistake


def _behind(project: Project, run: Run, pick: Pick) -> tuple[str, Answers | Chart]:
    dataset, assessment = dataset_of(project, run), run.assessment
    target, predictions = assessment.target, assessment.validation.predictions
    if isinstance(pick, tuple):
        positions: Array = cell_members(target, assessment.decision, predictions, *pick)
        title = f"{counted(len(positions))} of {target.classes[pick[0]]} predicted as {target.classes[pick[1]]}"
    elif pick is None:
        positions = worst_mistakes(target, assessment.decision, predictions)
        title = f"{counted(len(positions), 'mistake')} on validation rows, the most confident first"
        title = title if target.classes else "The validation rows, the largest miss first"
    else:
        positions, title = np.array([pick]), "The row behind that point"
    if run.data.image_shape and not isinstance(pick, int):
        return "", cell_images_chart(dataset, assessment, *pick) if pick else mistakes_chart(dataset, assessment)
    return title, answers_first(rows_behind(dataset, run, predictions, positions), target)


class RowsBehind(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.title, self.table, self.images = Elided(role="strong"), Table("Rows", self.workspace.jobs), ThemedChart()
        self.bar, self._stack = row(self.title, margins=(8, 3), grow=0), QStackedWidget()
        self._stack.addWidget(self.table)
        self._stack.addWidget(self.images)
        self.setLayout(column(self.bar, self._stack, spacing=0, grow=1))

    def look_up(self, project: Project, run: Run, pick: Pick) -> None:
        self._show(("", Answers(pd.DataFrame(), {})))
        self.fetch(lambda: _behind(project, run, pick), self._show)

    def _show(self, found: tuple[str, Answers | Chart]) -> None:
        title, content = found
        self.title.setText(title)
        if isinstance(content, Chart):
            self.images.show_chart(content)
        else:
            self.table.show_frame(content.frame, content.formats)
        self._stack.setCurrentIndex(isinstance(content, Chart))
