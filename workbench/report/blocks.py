"""What a report is made of. The files, the window's tabs and the command line each draw the same blocks."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from workbench.charts.spec import Chart
from workbench.results import Estimate, record

Tone: TypeAlias = str  # a colour of the chart theme: "text", "muted", "accent", "good", "warning", "bad", "bias"…
MISSING = "–"


@dataclass(frozen=True)
class Heading:
    text: str
    level: Literal[1, 2] = 2  # 1 is a chapter of a report


@dataclass(frozen=True)
class Text:
    text: str
    tone: Tone = "text"


@dataclass(frozen=True)
class Callout:
    text: str
    tone: Tone = "accent"
    title: str = ""


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]
    numbered: bool = False


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Shown:
    """A cell that is written in its own way, in a column whose rows differ in kind."""

    value: Any
    text: str
    tone: Tone = "text"
    tip: str = ""  # shown on hover, in the window


@dataclass(frozen=True)
class Column:
    name: str
    format: Callable[[Any], str] = str
    numeric: bool = False  # aligned to the right
    prose: bool = False  # the window shortens it at its end, and a name in its middle


@record
class Table:
    """Cells hold real values: text, numbers, an Estimate, a Shown, or None."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Any]]
    keys: Sequence[Any] = ()  # what each row stands for, such as a run's number or a trial's key
    stands_for: Literal["", "run", "trial", "candidate", "remedy", "column"] = ""

    def text(self, row: int, column: int) -> str:
        cell = self.rows[row][column]
        return MISSING if cell is None else cell.text if isinstance(cell, Shown) else self.columns[column].format(cell)

    def value(self, row: int, column: int) -> Any:
        """What the cell sorts by."""
        cell = self.rows[row][column]
        while isinstance(cell, Shown | Estimate):
            cell = cell.value
        return cell

    def tone(self, row: int, column: int) -> Tone:
        return cell.tone if isinstance(cell := self.rows[row][column], Shown) else "text"

    def tip(self, row: int, column: int) -> str:
        return cell.tip if isinstance(cell := self.rows[row][column], Shown) else ""

    def texts(self) -> list[list[str]]:
        return [[self.text(row, column) for column in range(len(self.columns))] for row in range(len(self.rows))]


@record
class Figure:
    """Charts that belong together."""

    charts: Sequence[Chart]
    across: int = 2

    def rows(self) -> list[list[Chart]]:
        """`across` to a row, and a wide one alone."""
        rows: list[list[Chart]] = []
        for chart in self.charts:
            if rows and len(rows[-1]) < self.across and not (chart.wide or rows[-1][0].wide):
                rows[-1].append(chart)
            else:
                rows.append([chart])
        return rows


Block: TypeAlias = Heading | Text | Callout | Bullets | Code | Table | Figure


def figure(*charts: Chart) -> list[Block]:
    """Those of the charts that have something to show."""
    drawn = [chart for chart in charts if chart.marks]
    return [Figure(drawn)] if drawn else []


def titled(title: str, blocks: Sequence[Block], level: Literal[1, 2] = 2) -> list[Block]:
    """A heading only where something comes under it."""
    return [Heading(title, level), *blocks] if blocks else []
