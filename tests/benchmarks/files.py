import tempfile
import threading
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

import workbench
from tests.benchmarks.timing import in_new_process, seconds, table, timed
from workbench.experiments.prediction import predict
from workbench.progress import Progress
from workbench.report import write_table


def export(rows):
    """40 measurements, 5 counts, 4 categories and a target."""
    random = np.random.default_rng(0)
    counts = {f"n{n}": random.poisson(20, rows) for n in range(5)}
    kinds = {f"k{n}": random.choice(["north", "south", "east", "west"], rows) for n in range(4)}
    return table(rows, 40).assign(**counts, **kinds)


def plain_reading(path):
    return timed(lambda: pd.read_csv(path))[0]


def open_and_audit(path):
    inspect, process, done, peak = workbench.inspect, psutil.Process(), threading.Event(), []

    def watch():
        while not done.wait(0.02):
            peak.append(process.memory_info().rss)

    before = process.memory_info().rss
    threading.Thread(target=watch).start()
    took = timed(lambda: inspect(path, target="y"))[0]
    done.set()
    return took, max(peak) - before


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path, tenth, out = Path(folder, "large.csv"), Path(folder, "tenth.csv"), Path(folder, "out.csv")
        export(1_000_000).to_csv(path, index=False)
        export(100_000).to_csv(tenth, index=False)
        reading, frame = in_new_process(plain_reading, path), pd.read_csv(path)
        ours, peak = in_new_process(open_and_audit, path)
        yield "Open and audit a million rows × 50", f"2 × `read_csv` + 2 s = {seconds(2 * reading + 2)}", seconds(ours)
        yield "Its peak memory, over the table's own 8 bytes a cell", "under 4×", f"{peak / (8 * frame.size):.1f}×"
        yield (
            "Its time, over that of a tenth of the rows",
            "about 10× at most",
            f"{ours / in_new_process(open_and_audit, tenth)[0]:.1f}×",
        )

        peer = reading + timed(lambda: frame.to_csv(out, index=False))[0]
        project = workbench.train(export(5000), target="y", epochs=3).project.store
        took = timed(lambda: write_table(predict(project, None, path, Progress()).frame, out))[0]
        yield (
            "Predict a million rows, over pandas reading and writing them",
            "at most 2×",
            f"{took / peer:.2f}× ({seconds(took)} against {seconds(peer)})",
        )
