import tempfile
from dataclasses import replace
from pathlib import Path

import workbench
from tests.benchmarks import timing
from tests.benchmarks.timing import seconds, table, timed
from workbench.project import Project


def command(*words):
    return seconds(timing.command(*words))


def measure():
    with tempfile.TemporaryDirectory() as folder:
        path, data = Path(folder, "many.workbench"), Path(folder, "data.csv")
        table(5000, 20).to_csv(data, index=False)
        yield "`workbench --help`", "no TensorFlow or Qt", command("--help")
        yield "`workbench inspect`, 5,000 rows", "", command("inspect", data)
        yield (
            "`workbench train`, 5,000 rows, loading TensorFlow included",
            "",
            command("train", data, "--project", path),
        )
        for kind in ("html", "pdf", "xlsx"):
            yield (
                f"`workbench report`, one run as {kind}",
                "under 3 s",
                command("report", path, "--run", 1, "--out", Path(folder, f"r.{kind}")),
            )
        with workbench.open_project(path) as project:
            run = project.run().record
            for _ in range(499):
                project.store.add_run(replace(run, number=0))

        def browse():
            with Project(path) as opened:
                return opened.runs(), opened.run()

        yield "Open a project of 500 runs, list them and load one", "under 1 s", seconds(timed(browse)[0])
        yield "`workbench runs` on it", "", command("runs", path)
        yield "`workbench report` on all of it", "", command("report", path, "--out", Path(folder, "all.html"))
