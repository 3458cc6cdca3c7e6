"""A file once it is read: typed columns, or labelled images."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import pandas as pd

from workbench.results import Array, Changes, Finding, record
from workbench.settings import Kind


@dataclass(frozen=True)
class Placement:
    """Where a table's cells lie in its file."""

    lines_above: int  # lines before the first row of values
    width: int
    columns: tuple[int, ...]  # the ones kept, counted from 0
    rows_left_out: tuple[int, ...]  # counted from the first row of values
    dialect: Changes  # how a text file's cells are separated and quoted


@record
class Table:
    """Numbers are float64 or int64, dates datetime64, and categories and text `category` with str levels.

    The frame has a RangeIndex and unique str column names. For images it holds only the label column.
    """

    name: str
    origin: str  # the path or sample name that opens it again; empty for a DataFrame
    frame: pd.DataFrame
    kinds: dict[str, Kind]
    layout: Changes = field(default_factory=dict)  # the Reading settings that were used, guessed or given
    findings: tuple[Finding, ...] = ()  # what reading left out, renamed, merged or had to guess
    sheets: tuple[str, ...] = ()
    images: Array | None = None  # uint8 [row, height, width, channel]
    official_test: Array | None = None  # bool per row, where the source comes with its own test set
    credit: str = ""
    known_error: float | None = None  # the achievable error, where one is known for a sample
    formats: dict[str, dict[str, str]] = field(default_factory=dict)  # column → its decimal, unit or date_order
    markers: tuple[str, ...] = ()  # words that mean a missing cell in the category and text columns too
    placement: Placement | None = None  # only on a table fresh from its file

    @cached_property
    def arrays(self) -> dict[str, Any]:
        """Each column as a NumPy array or a Categorical, which are far quicker to reach than through the frame."""
        return {name: one.array if one.dtype == "category" else one.to_numpy() for name, one in self.frame.items()}
