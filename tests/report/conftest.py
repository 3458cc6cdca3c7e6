from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from workbench.data.prepare import prepare
from workbench.data.source import load_source
from workbench.experiments import final, stored, studies
from workbench.experiments.run import train
from workbench.progress import Progress
from workbench.project import Project
from workbench.settings import Settings, StudyPlan

QUICK = Settings(hidden=(8,), epochs=6, engine="graph", learning_rate=0.02, early_stopping=False)


@pytest.fixture(scope="session")
def made(tmp_path_factory):
    """A project of real runs, whose names would do harm if they weren't kept as text."""
    folder, random = tmp_path_factory.mktemp("reported"), np.random.default_rng(0)
    x, y = random.normal(size=(2, 300))
    labels = np.where(x + y + 0.5 * random.normal(size=300) > 0.4, "<script>alert(1)</script>", "=1+1")
    pd.DataFrame({"客户年龄": x, "<b>y</b>": y, "kind": labels}).to_csv(data := folder / "data.csv", index=False)
    project, settings = Project(folder / "made.workbench", create=True), QUICK.changed(target="kind")
    dataset = prepare(load_source(data, settings), settings)

    def study(**plan):
        return studies.run_study(dataset, settings, StudyPlan(folds=2, **plan), project, Progress())

    def run_on(source, **changes):
        own = QUICK.changed(changes)
        return train(prepare(load_source(source, own), own), own, project, Progress())

    weak = run_on(data, target="kind", learning_rate=1e-6)
    fixes = studies.fix_run(project, weak.number, StudyPlan(minutes=0.05), Progress())
    tested = run_on(data, target="kind")
    stored.rejudge(project, tested.number, threshold=0.4)
    np.savez(folder / "images.npz", x_train=random.integers(0, 255, (60, 8, 8), np.uint8), y_train=np.arange(60) % 3)
    made = SimpleNamespace(
        project=project,
        data=data,
        weak=weak,
        tested=project.run(tested.number),
        studies={
            "fixes": fixes,
            "cv": study(kind="cv"),
            "search": study(kind="search", space={"l2": "0,0.1", "dropout": "0,0.2"}),
            "validation_curve": study(kind="validation_curve", space={"l2": "0,1"}, decompose=True, resamples=2),
            "learning_curve": study(kind="learning_curve"),
            "ensemble": study(kind="ensemble", resamples=2),
        },
        regression=run_on("curve"),
        diverged=run_on("curve", optimizer="sgd", learning_rate=1e5),
        images=run_on(folder / "images.npz"),
        final=final.finalize(project, tested.number, Progress()),
    )
    project.set_current(tested.number)
    yield made
    project.close()
