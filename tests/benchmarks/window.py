"""How quickly the window answers. It needs a process of its own: uv run python -m tests.benchmarks.window"""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from PySide6.QtCore import QEvent, QObject, Qt, QTimer

from tests.ui.driver import Driver, pause
from workbench.project import Project
from workbench.settings import StudyPlan
from workbench.ui.actions import TABS
from workbench.ui.widgets.basic import Segments

_FIRST_PAINT = """
import os, time
from workbench.ui import launch, start_page
def painted(*_):
    print(time.time(), flush=True)
    os._exit(0)
start_page.StartPage.paintEvent = painted
launch(None)
"""


class Heartbeat:
    """The longest time for which the GUI thread couldn't have answered a click."""

    def __init__(self, driver):
        self.timer = QTimer(driver.window, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.beat)
        self.timer.start()
        self.restart()

    def restart(self):
        self.longest, self.last = 0.0, time.perf_counter()

    def beat(self):
        now = time.perf_counter()
        self.longest, self.last = max(self.longest, now - self.last), now

    def during(self, action):
        self.restart()
        action()
        pause(0.05)
        return self.longest


class Frames(QObject):
    def __init__(self, chart):
        super().__init__(chart)
        self.chart, self.times, self.drawn = chart, [], None
        chart.viewport().installEventFilter(self)

    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint and self.chart.chart is not self.drawn:
            self.drawn = self.chart.chart
            self.times.append(time.perf_counter())
        return False


def milliseconds(seconds):
    return f"{1000 * seconds:.0f} ms"


def timed(action):
    began = time.perf_counter()
    action()
    return time.perf_counter() - began


def launch():
    def once():
        began = time.time()
        return (
            float(subprocess.run([sys.executable, "-c", _FIRST_PAINT], capture_output=True, check=True).stdout) - began
        )

    yield "Launch to the first paint (median of 3)", "under 1 s", f"{np.median([once() for _ in range(3)]):.2f} s"


def train(driver):
    driver.click("Train", settle=False)
    driver.wait_until(lambda: not driver.space.training.is_busy)
    driver.settle()


def training(driver, heart):
    driver.open("breast_cancer")
    driver.type(epochs=600)
    driver.click("Early stopping")
    driver.tab("Training")
    driver.click("Train", settle=False)
    stall = heart.during(lambda: driver.wait_until(lambda: not driver.space.training.is_busy))
    yield "Longest stall while training, compiling included", "under 50 ms", milliseconds(stall)

    driver.type(epochs=100_000)
    driver.click("Train", settle=False)
    driver.wait_until(lambda: (live := driver.space.training.live_run) and live.history.epochs > 100)
    acknowledged = timed(driver.window.menus["stop"].trigger)
    assert "Stopping" in driver.window.status.doing.text()
    verdict = timed(lambda: driver.wait_until(lambda: driver.run))
    yield "Stop is acknowledged", "at once", milliseconds(acknowledged)
    yield "Stop to the verdict on what was learned", "0.3 s, plus scoring", milliseconds(acknowledged + verdict)


def surface(driver):
    driver.menu("start")
    driver.click("Overfitting a spiral")  # compiles
    frames = Frames(driver.page.tabs["Training"].surface)
    train(driver)
    rate = (len(frames.times) - 2) / (frames.times[-2] - frames.times[0])
    yield "Live surface of the spiral", "20 frames a second", f"{rate:.0f} frames a second"
    yield "3,000 epochs of the spiral, watched", "under 5 s", f"{driver.run.seconds:.1f} s"


def actions(driver, heart):
    stalls = {}
    driver.select_runs(1)
    for name in TABS:
        stalls[f"the {name} tab"] = heart.during(lambda name=name: driver.tab(name))
        pages = getattr(driver.page.tabs[name], "pages", driver.page.tabs[name])
        if isinstance(segments := getattr(pages, "segments", None), Segments):
            for page in [page for page, one in segments.buttons.items() if one.isVisible()]:
                stalls[f"{name}: {page}"] = heart.during(lambda page=page: driver.click(page))
            stalls[f"another run on {name}"] = heart.during(lambda: (driver.select_runs(2), driver.select_runs(1)))
    stalls["the dark theme"] = heart.during(lambda: driver.menu("dark"))
    stalls["More settings"] = heart.during(lambda: driver.click("More network settings"))
    stalls["typing a setting"] = heart.during(lambda: (driver.type(l2="1"), driver.settle()))
    driver.type(epochs=30)
    stalls["a study"] = heart.during(
        lambda: (driver.space.training.study(StudyPlan(kind="validation_curve", space={"l2": ""})), driver.settle())
    )
    report = Path(os.environ["WORKBENCH_HOME"], "report.html")
    stalls["a report"] = heart.during(lambda: (driver.space.outputs.report(report, None), driver.settle()))
    worst = max(stalls, key=stalls.get)
    measured = f"median {milliseconds(np.median(list(stalls.values())))}, worst {milliseconds(stalls[worst])} ({worst})"
    yield f"Longest stall in each of {len(stalls)} actions", "under 100 ms", measured


def sitting(driver):
    driver.open("wine")
    driver.type(epochs=3)
    sizes = []
    for _ in range(2):
        for turn in range(30):
            train(driver)
            driver.tab(TABS[2 + turn % 2])
        sizes.append(psutil.Process().memory_info().rss / 2**20)
    yield "Memory after 30 and 60 trainings", "flat", f"{sizes[0]:,.0f} MB, {sizes[1]:,.0f} MB"


def large(driver, heart, folder):
    run, dataset = driver.run, driver.space.draft.checked.dataset
    with Project() as project:
        project.add_dataset(dataset)
        for _ in range(500):
            project.add_run(replace(run, number=0))
        project.save_as(path := folder / "many.workbench")
    yield "Open a project with 500 runs", "under 1 s", f"{timed(lambda: driver.open(path)):.2f} s"

    pd.DataFrame(np.random.default_rng(0).integers(1000, size=(10**6, 8))).add_prefix("x").to_csv(
        folder / "million.csv", index=False
    )
    driver.open(folder / "million.csv")
    driver.tab("Data", "Rows and import")
    table = driver.page.tabs["Data"].current.table

    def browse():
        table.sortByColumn(2, Qt.SortOrder.AscendingOrder)
        driver.settle()
        for position in range(0, 10**6, 50_000):
            table.verticalScrollBar().setValue(position)
            pause(0.02)

    yield "Longest stall sorting and scrolling a million rows", "under 100 ms", milliseconds(heart.during(browse))


def measure() -> list[tuple[str, str, str]]:
    """Each piece of work, its goal, and what was measured."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        figures = list(launch())
        driver = Driver()
        try:
            driver.settle()
            heart = Heartbeat(driver)
            parts = training(driver, heart), surface(driver), actions(driver, heart), sitting(driver)
            for part in (*parts, large(driver, heart, Path(home))):
                figures += part
        finally:
            driver.close()
    return figures


if __name__ == "__main__":
    for figure in measure():
        print(*figure, sep=" | ")
