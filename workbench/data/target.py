"""The target's task and classes, and its values as the network takes them."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.columns import as_floats, as_labels
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array, Target
from workbench.settings import Settings
from workbench.wording import counted, listed

_MOST_CLASSES = 1_000
_FEW_VALUES = 15


def define_target(table: Table, name: str, rows: Array, settings: Settings) -> Target:
    """The task and classes that `rows` show. The positive class waits for the split."""
    kind, column = table.kinds[name], table.frame[name].iloc[rows].dropna()
    if kind == "date":
        raise WorkbenchError(f"{name} holds dates; the target must hold classes or numbers.", setting="target")
    values, counts = np.unique(as_floats(column), return_counts=True)
    if len(values) < 2:
        holds = f"only one value, {as_labels(column)[0]!r}" if len(values) else "no values"
        raise WorkbenchError(
            f"The target {name} has {holds}, so there is nothing to learn. It needs two classes or more.",
            setting="target",
        )
    if settings.task == "regression" and kind != "number":
        raise WorkbenchError(
            f"Regression needs a number to predict, and {name} holds labels such as {column.iloc[0]!r}.",
            setting="task",
            remedy={"task": None},
        )
    quantity = kind == "number" and table.images is None and not _look_like_classes(values, counts)
    if settings.task == "regression" or (quantity and settings.task is None):
        return Target(name, "regression")
    if len(values) > _MOST_CLASSES or (len(values) > 20 and len(values) > len(column) / 2):
        cause = f"{name} has {len(values):,} different values in {counted(len(column))}, too many to be classes."
        if kind == "number":
            raise WorkbenchError(f"{cause} Predict it as a number.", setting="task", remedy={"task": "regression"})
        raise WorkbenchError(f"{cause} Choose another target.", setting="target")
    classes = _in_order(as_labels(column).remove_unused_categories().categories.tolist())
    if settings.task == "binary" and len(classes) > 2:
        raise WorkbenchError(
            f"A binary task needs two classes, and {name} has {len(classes)}: {listed(classes)}. Choose multiclass,"
            " or merge classes by relabelling the target.",
            setting="task",
            remedy={"task": "multiclass"},
        )
    return Target(name, "binary" if len(classes) == 2 else "multiclass", classes)


def _look_like_classes(values: Array, counts: Array) -> bool:
    """Two values, a few repeated whole numbers, or many that are numbered from 0 or 1 and evenly filled."""
    if len(values) == 2:
        return True
    if (values % 1).any():
        return False
    if len(values) <= _FEW_VALUES:
        return counts.mean() >= 2
    numbered = values[0] in (0, 1) and values[-1] - values[0] == len(values) - 1
    return numbered and len(values) <= 100 and counts.min() >= max(10, 0.7 * counts.mean())


def _in_order(labels: list[str]) -> tuple[str, ...]:
    """Numbers by value, then words by alphabet."""
    numbers = np.nan_to_num(pd.to_numeric(labels, errors="coerce").astype(float), nan=np.inf)
    return tuple(label for _, _, label in sorted(zip(numbers, map(str.casefold, labels), labels, strict=True)))


def labels_of(table: Table, target: Target) -> Array:
    """An edited table's class indices (-1 where missing or unknown), or its values (NaN) for regression."""
    if target.name not in table.kinds:
        return np.full(len(table.frame), np.nan) if not target.classes else np.full(len(table.frame), -1, np.int32)
    column = table.frame[target.name]
    if not target.classes:
        return as_floats(
            pd.to_numeric(column.astype(object), errors="coerce") if column.dtype == "category" else column
        )
    labels = as_labels(column)
    return np.append(pd.Index(target.classes).get_indexer(labels.categories), -1).astype(np.int32)[labels.codes]


def with_positive(target: Target, training_y: Array, settings: Settings) -> Target:
    """The positive class is the one asked for, else the rarer in training, else the later."""
    if target.task != "binary":
        return target
    if (asked := settings.positive_class) is None:
        first, second = np.bincount(training_y, minlength=2)
        return replace(target, positive=int(second <= first))
    for spell in (str, str.casefold):
        for label in (asked, settings.relabel.get(asked, asked)):
            if spell(label) in (classes := [spell(one) for one in target.classes]):
                return replace(target, positive=classes.index(spell(label)))
    raise WorkbenchError(
        f"The positive class must be {' or '.join(target.classes)}; got {asked!r}.",
        setting="positive_class",
        remedy={"positive_class": None},
    )
