"""Starting studies, watching them fill in, and acting on what they find."""

import time
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox, QPushButton, QStackedWidget

from workbench.charts.search import heat_map_chart, searched_settings
from workbench.charts.spec import Chart
from workbench.report import sections
from workbench.report.blocks import Block, Bullets, Figure, titled
from workbench.results import Candidate, Study, TriedRemedy
from workbench.settings import STUDY_TITLES, Settings
from workbench.settings.text import describe_changes
from workbench.ui.tabs.base import Context, View
from workbench.ui.tabs.study_options import StudyOptions
from workbench.ui.widgets.basic import Invitation, Seen, button, label, plain_caption
from workbench.ui.widgets.blocks import BlocksView
from workbench.ui.widgets.fields import Choice
from workbench.ui.widgets.layout import STRETCH, column, holder, row, scrolled

_LIVE_SECONDS = 0.3
_PICKS = {"cv": "trial", "fixes": "remedy"}  # what a click on a study's chart stands for; else a candidate


def _blocks(study: Study, axes: tuple[str | None, str | None], with_trials: bool) -> list[Block]:
    """The report's blocks, with the notes after the charts, since a window is short."""
    blocks = sections.study_blocks(study)
    if at := next((at for at, block in enumerate(blocks) if isinstance(block, Figure)), 0):
        charts: Any = blocks[at]
        if study.plan.kind == "search" and (heat_map := heat_map_chart(study, *axes)).marks:
            charts = Figure([heat_map if chart.title == heat_map.title else chart for chart in charts.charts])
        notes = [block for block in blocks[:at] if isinstance(block, Bullets)]
        blocks = [
            *(block for block in blocks[:at] if not isinstance(block, Bullets)),
            charts,
            *notes,
            *blocks[at + 1 :],
        ]
    return blocks + (titled("Every trial", sections.trial_blocks(study)) if with_trials else [])


class StudyView(View):
    """One study. Its buttons act on the picked row or point, which is the best one until another is clicked."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.study: Study | None = None  # the one that the blocks were made from
        self.view, self._which, self._drawn_at = BlocksView(), Seen(), 0.0
        self._remedy: TriedRemedy | None = None
        self._candidate: Candidate | None = None
        self._trial: str | None = None
        self.view.row_picked.connect(self._pick)
        self.view.chart_picked.connect(self._pick_on_chart)
        self.apply = button(
            "Apply", self._apply, "primary", "Train this remedy as the next run. Click a bar or a row to pick another."
        )
        self.keep_going = button(
            "Keep going", self._keep_going, tip="Apply the best remedy and try again, while one brings a real gain."
        )
        self.use = button(
            "Use these settings", self._use, "primary", "Put them in the form. Click a point or a row to pick others."
        )
        self.open_trial = button(
            "Open as a run", self._open_trial, tip="Train the picked trial as a run, with its own curves."
        )
        self.resume = button("Resume", self._resume, "primary")
        self.buttons = holder(row(self.resume, self.apply, self.keep_going, self.use, self.open_trial, spacing=6))
        self.across, self.down = Choice("Heat map across", characters=10), Choice("Heat map down", characters=10)
        self._axes = holder(row(label("Heat map of", "muted"), self.across, label("by", "muted"), self.down, STRETCH))
        self.every_trial = QCheckBox("List every trial")
        self.setLayout(column(scrolled(column(self._axes, self.view, self.every_trial, STRETCH, margins=(12, 2)))))

    def show_study(self, study: Study | None) -> None:
        is_live = self.workspace.training.live_study is not None
        if self._which.changed(self.workspace.ledger, study and study.number):
            self.study = self._remedy = self._candidate = self._trial = None
            self.cancel_fetch()
            self.view.expect_others()
        is_due = not self.is_fetching and not (is_live and time.monotonic() < self._drawn_at + _LIVE_SECONDS)
        options = (self.across.currentData(), self.down.currentData()), self.every_trial.isChecked()
        if is_due and self.seen.changed(study, options) and study:
            self._drawn_at = time.monotonic()
            with_trials = options[1] and study.plan.kind != "cv"
            self.fetch(partial(_blocks, study, options[0], with_trials), partial(self._show, study))
        self._offer_buttons(is_live)

    def _show(self, study: Study, blocks: list[Block]) -> None:
        self.study = study
        names = searched_settings(study) if study.plan.kind == "search" else []
        for choice in (self.across, self.down):
            choice.offer({name: Settings.declaration(name).label for name in names})
        if len(names) > 1 and self.across.currentIndex() == self.down.currentIndex():
            self.down.setCurrentIndex((self.across.currentIndex() + 1) % len(names))
        self._axes.setVisible(len(names) > 2)
        self.every_trial.setVisible(study.plan.kind != "cv" and bool(study.trials))
        self.view.show_blocks(blocks)

    @property
    def remedy(self) -> TriedRemedy | None:
        """Unless one is picked: the best that helped and hasn't been applied already."""
        study = self.study
        open_ones = [one for one in study.remedies if one.round > len(study.trail)] if study else []
        return self._remedy or next((one for one in open_ones if one.outcome == "helped"), None)

    @property
    def candidate(self) -> Candidate | None:
        best = self.study.best if self.study else {}
        found = self.study.candidates if self.study and best else ()
        return self._candidate or next((one for one in found if one.changes == best), None)

    @property
    def trial(self) -> str | None:
        return self._trial or (self.candidate.trials[0] if self.candidate and self.candidate.trials else None)

    def _offer_buttons(self, is_live: bool) -> None:
        study, remedy, candidate = None if is_live else self.study, self.remedy, self.candidate
        is_fixes = bool(study and study.plan.kind == "fixes")
        has_winner = study and any(one.outcome == "helped" for one in study.remedies)
        offered: dict[QPushButton, object] = {
            self.resume: study and study.status != "finished",
            self.apply: is_fixes and remedy,
            self.keep_going: study and has_winner and study.status == "finished" and not study.plan.keep_going,
            self.use: study and candidate and candidate.changes,
            self.open_trial: study and self.trial,
        }
        for one, is_offered in offered.items():
            one.setVisible(bool(is_offered))
            one.setEnabled(one is self.use or not self.workspace.training.is_busy)
        self.apply.setText(plain_caption(f"Apply: {remedy.name}") if remedy else "Apply")
        is_best = not (candidate and study) or candidate.changes == study.best
        self.use.setText("Use the best settings" if is_best else "Use the picked settings")

    def _pick(self, stands_for: str, key: Any) -> None:
        if not (study := self.study):
            return
        if stands_for == "remedy":
            self._remedy = study.remedies[key]
        elif stands_for == "candidate":
            self._candidate, self._trial = study.candidates[key], None
        elif stands_for == "trial":
            self._trial = key
        elif stands_for == "run" and any(run.number == key for run in self.workspace.ledger.contents.runs):
            self.workspace.ledger.select([key])

    def _pick_on_chart(self, chart: Chart, key: Any) -> None:
        if not (study := self.study) or isinstance(key, tuple) or not self.view.is_filled:
            return
        if (stands_for := _PICKS.get(study.plan.kind, "candidate")) != "trial":
            self._pick(stands_for, int(key))
        elif chart.x.label == "Fold":
            self._pick("trial", study.trials[key].key)

    def _resume(self) -> None:
        if self.study:
            self.workspace.training.resume(self.study)

    def _apply(self) -> None:
        if self.study and self.remedy:
            self.workspace.training.apply(self.study, self.remedy)

    def _keep_going(self) -> None:
        if self.study:
            self.workspace.training.keep_going(self.study)

    def _use(self) -> None:
        if self.study and (candidate := self.candidate):
            said = partial(
                self.workspace.notices.say,
                f"The form now has {describe_changes(candidate.changes)}.",
                "good",
                "Train",
                self.workspace.training.train,
            )
            self.workspace.use_settings(self.study, candidate.changes, then=said)

    def _open_trial(self) -> None:
        if self.study and self.trial:
            self.workspace.training.open_trial(self.study, self.trial)


