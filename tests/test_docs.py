import re
import shlex
from pathlib import Path

from workbench.cli.parser import build_parser, words_of
from workbench.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def test_the_python_page_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(ROOT / "docs" / "python.md", "python")), names := {})
    assert names["final"].metrics.test.accuracy > 0.9
    assert names["scored"].prediction.tolist() == ["Gentoo"]
    assert "Accuracy" in names["run"]._repr_html_()
    assert (tmp_path / "penguins.html").stat().st_size > 10_000


def test_every_documented_command_parses():

    lines = [
        line for page in PAGES for block in blocks(page, "(?:sh)?") for line in block.replace("\\\n", "").splitlines()
    ]
    commands = [
        shlex.split(match[1], comments=True)
        for line in lines
        if (match := re.match(r"(?:uv run )?workbench\b(.*)", line))
    ]
    assert len(commands) > 20
    for words in commands:
        build_parser().parse_args(words_of(words))


def test_every_setting_is_in_the_manual():
    page = (ROOT / "docs" / "command-line.md").read_text(encoding="utf-8")
    assert [one.flag for one in Settings.declarations().values() if f"`{one.flag}`" not in page] == []


def test_links_lead_somewhere():
    links = [
        (page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert [link for page, link in links if not (page.parent / link).exists()] == []
