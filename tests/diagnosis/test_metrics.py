import numpy as np
import pytest
from sklearn import metrics as sk

from workbench.diagnosis.decision import Sweep
from workbench.diagnosis.decomposition import decompose
from workbench.diagnosis.metrics import measured_error, score
from workbench.diagnosis.projection import project
from workbench.diagnosis.ranking import calibration, cell_members, gains, worst_mistakes
from workbench.results import Decision, Estimate, Predictions, Target

TWO = Target("y", "binary", ("no", "yes"), 1)
THREE = Target("y", "multiclass", ("a", "b", "c"))
NUMBER = Target("y", "regression")


def predictions(actual, output, groups=None):
    return Predictions(np.arange(len(actual)), np.asarray(actual), np.asarray(output), groups)


def binary(actual, chance, groups=None):
    return predictions(actual, np.column_stack([1 - np.asarray(chance), chance]), groups)


def values(target, scored):
    return {name: one.value for name, one in score(target, Decision(), scored).scores.metrics.items()}


def draw(target, rows, random, size_of_group=1):
    """Rows in a group share most of their luck."""
    groups = np.arange(rows) // size_of_group
    luck = random.normal(size=(groups[-1] + 1, 6))[groups] + 0.2 * random.normal(size=(rows, 6))
    groups = groups if size_of_group > 1 else None
    if target is NUMBER:
        return predictions(luck[:, 0] + 0.7 * luck[:, 1], luck[:, 0], groups)
    size = len(target.classes)
    logits = 1.5 * luck[:, :size] + np.arange(size)[::-1]
    return predictions(
        (logits + 1.5 * luck[:, 3 : 3 + size]).argmax(axis=1),
        np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True),
        groups,
    )


def test_the_textbook_confusion_matrix():
    counts = [2000, 500, 3500, 94_000]
    scores = score(
        TWO, Decision(), binary(np.repeat([1, 0, 1, 0], counts), np.repeat([0.9, 0.9, 0.1, 0.1], counts))
    ).scores
    assert scores.confusion.tolist() == [[94_000, 500], [3500, 2000]]
    assert [scores.metrics[name].value for name in ("accuracy", "precision", "recall", "f1")] == pytest.approx(
        [0.96, 0.8, 0.3636, 0.5], abs=1e-4
    )


@pytest.mark.parametrize("target", [TWO, THREE], ids=["two", "three"])
def test_class_metrics_agree_with_scikit_learn(target):
    scored = draw(target, 500, np.random.default_rng(0))
    scored = predictions(scored.actual, scored.output + 1e-9 * np.arange(len(target.classes)))
    actual, output, named = scored.actual, scored.output, scored.output.argmax(axis=1)
    average, chances = ("binary", output[:, 1]) if target is TWO else ("macro", output)
    precision, recall, f1, _ = sk.precision_recall_fscore_support(actual, named, average=average)
    assert values(target, scored) == pytest.approx(
        {
            "accuracy": sk.accuracy_score(actual, named),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "balanced_accuracy": sk.balanced_accuracy_score(actual, named),
            "mcc": sk.matthews_corrcoef(actual, named),
            "roc_auc": sk.roc_auc_score(actual, chances, multi_class="ovr"),
            "average_precision": sk.average_precision_score(actual, chances),
            "loss": sk.log_loss(actual, output),
        }
    )
    weighted = score(target, Decision(), scored).scores.averages[1]
    assert weighted.f1 == pytest.approx(sk.f1_score(actual, named, average="weighted"))
    assert measured_error("balanced_error", target, Decision(), scored).value == pytest.approx(
        1 - sk.balanced_accuracy_score(actual, named)
    )


def test_regression_metrics_agree_with_scikit_learn():
    scored = draw(NUMBER, 200, np.random.default_rng(0))
    pair = scored.actual, scored.output
    expected = {
        "r2": sk.r2_score(*pair),
        "rmse": sk.root_mean_squared_error(*pair),
        "mae": sk.mean_absolute_error(*pair),
        "loss": sk.mean_squared_error(*pair),
    }
    assert values(NUMBER, scored) == pytest.approx(expected)


