"""Every feature through the Python API, the window and the command line, on the same files and settings."""

import os
import tempfile
from collections import namedtuple
from pathlib import Path

import numpy as np
import pandas as pd

import workbench
from tests.benchmarks.timing import command, in_new_process, seconds, table, timed
from workbench.settings import StudyPlan
from workbench.settings.text import as_flags
from workbench.training import runtime

SIZES = (200, 50_000, 1_000_000)
SETTINGS = {"target": "y", "epochs": 3, "early_stopping": False}
DATA, PROJECT = "data.csv", "p.workbench"

# `api` takes the project; `window` takes the workspace, whose run 1 is on show.
Feature = namedtuple("Feature", "words api window")


def study(words, kind, **options):
    return Feature(
        f"{words} {DATA} {as_flags(SETTINGS)} --project {PROJECT}",
        lambda project: project.run(1).study(kind, **options),
        lambda space: space.training.study(StudyPlan(kind=kind, **options)),
    )


TRAIN = Feature(
    f"train {DATA} {as_flags(SETTINGS)} --project {PROJECT}",
    lambda project: project.train(DATA, **SETTINGS),
    lambda space: space.training.train(),
)
FEATURES = {
    "Open and audit": Feature(
        f"inspect {DATA} --target y",
        lambda _: workbench.inspect(DATA, target="y"),
        lambda space: space.open(DATA, workbench.Settings(**SETTINGS)),
    ),
    "Train": TRAIN,
    "Train again": TRAIN,
    "Compare": Feature(f"compare {PROJECT} 1 2", lambda project: project.compare(1, 2), lambda s: s.go_to("Compare")),
    "Cross-validate, 3 folds": study("cv --folds 3", "cv", folds=3),
    "Search, 3 settings": study("search --grid l2=0,1e-4,1e-2", "search", space={"l2": "0,1e-4,1e-2"}),
    "Learning curve": study("curve --over rows", "learning_curve"),
    "Bag 3 networks": study("ensemble --members 3", "ensemble", resamples=3),
    "Try fixes for 12 s": Feature(
        f"fix {PROJECT} --run 1 --minutes 0.2",
        lambda project: project.run(1).fix(minutes=0.2),
        lambda space: space.training.try_fixes(1, StudyPlan(minutes=0.2)),
    ),
    "Final test": Feature(
        f"finalize {PROJECT} --run 1", lambda project: project.run(1).finalize(), lambda s: s.training.final_test(1)
    ),
    "Predict the file": Feature(
        f"predict {PROJECT} {DATA} --run 1 --out scored.csv",
        lambda project: project.run(1).predict(DATA),
        lambda space: space.predicting.start(DATA, space.ledger.run),
    ),
    "Report on everything": Feature(
        f"report {PROJECT} --out all.html",
        lambda project: project.report("all.html"),
        lambda space: space.outputs.report(Path("all.html"), None),
    ),
    "Export the model": Feature(
        f"export {PROJECT} --run 1 --out model",
        lambda project: project.run(1).export("model"),
        lambda space: space.outputs.model(Path("model"), space.ledger.run),
    ),
}


def mixed_table(rows):
    random = np.random.default_rng(1)
    frame = table(rows, 16, seed=1)
    return frame.assign(
        x15=frame.x15.mask(random.random(rows) < 0.1),
        region=random.choice(["north", "south", "east", "west"], rows),
        shop=np.char.add("shop ", random.zipf(1.5, rows).clip(0, 999).astype(str)),
        joined=pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(1000, size=rows), "D"),
    )


def by_api():
    runtime.load()
    with workbench.open_project("api.workbench", create=True) as project:
        return [timed(lambda one=one: one.api(project))[0] for one in FEATURES.values()]


def by_window():
    from tests.ui.driver import Driver

    driver, times = Driver(), []
    driver.settle()
    for one in FEATURES.values():
        if driver.space.ledger.contents.runs:
            driver.select_runs(1)
        times.append(timed(lambda one=one: (one.window(driver.space), driver.settle()))[0])
    driver.close()
    return times


def measure():
    os.environ["QT_QPA_PLATFORM"], start = "offscreen", Path.cwd()
    for rows in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["WORKBENCH_HOME"] = folder
            os.chdir(folder)
            mixed_table(rows).to_csv(DATA, index=False)
            faces = (
                in_new_process(by_api),
                in_new_process(by_window),
                [command(*one.words.split()) for one in FEATURES.values()],
            )
            os.chdir(start)
        for name, *times in zip(FEATURES, *faces, strict=True):
            yield f"{name}, {rows:,} rows", "API, window, command", ", ".join(map(seconds, times))
