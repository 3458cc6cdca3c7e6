"""A table's cells before their kinds are known, and the words that findings use for them."""

import unicodedata
from dataclasses import dataclass, field
from datetime import date
from itertools import compress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from workbench.results import Array, Changes, Finding, record

SHEET_ERRORS = frozenset(
    {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#NV", "#WERT!"}
)
ALWAYS_MISSING = SHEET_ERRORS | {"", "?", "\\N", "<NA>"}
_MARKER_WORDS = ("NA", "N/A", "N.A.", "NaN", "NaT", "null", "none", "nil", "missing", "unknown", "n.d.", "k.A.")
# These mean a missing cell among numbers or dates, but may be real categories.
MARKERS = frozenset(
    {spelling for word in _MARKER_WORDS for spelling in (word, word.lower(), word.upper(), word.title())}
    | {"-", "--", "---", "–", "—", ".", "..", "...", "…", "*", ":", "(null)", "(blank)"}
)
MISSING = ALWAYS_MISSING | MARKERS
EXACT_INTEGERS = 2**53  # float64 loses digits from here on
_PROBE = 100


@record
class Words:
    """A column of text as its distinct values, so that each is looked at once."""

    codes: Array  # into `typed`
    typed: list[str]
    levels: list[str]  # the same, without the spaces around them
    stored_numbers: frozenset[str] = frozenset()  # levels that a workbook or DataFrame held as numbers

    @classmethod
    def of(cls, codes: Array, typed: list[str], stored_numbers: frozenset[str] = frozenset()) -> "Words":
        if (codes < 0).any():
            codes, typed = np.where(codes < 0, len(typed), codes.astype(np.int32)), [*typed, ""]
        return cls(codes, typed, list(map(str.strip, typed)), stored_numbers)

    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.levels))

    def among(self, words: frozenset[str]) -> Array:
        """For each level, whether it is one of `words`."""
        if words.isdisjoint(self.levels):
            return np.zeros(len(self.levels), bool)
        return np.fromiter(map(words.__contains__, self.levels), bool, len(self.levels))

    def chosen(self, wanted: Array) -> list[str]:
        """The levels for which `wanted` is true."""
        return list(compress(self.levels, wanted.tolist())) if wanted.any() else []

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array) -> "Words":
        codes, used = pd.factorize(self.codes[rows])
        return Words.of(codes.astype(np.int32), [self.typed[level] for level in used.tolist()], self.stored_numbers)


Cells: TypeAlias = Words | Array  # an array holds numbers or dates


@dataclass
class Grid:
    """What each kind of file is read into. Tidying then changes it in place."""

    columns: list[Cells]
    names: list[str] | None  # None without a header
    layout: Changes = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    lines_above: int = 0
    lines: Array | None = None  # each row's line, where some rows take several
    markers: set[str] = field(default_factory=set)  # missing markers met in the columns that are arrays already
    short_rows: list[int] = field(default_factory=list)  # rows of a text file with too few cells
    dialect: Changes = field(default_factory=dict)
    sheets: tuple[str, ...] = ()


def probe_of(levels: list[str]) -> list[str]:
    """Enough of them to judge by, before a whole column is parsed."""
    return levels[:: len(levels) // _PROBE + 1]


def as_cells(column: pd.Series) -> Cells:
    """Values of any dtype as numbers, dates or words."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Words.of(column.array.codes, list(map(as_text, column.array.categories.tolist())))
    holds = pd.api.types.infer_dtype(column)
    if holds in ("integer", "floating", "mixed-integer-float", "decimal"):
        numbers = column.to_numpy(np.float64, na_value=np.nan)
        if holds == "floating" or not (np.abs(numbers) >= EXACT_INTEGERS).any():
            return numbers
    elif column.dtype.kind == "M":
        return column.dt.tz_localize(None).to_numpy("datetime64[us]")
    elif column.dtype.kind == "m":
        return column.dt.total_seconds().to_numpy()
    if holds == "string":
        codes, distinct = pd.factorize(column)
        return Words.of(codes.astype(np.int32), distinct.tolist())
    values = column.astype(object).where(column.notna(), "").tolist()
    codes, distinct = pd.factorize(np.array(list(map(as_text, values)), object))
    return Words.of(codes, distinct.tolist(), frozenset(as_text(one) for one in values if isinstance(one, float)))


def as_words(cells: Cells) -> Words:
    if isinstance(cells, Words):
        return cells
    codes, distinct = pd.factorize(cells)
    return Words.of(codes, list(map(as_text, distinct.tolist())))


def as_text(value: Any) -> str:
    if isinstance(value, float):
        return repr(float(value) + 0.0).removesuffix(".0")
    if isinstance(value, date):
        return value.isoformat()[:19].replace("T", " ").removesuffix(" 00:00:00")
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def is_blank(cells: Cells) -> Array:
    return cells.among(frozenset({""}))[cells.codes] if isinstance(cells, Words) else pd.isna(cells)


def tidied(text: str) -> str:
    """As someone would type it: composed accents, and ordinary spaces for no-break ones."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).replace("\xa0", " ")


def quoted(text: str) -> str:
    return repr(text if len(text) <= 50 else text[:47] + "...")
