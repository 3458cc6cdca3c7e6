"""How a text file is written: what separates and quotes its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from workbench.data.reading.first_rows import COMMENT, sort_of
from workbench.data.reading.limits import MAX_LINE

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "spaces": "\t"}  # spaces are read as tabs
_ALIGNED_CELL = {1: re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+'), 2: re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+(?: \S+)*')}
_UNSPLIT = re.compile(r"[\t;|]|,(?! )|  ")
_WRAPPED_LINE = re.compile(r'"((?:[^"]|"")+)"')
_DECLARED = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    return (line for block in blocks for line in io.StringIO(block))


@dataclass(frozen=True)
class Dialect:
    separator: str
    gap: int = 1  # the fewest spaces between aligned cells
    quotes: bool = True  # false where a quote is a character like any other
    backslashes: bool = False  # a quote within quotes is written \", as databases do
    wrapped: bool = False  # a spreadsheet took each line for one cell, and saved it with quotes or semicolons added

    @property
    def mark(self) -> str:
        return SEPARATORS[self.separator]

    @property
    def options(self) -> dict[str, Any]:
        """For both the csv module and pandas."""
        quoting = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return {"delimiter": self.mark, "skipinitialspace": True, "quoting": quoting}

    def delimited(self, text: str) -> str:
        """Whole lines, written as `options` say."""
        if self.wrapped:
            text = "\n".join(map(self._unwrapped, text.split("\n")))
        if self.backslashes:
            text = text.replace("\\\\", "\0").replace('\\"', '""').replace("\0", "\\")
        if self.separator != "spaces":
            return text
        split = str.split if self.gap == 1 and '"' not in text else _ALIGNED_CELL[self.gap].findall
        return "".join("\t".join(split(line)) + "\n" for line in text.split("\n")[:-1])

    def _unwrapped(self, line: str) -> str:
        line = line if self.mark == ";" else line.rstrip(";")
        return whole[1].replace('""', '"') if (whole := _WRAPPED_LINE.fullmatch(line)) else line

    def reader(self, blocks: Iterable[str]) -> Any:
        return csv.reader(lines_of(map(self.delimited, blocks)), **self.options)


def find_dialect(lines: list[str], separator: str | None) -> Dialect | None:
    """The dialect that splits the lines most evenly into the cleanest cells, or None if they hold one column."""
    if not separator and lines and (declared := _DECLARED.fullmatch(lines[0])):
        separator = next((name for name, mark in SEPARATORS.items() if mark == declared[1]), None)
    lines = [line for line in lines if line.strip() and not COMMENT.match(line)] or lines
    scores = {one: _score(one, lines[:300]) for one in _candidates(lines[:300]) if separator in (None, one.separator)}
    best = max(scores, key=scores.__getitem__)
    if best.separator == "tab" and not separator and _tabs_only_align(lines):
        return Dialect("spaces")
    return best if separator or scores[best] > 0 else None


def _candidates(lines: list[str]) -> list[Dialect]:
    """Of those that do equally well, the earliest is taken."""
    marked = [Dialect(name) for name in SEPARATORS if name != "spaces"]
    escaped = [replace(one, backslashes=True) for one in marked if any('\\"' in line for line in lines)]
    whole = sum(bool(_WRAPPED_LINE.fullmatch(line.strip())) for line in lines[len(lines) // 2 :])
    may_be_wrapped = whole >= max(1, len(lines) / 20) or all(line.rstrip().endswith(";") for line in lines)
    wrapped = [replace(one, wrapped=True) for one in marked if may_be_wrapped]
    unquoted = [replace(one, quotes=False) for one in marked]
    return [*escaped, *marked, *wrapped, Dialect("spaces"), *unquoted, Dialect("spaces", gap=2)]


def _tabs_only_align(lines: list[str]) -> bool:
    """Whether some rows have a tab too many, and yet all have the same number of values."""
    tabs = [line.count("\t") for line in lines]
    values = {len(line.split()) for line in lines}
    return len(set(tabs)) > 1 and values == {min(tabs) + 1} and 2 * tabs.count(min(tabs)) > len(tabs)


def _score(dialect: Dialect, lines: list[str]) -> float:
    try:
        rows = list(dialect.reader(lines))
    except csv.Error:
        return 0
    later = rows[len(rows) // 2 :]
    split = [row for row in later if len(row) > 1]
    if not split or 3 * sum(len(row) > 1 for row in rows) < len(rows):
        return 0
    width = Counter(map(len, split)).most_common(1)[0][0]
    evenness = sum(len(row) == width for row in rows) / len(rows)
    cells = [cell.strip() for row in islice(split, 20) for cell in row[:50]]
    unsplit = sum(bool(_UNSPLIT.search(cell)) and sort_of(cell) == "word" for cell in cells) / len(cells)
    if dialect.separator == "spaces":
        return 2 * evenness - unsplit + 0.7 if evenness > 0.5 else 0
    if dialect.quotes:
        # A stray quote swallows whole rows, where a line break in a cell doesn't.
        swallowed = sum(cell.count("\n") for row in rows for cell in row if swallows_rows(cell, dialect.mark, width))
        return 2 * evenness * (1 - swallowed / len(lines)) - unsplit + 1.01 - 0.02 * bool(swallowed)
    is_even = all(len(row) == width for row in rows[1:])
    has_quoted_cells = 5 * sum(cell.startswith('"') and cell.endswith('"') for cell in cells) > len(split[:20])
    return 2 * evenness - unsplit + 1 if is_even and not has_quoted_cells else 0


def swallows_rows(cell: str, mark: str, width: int) -> bool:
    """Whether a cell of several lines looks like rows. In prose a comma has a space or a line's end after it."""
    if "\n" not in cell:
        return False
    breaks, marks = cell.count("\n"), cell.count(mark)
    in_prose = cell.count(", ") + cell.count(",\n") if mark == "," else 0
    needed = breaks * (width - 1)
    return marks - in_prose >= needed > (mark == ",") or (marks == needed and breaks > 2 and width > 5)
