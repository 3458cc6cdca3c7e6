"""Try fixes from deliberately bad starts, on problems whose best possible error is known, judged on fresh rows."""

import sys
import threading
import time
from itertools import cycle, islice

import numpy as np
import pandas as pd

import workbench
from tests.benchmarks.timing import in_new_process, seconds
from workbench.experiments.studies import fix_run
from workbench.progress import Progress
from workbench.settings import StudyPlan

# name: (columns, the rule, the best possible error)
PROBLEMS = {
    "tilted plane": (10, lambda x: x[:, :4].sum(axis=1) > 0, 0.15),
    "quadrants": (6, lambda x: x[:, 0] * x[:, 1] > 0, 0.05),
    "three bowls": (5, lambda x: np.digitize((x[:, :2] ** 2).sum(axis=1), [0.8, 2.2]), 0.1),
    "ripple": (6, lambda x: np.cos(2 * x[:, 0]) + 0.6 * x[:, 1] * x[:, 2], 0.15),
}
PLAIN = {"hidden": (32, 32), "l2": 0, "dropout": 0, "epochs": 60, "learning_rate": 3e-3, "early_stopping": False}
STARTS = {
    "too small": {"hidden": (1,)},
    "over-regularized": {"l2": 1},
    "memorizing": {"hidden": (128, 128), "epochs": 250},
    "rate too high": {"learning_rate": 3},
    "rate too low": {"learning_rate": 1e-6},
    "deep sigmoids": {"hidden": (16,) * 8, "activation": "sigmoid"},
    "zero initializer": {"initializer": "zeros"},
}
WORTH_CLOSING = 0.03  # a start nearer than this to the best possible error has nothing to fix


def sample(problem, rows, random):
    columns, rule, noise = PROBLEMS[problem]
    x = random.normal(size=(rows, columns))
    if (y := rule(x)).dtype.kind == "f":
        y = y + random.normal(size=rows) * y.std() * np.sqrt(noise / (1 - noise))
    else:
        classes = int(y.max()) + 1
        y = np.char.add(
            "c", ((y + random.integers(1, classes, rows) * (random.random(rows) < noise)) % classes).astype(str)
        )
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def error(run, fresh):
    said = run.predict(fresh.drop(columns="y")).prediction
    return ((said - fresh.y) ** 2).mean() / fresh.y.var() if fresh.y.dtype.kind == "f" else (said != fresh.y).mean()


def one_start(problem, start, seed):
    random = np.random.default_rng(seed)
    run, fresh = (
        workbench.train(sample(problem, 1000, random), **PLAIN | STARTS[start]),
        sample(problem, 20_000, random),
    )
    progress, began, answered = Progress(), time.perf_counter(), []

    def watch():
        while not getattr(progress.partial, "remedies", ()):
            time.sleep(0.02)
        answered.append(time.perf_counter() - began)

    threading.Thread(target=watch, daemon=True).start()
    study = fix_run(run.project.store, None, StudyPlan(), progress)
    took, before, after = time.perf_counter() - began, error(run, fresh), error(run.project.run(study.best_run), fresh)
    steps = [step.remedy.name for step in study.trail]
    print(f"{problem}, {start}: {before:.3f} to {after:.3f} in {took:.0f} s by {steps}", file=sys.stderr)
    return before - PROBLEMS[problem][2], after - PROBLEMS[problem][2], answered[0], took


def measure():
    cases = enumerate(islice(zip(cycle(PROBLEMS), cycle(STARTS)), 2 * len(STARTS)))
    before, after, first, whole = np.array([in_new_process(one_start, *case, seed) for seed, case in cases]).T
    closed = (after <= before / 2)[before > WORTH_CLOSING]
    yield "Bad starts that end at least halfway to the best possible error", "80%", f"{closed.sum()} of {len(closed)}"
    yield "Bad starts that end over a point worse", "under 2%", f"{(after > before + 0.01).sum()} of {len(after)}"
    yield (
        "First answer on 1,000 rows",
        "within 5 s",
        f"median {seconds(np.median(first))}, longest {seconds(first.max())}",
    )
    yield "The whole of it", "under 30 s", f"median {seconds(np.median(whole))}, longest {seconds(whole.max())}"
