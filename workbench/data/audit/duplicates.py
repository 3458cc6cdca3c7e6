"""Rows that repeat, with the same target or with another."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from workbench.data.audit.case import Case
from workbench.data.columns import row_hashes
from workbench.data.edits import UNIQUE_ROWS
from workbench.results import Finding, Part
from workbench.wording import counted, listed, percent

_MATTERS = 0.05


def duplicates(case: Case) -> Iterator[Finding]:
    rows = np.flatnonzero((case.parts == Part.TRAIN) | (case.parts == Part.VALIDATION))
    inputs = pd.Series(row_hashes(case.table, case.features, rows))
    repeated = inputs.duplicated(keep=False).to_numpy()
    if not repeated.any():
        return
    rows, judged = rows[repeated], len(rows)
    twins = pd.DataFrame({"inputs": inputs[repeated], "y": case.y[rows], "row": rows})
    yield from _across_parts(case, twins)
    if case.target.classes:
        yield from _conflicting(case, twins, judged)


def _across_parts(case: Case, twins: pd.DataFrame) -> Iterator[Finding]:
    if not (count := _seen_in_training(case, twins)) or _repeat_by_chance(case):
        return
    share, settings = count / len(case.validation), case.settings
    ignored = [name for name in case.table.kinds if name not in (*case.features, case.target.name)]
    names = [name for name in ignored if case.table.kinds[name] != "number"]
    namesakes = twins.assign(inputs=twins["inputs"] ^ row_hashes(case.table, names, twins["row"].to_numpy()))
    matters = _seen_in_training(case, namesakes) / len(case.validation) >= _MATTERS
    if share < _MATTERS:
        effect = "That is too few to move the score much."
    elif matters:
        effect = "A network can get those right from memory, which flatters the score."
    else:
        effect = f"They differ in {listed(names)}, so they may be different cases that look alike."
    # Rows are unique or not by the columns that aren't left out, so ignored ones such as identifiers must be.
    remedy = {
        "keep_rows": (*settings.keep_rows, UNIQUE_ROWS),
        "exclude": tuple(dict.fromkeys([*settings.exclude, *ignored])),
    }
    message = f"The training rows already hold {count:,} of the validation rows ({percent(share)}). {effect}"
    yield Finding("duplicate_rows", message, "warning" if matters else "note", (), "Drop repeats", remedy)


def _seen_in_training(case: Case, twins: pd.DataFrame) -> int:
    trains = pd.Series(case.parts[twins["row"]] == Part.TRAIN, twins.index)
    return int((trains.groupby([twins["inputs"], twins["y"]], sort=False).transform("any") & ~trains).sum())


def _repeat_by_chance(case: Case) -> bool:
    """With a few coarse columns, different cases look alike, and new ones will too."""
    if case.table.images is not None:
        return False
    expected = float(len(case.training))  # twins of a row, if the columns were independent
    for name in case.features:
        counts = np.unique(case.values(name, case.sample), return_counts=True)[1]
        expected *= np.sum(counts * (counts - 1)) / max(1, len(case.sample) * (len(case.sample) - 1))
        if expected < 0.1:
            return False
    return True


def _conflicting(case: Case, twins: pd.DataFrame, judged: int) -> Iterator[Finding]:
    by_inputs = twins.groupby(["inputs", "y"], sort=False).size().groupby(level="inputs")
    sizes, largest = by_inputs.sum(), by_inputs.max()
    if lost := int((sizes - largest).sum()):
        share = lost / judged
        yield Finding(
            "conflicting_labels",
            f"{sizes[sizes > largest].sum():,} training and validation rows share their features with a row of another"
            f" class, so any model gets at least {counted(lost)} of {judged:,} wrong.",
            "note" if share < _MATTERS else "warning",
            (case.target.name,),
        )
