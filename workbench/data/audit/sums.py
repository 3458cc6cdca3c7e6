"""Find a few columns that add or multiply up to the target."""

from collections.abc import Iterator

import numpy as np

from workbench.data.audit.case import Case, Leak
from workbench.results import Array
from workbench.wording import listed

_MOST_TERMS = 6
# What a formula may miss by, in standard deviations of the target. The second allows for a rounded mean.
_ROUNDING, _COARSE_ROUNDING = 1e-3, 5e-3


def formula_leaks(case: Case, names: list[str], rows: Array) -> Iterator[Leak]:
    """A plain sum is bookkeeping, and so exact. Weighted sums and products can be honest laws, and are suspected."""
    if len(names) < 2:
        return
    target = case.target.name
    x, y = np.column_stack([case.values(name, rows) for name in names]), case.values(target, rows)
    filled = np.isnan(x).mean(axis=0) <= 0.2
    while weights := _exact_fit(x, y, filled, _ROUNDING) or _exact_fit(x, y, filled, _COARSE_ROUNDING):
        columns, signs = tuple(names[index] for index in weights), np.round(list(weights.values()))
        total = sum(sign * case.values(name, case.training) for name, sign in zip(columns, signs, strict=True))
        misses = np.abs(case.values(target, case.training) - total) > 10 * _ROUNDING * y.std()
        if (np.abs(signs) == 1).all() and not misses.any():
            terms = sorted(zip(signs, columns, strict=True), key=lambda term: -term[0])
            formula = " ".join(f"{'+' if sign > 0 else '−'} {name}" for sign, name in terms).removeprefix("+ ")
            yield Leak(columns, True, f"{formula} = {target} in every training row.")
        else:
            yield Leak(columns, False, f"{target} is a weighted sum of {listed(columns, _MOST_TERMS)}.")
        filled[list(weights)] = False
    if (positive := y > 0).mean() > 0.5:
        x, y = x[positive], y[positive]
        filled &= ~(x <= 0).any(axis=0)
        if weights := _exact_fit(np.log(x, where=filled, out=np.zeros_like(x)), np.log(y), filled, _ROUNDING):
            columns = tuple(names[index] for index in weights)
            yield Leak(columns, False, f"{target} is a product or ratio of {listed(columns, _MOST_TERMS)}.")


def _exact_fit(x: Array, y: Array, usable: Array, rounding: float) -> dict[int, float]:
    """The weights of a few usable columns that reproduce `y`, if there are such, found by forward selection."""
    indices = np.flatnonzero(usable)
    complete = ~np.isnan(x[:, indices]).any(axis=1)
    rows = np.flatnonzero(complete)[:500]
    if len(indices) < 2 or len(rows) < 15 or not y[rows].std():
        return {}
    x, y = x[np.ix_(rows, indices)], y[rows] - y[rows].mean()
    x = x - x.mean(axis=0)
    scales = np.linalg.norm(x, axis=0)
    rest, residual, chosen = x / np.where(scales > 0, scales, 1), y, []
    tolerance = rounding * np.linalg.norm(y)
    for _ in range(min(2 * _MOST_TERMS, len(rows) // 3)):
        lengths = np.maximum(np.linalg.norm(rest, axis=0), 1e-6)
        chosen.append(best := int(np.argmax(np.abs(residual @ rest) / lengths)))
        direction = rest[:, best] / lengths[best]
        residual = residual - direction * (direction @ residual)
        rest -= np.outer(direction, direction @ rest)
        if np.linalg.norm(residual) <= tolerance:
            weights = np.linalg.lstsq(x[:, chosen], y)[0]
            terms = {int(indices[i]): w for i, w in zip(chosen, weights, strict=True) if abs(w) * scales[i] > tolerance}
            return dict(sorted(terms.items())) if 2 <= len(terms) <= _MOST_TERMS else {}
    return {}
