"""How figures are written in tables."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from workbench.charts.spec import show_number
from workbench.charts.theme import LABEL_ROLES
from workbench.report.blocks import Column, Shown
from workbench.results import LABEL_NAMES, Estimate
from workbench.wording import percent

_SHARES = ("accuracy", "precision", "recall", "f1", "balanced_accuracy")
_IN_OWN_UNITS = ("rmse", "mae", "loss")


def share(value: float) -> str:
    """With one decimal, so that a column lines up."""
    return f"{value:.1%}" if abs(value) < 10 else percent(value)


def with_interval(show: Callable[[float], str]) -> Callable[[Estimate], str]:
    def shown(estimate: Estimate) -> str:
        low, high = (show(end).removesuffix("%") for end in (estimate.low, estimate.high))
        joint = " to " if "−" in low + high or " " in high else "–"
        return show(estimate.value) + ("" if low == high else f" ({low}{joint}{high})")

    return shown


def _score(value: float) -> str:
    return f"{value:.3f}".replace("-", "−") if abs(value) < 100 else show_number(value, digits=3)


def metric_cell(name: str, figure: Estimate | float | None) -> Shown | None:
    show: Any = share if name in _SHARES else show_number if name in _IN_OWN_UNITS else _score
    if figure is None:
        return None
    return Shown(figure, with_interval(show)(figure) if isinstance(figure, Estimate) else show(figure))


def verdict_cell(label: str) -> Shown:
    return Shown(LABEL_NAMES[label], LABEL_NAMES[label], LABEL_ROLES[label])


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds < 100 else f"{seconds / 60:,.0f} min"


def moment(iso: str) -> str:
    when = datetime.fromisoformat(iso)
    return f"{when.day} {when:%B %Y, %H:%M}"


def count_column(name: str) -> Column:
    return Column(name, "{:,}".format, numeric=True)


def share_column(name: str) -> Column:
    return Column(name, share, numeric=True)


def error_column(name: str) -> Column:
    """For Estimates."""
    return Column(name, with_interval(share), numeric=True)
