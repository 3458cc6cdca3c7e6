import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from tests.making import line, plane, run_on
from workbench.errors import WorkbenchError
from workbench.experiments.hand_off import export_model
from workbench.experiments.prediction import predict, ranked_list
from workbench.experiments.stored import slice_surface
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import Part


def customers(rows=300, seed=0):
    frame = line(rows, features=2, seed=seed)
    random = np.random.default_rng(seed)
    joined = pd.Timestamp("2021-01-01") + pd.to_timedelta(random.integers(0, 300, rows), "D")
    return frame.assign(
        id=[f"C{seed}-{row:04}" for row in range(rows)],
        code=random.choice(["007", "07", "7"], rows),
        joined=joined.strftime("%d/%m/%Y"),
    ).mask((frame.index % 17 == 5)[:, None] & (np.arange(6) == 1))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    customers().to_csv(path := tmp_path_factory.mktemp("data") / "customers.csv", index=False)
    project = Project()
    run_on(path, project, target="y", rename={"x0": "spend"}, derive=("spend*x1",))
    return project


def predicted(project, frame, path):
    frame.to_csv(path, index=False)
    return predict(project, 1, path, Progress())


def test_columns_match_by_name_and_one_row_scores_as_in_a_batch(trained, tmp_path):
    new = customers(40, seed=1).drop(columns="y")
    new.loc[0, ["code", "joined"]] = "7", "03/04/2021"
    batch = predicted(trained, new, tmp_path / "a.csv").frame
    alone = predicted(trained, new.iloc[:1, ::-1].assign(extra="1,50"), tmp_path / "b.csv").frame
    assert list(batch.columns) == [*new.columns, "prediction", "probability_no", "probability_yes"]
    assert batch.code.tolist() == new.code.tolist()
    assert (alone.extra[0], alone.probability_yes[0]) == ("1,50", pytest.approx(batch.probability_yes[0], abs=2e-6))


def test_missing_columns_are_named_and_unseen_categories_counted(trained, tmp_path):
    with pytest.raises(WorkbenchError, match="lacks 2 columns that the model needs: x1 and code"):
        predicted(trained, customers(5).drop(columns=["x1", "code", "id"]), tmp_path / "a.csv")
    result = predicted(trained, customers(9, seed=1).assign(code=["8"] * 3 + ["7"] * 6), tmp_path / "b.csv")
    assert "code: 3 rows with a category not seen in training (8)." in result.notes
    assert result.scored_rows == 9


def test_training_rows_are_flagged_and_test_rows_stay_sealed(trained, tmp_path):
    run, result = trained.run(1), predicted(trained, customers(), tmp_path / "a.csv")
    assert np.array_equal(result.frame.used_in_training, run.parts == Part.TRAIN)
    assert np.array_equal(result.scores.confusion, run.assessment.validation.scores.confusion)


def test_an_input_column_named_prediction_is_kept(trained, tmp_path):
    frame = predicted(trained, customers(3, seed=1).assign(prediction="mine"), tmp_path / "a.csv").frame
    assert set(frame.input_prediction) == {"mine"}
    assert set(frame.prediction) <= {"yes", "no"}


def test_the_ranked_list_has_identifiers_and_falls(trained):
    ranked, target = ranked_list(trained, 1, top=10), trained.run(1).assessment.target
    assert ranked[f"probability_{target.classes[target.positive]}"].is_monotonic_decreasing
    assert ranked.id.tolist() == customers().id[ranked.row - 1].tolist()


def test_importance_and_weak_segments_find_what_was_planted():
    frame = line(3000, noise=0).assign(shop=list("abcde") * 600)
    frame.loc[frame.shop == "c", "y"] = np.random.default_rng(0).choice(["yes", "no"], 600)
    explanation = run_on(frame, target="y").explanation
    assert set(list(explanation.importance)[:2]) == {"x0", "x1"}
    assert explanation.segments[0].description == "shop is c"


def test_surfaces_follow_the_data():
    surface = run_on("xor", hidden=(), derive=("x1*x2",), epochs=40).surface
    corners = surface.output[[0, 0, -1, -1], [0, -1, 0, -1]].argmax(axis=1)
    assert corners[0] == corners[3] != corners[1] == corners[2]
    assert not surface.is_slice
    run = run_on(plane(), project := Project())
    rising = slice_surface(project, run, ["x0"])
    assert (run.surface, rising.is_slice) == (None, True)
    assert rising.output[-1] > rising.output[0] + 300


WITHOUT_THE_WORKBENCH = """
import json, sys
import keras, numpy as np, pandas as pd

for folder in sys.argv[1:]:
    frame, columns = pd.read_csv(f"{folder}/rows.csv"), []
    for one in json.load(open(f"{folder}/encoding.json"))["encodings"][0]["inputs"]:
        values = frame[one["column"]]
        if one["type"] == "number":
            columns.append((values.fillna(one["fill"]) - one["centre"]) / one["scale"])
        else:
            columns += [values == level for level in one["levels"]]
        columns += [values.isna()] * one["flag_missing"]
    model = keras.saving.load_model(f"{folder}/model.keras")
    np.save(f"{folder}/output.npy", model(np.column_stack(columns).astype("float32")).numpy())
    print(max(layer.rate for layer in model.layers if isinstance(layer, keras.layers.Dropout)))
assert "workbench" not in sys.modules
"""


def test_the_exported_model_predicts_the_same_in_plain_keras(tmp_path):
    table = customers().drop(columns=["id", "joined"]).assign(code=lambda frame: "c" + frame.code)
    cases = {
        "binary": (table, {"class_weights": True, "batch_norm": True}, ["probability_yes"]),
        "three": (
            table.assign(y=list("abc") * 100),
            {"max_norm": 2},
            ["probability_a", "probability_b", "probability_c"],
        ),
        "number": (plane(), {"members": 2}, ["prediction"]),
    }
    expected = {}
    for name, (frame, changes, columns) in cases.items():
        run = run_on(
            frame, project := Project(), target="y", dropout=0.25, l2=0.01, engine="graph", epochs=3, **changes
        )
        export_model(run, tmp_path / name, Progress())
        frame.to_csv(tmp_path / name / "rows.csv", index=False)
        expected[name] = predict(project, 1, frame, Progress()).frame[columns].to_numpy()
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_THE_WORKBENCH, *cases], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.stdout.split() == ["0.25"] * 3, done.stderr
    for name, output in expected.items():
        np.testing.assert_allclose(np.load(tmp_path / name / "output.npy"), output, rtol=1e-5, atol=1e-5)


def test_labels_written_another_way_are_scored_and_strange_ones_left_out(trained, tmp_path):
    fresh = customers(60, seed=4)
    clean = predicted(trained, fresh.iloc[1:], tmp_path / "clean.csv")
    stopped = predicted(trained, fresh.assign(y=["other", *(fresh.y[1:] + ".")]), tmp_path / "stopped.csv")
    assert stopped.scored_rows == clean.scored_rows == 59
    assert stopped.scores.metrics["accuracy"] == clean.scores.metrics["accuracy"]
    assert any(f"'{fresh.y[1]}.' as '{fresh.y[1]}'" in note for note in stopped.notes)
    assert any("leave out 1 row " in note and "'other'" in note for note in stopped.notes)
