import logging
import threading

import pytest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from tests.ui.driver import Driver


class Dialogs:
    """Stands in for the person who answers the window's dialogs."""

    def __init__(self):
        self.path, self.agrees, self.questions = "", True, []

    def answer(self, box):
        self.questions.append(box.text())
        (box.defaultButton() if self.agrees else box.button(QMessageBox.StandardButton.Cancel)).click()


@pytest.fixture
def dialogs(monkeypatch):
    person = Dialogs()
    for chooser in ("getOpenFileName", "getSaveFileName"):
        monkeypatch.setattr(QFileDialog, chooser, lambda *_: (str(person.path), ""))
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(person.path))
    monkeypatch.setattr(QMessageBox, "exec", lambda box: person.answer(box))
    return person


@pytest.fixture
def windows(qtbot, caplog, dialogs):
    """Opens windows, and fails the test if one leaves a thread, a stray window or a logged fault behind."""
    threads, drivers = set(threading.enumerate()), []
    strays = [one for one in QApplication.topLevelWidgets() if one.isVisible()]

    def open_window(data_or_project=None):
        drivers.append(Driver(data_or_project))
        drivers[-1].settle()
        return drivers[-1]

    yield open_window
    assert all([driver.close() for driver in drivers if driver.is_open])  # noqa: C419 - every one must be closed
    assert not set(threading.enumerate()) - threads
    assert not [one for one in QApplication.topLevelWidgets() if one.isVisible() and one not in strays]
    faults = [one for one in caplog.get_records("call") + caplog.records if one.levelno >= logging.ERROR]
    assert not [(one.getMessage(), one.exc_info) for one in faults if one.name == "workbench"]


@pytest.fixture
def driver(windows):
    return windows()
