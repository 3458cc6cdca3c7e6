"""A control for any declared setting. Values go to and from it as the text that `Setting.parse` reads."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QSpinBox, QWidget

from workbench.errors import WorkbenchError
from workbench.report.sections.cells import choice_name
from workbench.settings import Setting, Settings
from workbench.settings.text import describe_changes
from workbench.ui.state.form import Form
from workbench.ui.widgets.basic import Callout, Seen, Slot, button, label, paragraph, plain_tip, restyle
from workbench.ui.widgets.layout import column, row


class Choice(QComboBox):
    """A drop-down that long names don't widen, and that the wheel scrolls past."""

    def __init__(self, name: str, options: Mapping[Any, str] | None = None, characters: int = 6) -> None:
        super().__init__()
        self._seen = Seen()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)
        self.setMaxVisibleItems(16)
        self.offer(options or {})

    def offer(self, options: Mapping[Any, str]) -> None:
        """Each value, and its name. The chosen one stays chosen if it is still there."""
        if self._seen.changed(list(options.items())):
            kept = self.currentData()
            self.clear()
            for value, name in options.items():
                self.addItem(name, value)
            self.choose(kept)

    def choose(self, value: Any) -> None:
        self.setCurrentIndex(max(self.findData(value), 0))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 560))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def count_box(name: str, value: int, most: int = 10**7, suffix: str = "") -> QSpinBox:
    box = QSpinBox(minimum=1, maximum=most, value=value, suffix=suffix)
    box.setAccessibleName(name)
    box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
    box.setFixedWidth(box.fontMetrics().horizontalAdvance("100000") + 12)
    return box


def show_problem(callout: Callout, problem: WorkbenchError | None, change: Callable[[Any], object]) -> None:
    """With a button that applies the problem's remedy, if it has one."""
    remedy = problem.remedy if problem else {}
    callout.say(str(problem or ""), "error", "Fix this" * bool(remedy), lambda: change(remedy))
    if remedy:
        checked = Settings().changed(remedy)
        callout.button.setToolTip(plain_tip(describe_changes({name: getattr(checked, name) for name in remedy})))


class Field(QWidget):
    def __init__(
        self, form: Form[Any], setting: Setting, presets: Sequence[str] | None = None, is_picked: bool = False
    ) -> None:
        """`presets` are offered beside typing. A picked setting takes one of the `options` given to `refresh`."""
        super().__init__()
        self.form, self.setting = form, setting
        self._options = {
            value: choice_name(value) for value in setting.choices or ["yes", "no"] * (setting.item is bool)
        }
        self._hint = paragraph(role="hint")
        self._problem: Callout | None = None
        self._line: QLineEdit | None = None
        self.editor = self.last_control = self._make_editor(presets, is_picked)
        self.editor.setAccessibleName(setting.label)
        self.editor.setAccessibleDescription(setting.help)
        self.editor.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setToolTip(plain_tip(setting.help))
        self.line = row(self.editor, spacing=4, grow=0)
        indent = 0
        if not isinstance(self.editor, QCheckBox):
            name = label(setting.label)
            name.setWordWrap(True)
            name.setFixedWidth(indent := self.fontMetrics().horizontalAdvance("Achievable error") + 6)
            self.line.insertWidget(0, name)
        self._hint.setContentsMargins(indent + 6, 0, 0, 0)
        self._hint.hide()
        self._lines = column(self.line, self._hint, spacing=2)
        self.setLayout(self._lines)

    def _make_editor(self, presets: Sequence[str] | None, is_picked: bool) -> QWidget:
        if self.setting.item is bool and not self.setting.optional:
            box = QCheckBox(self.setting.label)
            box.clicked.connect(lambda is_on: self._edit("yes" if is_on else "no"))
            return box
        if presets is None and not is_picked and not self._options:
            self._line = QLineEdit()
            self._line.textEdited.connect(self._edit)
            return self._line
        choice = Choice(self.setting.label, {text: text for text in presets or ()})
        choice.activated.connect(lambda: self._edit(choice.currentData()))
        if presets is not None:
            choice.setEditable(True)
            choice.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
            choice.setCompleter(None)  # type: ignore[arg-type]
            self._line = choice.lineEdit()
            assert self._line
            self._line.textEdited.connect(self._edit)
        return choice

    def add_button(self, name: str, slot: Slot) -> None:
        self.last_control = button("…", slot, "flat", name)
        self.last_control.setAccessibleName(name)
        self.line.addWidget(self.last_control)

    def follow(self, before: QWidget) -> None:
        """Put this field's controls after `before` in the tab order."""
        QWidget.setTabOrder(before, self.editor)
        if self.last_control is not self.editor:
            QWidget.setTabOrder(self.editor, self.last_control)

    def _edit(self, text: str) -> None:
        self.form.edit(self.setting.name, text)

    def refresh(
        self,
        automatic: str = "",
        problem: WorkbenchError | None = None,
        hint: str = "",
        options: Sequence[str] | None = None,
    ) -> None:
        """`automatic` is what an empty field stands for."""
        text, editor = self.form.text(self.setting.name), self.editor
        if isinstance(editor, QCheckBox):
            editor.setChecked(text == "yes")
        elif self._line:
            if options is not None and isinstance(editor, Choice):
                editor.offer({one: one for one in options})
            if self._line.text() != text:
                self._line.setText(text)
                self._line.setCursorPosition(0)
            self._line.setPlaceholderText(automatic)
        elif isinstance(editor, Choice):
            named = self._options if options is None else {one: one for one in options}
            blank = {"": automatic or "auto"} if self.setting.optional else {}
            editor.offer(blank | named | ({text: text} if text and text not in named else {}))
            editor.choose(text)
            restyle(editor, "automatic", not text or None)
        problem = problem or self.form.refused.get(self.setting.name)
        self._hint.setText(hint)
        self._hint.setVisible(bool(hint) and not problem)
        restyle(editor, "refused", bool(problem) or None)
        if problem and not self._problem:
            self._problem = Callout(stacked=True)
            self._lines.addWidget(self._problem)
        if self._problem:
            show_problem(self._problem, problem, self.form.change)
