"""What every check looks at."""

from functools import cached_property

import numpy as np

from workbench.data.columns import as_floats
from workbench.data.table import Table
from workbench.results import Array, Part, Target, record
from workbench.settings import Settings

_SAMPLE_ROWS = 3_000


@record
class Case:
    table: Table
    settings: Settings
    target: Target
    y: Array
    parts: Array
    training: Array  # in file order; only these rows may decide anything
    groups: Array | None
    features: tuple[str, ...] = ()

    @cached_property
    def sample(self) -> Array:
        """Training rows in random order: enough to raise a suspicion, which all of them then confirm."""
        count = min(len(self.training), _SAMPLE_ROWS)
        return np.random.default_rng(0).choice(self.training, count, replace=False)

    @cached_property
    def validation(self) -> Array:
        return np.flatnonzero(self.parts == Part.VALIDATION)

    def values(self, name: str, rows: Array) -> Array:
        return as_floats(self.table.arrays[name], rows)

    def present(self, name: str, rows: Array) -> Array:
        values = self.values(name, rows)
        return values[~np.isnan(values)]


@record
class Leak:
    columns: tuple[str, ...]
    exact: bool  # it holds in every training row; any other is only suspected
    evidence: str


def unexplained(x: Array, y: Array, *, ordered: bool) -> tuple[float, float]:
    """How much `y` differs between rows that are neighbours in `x`, as a share of how much it does between any two.

    It is near 0 where `x` fixes `y`, through whatever curve, and near 1 where it tells nothing. Unless `x` is
    `ordered`, only equal values are neighbours. The second figure is the weight of evidence: about how many
    differences chance would have given. Rows must come in random order.
    """
    order = np.argsort(x, kind="stable")[: np.count_nonzero(~np.isnan(x))]
    x, y = x[order], y[order]
    pairs = x[1:] == x[:-1]
    if ordered and pairs.sum() < 0.7 * len(x):
        pairs[:] = True
    if (count := pairs.sum()) < max(2, len(x) / 3) or (y == y[0]).all():
        return 1.0, 0.0
    steps = np.diff(y)[pairs]
    if y.dtype.kind == "f":
        return float(np.mean(steps**2) / (2 * y.var())), float(count / 2)
    chance = 1 - np.sum((np.bincount(y) / len(y)) ** 2)
    return float(np.mean(steps != 0) / chance), float(count * chance)
