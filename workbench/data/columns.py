"""Find a column by name, see any column as numbers, and sum one up."""

import difflib
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from workbench.data.names import loose_name
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.progress import right_of_way
from workbench.results import Array, ColumnSummary
from workbench.settings import Kind, Settings
from workbench.wording import listed

_BARS = 12


def find_column(table: Table, given: str, settings: Settings, setting: str) -> str:
    """The column that `given` means: its name, its name before renaming, its position, or its name spelled loosely."""
    for name in (given, settings.rename.get(given)):
        if name in table.kinds:
            return name
    names = list(table.frame.columns)
    if given.isdecimal() and 1 <= int(given) <= len(names):
        return names[int(given) - 1]
    if len(alike := [name for name in names if loose_name(name) == loose_name(given)]) == 1:
        return alike[0]
    close = difflib.get_close_matches(given, names, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The columns are {listed(names, 12)}."
    raise WorkbenchError(
        f"{Settings.declaration(setting).label}: {table.name} has no column {given!r}. {hint}", setting=setting
    )


def number_text(value: float) -> str:
    return f"{value + 0:.15g}"  # + 0 turns −0 into 0


def as_floats(column: pd.Series | pd.Categorical | Array, rows: Array | slice = slice(None)) -> Array:
    """Numbers as they are, dates as ticks and categories as codes, with NaN for a missing cell."""
    right_of_way.give()
    if isinstance(labels := getattr(column, "array", column), pd.Categorical):
        codes = labels.codes[rows]
        return np.where(codes < 0, np.nan, codes)
    values = (column.to_numpy() if isinstance(column, pd.Series) else column)[rows]
    if values.dtype.kind == "M":
        return np.where(np.isnat(values), np.nan, values.view(np.int64))
    return values.astype(np.float64, copy=False)


def as_labels(column: pd.Series) -> pd.Categorical:
    """Any column as categories with text levels, numbers written as they were typed."""
    if isinstance(column.array, pd.Categorical):
        return column.array
    codes, values = pd.factorize(column)
    return recoded(codes, [number_text(value) if isinstance(value, float) else str(value) for value in values])


def recoded(codes: Array, labels: list[str]) -> pd.Categorical:
    """Categories in which code i reads `labels[i]`. Equal labels merge."""
    merged, levels = pd.factorize(pd.Index(labels, dtype=str))
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], levels)


def prefixes(column: pd.Series) -> pd.Categorical:
    """Each value less its last part: S01_1 gives S01, and so do S01a and S01_1.wav."""
    labels = as_labels(column)
    last_part = re.compile(r"(?:(?<=.)[\W_]+[^\W_]+|(?<=\d)[^\W\d_]+\d*)(?:\.[A-Za-z][A-Za-z\d]{2,3})?$")
    return recoded(labels.codes, [last_part.sub("", level, count=1) for level in labels.categories.tolist()])


def row_hashes(table: Table, names: Iterable[str], rows: Array) -> Array:
    """A number for each of `rows`, equal where they agree in the named columns and in their pictures."""
    hashes = np.zeros(len(rows), np.uint64)
    if table.images is not None:
        hashes = np.array([hash(table.images[row].tobytes()) for row in rows], np.int64).view(np.uint64)
    alike = np.arange(len(rows))
    for done, name in enumerate(names, 1):
        values = as_floats(table.arrays[name], rows[alike])
        mixed = hashes[alike] ^ np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
        for _ in range(2):
            mixed = (mixed ^ (mixed >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15)
        hashes[alike] = mixed
        if done in (3, 8, 20, 50):  # a row that is already unique needs no more columns
            alike = alike[pd.Series(mixed).duplicated(keep=False).to_numpy()]
            if not len(alike):
                break
    return hashes


def summarize(name: str, column: pd.Series, kind: Kind) -> ColumnSummary:
    """The column's figures, in the role of a feature."""
    if isinstance(column.array, pd.Categorical):
        counts = np.bincount(column.array.codes.astype(np.intp) + 1, minlength=1)[1:]
        present, distinct = int(counts.sum()), int(np.count_nonzero(counts))
        commonest = np.argsort(-counts, kind="stable")[: min(distinct, _BARS)]
        bars, example = counts[commonest], ", ".join([*column.array.categories[commonest[:3]], *"…" * (distinct > 3)])
    else:
        values = np.sort(as_floats(column))
        values = values[: np.searchsorted(values, np.nan)]
        if not (present := len(values)):
            return ColumnSummary(name, kind, "feature", len(column), 0)
        distinct = 1 + int(np.count_nonzero(values[1:] != values[:-1]))
        edges = np.linspace(values[0], values[-1], min(distinct, _BARS), endpoint=False)
        bars = np.diff(np.searchsorted(values, edges), append=present)
        if kind == "date":
            example = f"{column.min().date()} to {column.max().date()}"
        else:
            example = f"{values[0]:.7g} to {values[-1]:.7g}"
    spread = tuple((bars / max(present, 1)).tolist())
    return ColumnSummary(name, kind, "feature", len(column) - present, distinct, spread=spread, example=example)
