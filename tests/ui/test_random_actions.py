"""Hundreds of seeded actions, most of them while something else is still going on."""

import os
import random

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from tests.ui.driver import LEFT, pause
from workbench.project import Project
from workbench.settings import StudyPlan
from workbench.ui.actions import TABS
from workbench.ui.tabs.base import RunView

SEED, STEPS = int(os.environ.get("WORKBENCH_TEST_SEED", 0)), int(os.environ.get("WORKBENCH_TEST_STEPS", 300))
SAMPLES = ("moons:size=120", "curve", "wine", "no such file.csv")
TYPED = {"l2": ("0", "1e-3", "-1", ""), "epochs": ("2", "6", "x"), "split": ("70/30", "60/20/20", "100/0")}
COMMANDS = ("train",) * 9 + (
    "stop",
    "delete",
    "undo",
    "use_settings",
    "pin",
    "final",
    "fixes",
    "average",
    "start",
    "back",
)
MODIFIERS = (Qt.KeyboardModifier.NoModifier,) * 2 + (Qt.KeyboardModifier.ControlModifier,)
STUDIES = (
    StudyPlan(folds=2),
    StudyPlan(kind="ensemble", resamples=2),
    StudyPlan(kind="validation_curve", space={"l2": "0,1"}, folds=2),
)


def check_that_each_view_shows_the_selected_run(driver):
    driver.window.tick()
    ledger = driver.space.ledger
    if driver.space.at_start or not (run := ledger.run):
        return
    assert f"Run {run.number} ·" in driver.page.banner.subject.text()
    for view in driver.window.findChildren(RunView):
        if view.isVisible():
            assert view.run is run
            assert getattr(view, "shown", run).number == run.number
    if driver.space.tab == "Training":
        assert driver.page.tabs["Training"].shown is run


def test_no_order_of_actions_crashes_hangs_or_shows_the_wrong_run(windows, dialogs, tmp_path):
    chance = random.Random(SEED)
    driver = windows()
    space, menus, saved = driver.space, driver.window.menus, []

    def open_data():
        driver.window.open(chance.choice(SAMPLES))
        space.draft.change({"hidden": 8, "epochs": 4, "engine": "graph"})

    def type_a_setting():
        name = chance.choice(list(TYPED))
        if driver.page.settings.field(name):
            driver.type(**{name: chance.choice(TYPED[name])})
            if chance.random() < 0.7:
                driver.type(**{name: TYPED[name][0]})

    def select_runs():
        numbers = [run.number for run in space.ledger.contents.runs]
        if numbers and not space.at_start:
            driver.click_cell(driver.page.runs.table, chance.randrange(len(numbers)), 0, chance.choice(MODIFIERS))

    def press_something_on_the_tab():
        tab = driver.page.tabs.get(space.tab)
        dialogs.path = tmp_path / "pressed.csv"
        if buttons := [one for one in (tab.findChildren(QAbstractButton) if tab else ()) if one.isVisible()]:
            QTest.mouseClick(chance.choice(buttons), LEFT)

    def write_a_file():
        command, name = chance.choice([("run_report", "run.html"), ("report", "all.xlsx"), ("export_model", "model")])
        dialogs.path = tmp_path / name
        menus[command].trigger()

    def predict():
        dialogs.path = tmp_path / "rows.csv"
        dialogs.path.write_text("x1,x2,x,y\n1,2,3,4\n0,1,2,3\n")
        menus["predict"].trigger()

    def change_project():
        if saved and chance.random() < 0.6:
            driver.window.open(chance.choice(saved))
        elif menus["save"].isEnabled():
            dialogs.path = tmp_path / f"{len(saved)}.workbench"
            saved.append(dialogs.path)
            menus["save"].trigger()

    def wait_for_the_training():
        if space.training.makes == "run":
            driver.wait_until(lambda: not space.training.is_busy)
        else:
            menus["stop"].trigger()

    weights = {
        lambda: menus[chance.choice(COMMANDS)].trigger(): 12,
        lambda: menus[chance.choice(TABS)].trigger(): 6,
        lambda: space.draft.origin and space.training.study(chance.choice(STUDIES)): 1,
        press_something_on_the_tab: 6,
        select_runs: 4,
        wait_for_the_training: 3,
        type_a_setting: 2,
        open_data: 1.5,
        write_a_file: 0.7,
        predict: 0.7,
        change_project: 0.5,
        lambda: menus[chance.choice(["dark", "light"])].trigger(): 0.3,
    }
    open_data()
    runs_seen = set()
    for action in chance.choices(list(weights), list(weights.values()), k=STEPS):
        action()
        pause(chance.choice([0, 0, 0.01, 0.03]))
        check_that_each_view_shows_the_selected_run(driver)
        runs_seen.add(driver.run and (driver.run.number, driver.run.created))
    assert len(runs_seen) > 4

    menus["train"].trigger()
    assert driver.close()
    for path in saved:
        with Project(path) as project:
            assert all(project.run(row.number) for row in project.runs())
