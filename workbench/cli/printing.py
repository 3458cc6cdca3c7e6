"""Blocks in a terminal. Every string goes in as plain text, so that users' names are never read as markup."""

import io
import sys
from collections.abc import Iterable

from rich import box
from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from workbench.report import blocks

_STYLES = {"muted": "dim", "good": "green", "warning": "yellow", "bad": "red"}
_PIPED_WIDTH = 140


def print_blocks(content: Iterable[blocks.Block]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console that lacks a character still gets the rest
    console = Console(highlight=False, width=None if sys.stdout.isatty() else _PIPED_WIDTH)
    for block in content:
        if (drawn := _drawn(block)) is not None:
            console.print(drawn, soft_wrap=isinstance(drawn, Text) and not console.is_terminal)


def _drawn(block: blocks.Block) -> RenderableType | None:
    match block:
        case blocks.Heading(text, level):
            return Text("\n" * (level - 1) + text, "bold")
        case blocks.Callout(text, tone, title):
            return Text.assemble((f"{title}\n" if title else "", f"bold {_STYLES.get(tone, '')}"), text)
        case blocks.Text(text, tone):
            return Text(text, _STYLES.get(tone, ""))
        case blocks.Code(text):
            return Text(text)
        case blocks.Bullets(items):
            return Text("\n".join(f"- {item}" for item in items))
        case blocks.Table():
            table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
            for column in block.columns:
                table.add_column(Text(column.name), justify="right" if column.numeric else "left", overflow="fold")
            for row in block.texts():
                table.add_row(*map(Text, row))
            return table
    return None  # charts are for the window and the reports
