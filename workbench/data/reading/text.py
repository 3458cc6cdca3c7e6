"""Delimited and space-aligned text. The layout is worked out from the first lines; pandas's C parser reads the rest.

Columns that start out as bare numbers are parsed as numbers, which is what makes a large file quick. Whatever that
could get wrong further down is checked, and such a column is read again as text.
"""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.data.reading.cells import (
    EXACT_INTEGERS,
    MARKERS,
    Cells,
    Grid,
    as_cells,
    counted,
    folded,
    is_blank,
    quoted,
)
from workbench.data.reading.dialect import (
    SEPARATORS,
    Dialect,
    find_dialect,
    find_encoding,
    lines_of,
    swallows_rows,
    text_blocks,
)
from workbench.data.reading.header import COMMENT, Row, find_head
from workbench.data.reading.limits import check_cells
from workbench.data.reading.numbers import bare_number, is_ambiguous, is_number, shown_decimal
from workbench.data.table import Placement, Table
from workbench.errors import WorkbenchError
from workbench.results import Array, Changes, Finding
from workbench.settings import Settings

SAMPLE_LINES, SAMPLE_CHARACTERS = 1000, 500_000
_MISSING_NUMBER = MARKERS | {"", "?"}


def read_text(path: Path, settings: Settings, like: Table | None) -> Grid:
    encoding, line_count = find_encoding(path, settings.encoding)
    skipped = settings.skip_rows or 0
    lines = _first_lines(path, encoding, skipped)
    dialect = _choose_dialect(lines, settings.separator, like)
    rows, starts = _sample_rows(path, dialect, lines, skipped)
    head = find_head(path.name, rows, settings, like)
    sample = [row for row in rows[head.body :] if any(row)]
    if not sample:
        raise WorkbenchError(f"{path.name} has a header but no rows under it.")
    names, findings = head.names, list(head.findings)
    usual = Counter(len(row) for row in sample if len(row) > 1).most_common(1) or [(1, 0)]
    if names and _lacks_first_name(names, sample):
        names = ["", *names]
        message = "The header is one name short, so the first column is taken to hold row names, as R writes them."
        findings.append(Finding("row_names", message, "note"))
    width = max(len(names or ()), usual[0][0])
    check_cells(path.name, line_count, width)
    body = _Body(path, encoding, dialect, starts[head.body], width)
    layout = {
        "encoding": encoding,
        "separator": dialect.separator,
        "header": bool(names),
        "skip_rows": starts[head.start],
    }
    grid = Grid([], names, layout, findings, body.lines_above)
    _fill(grid, body, list(zip_longest(*(row[:width] for row in sample), [""] * width, fillvalue="")), settings, like)
    return grid


def read_typed_text(path: Path, layout: Changes, placement: Placement) -> pd.DataFrame:
    dialect = Dialect(layout["separator"], placement.gap, placement.quotes)
    body = _Body(path, layout["encoding"], dialect, placement.lines_above, placement.width)
    return body.parse(placement.columns, dtype=object, na_filter=False)


def _first_lines(path: Path, encoding: str, skip: int) -> list[str]:
    lines, size = [], 0
    for line in islice(lines_of(text_blocks(path, encoding, skip)), SAMPLE_LINES):
        lines.append(line)
        if (size := size + len(line)) > SAMPLE_CHARACTERS and len(lines) > 20:
            break
    return lines


def _choose_dialect(lines: list[str], separator: str | None, like: Table | None) -> Dialect:
    is_one_name = like and lines and folded(lines[0].strip().strip('"')) in map(folded, like.kinds)
    if dialect := None if is_one_name and not separator else find_dialect(lines, separator):
        return dialect
    text = "".join(lines)
    return Dialect(next((name for name, mark in SEPARATORS.items() if mark not in text), "comma"))


def _sample_rows(path: Path, dialect: Dialect, lines: list[str], skipped: int) -> tuple[list[Row], list[int]]:
    """The rows, stripped, and how many lines of the file come before each."""
    # A quote in a comment opens no cell.
    reader = dialect.reader(
        line.replace('"', "'") if COMMENT.match(line) and line.count('"') % 2 else line for line in lines
    )
    rows, starts = [], [skipped]
    try:
        for row in reader:
            rows.append([cell.strip() for cell in row])
            starts.append(skipped + reader.line_num)
            check_cells(path.name, 1, len(row))
    except csv.Error as error:
        raise _open_quote(path, starts[-1] + 1) from error
    return rows, starts


def _open_quote(path: Path, line: int) -> WorkbenchError:
    return WorkbenchError(f'Line {line:,} of {path.name} opens a quote (") that is not closed. Close or remove it.')


