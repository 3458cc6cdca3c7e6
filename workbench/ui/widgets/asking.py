"""The only dialogs: questions, and the choice of a file."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from workbench.ui.state.preferences import Preferences

DATA_FILES = (
    "Data and projects (*.csv *.tsv *.txt *.data *.gz *.xlsx *.xlsm *.xls *.ods *.parquet *.npz *.workbench);;"
    "All files (*)"
)
TABLE_FILES = {".csv": "CSV", ".xlsx": "Excel workbook"}


class Asker:
    def __init__(self, parent: QWidget, preferences: Preferences) -> None:
        self._parent, self._preferences = parent, preferences

    def confirms(self, question: str, detail: str, yes: str) -> bool:
        box = QMessageBox(QMessageBox.Icon.NoIcon, yes, f"{question}\n\n{detail}", parent=self._parent)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setDefaultButton(agree := box.addButton(yes, QMessageBox.ButtonRole.AcceptRole))
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.exec()
        box.deleteLater()
        return box.clickedButton() is agree

    def file_to_open(self, title: str, kinds: str = DATA_FILES) -> Path | None:
        return self._noted(QFileDialog.getOpenFileName(self._parent, title, self._preferences.folder, kinds)[0])

    def folder(self, title: str) -> Path | None:
        return self._noted(QFileDialog.getExistingDirectory(self._parent, title, self._preferences.folder))

    def file_to_write(self, title: str, stem: str, kinds: Mapping[str, str]) -> Path | None:
        """`kinds` gives each suffix a name. The first is the usual one."""
        filters = {f"{name} (*{suffix})": suffix for suffix, name in kinds.items()}
        usual = next(iter(kinds))
        start = str(Path(self._preferences.folder, stem + usual))
        name, chosen = QFileDialog.getSaveFileName(self._parent, title, start, ";;".join(filters))
        if not (path := self._noted(name)):
            return None
        suffix = filters.get(chosen, usual)
        if path.suffix.lower() not in kinds:
            meant = path.with_name(path.name + suffix)
        else:  # some dialogs keep the suggested suffix when another kind is chosen
            meant = path.with_suffix(suffix) if path.suffix == usual else path
        return meant if meant == path or self.may_replace(meant) else None

    def may_replace(self, path: Path) -> bool:
        return not path.exists() or self.confirms(f"Replace {path.name}?", f"{path.parent} has one already.", "Replace")

    def _noted(self, name: str) -> Path | None:
        if not name:
            return None
        self._preferences.folder = str(Path(name).parent)
        return Path(name)
