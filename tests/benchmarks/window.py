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

from tests.benchmarks.features import mixed_table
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
    """The longest time for which the GUI thread couldn't have answered a click.

    It is taken by two clocks. The thread's own CPU time holds on a busy machine; wall time also counts waits.
    """

    def __init__(self, driver):
        self.timer = QTimer(driver.window, interval=4, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.beat)
        self.timer.start()
        self.restart()

    def restart(self):
        self.longest, self.last = np.zeros(2), np.array([time.thread_time(), time.perf_counter()])

    def beat(self):
        now = np.array([time.thread_time(), time.perf_counter()])
        self.longest, self.last = np.maximum(self.longest, now - self.last), now

    def during(self, action):
        self.restart()
        action()
        pause(0.05)
        return tuple(self.longest)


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


def stall_text(stall):
    return f"{milliseconds(stall[0])} of CPU, {milliseconds(stall[1])} by the clock"


def worst_of(stalls, where=""):
    worst, slowest = max(stalls, key=stalls.get), max(stalls, key=lambda name: stalls[name][1])
    measured = (
        f"CPU: median {milliseconds(np.median([cpu for cpu, _ in stalls.values()]))}, "
        f"worst {milliseconds(stalls[worst][0])} ({worst}); clock: worst {milliseconds(stalls[slowest][1])} ({slowest})"
    )
    return f"Longest stall in each of {len(stalls)} actions{where}", "under 100 ms", measured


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
    yield "Longest stall while training, compiling included", "under 50 ms", stall_text(stall)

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


def browsing(driver, heart):
    """The stall of every tab and page, of turning to another run on each, and of changing the theme over each."""
    stalls, (first, second) = {}, (one.number for one in driver.space.ledger.contents.runs[-2:])
    driver.select_runs(first)
    for name in TABS:
        stalls[f"the {name} tab"] = heart.during(lambda name=name: driver.tab(name))
        pages = getattr(driver.page.tabs[name], "pages", driver.page.tabs[name])
        if isinstance(segments := getattr(pages, "segments", None), Segments):
            for page in [page for page, one in segments.buttons.items() if one.isVisible()][::-1]:
                stalls[f"{name}: {page}"] = heart.during(lambda page=page: driver.click(page))
        stalls[f"another run on {name}"] = heart.during(lambda: (driver.select_runs(second), driver.select_runs(first)))
        stalls[f"the theme on {name}"] = heart.during(lambda: (driver.menu("dark"), driver.menu("light")))
    return stalls


def report(driver, heart):
    path = Path(os.environ["WORKBENCH_HOME"], "report.html")
    return heart.during(lambda: (driver.space.outputs.report(path, None), driver.settle()))


def actions(driver, heart):
    stalls = browsing(driver, heart)
    stalls["More settings"] = heart.during(lambda: driver.click("More network settings"))
    stalls["typing a setting"] = heart.during(lambda: (driver.type(l2="1"), driver.settle()))
    driver.type(epochs=30)
    stalls["a study"] = heart.during(
        lambda: (driver.space.training.study(StudyPlan(kind="validation_curve", space={"l2": ""})), driver.settle())
    )
    yield worst_of(stalls | {"a report": report(driver, heart)})


def extreme(driver, heart, where, frame, **settings):
    frame.to_csv(path := Path(os.environ["WORKBENCH_HOME"], f"{where}.csv"), index=False)
    driver.menu("new")
    stalls = {"opening": heart.during(lambda: driver.open(path))}
    target = driver.page.settings.field("target").editor
    stalls["the list of targets"] = heart.during(lambda: (target.showPopup(), pause(0.05), target.hidePopup()))
    stalls["choosing the target"] = heart.during(lambda: driver.choose(target, "y"))
    for seed in range(2):
        driver.space.draft.change({"hidden": 8, "early_stopping": False, "seed": seed, **settings})
        stalls[f"training {seed + 1}"] = heart.during(lambda: train(driver))
    stalls |= browsing(driver, heart)
    stalls["predicting"] = heart.during(lambda: (driver.space.predicting.start(str(path), driver.run), driver.settle()))
    return worst_of(stalls | {"a report": report(driver, heart)}, f", with {where}")


def extremes(driver, heart):
    def table(rows, columns, classes):
        numbers = np.random.default_rng(0).normal(size=(rows, columns)).round(2)
        names = [f"a class with a long name {row % classes}" for row in range(rows)]
        return pd.DataFrame(numbers).add_prefix("x").assign(y=names)

    yield extreme(driver, heart, "5,000 columns", table(200, 5000, 2), epochs=3)
    yield extreme(driver, heart, "200 classes", table(4000, 10, 200), epochs=3)
    yield extreme(driver, heart, "5,000 epochs", table(200, 4, 2), epochs=5000)
    yield extreme(driver, heart, "a million rows", mixed_table(1_000_000), epochs=3)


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
    stalls = browsing(driver, heart)
    stalls["selecting them all"] = heart.during(lambda: (driver.page.runs.table.selectAll(), driver.settle()))
    stalls["sorting them"] = heart.during(lambda: driver.page.runs.table.sortByColumn(4, Qt.SortOrder.AscendingOrder))
    stalls["one more run"] = heart.during(lambda: train(driver))
    yield worst_of(stalls, ", with 500 runs")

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

    yield "Longest stall sorting and scrolling a million rows", "under 100 ms", stall_text(heart.during(browse))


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
            for part in (*parts, large(driver, heart, Path(home)), extremes(driver, heart)):
                figures += part
        finally:
            driver.close()
    return figures


if __name__ == "__main__":
    for figure in measure():
        print(*figure, sep=" | ")
