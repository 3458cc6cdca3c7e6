"""The settings form, generated from the declarations."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QMenu, QWidget

from workbench.settings import Setting, Settings
from workbench.ui import look
from workbench.ui.panels import relevance
from workbench.ui.panels.data_extras import DataHeading, FeatureChips, SplitBar
from workbench.ui.state.draft import Draft
from workbench.ui.widgets.asking import Asker
from workbench.ui.widgets.basic import Callout, Seen, button, label, plain_caption
from workbench.ui.widgets.fields import Field, show_problem
from workbench.ui.widgets.layout import STRETCH, column, holder, row, scrolled

_SECTIONS = ("Data", "Split", "Network", "Training", "Augmentation", "Verdict")
_MOST_LISTED = 300


class FieldList(QWidget):
    """The fields of some settings. Each is made when it is first needed."""

    def __init__(self, draft: Draft, ask: Asker, settings: list[Setting]) -> None:
        super().__init__()
        self._draft, self._ask, self.settings = draft, ask, settings
        self.fields: dict[str, Field] = {}
        self._lines = column(spacing=5)
        self.setLayout(self._lines)

    def refresh(self) -> None:
        draft, position = self._draft, 0
        for setting in self.settings:
            name = setting.name
            if (applies := relevance.applies(name, draft)) and name not in self.fields:
                self.fields[name] = self._make(setting)
                self._lines.insertWidget(position, self.fields[name])
            if field := self.fields.get(name):
                position += 1
                field.setVisible(applies)
                said = relevance.automatic(name, draft), draft.problems.get(name), relevance.hint(name, draft)
                field.refresh(*said, relevance.options(name, draft))

    def follow(self, before: QWidget) -> QWidget:
        """Put the fields after `before` in the tab order, and return the last. Made late, they would come last."""
        for field in (self.fields[one.name] for one in self.settings if one.name in self.fields):
            field.follow(before)
            before = field.last_control
        return before

    def _make(self, setting: Setting) -> Field:
        name = setting.name
        is_picked = name in (*relevance.COLUMN_SETTINGS, "positive_class")
        field = Field(self._draft, setting, relevance.PRESETS.get(name), is_picked)
        if name.endswith("_file"):
            field.add_button("Choose a file", partial(self._pick_file, setting))
        elif name in ("exclude", "include"):
            field.add_button("Choose columns", partial(self._pick_columns, field))
        return field

    def _pick_file(self, setting: Setting) -> None:
        if path := self._ask.file_to_open(setting.label):
            self._draft.change({setting.name: str(path)})

    def _pick_columns(self, field: Field) -> None:
        draft, name, menu = self._draft, field.setting.name, QMenu(self)
        chosen = getattr(draft.values, name)
        for one in draft.checked.columns[:_MOST_LISTED]:
            toggled = tuple(each for each in chosen if each != one.name) if one.name in chosen else (*chosen, one.name)
            action = menu.addAction(plain_caption(one.name), partial(draft.change, {name: toggled}))
            action.setCheckable(True)
            action.setChecked(one.name in chosen)
        menu.aboutToHide.connect(menu.deleteLater)
        menu.popup(field.mapToGlobal(field.editor.geometry().bottomLeft()))


class Section(QWidget):
    def __init__(
        self, title: str, draft: Draft, ask: Asker, above: QWidget | None = None, below: QWidget | None = None
    ) -> None:
        super().__init__()
        self._draft = draft
        declared = [one for one in Settings.declarations().values() if one.section == title]
        self.heading, self.more = button(title, self.refresh, "section"), button("", self.refresh, "link")
        self.usual = FieldList(draft, ask, [one for one in declared if not one.advanced])
        self.rare = FieldList(draft, ask, [one for one in declared if one.advanced])
        for toggle in (self.heading, self.more):
            toggle.setCheckable(True)
        self.heading.setChecked(title != "Verdict")
        self.heading.setIconSize(QSize(12, 12))
        self._icons = look.icon("right"), look.icon("down")
        self.more.setAccessibleName(f"More {title.lower()} settings")
        parts = [one for one in (above, self.usual, below) if one]
        self._body = holder(column(*parts, self.rare, spacing=5, margins=(4, 0)))
        self.setLayout(column(row(self.heading, self.more, 4, grow=0), self._body, spacing=2))

    def refresh(self) -> None:
        draft = self._draft
        usual, rare = ([one for one in part.settings if relevance.applies(one.name, draft)] for part in self.lists)
        self.setVisible(bool(usual))
        for toggle, inside in ((self.heading, usual + rare), (self.more, rare)):
            if any(one.name in draft.problems for one in inside):
                toggle.setChecked(True)
        self.heading.setIcon(self._icons[self.heading.isChecked()])
        changed = [one for one in rare if getattr(draft.values, one.name) != one.default]
        self.more.setText("Fewer" if self.more.isChecked() else "More" + f" ({len(changed)} set)" * bool(changed))
        self.more.setVisible(bool(rare) and self.heading.isChecked())
        self._body.setVisible(self.heading.isChecked())
        self.rare.setVisible(self.more.isChecked())
        for part, toggle in zip(self.lists, (self.heading, self.more), strict=True):
            if toggle.isChecked():
                part.refresh()
        self.rare.follow(self.usual.follow(self.more))

    @property
    def lists(self) -> tuple[FieldList, FieldList]:
        return self.usual, self.rare


class SettingsPanel(QWidget):
    def __init__(self, draft: Draft, ask: Asker) -> None:
        super().__init__()
        self._draft, self._seen, self._problem = draft, Seen(), Seen()
        self.heading, self.chips, self.split = DataHeading(draft), FeatureChips(draft), SplitBar(draft)
        extras = {"Data": (self.heading, self.chips), "Split": (None, self.split)}
        self.sections = {title: Section(title, draft, ask, *extras.get(title, ())) for title in _SECTIONS}
        self._parts = [self.heading.refresh, self.chips.refresh, self.split.refresh]
        self._parts += [section.refresh for section in self.sections.values()]
        self.area = scrolled(column(*self.sections.values(), STRETCH, spacing=6, margins=(8, 2)), on_panel=False)
        self._general = Callout(stacked=True)
        top = column(label("Settings of the next run", "hint"), self._general, spacing=4)
        top.setContentsMargins(12, 6, 12, 0)
        self.setLayout(column(top, self.area, spacing=0, grow=1))
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("Achievable error") * 2 + 90)

    def field(self, name: str) -> Field | None:
        lists = (part for section in self.sections.values() for part in section.lists)
        return next((part.fields[name] for part in lists if name in part.fields), None)

    def refresh(self) -> None:
        draft = self._draft
        if self._seen.changed(draft.revision, draft.checked):
            for refresh in self._parts:
                refresh()
            problem = draft.checked.problem
            has_field = problem and problem.setting and self.field(problem.setting)
            show_problem(self._general, problem if draft.checked.source and not has_field else None, draft.change)
        elif self._problem.changed(names := list(draft.problems)) and names and (field := self.field(names[0] or "")):
            self.area.ensureWidgetVisible(field, 0, 10)  # a tick later, once it has been laid out
