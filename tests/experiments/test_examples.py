import numpy as np
import pytest

from tests.making import codes
from workbench.data.examples import EXAMPLES
from workbench.data.prepare import prepare
from workbench.data.source import load_source
from workbench.experiments.run import train
from workbench.progress import Progress
from workbench.project import Project


def run_example(name, **changes):
    example = next(one for one in EXAMPLES if one.name == name)
    settings = example.settings().changed(changes)
    return train(prepare(load_source(example.data, settings), settings), settings, Project(), Progress())


def test_underfitting():
    verdict = run_example("underfitting").assessment.verdict
    assert verdict.label == "high_bias"
    assert verdict.train.value > 0.3


def test_the_spiral_overfits_then_narrows_then_underfits_as_l2_grows():
    def means(name, **changes):
        runs = [run_example(name, seed=seed, **changes) for seed in range(3)]
        figures = [
            (run.assessment.verdict.train.value, run.assessment.verdict.variance.value, run.history.validation_loss[-1])
            for run in runs
        ]
        return np.mean(figures, axis=0), runs[0]

    (free_train, free_gap, free_loss), free = means("spiral_overfit")
    (_, cured_gap, cured_loss), _ = means("spiral_cured")
    (strong_train, _, _), _ = means("spiral_cured", l2=0.1, epochs=500)
    assert (free.assessment.verdict.label, "overtraining" in codes(free.findings)) == ("high_variance", True)
    assert free_train < 0.04
    assert cured_gap < free_gap - 0.05
    assert cured_loss < free_loss / 2
    assert strong_train > 0.25


def test_augmentation_cures_overfitted_digits():
    overfit, cured = (run_example(name).assessment.verdict for name in ("digits_overfit", "digits_cured"))
    assert (overfit.label, overfit.train.value) == ("high_variance", 0)
    assert overfit.validation.value == pytest.approx(0.1, abs=0.025)
    assert cured.validation.high < overfit.validation.low - 0.02


def test_he_initialization_cures_vanishing_gradients():
    flat, cured = run_example("vanishing_gradients"), run_example("he_initialization")
    assert "vanishing_gradients" in codes(flat.findings)
    assert np.ptp(flat.history.train_loss) < 0.01
    assert cured.assessment.verdict.validation.value < 0.1


def test_accuracy_hides_poor_recall():
    assessment = run_example("hidden_recall").assessment
    metrics = assessment.validation.scores.metrics
    assert metrics["accuracy"].value == pytest.approx(0.95, abs=0.02)
    assert metrics["recall"].value < 0.5
    assert "hides that only" in assessment.verdict.summary


def test_a_polynomial_of_high_degree_overfits():
    high, moderate = (run_example("polynomial", degree=degree).assessment.verdict for degree in (15, 4))
    assert high.train.value < moderate.train.value
    assert high.validation.value > moderate.validation.value
