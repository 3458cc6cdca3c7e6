"""Open, set, train, stop and read the verdict, by clicks."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.ui.driver import LEFT
from workbench.results import LABEL_NAMES
from workbench.ui.actions import TABS
from workbench.ui.state import training

QUICK = {"hidden": 8, "epochs": 5}


def train_for_ever(driver):
    driver.type(hidden=8, epochs=1_000_000)
    if driver.space.draft.values.early_stopping:
        driver.click("Early stopping")
    driver.click("Train", settle=False)
    driver.wait_until(lambda: (live := driver.space.training.live_run) and live.history.epochs > 2)


def test_a_sample_then_train_gives_a_verdict_on_every_tab(driver):
    driver.click("Penguins")
    assert "will predict species (one of 3 classes)" in driver.text()
    run = driver.train(**QUICK)

    assert run.settings.hidden == (8,)
    assert LABEL_NAMES[run.assessment.verdict.label] in driver.page.banner.title.text()
    assert len(driver.page.tabs["Training"].loss.chart.marks[0].x) == run.history.epochs
    matrix = driver.tab("Results").pages.current.chart.chart
    assert matrix.x.categories == ("Adelie", "Chinstrap", "Gentoo")
    assert matrix.marks[0].values.sum() == len(run.assessment.validation.predictions.rows)
    driver.click("Why?")
    assert run.assessment.verdict.reasoning[0] in driver.text()
    driver.click("Training health")
    driver.click("Check the gradients")
    assert "They agree" in driver.text()
    for tab in TABS:
        driver.tab(tab)
        assert driver.window.size().toTuple() == (1280, 720), f"{tab} doesn't fit"


def test_stop_keeps_what_was_learned_and_the_surface_is_live(driver):
    driver.click("Moons")
    train_for_ever(driver)
    driver.wait_until(lambda: driver.page.tabs["Training"].surface.chart)
    driver.click("Stop", settle=False)
    assert "Stopping" in driver.window.status.doing.text()
    driver.settle()
    assert driver.run.history.ending == "stopped"
    assert f"come from epoch {driver.run.history.kept_epoch:,}" in driver.text()


def test_a_run_that_ends_does_not_displace_what_the_user_has_turned_to(driver):
    driver.click("Moons")
    driver.train(**QUICK)
    train_for_ever(driver)
    driver.click_cell(driver.page.runs.table, 0, 0)
    driver.wait_until(lambda: driver.buttons("Watch the training"))
    driver.click("Stop")
    assert driver.run.number == 1
    assert len(driver.page.runs.table.rows.records) == 2


def test_a_bad_value_is_explained_in_place_and_blocks_training(driver):
    driver.click("Wine")
    driver.train(dropout=15)
    assert "For 15%, use 0.15" in driver.text()
    assert not driver.space.ledger.contents.runs

    driver.type(dropout="0.25", l2="1e-2", hidden="10")
    driver.settle()
    assert "For 15%" not in driver.text()
    assert "keep probability 0.75" in driver.text()
    rows = driver.space.draft.checked.dataset.summary.parts[0].rows
    assert f"textbook λ = {2 * rows * 0.01:.4g}" in driver.text()
    assert f"{13 * 10 + 10 + 10 * 3 + 3} parameters" in driver.text()
    driver.type(hidden="")
    driver.settle()
    assert driver.page.settings.field("hidden").editor.lineEdit().placeholderText().endswith("(auto)")


def test_a_fault_goes_to_the_log_and_the_window_goes_on(driver, monkeypatch, caplog):
    driver.click("Moons")
    with monkeypatch.context() as patch:
        patch.setattr(training, "train", lambda *_: 1 / 0)
        driver.train(**QUICK)
    assert "fault in the workbench" in driver.text()
    assert "ZeroDivisionError" in caplog.text
    assert "ZeroDivisionError" not in driver.text()
    caplog.clear()
    assert driver.train().number == 1


def test_the_threshold_moves_the_matrix_and_is_stored(driver):
    driver.click("Moons")
    driver.train(**QUICK)
    scores = driver.tab("Results").pages.current
    slider = scores.threshold.slider
    slider.setSliderDown(True)
    slider.setValue(0)
    driver.settle()
    positive = driver.run.assessment.target.positive
    assert scores.chart.chart.marks[0].values[:, 1 - positive].sum() == 0
    assert not driver.run.assessment.decision.tuned
    slider.setSliderDown(False)
    driver.settle()
    assert driver.space.ledger.project.run(1).assessment.decision.threshold == 0

    driver.click("Recall of at least")
    assert 0.9 <= driver.run.assessment.validation.scores.metrics["recall"].value < 1
    QTest.mouseClick(scores.chart.viewport(), LEFT, pos=(scores.chart.frame.plot.topLeft().toPoint() + QPoint(9, 9)))
    driver.settle()
    assert scores.rows.table.rows.rowCount() == driver.run.assessment.validation.scores.confusion[0, 0] > 0

    driver.choose(scores.threshold.positive, driver.run.assessment.target.classes[1 - positive])
    assert driver.run.assessment.target.positive == 1 - positive


def test_runs_are_named_compared_deleted_and_brought_back(driver):
    driver.click("Moons")
    driver.train(**QUICK, l2=0)
    driver.train(l2=0.5)
    table = driver.page.runs.table
    assert table.rows.text(0, 2) == "L2 0 → 0.5"

    driver.select_runs(1)
    driver.menu("rename")
    QTest.keyClicks(editor := table.indexWidget(table.model().index(1, 1)), "plain")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    driver.wait_until(lambda: "Run 1 · plain" in driver.text())
    driver.click("Load settings")
    assert driver.page.settings.field("l2").editor.text() == "0"
    driver.menu("copy_command")
    assert QApplication.clipboard().text().startswith("workbench train moons")

    driver.select_runs(1, 2)
    driver.tab("Compare")
    assert "McNemar" in driver.text()
    driver.click("Delete")
    assert not driver.space.ledger.project.runs()
    driver.click("Undo")
    assert [run.name for run in driver.space.ledger.project.runs()] == ["plain", ""]


def test_advice_trains_its_change_in_one_click(driver):
    driver.click("Underfitting")
    assert "What to look for" in driver.text()
    advice = next(one for one in driver.run.assessment.verdict.advice if one.changes)
    driver.click("Why?")
    driver.click("Train with this")
    assert driver.run.number == 2
    assert not driver.run.settings.changed(advice.changes).differences(driver.run.settings)
