"""Rows that aren't independent, because they repeat a subject or follow each other in time."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.data.audit.case import Case, unexplained
from workbench.data.columns import as_floats, prefixes
from workbench.data.names import names_a_subject, names_a_time, names_an_id
from workbench.results import Array, Finding, Part
from workbench.wording import counted

_FEW_GROUPS = 20
_PREFIX_ROWS = 3_000


def repeated_subjects(case: Case) -> Iterator[Finding]:
    if case.settings.group or case.settings.order_by:
        return
    names = [name for name, kind in case.table.kinds.items() if kind != "date" and name != case.target.name]
    for name in sorted(names, key=lambda name: not names_a_subject(name)):
        if (by_prefix := _prefix_groups(case, name)) or _subjects(case, name) or _runs(case, name):
            column = case.table.frame[name].iloc[case.training]
            groups = len(pd.Series(prefixes(column) if by_prefix else column).dropna().unique())
            shared = "prefixes" if by_prefix else "values"
            yield Finding(
                "repeated_subject",
                f"The {len(case.training):,} training rows share only {groups:,} {shared} of {name}. If each is one"
                " subject, a random split validates on subjects that the network has met, which flatters the score.",
                columns=(name,),
                remedy_label="Split by group",
                remedy={"group": name, "group_prefix": by_prefix},
            )
            return


def _subjects(case: Case, name: str) -> bool:
    """Whether the column is named like a subject, and repeats."""
    fewest = 5 if names_a_subject(name) else _FEW_GROUPS if names_an_id(name) else 0
    if not fewest:
        return False
    values = case.present(name, case.training)
    return not (values % 1).any() and fewest <= len(pd.unique(values)) <= len(values) / 1.2


def _runs(case: Case, name: str) -> bool:
    """Whether many labels each fill one run of rows with alike targets, whatever the column is called."""
    if case.table.kinds[name] != "category":
        return False
    values = case.present(name, case.training[:_PREFIX_ROWS])
    labels, runs = len(pd.unique(values)), 1 + np.count_nonzero(np.diff(values))
    if not _FEW_GROUPS <= labels <= len(values) / 2 or runs > 1.2 * labels:
        return False
    return _have_alike_targets(case, case.values(name, case.sample), case.sample)


def _have_alike_targets(case: Case, groups: Array, rows: Array) -> bool:
    left, weight = unexplained(groups, case.y[rows], ordered=False)
    return left < 0.6 and weight >= 10


def _prefix_groups(case: Case, name: str) -> bool:
    """Whether unique names fall into groups by prefix, with alike targets or numbered takes such as _1, _2, _3."""
    if case.table.kinds[name] in ("number", "date"):
        return False
    rows = np.random.default_rng(0).permutation(case.training[:_PREFIX_ROWS])
    if len(pd.unique(case.values(name, rows))) < 0.9 * len(rows):
        return False
    column = case.table.frame[name].iloc[rows].cat.remove_unused_categories()
    starts = prefixes(column)
    if not 5 <= len(starts.categories) <= len(rows) / 1.5:
        return False
    are_alike = _have_alike_targets(case, as_floats(starts), rows)
    endings = {whole[len(start) :] for whole, start in zip(column, starts, strict=True) if isinstance(whole, str)}
    return are_alike or len(endings) <= min(20, 3 * len(rows) / len(starts.categories))


def weak_groups(case: Case) -> Iterator[Finding]:
    if case.groups is None or not (name := case.settings.group):
        return
    used = case.groups[case.parts != Part.UNUSED]
    validated = np.unique(case.groups[case.validation])
    if np.bincount(used).max() == 1:
        by_prefix = not case.settings.group_prefix and _prefix_groups(case, name)
        yield Finding(
            "groups_unique",
            f"Every row has its own {name}, so grouping by it groups nothing."
            + (" Its prefixes do repeat." if by_prefix else ""),
            columns=(name,),
            remedy_label="Group by prefix" if by_prefix else "Stop grouping",
            remedy={"group_prefix": True} if by_prefix else {"group": None, "group_prefix": False},
        )
    elif len(validated) < _FEW_GROUPS:
        yield Finding(
            "few_groups",
            f"Validation holds only {counted(len(validated), 'group')} of {name}, so the score depends on which they"
            " are. Cross-validation uses every group.",
            columns=(name,),
            remedy_label="Cross-validate",
            offers_cv=True,
        )
    if shared := np.count_nonzero(np.isin(validated, case.groups[case.training])):
        message = (
            f"The validation file shares {counted(shared, 'group')} of {name} with training, flattering the score."
        )
        yield Finding("groups_shared", message, columns=(name,))


def time_order(case: Case) -> Iterator[Finding]:
    settings = case.settings
    if settings.order_by or settings.group or settings.validation_file:
        return
    for name, kind in case.table.kinds.items():
        if name != case.target.name and (kind == "date" or (kind == "number" and names_a_time(name))):
            steps = np.diff(case.present(name, case.training))
            forward, back = np.count_nonzero(steps > 0), np.count_nonzero(steps < 0)
            # A few steps against the flow are late entries, or the start of another series.
            is_telling = forward + back >= (3 if len(steps) >= 50 else 10)
            if is_telling and min(forward, back) <= (0.05 * (forward + back) if kind == "date" else 0):
                yield Finding(
                    "time_order",
                    f"The rows are in order of {name}. A random split lets the network see the neighbours of each"
                    " validation row, which flatters the score if you mean to predict later times.",
                    columns=(name,),
                    remedy_label="Split by time",
                    remedy={"order_by": name},
                )
                return
