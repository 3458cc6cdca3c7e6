"""The process around the window: its log, Ctrl+C and the exit status."""

import logging
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from PySide6.QtWidgets import QApplication

from workbench.ui import look
from workbench.ui.state.jobs import as_problem, log, log_path
from workbench.ui.window import Window


def create_application() -> QApplication:
    application = QApplication.instance() or QApplication(["workbench"])
    assert isinstance(application, QApplication)
    application.setApplicationName("Diagnostics Workbench")
    application.setWindowIcon(look.application_icon())
    # A repaint takes the interpreter's lock hundreds of times, and waits this long for it each time a worker has it.
    sys.setswitchinterval(0.0002)
    return application


def run(data_or_project: str | None, status: Callable[[], int]) -> int:
    """`status` is 0 until a signal asks the process to end."""
    with suppress(OSError):
        handler = RotatingFileHandler(log_path(), maxBytes=2**20, backupCount=1, encoding="utf-8", delay=True)
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(handler)
        log.propagate = False
    application = create_application()
    window = Window(data_or_project)
    # A signal's handler runs between any two lines of the GUI thread, so the window closes on its own next tick.
    window.timer.timeout.connect(lambda: window.quit() if status() else None)
    sys.excepthook = lambda kind, error, trace: window.notices.complain(as_problem(error))
    window.show()
    application.exec()
    if not window.shut_down(is_hurried=status):
        # An import or a long read is still going. It can't be stopped, and holds nothing of the user's.
        logging.shutdown()
        os._exit(status())
    return status()
