"""Leaving out the rows that aren't data."""

import re

import numpy as np
import pandas as pd

from workbench.data.reading.cells import Cells, Grid, Words, as_text, is_blank, quoted
from workbench.data.reading.first_rows import COMMENT, sort_of
from workbench.errors import WorkbenchError
from workbench.results import Array, Finding
from workbench.wording import counted, listed

_TOTAL = re.compile(
    r"((grand |sub-?)?totals?|sum|average|mean|median|std\.? ?(dev\.?)?|minimum|maximum"
    r"|summe|gesamt(summe)?|insgesamt|totale|totaal|somme|suma"
    r"|итого|всего|合计|总计|合計|總計|합계)( ?\(.*\))? ?:?",
    re.IGNORECASE,
)
_STATISTICS = frozenset({"min", "max", "sd", "count", "n", "avg", "variance"})  # these could also be names
_SUBTOTALS = frozenset({"Subtotal", "subtotal", "SUBTOTAL", "Sub-total", "Sub Total", "Zwischensumme", "小计"})
_NOTE = re.compile(r"[#*(©]|.*:|\S+ \S+ \S")
_LONGEST_FOOTER = 30


def _lines_of_rows(grid: Grid) -> Array:
    return grid.lines_above + 1 + np.arange(len(grid.columns[0])) if grid.lines is None else grid.lines


def leave_out_rows(name: str, grid: Grid) -> Array:
    """Take empty rows, comments, repeated headers, totals and footnotes out of the grid; give their positions."""
    lines = _lines_of_rows(grid)
    filled = np.zeros(len(lines), np.int32)
    for cells in grid.columns:
        filled += ~is_blank(cells)
    empty = filled == 0
    comments, headers = _comments(grid, filled), _repeated_headers(grid)
    totals, notes = _footer(grid, np.where(comments, 0, filled))
    totals |= _subtotals(grid, filled)
    comments |= (filled == 1) & np.append(headers[1:], False) & (len(grid.columns) > 2)  # the title of a joined table
    out = empty | comments | headers | totals | notes
    if out.all():
        raise WorkbenchError(f"{name} has a header but no rows under it.")
    empty[np.flatnonzero(~empty)[-1] :] = False  # blank lines at the end are no rows
    for code, noun, rows in (
        ("empty_rows", "empty row", empty),
        ("comment_rows", "comment", comments),
        ("repeated_header", "repeated header", headers),
        ("totals_row", "totals row", totals),
        ("lines_below", "note", notes),
    ):
        if rows.any():
            start = " ".join(filter(None, _row(grid, int(rows.argmax()))))
            message = f"Left out {counted(rows.sum(), noun)}, at line {listed(lines[rows])}"
            grid.findings.append(Finding(code, message + (f": {quoted(start)}." if start else "."), "note"))
    _report_short_rows(name, grid, lines[[row for row in grid.short_rows if not out[row]]])
    grid.lines = lines[~out]
    if out.any():
        for position, cells in enumerate(grid.columns):
            grid.columns[position] = cells[~out]
    return np.flatnonzero(out)


def _report_short_rows(name: str, grid: Grid, lines: Array) -> None:
    if not len(lines):
        return
    if grid.layout["separator"] == "spaces":
        raise WorkbenchError(
            f"Line {lines[0]:,} of {name} has too few cells, and with only spaces between cells there is no telling "
            "which is missing. Write ? in the empty cell, or save the table as CSV."
        )
    message = f"Too few cells in {counted(len(lines), 'row')}, at line {listed(lines)}. The last columns count as "
    grid.findings.append(Finding("short_rows", message + "missing there; check that no cell has slipped left."))


def _cell(cells: Cells, row: int) -> str:
    if isinstance(cells, Words):
        return cells.levels[cells.codes[row]]
    return "" if pd.isna(cells[row]) else as_text(cells[row].item())


def _row(grid: Grid, row: int) -> list[str]:
    return [_cell(cells, row) for cells in grid.columns]


