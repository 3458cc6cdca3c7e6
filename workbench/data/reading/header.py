"""Finding the table among a file's first rows: what stands above it, and whether and where it has a header."""

from dataclasses import dataclass

from workbench.data.names import loose_name
from workbench.data.reading.cells import quoted
from workbench.data.reading.first_rows import ROWS_JUDGED, FirstRows, Row, filled_cells
from workbench.data.reading.numbers import is_number
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Finding
from workbench.settings import Settings
from workbench.wording import counted, listed


@dataclass(frozen=True)
class Head:
    start: int  # the table's first row, which may be its header
    body: int  # its first row of values
    names: Row | None
    findings: tuple[Finding, ...]


def find_head(name: str, rows: list[Row], settings: Settings, like: Table | None) -> Head:
    """`rows` are stripped, and begin after any lines that the settings skip."""
    if not any(map(any, rows)):
        if settings.skip_rows:
            raise WorkbenchError(f"{name} has nothing after line {settings.skip_rows}.", setting="skip_rows")
        raise WorkbenchError(f"{name} is empty.")
    sample = FirstRows(rows)
    named = _row_with_names(rows, like) if like and settings.header is not False else None
    if settings.skip_rows is not None:
        start = next(index for index, row in enumerate(rows) if any(row))
    else:
        start = sample.start() if named is None else named
    has_header, is_sure = (settings.header, True) if settings.header is not None else (True, named is not None)
    if not is_sure:
        has_header, is_sure = sample.judge_header(start, like)
    body, names, findings = start, None, []
    if has_header:
        start, body, names = sample.header_rows(start, may_look_up=settings.skip_rows is None)
        if is_joined := body - start > 1 and names != rows[start]:
            findings.append(Finding("header_joined", f"The header takes two rows, joined as {listed(names)}.", "note"))
        if labels := rows[start + 1 + is_joined : body]:
            cells = listed(quoted(cell) for row in labels for cell in row if cell)
            message = f"Left out {counted(len(labels))} of units or labels under the header: {cells}."
            findings.append(Finding("units_row", message, "note"))
    if not is_sure or (not has_header and settings.header is None):
        reading, flip = ("column names", "Read it as values") if has_header else ("values", "Read it as names")
        message = f"The first row ({listed(map(quoted, rows[start]), 3)}) is read as {reading}."
        code = "header_guessed" if has_header else "no_header"
        findings.append(Finding(code, message, "note", remedy_label=flip, remedy={"header": not has_header}))
    if above := [" ".join(filter(None, row)) for row in rows[:start] if any(row)]:
        message = f"Left out {counted(len(above), 'line')} above the table: {listed(map(quoted, above), 2)}."
        findings.append(Finding("lines_above", message, "note"))
    return Head(start, body, names, tuple(findings))


def _row_with_names(rows: list[Row], like: Table) -> int | None:
    names = set(map(loose_name, like.kinds))
    matches = [len(names.intersection(map(loose_name, row))) for row in rows[:ROWS_JUDGED]]
    best = matches.index(max(matches))
    is_header = matches[best] > 0 and 2 * matches[best] > min(len(names) - 1, filled_cells(rows[best]))
    # Names such as 0, 1 and 2 also turn up as values.
    is_chance = all(map(is_number, filter(None, rows[best]))) and matches[best] < filled_cells(rows[best])
    return best if is_header and not is_chance else None
