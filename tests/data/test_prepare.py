import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from tests.data.datasets import findings, prepared, refusal, table_with
from workbench.data.edits import apply_edits
from workbench.data.prepare import describe_columns, prepare
from workbench.data.reading import from_frame
from workbench.data.samples import SAMPLES
from workbench.data.source import load_source
from workbench.data.target import labels_of
from workbench.results import Part
from workbench.settings import Settings

PEOPLE = pd.DataFrame(
    {
        "age (years)": [31.5, 12, 45, None, 18, 70] * 5,
        "pay": np.arange(30) * 1.5,
        "region": ["EU", "US", "Asia"] * 10,
        "y": [0, 1, 2, 3, 4] * 6,
    }
)


@pytest.mark.parametrize(
    ("values", "task", "classes"),
    [
        ([1, -1], "binary", ("-1", "1")),
        ([10.0, 9.0, 3.0], "multiclass", ("3", "9", "10")),
        (["stay", "leave"], "binary", ("leave", "stay")),
        (range(26), "multiclass", tuple(map(str, range(26)))),
        (range(18, 65), "regression", ()),
        ([0.5, 1.5, 2.25], "regression", ()),
    ],
)
def test_the_task_is_guessed_and_labels_read_as_typed(values, task, classes):
    target = prepared(table_with(list(values) * 12)).target
    assert (target.task, target.classes) == (task, classes)


def test_the_positive_class_is_the_rarer_unless_chosen():
    table = table_with(["a"] * 10 + ["b"] * 30)
    assert prepared(table).settings.positive_class == "a"
    assert prepared(table, positive_class="b").target.positive == 1
    assert refusal(table, positive_class="c").remedy == {"positive_class": None}


def test_the_target_is_found_by_position_or_guessed():
    table = table_with([0, 1] * 20).rename(columns={"y": "Label"}).assign(last=np.linspace(0, 1, 40))
    assert prepared(table, target=1).target.name == "a"
    assert findings(prepared(table), "target_guessed")[0].columns == ("Label",)
    assert prepared(table.drop(columns="Label").assign(same=1)).target.name == "last"


@pytest.mark.parametrize(
    ("names", "target"),
    [("status a b", "status"), ("status a price", "price"), ("is_fraud a b", "is_fraud"), ("x y depth", "depth")],
)
def test_names_guide_the_guess_at_the_target(names, target):
    table = table_with(np.linspace(0, 1, 40)).set_axis(names.split(), axis=1)
    assert prepared(table).target.name == target


def test_rows_without_a_target_are_left_out_and_counted():
    dataset = prepared(table_with([0, 1, None] * 10))
    assert dataset.rows(Part.UNUSED).tolist() == list(range(2, 30, 3))
    assert "10 rows" in findings(dataset, "missing_target")[0].message


@pytest.mark.parametrize(
    ("given", "setting", "cause"),
    [
        ({"target": "regoin"}, "target", "Did you mean region?"),
        ({"keep_rows": "y = 1"}, "target", "only one value, '1'"),
        ({"task": "binary"}, "task", "has 5"),
        ({"target": "region", "task": "regression"}, "task", "holds labels"),
        ({"exclude": "1,2,3"}, "exclude", "No column is left"),
        ({"rename": "pay->region"}, "rename", "two columns"),
        ({"derive": "pay*y"}, "derive", "uses the target"),
        ({"derive": "wage^2"}, "derive", "no column 'wage'"),
        ({"derive": "pay.real"}, "derive", "use column names"),
        ({"derive": "open(pay)"}, "derive", "use column names"),
        ({"derive": "region*2"}, "derive", "needs numbers"),
        ({"keep_rows": "pay > lots"}, "keep_rows", "number column"),
        ({"keep_rows": "pay < 0"}, "keep_rows", "No row"),
        ({"keep_rows": "region = Mars"}, "keep_rows", "never 'Mars'"),
        ({"order_by": "region"}, "order_by", "dates or numbers"),
    ],
)
def test_bad_settings_are_refused_and_the_columns_still_show(given, setting, cause):
    error = refusal(PEOPLE, **given)
    assert cause in str(error)
    assert error.setting == setting
    columns = describe_columns(load_source(PEOPLE, Settings()), Settings(**given))
    assert [(column.missing, column.distinct) for column in columns] == [(5, 5), (0, 30), (0, 3), (0, 5)]


@pytest.mark.parametrize(
    ("conditions", "kept"),
    [
        ("age (years) >= 18", 20),
        ("age (years) is missing", 5),
        ("region != eu", 20),
        ("region = EU|US, pay<15", 7),
    ],
)
def test_rows_are_kept_by_condition(conditions, kept):
    assert np.count_nonzero(prepared(PEOPLE, keep_rows=conditions).parts) == kept


