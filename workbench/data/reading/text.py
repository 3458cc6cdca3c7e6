"""Delimited and space-aligned text: the layout is worked out from the first lines, and then the body is read."""

import csv
import re
from collections import Counter
from dataclasses import asdict
from itertools import islice, zip_longest
from pathlib import Path

import pandas as pd

from workbench.data.names import loose_name
from workbench.data.reading.body import Body, open_quote, read_columns
from workbench.data.reading.cells import MARKERS, Grid, is_blank, quoted
from workbench.data.reading.decoding import find_encoding, text_blocks
from workbench.data.reading.dialect import SEPARATORS, Dialect, find_dialect, lines_of
from workbench.data.reading.first_rows import COMMENT, Row
from workbench.data.reading.header import find_head
from workbench.data.reading.limits import check_cells
from workbench.data.reading.numbers import MARKS, bare_number, is_ambiguous, is_number, shown_decimal
from workbench.data.table import Placement, Table
from workbench.errors import WorkbenchError
from workbench.results import Changes, Finding
from workbench.settings import Settings

SAMPLE_LINES, SAMPLE_CHARACTERS = 1000, 500_000
_MISSING_NUMBER = MARKERS | {"", "?"}
_FOREIGN_WORD = re.compile(r"\w*[^\0-\x7f]+\w*")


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
        message = "The header is one name short, so the first column is taken to be the one without, as R writes it."
        findings.append(Finding("row_names", message, "note"))
    width = max(len(names or ()), usual[0][0])
    check_cells(path.name, line_count, width)
    body = Body(path, encoding, dialect, starts[head.body], width)
    layout = {
        "encoding": encoding,
        "separator": dialect.separator,
        "header": bool(names),
        "skip_rows": starts[head.start],
    }
    if not settings.encoding and not encoding.startswith("utf") and (word := _FOREIGN_WORD.search("".join(lines))):
        message = f"The text is read as {encoding}. If {quoted(word[0])} looks wrong, name another encoding."
        findings.append(Finding("encoding_guessed", message, "note"))
    grid = Grid([], names, layout, findings, body.lines_above, dialect=asdict(dialect))
    _fill(grid, body, list(zip_longest(*(row[:width] for row in sample), [""] * width, fillvalue="")), settings, like)
    return grid


def read_typed_text(path: Path, layout: Changes, placement: Placement) -> pd.DataFrame:
    body = Body(path, layout["encoding"], Dialect(**placement.dialect), placement.lines_above, placement.width)
    return body.typed(placement.columns)


def _first_lines(path: Path, encoding: str, skip: int) -> list[str]:
    lines, size = [], 0
    for line in islice(lines_of(text_blocks(path, encoding, skip)), SAMPLE_LINES):
        lines.append(line)
        if (size := size + len(line)) > SAMPLE_CHARACTERS and len(lines) > 20:
            break
    return lines


def _choose_dialect(lines: list[str], separator: str | None, like: Table | None) -> Dialect:
    is_one_name = like and lines and loose_name(lines[0].strip().strip('"')) in map(loose_name, like.kinds)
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
        raise open_quote(path, starts[-1] + 1) from error
    return rows, starts


def _lacks_first_name(names: Row, sample: list[Row]) -> bool:
    rows = [row for row in sample if len(row) > 1]
    is_one_short = all(len(row) == len(names) + 1 for row in rows) and any(row[-1] for row in rows)
    if not is_one_short:
        return False
    leads_with_label = len(names) > 3 and all(not is_number(row[0]) and is_number(row[-1]) for row in rows)
    return leads_with_label or len({row[0] for row in rows}) == len(rows)


def _fill(grid: Grid, body: Body, sample: list[tuple[str, ...]], settings: Settings, like: Table | None) -> None:
    """`sample` holds the first cells of each column."""
    decimal = settings.decimal or _sample_decimal(sample, body.dialect.mark == "," and not like)
    grid.layout |= {"decimal": decimal} if decimal else {}
    parsed_as = "point" if body.dialect.mark == "," else decimal or "point"
    is_sure = decimal == parsed_as and not (like and like.layout.get("decimal", decimal) != decimal)
    labels = {loose_name(name) for name, kind in like.kinds.items() if kind != "number"} if like else set()
    words = set()
    for at, (name, cells) in enumerate(zip_longest(grid.names or (), sample, fillvalue="")):
        values = set(cells)
        if (labels and (not name or loose_name(name) in labels)) or not _is_bare(values, parsed_as, is_sure):
            words.add(at)
        else:
            grid.markers |= values & _MISSING_NUMBER - {""}
    grid.columns, is_regular = read_columns(body, words, grid.markers, MARKS[parsed_as])
    most = len(grid.names) if grid.names else body.width
    if not is_regular or not all(is_blank(cells).all() for cells in grid.columns[most:]):
        fewest = max(at + 1 for at in range(most) if at == 0 or (grid.names[at] if grid.names else any(sample[at])))
        grid.lines, grid.short_rows = body.walk(most, fewest)


def _sample_decimal(sample: list[tuple[str, ...]], presume_point: bool) -> str | None:
    probes = [set(cells[:: len(cells) // 20 + 1]) - _MISSING_NUMBER for cells in sample[:200]]
    figures = [cell for probe in probes if all(map(is_number, probe)) for cell in probe]
    return shown_decimal(figures) or ("point" if presume_point and "," not in "".join(figures) else None)


def _is_bare(values: set[str], decimal: str, is_decimal_sure: bool) -> bool:
    values = values - _MISSING_NUMBER
    if not values or not all(map(bare_number(decimal).fullmatch, values)):
        return False
    is_zero_padded = re.search(r"\n0\d", "\n" + "\n".join(values))
    return not is_zero_padded and (is_decimal_sure or not any(map(is_ambiguous, values)))
