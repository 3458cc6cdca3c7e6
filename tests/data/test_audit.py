import numpy as np
import pandas as pd
import pytest

from tests.data.datasets import findings, prepared, remedied, table_with
from workbench.results import Part

ROWS = 400
rng = np.random.default_rng(0)
CLASSES = rng.integers(2, size=ROWS)
AMOUNT = rng.lognormal(3, 1, ROWS)
PIECES = rng.integers(1, 300, size=(2, ROWS))


@pytest.mark.parametrize(
    ("name", "values", "code"),
    [
        ("n", np.arange(ROWS) + 1000, "row_counter"),
        ("n", rng.permutation(ROWS), "row_counter"),
        ("orderID", rng.choice(10**6, ROWS, replace=False), "identifier"),
        ("n", [f"k{number}" for number in range(ROWS)], "identifier"),
        ("n", "same", "constant"),
    ],
)
def test_useless_columns_are_ignored_until_kept_in(name, values, code):
    table = table_with(CLASSES, **{name: values})
    dataset = prepared(table)
    assert dataset.features == ("a", "b")
    assert findings(dataset, code)[0].columns == (name,)
    assert name in prepared(table, include=name).features


def test_unique_measurements_and_large_categories_stay():
    columns = {
        "income": rng.choice(10**6, ROWS, replace=False),
        "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.permutation(ROWS), "D"),
        "town": [f"town{number}" for number in rng.integers(150, size=ROWS)],
        "ticked": np.where(rng.random(ROWS) < 0.5, 1, np.nan),
    }
    assert prepared(table_with(CLASSES, **columns)).features == ("a", "b", *columns)


@pytest.mark.parametrize(
    ("y", "columns"),
    [
        (CLASSES, {"status": np.where(CLASSES, "left", "stayed")}),
        (CLASSES, {"refund": CLASSES * AMOUNT}),
        (CLASSES, {"left_after": np.where(CLASSES, AMOUNT, np.nan)}),
        (AMOUNT, {"logged": np.log(AMOUNT).round(2)}),
        (AMOUNT, {"inverse": np.where(np.arange(ROWS) % 10, 1 / AMOUNT, np.nan)}),
        (PIECES.sum(axis=0), {"casual": PIECES[0], "registered": PIECES[1]}),
        (PIECES[0], {"total": PIECES.sum(axis=0), "rest": PIECES[1]}),
    ],
)
def test_an_exact_leak_is_ignored_and_warns_once_restored(y, columns):
    dataset = prepared(table_with(y, **columns))
    assert dataset.features == ("a", "b")
    restored = remedied(dataset, "target_leak")
    assert restored.features == ("a", "b", *columns)
    assert [(one.severity, one.columns) for one in findings(restored, "target_leak")] == [("warning", tuple(columns))]


@pytest.mark.parametrize(
    ("y", "columns"),
    [
        (CLASSES, {"nearly": CLASSES ^ (np.arange(ROWS) % 60 == 0)}),
        (AMOUNT > 20, {"amount": AMOUNT}),
        (AMOUNT, {"estimate": AMOUNT * rng.normal(1, 0.03, ROWS)}),
        (PIECES[0] * 0.3 + PIECES[1] * 2, {"p": PIECES[0], "q": PIECES[1]}),
        (PIECES[0] * AMOUNT, {"count": PIECES[0], "price": AMOUNT}),
    ],
)
def test_a_suspected_leak_stays_with_a_warning(y, columns):
    dataset = prepared(table_with(y, **columns))
    assert dataset.features == ("a", "b", *columns)
    assert findings(dataset, "target_leak")[0].severity == "warning"
    assert remedied(dataset, "target_leak").features == ("a", "b")


def test_a_leak_stays_where_no_feature_would_remain():
    dataset = prepared(pd.DataFrame({"x": np.arange(60), "y": np.arange(60) ** 2}))
    assert dataset.features == ("x",)
    assert findings(dataset, "target_leak")[0].severity == "warning"


def test_ignored_columns_stay_out_of_derived_features():
    table = table_with(AMOUNT, twice=2 * AMOUNT, row=np.arange(ROWS))
    assert prepared(table, derive="twice*a,sin(a)", degree=2, exclude="b").features == ("a", "sin(a)", "a^2")


def test_noise_in_many_columns_of_few_rows_is_no_leak():
    wide = pd.DataFrame(np.random.default_rng(2).integers(2, size=(24, 500))).add_prefix("x").assign(y=[0, 1] * 12)
    assert not findings(prepared(wide), "target_leak")


