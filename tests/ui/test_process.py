"""The window as a process: how it starts, and how it ends."""

import os
import signal
import subprocess
import sys

import pytest

from workbench.errors import WorkbenchError
from workbench.project import Project, unnamed_folder
from workbench.ui import display, launch

# Launches the real window, presses Train, and says when the run is under way.
MID_RUN = """
import sys
from workbench.ui import launch, window
tick, said = window.Window.tick, []
def watched(self):
    tick(self)
    space = self.commands and self.commands.workspace
    if space and not said and not space.training.is_busy:
        space.draft.change(dict(hidden=8, epochs=10**6, early_stopping=False))
        self.menus["train"].trigger()
    if space and not said and (live := space.training.live_run) and live.history.epochs:
        said.append(print("training", flush=True))
        if sys.argv[1] == "close":
            self.close()
window.Window.tick = watched
sys.exit(launch("moons"))
"""
# Ctrl+C arrives while Qt is being imported, which swallows exceptions.
AT_LAUNCH = """
import signal, sys
from contextlib import suppress
from workbench.ui import launch
def interrupt(event, details):
    if event == "import" and details[0] == "PySide6":
        with suppress(KeyboardInterrupt):
            signal.raise_signal(signal.SIGINT)
sys.addaudithook(interrupt)
sys.exit(launch())
"""
BROWSING = """
import sys
from workbench.ui.window import Window
print(sorted({"numpy", "pydantic", "pandas", "pyqtgraph", "tensorflow"} & set(sys.modules)))
from tests.ui.driver import TABS, Driver
driver = Driver(sys.argv[1])
driver.settle()
for tab in TABS:
    driver.tab(tab)
print(driver.run.number, "tensorflow" in sys.modules)
driver.close()
"""


def python(code, *arguments):
    return subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], stdout=subprocess.PIPE, text=True)


@pytest.mark.skipif(sys.platform == "win32", reason="SIGINT can't be sent to one process there")
def test_closing_and_ctrl_c_mid_run_exit_cleanly_and_keep_the_run():
    with python(MID_RUN, "close") as closed, python(MID_RUN, "wait") as interrupted:
        try:
            assert interrupted.stdout.readline() == "training\n"
            interrupted.send_signal(signal.SIGINT)
            assert (closed.wait(90), interrupted.wait(90)) == (0, 130)
        finally:
            closed.kill()
            interrupted.kill()
    paths = list(unnamed_folder().iterdir())
    assert len(paths) == 2
    for path in paths:
        with Project(path) as project:
            assert project.run().history.ending == "stopped"


def test_ctrl_c_while_qt_loads_is_not_lost():
    with python(AT_LAUNCH) as process:
        try:
            assert process.wait(30) == 130
        finally:
            process.kill()


def test_the_first_paint_needs_no_heavy_library_and_browsing_no_tensorflow(driver, dialogs, tmp_path):
    driver.click("Moons")
    driver.train(hidden=8, epochs=2)
    dialogs.path = tmp_path / "moons.workbench"
    driver.menu("save")
    assert python(BROWSING, dialogs.path).communicate(timeout=90)[0].splitlines() == ["[]", "1 False"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack them")
def test_without_a_display_or_its_libraries_the_launch_says_what_to_do(monkeypatch):
    for name in {"QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ):
        monkeypatch.delenv(name)
    with pytest.raises(WorkbenchError, match="no display"):
        launch(None)
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(display, "_loads", lambda library: "cursor" not in library)
    with pytest.raises(WorkbenchError, match=r"apt install libxcb-cursor0$"):
        launch(None)
