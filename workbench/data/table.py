"""A file once it is read: typed columns, or labelled images."""

from dataclasses import field

import pandas as pd

from workbench.results import Array, Changes, Finding, record
from workbench.settings import Kind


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
