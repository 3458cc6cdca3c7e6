import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data.datasets import findings, prepared, refusal, table_with
from workbench.data.folds import bootstrap, hold_out, make_folds, subsample
from workbench.data.prepare import prepare
from workbench.data.source import with_held_out_files
from workbench.data.split import default_shares
from workbench.errors import WorkbenchError
from workbench.results import Part

PARTS = (Part.TRAIN, Part.VALIDATION, Part.TEST)
seeds = st.integers(0, 1000)
class_sizes = st.lists(st.integers(15, 80), min_size=2, max_size=5)
unit_sizes = st.lists(st.integers(1, 12), min_size=12, max_size=40)


def classes_of(sizes):
    return table_with(np.repeat(list("abcde")[: len(sizes)], sizes))


def in_units(sizes):
    unit = np.random.default_rng(0).permutation(np.repeat(np.arange(len(sizes)), sizes))
    return table_with(unit % 2, unit=unit)


def sizes_of(dataset):
    return [dataset.summary.count(part) for part in PARTS]


@given(class_sizes, st.sampled_from([(60, 20, 20), (70, 15, 15), (0.5, 0.3, 0.2), (80, 20, 0)]), seeds)
def test_parts_are_complete_and_stratified(sizes, split, seed):
    dataset = prepared(classes_of(sizes), split=split, split_seed=seed)
    assert sum(sizes_of(dataset)) == sum(sizes)
    for part, share in zip(PARTS, np.divide(split, sum(split)), strict=True):
        counts = np.bincount(dataset.y[dataset.rows(part)], minlength=len(sizes))
        assert abs(counts.sum() - share * sum(sizes)) <= 1
        assert np.abs(counts - share * np.array(sizes)).max() < 2


@given(seeds)
def test_a_fifth_of_40_and_60_is_8_and_12(seed):
    dataset = prepared(classes_of([40, 60]), split_seed=seed)
    assert [np.bincount(dataset.y[dataset.rows(part)]).tolist() for part in PARTS] == [[24, 36], [8, 12], [8, 12]]


@given(seeds, st.booleans())
def test_a_lone_row_trains_and_its_class_is_named(seed, stratify):
    dataset = prepared(classes_of([20, 20, 1]), split_seed=seed, stratify=stratify)
    assert dataset.parts[40] == Part.TRAIN
    assert "'c'" in findings(dataset, "rare_class")[0].message


