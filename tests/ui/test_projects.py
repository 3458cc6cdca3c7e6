"""Saving, reopening, exporting and predicting."""

import numpy as np
import pandas as pd
from PIL import Image
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from workbench.resources import SAMPLE_DATA
from workbench.settings.text import read_toml


def test_save_reopen_export_and_predict(windows, dialogs, tmp_path):
    penguins = pd.read_csv(SAMPLE_DATA / "penguins.csv")
    penguins.to_csv(data := tmp_path / "birds.csv", index=False)
    first = windows(data)
    first.choose(first.page.settings.field("target").editor, "sex")
    trained = first.train(hidden=8, epochs=5)
    dialogs.path = tmp_path / "birds"
    first.menu("save")
    assert first.window.windowTitle().startswith("birds")
    assert first.close()
    data.unlink()

    driver = windows()
    driver.click("birds")
    assert driver.run.assessment.verdict.summary == trained.assessment.verdict.summary
    assert driver.train().assessment.verdict.validation == trained.assessment.verdict.validation

    dialogs.path = tmp_path / "model"
    driver.menu("export_model")
    assert (dialogs.path / "model.keras").exists()
    dialogs.path = tmp_path / "form.toml"
    driver.menu("save_settings")
    assert read_toml(dialogs.path) == trained.settings
    driver.menu("reset")
    assert driver.space.draft.values.hidden is None
    driver.menu("load_settings")
    assert driver.space.draft.values.hidden == (8,)
    dialogs.path = tmp_path / "top.csv"
    driver.tab("Results", "Gains").pages.current.top.setValue(7)
    driver.click("Export the ranked list")
    assert len(pd.read_csv(dialogs.path)) == 7

    dialogs.path = tmp_path / "new.csv"
    penguins.drop(columns="island").head(9).to_csv(dialogs.path, index=False)
    driver.menu("predict")
    assert "lacks 1 column that the model needs: island" in driver.text()
    penguins.drop(columns="sex").head(9).to_csv(dialogs.path, index=False)
    driver.click("Another file")
    options = driver.page.tabs["Predict"].options
    assert "new.csv: 9 rows" in driver.text()
    driver.choose(options.fields["separator"].editor, "tab")
    assert "This file can't be predicted" in driver.text()
    driver.choose(options.fields["separator"].editor, "comma")
    driver.click("Save predictions")
    assert "would be overwritten" in driver.text()
    dialogs.path = tmp_path / "predicted.csv"
    driver.click("Save predictions")
    predicted = pd.read_csv(dialogs.path).prediction
    assert len(predicted) == 9
    assert set(predicted) <= set(trained.assessment.target.classes)


def test_unsaved_work_is_offered_again_but_not_while_its_window_is_open(windows):
    first = windows("moons")
    first.train(hidden=8, epochs=2)
    second = windows()
    assert "Unsaved work" not in second.text()
    path = first.space.ledger.project.path
    first.close()

    second.menu("new")
    assert "1 run on moons" in second.text()
    second.click("Discard")
    assert not path.exists()


def test_a_foreign_file_is_refused_and_the_work_goes_on(driver, tmp_path):
    driver.click("Moons")
    (path := tmp_path / "notes.workbench").write_text("not a project, but long enough to be mistaken for one" * 9)
    driver.open(path)
    assert "is not a workbench project" in driver.text()
    assert driver.space.draft.checked.dataset.summary.name == "moons"


def test_a_changed_theme_looks_as_if_the_window_had_started_in_it(windows, user_folder):
    def pictures(driver):
        for tab in ("Studies", "Data"):
            driver.tab(tab)
            QTest.mouseMove(driver.window.windowHandle(), QPoint(700, 715))  # where nothing lights up under it
            yield driver.window.grab().toImage()

    (user_folder / "preferences.json").write_text('{"theme": 3, "recent": [1]')
    first = windows("moons")
    chart, light = first.tab("Training").loss, list(pictures(first))
    first.menu("dark")
    changed = list(pictures(first))
    assert chart.theme.is_dark
    first.close()
    assert light != changed == list(pictures(windows("moons")))


def test_closing_finishes_a_report_and_ctrl_c_leaves_the_earlier_file(windows, dialogs, tmp_path):
    for is_hurried in (False, True):
        driver = windows("moons")
        driver.train(hidden=8, epochs=2)
        (path := tmp_path / "report.html").write_text("earlier")
        dialogs.path = path
        driver.click("Export report", settle=False)
        assert driver.close(is_hurried)
        assert (path.read_text(encoding="utf-8") == "earlier") == is_hurried
        assert list(tmp_path.iterdir()) == [path]


def test_a_run_on_images_predicts_a_folder_of_pictures(driver, dialogs, tmp_path):
    images = np.random.default_rng(0).integers(0, 255, (40, 8, 8), np.uint8)
    for number, image in enumerate(images):
        (folder := tmp_path / ("new" if number < 3 else f"known/{number % 2}")).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / f"{number}.png")
    driver.open(tmp_path / "known")
    driver.space.draft.change({"engine": "graph"})
    driver.train(hidden=4, epochs=1)
    tab = driver.tab("Predict")
    dialogs.path = tmp_path / "new"
    driver.click("Choose a folder")
    assert tab.table.rows.rowCount() == 3, driver.text()
