"""Figures and lists in words."""

from collections.abc import Iterable

import numpy as np

from workbench.results import Estimate


def counted(count: int | np.integer, noun: str = "row") -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(items: Iterable[object], most: int = 5) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(map(str, names[:-1])), *map(str, names[-1:])]))


def figure(value: float) -> str:
    return f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"


def percent(share: float) -> str:
    """Whole numbers from 10% up, and as many digits as tell something below."""
    if abs(share) >= 100:
        return "over 10,000%"
    share = round(share, 4)
    digits = 0 if (0.0995 <= abs(share) <= 0.985 or share in (0, 1) or abs(share) > 1) else 1
    return f"{share:.{2 if 0 < abs(share) < 0.0005 else digits}%}"


def percent_range(estimate: Estimate) -> str:
    """Such as 24% (20–28)."""
    low, high = (percent(end)[:-1] for end in (estimate.low, estimate.high))
    if estimate.high >= 100 or low.removesuffix(".0") == high.removesuffix(".0"):
        return percent(estimate.value)
    return f"{percent(estimate.value)} ({low}–{high})"


def number_of_points(share: float) -> str:
    size = abs(100 * share)
    digits = "over 10,000" if size >= 10_000 else f"{size:.0f}" if size >= 9.95 else f"{size:.1f}"
    return f"−{digits}" if share < 0 and digits != "0.0" else digits


def points(share: float) -> str:
    return f"{number_of_points(share)} points"


def points_range(estimate: Estimate) -> str:
    """Such as 2.1 points (0.6 to 3.5)."""
    return f"{points(estimate.value)} ({number_of_points(estimate.low)} to {number_of_points(estimate.high)})"