def test_relabelling_merges_classes():
    dataset = prepared(PEOPLE, relabel="0->healthy,1.0->sick,2->sick,3->sick,4->sick")
    assert dataset.target.classes == ("healthy", "sick")
    assert np.bincount(dataset.y).tolist() == [6, 24]


def test_a_later_row_is_edited_alike_without_the_target_or_unused_columns():
    edits = {"rename": "pay->wage", "derive": "half = sqrt(wage)/2, sin(age (years))", "degree": 3}
    dataset = prepared(PEOPLE, exclude="age (years),sin(age (years)),wage^3", **edits)
    assert dataset.features == ("wage", "region", "half", "wage^2")
    later = from_frame(PEOPLE.loc[[6], ["region", "pay"]], Settings(), like=dataset.source.main)
    edited = apply_edits(later, dataset.settings, dataset.features)
    assert edited.frame.loc[0, list(dataset.features)].tolist() == [9, "EU", 1.5, 81]


def test_one_formula_is_not_read_as_part_of_another():
    frame = prepared(table_with([0, 1] * 10), derive="a*b, a*b^2").table.frame
    assert frame["a*b^2"].tolist() == (frame["a"] * frame["b"] ** 2).tolist()


def test_later_labels_that_are_unknown_or_missing_are_marked():
    dataset = prepared(PEOPLE)
    later = from_frame(PEOPLE[:3].assign(y=[4, 7, None]), Settings(), like=dataset.source.main)
    assert labels_of(later, dataset.target).tolist() == [4, -1, -1]


def test_too_many_powers_are_refused():
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 30))).add_prefix("x")
    assert refusal(wide, degree=6).setting == "degree"


def test_preparing_again_changes_nothing():
    first = prepared(PEOPLE, target=4, rename="y->grade", degree=2, group="2", train_rows=10)
    again = prepare(first.source, first.settings)
    assert (again.settings, again.summary, again.split_key) == (first.settings, first.summary, first.split_key)


def test_mnist_keeps_its_official_test_set():
    dataset = prepared("mnist")
    assert [part.rows for part in dataset.summary.parts] == [54_000, 6_000, 10_000]
    assert (dataset.features, dataset.table.known_error) == ((), 0.002)
    resplit = prepare(dataset.source, Settings(split="70/15/15", split_seed=3))
    assert resplit.rows(Part.TEST).tolist() == list(range(60_000, 70_000))


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "mnist"])
def test_samples_keep_every_feature_and_raise_no_false_alarm(name):
    for origin in [name, f"{name}:noise=0"] if SAMPLES[name].generated else [name]:
        dataset = prepared(origin)
        assert (dataset.target.name, dataset.summary.origin) == (SAMPLES[name].target, origin)
        assert len(dataset.features) == len(dataset.table.kinds) - 1
        warnings = {finding.code for finding in dataset.summary.findings if finding.severity == "warning"}
        assert warnings <= {"small_validation", "imbalance"}


def test_the_spiral_is_the_playground_exercise():
    exact, noisy = (prepared(name).table.frame for name in ("spiral:noise=0", "spiral"))
    angle = 1.75 * 2 * np.pi * 100 / 250
    point = np.array([2 * np.sin(angle), 2 * np.cos(angle)])
    assert exact.loc[[100, 350], ["x1", "x2"]].to_numpy() == pytest.approx(np.array([point, -point]))
    assert noisy["y"].value_counts().tolist() == [250, 250]
    assert 0.49 < (noisy["x1"] - exact["x1"]).abs().max() <= 0.5


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("spirl", "Did you mean"),
        ("spiral:size=3", "from 10"),
        ("spiral:turns=2", "size, noise"),
        ("wine:seed=1", "no options"),
    ],
)
def test_a_wrong_sample_name_is_explained(name, cause):
    assert cause in str(refusal(name))


def test_listing_the_samples_loads_no_heavy_library():
    code = "import sys, workbench.data.samples; sys.exit('pandas' in sys.modules or 'sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_held_out_cells_decide_nothing():
    first = prepared(table_with([0, 1] * 50, same=1.0, row=np.arange(100.0), copy=[5.0, 7.0] * 50), target="y")
    frame = first.source.main.frame.copy()
    frame.loc[first.rows(Part.VALIDATION, Part.TEST)[::3], ["a", "same", "row", "copy"]] = 1e9
    second = prepare(replace(first.source, main=replace(first.source.main, frame=frame)), Settings(target="y"))
    assert second.features == first.features == ("a", "b")
    assert second.summary.findings == first.summary.findings
