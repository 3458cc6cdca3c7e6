"""The main window. It shows the start page at once, and takes on the rest when the libraries have loaded behind it."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QApplication, QDialog, QMainWindow, QStackedWidget

from workbench.progress import right_of_way
from workbench.ui import look
from workbench.ui.actions import Actions
from workbench.ui.collector import Collector
from workbench.ui.start_page import StartPage
from workbench.ui.state.jobs import Job, Jobs
from workbench.ui.state.notices import Notices
from workbench.ui.state.preferences import Preferences
from workbench.ui.status import NoticeBar, StatusLine
from workbench.ui.widgets.asking import Asker
from workbench.ui.widgets.layout import column, holder

if TYPE_CHECKING:
    from workbench.ui.commands import Commands

_TICK_MILLISECONDS = 25
_GRACE_SECONDS = 0.5


class Window(QMainWindow):
    def __init__(self, data_or_project: str | None = None) -> None:
        super().__init__()
        self.preferences, self.notices = Preferences.load(), Notices()
        self.theming = look.Theming(self)
        self.theming.apply(self.preferences.theme)
        self.jobs, self.collector = Jobs(self.notices.complain), Collector()
        self.menus, self.ask = Actions(self), Asker(self, self.preferences)
        self.commands: Commands | None = None
        self._asked_early = ""  # what to open once the libraries have loaded
        self.start_page = StartPage(self.menus, self.ask, self.open)
        self.pages, self.notice_bar = QStackedWidget(), NoticeBar(self.notices)
        self.status = StatusLine(self.jobs)
        self.pages.addWidget(self.start_page)
        self.setMenuWidget(self.menus.header())
        self.setCentralWidget(holder(column(self.pages, self.notice_bar, spacing=0, grow=0)))
        self.setStatusBar(self.status)
        self.setWindowTitle("Diagnostics Workbench")
        self.setAcceptDrops(True)
        self.resize(self.screen().availableSize().boundedTo(look.USUAL_SIZE))
        self.restoreGeometry(QByteArray.fromBase64(self.preferences.geometry.encode()))
        self._connect_own_actions()
        self.pages.setFocus()
        self.timer = QTimer(self, interval=_TICK_MILLISECONDS)
        self.timer.timeout.connect(self.tick)
        self.timer.start()
        # The delay lets the first paint have the interpreter to itself.
        loading = Job(lambda _: import_module("workbench.ui.commands"), self._take_commands, delay=0.1)
        self.jobs.replace("libraries", loading)
        if data_or_project:
            self.open(data_or_project)

    def _connect_own_actions(self) -> None:
        slots: dict[str, Callable[[], object]] = {
            "open": lambda: self.open(self.ask.file_to_open("Open data or a project")),
            "open_folder": lambda: self.open(self.ask.folder("Open a folder of pictures or of IDX files")),
            "quit": self.close,
            **{name: partial(self.set_theme, name) for name in look.THEMES},
        }
        for name, slot in slots.items():
            self.menus[name].triggered.connect(lambda _=False, slot=slot: slot())
            self.menus[name].setEnabled(True)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_theme)
        self._follow_theme()

    def set_theme(self, name: str) -> None:
        self.preferences.theme = name
        self._follow_theme()

    def _follow_theme(self) -> None:
        self.theming.apply(theme := self.preferences.theme)
        self.menus[theme if theme in look.THEMES else "system"].setChecked(True)
        self.menus.paint_icons()

    def open(self, name: str | Path | None) -> None:
        if name and self.commands:
            self.commands.open(str(name))
        elif name and (loading := self.jobs.current("libraries")):
            self._asked_early, loading.title = str(name), f"Opening {Path(name).name}"

    def _take_commands(self, _: object) -> None:
        from workbench.ui.commands import Commands

        self.collector.exempt_all()
        self.commands = Commands(self)
        if self._asked_early:
            self.commands.open(self._asked_early)
        else:
            self.commands.workspace.training.warm_up()

    def tick(self) -> None:
        self.jobs.poll()
        if self.commands:
            self.commands.refresh()
        self.notice_bar.refresh()
        self.status.refresh()
        self.theming.tick()
        self.collector.tick(is_idle=not self.jobs.all())
        right_of_way.claim(within=_TICK_MILLISECONDS / 1000)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.commands:
            self.commands.workspace.look_for_new_version()
        super().changeEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        self.open(next(url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()))

    def quit(self) -> None:
        """Even from behind a question."""
        if isinstance(dialog := QApplication.activeModalWidget(), QDialog):
            dialog.reject()
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.timer.stop()
        self.preferences.geometry = bytes(self.saveGeometry().toBase64().data()).decode()
        self.preferences.save()
        if self.commands:
            self.commands.workspace.training.stop()  # a file that is being written is finished instead

    def shut_down(self, grace: float = _GRACE_SECONDS, is_hurried: Callable[[], object] = lambda: False) -> bool:
        """Call once the window is closed. Returns whether every thread has ended."""
        has_ended = self.jobs.finish(grace, is_hurried)
        if self.commands:
            self.commands.close()
        self.collector.close()
        return has_ended
