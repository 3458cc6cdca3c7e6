"""Blocks as one self-contained page, or as a fragment for a notebook."""

from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from workbench.charts.spec import Chart
from workbench.charts.theme import LIGHT
from workbench.report.blocks import Block, Heading
from workbench.report.document import Document
from workbench.resources import ASSETS

if TYPE_CHECKING:
    from workbench.report.drawing import Artist

_WIDTH = 900


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(ASSETS / "report")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    templates.globals.update(theme=LIGHT, kind=lambda block: type(block).__name__)
    return templates


def write_html(document: Document, artist: "Artist", path: Path) -> None:
    def pictures(row: list[Chart]) -> list[tuple[Chart, int, int, str]]:
        width, height = row[0].width_in(_WIDTH, len(row)), max(chart.height for chart in row)
        return [(chart, width, height, b64encode(artist.png(chart, width, height)).decode()) for chart in row]

    chapters = [
        (at, block.text) for at, block in enumerate(document.blocks) if isinstance(block, Heading) and block.level == 1
    ]
    page = _templates().get_template("report.html").render(vars(document), chapters=chapters, pictures=pictures)
    path.write_text(page, encoding="utf-8", errors="replace")


def fragment(blocks: Sequence[Block]) -> str:
    return _templates().get_template("fragment.html").render(blocks=blocks)
