"""Small data and quick runs for the tests."""

import numpy as np
import pandas as pd

from workbench.data.prepare import prepare
from workbench.data.source import load_source
from workbench.experiments.run import train
from workbench.experiments.studies import run_study
from workbench.progress import Progress
from workbench.project import Project
from workbench.settings import Settings, StudyPlan

# One small shape, so that most tests share one compiled loop.
QUICK = {"hidden": (16,), "epochs": 15, "learning_rate": 0.01, "batch_size": 32, "early_stopping": False}


def line(rows=300, noise=0.1, features=4, seed=0):
    """Two classes parted by a plane, with a share of the labels flipped."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, features)).round(4)
    flipped = (x[:, 0] + x[:, 1] > 0) ^ (random.random(rows) < noise)
    return pd.DataFrame(x).add_prefix("x").assign(y=np.where(flipped, "yes", "no"))


def plane(rows=300, noise=0.5, seed=0):
    frame = line(rows, seed=seed)
    return frame.assign(y=1000 + 100 * (frame.x0 + frame.x1 + np.random.default_rng(seed + 1).normal(0, noise, rows)))


def dataset_from(data, **changes):
    settings = Settings(**changes)
    return prepare(load_source(data, settings), settings)


def run_on(data, project=None, progress=None, **changes):
    dataset = dataset_from(data, **QUICK | changes)
    return train(dataset, dataset.settings, project or Project(), progress or Progress())


def study_on(data, plan, project=None, progress=None, executor=None, **changes):
    dataset = dataset_from(data, **QUICK | changes)
    return run_study(
        dataset, dataset.settings, StudyPlan(**plan), project or Project(), progress or Progress(), executor
    )


def codes(findings):
    return {finding.code for finding in findings}