class StudiesTab(View):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.options, self.result = StudyOptions(context), StudyView(context)
        self.earlier = Choice("Study shown", characters=16)
        self.earlier.activated.connect(self._choose)
        self.new = button("New study", lambda: None, tip="Show or hide the form that starts a study.")
        self.new.setCheckable(True)
        self.delete = button("Delete", self._delete, "link")
        self._invitation = Invitation(
            "", "One split and one run prove little. A study trains many networks to answer one question."
        )
        self._had_study, self._stack = Seen(), QStackedWidget()
        bar = row(self.new, self.earlier, self.result.buttons, self.delete, margins=(10, 5), grow=1)
        self._stack.addWidget(self._invitation)
        self._stack.addWidget(holder(column(bar, self.result, spacing=0, grow=1)))
        self.setLayout(row(self.options, self._stack, spacing=0, grow=1))

    def refresh(self) -> None:
        ledger, training = self.workspace.ledger, self.workspace.training
        is_studying = training.is_busy and training.makes == "study"
        is_starting = is_studying and training.is_watched
        if not is_starting and ledger.study_number is None and ledger.contents.studies:
            ledger.select_last_study()
        study = training.live_study or ledger.study
        number = study.number if study else ledger.study_number
        if self._had_study.changed(is_starting, bool(ledger.contents.studies)) and (
            is_starting or ledger.contents.studies
        ):
            self.new.setChecked(False)  # the charts need the width
        self.options.setVisible(self.new.isChecked() or bool(training.study_problem) or not (number or is_starting))
        if not self.options.isHidden():
            self.options.refresh()
        if self.seen.changed(ledger.contents, number):
            names = {
                one.number: f"Study {one.number}: {STUDY_TITLES[one.kind]}"
                + (f" on run {one.start_run}" if one.start_run else f" of {one.data_name}")
                for one in reversed(ledger.contents.studies)
            }
            self.earlier.offer(names)
            self.earlier.choose(number)
        self._invitation.title.setText("The study is starting" if is_starting else "No study yet")
        self._stack.setCurrentIndex(bool(number))
        self.delete.setVisible(not is_studying)
        self.result.show_study(study if number else None)

    def _choose(self) -> None:
        self.workspace.training.look_at_study(self.earlier.currentData())

    def _delete(self) -> None:
        ledger, number = self.workspace.ledger, self.earlier.currentData()
        if self.context.ask.confirms(
            f"Delete study {number}?", "Its trials go with it. Runs that it made stay.", "Delete"
        ):
            ledger.delete_study(number)
