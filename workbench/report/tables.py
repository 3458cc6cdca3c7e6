"""Rows as CSV or Excel. Text from the user's file stays text, and numbers stay numbers."""

import csv
import io
import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from workbench.errors import WorkbenchError
from workbench.progress import Progress

MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT, _MOST_DIGITS = 1_048_575, 16_384, 32_767, 15  # Excel's limits
_CHUNK_CELLS = 500_000
_FORMULA = re.compile(r"\s*[=+@-]|[\t\r]")
# One search clears a whole column, joined by NULs, whose cells start with nothing worse than a plain negative number.
_SUSPECT = re.compile(r"\0[\s=+@-](?!(?<=-)[0-9.]*(?:\0|\Z))")
_SIGNED_NUMBER = re.compile(
    r" *[+-] ?[$€£¥]?[\d.,' \u00a0\u202f]*([eE][+-]?\d+)? ?[%$€£¥]? *|-inf(inity)?", re.IGNORECASE
)
_DECIMAL = re.compile(r"-?([0-9]+)(?:\.([0-9]+))?")


def _defused(cell: Any) -> Any:
    """Spreadsheets take a leading apostrophe to mean text."""
    is_formula = isinstance(cell, str) and _FORMULA.match(cell) and not _SIGNED_NUMBER.fullmatch(cell)
    return f"'{cell}" if is_formula else cell


def write_csv(frame: pd.DataFrame, path: Path, progress: Progress) -> None:
    step = max(1, _CHUNK_CELLS // max(frame.shape[1], 1))
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:  # Excel needs the mark for UTF-8
        csv.writer(file).writerow([_defused(str(name)) for name in frame.columns])
        for start in range(0, len(frame), step):
            _report(progress, start, len(frame))
            columns = [_csv_cells(column) for _, column in frame.iloc[start : start + step].items()]
            lines = io.StringIO()  # one write for each chunk, since this encoding is slow to call
            csv.writer(lines).writerows(zip(*columns, strict=True))
            file.write(lines.getvalue())


def _csv_cells(column: pd.Series) -> list[Any]:
    if column.dtype == np.float32 or column.dtype.kind in "mM":  # as pandas writes them: 0.1, and dates without 00:00
        return column.astype(str).to_numpy(object, na_value=None).tolist()
    cells = column.astype(object).to_numpy(na_value=None).tolist()
    if column.dtype.kind == "O" and _SUSPECT.search("\0" + "\0".join(map(str, cells))):
        return list(map(_defused, cells))
    return cells


def _report(progress: Progress, done: int, total: int) -> None:
    progress.check()
    progress.report(f"Writing row {done + 1:,} of {total:,}", done / max(total, 1))


def write_xlsx(frame: pd.DataFrame, path: Path, progress: Progress) -> None:
    for count, most, things in ((len(frame), MOST_ROWS, "rows"), (frame.shape[1], _MOST_COLUMNS, "columns")):
        if count > most:
            raise WorkbenchError(f"Excel holds {most:,} {things} in a sheet, and this has {count:,}. Save it as .csv.")
    columns = [_with_numbers(column) for _, column in frame.items()]
    with open_workbook(path, progress) as book:
        book.add_sheet("Rows", [str(name) for name in frame.columns], list(zip(*columns, strict=True)))


class _Typed(float):
    """A number that was typed as text, and is shown with as many decimals as it had."""

    decimals = 0


def _with_numbers(column: pd.Series) -> list[Any]:
    """A column that holds a code such as 007, or more digits than Excel keeps, stays text throughout."""
    cells, numbers = column.astype(object).where(column.notna(), None).tolist(), {}
    if column.dtype == np.float32:
        return [None if cell is None else float(f"{cell:.7g}") for cell in cells]
    for text in {cell for cell in cells if isinstance(cell, str)}:
        if found := _DECIMAL.fullmatch(text):
            whole, decimals = found.groups("")
            if (whole[0] == "0" and len(whole) > 1) or (not decimals and len(whole) > _MOST_DIGITS):
                return cells
            if len((whole + decimals).lstrip("0")) <= _MOST_DIGITS:
                numbers[text] = number = _Typed(text)
                number.decimals = min(len(decimals), 30)
    return [numbers.get(cell, cell) if isinstance(cell, str) else cell for cell in cells] if numbers else cells


class Workbook:
    def __init__(self, book: xlsxwriter.Workbook, progress: Progress) -> None:
        self._book, self._progress = book, progress
        self._formats: dict[str, Any] = {}
        self._header = book.add_format({"bold": True, "bg_color": "#eceef2", "bottom": 1})
        self._wrapped = book.add_format({"text_wrap": True, "valign": "top"})

    def add_sheet(
        self, name: str, header: Sequence[str], rows: Sequence[Sequence[Any]], is_prose: bool = False
    ) -> None:
        sheet = self._book.add_worksheet(name)
        for at, title in enumerate(header):
            longest = max((len(row[at]) if isinstance(row[at], str) else 9 for row in rows[:200]), default=0)
            width = min(max(longest + 2, len(title) + 4), 110 if is_prose else 50)
            sheet.set_column(at, at, width, self._wrapped if is_prose else None)
            self._write_text(sheet, 0, at, title, self._header)
        sheet.freeze_panes(1, 0)
        if header and not is_prose:
            sheet.autofilter(0, 0, len(rows), len(header) - 1)
        for number, row in enumerate(rows):
            if not number % 2000:
                _report(self._progress, number, len(rows))
            for at, cell in enumerate(row):
                if cell is not None:
                    self._write(sheet, number + 1, at, cell)

    def _write(self, sheet: Any, row: int, column: int, cell: Any) -> None:
        if isinstance(cell, np.generic):
            cell = float(f"{cell:.7g}") if isinstance(cell, np.float32) else cell.item()
        if isinstance(cell, _Typed):
            sheet.write_number(row, column, float(cell), self._format(f"{0:.{cell.decimals}f}"))
        elif isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
        elif (isinstance(cell, float) and math.isfinite(cell)) or (
            isinstance(cell, int) and abs(cell) < 10**_MOST_DIGITS
        ):
            sheet.write_number(row, column, cell)
        elif isinstance(cell, date) and cell.year > 1900 and not getattr(cell, "tzinfo", None):
            has_time = isinstance(cell, datetime) and cell.time() != datetime.min.time()
            sheet.write_datetime(row, column, cell, self._format("yyyy-mm-dd" + " hh:mm:ss" * has_time))
        elif not (isinstance(cell, float) and math.isnan(cell)):
            self._write_text(sheet, row, column, str(cell))

    def _write_text(self, sheet: Any, row: int, column: int, text: str, *style: Any) -> None:
        if len(text) > _LONGEST_TEXT:
            raise WorkbenchError(
                f"Row {row:,} has a cell of over {_LONGEST_TEXT:,} characters, Excel's limit. Use .csv."
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take this for its own markup
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
        elif text:
            sheet.write_string(row, column, text, *style)

    def _format(self, pattern: str) -> Any:
        if pattern not in self._formats:
            self._formats[pattern] = self._book.add_format({"num_format": pattern})
        return self._formats[pattern]


@contextmanager
def open_workbook(path: Path, progress: Progress) -> Iterator[Workbook]:
    """Rows go straight to scratch files beside `path`, so that a large sheet needs little memory."""
    book = xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True})
    try:
        yield Workbook(book, progress)
        book.close()
    except FileCreateError as error:
        raise error.args[0] from None
    finally:
        for sheet in book.worksheets():
            sheet.row_data_fh.close()
