import tempfile
from pathlib import Path

import workbench
from tests.benchmarks.memory import megabytes
from tests.benchmarks.timing import in_new_process, seconds, table, timed
from workbench.training import runtime

SIZES = {
    "rows": ((5000, 20, 2, 10), (50_000, 20, 2, 10)),
    "rows, further": ((100_000, 20, 2, 10), (1_000_000, 20, 2, 10)),
    "columns": ((2000, 500, 2, 10), (2000, 5000, 2, 10)),
    "classes": ((20_000, 20, 20, 10), (20_000, 20, 200, 10)),
    "epochs": ((200, 20, 2, 500), (200, 20, 2, 5000)),
}


def whole_job(rows, columns, classes, epochs):
    """From a CSV to a report, with TensorFlow loaded."""
    runtime.load()
    with tempfile.TemporaryDirectory() as folder:
        table(rows, columns, classes).to_csv(data := Path(folder, "data.csv"), index=False)
        before = megabytes()
        training, run = timed(
            lambda: workbench.train(data, project=Path(folder, "p.workbench"), epochs=epochs, early_stopping=False)
        )
        reporting, _ = timed(lambda: run.report(Path(folder, "report.html")))
        return training, reporting, megabytes() - before


def measure():
    for name, sizes in SIZES.items():
        small, large = (in_new_process(whole_job, *size) for size in sizes)
        figures = (
            f"train {seconds(small[0])} to {seconds(large[0])}; report {seconds(small[1])} to {seconds(large[1])}; "
            f"{small[2]:,.0f} to {large[2]:,.0f} MB"
        )
        yield (
            "Ten times the {}, to {:,} rows × {:,}, {} classes, {:,} epochs".format(name.split(",")[0], *sizes[1]),
            "10× at most",
            figures,
        )
