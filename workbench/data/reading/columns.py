"""Giving each column its kind and its values."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress
from typing import Any, Literal

import numpy as np
import pandas as pd

from workbench.data.names import folded, names_a_calendar_part, names_a_date
from workbench.data.reading import dates, numbers
from workbench.data.reading.cells import (
    ALWAYS_MISSING,
    EXACT_INTEGERS,
    MARKERS,
    MISSING,
    SHEET_ERRORS,
    Cells,
    Words,
    as_text,
    as_words,
    probe_of,
    quoted,
)
from workbench.data.reading.conventions import Conventions, measured_kind
from workbench.data.reading.remarks import Remark, shared_finding
from workbench.data.reading.spellings import commonest_spellings, known_spellings
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array, Changes, Finding
from workbench.settings import Kind, Settings
from workbench.wording import counted, listed

_MOST_CATEGORIES = 50  # with more than this, a column whose values mostly differ is text
_LARGEST = 1e150  # beyond this a square overflows, and a value stands for infinity
_CODE = re.compile(r"\n(0\d+|-?\d{16,})(?=\n)")


def columns_named(kinds: Mapping[str, Kind], names: list[str]) -> dict[str, Kind]:
    """`kinds` by exact column name, where it may give a position or a name in another case."""
    if not kinds:
        return {}
    lookup = {str(position): name for position, name in enumerate(names, 1)}
    lookup |= {folded(name): name for name in reversed(names)} | {name: name for name in names}
    named = {}
    for given, kind in kinds.items():
        if (name := lookup.get(given, lookup.get(folded(given)))) is None:
            raise WorkbenchError(f"There is no column {given!r}. The columns are {listed(names, 20)}.", setting="kinds")
        named[name] = kind
    return named


@dataclass
class Typist:
    """Types a file's columns together, since a decimal mark, date order or missing marker in one speaks for all."""

    settings: Settings
    layout: Changes  # what is known of the file so far
    like: Table | None = None
    markers: set[str] = field(default_factory=set)
    lines: Array | None = None  # each row's line in the file
    kinds: dict[str, Kind] = field(default_factory=dict)
    formats: dict[str, dict[str, str]] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    _shared: dict[Remark, list[str]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        learned = self.like.layout.get("missing", ()) if self.like else ()
        self.missing = tuple(dict.fromkeys(self.settings.missing + learned))

    def convert(self, columns: dict[str, Cells]) -> dict[str, Any]:
        wanted = self.like.kinds if self.like else columns_named(self.settings.kinds, list(columns))
        words = [cells for cells in columns.values() if isinstance(cells, Words)]
        self.conventions = Conventions(self.settings, self.layout, self.like, words)
        values = {name: self._measured(name, cells, wanted.get(name)) for name, cells in columns.items()}
        # Only now is it known which markers the number columns use.
        self.markers = set(self.like.markers) if self.like else self.markers & MARKERS
        for name, cells in columns.items():
            if values[name] is None:
                values[name] = self._labelled(name, as_words(cells), wanted.get(name))
        self.kinds = {name: self.kinds[name] for name in columns}
        self.findings += [shared_finding(*about, names) for about, names in self._shared.items()]
        return values

    def used(self) -> Changes:
        """The Reading settings that the columns were typed by."""
        used: Changes = {"missing": self.missing}
        for setting in ("decimal", "date_order"):
            if votes := Counter(one[setting] for one in self.formats.values() if setting in one):
                used[setting] = votes.most_common(1)[0][0]
        return used

    def _measured(self, name: str, cells: Cells, wanted: Kind | None) -> Array | None:
        """The column as numbers or dates, or None if it is neither."""
        if wanted in ("category", "text"):
            return None
        if not isinstance(cells, Words):
            if cells.dtype.kind == "M" and wanted != "number":
                self.kinds[name] = "date"
                return cells
            if cells.dtype.kind == "M" and not self.like:
                cells = dates.dates_as_numbers(cells)
            if cells.dtype.kind != "M" and wanted != "date":
                return self._numbers_or_days(name, cells, wanted) if wanted or not np.isnan(cells).all() else None
        words, missing = as_words(cells), MISSING.union(self.missing)
        if not (kind := wanted or measured_kind([level for level in probe_of(words.levels) if level not in missing])):
            return None
        texts = words.chosen(present := ~words.among(missing))
        if kind == "date":
            parsed = self.conventions.as_dates(name, texts)
        elif wanted or not self._are_codes(name, texts):
            parsed = self.conventions.as_numbers(name, texts, words.stored_numbers)
        else:
            return None
        values = np.full(len(present), np.nan if kind == "number" else "NaT", parsed.values.dtype)
        values[present] = parsed.values
        if (unread := present & pd.isna(values)).any():
            read = words.counts()[present & ~unread]
            if not self._tolerates(name, kind, words, unread, read, bool(wanted)):
                return None
        self.markers.update(absent := words.chosen(~present))
        self._note_sheet_errors(name, absent)
        for remark in parsed.remarks:
            self._shared[remark].append(name)
        self.kinds[name], self.formats[name] = kind, parsed.format
        return self._numbers_or_days(name, values[words.codes], wanted) if kind == "number" else values[words.codes]

    def _numbers_or_days(self, name: str, values: Array, wanted: Kind | None) -> Array:
        """A spreadsheet writes dates as numbers when they lose their format, and then only the name tells."""
        values = self._finished_numbers(name, values)
        is_named = names_a_date(name)
        if wanted or not (is_named or dates.look_like_recent_days(values)) or not dates.could_be_dates(values):
            return values
        days = dates.numbers_as_dates(values)
        first = np.isnat(days).argmin()
        example = f"with {as_text(values[first])} as {as_text(days[first].item())}"
        if not is_named:
            message = f"{name} is read as numbers, but may hold dates, {example}."
            self.findings.append(Finding("maybe_dates", message, "note", (name,), *self._kind_remedy(name, "date")))
            return values
        self.kinds[name], self.formats[name] = "date", {}
        message = f"{name} is read as dates, {example}."
        self.findings.append(Finding("numbers_as_dates", message, "note", (name,), *self._kind_remedy(name, "number")))
        return days

    def _are_codes(self, name: str, texts: list[str]) -> bool:
        found = (match[1] for match in _CODE.finditer("\n".join(["", *texts, ""])))
        code = next((one for one in found if one[0] == "0" or abs(float(one)) >= EXACT_INTEGERS), "")
        is_padded_clock = code and names_a_calendar_part(name) and all(len(text) == 2 for text in texts)
        if not code or is_padded_clock or numbers.shown_decimal(probe_of(texts)):
            return False
        message = f"{name} is read as codes, because as a number {quoted(code)} would lose digits."
        self.findings.append(Finding("codes_kept", message, "note", (name,), *self._kind_remedy(name, "number")))
        return True

    def _finished_numbers(self, name: str, values: Array) -> Array:
        self.kinds[name] = "number"
        own = self.formats.setdefault(name, {"decimal": self.conventions.decimal or "point"})
        if self.missing:
            coded = np.isin(values, [numbers.parse_number(one.replace(",", "."), "point") for one in self.missing])
            values = np.where(coded, np.nan, values) if coded.any() else values
        if values.dtype.kind == "i":
            return values
        if (infinite := (values > _LARGEST) | (values < -_LARGEST)).any():
            message = f"{name} has {counted(infinite.sum(), 'infinite value')}, counted as missing."
            self.findings.append(Finding("infinite_values", message, columns=(name,)))
            values = np.where(infinite, np.nan, values)
        lost_percent = self.conventions.learned(name).get("unit") == "%" and "unit" not in own
        if lost_percent and 0 < np.fmax.reduce(values) <= 1:
            self._shared["percent_as_fraction", ""].append(name)
        is_whole = all(
            ((part == np.floor(part)) & (np.abs(part) < EXACT_INTEGERS)).all() for part in (values[:99], values)
        )
        return values.astype(np.int64) if is_whole else values

    def _tolerates(self, name: str, kind: Kind, words: Words, unread: Array, read: Array, declared: bool) -> bool:
        """Whether the `unread` levels count as missing. `read` counts the cells of each level that was read."""
        rows = np.flatnonzero(unread[words.codes])
        place = f"row {rows[0] + 1:,}" if self.lines is None else f"line {self.lines[rows[0]]:,}"
        evidence = f"{counted(len(rows), 'cell')} with no {kind}, such as {quoted(words.levels[words.codes[rows[0]]])}"
        evidence = f"{name} has {evidence} in {place}."
        if declared and not len(read) and not self.like:
            raise WorkbenchError(f"{evidence} It can't be read as {kind}s; choose another kind.", setting="kinds")
        share = len(rows) / (len(rows) + read.sum())
        is_varied = len(read) > 10  # among a few numbers, a word such as 3+ is one more category
        is_slip = share <= (0.25 if len(rows) == 1 else 0.05 if is_varied else 0.005)
        if declared or is_slip or (is_varied and unread.sum() <= 2 and share < 0.5):
            remedy = ("", {}) if declared else self._kind_remedy(name, "category")
            self.findings.append(
                Finding("unreadable_cells", f"{evidence} These count as missing.", "warning", (name,), *remedy)
            )
            return True
        if len(read) and share <= 0.5 and (is_varied or kind == "date"):
            message = f"{evidence} So it is not read as {kind}s."
            severity: Literal["note", "warning"] = "warning" if share < 0.2 or kind == "date" else "note"
            self.findings.append(Finding("mixed_column", message, severity, (name,), *self._kind_remedy(name, kind)))
        return False

    def _labelled(self, name: str, words: Words, wanted: Kind | None) -> pd.Categorical:
        present, counts = ~words.among(ALWAYS_MISSING.union(self.markers, self.missing)), words.counts()
        levels = words.chosen(present)
        is_text = len(levels) > max(_MOST_CATEGORIES, counts[present].sum() / 2)
        kind = self.kinds[name] = wanted or ("text" if is_text else "category")
        self._note_sheet_errors(name, absent := words.chosen(~present))
        for marker in sorted(self.markers.intersection(absent)):
            self._shared["missing_marker", marker].append(name)
        if self.like and name in self.like.kinds:
            spelling = known_spellings(levels, self.like.frame[name].array.categories.tolist())
            levels = [spelling.get(level, level) for level in levels]
            self._note_merges(name, list(spelling.items()))
        elif kind == "category":
            totals: Counter[str] = Counter()
            for level, count in zip(levels, counts[present].tolist(), strict=True):
                totals[level] += count
            spelling = commonest_spellings(totals)
            levels = [spelling[level] for level in levels]
            shared = {level for level, spellings in Counter(levels).items() if spellings > 1}
            merges = zip(compress(words.typed, present), levels, strict=True)
            self._note_merges(name, [(typed, level) for typed, level in merges if typed != level and level in shared])
        codes = np.full(len(present), -1, np.int32)
        codes[present], distinct = pd.factorize(np.array(levels, object), sort=kind == "category")
        return pd.Categorical.from_codes(codes[words.codes], pd.Index(distinct, dtype="str"), validate=False)

    def _note_merges(self, name: str, merges: list[tuple[str, str]]) -> None:
        if merges:
            pairs = listed(f"{quoted(typed)} as {quoted(level)}" for typed, level in merges)
            self.findings.append(
                Finding("spellings_merged", f"{name}: merged spellings, reading {pairs}.", "note", (name,))
            )

    def _note_sheet_errors(self, name: str, absent: list[str]) -> None:
        for error in sorted(SHEET_ERRORS.intersection(absent)):
            self._shared["sheet_errors", error].append(name)

    def _kind_remedy(self, name: str, kind: Kind) -> tuple[str, Changes]:
        return f"Read as {kind}", {"kinds": {**self.settings.kinds, name: kind}}
