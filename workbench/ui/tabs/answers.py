"""Predicted rows as the window shows them: the answer and how sure it is, before the columns it was made from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.experiments.prediction import TRAINED_FLAG
from workbench.report.sections.cells import in_own_units
from workbench.results import Target
from workbench.ui.widgets.table_models import Formats


@dataclass(frozen=True, eq=False)
class Answers:
    frame: pd.DataFrame
    formats: Formats


def answers_first(frame: pd.DataFrame, target: Target) -> Answers:
    """`frame` has the input's columns, then the prediction and each class's probability."""
    start = frame.columns.get_loc("prediction")
    shares = [f"probability_{name}" for name in target.classes]
    leading = [*(name for name in ("row", target.name) if name in frame.columns[:start]), "prediction"]
    at = len(leading)
    leading += [] if target.positive is None else [shares[target.positive]]
    leading += [TRAINED_FLAG] * (TRAINED_FLAG in frame.columns[start:])
    shown = frame[list(dict.fromkeys([*leading, *frame.columns]))]
    if not target.classes:
        # The same decimals in every row, and enough of them to tell the rows apart.
        spread = np.nan_to_num(frame["prediction"].std()) or frame["prediction"].abs().max()
        return Answers(shown, {at - 1: in_own_units(min(spread / 10, 100))})
    if target.positive is None:
        shown = pd.concat([shown.iloc[:, :at], _confidence(frame, shares), shown.iloc[:, at:]], axis="columns")
    named = set(shares)
    percents = [at, *(position for position, name in enumerate(shown.columns) if name in named)]
    return Answers(shown, dict.fromkeys(percents, "{:.1%}".format))


def _confidence(frame: pd.DataFrame, shares: list[str]) -> pd.Series:
    """Among many classes, the predicted one is the likeliest."""
    return pd.Series(np.max(frame[shares].to_numpy(), axis=1), frame.index, name="confidence")
