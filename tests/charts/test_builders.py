from dataclasses import replace

import numpy as np
import pytest

from workbench.charts import results, search, studies, training
from workbench.charts.items import thinned
from workbench.charts.scales import Scale
from workbench.charts.spec import Axis, Bars, Chart, Line, Points, Rule, Span, show_number
from workbench.charts.surface import surface_chart
from workbench.results import (
    Candidate,
    DataSummary,
    Decision,
    Estimate,
    History,
    Part,
    PartSummary,
    Predictions,
    Scores,
    Study,
    Surface,
    Target,
    TriedRemedy,
)
from workbench.settings import Settings, StudyPlan

BINARY = Target("churn", "binary", ("no", "yes"), 1)


def history(loss, penalty=0.0, best=1, kept=1, ending="finished"):
    loss = np.array(loss, float)
    return History(loss, 2 * loss, 1 - loss, 1 - 2 * loss, np.full(len(loss), penalty), best, kept, ending)


def marks(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def around(value):
    return Estimate(value, value - 0.01, value + 0.01)


def candidate(error, diverged=False, position=None, region="", **changes):
    return Candidate(changes, str(changes), around(0.1), around(error), {}, (), diverged, position, region)


def study(kind, space=None, **fields):
    return Study(1, StudyPlan(kind=kind, space=space or {}), Settings(), None, "", "", "error", "", **fields)


def test_the_penalty_is_a_curve_only_where_there_is_one():
    names = [[line.name for line in marks(training.loss_chart(history([3, 2], one)), Line)] for one in (0, 0.1)]
    assert names == [["Training", "Validation"], ["Training", "Validation", "Penalty"]]


def test_best_and_kept_epochs_are_marked():
    chart = training.metric_chart(history([0.3, 0.1, 0.2], best=2, kept=3), BINARY)
    assert [(rule.x, rule.label) for rule in marks(chart, Rule)] == [(2, "best: epoch 2"), (3, "kept: epoch 3")]


def test_a_history_without_figures_says_why():
    assert training.loss_chart(history([], best=0, kept=0)).note == "No epoch has ended yet."
    diverged = training.loss_chart(history([np.nan], best=0, kept=0, ending="diverged"))
    assert (list(diverged.marks), diverged.note) == ([], "Training diverged in its first epoch.")


def test_only_a_loss_that_blows_up_gets_a_log_axis():
    assert training.loss_chart(history([1, 1e6, 1e30])).y.log
    assert not training.loss_chart(history([1, 1e-3, 1e-6])).y.log


def test_thinning_keeps_the_ends_and_a_spike():
    y = np.zeros(5000)
    y[3217] = 9
    kept = thinned(y)
    assert len(kept) < 600
    assert {0, 3217, 4999} <= set(kept)


def test_a_sampled_scatter_picks_positions_in_the_whole():
    actual = np.arange(200_000.0)
    chart = results.predicted_chart(Target("price", "regression"), Predictions(actual, actual, actual + 1))
    (points,) = marks(chart, Points)
    assert len(points.x) == 1500
    assert np.array_equal(actual[points.keys], points.x)
    assert "200,000" in chart.note


@pytest.mark.parametrize(
    ("shares", "expected"),
    [("counts", [[3, 0], [1, 0]]), ("row", [[1, 0], [1, 0]]), ("column", [[0.75, np.nan], [0.25, np.nan]])],
)
def test_confusion_shares(shares, expected):
    (cells,) = results.confusion_chart(BINARY, Scores({}, confusion=np.array([[3, 0], [1, 0]])), shares).marks
    np.testing.assert_array_equal(cells.values, expected)


def test_the_shares_of_many_classes_take_few_marks_and_keep_their_names():
    target, shares = Target("y", "multiclass", tuple(f"c{one}" for one in range(25))), (0.04,) * 25
    data = DataSummary("", "", "", 50, target, (), (PartSummary(Part.TRAIN, 50, shares),), "", ())
    bars = results.class_shares_chart(data).marks
    assert len(bars) == 10
    assert bars[3].tips == ["c3: 4.0%", "c13: 4.0%", "c23: 4.0%"]
    np.testing.assert_allclose(bars[3].start, [0.12, 0.52, 0.92])


def test_the_threshold_is_marked_where_it_falls_on_the_roc_curve():
    yes = np.array([0.9, 0.8, 0.6, 0.4, 0.3, 0.1])
    predictions = Predictions(np.arange(6), np.array([1, 0, 1, 1, 0, 0]), np.stack([1 - yes, yes], axis=1))
    (point,) = marks(results.roc_chart(BINARY, predictions, Decision(0.5)), Points)
    assert (point.x[0], point.y[0]) == pytest.approx((1 / 3, 2 / 3))
    assert not results.roc_chart(BINARY, replace(predictions, actual=np.zeros(6, int))).marks


def test_a_discrete_surface_follows_the_threshold():
    axis, output = np.array([0.0, 1]), np.tile([0.7, 0.3], (2, 2, 1))
    surface = Surface(("a", "b"), (axis, axis), output, np.eye(2), np.array([0, 1]), np.array([False, True]), False)
    called = [
        surface_chart(surface, BINARY, Decision(one), discrete=True).marks[0].values[0, 0, 1] for one in (0.5, 0.2)
    ]
    assert called == [0, 1]


def test_zero_has_a_place_and_a_tick_on_a_log_axis():
    points = [(0, "overfit"), (1e-4, "good"), (1e-2, "underfit"), (1, "underfit")]
    curve = tuple(candidate(0.2, position=l2, region=region, l2=l2) for l2, region in points)
    chart = studies.validation_curve_chart(study("validation_curve", {"l2": ""}, candidates=curve))
    scale = Scale.of(chart, "x")
    zero, least = scale.place([0, 1e-4])
    assert scale.low < zero < least
    assert scale.ticks(8)[0] == (zero, "0")
    assert [(one.first, one.last, one.label) for one in marks(chart, Span)] == [
        (0, 0, "overfits"),
        (1e-2, 1, "underfits"),
    ]


def test_a_heat_map_bins_many_values_and_passes_over_diverged_ones():
    tried = [candidate(0.2 + at / 100, l2=l2, dropout=0.0) for at, l2 in enumerate(np.geomspace(1e-6, 1, 20))]
    tried.append(candidate(0.0, diverged=True, l2=1.0, dropout=0.5))
    (cells,) = search.heat_map_chart(study("search", candidates=tuple(tried)), "l2", "dropout").marks
    np.testing.assert_allclose(cells.values, [[0.2, 0.24, 0.28, 0.32, 0.36], [np.nan] * 5])


def test_one_rounds_remedies_pick_positions_among_all():
    outcomes = [(1, "helped"), (2, "no_gain"), (2, "hurt")]
    remedies = tuple(TriedRemedy("L2", "variance", {}, around(0), one, at, 0, 0, Settings()) for at, one in outcomes)
    bars = marks(studies.remedies_chart(study("fixes", remedies=remedies), 2), Bars)
    assert [(one.name, one.keys) for one in bars] == [("No real gain", [1]), ("Hurt", [2])]


@pytest.mark.parametrize("values", [[5, 5], [0, 0], [1e-12, 2e-12], [-1e38, 1e38], [1e6, 1e6 + 0.01], [np.nan, np.inf]])
def test_any_values_get_distinct_ticks_inside_the_axis(values):
    scale = Scale.of(Chart("", [Line([0, 1], values, "train")], y=Axis()), "y")
    ticks = scale.ticks(6)
    assert len({text for _, text in ticks}) == len(ticks) >= 2
    assert all(scale.low <= place <= scale.high for place, _ in ticks)


def test_a_trifling_gap_in_accuracy_does_not_fill_the_chart():
    scale = Scale.of(training.metric_chart(history([0.0005]), BINARY), "y")
    assert scale.low < 0.985 < 1 <= scale.high < 1.005


def test_numbers_are_short():
    shown = [show_number(*one) for one in ((12345.6,), (-0.00001,), (0.125, "percent"), (1e30,), (np.nan,))]
    assert shown == ["12,346", "−1e−5", "12.5%", "1e30", "–"]
    assert [show_number(one, digits=3) for one in (23_261_922, -4.5e9, 999_999)] == ["23.3M", "−4.5B", "999,999"]
