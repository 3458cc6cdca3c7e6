"""Works the real window by mouse and keyboard. The tests, the benchmark and the screenshots share it."""

import time

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QLineEdit

from workbench.ui.actions import TABS
from workbench.ui.application import create_application
from workbench.ui.widgets.blocks import BlocksView
from workbench.ui.window import Window

LEFT = Qt.MouseButton.LeftButton


def pause(seconds):
    """Unlike QTest.qWait, a real event loop lets workers have the interpreter, and deletes what is due."""
    loop = QEventLoop()
    QTimer.singleShot(round(1000 * seconds), loop.quit)
    loop.exec()


class Driver:
    def __init__(self, data_or_project=None, size=(1280, 720)):
        create_application()
        self.window = Window(data_or_project and str(data_or_project))
        self.window.resize(*size)
        self.window.show()
        self.is_open = True
        self.wait_until(lambda: self.window.commands)
        self.space, self.page = self.window.commands.workspace, self.window.commands.page

    def close(self, is_hurried=False):
        self.is_open = False
        self.window.close()
        has_ended = self.window.shut_down(grace=60, is_hurried=lambda: is_hurried)
        self.window.deleteLater()
        pause(0)
        return has_ended

    def wait_until(self, condition, seconds=90):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline, f"Still waiting; the window says: {self.text()}"
            pause(0.01)

    def settle(self):
        def is_idle():
            self.window.tick()
            views = self.window.findChildren(BlocksView)
            return not self.window.jobs.all() and self.window.theming.is_done and all(view.is_filled for view in views)

        self.wait_until(is_idle)
        pause(0.001)

    @property
    def run(self):
        return self.space.ledger.run

    def text(self):
        return "\n".join(one.text() for one in self.window.findChildren(QLabel) if one.isVisible())

    def buttons(self, caption):
        return [
            one
            for one in self.window.findChildren(QAbstractButton)
            if one.isVisible() and one.isEnabled() and (one.accessibleName() or one.text()).startswith(caption)
        ]

    def click(self, caption, settle=True):
        self.window.tick()
        found = sorted(self.buttons(caption), key=lambda one: len(one.accessibleName() or one.text()))
        assert found, f"There is no button {caption!r}; the window says: {self.text()}"
        QTest.mouseClick(found[0], LEFT, pos=found[0].rect().center() * 0.3)
        if settle:
            self.settle()

    def menu(self, name):
        self.window.tick()
        assert self.window.menus[name].isEnabled(), f"{name} is disabled"
        self.window.menus[name].trigger()
        self.settle()

    def open(self, name):
        self.window.open(name)
        self.settle()

    def tab(self, name, page=None):
        bar = self.page.tab_bar
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(TABS.index(name)).center())
        self.settle()
        if page:
            self.click(page)
        return self.page.tabs[name]

    def type_into(self, editor, text):
        line = editor if isinstance(editor, QLineEdit) else editor.lineEdit()
        line.selectAll()
        QTest.keyClick(line, Qt.Key.Key_Delete)
        QTest.keyClicks(line, text)

    def type(self, **texts):
        for name, text in texts.items():
            self.type_into(self.page.settings.field(name).editor, str(text))

    def train(self, **texts):
        self.type(**texts)
        self.click("Train")
        return self.run

    def choose(self, choice, value):
        position = choice.findData(value)
        assert position >= 0
        choice.setCurrentIndex(position)
        choice.activated.emit(position)
        self.settle()

    def click_cell(self, table, row, column, modifier=Qt.KeyboardModifier.NoModifier):
        table.scrollTo(index := table.model().index(row, column))
        QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualRect(index).center())

    def select_runs(self, *numbers):
        table = self.page.runs.table
        for turn, number in enumerate(numbers):
            row = [one.number for one in table.rows.records].index(number)
            self.click_cell(
                table, row, 0, Qt.KeyboardModifier.ControlModifier if turn else Qt.KeyboardModifier.NoModifier
            )
        self.settle()
