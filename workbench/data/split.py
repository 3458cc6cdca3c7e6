"""Give each row its part: training, train-dev, validation or test."""

from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.columns import as_floats, prefixes
from workbench.data.dealing import Dealer
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array, Part
from workbench.settings import Settings
from workbench.wording import counted

_DEFAULTS = ((50_000, (60, 20, 20)), (200_000, (70, 15, 15)), (1_000_000, (90, 5, 5)), (4_000_000, (98, 1, 1)))
_TRAIN_DEV_SHARE, _FEWEST_TRAIN_DEV = 0.1, 10
_NAMES = {Part.TRAIN: "training", Part.VALIDATION: "validation", Part.TEST: "test"}


def default_shares(parts: Array) -> tuple[float, ...]:
    """The more rows there are to deal, the smaller the share that is enough to judge by."""
    rows = np.count_nonzero(parts == Part.TRAIN)
    if (parts == Part.TEST).any():
        return (80, 20) if rows < 50_000 else (90, 10)
    if rows < 10:
        return (70, 30)
    return next((shares for limit, shares in _DEFAULTS if rows < limit), (99.5, 0.25, 0.25))


def group_codes(table: Table, settings: Settings) -> Array | None:
    """A row without a value is a group of its own."""
    if not settings.group:
        return None
    column = table.frame[settings.group]
    codes = pd.factorize(prefixes(column) if settings.group_prefix else column)[0]
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def time_values(table: Table, settings: Settings) -> Array | None:
    if not (name := settings.order_by):
        return None
    if settings.group:
        raise WorkbenchError(
            "Rows can be split by group or by time, but not by both. Clear Group by or Order by.",
            setting="order_by",
            remedy={"group": None, "group_prefix": False},
        )
    if table.kinds[name] not in ("number", "date"):
        raise WorkbenchError(
            f"Order by needs dates or numbers, and {name} is a {table.kinds[name]} column. Change its kind, or choose"
            " another column.",
            setting="order_by",
        )
    return as_floats(table.frame[name])


def split_rows(given: Array, dealer: Dealer, settings: Settings) -> Array:
    """Deal the rows that `given` marks TRAIN. The others came with their part, from a file or an official test set."""
    parts, rows = given.copy(), np.flatnonzero(given == Part.TRAIN)
    shares = _shares(given, settings)
    for part, share in shares.items():
        if share / sum(shares.values()) * len(rows) < 0.5:
            raise WorkbenchError(
                f"A split of {settings.text('split')} leaves no {_NAMES[part]} rows out of {len(rows):,}. Give that"
                " part a larger share.",
                setting="split",
                remedy={"split": None},
            )
    rng = np.random.default_rng(settings.split_seed)
    piles = dealer.deal(rows, list(shares.values()), rng)
    if not all(map(len, piles)):
        setting = "group" if settings.group else "order_by" if settings.order_by else "split"
        units = counted(dealer.units(rows).max() + 1, {"group": "group", "order_by": "time"}.get(setting, "row"))
        raise WorkbenchError(
            f"Only {units} can't fill the {len(piles)} parts of a {settings.text('split')} split.",
            setting=setting,
            remedy={setting: None},
        )
    for part, pile in zip(shares, piles, strict=True):
        parts[pile] = part
    if settings.validation_file or settings.order_by:
        size = min(_TRAIN_DEV_SHARE * len(piles[0]), int(np.sum(parts == Part.VALIDATION)))
        if size >= _FEWEST_TRAIN_DEV:
            _, train_dev = replace(dealer, times=None).deal(piles[0], [len(piles[0]) - size, size], rng)
            parts[train_dev] = Part.TRAIN_DEV
    return parts


def _shares(given: Array, settings: Settings) -> dict[Part, float]:
    """The shares of the parts that are still to be filled."""
    split, text = settings.split or (), settings.text("split")

    def refusal(cause: str) -> WorkbenchError:
        return WorkbenchError(f"{cause}; got {text}.", setting="split", remedy={"split": None})

    if not 1 <= len(split) <= 3:
        raise refusal("A split has a training, a validation and perhaps a test share, such as 70/30 or 60/20/20")
    if not any(abs(sum(split) / whole - 1) < 0.011 for whole in (1, 100)):
        raise refusal(f"The shares of a split must add up to 100 or to 1, not to {sum(split):g}")
    shares = dict(zip(_NAMES, (*split, 0, 0), strict=False))
    if not shares[Part.TRAIN]:
        raise refusal("The training share must be above 0")
    if settings.validation_file:
        shares[Part.TRAIN] += shares.pop(Part.VALIDATION)
    elif not shares[Part.VALIDATION]:
        raise refusal("The validation share must be above 0, since a network is judged on those rows")
    if (given == Part.TEST).any():
        del shares[Part.TEST]
    return {part: share for part, share in shares.items() if share}


def limit_training(parts: Array, dealer: Dealer, settings: Settings) -> Array:
    rows = np.flatnonzero(parts == Part.TRAIN)
    if settings.train_rows is None or settings.train_rows >= len(rows):
        return parts
    limited = parts.copy()
    limited[rows] = Part.UNUSED
    limited[dealer.subsample(rows, settings.train_rows, np.random.default_rng(settings.split_seed))] = Part.TRAIN
    return limited


def describe_split(table: Table, settings: Settings) -> str:
    if settings.order_by:
        words = [f"by time, training on the earliest {settings.order_by}"]
    else:
        prefix = "the prefix of " if settings.group_prefix else ""
        words = [f"in groups by {prefix}{settings.group}" if settings.group else "at random"]
        words += [f"stratified by {settings.target}"] if settings.stratify else []
    if settings.validation_file:
        words.append("with validation rows from a separate file")
    if settings.test_file:
        words.append("with test rows from a separate file")
    elif table.official_test is not None:
        words.append("with the official test set")
    return ", ".join(words)
