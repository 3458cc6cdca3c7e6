"""The lines under a text file's header, read by pandas's C parser.

Columns that start out as bare numbers are parsed as numbers, which is what makes a large file quick. Whatever that
could get wrong further down is checked, and such a column is read again as text.
"""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.data.reading.cells import EXACT_INTEGERS, Cells, Words, as_cells, as_words, quoted
from workbench.data.reading.dialect import SEPARATORS, Dialect, swallows_rows, text_blocks
from workbench.data.reading.header import COMMENT, Row
from workbench.errors import WorkbenchError
from workbench.results import Array
from workbench.wording import counted


def open_quote(path: Path, line: int) -> WorkbenchError:
    return WorkbenchError(f'Line {line:,} of {path.name} opens a quote (") that is not closed. Close or remove it.')


class _Stream(io.TextIOBase):
    def __init__(self, blocks: Iterator[str]) -> None:
        self.blocks = blocks

    def read(self, size: int | None = -1) -> str:
        return next(self.blocks, "")


@dataclass(frozen=True)
class Body:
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

    def parse(self, columns: Iterable[int], watch: Callable[[str], None] | None = None, **options: Any) -> pd.DataFrame:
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
            raise open_quote(self.path, lines[-1]) from error

    def walk(self, most: int, fewest: int) -> tuple[Array, list[int]]:
        """Go through the rows one by one and refuse a long one. Gives each row's line, and the uneven rows."""
        reader = self.dialect.reader(self.raw_blocks())
        lines, uneven, line = [], [], self.lines_above + 1
        try:
            for row in reader:
                lines.append(line)
                end = self.lines_above + reader.line_num
                if end > line and any(swallows_rows(cell, self.mark, self.width) for cell in row):
                    raise open_quote(self.path, line)
                is_long = len(row) > most and "".join(row[most:]).strip()
                if is_long and not COMMENT.match(row[0]):
                    raise self._misfit(line, row, most)
                if is_long or (len(row) < fewest and "".join(row).strip()):
                    uneven.append(len(lines) - 1)
                line = end + 1
        except csv.Error as error:
            raise open_quote(self.path, line) from error
        return np.array(lines), uneven

    def _misfit(self, line: int, row: Row, expected: int) -> WorkbenchError:
        return WorkbenchError(
            f"Line {line:,} of {self.path.name} has {counted(len(row), 'cell')} where the table has {expected:,}: "
            f"{quoted(self.mark.join(row))}. Mend the line, put quotes around a cell that holds the separator, "
            f"or choose another separator than {self.dialect.separator}.",
            setting="separator",
        )


def read_columns(body: Body, text_columns: set[int], markers: set[str], mark: str) -> tuple[list[Cells], bool]:
    """The columns, and whether every row was seen to fit. All but `text_columns` are tried as numbers."""
    bare = set(range(body.width)) - text_columns
    frame = body.parse(
        range(body.width),
        watch := _Watch(body),
        dtype={str(at): object for at in text_columns} or None,  # the parser's "category" would make 007 a number
        na_values={str(at): {"", *markers} for at in bare} if markers else [""],
        decimal=mark,
    )
    is_regular = watch.is_regular(len(frame))
    arrays = {at: column.to_numpy() for at, column in frame.items() if at in bare and _is_faithful(column)}
    words = {at: as_words(as_cells(frame[at])) for at in text_columns}
    del frame
    words |= _read_as_words(body, bare - arrays.keys())
    if arrays and watch.has_zero_padded_outside(words.values()):
        words |= _read_as_words(body, {at for at, values in arrays.items() if not (values > np.floor(values)).any()})
    return [words[at] if at in words else arrays[at] for at in range(body.width)], is_regular


def _is_faithful(column: pd.Series) -> bool:
    """False where the parser met a word, or an integer too long to be a number."""
    if column.dtype not in (np.int64, np.float64):
        return False
    values = column.to_numpy()
    return not (np.fmax.reduce(values) >= EXACT_INTEGERS or np.fmin.reduce(values) <= -EXACT_INTEGERS)


def _read_as_words(body: Body, columns: set[int]) -> dict[int, Words]:
    frame = body.parse(sorted(columns), dtype=object, na_filter=False) if columns else {}
    return {at: as_words(as_cells(frame[at])) for at in columns}


class _Watch:
    """What can be told cheaply from the text as it goes by."""

    def __init__(self, body: Body) -> None:
        self.body = body
        outlined = body.mark + ('\n"' if body.dialect.quotes else "\n")
        self.others = bytes(set(range(256)) - set(outlined.encode()))
        self.outline = bytearray()  # only the separators, line ends and quotes
        self.zero_padded = 0

    def __call__(self, block: str) -> None:
        data = block.encode()
        self.outline += data.translate(None, self.others).replace(b'""', b"")
        self.zero_padded += self._count_zero_padded(data)

    def _count_zero_padded(self, data: bytes) -> int:
        """How many cells, or words in cells, start like 07."""
        codes = np.frombuffer(b"\n" + data, np.uint8)
        before = codes[:-2]
        starts = (before <= ord('"')) | (before == ord(self.body.mark))
        return int(np.count_nonzero(starts & (codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10)))

    def has_zero_padded_outside(self, columns: Iterable[Words]) -> bool:
        """Whether the text had more of them than these columns hold, so that a number column hides a code."""
        left = self.zero_padded
        for words in columns:
            if left and self._count_zero_padded("\n".join(words.typed).encode()):
                left -= self._count_zero_padded("\n".join(np.array(words.typed, object)[words.codes]).encode())
        return left > 0

    def is_regular(self, rows: int) -> bool:
        """Whether each row takes one line and has every cell, but for blank lines at the end."""
        outline = re.sub(rb'"[^"\n]*"', b"", self.outline)
        full = len(outline.rstrip(b"\n")) // self.body.width + 1
        return outline == (self.body.mark * (self.body.width - 1) + "\n").encode() * full + b"\n" * (rows - full)
