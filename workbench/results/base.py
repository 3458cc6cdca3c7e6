"""What every record is built from."""

from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias, TypeVar, dataclass_transform

import numpy as np

Array: TypeAlias = np.ndarray
Changes: TypeAlias = dict[str, Any]  # setting name → new value, for `Settings.changed`

_Class = TypeVar("_Class")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(cls: type[_Class]) -> type[_Class]:
    """A frozen record that holds arrays, and so compares by identity."""
    return dataclass(frozen=True, eq=False)(cls)


@dataclass(frozen=True)
class Estimate:
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Finding:
    """Something worth knowing about the data or the training. `message` holds the evidence."""

    code: str
    message: str
    severity: Literal["note", "warning"] = "warning"
    columns: tuple[str, ...] = ()
    remedy_label: str = ""  # the button's text, where there is a one-click remedy
    remedy: Changes = field(default_factory=dict)
    offers_cv: bool = False  # the remedy is a cross-validation, not a change of settings
