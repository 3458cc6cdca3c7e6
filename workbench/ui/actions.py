"""Every command of the window, with its menu, shortcut and icon. `commands` says what each one does."""

from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QColor, QKeySequence
from PySide6.QtWidgets import QMenuBar, QPushButton, QWidget

from workbench.ui import look
from workbench.ui.widgets.basic import button, plain_tip
from workbench.ui.widgets.layout import STRETCH, holder, row

TABS = ("Data", "Training", "Results", "Diagnosis", "Studies", "Compare", "Predict")


@dataclass(frozen=True)
class _Command:
    name: str
    text: str
    keys: str = ""
    tip: str = ""


# fmt: off
_MENUS: dict[str, list[_Command | None]] = {
    "&File": [
        _Command("new", "&New project", "Ctrl+N"),
        _Command("open", "&Open…", "Ctrl+O", "Open a data file or a project."),
        _Command("open_folder", "Open a &folder of images…", "Ctrl+Shift+O"),
        _Command("save", "&Save project as…", "Ctrl+S", "Name the project. Each run is then saved as it ends."),
        None,
        _Command("load_settings", "&Load settings…"),
        _Command("save_settings", "Save se&ttings…"),
        None,
        _Command("report", "&Export report…", "Ctrl+E", "Write the whole project as a web page, PDF or workbook."),
        _Command("run_report", "Export report of this &run…", "Ctrl+Shift+E"),
        _Command("export_model", "Export &model…", "", "Write a Keras file that works without the workbench."),
        None,
        _Command("quit", "&Quit", "Ctrl+Q"),
    ],
    "&Run": [
        _Command("train", "&Train", "Ctrl+R", "Train a network with the settings on the left."),
        _Command("stop", "&Stop", "Ctrl+.", "Stop, and keep what has been learned so far."),
        None,
        _Command("fixes", "Try &fixes", "Ctrl+T", "Train each remedy that suits the verdict, to see what helps."),
        _Command("final", "Fi&nal test…", "", "Score the selected run's settings once on the sealed test rows."),
        _Command("predict", "&Predict…", "Ctrl+P", "Apply the selected run to another file."),
        _Command("predict_folder", "Predict a folder of ima&ges…"),
        None,
        _Command("use_settings", "&Load its settings", "Ctrl+L", "Put this run's data and settings in the form."),
        _Command("reset", "Reset the network and training settings"),
        _Command("copy_command", "Copy as &command", "Ctrl+Shift+C"),
        _Command("rename", "&Rename"),
        _Command("annotate", "Edit n&otes"),
        _Command("pin", "P&in or unpin", "", "The pinned run is the one that the project opens with and reports on."),
        _Command("average", "&Average the selected runs", "", "Make one model that predicts their mean."),
        None,
        _Command("delete", "&Delete"),
        _Command("undo", "&Undo delete", "Ctrl+Z"),
    ],
    "&View": [
        _Command("start", "&Start page", "Ctrl+0"),
        _Command("back", "&Back to your work"),
        None,
        *(_Command(tab, tab, f"Ctrl+{number}") for number, tab in enumerate(TABS, 1)),
        None,
        *(_Command(name, text) for name, text in look.THEMES.items()),
    ],
    "&Help": [
        _Command("guide", "&How it works", "F1"),
        _Command("log", "Open the &log"),
        _Command("about", "&About"),
    ],
}
# fmt: on
_TOOLBAR = ("open", "train", "stop", "fixes", "final", "predict", "report")


class Actions(dict[str, QAction]):
    def __init__(self, window: QWidget) -> None:
        super().__init__()
        self.menu_bar = QMenuBar()
        for title, commands in _MENUS.items():
            menu = self.menu_bar.addMenu(title)
            menu.setToolTipsVisible(True)
            for command in commands:
                if command is None:
                    menu.addSeparator()
                    continue
                self[command.name] = action = menu.addAction(command.text)
                action.setShortcut(QKeySequence(command.keys))
                action.setToolTip(plain_tip(command.tip and command.tip + f" ({command.keys})" * bool(command.keys)))
                action.setEnabled(False)
        self["quit"].setMenuRole(QAction.MenuRole.QuitRole)
        themes = QActionGroup(window)
        for name in look.THEMES:
            self[name].setCheckable(True)
            themes.addAction(self[name])
        self.tools = {name: self.button(name, "primary" if name == "train" else "flat") for name in _TOOLBAR}

    def header(self) -> QWidget:
        """The menus and the main buttons share one row, to leave the height for charts."""
        layout = row(self.menu_bar, 16, *self.tools.values(), STRETCH, spacing=5, margins=(8, 6))
        layout.setAlignment(self.menu_bar, Qt.AlignmentFlag.AlignVCenter)
        (header := holder(layout)).setObjectName("header")
        return header

    def paint_icons(self) -> None:
        for name, tool in self.tools.items():
            tool.setIcon(look.icon(name, QColor("white") if name == "train" else None))
            tool.setIconSize(QSize(16, 16))

    def button(self, name: str, role: str = "", text: str = "") -> QPushButton:
        """A button that does what the action does, and is enabled when it is."""
        action = self[name]
        made = button(text or action.iconText().removesuffix("…"), action.trigger, role)
        made.setToolTip(action.toolTip())
        made.setEnabled(action.isEnabled())
        action.enabledChanged.connect(made.setEnabled)
        return made
