"""The parts of the form that are not one setting each."""

from functools import partial

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.charts.results import PART_NAMES
from workbench.data.samples import SAMPLES, Sample, find_sample
from workbench.errors import WorkbenchError
from workbench.results import DataSummary, Part
from workbench.ui import look
from workbench.ui.state.draft import Draft
from workbench.ui.widgets.basic import Callout, Elided, Seen, button, label, plain_tip
from workbench.ui.widgets.layout import STRETCH, column, empty_out, holder, row
from workbench.wording import counted, percent


def in_formula(name: str) -> str:
    return name if name.isidentifier() else f"`{name}`"


class DataHeading(QWidget):
    """The data's name and size, and a generated sample's options."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._seen = draft, Seen()
        self._name, self._size, self._problem = Elided(role="strong"), label(role="muted"), Callout()
        self.options = {name: QLineEdit() for name in ("size", "noise", "seed")}
        for name, line in self.options.items():
            line.setAccessibleName(f"Sample {name}")
            line.textEdited.connect(self._regenerate)
        pairs = [column(label(name.capitalize(), "hint"), line, spacing=1) for name, line in self.options.items()]
        self._generator = holder(column(row(*pairs), self._problem, spacing=4))
        self.setLayout(column(row(self._name, self._size, grow=0), self._generator, spacing=4))

    def _sample(self) -> Sample | None:
        source = self._draft.checked.source
        sample = find_sample(source.main.origin) if source and source.main.name in SAMPLES else None
        return sample if sample and sample.generated else None

    def refresh(self) -> None:
        source, sample = self._draft.checked.source, self._sample()
        self._name.setText(source.main.name if source else self._draft.name)
        self._name.setToolTip(plain_tip(self._draft.origin or ""))
        rows, columns = source.main.frame.shape if source else (0, 0)
        is_images = source and source.main.images is not None
        self._size.setText(counted(rows, "image") if is_images else f"{rows:,} × {columns:,}" * bool(source))
        self._generator.setVisible(bool(sample))
        if sample and self._seen.changed(sample) and not any(line.hasFocus() for line in self.options.values()):
            self._problem.say("")
            for name, line in self.options.items():
                line.setText(f"{getattr(sample, name):.10g}")

    def _regenerate(self) -> None:
        if sample := self._sample():
            origin = f"{sample.name}:" + ",".join(f"{name}={line.text()}" for name, line in self.options.items())
            try:
                find_sample(origin)
            except WorkbenchError as problem:
                self._problem.say(str(problem), "error")
            else:
                self._problem.say("")
                self._draft.reopen(origin)


class FeatureChips(QWidget):
    """For one or two inputs: their squares, product and sines, a click each."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft, self._seen = draft, Seen()
        self._lines = column(spacing=4)
        self.chips: dict[str, QWidget] = {}
        self.setLayout(self._lines)

    def refresh(self) -> None:
        names = self._draft.checked.plane
        self.setVisible(bool(names))
        if not self._seen.changed(names, chosen := self._draft.values.derive):
            return
        empty_out(self._lines)
        quoted = list(map(in_formula, names))
        powers = [f"{name}^2" for name in quoted] + ["*".join(quoted)] * (len(quoted) == 2)
        self.chips = {}
        for formula in [*powers, *(f"sin({name})" for name in quoted)]:
            caption = formula.replace("^2", "²").replace("*", "·").replace("`", "")
            short = self.fontMetrics().elidedText(caption, Qt.TextElideMode.ElideMiddle, 66)
            self.chips[formula] = chip = button(
                short, partial(self._toggle, formula), "chip", f"Add {caption} as an input"
            )
            chip.setCheckable(True)
            chip.setChecked(formula in chosen)
        chips = list(self.chips.values())
        fits = sum(chip.sizeHint().width() + 3 for chip in chips) < 275
        self._lines.addWidget(label("Extra inputs", "hint"))
        for line in [chips] if fits else [chips[: len(powers)], chips[len(powers) :]]:
            self._lines.addLayout(row(*line, STRETCH, spacing=3))

    def _toggle(self, formula: str) -> None:
        chosen = self._draft.values.derive
        self._draft.change(
            {"derive": [one for one in chosen if one != formula] if formula in chosen else [*chosen, formula]}
        )


class SplitBar(QWidget):
    """A line for each part of the split: its rows, and the shares of its classes."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self._data: DataSummary | None = None
        self.setAccessibleName("Parts of the split")

    def refresh(self) -> None:
        dataset = self._draft.checked.dataset
        self._data = data = dataset.summary if dataset else None
        self.setFixedHeight(len(data.parts) * (self.fontMetrics().height() + 2) if data else 0)
        lines = (
            [
                f"{PART_NAMES[one.part]}: {counted(one.rows)}"
                + "".join(
                    f", {percent(share)} {name}"
                    for name, share in zip(data.target.classes[:10], one.class_shares, strict=False)
                )
                for one in data.parts
            ]
            if data
            else []
        )
        self.setToolTip("<br>".join(map(plain_tip, lines)))
        self.setAccessibleDescription("; ".join(lines))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (data := self._data):
            return
        theme, height, width = look.chart_theme(), self.fontMetrics().height() + 2, self.fontMetrics().horizontalAdvance
        left = max(width("Achievable error") + 10, width(f"Validation {data.rows:,}") + 12)
        with QPainter(self) as painter:
            painter.setPen(look.colour("muted"))
            for line, one in enumerate(data.parts):
                words = QRectF(0, line * height, left - 8, height)
                painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, PART_NAMES[one.part])
                painter.drawText(words, Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight, f"{one.rows:,}")
                plain = {Part.TRAIN: "train", Part.VALIDATION: "validation"}.get(one.part, "neutral")
                start, room = float(left), self.width() - left
                shares: list[tuple[int | str, float]] = list(enumerate(one.class_shares))
                for role, share in shares or [(plain, one.rows / data.rows)]:
                    painter.fillRect(QRectF(start, line * height + 4, share * room, height - 8), theme.colour(role))
                    start += share * room
