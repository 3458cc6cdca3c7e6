"""How figures and choices are written in tables."""

import math
from collections.abc import Callable
from datetime import datetime
from functools import partial

from workbench.charts.spec import show_number
from workbench.charts.theme import LABEL_ROLES
from workbench.report.blocks import Column, Shown
from workbench.report.sections.terms import METRIC_MEANINGS
from workbench.results import LABEL_NAMES, METRIC_NAMES, Estimate
from workbench.wording import percent

_SHARES = ("accuracy", "precision", "recall", "f1", "balanced_accuracy")
_IN_OWN_UNITS = ("rmse", "mae", "loss")
_CHOICE_NAMES = {
    **{name.lower(): name for name in ("ReLU", "ELU", "SELU", "GELU", "SiLU", "AdamW", "RMSprop", "SGD", "XLA")},
    "leaky_relu": "Leaky ReLU",
    "lecun_normal": "LeCun normal",
    "lecun_uniform": "LeCun uniform",
    "minmax": "Min-max",
    "kfold": "k folds",
    "holdout": "Repeated hold-out",
    "split": "Validation rows",
    "binary": "Two classes",
    "multiclass": "Many classes",
    "regression": "A number",
}


def choice_name(value: str) -> str:
    return _CHOICE_NAMES.get(value) or value.replace("_", " ").capitalize()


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


def in_own_units(figure: Estimate | float) -> Callable[[float], str]:
    """Three figures of the value, and as many decimals for its interval."""
    size = abs(figure.value if isinstance(figure, Estimate) else figure)
    if not 1e-4 <= size < 1e6:
        return partial(show_number, digits=3)
    decimals = max(0, 2 - math.floor(math.log10(size)))
    return lambda value: f"{value:,.{decimals}f}".replace("-", "−")


def metric_name_cell(name: str) -> Shown:
    return Shown(METRIC_NAMES[name], METRIC_NAMES[name], tip=METRIC_MEANINGS[name])


def metric_cell(name: str, figure: Estimate | float | None) -> Shown | None:
    if figure is None:
        return None
    show = share if name in _SHARES else in_own_units(figure) if name in _IN_OWN_UNITS else _score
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
