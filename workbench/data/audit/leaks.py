"""Find columns that give the target away. An exact leak holds in every training row; any other is only suspected."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.data.audit.case import Case, unexplained
from workbench.data.columns import row_hashes
from workbench.data.names import names_a_subject, names_an_id
from workbench.results import Array
from workbench.wording import listed

# The share of the target that one column may leave unexplained and still be suspected. Honest columns of easy data
# come close to these, so only a column that mirrors the classes one for one gets more room.
_SUSPECT_NUMBER, _SUSPECT_CLASS, _SUSPECT_MIRROR = 0.015, 0.035, 0.12
_MOST_TERMS = 6
_ROUNDING = 1e-3  # what a formula may miss by, in standard deviations of the target


@dataclass(frozen=True)
class Leak:
    columns: tuple[str, ...]
    exact: bool
    evidence: str


def find_leaks(case: Case, names: list[str]) -> list[Leak]:
    if not names:
        return []
    # Repeated rows agree with themselves, which would make any column look like a leak.
    _, first = np.unique(row_hashes(case.table, [*names, case.target.name], case.sample), return_index=True)
    rows = case.sample[np.sort(first)] if len(first) >= 50 else case.sample
    y = case.y[rows] if case.target.classes else pd.Series(case.y[rows]).rank().to_numpy()
    enough = 4 + np.log(len(names))  # the more columns, the likelier a fluke
    single = [leak for name in names if (leak := _single(case, name, rows, y, enough))]
    leaks = [leak for leak in single if leak.exact]
    if not case.target.classes:
        taken = {leak.columns[0] for leak in leaks}
        leaks += _formulas(case, [n for n in names if case.table.kinds[n] == "number" and n not in taken], rows)
    taken = {name for leak in leaks for name in leak.columns}
    suspects = [leak for leak in single if leak.columns[0] not in taken]
    # Where most columns predict the target by themselves, the problem is simply easy.
    return leaks + (suspects if len(suspects) <= len(names) / 2 else [])


def _single(case: Case, name: str, rows: Array, y: Array, enough: float) -> Leak | None:
    x, target, classes = case.values(name, rows), case.target.name, len(case.target.classes)
    ordered = case.table.kinds[name] in ("number", "date")
    if classes == 2 and 2 * len(y) * y.var() >= enough and (marker := _marker(case, name, x, y)):
        return Leak((name,), True, marker)
    if np.isnan(x).mean() > 0.5:
        return None
    left, weight = unexplained(x, y, ordered=ordered)
    if weight < enough or left > _SUSPECT_MIRROR or names_a_subject(name):
        return None
    all_x, all_y = case.values(name, case.training), case.y[case.training]
    all_x, all_y = all_x[known := ~np.isnan(all_x)], all_y[known]
    order = np.lexsort((all_y, all_x))
    same_x, steps = np.diff(all_x[order]) == 0, np.diff(all_y[order])
    levels = len(all_x) - same_x.sum()
    fixes_target = not steps[same_x].any()
    if fixes_target and levels <= min(len(all_x) / 3, 3 * (classes or len(np.unique(all_y)))):
        return Leak((name,), True, f"Each value of {name} goes with one value of {target} in every training row.")
    if not classes and ordered and left <= _SUSPECT_NUMBER:
        for sign, verb in ((1, "rises"), (-1, "falls")):
            if (np.diff(all_y[np.lexsort((all_y, sign * all_x))]) >= 0).all():
                return Leak((name,), True, f"{name} {verb} as {target} rises, without exception in the training rows.")
    limit = _SUSPECT_MIRROR if levels == classes else _SUSPECT_CLASS if classes else _SUSPECT_NUMBER
    cut_at_thresholds = classes and ordered and fixes_target and np.count_nonzero(steps) < classes and weight >= 15
    if (left > limit and not cut_at_thresholds) or names_an_id(name):
        return None
    share = "nearly all" if left < 0.005 or cut_at_thresholds else f"about {1 - left:.0%}"
    return Leak((name,), False, f"{name} alone accounts for {share} of the variation in {target}.")


def _marker(case: Case, name: str, x: Array, y: Array) -> str | None:
    """Evidence that the column is empty or zero for just one of two classes, as a refund is for those who stay."""
    for state, marks in (("empty", np.isnan), ("0", np.logical_not)):
        if state == "0" and case.table.kinds[name] != "number":
            continue
        for label, text in enumerate(case.target.classes):
            if np.array_equal(marks(x), y == label) and np.array_equal(
                marks(case.values(name, case.training)), case.y[case.training] == label
            ):
                return f"{name} is {state} in exactly those training rows where {case.target.name} is {text}."
    return None


def _formulas(case: Case, names: list[str], rows: Array) -> Iterator[Leak]:
    """A plain sum is bookkeeping, and so exact. Weighted sums and products can be honest laws, and are suspected."""
    if len(names) < 2:
        return
    x, y, target = np.column_stack([case.values(name, rows) for name in names]), case.y[rows], case.target.name
    filled = np.isnan(x).mean(axis=0) <= 0.2
    while weights := _exact_fit(x, y, filled):
        columns, signs = tuple(names[index] for index in weights), np.round(list(weights.values()))
        total = sum(sign * case.values(name, case.training) for name, sign in zip(columns, signs, strict=True))
        misses = np.abs(case.y[case.training] - total) > 10 * _ROUNDING * y.std()
        if (np.abs(signs) == 1).all() and not misses.any():
            terms = sorted(zip(signs, columns, strict=True), key=lambda term: -term[0])
            formula = " ".join(f"{'+' if sign > 0 else '−'} {name}" for sign, name in terms).removeprefix("+ ")
            yield Leak(columns, True, f"{formula} = {target} in every training row.")
        else:
            yield Leak(columns, False, f"{target} is a weighted sum of {listed(columns, _MOST_TERMS)}.")
        filled[list(weights)] = False
    if (positive := y > 0).mean() > 0.5:
        x, y = x[positive], y[positive]
        filled &= ~(x <= 0).any(axis=0)
        if weights := _exact_fit(np.log(x, where=filled, out=np.zeros_like(x)), np.log(y), filled):
            columns = tuple(names[index] for index in weights)
            yield Leak(columns, False, f"{target} is a product or ratio of {listed(columns, _MOST_TERMS)}.")


def _exact_fit(x: Array, y: Array, usable: Array) -> dict[int, float]:
    """The weights of a few usable columns that reproduce `y`, if there are such, found by forward selection."""
    indices = np.flatnonzero(usable)
    complete = ~np.isnan(x[:, indices]).any(axis=1)
    rows = np.flatnonzero(complete)[:500]
    if len(indices) < 2 or len(rows) < 15 or not y[rows].std():
        return {}
    x, y = x[np.ix_(rows, indices)], y[rows] - y[rows].mean()
    x = x - x.mean(axis=0)
    scales = np.linalg.norm(x, axis=0)
    rest, residual, chosen = x / np.where(scales > 0, scales, 1), y, []
    tolerance = _ROUNDING * np.linalg.norm(y)
    for _ in range(min(2 * _MOST_TERMS, len(rows) // 3)):
        lengths = np.maximum(np.linalg.norm(rest, axis=0), 1e-6)
        chosen.append(best := int(np.argmax(np.abs(residual @ rest) / lengths)))
        direction = rest[:, best] / lengths[best]
        residual = residual - direction * (direction @ residual)
        rest -= np.outer(direction, direction @ rest)
        if np.linalg.norm(residual) <= tolerance:
            weights = np.linalg.lstsq(x[:, chosen], y)[0]
            terms = {int(indices[i]): w for i, w in zip(chosen, weights, strict=True) if abs(w) * scales[i] > tolerance}
            return dict(sorted(terms.items())) if 2 <= len(terms) <= _MOST_TERMS else {}
    return {}
