import psutil

import workbench
from tests.benchmarks.timing import in_new_process, table


def megabytes():
    return psutil.Process().memory_info().rss / 2**20


def growth(before, after):
    return f"{after / before - 1:+.1%} ({before:,.0f} to {after:,.0f} MB)"


def trials():
    run, sizes = workbench.train(table(600, 30), epochs=100), []
    for combinations in (10, 100):
        run.study(
            "search", sampler="random", trials=combinations, folds=5, space={"l2": "1e-6..1", "dropout": "0..0.5"}
        )
        sizes.append(megabytes())
    return growth(*sizes)


def architectures():
    project, frame = workbench.Project(), table(200, 10)
    for units in range(1, 401):
        project.train(frame, hidden=(units, 8), epochs=3)
    return f"{megabytes():,.0f} MB"


def trainings():
    project, frame, sizes = workbench.Project(), table(600, 30), []
    for seed in range(200):
        project.train(frame, seed=seed, epochs=30)
        sizes.append(megabytes())
    return growth(sizes[19], sizes[-1])


def measure():
    yield "Memory after 500 trials, against 50", "within 15%", in_new_process(trials)
    yield "400 architectures in one process", "no crash, under 3 GB", in_new_process(architectures)
    yield "Memory after 200 trainings, against 20", "flat", in_new_process(trainings)
