from dataclasses import replace

import pytest

from workbench.experiments.compare import compare
from workbench.report import sections
from workbench.report.blocks import Callout, Figure, Table, Text
from workbench.report.scope import Scope
from workbench.report.sections.advice import remedies_tried_on
from workbench.report.sections.cells import metric_cell
from workbench.report.sections.terms import METRIC_MEANINGS
from workbench.results import METRIC_NAMES, Advice, ClassScores, Decision, Estimate, LayerCheck, Scores, Study
from workbench.settings import STUDY_TITLES


def words(blocks):
    return " ".join(block.text for block in blocks if isinstance(block, Text | Callout))


def tables(blocks):
    return [block for block in blocks if isinstance(block, Table)]


def test_metrics_say_where_they_come_from(made):
    blocks = sections.metric_blocks(made.tested)
    assert "weights of epoch 6" in words(blocks)
    assert "positive class, “<script>alert(1)</script>”" in words(blocks)
    assert "0.4, a threshold that was tuned on validation rows" in words(blocks)
    assert "tuned" not in words(sections.metric_blocks(made.weak))
    assert tables(blocks)[0].value(0, 2) == made.tested.assessment.validation.scores.metrics["accuracy"].value


def test_an_undefined_metric_has_its_reason(made):
    metrics = {"accuracy": Estimate(0.96, 0.95, 0.97), "mcc": Estimate(0.1, -0.2, 0.3)}
    scores = Scores(metrics, {"precision": "no row was called yes"}, (ClassScores("yes", None, 0.0, 0.0, 4),))
    blocks = sections.scores_blocks(made.tested.assessment.target, Decision(), {"Validation": scores})
    assert blocks[0].texts() == [
        ["Accuracy", "96.0% (95.0–97.0)"],
        ["Precision", "–"],
        ["MCC", "0.100 (−0.200 to 0.300)"],
    ]
    assert "Precision is undefined (Validation): no row was called yes." in words(blocks)
    assert tables(sections.class_blocks(scores))[0].texts() == [["yes", "–", "0.0%", "0.0%", "4"]]


def test_a_failed_gradient_check_names_its_layer(made):
    checks = LayerCheck("hidden 1", 0.3, 10, 0, False), LayerCheck("output", None, 0, 2, True)
    blocks = sections.gradient_check_blocks(replace(made.tested, gradient_check=checks))
    assert "disagree in hidden 1." in words(blocks)
    assert [row[-1] for row in tables(blocks)[0].texts()] == ["Failed", "Nothing to compare"]


@pytest.mark.parametrize("kind", STUDY_TITLES)
def test_every_study_has_its_answer_a_chart_and_keyed_rows(made, kind):
    study = made.studies[kind]
    blocks = sections.study_blocks(study)
    assert blocks[0].text == study.summary
    assert any(isinstance(block, Figure) for block in blocks)
    table = [one for one in tables(blocks) if one.stands_for][-1]
    behind = {"trial": study.trials, "candidate": study.candidates, "remedy": study.remedies}[table.stands_for]
    assert len(table.keys) == len(table.texts()) == len(behind) > 0


@pytest.mark.parametrize("kind", STUDY_TITLES)
def test_a_study_that_has_barely_begun_says_so(made, kind):
    study = made.studies[kind]
    begun = Study(*list(vars(study).values())[:8], status="stopped", trials=study.trials[:1])
    assert "Stopped after 1 trial" in words(sections.study_blocks(begun))


def test_a_comparison_lists_only_what_differs(made):
    comparison = compare(made.project, made.weak, made.tested)
    blocks = sections.comparison_blocks([made.weak, made.tested], [comparison])
    assert comparison.summary in words(blocks)
    assert [row[0] for row in tables(blocks)[0].rows] == ["Learning rate", "Threshold"]


def test_looks_are_counted_as_of_now(made):
    stale = replace(made.final, final=replace(made.final.final, looks=99, notes=("stale",)))
    text = words(sections.final_test_blocks(made.project, stale))
    assert "has had 1 look." in text
    assert "stale" not in text
    assert f"those of run {made.tested.number}, before the final refit" in words(sections.metric_blocks(made.final))


def test_a_runs_report_holds_the_studies_that_bear_on_it(made):
    def kinds(number):
        return {study.plan.kind for study in Scope.of(made.project, number).studies}

    assert kinds(made.weak.number) == {"fixes"}
    assert "fixes" in kinds(made.studies["fixes"].best_run)
    assert kinds(made.final.number) >= set(STUDY_TITLES) - {"fixes"}
    assert kinds(made.regression.number) == set()


@pytest.mark.parametrize(
    ("figure", "text"),
    [((0.009009, 0.00828, 0.0103), "0.00901 (0.00828–0.01030)"), ((4918.2, 984.4, 5865.1), "4,918 (984–5,865)")],
)
def test_an_interval_has_the_decimals_of_its_value(figure, text):
    assert metric_cell("loss", Estimate(*figure)).text == text


def test_every_metric_is_explained_on_hover(made):
    assert METRIC_MEANINGS.keys() == METRIC_NAMES.keys()
    assert "right class" in tables(sections.metric_blocks(made.tested))[0].tip(0, 0)


def test_advice_gives_way_to_what_was_measured_from_that_run(made):
    verdict = replace(
        made.weak.assessment.verdict, advice=tuple(Advice("bias", name, "Why.", {"l2": 1.0}) for name in "ABC")
    )
    first, *_ = tried = remedies_tried_on(made.project, made.weak)
    assert {one.round for one in tried} == {1}
    assert not remedies_tried_on(made.project, made.tested)

    outcomes = {"A": "hurt", "B": "no_gain", "Unadvised": "helped"}
    blocks = sections.advice_blocks(verdict, None, [replace(first, name=a, outcome=b) for a, b in outcomes.items()])
    assert [row[0] for row in tables(blocks)[0].rows] == ["Unadvised", "C"]
    assert words(blocks) == "Tried, with no real gain: B. Tried, and made it worse: A."
    assert "expect little" in words(sections.advice_blocks(replace(verdict, label="good_fit")))