def _lacks_first_name(names: Row, sample: list[Row]) -> bool:
    rows = [row for row in sample if len(row) > 1]
    is_one_short = all(len(row) == len(names) + 1 for row in rows) and any(row[-1] for row in rows)
    return is_one_short and len({row[0] for row in rows}) == len(rows)


class _Stream(io.TextIOBase):
    def __init__(self, blocks: Iterator[str]) -> None:
        self.blocks = blocks

    def read(self, size: int | None = -1) -> str:
        return next(self.blocks, "")


@dataclass(frozen=True)
class _Body:
    """The lines under the header."""

    path: Path
    encoding: str
    dialect: Dialect
    lines_above: int
    width: int

    @property
    def mark(self) -> str:
        return SEPARATORS[self.dialect.separator]

    def raw_blocks(self) -> Iterator[str]:
        return text_blocks(self.path, self.encoding, self.lines_above)

    def parse(self, columns: Any, watch: Callable[[str], None] | None = None, **options: Any) -> pd.DataFrame:
        """Every line gives a row, and a long row is cut: `walk` finds those."""

        def blocks() -> Iterator[str]:
            yield self.mark.join(map(str, range(self.width))) + "\n"
            for block in map(self.dialect.delimited, self.raw_blocks()):
                if watch:
                    watch(block)
                yield block

        options |= {"usecols": list(columns), "index_col": False, "skip_blank_lines": False, "keep_default_na": False}
        try:
            with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
                return pd.read_csv(_Stream(blocks()), **self.dialect.options, **options).rename(columns=int)
        except pd.errors.ParserError as error:
            lines, _ = self.walk(self.width, 0)
            raise _open_quote(self.path, lines[-1]) from error

    def walk(self, most: int, fewest: int) -> tuple[Array, list[int]]:
        """Go through the rows one by one and refuse a long one. Gives the line of each row, and the short rows."""
        reader = self.dialect.reader(self.raw_blocks())
        lines, short, line = [], [], self.lines_above + 1
        try:
            for row in reader:
                lines.append(line)
                end = self.lines_above + reader.line_num
                if end > line and any(swallows_rows(cell, self.mark, self.width) for cell in row if '""' not in cell):
                    raise _open_quote(self.path, line)
                if not fewest <= len(row) <= most and not (row and COMMENT.match(row[0])):
                    if len(row) > most and "".join(row[most:]).strip():
                        raise self._misfit(line, row, most)
                    if len(row) < fewest and "".join(row).strip():
                        short.append(len(lines) - 1)
                line = end + 1
        except csv.Error as error:
            raise _open_quote(self.path, line) from error
        return np.array(lines), short

    def _misfit(self, line: int, row: Row, expected: int) -> WorkbenchError:
        return WorkbenchError(
            f"Line {line:,} of {self.path.name} has {counted(len(row), 'cell')} where the table has {expected:,}: "
            f"{quoted(self.mark.join(row))}. Mend the line, put quotes around a cell that holds the separator, "
            f"or choose another separator than {self.dialect.separator}.",
            setting="separator",
        )


class _Watch:
    """What can be told cheaply from the text as it goes by."""

    def __init__(self, body: _Body) -> None:
        self.body = body
        self.others = bytes(set(range(256)) - set(f"{body.mark}\n{chr(34) * body.dialect.quotes}".encode()))
        self.outline = bytearray()  # only the separators, line ends and quotes
        self.zero_padded = 0

    def __call__(self, block: str) -> None:
        data = block.encode()
        self.outline += data.translate(None, self.others).replace(b'""', b"")
        self.zero_padded += self.count_zero_padded(data)

    def count_zero_padded(self, data: bytes) -> int:
        """How many cells, or words in cells, start like 07."""
        codes = np.frombuffer(b"\n" + data, np.uint8)
        before = codes[:-2]
        starts = (before <= ord('"')) | (before == ord(self.body.mark))
        return int(np.count_nonzero(starts & (codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10)))

    def is_regular(self, rows: int) -> bool:
        """Whether each row takes one line and has every cell, but for blank lines at the end."""
        outline = re.sub(rb'"[^"\n]*"', b"", self.outline)
        full = len(outline.rstrip(b"\n")) // self.body.width + 1
        return outline == (self.body.mark * (self.body.width - 1) + "\n").encode() * full + b"\n" * (rows - full)


