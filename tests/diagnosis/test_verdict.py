import numpy as np
import pandas as pd
import pytest

from tests.making import dataset_from, line, run_on
from workbench.diagnosis.remedies import advise
from workbench.diagnosis.verdict import MAJORITY, Figures, RareClass, judge
from workbench.experiments.assessing import case_of
from workbench.experiments.defaults import resolve
from workbench.results import Estimate, Reference
from workbench.settings import Settings


def error(value, rows):
    margin = 1.96 * np.sqrt(value * (1 - value) / rows)
    return Estimate(value, value - margin, value + margin)


def verdict(train, validation, best, rows=2000, **more):
    references = Reference(MAJORITY, error(0.5, rows)), Reference("Trees", error(best, rows))
    return judge(Figures("error", error(train, 3 * rows), error(validation, rows), references, rows, **more))


@pytest.mark.parametrize(
    ("figures", "label"),
    [
        ((0.24, 0.25, 0.25), "good_fit"),
        ((0.15, 0.16, 0.01), "high_bias"),
        ((0.01, 0.11, 0.01), "high_variance"),
        ((0.15, 0.30, 0.01), "high_bias_and_variance"),
        ((0.20, 0.26, 0.22, 40), "inconclusive"),
        ((0.01, 0.40, 0.22, 40), "high_variance"),
    ],
)
def test_labels(figures, label):
    assert verdict(*figures).label == label


def test_with_few_rows_high_bias_leaves_variance_open_only_if_the_network_could_have_some():
    roomy, tiny = (verdict(0.35, 0.36, 0.05, 60, parameters=count, train_rows=180) for count in (40, 3))
    assert (roomy.label, tiny.label) == ("inconclusive", "high_bias")
    assert "bias is clearly high" in roomy.summary
    assert verdict(0.49, 0.5, 0.05, 60, parameters=5000, train_rows=180).label == "high_bias"


def test_a_network_too_small_to_memorize_needs_more_proof_of_variance():
    roomy, small = (verdict(0.24, 0.285, 0.25, 800, parameters=count, train_rows=2400) for count in (5000, 100))
    assert (roomy.label, small.label) == ("high_variance", "good_fit")
    assert "luck of the split could explain it" in small.reasoning[3]
    assert verdict(0.24, 0.34, 0.25, 800, parameters=100, train_rows=2400).label == "high_variance"


def test_the_user_sets_what_is_achievable_and_what_matters():
    assert verdict(0.15, 0.16, 0.15, known_error=0.01).label == "high_bias"
    assert verdict(0.01, 0.035, 0.01).label == "good_fit"
    assert verdict(0.01, 0.035, 0.01, tolerance=0.01).label == "high_variance"


def test_no_part_of_the_bar_is_negative():
    judged = verdict(0.02, 0.24, 0.19)
    assert judged.variance.value == pytest.approx(0.22)
    assert (judged.floor, judged.bias_share, judged.variance_share) == pytest.approx((0.19, 0, 0.05))


def test_a_good_fit_names_the_larger_remainder():
    assert "about 3.5 points, is mostly bias" in verdict(0.13, 0.135, 0.1).summary
    assert "mostly variance" in verdict(0.1, 0.13, 0.1).summary
    assert verdict(0.1, 0.11, 0.15).summary.count("No model did better on unseen rows") == 1


def test_mismatch_is_not_called_variance():
    judged = verdict(0.1, 0.3, 0.1, train_dev=error(0.11, 2000))
    assert (judged.label, judged.mismatch.value) == ("good_fit", pytest.approx(0.19))
    assert "Data mismatch adds 19 points" in judged.summary


def test_poor_recall_never_reads_as_all_is_well():
    summary = verdict(0.32, 0.32, 0.15, rare_class=RareClass("fraud", 0.36, 0.96, 0.16)).summary
    assert "Accuracy of 96% hides that only 36% of fraud rows are found. The threshold is a cause" in summary


def xor(rows):
    return line(rows).assign(y=lambda frame: np.where(frame.x0 * frame.x1 > 0, "yes", "no"))


@pytest.mark.parametrize(
    ("frame", "changes", "label"),
    [
        (line(10_000, noise=0.25), {}, "good_fit"),
        (xor(2000), {"hidden": ()}, "high_bias"),
        (line(800, noise=0.25, features=20), {"hidden": (64,), "epochs": 150, "l2": 0, "dropout": 0}, "high_variance"),
    ],
)
def test_real_runs_whose_truth_is_known(frame, changes, label):
    assert run_on(frame, **changes).assessment.verdict.label == label


def test_pure_noise_is_said_to_have_no_signal():
    assert "No model found signal" in run_on(line(2000, noise=0.5), l2=1).assessment.verdict.summary


def test_drift_over_time_is_mismatch():
    frame = line(3000).assign(
        day=pd.date_range("2020-01-01", periods=3000), y=lambda frame: frame.x0 + 2 * (frame.index >= 1800)
    )
    judged = run_on(frame, order_by="day", exclude="day", target="y").assessment.verdict
    assert judged.mismatch.low > 0.5
    assert "variance" not in judged.label


def test_advice_suits_the_settings_and_puts_bias_first():
    free, held = (run_on(xor(1500), hidden=(1,), l2=l2, dropout=0).assessment.verdict.advice for l2 in (0, 0.1))
    assert "Less regularization" not in [one.title for one in free]
    assert next(one for one in held if one.addresses == "bias").changes == {"l2": 0.001}
    aims = [one.addresses for one in free if one.addresses != "health"]
    assert aims == sorted(aims)


def test_a_gap_that_no_model_closes_is_said_to_be_unproven_and_gets_advice_both_ways():
    proven, unproven = verdict(0.02, 0.12, 0.03), verdict(0.02, 0.12, 0.115)
    assert proven.label == unproven.label == "high_variance"
    assert ("only retraining" in proven.summary, "only retraining" in unproven.summary) == (False, True)
    dataset = dataset_from(line())
    aims = [
        list(dict.fromkeys(one.addresses for one in advise(case_of(dataset, resolve(dataset, Settings()), judged))))
        for judged in (proven, unproven)
    ]
    assert aims == [["variance"], ["variance", "bias"]]


def test_an_inconclusive_verdict_does_not_rule_a_part_out():
    judged = verdict(0.10, 0.10, 0.12, 30)
    assert judged.label == "inconclusive"
    assert all("could still be high" in step for step in judged.reasoning[2:4])


def test_advice_for_a_good_fit_pulls_one_way():
    judged = run_on(line(4000, noise=0.25, seed=2), l2=1e-3).assessment.verdict
    assert judged.label == "good_fit"
    assert len({one.addresses for one in judged.advice} & {"bias", "variance"}) == 1


def test_mnist_without_a_hidden_layer_is_bias_and_with_few_rows_is_variance():
    assert (
        run_on("mnist", hidden=(), epochs=2, batch_size=256, learning_rate=0.003).assessment.verdict.label
        == "high_bias"
    )
    assert (
        run_on("mnist", hidden=(256,), train_rows=1000, learning_rate=0.002).assessment.verdict.label == "high_variance"
    )
