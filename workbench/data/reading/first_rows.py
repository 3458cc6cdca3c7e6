"""What a file's first rows show: which are titles, names, units or values."""

import re
from collections import Counter
from itertools import pairwise, zip_longest
from statistics import median_high

from workbench.data.reading.cells import MISSING
from workbench.data.reading.dates import is_date
from workbench.data.reading.numbers import is_number, parse_number
from workbench.data.table import Table

Row = list[str]
COMMENT = re.compile(
    r"#(?![\w/]*[!?]?$)|#$|//|%[ %]|%$|@(relation|attribute|data)\b|sep=|```|\+[-=+]+\+$|[-=_]{8,}$", re.IGNORECASE
)
_RULE = re.compile(r"[-=:+]*[-=][-=:+]*")
_MOST_LABEL_ROWS = 3
_COLUMNS_JUDGED, ROWS_JUDGED = 60, 40


def sort_of(cell: str) -> str:
    return "missing" if cell in MISSING else "number" if is_number(cell) else "date" if is_date(cell) else "word"


def filled_cells(row: Row) -> int:
    return len(row) - row.count("")


def _is_bracketed(row: Row) -> bool:
    return any(cell.startswith(("(", "[")) for cell in row)


def _is_comment(row: Row) -> bool:
    return bool(row and COMMENT.match(row[0]))


def _is_rule(row: Row) -> bool:
    """A line drawn under the names, or a dash for each that has no unit."""
    return all(map(_RULE.fullmatch, filter(None, row))) and "".join(row).count("-") + "".join(row).count("=") > 2