def test_an_undefined_metric_has_a_reason_and_no_value():
    scores = score(TWO, Decision(), binary([0, 0, 1], [0.1, 0.2, 0.3])).scores
    assert scores.undefined["precision"] == "no row was predicted to be yes"
    assert {"precision", "mcc"}.isdisjoint(scores.metrics)
    assert "r2" in score(NUMBER, Decision(), predictions([2.0], [1.0])).scores.undefined


def test_a_perfect_score_on_few_rows_is_not_certain():
    accuracy = score(TWO, Decision(), binary([0, 1] * 10, [0.1, 0.9] * 10)).scores.metrics["accuracy"]
    assert (accuracy.value, accuracy.high) == (1, 1)
    assert 0.8 < accuracy.low < 0.85


@pytest.mark.parametrize(
    ("target", "rows", "size_of_group"),
    [(TWO, 120, 1), (THREE, 150, 1), (NUMBER, 100, 1), (TWO, 400, 8), (NUMBER, 400, 8)],
)
def test_intervals_cover_the_truth_95_times_in_100(target, rows, size_of_group):
    random = np.random.default_rng(1)
    truth = values(target, draw(target, 200_000, random))
    samples = [score(target, Decision(), draw(target, rows, random, size_of_group)).scores.metrics for _ in range(250)]
    coverage = {
        name: np.mean([one[name].low <= true <= one[name].high for one in samples if name in one])
        for name, true in truth.items()
    }
    assert {name: share for name, share in coverage.items() if not 0.91 <= share <= 0.995} == {}


RANKED = binary([1, 1, 0, 1, 0, 0, 0, 1, 0, 0], [0.95, 0.85, 0.75, 0.65, 0.55, 0.45, 0.35, 0.25, 0.15, 0.05])


def test_thresholds_for_f1_recall_and_costs():
    sweep = Sweep.of(TWO, RANKED)
    chosen = sweep.best_f1(), sweep.recall_at_least(1), sweep.cheapest(1, 10), sweep.cheapest(10, 1)
    assert chosen == pytest.approx((0.6, 0.2, 0.8, 0.2))


def test_gains_mistakes_and_cells():
    half = next(one for one in gains(TWO, RANKED) if one.contacted == 0.5)
    assert (half.rows, half.reached, half.lift) == (5, 0.75, 1.5)
    assert worst_mistakes(TWO, Decision(), RANKED).tolist() == [2, 7, 4]
    assert cell_members(TWO, Decision(), RANKED, actual=0, predicted=1).tolist() == [2, 4]


def test_true_probabilities_are_calibrated():
    random = np.random.default_rng(0)
    chance = random.random(20_000)
    stated, came_true, _ = calibration(TWO, binary((random.random(20_000) < chance).astype(int), chance))
    assert came_true == pytest.approx(stated, abs=0.03)


def test_decompositions_worked_by_hand():
    squared = decompose(NUMBER, Decision(), np.array([0.0, 0.0]), np.array([[1.0, 2.0], [3.0, 2.0]]))
    assert (squared.expected, squared.bias, squared.variance) == (4.5, 4.0, 0.5)
    named = decompose(THREE, Decision(), np.array([0, 1]), np.eye(3)[[[0, 2], [0, 2], [1, 1]]])
    assert (named.expected, named.bias, named.variance) == pytest.approx((1 / 2, 1 / 2, 1 / 3))


@pytest.mark.parametrize(("floor", "excess"), [(0.1, 4.0), (0.25, 0.0)])
def test_a_projection_follows_a_power_law(floor, excess):
    rows = np.array([125, 250, 500, 1000, 2000])
    errors = [Estimate(error, error - 0.01, error + 0.01) for error in floor + excess * rows**-0.5]
    projected, truth = project(rows, errors, 20_000), floor + excess * 20_000**-0.5
    assert projected.low < truth < projected.high
    assert projected.value == pytest.approx(truth, abs=0.02)
