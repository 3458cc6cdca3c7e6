import json
import shlex
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest

from tests.making import line, plane
from workbench.cli import commands, main
from workbench.project import Project

QUICK = "--hidden 16 --epochs 15 --learning-rate 0.01"


@pytest.fixture
def workbench(tmp_path, monkeypatch, capfd):
    """Runs a command line in a folder that holds churn.csv, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    line().rename(columns={"x0": "[bold]spend"}).to_csv("churn.csv", index=False)

    def run(words):
        monkeypatch.setattr(sys, "argv", ["workbench", *shlex.split(words)])
        capfd.readouterr()
        return main(), *capfd.readouterr()

    return run


@pytest.fixture
def as_json(workbench):
    def run(words):
        status, out, errors = workbench(f"{words} --json")
        assert (status, errors) == (0, "")
        return json.loads(out)

    return run


def test_inspect(as_json, workbench):
    seen = as_json("inspect churn.csv --target 5")
    assert (seen["rows"], seen["task"]) == (300, "binary")
    assert [(one["name"], one["kind"], one["role"], one["missing"]) for one in seen["columns"]][::4] == [
        ("[bold]spend", "number", "feature", 0),
        ("y", "category", "target", 0),
    ]
    assert "task" not in as_json("inspect churn.csv")
    assert "[bold]spend" in workbench("inspect churn.csv")[1]


def test_train_prints_the_fixed_keys(as_json):
    run = as_json(f"train churn.csv --target y {QUICK} --no-early-stopping")
    assert (run["run"], run["task"], run["parameters"], run["epochs"]) == (1, "binary", 97, 15)
    assert run["rows"] == {"train": 180, "validation": 60, "test": 60}
    (no, _), (_, yes) = run["validation"]["confusion_matrix"]
    assert run["validation"]["accuracy"] == pytest.approx((no + yes) / 60)
    assert {"loss", "precision", "recall", "f1"} <= run["train"].keys()
    assert "test" not in run
    plane().to_csv("price.csv", index=False)
    assert as_json(f"train price.csv {QUICK}")["validation"]["r2"] > 0.7


def test_the_printed_command_and_the_exported_settings_replay_a_run_exactly(as_json):
    run = as_json(f"train churn.csv {QUICK} --dropout 0.2 --seed 5 --project p.workbench")
    as_json("export p.workbench --out model")
    for words in (run["command"].removeprefix("workbench "), "train churn.csv --config model/settings.toml"):
        assert as_json(words)["validation"] == run["validation"]


def test_a_whole_job(as_json, workbench, tmp_path):
    line(800).to_csv("churn.csv", index=False)
    start = f"churn.csv {QUICK} --project p.workbench"
    assert as_json(f"train {start} --l2 3 --report first.html")["verdict"]["label"].startswith("high_bias")
    fixed = as_json("fix p.workbench --minutes 0.08")
    assert fixed["remedies"][0]["helped"]
    assert fixed["remedies"][0]["interval"][0] > 0
    assert as_json(f"compare p.workbench 1 {fixed['best_run']}")["gain"] > 0.1
    assert len(as_json(f"cv {start} --folds 3")["folds"]) == 3
    assert as_json(f"search {start} --grid l2=3,0 --grid dropout=0,0.3 --folds 2")["trials"][0]["settings"]["l2"] == 0
    assert len(as_json(f"search {start} --random 3 --over l2=1e-5..1 --folds 2")["trials"]) == 3
    assert as_json(f"curve {start} --over l2=0,3 --folds 2")["best"] == {"l2": 0}
    assert [one["factor"] for one in as_json(f"curve {start} --over rows --folds 2")["projections"]] == [2, 10]
    bagged = as_json(f"ensemble {start} --members 2")["run"]
    assert as_json("edit p.workbench --threshold 0.4 --name Bagged")["threshold"] == 0.4
    final = as_json("finalize p.workbench")
    assert (final["source_run"], final["looks"], final["test"]["accuracy"] > 0.7) == (bagged, 1, True)
    assert as_json("predict p.workbench churn.csv --out scored.csv")["run"] == final["run"]
    assert list(pd.read_csv("scored.csv").columns[5:8]) == ["prediction", "probability_no", "probability_yes"]
    assert as_json("rank p.workbench --top 5 --out top.xlsx")["rows"] == 5
    assert all(layer["passed"] for layer in as_json("gradients p.workbench --run 1")["layers"])

    readable = {
        "runs": "Bagged",
        "show": "on the test set",
        "show --run 1": "High bias",
        "compare 1 2": "better",
        "report --out r.pdf": "Wrote",
    }
    readable |= {f"show --study {number}": "churn.csv" for number in range(1, 8)}
    for words, expected in readable.items():
        command, _, rest = words.partition(" ")
        status, out, _ = workbench(f"{command} p.workbench {rest}")
        assert (status, expected in out) == (0, True), words
    assert "High bias" in (tmp_path / "first.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train churn.csv --dropout 15", "For 15%, use 0.15."),
        ("train churn.csv --target z", "has no column 'z'"),
        ("train churn.csv --dropuot 0.1", "Did you mean --dropout?"),
        ("train absent.csv", "no file or sample named absent.csv"),
        ("train churn.csv --split 100/0/0", "validation"),
        ("train churn.csv --report r.docx", ".html"),
        ("train churn.csv --project churn.csv", "not a workbench project"),
        ("train churn.csv --project nowhere/p.workbench", "Can't write"),
        ("search churn.csv", "--grid"),
        ("trian churn.csv", "Did you mean train?"),
        ("runs absent.workbench", "no project at"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(workbench, words, message):
    status, out, errors = workbench(words)
    assert (status, out, errors.count("\n")) == (2, "", 1)
    assert message in errors


def test_an_output_never_replaces_an_input(workbench, tmp_path):
    workbench(f"train churn.csv {QUICK} --project p.workbench")
    before = (tmp_path / "churn.csv").read_bytes()
    assert workbench("predict p.workbench churn.csv --out churn.csv")[0] == 2
    assert workbench("rank p.workbench --out churn.csv")[0] == 2
    assert (tmp_path / "churn.csv").read_bytes() == before


def test_a_bug_goes_to_the_log_and_not_to_the_user(workbench, monkeypatch, user_folder):
    monkeypatch.setattr(commands, "inspect", lambda *_: 1 / 0)
    status, _, errors = workbench("inspect churn.csv")
    assert (status, "Traceback" in errors) == (1, False)
    assert "Traceback" in (user_folder / "workbench.log").read_text()


def test_help_loads_neither_tensorflow_nor_qt():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "workbench", "train", "--help"], capture_output=True, text=True
    )
    assert "--batch-norm" in done.stdout
    assert [name for name in ("tensorflow", "PySide6", "pandas") if name in done.stderr] == []


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_keeps_the_trials_so_far_and_exits_130(tmp_path):
    path = tmp_path / "p.workbench"
    words = ["search", "moons", "--random", "5000", "--over", "l2=1e-9..1", *QUICK.split(), "--project", path]
    process = subprocess.Popen(
        [sys.executable, "-m", "workbench", *words], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    )
    while process.poll() is None:
        time.sleep(0.1)
        if path.exists():
            with Project(path) as project:
                if project.studies() and project.study(1).trials:
                    process.send_signal(signal.SIGINT)
                    break
    _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (130, "")
    with Project(path) as project:
        assert project.study(1).status == "stopped"


STUCK_WHILE_WRITING = """
import pathlib, signal, time
from workbench.cli.watching import watched
from workbench.progress import Progress
from workbench.resources import writing

with watched(Progress()), writing(pathlib.Path("report.html")) as scratch:
    scratch.write_text("half")
    signal.raise_signal(signal.SIGINT)
    time.sleep(600)
"""


def test_ctrl_c_leaves_a_job_that_cannot_stop_and_no_half_written_file(tmp_path):
    (report := tmp_path / "report.html").write_text("whole")
    done = subprocess.run(
        [sys.executable, "-c", STUCK_WHILE_WRITING], cwd=tmp_path, capture_output=True, text=True, timeout=60
    )
    assert (done.returncode, done.stderr) == (130, "Stopped.\n")
    assert (list(tmp_path.iterdir()), report.read_text()) == ([report], "whole")