def _comments(grid: Grid, filled: Array) -> Array:
    found = np.zeros(len(filled), bool)
    if isinstance(first := grid.columns[0], Words) and len(grid.columns) > 1:
        suspects = np.union1d(np.flatnonzero(filled == 1), grid.short_rows).astype(int)
        found[suspects] = [bool(COMMENT.match(_cell(first, row))) for row in suspects]
    return found


def _repeated_headers(grid: Grid) -> Array:
    """Files that were joined end to end repeat their header."""
    found = np.full(len(grid.columns[0]), len(grid.names or ()) > 1)
    for cells, name in zip(grid.columns, grid.names or (), strict=False):
        if not found.any():
            break
        if isinstance(cells, Words):
            found &= cells.among(frozenset({name}))[cells.codes]
        elif name:
            found[:] = False
    return found


def _subtotals(grid: Grid, filled: Array) -> Array:
    """Rows labelled Subtotal, and those with gaps that a spreadsheet adds: `North Total` straight after `North`."""
    found = np.zeros(len(filled), bool)
    for cells in grid.columns[:2]:
        if isinstance(cells, Words):
            found |= cells.among(_SUBTOTALS)[cells.codes]
            named = cells.among(frozenset(level for level in cells.levels if level.endswith(" Total")))[cells.codes]
            for row in (np.flatnonzero(named[1:] & (filled[1:] < filled[:-1])) + 1).tolist():
                found[row] |= _cell(cells, row) == f"{_cell(cells, row - 1)} Total"
    return found


def _footer(grid: Grid, filled: Array) -> tuple[Array, Array]:
    totals, notes = np.zeros((2, len(filled)), bool)
    used = np.flatnonzero(filled)
    usual = np.median(filled[used[:1000]]) if len(used) else 0
    last = used[1:][-_LONGEST_FOOTER:]
    # What follows a blank line is set apart from the table, unless blank lines are all over it.
    gaps = last[filled[last - 1] == 0] if len(used) > 1 and (np.diff(used) > 1).mean() <= 0.5 else []
    for row in last[::-1]:
        cells = _row(grid, row)
        position, first = next((at, cell) for at, cell in enumerate(cells) if cell)
        is_labelled = sum(sort_of(cell) == "word" for cell in cells[:50]) == 1 or "total" in first.lower()
        if len(used) > 2 and (
            (is_labelled and _is_total_label(grid.columns[position], first)) or _adds_up(grid, row, cells)
        ):
            totals[row] = True
            continue
        is_apart = bool(len(gaps) and gaps[0] <= row)
        is_short, is_prose = row in grid.short_rows, bool(_NOTE.match(first))
        if filled[row] == 1:
            is_note = is_apart or is_short or (is_prose and usual > 2)
        else:
            is_note = is_apart and (is_prose or 2 * filled[row] <= usual)
        is_out_of_place = 2 * filled[row] <= usual and _holds_values(grid.columns[position], used[:-1])
        if sort_of(first) != "word" or filled[row] >= usual or not (is_note or is_out_of_place):
            break
        notes[row] = True
    return totals, notes


def _holds_values(cells: Cells, rows: Array) -> bool:
    return all(sort_of(_cell(cells, row)) in ("number", "date") for row in rows[: max(1, min(5, len(rows) // 2))])


def _is_total_label(cells: Cells, label: str) -> bool:
    if not isinstance(cells, Words):
        return False
    if not (_TOTAL.fullmatch(label) or (label.lower() in _STATISTICS and _holds_values(cells, np.arange(len(cells))))):
        return False
    return bool(cells.counts()[cells.among(frozenset({label}))].sum() == 1)


def _adds_up(grid: Grid, row: int, cells: list[str]) -> bool:
    """A totals row with no label: it has gaps, and each of its numbers is the sum of several above."""
    if all(cells) and not any(cell.lower().startswith("total") for cell in cells):
        return False
    numbers = [
        column
        for column, cell in zip(grid.columns, cells, strict=True)
        if cell and not cell.lower().startswith("total")
    ]
    return bool(numbers) and all(
        not isinstance(column, Words)
        and column.dtype.kind != "M"
        and np.count_nonzero(column[:row] > 0) > 3
        and np.isclose(np.nansum(column[:row]), column[row], rtol=1e-6)
        for column in numbers
    )
