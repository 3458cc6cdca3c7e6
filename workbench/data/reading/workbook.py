"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.data.names import folded
from workbench.data.reading import limits
from workbench.data.reading.cells import Grid, as_cells, as_text
from workbench.data.reading.header import find_head
from workbench.data.table import Placement, Table
from workbench.errors import WorkbenchError
from workbench.results import Changes, Finding
from workbench.settings import Settings
from workbench.wording import counted, listed

_SAMPLE_ROWS = 200
_EXTENT = re.compile(rb'<dimension ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')


def read_workbook(path: Path, settings: Settings, like: Table | None) -> Grid:
    with _workbook(path) as book:
        about = [one for one in book.sheets_metadata if one.typ == type(one.typ).WorkSheet]
        sheets = tuple(one.name for one in about)
        shown = [one.name for one in about if one.visible == type(one.visible).Visible]
        given = _named_sheet(path, sheets, settings.sheet, like)
        candidates = [_loaded(book, name) for name in ([given] if given else shown)]
        if not (candidates := [sheet for sheet in candidates if sheet.height]):
            raise WorkbenchError(f"Sheet {given} of {path.name} is empty." if given else f"{path.name} is empty.")
        sheet = max(candidates, key=lambda one: _promise(one, like))
        rows = _rows(path, sheet)
    skipped = settings.skip_rows or 0
    sample = [["" if cell is None else as_text(cell).strip() for cell in row] for row in rows[skipped:][:_SAMPLE_ROWS]]
    head = find_head(path.name, sample, settings, like)
    if not (body := rows[skipped + head.body :]):
        raise WorkbenchError(f"{path.name} has a header but no rows under it.")
    findings = list(head.findings)
    if merged := _fill_merged(rows, sheet, skipped + head.body):
        message = f"Repeated the value of {counted(merged, 'merged cell')} in each row that it covers."
        findings.append(Finding("merged_cells", message, "note"))
    if others := [one.name for one in candidates if one is not sheet]:
        message = f"Read the sheet {sheet.name}, and not {listed(others)}."
        findings.append(Finding("sheet_chosen", message, "note", (), f"Read {others[0]}", {"sheet": others[0]}))
    columns = [as_cells(pd.Series(cells, dtype=object)) for cells in zip(*body, strict=True)]
    layout = {"sheet": sheet.name, "header": bool(head.names), "skip_rows": skipped + head.start}
    return Grid(columns, head.names, layout, findings, skipped + head.body, sheets=sheets)


def _loaded(book: Any, name: str) -> Any:
    from python_calamine import MergedCellsNotSupported

    try:
        return book.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # in OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False)


def _fill_merged(rows: list[list[Any]], sheet: Any, first_row: int) -> int:
    """A cell merged down a column holds its value only at the top. Gives how many there were."""
    from python_calamine import MergedCellsNotSupported

    try:
        ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        return 0
    count = 0
    for (top, left), (bottom, right) in ranges:
        if first_row <= top < min(bottom, len(rows)) and left == right < len(rows[top]):
            count += 1
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return count


def read_typed_sheet(path: Path, layout: Changes, placement: Placement) -> pd.DataFrame:
    with _workbook(path) as book:
        rows = _rows(path, book.get_sheet_by_name(layout["sheet"], load_merged_cells=False))[placement.lines_above :]
    whole = [[int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in row] for row in rows]
    return pd.DataFrame(whole, dtype=object)[list(placement.columns)]


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    from python_calamine import CalamineWorkbook

    try:
        _check_extents(path)
        with path.open("rb") as file:  # given a path, calamine would trust its extension
            yield CalamineWorkbook.from_filelike(file)
    except (WorkbenchError, KeyboardInterrupt):
        raise
    except BaseException as error:  # a panic in calamine is no Exception
        raise WorkbenchError(
            f"{path.name} can't be opened as a workbook ({error}). If it has a password, save a copy without one."
        ) from error


def _check_extents(path: Path) -> None:
    """Calamine allocates a sheet's whole rectangle, which one far-off cell can make enormous."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        for member in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            with archive.open(member) as sheet:
                extent = _EXTENT.search(sheet.read(4096))
            if extent:
                columns = reduce(lambda number, letter: 26 * number + letter - 64, extent[3], 0)
                limits.check_cells(f"A sheet of {path.name}", int(extent[4]), columns, limits.MAX_SHEET_CELLS)


def _named_sheet(path: Path, sheets: tuple[str, ...], given: str | None, like: Table | None) -> str | None:
    if given is None:
        return None
    lookup = {str(number): name for number, name in enumerate(sheets, 1)} | {folded(name): name for name in sheets}
    if folded(given) not in lookup and not like:
        raise WorkbenchError(f"{path.name} has no sheet {given!r}. It has {listed(sheets, 20)}.", setting="sheet")
    return lookup.get(folded(given))


def _promise(sheet: Any, like: Table | None) -> tuple[bool, float]:
    """A sheet with the known columns comes first; then the one with the most cells filled."""
    rows = sheet.to_python(nrows=50)
    cells = [cell for row in rows for cell in row if cell != ""]
    known = like and len({folded(str(cell)) for cell in cells} & set(map(folded, like.kinds))) >= len(like.kinds) / 2
    return bool(known), len(cells) / len(rows) * sheet.height * (sheet.width > 1)


def _rows(path: Path, sheet: Any) -> list[list[Any]]:
    from python_calamine import CellError

    limits.check_cells(path.name, sheet.end[0] + 1, sheet.end[1] + 1, limits.MAX_SHEET_CELLS)
    rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    return [[cell.value if type(cell) is CellError else cell for cell in row] for row in rows]
