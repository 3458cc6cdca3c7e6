"""Deal rows into piles at random, stratified, by group or by time. Splits and folds are both made this way."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from workbench.results import Array, record

_MOST_BANDS = 20


@record
class Dealer:
    """Each array has an entry for every row of the dataset."""

    y: Array  # whole numbers are classes
    stratify: bool
    groups: Array | None = None
    times: Array | None = None

    def units(self, rows: Array) -> Array:
        """For each of `rows`, the number of the unit that it can't be parted from; times are numbered in order."""
        shared = self.times if self.times is not None else self.groups
        return np.arange(len(rows)) if shared is None else np.unique(shared[rows], return_inverse=True)[1]

    def deal(self, rows: Array, shares: Sequence[float], rng: Generator, *, first_trains: bool = True) -> list[Array]:
        """A pile for each share, as near to its size as whole units allow, and empty only if the units run out.

        With `first_trains`, the first pile gets a row of every class that it has room for.
        """
        units = self.units(rows)
        sizes = np.bincount(units)
        if self.times is not None:
            order = np.arange(len(sizes))
        else:
            order = self._line_up(self._unit_targets(rows, units, sizes), rng, first_trains)
        ends = np.cumsum(sizes[order])
        wanted = np.floor(np.cumsum(shares)[:-1] / sum(shares) * len(rows) + 1e-6)
        cuts = [0]
        for later, goal in zip(range(len(wanted), 0, -1), wanted, strict=True):
            nearest = int(np.searchsorted(ends - sizes[order] / 2, goal))
            cuts.append(max(min(nearest, len(order) - later), cuts[-1] + 1))
        pile = np.empty(len(order), np.int32)
        pile[order] = np.searchsorted(cuts[1:], np.arange(len(order)), side="right")
        pile_of_row = pile[units]
        return [rows[pile_of_row == number] for number in range(len(shares))]

    def subsample(self, rows: Array, count: int, rng: Generator) -> Array:
        """`count` of `rows`, whatever their groups and times. From one seed, a larger count only adds rows."""
        return np.sort(rows[self._line_up(self.y[rows], rng, first_trains=True)[:count]])

    def _unit_targets(self, rows: Array, units: Array, sizes: Array) -> Array:
        y = self.y[rows]
        if self.groups is None:
            return y
        if y.dtype.kind == "f":
            return np.bincount(units, y) / sizes
        # A group stands for the class of which it holds the largest part, so that rare classes are spread too.
        totals = np.bincount(y)
        pairs, counts = np.unique(units * len(totals) + y, return_counts=True)
        unit, label = np.divmod(pairs, len(totals))
        order = np.lexsort((counts / totals[label], unit))
        return label[order][np.cumsum(np.bincount(unit)) - 1]

    def _line_up(self, y: Array, rng: Generator, first_trains: bool) -> Array:
        """A random order in which, if stratified, every stretch has the mix of the whole."""
        order = rng.permutation(len(y))
        classes = y.dtype.kind != "f"
        if not self.stratify:
            lone = np.bincount(y)[y[order]] == 1 if classes and first_trains else np.zeros(len(y), bool)
            return np.concatenate([order[lone], order[~lone]])
        strata = (y if classes else _bands(y)).astype(np.int16)
        order = order[np.argsort(strata[order], kind="stable")]
        counts = np.bincount(strata)
        rank = np.arange(len(y)) - np.repeat(np.cumsum(counts) - counts, counts)
        # Each stratum is spread evenly over 0…1, from a random start.
        place = (rank + np.repeat(rng.random(len(counts)), counts)) / np.repeat(counts, counts)
        if classes and first_trains:
            place[rank == 0] -= 1
        return order[np.argsort(place, kind="stable")]


def _bands(values: Array) -> Array:
    count = min(_MOST_BANDS, len(values) // 5)
    return np.searchsorted(np.sort(values)[len(values) * np.arange(1, count) // max(count, 1)], values, side="right")
