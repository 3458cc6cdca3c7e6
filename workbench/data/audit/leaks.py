"""Find columns that give the target away. An exact leak holds in every training row; any other is only suspected."""

import numpy as np
import pandas as pd

from workbench.data.audit.case import Case, Leak, unexplained
from workbench.data.audit.sums import formula_leaks
from workbench.data.columns import row_hashes
from workbench.data.names import names_a_subject, names_an_id
from workbench.results import Array

# The share of the target that one column may leave unexplained and still be suspected. Honest columns of easy data
# come close to these, so only a column that mirrors the classes one for one gets more room.
_SUSPECT_NUMBER, _SUSPECT_CLASS, _SUSPECT_MIRROR = 0.015, 0.035, 0.12
_SUSPECT_DERIVED = 0.001  # the share of a column that the target may leave unexplained


def find_leaks(case: Case, names: list[str]) -> list[Leak]:
    if not names:
        return []
    # Repeated rows agree with themselves, which would make any column look like a leak.
    _, first = np.unique(row_hashes(case.table, [*names, case.target.name], case.sample), return_index=True)
    rows = case.sample[np.sort(first)] if len(first) >= 50 else case.sample
    y = case.y[rows] if case.target.classes else pd.Series(case.y[rows]).rank().to_numpy()
    enough = 4 + np.log(len(names))  # the more columns, the likelier a fluke
    by_y = rows[np.argsort(y, kind="stable")]
    single = [leak for name in names if (leak := _single(case, name, rows, y, enough) or _derived(case, name, by_y))]
    leaks = [leak for leak in single if leak.exact]
    if case.table.kinds[case.target.name] == "number":
        taken = {leak.columns[0] for leak in leaks}
        leaks += formula_leaks(case, [n for n in names if case.table.kinds[n] == "number" and n not in taken], rows)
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


def _derived(case: Case, name: str, by_y: Array) -> Leak | None:
    """A column worked out from a number target, such as its square or its band, though it doesn't fix the target."""
    if case.target.classes or names_an_id(name) or len(x := case.present(name, by_y)) < 100:
        return None
    levels, ranks, counts = np.unique(x, return_inverse=True, return_counts=True)
    if len(levels) < 3:  # a flag such as "closed" can honestly go with sales of 0
        return None
    are_bands = np.count_nonzero(np.diff(ranks)) < len(levels) <= len(x) / 10 and np.sort(counts)[-3] >= 10
    is_curve = case.table.kinds[name] == "number" and np.mean(np.diff(ranks) ** 2) <= 2 * _SUSPECT_DERIVED * ranks.var()
    if not (are_bands or (is_curve and len(levels) > len(x) / 10)):
        return None
    return Leak((name,), False, f"{name} follows from {case.target.name}, as if it were worked out from it.")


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
