"""The lines under a text file's header, read by pandas's C parser.

Columns that start out as bare numbers are parsed as numbers, which is what makes a large file quick. Whatever that
could get wrong further down is checked, and such a column is read again as text.
"""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from workbench.data.reading import tally
from workbench.data.reading.cells import EXACT_INTEGERS, Cells, Words, quoted
from workbench.data.reading.decoding import text_blocks
from workbench.data.reading.dialect import Dialect, swallows_rows
from workbench.data.reading.files import count_byte
from workbench.data.reading.first_rows import COMMENT, Row
from workbench.data.reading.limits import MAX_BYTES
from workbench.data.threads import column_map, threaded_map
from workbench.errors import WorkbenchError
from workbench.progress import right_of_way
from workbench.results import Array
from workbench.wording import counted

Result = TypeVar("Result")
_PIECE, _PIECE_PER_COLUMN = 12_000_000, 4_000  # bytes; the parser has a fixed cost for each column of each piece
_TEXT_PIECE_SHARE = 0.04  # no other thread runs while the parser makes a piece's strings


def open_quote(path: Path, line: int) -> WorkbenchError:
    return WorkbenchError(f'Line {line:,} of {path.name} opens a quote (") that is not closed. Close or remove it.')


@dataclass(frozen=True)
class Body:
    """The lines under the header."""

    path: Path
    encoding: str
    dialect: Dialect
    lines_above: int
    width: int

    def raw_blocks(self) -> Iterator[str]:
        return text_blocks(self.path, self.encoding, self.lines_above)

    def typed(self, columns: Iterable[int]) -> pd.DataFrame:
        """The cells as they were typed."""
        frames = self.parse(columns, lambda _, frame: frame, _TEXT_PIECE_SHARE, dtype=object, na_filter=False)
        return pd.concat(frames, ignore_index=True).rename(columns=int)

    def parse(
        self, columns: Iterable[int], take: Callable[[bytes, pd.DataFrame], Result], share: float, **options: Any
    ) -> list[Result]:
        """What `take` makes of each piece of the text and its rows. `share` scales the size of a piece.

        Every line gives a row, and a long row is cut: `walk` finds those.
        """
        header = (self.dialect.mark.join(map(str, range(self.width))) + "\n").encode()
        options |= {"usecols": list(columns), "index_col": False, "skip_blank_lines": False, "keep_default_na": False}

        def parsed(blocks: list[bytes]) -> Result:
            data = b"".join([header, *blocks])
            dialect = self.dialect.options | {"skipinitialspace": b" " in data}  # which slows the parser by a quarter
            return take(data, pd.read_csv(io.BytesIO(data), low_memory=False, **dialect, **options))

        # A piece that ends inside quotes fails. Then a stray quote misled the cutting, or one is never closed.
        for size in (share * max(_PIECE, _PIECE_PER_COLUMN * self.width), MAX_BYTES):
            with suppress(pd.errors.ParserError):
                return threaded_map(parsed, self._pieces(size))
        raise open_quote(self.path, self.walk(self.width, 0)[0][-1])

    def _pieces(self, size: float) -> Iterator[list[bytes]]:
        """Runs of whole rows in UTF-8, cut where the quotes pair up."""
        blocks, length, quotes = [], 0, 0
        for text in self.raw_blocks():
            blocks.append(block := self.dialect.delimited(text).encode())
            length += len(block)
            quotes += count_byte(block, '"') if self.dialect.quotes and b'"' in block else 0
            if length >= size and (quotes % 2 == 0 or length >= 4 * size):
                yield blocks
                blocks, length, quotes = [], 0, 0
        if blocks:
            yield blocks

    def walk(self, most: int, fewest: int) -> tuple[Array, list[int]]:
        """Go through the rows one by one and refuse a long one. Gives each row's line, and the uneven rows."""
        reader = self.dialect.reader(self.raw_blocks())
        lines, uneven, line = [], [], self.lines_above + 1
        try:
            for row in reader:
                lines.append(line)
                end = self.lines_above + reader.line_num
                if end > line and any(swallows_rows(cell, self.dialect.mark, self.width) for cell in row):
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
            f"{quoted(self.dialect.mark.join(row))}. Mend the line, put quotes around a cell that holds the separator, "
            f"or choose another separator than {self.dialect.separator}.",
            setting="separator",
        )


@dataclass(frozen=True)
class _Piece:
    columns: list[Array]
    is_regular: bool
    zero_padded: int


def read_columns(body: Body, text_columns: set[int], markers: set[str], decimal: str) -> tuple[list[Cells], bool]:
    """The columns, and whether every row was seen to fit. All but `text_columns` are tried as numbers."""
    bare, mark = set(range(body.width)) - text_columns, body.dialect.mark

    def take(data: bytes, frame: pd.DataFrame) -> _Piece:
        is_regular = tally.is_regular(data, body.dialect, body.width, len(frame) + 1)
        return _Piece([one.to_numpy() for _, one in frame.items()], is_regular, tally.zero_padded(data, mark))

    def joined(at: int) -> Cells | None:
        parts = [piece.columns[at] for piece in pieces]
        for piece in pieces:
            piece.columns[at] = np.empty(0)  # so that the table is never held twice
        return _as_numbers(parts) if at in bare else _as_words(np.concatenate(parts))

    pieces = body.parse(
        range(body.width),
        take,
        _TEXT_PIECE_SHARE if len(text_columns) > body.width / 4 else 1,
        dtype={str(at): object for at in text_columns} or None,  # the parser's "category" would make 007 a number
        na_values={str(at): {"", *markers} for at in bare} if markers else [""],
        decimal=decimal,
    )
    found = column_map(joined, range(body.width), sum(len(piece.columns[0]) for piece in pieces))
    columns = {at: cells for at, cells in enumerate(found) if cells is not None}
    columns |= _read_as_words(body, bare - columns.keys())
    arrays = {at: cells for at, cells in columns.items() if not isinstance(cells, Words)}
    words = (cells for cells in columns.values() if isinstance(cells, Words))
    padded = sum(piece.zero_padded for piece in pieces)
    if arrays and padded and padded > tally.zero_padded_among(words, mark):
        columns |= _read_as_words(body, {at for at, values in arrays.items() if not (values > np.floor(values)).any()})
    return [columns[at] for at in range(body.width)], all(piece.is_regular for piece in pieces)


def _as_numbers(parts: list[Array]) -> Array | None:
    """None where the parser met a word, or an integer too long to be a number."""
    if any(part.dtype not in (np.int64, np.float64) for part in parts):
        return None
    values = np.concatenate(parts)
    return None if np.fmax.reduce(values) >= EXACT_INTEGERS or np.fmin.reduce(values) <= -EXACT_INTEGERS else values


def _as_words(cells: Array) -> Words:
    right_of_way.give()
    codes, distinct = pd.factorize(cells)
    return Words.of(codes.astype(np.int32), distinct.tolist())


def _read_as_words(body: Body, columns: set[int]) -> dict[int, Words]:
    frame = body.typed(sorted(columns)) if columns else {}
    return {at: _as_words(frame[at].to_numpy()) for at in columns}
