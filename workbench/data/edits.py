"""The light edits that are kept as settings. None is fitted, so a row is edited alike alone or in any file."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd

from workbench.data.columns import as_floats, as_labels, number_text, recoded, row_hashes
from workbench.data.formulas import evaluate, inputs_of, name_and_formula, rows_meeting
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array
from workbench.settings import Kind, Settings

UNIQUE_ROWS = "unique rows"  # the condition that keeps the first of each set of equal rows
_MOST_POWERS, _MOST_POWER_CELLS = 5_000, 200_000_000


def apply_edits(table: Table, settings: Settings, features: Sequence[str] | None = None) -> Table:
    """Edit a later file as the dataset was. Give that dataset's `settings` and `features`; no row is dropped."""
    table = with_derived(relabelled(renamed(table, settings), settings), settings, features)
    if features is None:
        features = [name for name in table.kinds if name != settings.target and name not in settings.exclude]
    return with_powers(table, settings, features)


def renamed(table: Table, settings: Settings) -> Table:
    if not settings.rename:
        return table
    names = [settings.rename.get(name) or name for name in table.frame.columns]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise WorkbenchError(f"Renaming would give two columns the name {twice[0]!r}.", setting="rename")
    kinds = {new: table.kinds[old] for old, new in zip(table.frame.columns, names, strict=True)}
    return replace(table, frame=table.frame.set_axis(names, axis="columns"), kinds=kinds)


def relabelled(table: Table, settings: Settings) -> Table:
    """A number target stays one while all its new labels are numbers. An empty new label makes the cell missing."""
    if not settings.relabel or (target := settings.target) not in table.kinds:
        return table
    mapping = label_mapping(table.kinds[target], settings)
    old = as_labels(table.frame[target])
    column = pd.Series(recoded(old.codes, [mapping.get(label, label) for label in old.categories.tolist()]))
    if "" in column.cat.categories:
        column = column.cat.remove_categories("")
    if table.kinds[target] == "number" and all(_number(new) is not None for new in mapping.values() if new):
        return _with_columns(table, {target: column.astype(float)}, "number")
    return _with_columns(table, {target: column}, "category")


def label_mapping(kind: Kind, settings: Settings) -> dict[str, str]:
    """`relabel`, with 1.0 and 1 as the same key for a number target."""
    if kind != "number":
        return settings.relabel
    return {old if (n := _number(old)) is None else number_text(n): new for old, new in settings.relabel.items()}


def _number(text: str) -> float | None:
    number = float(pd.to_numeric(text, errors="coerce"))
    return number if math.isfinite(number) else None


def with_derived(table: Table, settings: Settings, needed: Sequence[str] | None = None) -> Table:
    """Given `needed`, other formulas may fail, as they do where a later file lacks an unused column."""
    for name, formula in map(name_and_formula, dict.fromkeys(settings.derive)):
        try:
            if settings.target in inputs_of(formula, table, settings):
                cause = f"it uses the target {settings.target}, and so would give the answer away"
                raise WorkbenchError(f"Can't derive {formula}: {cause}.", setting="derive")
            if name in table.kinds and needed is None:
                raise WorkbenchError(f"Can't derive {name}: there is a column of that name already.", setting="derive")
            table = _with_columns(table, {name: evaluate(formula, table, settings)}, "number")
        except WorkbenchError:
            if needed is None or name in needed:
                raise
    return table


def with_powers(table: Table, settings: Settings, features: Sequence[str]) -> Table:
    """Add the products, up to `degree` factors, of the file's own number columns among `features`."""
    if settings.degree == 1:
        return table
    derived = {name_and_formula(text)[0] for text in settings.derive}
    bases = [name for name in features if table.kinds.get(name) == "number" and name not in derived]
    count = math.comb(len(bases) + settings.degree, settings.degree) - len(bases) - 1
    if count > (limit := min(_MOST_POWERS, _MOST_POWER_CELLS // max(len(table.frame), 1))):
        raise WorkbenchError(
            f"Degree {settings.degree} on {len(bases):,} number columns would add {count:,} features; the limit for"
            f" this many rows is {limit:,}. Lower the degree or leave columns out.",
            setting="degree",
            remedy={"degree": 1},
        )
    values = {name: as_floats(table.frame[name]) for name in bases}
    terms = {}
    for degree in range(2, settings.degree + 1):
        for powers in map(Counter, combinations_with_replacement(bases, degree)):
            name = "*".join(base if power == 1 else f"{base}^{power}" for base, power in powers.items())
            if name not in table.kinds:
                with np.errstate(all="ignore"):
                    term = np.prod([values[base] ** power for base, power in powers.items()], axis=0)
                terms[name] = np.where(np.isfinite(term), term, np.nan)
    return _with_columns(table, terms, "number")


def kept_rows(table: Table, settings: Settings, excluded: Sequence[str]) -> Array:
    """A bool for each row: whether it meets `keep_rows`. Rows are unique or not by the columns not `excluded`."""
    kept = np.ones(len(table.frame), bool)
    conditions = [condition for condition in settings.keep_rows if condition.lower() != UNIQUE_ROWS]
    for condition in conditions:
        kept &= rows_meeting(condition, table, settings)
    if len(conditions) < len(settings.keep_rows):
        rows = np.flatnonzero(kept)
        hashes = row_hashes(table, [name for name in table.kinds if name not in excluded], rows)
        kept[rows] = ~pd.Series(hashes).duplicated().to_numpy()
    if not kept.any():
        message = f"No row meets {' and '.join(settings.keep_rows)}."
        raise WorkbenchError(message, setting="keep_rows", remedy={"keep_rows": ()})
    return kept


def _with_columns(table: Table, columns: dict[str, Array] | dict[str, pd.Series], kind: Kind) -> Table:
    kinds = table.kinds | dict.fromkeys(columns, kind)
    others = table.frame.drop(columns=list(columns), errors="ignore")
    frame = pd.concat([others, pd.DataFrame(columns, index=others.index)], axis="columns")
    return replace(table, frame=frame[list(kinds)], kinds=kinds)
