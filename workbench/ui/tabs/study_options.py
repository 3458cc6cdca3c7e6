"""The form that starts a study, generated from its declarations."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.errors import WorkbenchError
from workbench.experiments.studies.space import SUGGESTED, axes_of, can_vary
from workbench.settings import STUDY_OPTIONS, STUDY_TITLES, Settings, StudyPlan
from workbench.ui import look
from workbench.ui.state.form import Form
from workbench.ui.tabs.base import Context, View
from workbench.ui.widgets.basic import Callout, button, paragraph, plain_tip
from workbench.ui.widgets.fields import Choice, Field
from workbench.ui.widgets.layout import STRETCH, column, holder, row, scrolled

_QUESTIONS = {
    "cv": "How well do the settings in the form really do? Every row outside the test set gets a turn at being unseen.",
    "validation_curve": "Where does one setting go from underfitting to overfitting?",
    "learning_curve": "Would more data help? The network is trained on growing shares of the rows.",
    "search": "Which combination of settings is best?",
    "ensemble": "Does averaging several networks help, and how much of the error is variance?",
    "fixes": "Which remedy for the selected run's verdict really helps?",
}
_FIRST_VARIED = ("l2", "dropout", "learning_rate", "hidden", "batch_size")
_VALUES_TIP = "Values such as 0,1e-4,1e-2 or a range such as 1e-5..1e-1. Layers are written 64x64."


class Varied(QWidget):
    """One setting to vary, and the values to try."""

    def __init__(self, name: str) -> None:
        super().__init__()
        offered = {one.name: one.label for one in Settings.declarations().values() if can_vary(one)}
        self.setting, self.values = Choice("Setting to vary", offered), QLineEdit()
        self.values.setAccessibleName("Values to try")
        self.values.setToolTip(plain_tip(_VALUES_TIP))
        self.remove = button("", lambda: None, "flat", "Don't vary this")
        self.remove.setIcon(look.icon("close"))
        self.remove.setAccessibleName("Remove")
        self.setting.choose(name)
        self.setting.activated.connect(self._suggest)
        self._suggest()
        self.setLayout(column(row(self.setting, self.remove, spacing=2, grow=0), self.values, spacing=3))

    def _suggest(self) -> None:
        declared = Settings.declaration(self.setting.currentData())
        self.values.setText(
            SUGGESTED.get(declared.name) or ",".join(declared.choices or ["no", "yes"] * (declared.item is bool))
        )
        self.values.setCursorPosition(0)
        self.values.setPlaceholderText("such as 1,2,4 or 1..8")


class StudyOptions(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.form = Form(StudyPlan())
        self.kind, self._question = Choice("Kind of study", STUDY_TITLES), paragraph(role="hint")
        self.kind.activated.connect(lambda: self.form.change({"kind": self.kind.currentData()}))
        self.varied: list[Varied] = []
        self._varied_lines, self.add = column(spacing=6), button("Vary another setting", self._add_varied, "link")
        self._space = holder(column(self._varied_lines, row(self.add, STRETCH), spacing=3))
        self._problem = Callout()
        self.fields = {
            name: Field(self.form, one)
            for name, one in StudyPlan.declarations().items()
            if name not in ("kind", "space")
        }
        self.start = button("Start", self._start, "primary")
        lines = column(self._question, self._space, *self.fields.values(), STRETCH, spacing=5, margins=(10, 0))
        top = column(row(self.kind, self.start, grow=0), self._problem, spacing=5, margins=(10, 5))
        self.setLayout(column(top, scrolled(lines), spacing=0))
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("Achievable error") * 2 + 60)
        for _ in range(2):
            self._add_varied()

    def _add_varied(self) -> None:
        taken = {one.setting.currentData() for one in self.varied}
        self.varied.append(varied := Varied(next((name for name in _FIRST_VARIED if name not in taken), "l1")))
        varied.remove.clicked.connect(partial(self._remove_varied, varied))
        for signal in (varied.values.textEdited, varied.setting.activated):
            signal.connect(self._touch)
        self._varied_lines.addWidget(varied)
        self._touch()

    def _remove_varied(self, varied: Varied, _checked: bool = False) -> None:
        self.varied.remove(varied)
        varied.hide()
        varied.deleteLater()
        self._touch()

    def _touch(self, *_: object) -> None:
        self.form.change({})

    def _applies(self, name: str) -> bool:
        plan = self.form.values
        conditions = {
            "trials": plan.sampler != "grid",
            "folds": plan.scheme in (None, "kfold", "holdout"),
            "repeats": plan.scheme in (None, "kfold"),
            "resamples": plan.decompose or plan.kind == "ensemble",
        }
        return name in STUDY_OPTIONS[plan.kind] and conditions.get(name, True)

    def refresh(self) -> None:
        training, plan = self.workspace.training, self.form.values
        subject = self.context.actions["fixes" if plan.kind == "fixes" else "train"]
        self.start.setEnabled(subject.isEnabled() and not any(map(self._applies, self.form.refused)))
        if self.seen.changed(self.form.revision):
            training.study_problem = None if self.isVisible() else training.study_problem
            self.kind.choose(plan.kind)
            self._question.setText(_QUESTIONS[plan.kind])
            self._space.setVisible(self._applies("space"))
            self.add.setVisible(plan.kind == "search")
            for position, varied in enumerate(self.varied):
                varied.setVisible(plan.kind == "search" or position == 0)
                varied.remove.setVisible(plan.kind == "search" and len(self.varied) > 1)
            for name, field in self.fields.items():
                field.setVisible(self._applies(name))
                field.refresh("auto" if field.setting.optional else str(field.setting.default))
        self._problem.say(str(training.study_problem or ""), "error")

    def _start(self) -> None:
        training, typed = self.workspace.training, self.form.values
        plan = StudyPlan(kind=typed.kind).changed(
            {name: getattr(typed, name) for name in self.fields if self._applies(name)}
        )
        if self._applies("space"):
            varied = self.varied if plan.kind == "search" else self.varied[:1]
            plan = plan.changed(space={one.setting.currentData(): one.values.text() for one in varied})
            try:
                axes_of(plan.space)
            except WorkbenchError as problem:
                training.study_problem = problem
                return
        if plan.kind != "fixes":
            training.study(plan)
        elif run := self.workspace.ledger.settled_run:
            training.try_fixes(run.number, plan)
