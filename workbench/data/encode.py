"""Columns into a network's inputs. `fit_encoding` sees training rows only; `encode` serves training and prediction."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.progress import right_of_way
from workbench.results import Array, CategoryInput, Encoding, NumberInput, record
from workbench.settings import Settings

MOST_ENCODED_CELLS = 1_500_000_000
LARGEST_INPUT = 1e15  # keeps a wild cell from overflowing float32 inside the network

_RANKING_ROWS = 3000
_DAY = 86_400.0
# Each takes seconds since 1970 and gives the position in its cycle, from 0 to 1.
_CYCLES: dict[str, Callable[[Array], Array]] = {
    "hour": lambda seconds: seconds / _DAY % 1,
    "weekday": lambda seconds: (seconds // _DAY + 3) % 7 / 7,  # from Monday
    "month": lambda seconds: (
        np.where(
            np.isnan(seconds),
            np.nan,
            np.nan_to_num(seconds).astype("datetime64[s]").astype("datetime64[M]").view(np.int64),
        )
        % 12
        / 12
    ),
}
_WAVES = {"sin": np.sin, "cos": np.cos}
_DATE_PARTS = ("days", *(f"{cycle}_{wave}" for cycle in _CYCLES for wave in _WAVES))


@record
class Encoded:
    encoding: Encoding
    x: Array  # float32 [row, input]
    y: Array  # class indices, or values in the target's own units

    @property
    def scaled_y(self) -> Array:
        return ((self.y - self.encoding.target_centre) / self.encoding.target_scale).astype(np.float32)


def fit_encoding(dataset: Dataset, rows: Array, settings: Settings) -> Encoding:
    table, y = dataset.table, dataset.y[rows]
    inputs: list[NumberInput | CategoryInput] = []
    for name in dataset.features:
        column = table.arrays[name]
        if table.kinds[name] == "number":
            inputs.append(_fit_number(name, _numbers(column, rows, ""), settings.scaling))
        elif table.kinds[name] == "date":
            parts = [(part, _numbers(column, rows, part)) for part in _DATE_PARTS]
            inputs += [
                replace(_fit_number(name, values, settings.scaling if part == "days" else "none"), date_part=part)
                for part, values in parts
                if part == "days" or len(np.unique(values[~np.isnan(values)].round(9))) > 1
            ]
        else:
            inputs.append(_fit_category(name, column, rows, settings.max_categories))
    encoding = Encoding(tuple(inputs), None if table.images is None else table.images.shape[1:])
    if len(dataset.y) * encoding.width > MOST_ENCODED_CELLS:
        raise WorkbenchError(
            f"{len(dataset.y):,} rows × {encoding.width:,} encoded columns is past the limit of "
            f"{MOST_ENCODED_CELLS:,} cells. Leave out columns, lower the category cap, or use fewer rows.",
            setting="max_categories",
        )
    if settings.max_features and settings.max_features < len(dataset.features):
        encoding = _most_telling(encoding, dataset, rows, settings.max_features)
    if dataset.target.task == "regression":
        return replace(encoding, target_centre=float(y.mean()), target_scale=float(y.std()) or 1.0)
    return encoding


def _most_telling(encoding: Encoding, dataset: Dataset, rows: Array, count: int) -> Encoding:
    """Ranked by random trees, which also notice columns that matter only together."""
    from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor

    rows = np.random.default_rng(0).permutation(rows)[:_RANKING_ROWS]
    trees = ExtraTreesRegressor if dataset.target.task == "regression" else ExtraTreesClassifier
    forest = trees(40, min_samples_leaf=5, max_features=0.3, random_state=0)
    importance = forest.fit(encode(encoding, dataset.table, rows), dataset.y[rows]).feature_importances_
    spans = input_spans(encoding)
    kept = set(sorted(spans, key=lambda name: -importance[spans[name]].sum())[:count])
    return replace(encoding, inputs=tuple(one for one in encoding.inputs if one.column in kept))


def _numbers(column: Array, rows: Array | slice, date_part: str) -> Array:
    right_of_way.give()
    values = column[rows]
    if not date_part:
        return values.astype(np.float64)
    seconds = (values - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    if date_part == "days":
        return seconds / _DAY
    cycle, wave = date_part.split("_")
    return _WAVES[wave](2 * np.pi * _CYCLES[cycle](seconds))


def _fit_number(name: str, values: Array, scaling: str) -> NumberInput:
    known = values[np.isfinite(values)]
    if not len(known):
        return NumberInput(name, 0.0, 0.0, np.finfo(np.float32).max.item())  # nothing was learned, so it stays at 0
    centre, scale = {
        "standard": lambda: (known.mean(), known.std()),
        "minmax": lambda: (known.min(), np.ptp(known)),
        "none": lambda: (0, 1),
    }[scaling]()
    is_constant = scale <= 1e-12 * abs(centre)
    fill = np.partition(known, middle := len(known) // 2)[middle]
    return NumberInput(name, float(fill), float(centre), 1.0 if is_constant else float(scale), len(known) < len(values))


def _fit_category(name: str, column: pd.Categorical, rows: Array, most: int) -> CategoryInput:
    levels = column.categories
    counts = np.bincount(column.codes[rows].astype(np.int64) + 1, minlength=len(levels) + 1)
    missing, counts = counts[0], counts[1:]
    seen = np.flatnonzero(counts)
    if capped := len(seen) > most:  # then a level that occurs once is only a row's name
        seen = seen[counts[seen] > 1]
    # Ties go by name, so that the order of levels in other rows plays no part.
    commonest = sorted(zip(-counts[seen], levels[seen], strict=True))[:most]
    return CategoryInput(name, tuple(sorted(str(level) for _, level in commonest)), capped, bool(missing))


def level_positions(one: CategoryInput, column: pd.Categorical, rows: Array | slice) -> Array:
    """For each row, its place among the fitted levels; -1 for another level, and -2 for a missing cell."""
    known = pd.Index(one.levels, dtype="str").get_indexer(column.categories)
    return np.append(known, -2)[column.codes[rows]]


def encode(encoding: Encoding, table: Table, rows: Array | slice = slice(None)) -> Array:
    if encoding.image_shape:
        assert table.images is not None
        return np.divide(table.images[rows].reshape(-1, encoding.width), 255, dtype=np.float32)
    count = len(table.frame.index[rows])
    x, start = np.zeros((encoding.width, count), np.float32), 0
    for one in encoding.inputs:
        block, column = x[start : (start := start + one.width)], table.arrays[one.column]
        if isinstance(one, NumberInput):
            values = _numbers(column, rows, one.date_part)
            missing = ~np.isfinite(values)
            values[missing] = one.fill
            block[0] = ((values - one.centre) / one.scale).clip(-LARGEST_INPUT, LARGEST_INPUT)
        else:
            positions = level_positions(one, column, rows)
            missing = positions == -2
            if one.other:
                positions[positions == -1] = len(one.levels)
            placed = np.flatnonzero(positions >= 0)
            block[positions[placed], placed] = 1
        if one.flag_missing:
            block[-1] = missing
    return np.ascontiguousarray(x.T)


def encode_rows(encoding: Encoding, dataset: Dataset, rows: Array) -> Encoded:
    return Encoded(encoding, encode(encoding, dataset.table, rows), dataset.y[rows])


def input_spans(encoding: Encoding) -> dict[str, slice]:
    """Where each column's inputs lie."""
    spans: dict[str, slice] = {}
    end = 0
    for one in encoding.inputs:
        start, end = spans[one.column].start if one.column in spans else end, end + one.width
        spans[one.column] = slice(start, end)
    return spans
