"""Why the selected run got its verdict, what to do about it, and how healthy its training was."""

from functools import partial

from PySide6.QtWidgets import QBoxLayout, QWidget

from workbench.charts.training import weight_histogram_chart
from workbench.project import Project
from workbench.report import sections
from workbench.report.blocks import Block, Figure
from workbench.report.sections.advice import next_steps, remedies_tried_on
from workbench.results import Advice, Changes, Run, TriedRemedy
from workbench.settings import Settings
from workbench.settings.text import describe_changes
from workbench.ui.state.form import Form
from workbench.ui.tabs.base import BlocksPage, Context, RunTab, RunView
from workbench.ui.widgets.basic import Callout, Seen, Slot, button, label, paragraph
from workbench.ui.widgets.fields import Choice, Field
from workbench.ui.widgets.findings import finding_callout
from workbench.ui.widgets.layout import STRETCH, column, empty_out, holder, row, scrolled

_JUDGING = ("achievable_error", "tolerance")
# Advice that no setting carries out, by what it addresses.
_STUDIES = {"evidence": ("Cross-validate", "cv"), "variance": ("Measure it", "learning_curve")}


class NextSteps(RunView):
    """Health findings and advice, each with the button that trains it."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._lines, self._evidence, self._tried = column(spacing=6), Seen(), list[TriedRemedy]()
        self._cards = holder(self._lines)
        self.setLayout(
            column(scrolled(column(label("What to do next", "heading"), self._cards, STRETCH, margins=(10, 3))))
        )
        self.setFixedWidth(310)

    def refresh(self) -> None:
        super().refresh()
        if self._evidence.changed(self.workspace.ledger.contents, self.run.number):
            # It fails only where a study has just been deleted, which brings another fetch.
            self.fetch(partial(remedies_tried_on, self.project, self.run), self._take_evidence, lambda _: None)
        for one in self._buttons:
            one.setEnabled(not self.workspace.training.is_busy)

    def _take_evidence(self, tried: list[TriedRemedy]) -> None:
        if tried != self._tried:
            self._tried = tried
            self.show_run(is_other=False)

    def show_run(self, is_other: bool) -> None:
        if is_other:
            self._tried = []
        empty_out(self._lines)
        run, advice = self.run, self.run.assessment.verdict.advice
        self._buttons: list[QWidget] = []
        for finding in run.findings:
            if not any(one.changes == finding.remedy and one.reason == finding.message for one in advice):
                self._lines.addWidget(
                    callout := finding_callout(finding, self._train, partial(self._study, "cv"), True)
                )
                self._buttons.append(callout.button)
        steps = next_steps(run.assessment.verdict, self._tried)
        if steps.remark and (advice or not run.findings):
            self._lines.addWidget(Callout().say(steps.remark))
        for one in steps.advice:
            self._lines.addWidget(self._card(one))
        for sentence in steps.ruled_out:
            self._lines.addWidget(paragraph(sentence, "hint"))

    def _card(self, advice: Advice) -> QWidget:
        heading, lines = row(paragraph(advice.title, "strong"), grow=0), [paragraph(advice.reason, "hint")]
        if advice.changes:
            lines.append(paragraph(describe_changes(advice.changes, self.run.settings)))
            self._add_button(heading, "Train with this", partial(self._train, advice.changes))
        elif advice.addresses in _STUDIES:
            caption, kind = _STUDIES[advice.addresses]
            self._add_button(heading, caption, partial(self._study, kind))
        return holder(column(heading, *lines, spacing=2, margins=(10, 7)), "card")

    def _add_button(self, heading: QBoxLayout, caption: str, slot: Slot) -> None:
        self._buttons.append(made := button(caption, slot, "link"))
        heading.addWidget(made)

    def _train(self, changes: Changes) -> None:
        self.workspace.use_settings(self.run, changes, then=self.workspace.training.train)

    def _study(self, kind: str) -> None:
        self.workspace.study_settings_of(self.run, kind)


class Reasoning(BlocksPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.steps, self._form, self._typed = NextSteps(context), Form(Settings()), Seen()
        self.fields = {name: Field(self._form, Settings.declaration(name)) for name in _JUDGING}
        self.judge = button("Judge again", self._judge, tip="Reach this run's verdict anew. Nothing is retrained.")
        note = paragraph(
            "If you know the lowest error that is possible, such as a person's, enter it: 0.05 for 5%.", "hint"
        )
        fields = [column(one, STRETCH) for one in (*self.fields.values(), self.judge)]
        self._judging = holder(
            column(label("Judge it by your own standard", "heading"), note, row(*fields, spacing=14))
        )
        self.lines.insertWidget(1, self._judging)
        self.across.addWidget(self.steps)

    def blocks(self, project: Project, run: Run) -> list[Block]:
        verdict = run.assessment.verdict
        charts = [
            chart for one in sections.verdict_chart_blocks(verdict) if isinstance(one, Figure) for chart in one.charts
        ]
        split, others = [chart for chart in charts if chart.wide], [chart for chart in charts if not chart.wide]
        if verdict.label == "diverged":
            return sections.health_blocks(run) + sections.reference_blocks(verdict)
        return [Figure(split), *sections.reasoning_blocks(verdict), Figure(others), *sections.reference_blocks(verdict)]

    def show_run(self, is_other: bool) -> None:
        super().show_run(is_other)
        self._form.reset(self.run.settings)
        self._judging.setVisible(not self.run.final)

    def refresh(self) -> None:
        super().refresh()
        self.steps.refresh()
        if self._typed.changed(self._form.revision):
            self.fields["achievable_error"].refresh("estimated")
            self.fields["tolerance"].refresh(Settings().text("tolerance"))
            self.judge.setEnabled(not self._form.refused and self._form.values != self.run.settings)

    def _judge(self) -> None:
        self.workspace.ledger.rejudge(self.run.number, **{name: getattr(self._form.values, name) for name in _JUDGING})


class Health(BlocksPage):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.check = button(
            "Check the gradients",
            lambda: self.workspace.training.check_gradients(self.run.number),
            tip="Compare the gradients that training uses with slopes measured by small steps.",
        )
        self.layer, self._layer = Choice("Layer", characters=10), 0
        self.layer.activated.connect(lambda: self.show_run(is_other=False))
        self.lines.insertLayout(0, row(self.check, STRETCH, label("Weights of", "muted"), self.layer))

    def refresh(self) -> None:
        super().refresh()
        self.check.setEnabled(not self.workspace.training.is_busy)

    def show_run(self, is_other: bool) -> None:
        self.layer.offer(dict(enumerate(self.run.probes.layers if self.run.probes else ())))
        self._layer = self.layer.currentIndex()
        super().show_run(is_other)

    def blocks(self, project: Project, run: Run) -> list[Block]:
        layers = sections.layer_blocks(run)
        if (
            run.probes
            and layers
            and isinstance(last := layers[-1], Figure)
            and 0 < self._layer < len(run.probes.layers)
        ):
            layers[-1] = Figure([*last.charts[:3], weight_histogram_chart(run.probes, self._layer)])
        return sections.gradient_check_blocks(run) + sections.health_blocks(run)[1:] + layers


class DiagnosisTab(RunTab):
    def __init__(self, context: Context) -> None:
        promise = "A run's error is split here into bias, variance and what no model could avoid, with advice on each."
        super().__init__(context, {"Bias and variance": Reasoning, "Training health": Health}, promise)
