"""95% intervals, by leaving out one cluster of rows at a time (the jackknife).

A cluster is a group where rows are grouped, and otherwise a row. Many are pooled at random into a few hundred,
so the cost doesn't grow with the data.
"""

from typing import TYPE_CHECKING, Literal

import numpy as np
from scipy.special import ndtri, stdtrit

from workbench.results import Array, Estimate, Measure

if TYPE_CHECKING:
    from workbench.data.dataset import Fold

Scale = Literal["share", "positive", "any"]
Z = float(ndtri(0.975))
_MOST_CLUSTERS = 400


class Clusters:
    """`inflation` multiplies every variance, for folds whose training rows overlap."""

    def __init__(self, rows: int, groups: Array | None = None, inflation: float = 1.0) -> None:
        units = np.arange(rows) if groups is None else np.unique(groups, return_inverse=True)[1]
        self.units = int(units.max()) + 1
        self.count = min(self.units, _MOST_CLUSTERS)
        self.of_row = np.random.default_rng(0).permutation(self.units)[units] % self.count
        self._inflation = inflation

    def sums(self, values: Array) -> Array:
        """[1 + cluster]: the sum over all rows, then the sums with each cluster left out."""
        return _whole_then_without_each(np.bincount(self.of_row, values, self.count))

    def counts(self, bins: Array, size: int, weights: Array | None = None) -> Array:
        """[1 + cluster, bin]: as `sums`, for how many rows fall in each bin."""
        cells = np.bincount(self.of_row * size + bins, weights, self.count * size)
        return _whole_then_without_each(cells.reshape(self.count, size).astype(np.float64))

    def means(self, values: Array) -> Array:
        with np.errstate(all="ignore"):
            return self.sums(values) / self.sums(np.ones(len(values)))

    def standard_error(self, figures: Array) -> float:
        without_each = figures[1:][np.isfinite(figures[1:])]
        if len(without_each) < 2:
            return np.inf
        return float(np.sqrt((len(without_each) - 1) * without_each.var() * self._inflation))

    def estimate(self, figures: Array, scale: Scale, trials: float | None = None, tried: int = 1) -> Estimate:
        """From a figure computed on `sums` or `counts`. `trials` is how many rows a share is counted over.

        `tried` widens the interval for being the best of that many (Bonferroni).
        """
        value, error = float(figures[0]), self.standard_error(figures)
        reach = float(stdtrit(max(self.count - 1, 1), 1 - 0.025 / tried))
        if scale == "share":
            fallback = min(trials or self.units, self.units) / self._inflation
            return _wilson(value, value * (1 - value) / error**2 if error > 1e-12 else fallback, reach)
        if scale == "positive" and value > 0:
            factor = float(np.exp(min(reach * error / value, 10)))
            return Estimate(value, value / factor, value * factor)
        margin = min(reach * error, max(1.0, 1e4 * abs(value)))
        return Estimate(value, value - margin, value + margin)


def _whole_then_without_each(per_cluster: Array) -> Array:
    whole = per_cluster.sum(axis=0, keepdims=True)
    return np.concatenate([whole, whole - per_cluster])


def _wilson(share: float, trials: float, reach: float) -> Estimate:
    """Wilson's score interval, on the number of independent rows that would give the same spread."""
    if trials <= 0:
        return Estimate(share, 0.0, 1.0)
    pull = reach**2 / trials
    middle = (share + pull / 2) / (1 + pull)
    margin = float(np.sqrt(max(pull * share * (1 - share), 0) + pull**2 / 4)) / (1 + pull)
    return Estimate(share, min(share, max(0.0, middle - margin)), max(share, min(1.0, middle + margin)))


def count_distinct(values: Array) -> int:
    """Far quicker on a million rows than np.unique, which also keeps other threads waiting."""
    return int(np.count_nonzero(np.diff(np.sort(values)))) + 1


def overlap_inflation(folds: list["Fold"]) -> float:
    """Nadeau and Bengio's correction, s² × (1 / folds + scored / trained), as a multiple of the rows' own variance."""
    if len(folds) < 2:
        return 1.0
    scored = np.concatenate([fold.score for fold in folds])
    distinct = count_distinct(scored)
    return max(1.0, distinct / len(scored) + distinct / float(np.mean([len(fold.train) for fold in folds])))


def error_figures(clusters: Clusters, measure: Measure, actual: Array, row_errors: Array) -> Array:
    """The measure on all rows, then with each cluster left out. `row_errors` is from `losses.row_errors`."""
    with np.errstate(all="ignore"):
        if measure == "error":
            return clusters.means(row_errors)
        if measure == "unexplained":
            if not actual.var():
                return clusters.means(row_errors)
            standard = (actual - actual.mean()) / actual.std()
            spread = clusters.means(standard**2) - clusters.means(standard) ** 2
            return clusters.means(row_errors) / np.where(spread > 1e-9, spread, np.nan)
        classes = int(actual.max()) + 1
        return mean_of_defined(clusters.counts(actual, classes, row_errors > 0) / clusters.counts(actual, classes))


def error_estimate(clusters: Clusters, measure: Measure, actual: Array, row_errors: Array) -> Estimate:
    figures = error_figures(clusters, measure, actual, row_errors)
    scale: Scale = "positive" if measure == "unexplained" else "share"
    return clusters.estimate(figures, scale, effective_rows(measure, actual))


def paired_gain(
    clusters: Clusters, measure: Measure, actual: Array, before: Array, after: Array, tried: int = 1
) -> Estimate:
    """The fall in error between two models' `row_errors` on the same rows."""
    first, second = (error_figures(clusters, measure, actual, errors) for errors in (before, after))
    return clusters.estimate(first - second, "any", tried=tried)


def effective_rows(measure: Measure, actual: Array) -> float:
    """A balanced error is only as sure as its rarest classes."""
    if measure != "balanced_error":
        return len(actual)
    counts = np.unique(actual, return_counts=True)[1]
    return float(len(counts) ** 2 / np.sum(1 / counts))


def mean_of_defined(values: Array) -> Array:
    defined = np.isfinite(values)
    return np.where(defined, values, 0).sum(axis=-1) / np.where(defined.any(axis=-1), defined.sum(axis=-1), np.nan)


def difference(first: Estimate, second: Estimate) -> Estimate:
    """first − second, for estimates from separate rows (Newcombe's way of joining two intervals)."""
    value = first.value - second.value
    below = np.hypot(first.value - first.low, second.high - second.value)
    above = np.hypot(first.high - first.value, second.value - second.low)
    return Estimate(value, value - float(below), value + float(above))


def complement(estimate: Estimate) -> Estimate:
    return Estimate(1 - estimate.value, 1 - estimate.high, 1 - estimate.low)
