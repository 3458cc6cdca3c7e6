"""The positive class and the threshold of a two-class run."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSlider, QWidget

from workbench.diagnosis.decision import Sweep
from workbench.results import Run
from workbench.ui.widgets.basic import button, label, plain_tip
from workbench.ui.widgets.fields import Choice, count_box
from workbench.ui.widgets.layout import STRETCH, column, row

_STEPS, _PAUSE_MILLISECONDS = 1000, 350


class ThresholdBar(QWidget):
    _run: Run

    def __init__(self, store: Callable[[Run, dict[str, object]], object]) -> None:
        super().__init__()
        self._store = store
        self.trying: float | None = None  # where the slider is, until that has been stored
        self.positive, self._value = Choice("Positive class", characters=9), label(role="strong")
        self.positive.activated.connect(lambda: store(self._run, {"positive_class": self.positive.currentData()}))
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(_STEPS)
        self.slider.setSingleStep(_STEPS // 100)
        self.slider.setPageStep(_STEPS // 20)
        self.slider.setAccessibleName("Threshold")
        self.slider.setToolTip(plain_tip("Lower finds more of the positive class, with more false alarms."))
        self._value.setFixedWidth(self.fontMetrics().horizontalAdvance("0.0000") + 6)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self._pause.timeout.connect(self._settle)
        self.slider.valueChanged.connect(self._move)
        self.slider.sliderReleased.connect(self._settle)
        self.recall = count_box("Recall wanted", 90, 100, "%")
        self.miss, self.alarm = count_box("Cost of a miss", 5), count_box("Cost of a false alarm", 1)
        self.best_f1 = button("Best F1", lambda: self._choose(self._sweep().best_f1()), "chip")
        by_recall = button(
            "Recall of at least", lambda: self._choose(self._sweep().recall_at_least(self.recall.value() / 100)), "chip"
        )
        by_cost = button(
            "Lowest cost", lambda: self._choose(self._sweep().cheapest(self.miss.value(), self.alarm.value())), "chip"
        )
        self.reset = button("Reset", lambda: store(self._run, {"threshold": None}), "link")
        sliding = row(
            label("Positive class"), self.positive, 10, label("Threshold"), self.slider, self._value, self.reset, grow=4
        )
        costs = label("if a miss costs", "muted"), self.miss, label("and a false alarm", "muted"), self.alarm
        choosing = row(
            label("Choose it by", "muted"),
            self.best_f1,
            10,
            by_recall,
            self.recall,
            10,
            by_cost,
            *costs,
            STRETCH,
            spacing=5,
        )
        self.setLayout(column(sliding, choosing, spacing=4, margins=(14, 5)))

    def show_run(self, run: Run, is_other: bool) -> None:
        if is_other and self._pause.isActive():
            self._settle()
        self._run, target, decision = run, run.assessment.target, run.assessment.decision
        self.setVisible(target.positive is not None and not run.final)
        if target.positive is None or (not is_other and (self.slider.isSliderDown() or self._pause.isActive())):
            return
        self.trying = None
        self.positive.offer({name: name for name in target.classes})
        self.positive.choose(target.classes[target.positive])
        self.reset.setEnabled(decision.tuned)
        self._place(decision.threshold)

    def _place(self, threshold: float) -> None:
        self.slider.blockSignals(True)
        self.slider.setValue(round(threshold * _STEPS))
        self.slider.blockSignals(False)
        self._value.setText(f"{threshold:.3f}")

    def _sweep(self) -> Sweep:
        return Sweep.of(self._run.assessment.target, self._run.assessment.validation.predictions)

    def _choose(self, threshold: float) -> None:
        self.trying = threshold
        self._place(threshold)
        self._settle()

    def _move(self, position: int) -> None:
        self.trying = position / _STEPS
        self._value.setText(f"{self.trying:.3f}")
        if not self.slider.isSliderDown():
            self._pause.start()

    def _settle(self) -> None:
        self._pause.stop()
        if self.trying is not None:
            self._store(self._run, {"threshold": self.trying})