def _fill(grid: Grid, body: _Body, sample: list[tuple[str, ...]], settings: Settings, like: Table | None) -> None:
    probes = [list(set(cells[:: len(cells) // 20 + 1]) - _MISSING_NUMBER) for cells in sample[:200]]
    decimal = settings.decimal or shown_decimal(one for probe in probes if all(map(is_number, probe)) for one in probe)
    if (
        not decimal
        and not like
        and body.dialect.separator == "comma"
        and not any("," in one for probe in probes for one in probe)
    ):
        decimal = "point"
    if decimal:
        grid.layout["decimal"] = decimal
    parsed_as = "point" if body.mark == "," else decimal or "point"
    labels = {folded(name) for name, kind in like.kinds.items() if kind != "number"} if like else set()
    names = [folded(name) for name in grid.names or ()]
    may_be_label = [
        bool(labels) and (at >= len(names) or names[at] in labels or not names[at]) for at in range(body.width)
    ]
    is_sure = decimal == parsed_as and not (like and like.layout.get("decimal", decimal) != decimal)
    bare = [at for at, cells in enumerate(sample) if not may_be_label[at] and _is_bare(cells, parsed_as, is_sure)]
    grid.markers = {cell for at in bare for cell in MARKERS.intersection(sample[at])}
    # The parser's own categories are quickest for a few values, and slow for many.
    dtypes = {str(at): "category" if 5 * len(set(cells)) < len(cells) else object for at, cells in enumerate(sample)}
    frame = body.parse(
        range(body.width),
        watch := _Watch(body),
        dtype={name: dtypes[name] for name in dtypes.keys() - set(map(str, bare))},
        na_values={str(at): _MISSING_NUMBER for at in bare},
        decimal="," if parsed_as == "comma" else ".",
    )
    arrays = {at: frame[at].to_numpy() for at in bare if _is_faithful(frame[at])}
    words = {at: as_cells(frame[at]) for at in set(range(body.width)).difference(bare)}
    is_regular = watch.is_regular(len(frame))
    del frame
    words |= _read_as_words(body, set(bare) - arrays.keys())
    words |= _read_as_words(body, _in_doubt(body, watch, arrays, words, grid.markers))
    grid.columns = [words[at] if at in words else arrays[at] for at in range(body.width)]
    most = len(grid.names) if grid.names else body.width
    if not is_regular or not all(is_blank(cells).all() for cells in grid.columns[most:]):
        fewest = max(at + 1 for at in range(most) if at == 0 or (grid.names[at] if grid.names else any(sample[at])))
        grid.lines, grid.short_rows = body.walk(most, fewest)
    grid.gap, grid.quotes = body.dialect.gap, body.dialect.quotes


def _is_bare(cells: tuple[str, ...], decimal: str, is_decimal_sure: bool) -> bool:
    values = set(cells) - _MISSING_NUMBER
    if not values or not all(map(bare_number(decimal).fullmatch, values)):
        return False
    return not re.search(r"\n0\d", "\n" + "\n".join(values)) and (is_decimal_sure or not any(map(is_ambiguous, values)))


def _is_faithful(column: pd.Series) -> bool:
    """False where the parser met a word, or an integer too long to be a number."""
    if column.dtype not in (np.int64, np.float64):
        return False
    values = column.to_numpy()
    return not (np.fmax.reduce(values) >= EXACT_INTEGERS or np.fmin.reduce(values) <= -EXACT_INTEGERS)


def _read_as_words(body: _Body, columns: set[int]) -> dict[int, Cells]:
    frame = body.parse(sorted(columns), dtype=object, na_filter=False) if columns else {}
    return {at: as_cells(frame[at]) for at in columns}


def _in_doubt(
    body: _Body, watch: _Watch, arrays: dict[int, Array], words: dict[int, Any], markers: set[str]
) -> set[int]:
    """Number columns that may hide a code such as 007, or a missing marker that a text column also holds."""

    def in_words(count: Callable[[str], int]) -> int:
        return sum(
            count("\n".join(np.array(one.typed, object)[one.codes]))
            for one in words.values()
            if count("\n".join(one.typed))
        )

    doubted = set()
    if (
        arrays
        and watch.zero_padded
        and watch.zero_padded > in_words(lambda text: watch.count_zero_padded(text.encode()))
    ):
        doubted |= {at for at, values in arrays.items() if not (values > np.floor(values)).any()}
    unseen = {marker for one in words.values() for marker in (MARKERS - markers).intersection(one.levels)}
    gapped = {at for at, values in arrays.items() if np.isnan(values).any()} if unseen else set()
    for marker in unseen if gapped else ():
        count = _cell_counter(marker, body.mark)
        if sum(map(count, map(body.dialect.delimited, body.raw_blocks()))) > in_words(count):
            doubted |= gapped
    return doubted


def _cell_counter(cell: str, mark: str) -> Callable[[str], int]:
    pattern = re.compile(rf'{re.escape(cell)}(?=[{re.escape(mark)}\n"]|$)')
    return lambda text: len(pattern.findall(text))
