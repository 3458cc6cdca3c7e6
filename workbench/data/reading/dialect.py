"""How a text file is written: its encoding, and what separates and quotes its cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import chardet

from workbench.data.reading.files import BLOCK, byte_blocks, opened
from workbench.data.reading.header import COMMENT, sort_of
from workbench.data.reading.limits import MAX_LINE
from workbench.errors import WorkbenchError

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "spaces": "\t"}  # spaces are read as tabs
# Those that spreadsheets write most. Each further code page gets mistaken for cp1252 in a file with few accents.
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "gb18030", "cp932", "cp949"),
)
_ALIGNED_CELL = {1: re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+'), 2: re.compile(r'"(?:[^"]|"")*"(?!\S)|\S+(?: \S+)*')}
_UNSPLIT = re.compile(r"[\t;|]|,(?! )|  ")
_DECLARED = re.compile(r'"?sep=(.)"?\W*', re.IGNORECASE)

csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))


def find_encoding(path: Path, given: str | None) -> tuple[str, int]:
    """The encoding, and about how many lines the file has."""
    lines = sum(block.count(b"\n") or block.count(b"\r") for block in byte_blocks(path))  # this also checks the size
    if given:
        return given, lines
    with opened(path) as stream:
        content = stream.read()
    found = chardet.detect(content, max_bytes=len(content) or 1, prefer_superset=True, include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise WorkbenchError(f"{path.name} is not text or a workbook. Save the table as CSV or Excel.")
    return found["encoding"].lower(), lines


def text_blocks(path: Path, encoding: str, skip: int = 0) -> Iterator[str]:
    """The text in runs of whole lines, which end in \\n whatever the file's own line ends."""
    with opened(path) as stream:
        try:
            text = io.TextIOWrapper(stream, encoding)
            all(text.readline() for _ in range(skip))
            while block := text.read(BLOCK):
                block += (rest := text.readline(MAX_LINE))
                if len(rest) == MAX_LINE:
                    raise WorkbenchError(f"{path.name} has a line longer than the limit of {MAX_LINE:,} characters.")
                # Padding, an end-of-file mark, and the byte-order marks of files that were joined.
                block = block.replace("\0", "").replace("\x1a", "").replace("\ufeff", "")
                yield block if block.endswith("\n") else block + "\n"
        except (LookupError, ValueError) as error:
            message = f"{path.name} can't be read as {encoding}. Name another encoding, such as utf-8 or cp1252."
            raise WorkbenchError(message, setting="encoding") from error


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    return (line for block in blocks for line in io.StringIO(block))


@dataclass(frozen=True)
class Dialect:
    separator: str
    gap: int = 1  # the fewest spaces between aligned cells
    quotes: bool = True  # false where a quote is a character like any other

    @property
    def options(self) -> dict[str, Any]:
        """For both the csv module and pandas."""
        quoting = csv.QUOTE_MINIMAL if self.quotes else csv.QUOTE_NONE
        return {"delimiter": SEPARATORS[self.separator], "skipinitialspace": True, "quoting": quoting}

    def delimited(self, text: str) -> str:
        if self.separator != "spaces":
            return text
        split = str.split if self.gap == 1 and '"' not in text else _ALIGNED_CELL[self.gap].findall
        return "".join("\t".join(split(line)) + "\n" for line in text.split("\n")[:-1])

    def reader(self, blocks: Iterable[str]) -> Any:
        return csv.reader(lines_of(map(self.delimited, blocks)), **self.options)


def find_dialect(lines: list[str], separator: str | None) -> Dialect | None:
    """The dialect that splits the lines most evenly into the cleanest cells, or None if they hold one column."""
    if not separator and lines and (declared := _DECLARED.fullmatch(lines[0])):
        separator = next((name for name, mark in SEPARATORS.items() if mark == declared[1]), None)
    lines = [line for line in lines if line.strip() and not COMMENT.match(line)] or lines
    candidates = [Dialect(name, quotes=quotes) for quotes in (True, False) for name in SEPARATORS]
    candidates = [*candidates[:-1], Dialect("spaces", gap=2)]
    scores = {one: _score(one, lines[:300]) for one in candidates if separator in (None, one.separator)}
    best = max(scores, key=scores.__getitem__)
    return best if separator or scores[best] > 0 else None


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
        mark = SEPARATORS[dialect.separator]
        swallowed = sum(cell.count("\n") for row in rows for cell in row if swallows_rows(cell, mark, width))
        return 2 * evenness * (1 - swallowed / len(lines)) - unsplit + 1.01 - 0.02 * bool(swallowed)
    is_even = all(len(row) == width for row in rows[1:])
    has_quoted_cells = 5 * sum(cell.startswith('"') and cell.endswith('"') for cell in cells) > len(split[:20])
    return 2 * evenness - unsplit + 1 if is_even and not has_quoted_cells else 0


def swallows_rows(cell: str, mark: str, width: int) -> bool:
    return "\n" in cell and cell.count(mark) >= cell.count("\n") * (width - 1) > (mark == ",")
