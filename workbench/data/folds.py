"""Folds and resamples for studies. All follow the dataset's own split: stratified, by group or by time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.random import Generator

from workbench.data.dataset import Dataset, Fold
from workbench.data.dealing import Dealer
from workbench.errors import WorkbenchError
from workbench.results import Array, Part

Scheme = Literal["split", "kfold", "leave_one_out", "holdout"]
_Pairs = Iterator[tuple[Array, Array]]
_MOST_LEFT_OUT = 2_000


def make_folds(dataset: Dataset, scheme: Scheme, folds: int = 5, repeats: int = 1) -> list[Fold]:
    """Folds over the used rows outside the test set, one repeat after another.

    Nothing is random in leave-one-out or in folds by time, so their repeats hold the same rows.
    """
    if scheme == "split":
        return [Fold("split", dataset.rows(Part.TRAIN), dataset.rows(Part.VALIDATION))]
    dealer, rows = _dealer(dataset), dataset.rows(Part.TRAIN, Part.TRAIN_DEV, Part.VALIDATION)
    made = []
    for repeat in range(1, repeats + 1):
        rng = np.random.default_rng([dataset.settings.split_seed, repeat])
        if scheme == "kfold":
            pairs = _k_folds(dealer, rows, folds, rng)
        elif scheme == "holdout":
            pairs = _hold_outs(dealer, rows, folds, min(0.5, len(dataset.rows(Part.VALIDATION)) / len(rows)), rng)
        else:
            pairs = _each_left_out(dealer, rows)
        label = (f"repeat {repeat}, " if repeats > 1 else "") + ("hold-out" if scheme == "holdout" else "fold")
        made += [Fold(f"{label} {number}", *pair) for number, pair in enumerate(pairs, 1)]
    return made


def hold_out(dataset: Dataset, rows: Array, share: float, seed: int) -> tuple[Array, Array]:
    """(kept, held), neither empty: one group or time is parted by rows, and a single row serves as both."""
    return _hold_out(_dealer(dataset), rows, share, np.random.default_rng(seed))


def subsample(dataset: Dataset, rows: Array, count: int, seed: int) -> Array:
    """`count` of `rows`, stratified. With the same seed, a larger count only adds rows."""
    return replace(_dealer(dataset), stratify=True).subsample(rows, count, np.random.default_rng(seed))


def bootstrap(dataset: Dataset, rows: Array, seed: int) -> Array:
    """As many rows, or whole groups, as there are, drawn with replacement."""
    units = replace(_dealer(dataset), times=None).units(rows)
    count = units.max() + 1
    return np.repeat(rows, np.bincount(np.random.default_rng(seed).integers(count, size=count), minlength=count)[units])


def _dealer(dataset: Dataset) -> Dealer:
    return Dealer(dataset.y, dataset.settings.stratify, dataset.groups, dataset.times)


def _unit_name(dealer: Dealer) -> str:
    return "different times" if dealer.times is not None else "rows" if dealer.groups is None else "groups"


def _hold_out(dealer: Dealer, rows: Array, share: float, rng: Generator) -> tuple[Array, Array]:
    if len(rows) < 2:
        return rows, rows
    kept, held = dealer.deal(rows, [1 - share, share], rng)
    return (kept, held) if len(held) else _hold_out(Dealer(dealer.y, dealer.stratify), rows, share, rng)


def _k_folds(dealer: Dealer, rows: Array, folds: int, rng: Generator) -> _Pairs:
    forward = dealer.times is not None  # then the earliest block only ever trains
    if (units := int(dealer.units(rows).max()) + 1) < folds + forward:
        raise WorkbenchError(
            f"{folds} folds need at least {folds + forward} {_unit_name(dealer)} outside the test set, and there are"
            f" {units}. Use fewer folds.",
            setting="folds",
        )
    blocks = dealer.deal(rows, [1] * (folds + forward), rng, first_trains=False)
    for number in range(forward, len(blocks)):
        others = blocks[:number] + ([] if forward else blocks[number + 1 :])
        yield np.sort(np.concatenate(others)), blocks[number]


def _hold_outs(dealer: Dealer, rows: Array, count: int, share: float, rng: Generator) -> _Pairs:
    for reach in np.linspace(1, 0.6, count)[::-1]:
        known = rows
        if dealer.times is not None:  # each hold-out ends at a later time
            times = dealer.times[rows]
            known = rows[times <= max(np.quantile(times, reach), np.unique(times)[:2].max())]
        yield _hold_out(dealer, known, share, rng)


def _each_left_out(dealer: Dealer, rows: Array) -> _Pairs:
    units = dealer.units(rows)
    if (count := int(units.max()) + 1) > _MOST_LEFT_OUT:
        raise WorkbenchError(
            f"Leave-one-out on {count:,} {_unit_name(dealer)} is past the limit of {_MOST_LEFT_OUT:,}. With this many,"
            " k-fold tells as much.",
            setting="scheme",
        )
    forward = dealer.times is not None  # then each time in the later half is predicted from all before it
    for unit in range(count // 2 if forward else 0, count):
        yield rows[units < unit if forward else units != unit], rows[units == unit]
