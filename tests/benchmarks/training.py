import numpy as np

from tests.benchmarks.timing import in_new_process, keras_epoch, keras_fit, our_epoch, ratio, table, timed
from tests.making import dataset_from
from workbench.experiments import run
from workbench.progress import Progress
from workbench.project import Project
from workbench.settings import Settings
from workbench.training import runtime

TABULAR = Settings(
    hidden=(64, 64), batch_norm=True, dropout=0.2, l2=0, batch_size=32, early_stopping=False, schedule="constant"
)


def trained_on(rows, columns):
    return dataset_from(table(rows * 5 // 4, columns), split="80/20")


def whole_run(dataset, settings):
    runtime.load()
    real, probing = run._probes, []

    def clocked(*arguments):
        took, probes = timed(lambda: real(*arguments))
        probing.append(took)
        return probes

    run._probes = clocked
    return timed(lambda: run.train(dataset, settings, Project(), Progress()))[0], probing[0]


def measure():
    small, large = trained_on(600, 30), trained_on(30_000, 100)
    yield (
        "600 × 30, per epoch",
        "25× `fit`",
        ratio(keras_epoch(small, TABULAR.changed(epochs=30)), our_epoch(small, TABULAR.changed(epochs=500))),
    )
    whole = small, TABULAR.changed(epochs=200)
    theirs, (ours, probing) = np.ptp(in_new_process(keras_fit, *whole)), in_new_process(whole_run, *whole)
    yield "600 × 30, a whole run of 200 epochs with compiling and verdict", "5×", ratio(theirs, ours)
    yield "Health probes' share of that run", "under 5%", f"{probing / ours:.1%}"
    yield (
        "30,000 × 100, per epoch",
        "12×",
        ratio(keras_epoch(large, TABULAR.changed(epochs=5)), our_epoch(large, TABULAR.changed(epochs=20))),
    )
    mnist, dense = dataset_from("mnist"), TABULAR.changed(hidden=(256, 128), batch_norm=False, batch_size=128, epochs=6)
    yield "MNIST 256-128, per epoch", "2.5×", ratio(keras_epoch(mnist, dense), our_epoch(mnist, dense))
