import random
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from tests.making import line, plane, run_on, study_on
from workbench.cli.as_json import plain
from workbench.data.source import load_source
from workbench.errors import WorkbenchError
from workbench.experiments.derived_runs import average_runs, open_trial
from workbench.experiments.final import finalize
from workbench.experiments.prediction import predict
from workbench.experiments.stored import check_gradients, dataset_of
from workbench.experiments.versions import newer_version, what_differs
from workbench.progress import Progress
from workbench.project import Project

FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1.workbench"


@pytest.fixture
def path(tmp_path):
    with Project(tmp_path / "p.workbench", create=True) as project:
        run_on(line(), project)
    return project.path


def test_every_kind_of_run_and_study_comes_back_the_same(path):
    with Project(path) as project:
        runs = [
            run_on(line(), project, members=2),
            average_runs(project, [1, 2], Progress()),
            finalize(project, 2, Progress()),
            check_gradients(project, 1, Progress()),
            run_on(plane(), project, order_by="x3"),
            run_on(plane(), project, learning_rate=1e6, optimizer="sgd", engine="graph"),
            run_on("blobs", project, engine="graph", epochs=2),
        ]
        plans = [
            {"kind": "cv"},
            {"kind": "search", "space": {"hidden": "16,none"}},
            {"kind": "learning_curve"},
            {"kind": "ensemble"},
        ]
        studies = [study_on(line(), plan, project) for plan in plans]
        runs.append(open_trial(project, 1, studies[0].trials[0].key, Progress()))
    with Project(path) as project:
        assert [plain(project.run(run.number)) for run in runs] == plain(runs)
        assert [plain(project.study(study.number)) for study in studies] == plain(studies)


def test_the_format_1_fixture_opens_whole(tmp_path):
    with Project(Path(shutil.copy(FORMAT_1, tmp_path))) as project:
        runs, studies = (
            [project.run(row.number) for row in project.runs()],
            [project.study(row.number) for row in project.studies()],
        )
        assert [study.plan.kind for study in studies] == ["cv", "search", "fixes"]
        assert all(project.trial(study.number, trial.key) for study in studies for trial in study.trials)
        assert (runs[0].name, runs[0].notes, runs[-1].final.looks) == ("First", "备注", 1)
        scored = runs[0].assessment.validation.predictions
        again = predict(project, 1, "penguins", Progress()).frame.filter(like="probability_").to_numpy()
        np.testing.assert_allclose(again[scored.rows], scored.output, atol=1e-4)


def test_it_reopens_without_the_source_and_browsing_loads_no_tensorflow(tmp_path):
    line().to_csv(source := tmp_path / "data.csv", index=False)
    with Project(path := tmp_path / "p.workbench", create=True) as project:
        run_on(source, project)
    source.unlink()
    script = (
        "import sys, workbench; run = workbench.open_project(sys.argv[1]).run(); print(len(run.ranked()), "
        "'tensorflow' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script, path], capture_output=True, text=True).stdout == "60 False\n"


TRAIN_FOREVER = """
import sys, workbench
project = workbench.open_project(sys.argv[1])
while True:
    print(project.train("moons", hidden="none", epochs=1, engine="graph").number, flush=True)
"""


def test_killing_the_process_loses_no_finished_run(path):
    moments = random.Random(0)
    workers = [
        subprocess.Popen([sys.executable, "-c", TRAIN_FOREVER, path], stdout=subprocess.PIPE, text=True)
        for _ in range(3)
    ]
    finished = [1, *(int(worker.stdout.readline()) for worker in workers)]
    for worker in workers:  # all three write to the one file, as several windows would
        time.sleep(moments.uniform(0.1, 0.5))
        worker.kill()
        finished += map(int, worker.communicate()[0].split())
    with Project(path) as project:
        assert len(set(finished)) == len(finished)
        assert all(project.run(number).history.epochs for number in finished)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.mark.parametrize("pragma", ["max_page_count = 1", "query_only = ON"], ids=["full disk", "read-only"])
def test_a_file_that_takes_no_more_loses_nothing(path, pragma, user_folder):
    before = path.read_bytes()
    with Project(path) as project:
        project._database.query(f"PRAGMA {pragma}")
        run_on(line(3000), project)
        assert user_folder in project.path.parents
        assert "Nothing is lost" in project.notice
    assert path.read_bytes() == before
    with Project(project.path) as rescued:
        assert [row.number for row in rescued.runs()] == [1, 2]


def newer(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def foreign(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as database:
        database.execute("CREATE TABLE runs (x)")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (newer, "newer workbench"),
        (foreign, "not a workbench project"),
        (lambda path: path.write_text("a,b\n1,2\n" * 100), "not a workbench project"),
        (lambda path: path.write_bytes(b""), "not a workbench project"),
        (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-10]), "damaged"),
    ],
)
def test_a_newer_foreign_or_truncated_file_is_refused_and_left_alone(path, damage, words):
    damage(path)
    before = path.read_bytes()
    with pytest.raises(WorkbenchError, match=words):
        Project(path, create=True)
    assert path.read_bytes() == before


def test_flipped_bytes_give_a_message_or_nothing(path):
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(60):
        damaged = bytearray(whole)
        for _ in range(4):
            damaged[chance.randrange(len(whole))] ^= 0xFF
        path.write_bytes(damaged)
        try:
            with Project(path) as project:
                project.runs()
                dataset_of(project, project.run())
        except WorkbenchError:
            refused += 1
    assert refused > 10


def test_names_pins_and_undoing_a_deletion(path):
    with Project(path) as project:
        project.update_run(1, name="<b>", notes="mine")
        project.pin(1)
        run_on(line(), project, l2=0.5)
        assert (project.current, project.runs()[1].change[:2]) == (1, "L2")
        deleted = project.delete_run(1)
        assert project.current == 2
        project.add_run(deleted, make_current=False)
        assert [(row.number, row.name, row.notes) for row in project.runs()] == [(1, "<b>", "mine"), (2, "", "")]


def test_unnamed_work_waits_in_the_user_s_folder_until_it_is_saved(tmp_path, user_folder):
    with Project.unnamed() as project:
        run_on(line(), project)
        assert list(user_folder.rglob("*.workbench")) == [project.path]
        project.save_as(tmp_path / "named.workbench")
        assert (project.is_named, list(user_folder.rglob("*.workbench")), len(project.runs())) == (True, [], 1)


def test_a_changed_source_is_described_and_old_runs_keep_their_data(tmp_path):
    line().to_csv(source := tmp_path / "data.csv", index=False)
    old = run_on(source, project := Project())
    stored = project.source(old.snapshot)
    assert newer_version(stored, old.settings) is None
    line(310).iloc[5:].assign(y=line().y).dropna().assign(extra=1).to_csv(source, index=False)
    assert what_differs(stored, load_source(source, old.settings)) == [
        "295 rows unchanged, 0 new or edited, and 5 gone or edited.",
        "New columns: extra.",
    ]
    assert run_on(source, project, target="y").change.startswith("new version of the data")
    assert len(dataset_of(project, old).y) == 300


def test_a_closed_project_is_not_called_damaged(tmp_path):
    (project := Project(tmp_path / "done.workbench", create=True)).close()
    with pytest.raises(WorkbenchError, match="has been closed"):
        project.runs()
