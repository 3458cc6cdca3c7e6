"""Files as they come, and the edits of the Data tab."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QTextDocumentFragment
from PySide6.QtWidgets import QApplication, QLabel

from tests.ui.driver import LEFT, pause


@pytest.fixture
def people(tmp_path):
    random = np.random.default_rng(0)
    age = random.integers(18, 80, 120)
    frame = pd.DataFrame({"id": range(120), "age": age, "pay": random.normal(50, 9, 120).round(2), "zip": age % 3})
    frame["left"] = np.where(age + random.normal(0, 12, 120) > 55, "yes", "no")
    frame.to_csv(path := tmp_path / "people.csv", sep=";", decimal=",", index=False)
    return path


def pick_from_menu(driver, table, row, column, caption):
    driver.click_cell(table, row, column)
    menu = QApplication.activePopupWidget()
    next(action for action in menu.actions() if action.text() == caption).trigger()
    menu.close()
    driver.settle()


def test_a_dropped_file_shows_each_guess_and_is_read_again_when_one_changes(driver, people):
    (dropped := QMimeData()).setUrls([QUrl.fromLocalFile(people)])
    driver.window.dropEvent(
        QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, LEFT, Qt.KeyboardModifier.NoModifier)
    )
    driver.settle()
    page = driver.tab("Data", "Rows and import").current
    assert page.fields.fields["separator"].editor.currentText() == "Semicolon (auto)"
    assert page.table.rows.rowCount() == 120

    page.table.sortByColumn(1, Qt.SortOrder.DescendingOrder)
    driver.settle()
    page.table.selectRow(0)
    page.table.copy()
    heading, first = (line.split("\t") for line in QApplication.clipboard().text().splitlines())
    assert (heading[1], first[1]) == ("age", str(pd.read_csv(people, sep=";").age.max()))

    driver.choose(page.fields.fields["header"].editor, "no")
    assert page.table.rows.rowCount() == 121


def test_a_file_that_cannot_be_read_says_why_beside_the_import_options(driver, people):
    driver.open(people)
    page = driver.tab("Data", "Rows and import").current
    driver.type_into(page.fields.fields["encoding"].editor, "klingon")
    driver.settle()
    assert "klingon" in driver.page.banner.text.text()
    assert page.table.rows.rowCount() == 0
    driver.type_into(page.fields.fields["encoding"].editor, "")
    driver.settle()
    assert page.table.rows.rowCount() == 120


def test_columns_are_retyped_renamed_and_left_out(driver, people):
    driver.open(people)
    table, draft = driver.page.tabs["Data"].current.table, driver.space.draft
    assert "id" not in draft.checked.dataset.features
    driver.click("Keep in")
    pick_from_menu(driver, table, 3, 1, "Category")
    pick_from_menu(driver, table, 2, 2, "Ignored")
    for row, name in ((2, "salary"), (3, "area")):
        table.model().setData(table.model().index(row, 0), name)
        driver.settle()
    assert draft.checked.dataset.features == ("id", "age", "area")
    assert draft.checked.dataset.table.kinds["area"] == "category"

    driver.choose(driver.page.settings.field("positive_class").editor, "no")
    pick_from_menu(driver, table, 1, 2, "Target")
    assert (draft.checked.dataset.target.task, draft.values.positive_class) == ("regression", None)
    driver.open("wine")
    assert not draft.problems


def test_a_generated_sample_takes_a_size_and_extra_inputs(driver):
    driver.click("XOR")
    driver.type_into(driver.page.settings.heading.options["size"], "80")
    driver.click("x1·x2")
    dataset = driver.space.draft.checked.dataset
    assert (dataset.summary.rows, dataset.features) == (80, ("x1", "x2", "x1*x2"))


def test_only_images_get_the_image_controls_and_a_preview(driver, tmp_path):
    driver.click("Wine")
    assert "Rotation" not in driver.text()
    images = np.random.default_rng(0).integers(255, size=(60, 12, 12), dtype=np.uint8)
    np.savez(tmp_path / "noise.npz", x_train=images, y_train=np.arange(60) % 3)
    driver.open(tmp_path / "noise.npz")
    driver.type(rotation=40)
    driver.settle()
    first, second = driver.page.tabs["Data"].current.moved.chart.marks[0].images[:2]
    assert not np.array_equal(first, second)


def test_a_changed_file_is_offered_and_old_runs_keep_their_data(driver, people):
    driver.open(people)
    first = driver.train(hidden=8, epochs=2)
    people.write_text(people.read_text() + "120;33;40,5;0;no\n")
    driver.space.look_for_new_version()
    driver.settle()
    assert "1 new or edited" in driver.text()
    driver.click("Load the new version")
    assert driver.space.draft.checked.dataset.summary.rows == 121
    assert len(driver.space.ledger.project.source(first.snapshot).main.frame) == 120


def test_the_users_names_stay_plain_text(driver, tmp_path):
    bold, image, classes = "<b>a&b</b>", "<img src=x>", ["<h1>yes", "<script>否"]
    x = np.random.default_rng(0).normal(size=(2, 80)).round(3)
    frame = pd.DataFrame({bold: x[0], image: x[1], "<i>y": np.array(classes)[(x.sum(axis=0) > 0) * 1]})
    frame.to_csv(path := tmp_path / "a&b.csv", index=False)
    driver.open(path)
    driver.train(hidden=8, epochs=2)
    for tab, page in (("Data", None), ("Diagnosis", None), ("Results", "What it learned"), ("Results", "Scores")):
        driver.tab(tab, page)
    pause(0.01)

    assert any(name in driver.text() for name in classes)
    marked = [one for one in driver.window.findChildren(QLabel) if "<" in QLabel.text(one)]
    assert {one.textFormat() for one in marked} == {Qt.TextFormat.PlainText}
    columns = driver.page.tabs["Data"].current.table.rows
    split_tip = driver.page.settings.split.toolTip()
    assert all(name in QTextDocumentFragment.fromHtml(split_tip).toPlainText() for name in classes)
    assert columns.text(0, 0) == bold
    chip = driver.page.settings.chips.chips[f"`{bold}`^2"]
    assert bold in QTextDocumentFragment.fromHtml(chip.toolTip()).toPlainText()