def test_repeated_rows_are_counted_and_can_be_dropped():
    table = pd.concat([table_with(CLASSES)] * 2, ignore_index=True).assign(row=np.arange(2 * ROWS))
    dataset = prepared(table)
    count = np.isin(dataset.rows(Part.VALIDATION) % ROWS, dataset.rows(Part.TRAIN) % ROWS).sum()
    assert f"{count} of the validation rows" in findings(dataset, "duplicate_rows")[0].message
    cured = remedied(dataset, "duplicate_rows")
    assert np.flatnonzero(cured.parts).tolist() == list(range(ROWS))
    assert not findings(cured, "duplicate_rows")


def test_look_alikes_with_other_names_are_only_noted():
    table = pd.concat([table_with(CLASSES)] * 2, ignore_index=True)
    assert findings(prepared(table), "duplicate_rows")[0].severity == "warning"
    named = table.assign(name=[f"k{number}" for number in range(2 * ROWS)])
    assert findings(prepared(named), "duplicate_rows")[0].severity == "note"


def test_equal_rows_with_other_labels_are_counted():
    dataset = prepared(pd.concat([table_with(CLASSES), table_with(1 - CLASSES)], ignore_index=True))
    pairs = (dataset.parts.reshape(2, ROWS) != Part.TEST).all(axis=0).sum()
    assert f"at least {pairs} rows" in findings(dataset, "conflicting_labels")[0].message


def test_imbalance_and_a_small_validation_set_offer_their_remedies():
    dataset = prepared(table_with(["no"] * 270 + ["yes"] * 30))
    assert findings(dataset, "imbalance")[0].remedy == {"class_weights": True}
    assert findings(dataset, "small_validation")[0].offers_cv
    assert not prepared(table_with([0, 1] * 400), target="y").summary.findings


def test_a_missing_code_is_told_from_an_ordinary_value():
    coded = np.where(np.arange(ROWS) % 20, AMOUNT, -999)
    dataset = prepared(table_with(CLASSES, coded=coded, score=np.arange(ROWS) % 100, sign=np.arange(ROWS) % 3 - 1))
    assert [(one.columns, one.remedy) for one in findings(dataset, "missing_code")] == [
        (("coded",), {"missing": ("-999",)})
    ]


def test_a_subject_in_the_prefix_of_a_name_is_offered_as_the_group():
    subject, take = np.divmod(np.arange(180), 6)
    table = table_with(subject % 2, name=[f"rec_S{one}_{two}" for one, two in zip(subject, take, strict=True)])
    grouped = remedied(prepared(table), "repeated_subject")
    assert grouped.groups.tolist() == subject.tolist()
    assert findings(grouped, "few_groups")[0].offers_cv
    assert findings(prepared(table, group="name"), "groups_unique")[0].remedy == {"group_prefix": True}


def test_grouping_by_a_unique_date_groups_nothing():
    dataset = prepared(table_with(CLASSES, day=pd.date_range("2021-01-01", periods=ROWS)), group="day")
    assert remedied(dataset, "groups_unique").groups is None


def test_a_patient_with_one_label_is_a_group_and_no_leak():
    patient = np.arange(ROWS) // 10
    dataset = prepared(table_with(patient % 2, patient_id=patient, patient_age=PIECES[0] % 50))
    assert not findings(dataset, "target_leak")
    assert findings(dataset, "repeated_subject")[0].remedy == {"group": "patient_id", "group_prefix": False}


def test_rows_in_time_order_are_offered_a_split_by_time():
    table = table_with(AMOUNT, day=pd.date_range("2021-01-01", periods=ROWS))
    by_time = remedied(prepared(table), "time_order")
    assert by_time.rows(Part.TEST).tolist() == list(range(320, 400))
    assert by_time.summary.count(Part.TRAIN_DEV) == 24
    assert not findings(prepared(table.sample(frac=1, random_state=0)), "time_order")


@pytest.mark.parametrize("values", [np.log(AMOUNT / 20) ** 2, pd.qcut(AMOUNT, 4).astype(str)])
def test_a_column_worked_out_from_the_target_is_suspected(values):
    (finding,) = findings(prepared(table_with(AMOUNT, made=values)), "target_leak")
    assert (finding.columns, finding.severity) == (("made",), "warning")


def test_parts_of_a_small_whole_number_are_a_leak():
    first, second = PIECES % 4
    dataset = prepared(table_with(first + second, first=first, second=second))
    assert (dataset.target.task, dataset.features) == ("multiclass", ("a", "b"))


@pytest.mark.parametrize("name", ["S{0}", "S{0}_take{1}.wav"])
def test_subjects_are_found_under_any_name(name):
    table = table_with(np.repeat(CLASSES[:40], 10), who=[name.format(*divmod(row, 10)) for row in range(ROWS)])
    assert len(np.unique(remedied(prepared(table), "repeated_subject").groups)) == 40
