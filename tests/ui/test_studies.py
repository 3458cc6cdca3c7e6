"""Studies, and the way from an overfitted run to a report that holds the trail."""

import html
from dataclasses import replace

from workbench.experiments.studies import fixes
from workbench.project import Project
from workbench.results import Part


def start(driver, kind):
    tab = driver.tab("Studies")
    if tab.options.isHidden():
        driver.click("New study")
    driver.choose(tab.options.kind, kind)
    return tab


def test_from_an_overfitted_run_through_fixes_and_the_final_test_to_a_report(driver, dialogs, tmp_path):
    driver.click("Diabetes")
    driver.click("Early stopping")
    overfitted = driver.train(hidden="64,64", l2=0, dropout=0, learning_rate=0.01, epochs=120)
    assert "High variance" in driver.page.banner.title.text()

    driver.click("Try fixes", settle=False)
    driver.wait_until(
        lambda: (study := driver.space.training.live_study) and any(one.outcome == "helped" for one in study.remedies)
    )
    driver.click("Stop")
    remedy = driver.page.tabs["Studies"].result.remedy
    driver.click("Apply")
    assert driver.run.assessment.verdict.validation.value < overfitted.assessment.verdict.validation.value
    assert driver.space.draft.values == driver.run.settings

    dialogs.agrees = False
    driver.click("Final test")
    assert f"{overfitted.data.count(Part.TEST)} sealed test rows" in dialogs.questions[0]
    assert not driver.run.final
    dialogs.agrees = True
    driver.click("Final test")
    assert "on the test set" in driver.text()

    dialogs.path = tmp_path / "report.html"
    driver.click("Export report")
    report = html.unescape(dialogs.path.read_text(encoding="utf-8"))
    assert f"{remedy.name}: " in report
    assert "Remedies tried" in report
    assert "The test set has had 1 look" in report


def test_keep_going_applies_what_helped_and_puts_it_in_the_form(driver, monkeypatch):
    suited = fixes.remedies_for

    def only_a_hidden_layer(*given, **options):
        found = [one for one in suited(*given, **options) if "hidden" in one.strengths[0]][:1]
        return [replace(one, strengths=[{"hidden": (8,)}]) for one in found]

    monkeypatch.setattr(fixes, "remedies_for", only_a_hidden_layer)
    monkeypatch.setattr(fixes, "_MOST_ROUNDS", 1)
    driver.open("xor:size=200")
    driver.space.draft.change({"engine": "graph"})
    driver.train(hidden="none", learning_rate=0.05, epochs=20)
    driver.click("Try fixes")
    assert len(driver.space.ledger.contents.runs) == 1
    driver.tab("Diagnosis")
    assert "when it was tried" in driver.text()
    driver.tab("Studies")
    driver.click("Keep going")
    assert (driver.run.number, driver.run.settings.hidden, driver.space.draft.values.hidden) == (2, (8,), (8,))
    assert "The trail" in driver.text()
    assert not driver.buttons("Keep going")


def test_a_search_is_checked_stopped_resumed_and_used(driver, monkeypatch):
    add_trial = Project.add_trial
    driver.click("Moons")
    driver.type(hidden=8, epochs=5)
    tab = start(driver, "search")
    l2, dropout = (one.values for one in tab.options.varied)
    driver.type_into(dropout, "0,7")
    driver.click("Start")
    assert "Dropout must be" in driver.text()

    driver.type_into(l2, "0,1e-3,1e-2,10")
    driver.type_into(dropout, "0,0.2")
    with monkeypatch.context() as patch:  # a search this small could end before a click on Stop
        patch.setattr(
            Project, "add_trial", lambda *given: (add_trial(*given), driver.space.training.job.progress.stop())
        )
        driver.click("Start")
    assert tab.result.study.status == "stopped"
    driver.click("Resume")
    study = tab.result.study
    assert (study.number, study.status, len(study.candidates)) == (1, "finished", 8)

    driver.click("Use the best settings")
    assert driver.space.draft.values.l2 == study.best["l2"]
    driver.click("Open as a run")
    assert driver.run.change.startswith("study 1")


def test_a_finding_starts_a_cross_validation(driver):
    driver.click("Wine")
    driver.type(hidden=8, epochs=5)
    offer = next(one for one in driver.space.draft.checked.dataset.summary.findings if one.offers_cv)
    driver.click(offer.remedy_label)
    assert "Over 5 folds" in driver.text()
    driver.click("Delete")
    assert "No study yet" in driver.text()


def test_an_inconclusive_verdict_offers_the_cross_validation_that_it_asks_for(driver):
    driver.open("moons:size=60")
    driver.space.draft.change({"engine": "graph"})
    assert driver.train(hidden=8, epochs=5, learning_rate=0.1).assessment.verdict.label == "inconclusive"
    assert "Validation accuracy" in [one.title for one in driver.page.runs.table.rows.columns]
    driver.click("Cross-validate")
    assert driver.space.ledger.study.plan.kind == "cv"
