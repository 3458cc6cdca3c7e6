import numpy as np
import pandas as pd
import pytest

from tests.making import dataset_from, line, plane
from workbench.data.encode import encode, fit_encoding
from workbench.results import Part
from workbench.settings import Settings


def fitted(frame, **changes):
    dataset = dataset_from(frame, target="y", **changes)
    return dataset, fit_encoding(dataset, dataset.rows(Part.TRAIN), Settings(**changes))


@pytest.mark.parametrize("part", [Part.VALIDATION, Part.TEST])
def test_a_held_out_row_changes_no_fitted_statistic(part):
    frame = plane().assign(kind=list("abc") * 100)
    dataset, before = fitted(frame, stratify=False)
    first, second = dataset.rows(part)[:2]
    frame.loc[first, ["x0", "x1", "y", "kind"]] = 1e9, 1e9, 1e9, "new"
    frame.loc[second, "x2"] = np.nan
    assert fitted(frame, stratify=False)[1] == before


@pytest.mark.parametrize(("scaling", "figures"), [("standard", (np.mean, np.std)), ("minmax", (np.min, np.max))])
def test_training_rows_are_scaled_to_zero_and_one(scaling, figures):
    dataset, encoding = fitted(line().assign(x0=lambda frame: 50 + 9 * frame.x0), scaling=scaling)
    x = encode(encoding, dataset.table, dataset.rows(Part.TRAIN))[:, 0]
    assert [figure(x) for figure in figures] == pytest.approx([0, 1], abs=1e-5)


def test_missing_cells_are_filled_and_flagged():
    frame = line(features=2)
    frame.loc[::3, "x0"] = np.nan
    dataset, encoding = fitted(frame, scaling="none")
    x = encode(encoding, dataset.table)
    assert x[0, :2] == pytest.approx([frame.x0[dataset.rows(Part.TRAIN)].quantile(0.5, "higher"), 1])
    assert x[1, :2] == pytest.approx([frame.x0[1], 0])


def test_thousands_of_levels_are_capped():
    dataset, encoding = fitted(line(9000, features=2).assign(town=[f"t{row % 2000}" for row in range(9000)]))
    assert encoding.width == 2 + 50 + 1
    assert (encode(encoding, dataset.table)[:, 2:].sum(axis=1) == 1).all()


def test_dates_become_cycles():
    when = pd.Timestamp("2021-01-04") + pd.to_timedelta(np.random.default_rng(0).integers(0, 8000, 300), "h")
    frame = line(features=2).assign(when=when)
    frame.loc[0, "when"] = pd.Timestamp("2021-04-05 06:00")  # a Monday, a quarter through its day and its year
    dataset, encoding = fitted(frame)
    parts = dict(zip((one.date_part for one in encoding.inputs), encode(encoding, dataset.table)[0], strict=True))
    assert [parts[name] for name in ("hour_sin", "weekday_cos", "month_sin", "month_cos")] == pytest.approx(
        [1, 1, 1, 0], abs=1e-6
    )


def test_the_feature_cap_keeps_the_telling_columns():
    _, encoding = fitted(line(600, features=12), max_features=2)
    assert [one.column for one in encoding.inputs] == ["x0", "x1"]
