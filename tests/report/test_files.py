import html
import os
import re
import subprocess
import sys
import threading
import unicodedata
import zipfile
from concurrent.futures import Future
from dataclasses import replace
from queue import SimpleQueue

import pandas as pd
import pytest
from pypdf import PdfReader

from workbench.errors import WorkbenchError
from workbench.experiments.stored import dataset_of
from workbench.progress import Progress, Stopped
from workbench.project import Project
from workbench.report import check_report_path, run_html, write_report
from workbench.report.blocks import Column, Heading, Table, Text
from workbench.report.document import Document
from workbench.report.drawing import Artist
from workbench.report.pdf import write_pdf

pytestmark = pytest.mark.usefixtures("qapp")
SCRIPT = "<script>alert(1)</script>"


def report(made, path, run=None):
    write_report(made.project, path, Progress(), run and run.number)
    return path


def pages_of(path):
    return [
        re.sub(r"[ \t]+", " ", unicodedata.normalize("NFKC", page.extract_text())) for page in PdfReader(path).pages
    ]


def test_html_is_whole_ordered_and_escaped(made, tmp_path):
    page = report(made, tmp_path / "all.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert "<b>" not in page
    assert all(html.escape(name) in page for name in (SCRIPT, "=1+1", "客户年龄"))
    assert all(link.startswith(("data:image/png", "#")) for link in re.findall(r'(?:src|href)="([^"]*)', page))
    chapters = re.findall(r"<h2[^>]*>([^<:]*)", page)
    studies = [f"Study {number}" for number in range(1, 7)]
    assert chapters == [
        "Verdict",
        "Data",
        "Training",
        "Results",
        "All runs",
        *studies,
        "Final test",
        "How to reproduce it",
        "Terms",
    ]
    assert html.escape(made.studies["fixes"].trail[0].description) in page
    assert {"Loss", "Confusion matrix", "Decision surface", "Gains"} <= set(re.findall(r'alt="([^"]*)', page))


@pytest.mark.parametrize(
    ("name", "present", "absent"),
    [
        ("regression", 'alt="Fitted curve"', "Confusion matrix"),
        ("images", 'alt="First-layer weights"', "Columns that"),
        ("diverged", "Diverged", 'alt="Residuals"'),
        ("weak", "has had no final test", "on the test set:"),
        ("final", "Accuracy on the test set:", "has had no final test"),
    ],
)
def test_each_kind_of_run_gets_its_own_parts(made, tmp_path, name, present, absent):
    page = report(made, tmp_path / "run.html", getattr(made, name)).read_text(encoding="utf-8")
    assert present in page
    assert absent not in page


def test_pdf_has_the_text_and_numbered_pages(made, tmp_path):
    notes = write_report(made.project, tmp_path / "run.pdf", Progress(), made.tested.number)
    pages = pages_of(tmp_path / "run.pdf")
    assert "What to do next" in pages[0]
    assert all(f"Page {number} of {len(pages)}" in page for number, page in enumerate(pages, 1))
    text = "\n".join(pages)
    assert all(name in text for name in (SCRIPT, "=1+1", "Confusion matrix", "workbench train"))
    assert "No font" in text if notes else "客户年龄" in text


def test_pdf_keeps_headings_with_their_tables_and_repeats_headers(tmp_path):
    blocks = []
    for size in (*range(1, 30, 2), 120):
        blocks += [Heading(f"Heading {size}"), Table([Column("Header")], [(f"row {at}",) for at in range(size)])]
    document = Document("Title", "", [*blocks, Text("word " * 3000)])
    write_pdf(document, Artist(document, Progress(), None), tmp_path / "long.pdf")
    pages = [page.splitlines()[:-1] for page in pages_of(tmp_path / "long.pdf")]
    assert not any(lines[-1].startswith(("Heading", "Header")) or lines[0].startswith("row") for lines in pages)
    text = " ".join(line for lines in pages for line in lines)
    assert (text.count("row"), text.count("word")) == (345, 3000)


def test_letters_without_a_font_are_named(made, tmp_path):
    project = Project()
    project.add_dataset(dataset_of(made.project, made.regression))
    project.add_run(replace(made.regression, number=0, notes="\U00016f00"))  # Miao, which few computers can draw
    if not (notes := write_report(project, tmp_path / "run.pdf", Progress())):
        pytest.skip("this computer has a font for it")
    assert "U+16F00" in notes[0]
    assert "U+16F00" in pages_of(tmp_path / "run.pdf")[0]


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_excel_holds_real_numbers_and_no_formula(made, tmp_path):
    path = report(made, tmp_path / "all.xlsx")
    sheets, run = pd.read_excel(path, sheet_name=None, engine="calamine"), made.tested
    assert list(sheets["Runs"]["Run"]) == [row.number for row in made.project.runs()]
    assert len(sheets["Trials"]) == sum(len(study.trials) for study in made.studies.values())
    curves = sheets["Curves"].query(f"Run == {run.number}")
    assert list(curves["Validation loss"]) == pytest.approx(list(run.history.validation_loss))
    assert {SCRIPT, "=1+1"} <= set(sheets["Classes"]["Class"])
    predictions = sheets["Predictions"]
    accuracy = run.assessment.validation.scores.metrics["accuracy"].value
    assert (predictions["Actual"] == predictions["Predicted"]).mean() == pytest.approx(accuracy)
    assert set(sheets["Metrics"].query("Part == 'test'")["Run"]) == {made.final.number}
    with zipfile.ZipFile(path) as archive:
        assert not any(b"<f>" in archive.read(name) for name in archive.namelist())


def test_a_notebooks_fragment_is_escaped_and_has_no_charts(made):
    fragment = run_html(made.project, made.tested)
    assert html.escape(SCRIPT) in fragment
    assert not re.search("<script|<img|<body", fragment)


@pytest.mark.parametrize("suffix", ["html", "pdf", "xlsx"])
def test_stop_leaves_the_folder_as_it_was(made, tmp_path, suffix):
    class StoppedMidway(Progress):
        def report(self, text, fraction=None):
            if fraction is not None:
                self.stop()

    (path := tmp_path / f"old.{suffix}").write_text("old")
    with pytest.raises(Stopped):
        write_report(made.project, path, StoppedMidway())
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "old")