class FirstRows:
    """The first rows, and what the later of them show about each column."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        used = [row for row in rows if filled_cells(row) > 1 and not _is_comment(row)] or list(filter(any, rows))
        later = used[len(used) // 2 :]
        self.later = later[:: len(later) // ROWS_JUDGED + 1]
        self.filled = median_high(map(filled_cells, self.later))
        self.width = median_high(map(len, self.later))
        self.measured: dict[int, str] = {}  # position → number or date
        for position, cells in zip(range(_COLUMNS_JUDGED), zip_longest(*self.later, fillvalue=""), strict=False):
            sorts = Counter(sort for sort in map(sort_of, cells) if sort != "missing")
            for sort in ("number", "date"):
                if sorts[sort] > 0.6 * sorts.total():
                    self.measured[position] = sort

    def _votes(self, row: Row) -> tuple[int, int]:
        """How many cells of the number and date columns hold something else, and how many fit."""
        sorts = [(sort_of(row[position]), sort) for position, sort in self.measured.items() if position < len(row)]
        fitting = sum(found == sort for found, sort in sorts)
        return sum(found != "missing" for found, _ in sorts) - fitting, fitting

    def _is_full(self, row: Row) -> bool:
        is_wide = 2 * filled_cells(row) > self.filled or (filled_cells(row) == len(row) - 1 > 0 and not row[0])
        return is_wide and not _is_comment(row)

    def _is_values(self, row: Row) -> bool:
        odd, fitting = self._votes(row)
        return fitting > odd

    def start(self) -> int:
        rows = self.rows
        full = [index for index, row in enumerate(rows) if self._is_full(row)]
        if not full:
            return next(index for index, row in enumerate(rows) if any(row))
        first = full[0]
        # Notes such as "Year, 2021" can pass for rows of a narrow table. A wider row of names below them is the header.
        for index in full[1:ROWS_JUDGED]:
            row, above = rows[index], [one for one in rows[first:index] if any(one) and not _is_comment(one)]
            is_apart = not any(rows[index - 1]) and row != rows[first]
            odd, fitting = self._votes(row)
            is_names = odd > fitting or (not self.measured and is_apart and not self._recurs(index))
            is_wider = all(filled_cells(one) < filled_cells(row) for one in above) and not _is_bracketed(row)
            fits_better = len(row) == self.width and all(len(one) > self.width and one[-1] for one in above)
            if is_names and (is_wider or fits_better or (is_apart and odd and self._are_notes(above))):
                return index
        if self._is_values(rows[first]) and not self._is_numbered_header(first):
            # Rows with many gaps, or a header that looks like a comment, may come just before the first full row.
            while first and len(rows[first - 1]) >= self.width and self._belongs(rows[first - 1]):
                first -= 1
        return first

    def _are_notes(self, rows: list[Row]) -> bool:
        return all(filled_cells(row) <= 2 for row in rows) and sum(map(self._is_values, rows)) <= 2

    def _belongs(self, row: Row) -> bool:
        if _is_comment(row):
            return filled_cells(row) == self.width > 1
        return self._is_values(row) or (filled_cells(row) > 1 and self._votes(row)[0] > 0)

    def judge_header(self, start: int, like: Table | None) -> tuple[bool, bool]:
        """Whether the row is a header, and whether that is beyond doubt."""
        row = self.rows[start]
        odd, fitting = self._votes(row)
        if odd > fitting:
            return True, True
        if self._is_numbered_header(start):
            return True, False
        if fitting:
            return odd == fitting and not self._recurs(start), False
        if like and any(level in row for level in _first_levels(like)):
            return False, True
        is_header = not self._recurs(start)
        return is_header, is_header and bool(like or len(self.rows) - start < 20 or self._repeating(start))

    def _repeating(self, start: int) -> dict[int, set[str]]:
        """The values of each column that has only a few."""
        below = [row[:_COLUMNS_JUDGED] for row in self.rows[start + 1 :] if any(row) and row != self.rows[start]]
        columns = enumerate(map(set, zip_longest(*below, fillvalue="")))
        return {at: values for at, values in columns if len(values) < 0.8 * len(below) and at not in self.measured}

    def _recurs(self, start: int) -> bool:
        """A name doesn't turn up among its column's values."""
        row = self.rows[start]
        found = [row[at] in values for at, values in self._repeating(start).items() if at < len(row) and row[at]]
        return 2 * sum(found) > len(found)

    def _is_numbered_header(self, start: int) -> bool:
        """Years, wavelengths or 0, 1, 2 as names: they run in order, and the rows below don't."""
        row = self.rows[start]
        figures = self._figures(row)
        steps = {round(second - first, 6) for first, second in pairwise(figures)}
        below = [self._figures(one) for one in self.later if one is not row]
        if not below or not steps or not (min(steps) > 0 or max(steps) < 0):
            return False
        is_yearly = [all(1900 <= one <= 2100 and one.is_integer() for one in ones) for ones in (figures, *below)]
        if is_yearly[0]:
            return sum(is_yearly[1:]) <= len(below) / 4
        if self._votes(row)[0]:
            return len(figures) > 2 and not self._recurs(start)
        is_even = [len({round(b - a, 6) for a, b in pairwise(ones)}) == 1 for ones in below]
        has_fractions = any(not one.is_integer() for ones in below for one in ones)
        is_count = steps == {1} and figures[0] in (0, 1) and len(figures) > (2 if has_fractions else 4)
        return (is_count or (len(steps) == 1 and len(figures) > 7)) and not any(is_even)

    def _figures(self, row: Row) -> list[float]:
        figures = (parse_number(row[at], "point") for at in self.measured if at < len(row))
        return [figure for figure in figures if figure == figure]

    def header_rows(self, start: int, may_look_up: bool) -> tuple[int, int, Row]:
        """Where the header starts, where the values do, and the names."""
        row = self.rows[start]
        above = self.rows[start - 1] if start and may_look_up else []
        below = self.rows[start + 1] if start + 1 < len(self.rows) else []
        if _is_comment(row) and (bare := row[0].lstrip("#/ ")) and not bare.lower().startswith("of "):
            row = [bare, *row[1:]]
        if self._is_labels(start + 1):
            is_grouping = _has_twins(row) or any(
                lower and not upper for upper, lower in list(zip(row, below, strict=False))[1:]
            )
            ends = range(start + 2, start + 2 + _MOST_LABEL_ROWS)
            body = next((end for end in ends if not self._is_labels(end)), start + 2)
            return start, body, _joined(row, below) if is_grouping and not _is_rule(below) else row
        is_grouping = filled_cells(above) > 1 and not _is_comment(above) and not above[0].endswith(":")
        completes = (
            "" in above
            and not self._votes(above)[1]
            and any(upper and not lower for upper, lower in zip(above, row, strict=False))
        )
        if is_grouping and len(above) >= len(row) - 1 and (_has_twins(row) or completes):
            return start - 1, start + 1, _joined(above, row)
        return start, start + 1, row

    def _is_labels(self, index: int) -> bool:
        """Whether a row under the header holds units or more names, and isn't a row of values with a slip in it."""
        if index >= len(self.rows) or self.rows[index] == self.rows[index - 1]:
            return False
        row = self.rows[index]
        if _is_rule(row) or _is_comment(row):
            return _is_rule(row) and not self._recurs(index)
        odd, fitting = self._votes(row)
        others = [
            cell for at, cell in enumerate(row[:_COLUMNS_JUDGED]) if at not in self.measured and cell not in MISSING
        ]
        return bool(odd) and not fitting and not self._recurs(index) and (odd > 1 or _is_bracketed(row) or not others)


def _first_levels(like: Table) -> list[str]:
    labelled = [name for name, kind in like.kinds.items() if kind == "category"][:_COLUMNS_JUDGED]
    return [level for name in labelled for level in like.frame[name].array.categories[:1000]]


def _has_twins(row: Row) -> bool:
    return len(set(row) - {""}) < filled_cells(row)


def _joined(upper: Row, lower: Row) -> Row:
    """A merged cell is written once, and stands over the blank cells to its right."""
    names, group = [], ""
    for top, name in zip_longest(upper, lower, fillvalue=""):
        group = top or group
        names.append(f"{group} {name}".strip() if name else top)
    return names