def test_a_number_target_is_stratified_too():
    dataset = prepared(table_with(np.arange(200) + 0.5))
    assert np.bincount(dataset.rows(Part.VALIDATION) // 10).tolist() == [2] * 20


def test_only_the_split_seed_moves_rows():
    table = classes_of([40, 60])
    key = prepared(table).split_key
    assert prepared(table, seed=5, exclude="a", degree=2, train_rows=20).split_key == key
    assert prepared(table, split_seed=5).split_key != key


def test_fewer_training_rows_are_nested_and_stratified():
    small, large = (prepared(classes_of([40, 60]), train_rows=rows) for rows in (10, 30))
    assert np.bincount(small.y[small.rows(Part.TRAIN)]).tolist() == [4, 6]
    assert set(small.rows(Part.TRAIN)) < set(large.rows(Part.TRAIN))
    assert small.summary.count(Part.UNUSED) == 50


def test_the_default_split_follows_the_number_of_rows():
    shares = [default_shares(np.full(rows, Part.TRAIN, np.int8)) for rows in (20_000, 100_000, 1_000_000)]
    assert shares == [(60, 20, 20), (70, 15, 15), (98, 1, 1)]


@pytest.mark.parametrize(
    ("split", "cause"),
    [
        ("60/20", "add up"),
        ("80/0/20", "validation share"),
        ("98/1/1", "no validation rows"),
        ("25/25/25/25", "70/30"),
        ("4/48/48", "One training row"),
    ],
)
def test_an_impossible_split_is_refused(split, cause):
    error = refusal(classes_of([15, 15]), split=split)
    assert cause in str(error)
    assert error.setting == "split"


@given(unit_sizes, seeds)
def test_no_group_is_on_two_sides(sizes, seed):
    dataset = prepared(in_units(sizes), group="unit", split_seed=seed)
    assert sum(len(set(dataset.groups[dataset.rows(part)])) for part in PARTS) == len(sizes)
    assert min(sizes_of(dataset)) > 0
    assert "unit" not in dataset.features
    rows = dataset.rows(Part.TRAIN, Part.VALIDATION)
    pairs = [(fold.train, fold.score) for fold in make_folds(dataset, "kfold", 2, 2)]
    for kept, held in [*pairs, hold_out(dataset, rows, 0.2, seed)]:
        assert set(dataset.groups[kept]).isdisjoint(dataset.groups[held])
    drawn = np.bincount(bootstrap(dataset, rows, seed), minlength=len(dataset.y))[rows]
    assert len(set(zip(dataset.groups[rows], drawn, strict=True))) == len(set(dataset.groups[rows]))


def test_groups_are_stratified():
    unit = np.arange(100) // 5
    dataset = prepared(table_with((unit < 5).astype(int), unit=unit), group="unit")
    assert [part.class_shares for part in dataset.summary.parts] == [(0.75, 0.25)] * 3


def test_too_few_groups_are_refused():
    assert "2 groups" in str(refusal(in_units([20, 20]), group="unit"))


@given(unit_sizes, st.sampled_from(["kfold", "holdout", "leave_one_out"]))
def test_training_is_always_earlier(sizes, scheme):
    dataset = prepared(in_units(sizes), order_by="unit")
    past, present, future = (dataset.times[dataset.rows(part)] for part in PARTS)
    assert past.max() < present.min() <= present.max() < future.min()
    for fold in make_folds(dataset, scheme, 2, 1):
        assert dataset.times[fold.train].max() < dataset.times[fold.score].min()


@given(class_sizes, st.integers(2, 8), seeds)
def test_each_repeat_scores_every_row_outside_the_test_set_once(sizes, count, seed):
    dataset = prepared(classes_of(sizes), split_seed=seed)
    rows = dataset.rows(Part.TRAIN, Part.VALIDATION)
    folds = make_folds(dataset, "kfold", count, 2)
    assert len({fold.label for fold in folds}) == 2 * count
    for repeat in (folds[:count], folds[count:]):
        assert sorted(np.concatenate([fold.score for fold in repeat])) == list(rows)
    for fold in folds:
        assert sorted([*fold.train, *fold.score]) == list(rows)
        counts = np.bincount(dataset.y[fold.score], minlength=len(sizes))
        assert np.abs(counts - np.bincount(dataset.y[rows]) / count).max() < 2


def test_other_schemes_and_resamples():
    dataset = prepared(classes_of([20, 30]))
    rows = dataset.rows(Part.TRAIN, Part.VALIDATION)
    assert [fold.score.item() for fold in make_folds(dataset, "leave_one_out", 5, 1)] == list(rows)
    hold_outs = [tuple(fold.score) for fold in make_folds(dataset, "holdout", 3, 1)]
    assert [len(score) for score in set(hold_outs)] == [10, 10, 10]
    assert set(subsample(dataset, rows, 5, seed=1)) < set(subsample(dataset, rows, 20, seed=1))
    assert [len(pile) for pile in hold_out(dataset, rows[:2], 0.1, seed=0)] == [1, 1]
    assert len(set(drawn := bootstrap(dataset, rows, seed=0))) < len(drawn) == 40
    with pytest.raises(WorkbenchError, match="fewer folds"):
        make_folds(dataset, "kfold", 41, 1)


def test_separate_files_give_their_parts_and_a_train_dev_slice(tmp_path):
    other = tmp_path / "other.csv"
    classes_of([20, 20]).to_csv(other, index=False)
    dataset = prepared(classes_of([100, 100]), validation_file=str(other), test_file=str(other))
    assert dataset.parts[200:].tolist() == [Part.VALIDATION] * 40 + [Part.TEST] * 40
    assert (dataset.summary.count(Part.TRAIN), dataset.summary.count(Part.TRAIN_DEV)) == (180, 20)
    other.unlink()
    assert with_held_out_files(dataset.source, dataset.settings) is dataset.source
    without = with_held_out_files(dataset.source, dataset.settings.changed(test_file=None))
    assert without.test is None
    assert without.fingerprint != dataset.source.fingerprint


def test_labels_that_differ_by_a_full_stop_get_a_mapping(tmp_path):
    table, other = table_with(["<=50K", ">50K"] * 30), tmp_path / "other.csv"
    table.assign(y=table["y"] + ".").to_csv(other, index=False)
    error = refusal(table, validation_file=str(other))
    assert error.remedy == {"relabel": {"<=50K.": "<=50K", ">50K.": ">50K"}}
    dataset = prepared(table, validation_file=str(other), **error.remedy)
    assert dataset.y[dataset.rows(Part.VALIDATION)].tolist() == [0, 1] * 30
    assert prepare(dataset.source, dataset.settings).split_key == dataset.split_key


def test_a_validation_file_needs_every_feature(tmp_path):
    table, other = classes_of([20, 20]), tmp_path / "other.csv"
    table.drop(columns="b").to_csv(other, index=False)
    assert refusal(table, validation_file=str(other)).setting == "validation_file"
    assert prepared(table, validation_file=str(other), exclude="b").features == ("a",)