def test_a_report_never_overwrites_an_input(made, tmp_path):
    (workbook := tmp_path / "data.xlsx").write_text("data")
    project = Project()
    project.add_run(replace(made.regression, number=0, data=replace(made.regression.data, origin=str(workbook))))
    with pytest.raises(WorkbenchError, match="is an input"):
        write_report(project, workbook, Progress())
    assert workbook.read_text() == "data"


def test_bad_requests_are_refused(tmp_path):
    (tmp_path / "folder.pdf").mkdir()
    for name, message in (("r.docx", ".html, .pdf or .xlsx"), ("no/r.pdf", "no folder"), ("folder.pdf", "is a folder")):
        with pytest.raises(WorkbenchError, match=message):
            check_report_path(tmp_path / name)
    with pytest.raises(WorkbenchError, match="no runs yet"):
        write_report(Project(), tmp_path / "r.html", Progress())


def test_a_worker_hands_each_chart_to_the_gui_thread(made, tmp_path):
    calls, path = SimpleQueue(), tmp_path / "run.html"

    def draw(function):
        calls.put((function, result := Future()))
        return result.result(timeout=20)

    def work():
        try:
            write_report(made.project, path, Progress(), made.regression.number, draw)
        finally:
            calls.put(None)

    (worker := threading.Thread(target=work)).start()
    drawn = [result.set_result(function()) for function, result in iter(calls.get, None)]
    worker.join()
    assert len(drawn) == path.read_text(encoding="utf-8").count("<img") > 5


def test_without_a_window_it_is_quiet_and_needs_no_display_or_tensorflow(made, tmp_path):
    script = """
import sys, threading
from pathlib import Path
from workbench import report
from workbench.progress import Progress
from workbench.project import Project
import workbench.report.sections
assert not {"PySide6", "pandas"} & set(sys.modules)
project, folder, run = Project(Path(sys.argv[1])), Path(sys.argv[2]), int(sys.argv[3])
worker = threading.Thread(target=report.write_report, args=(project, folder / "a.pdf", Progress(), run))
worker.start()
worker.join()
report.write_report(project, folder / "b.html", Progress(), run)
assert "tensorflow" not in sys.modules
"""
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"} | {"QT_QPA_PLATFORM": "xcb"}
    command = [sys.executable, "-c", script, made.project.path, tmp_path, str(made.images.number)]
    done = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.pdf", "b.html"]
