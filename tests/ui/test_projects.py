"""Saving, reopening, exporting and predicting."""

import pandas as pd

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
    driver.click("Choose a file")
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


def test_the_theme_reaches_the_charts_and_is_remembered(windows, user_folder):
    (user_folder / "preferences.json").write_text('{"theme": 3, "recent": [1]')
    first = windows("moons")
    chart = first.tab("Training").loss
    assert not chart.theme.is_dark
    first.menu("dark")
    assert chart.theme.is_dark
    first.close()
    assert windows().window.menus["dark"].isChecked()
