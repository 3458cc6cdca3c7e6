import threading

import numpy as np
import pytest

from tests.making import QUICK, dataset_from, line, plane, run_on
from workbench.data.encode import encode_rows
from workbench.errors import WorkbenchError
from workbench.experiments.defaults import layout_of, resolve, split_encoding
from workbench.experiments.fitting import fit_network
from workbench.progress import Progress
from workbench.results import Part
from workbench.settings import Settings
from workbench.training import engine, runtime

runtime.load()

import keras  # noqa: E402

from workbench.training import program  # noqa: E402
from workbench.training.batches import Batches  # noqa: E402
from workbench.training.loop import shape_of  # noqa: E402
from workbench.training.network import build_model, flat_variables, load_weights  # noqa: E402
from workbench.training.program import program_for  # noqa: E402

OPTIMIZERS = {
    "adam": keras.optimizers.Adam,
    "adamw": lambda rate: keras.optimizers.AdamW(rate, weight_decay=0.5),
    "rmsprop": keras.optimizers.RMSprop,
    "momentum": lambda rate: keras.optimizers.SGD(rate, momentum=0.9),
    "sgd": keras.optimizers.SGD,
}


def fitted(dataset, watched=Part.VALIDATION, progress=None, **changes):
    settings = resolve(dataset, Settings(**QUICK | changes))
    return fit_network(dataset, settings, dataset.rows(Part.TRAIN), dataset.rows(watched), progress or Progress())


def three_classes():
    return line(170).assign(y=lambda frame: frame[["x0", "x1", "x2"]].idxmax(axis=1))


@pytest.mark.parametrize(
    ("frame", "loss", "changes"),
    [
        (line(170), keras.losses.BinaryCrossentropy(from_logits=True), {"engine": "xla"}),
        (line(170), keras.losses.BinaryCrossentropy(from_logits=True), {"optimizer": "adamw", "schedule": "cosine"}),
        (three_classes(), keras.losses.SparseCategoricalCrossentropy(from_logits=True), {"optimizer": "rmsprop"}),
        (plane(170), "mse", {"optimizer": "momentum", "max_norm": 0.9, "batch_norm_position": "before"}),
        (plane(170), "mse", {"optimizer": "momentum", "max_norm": 0.9, "hidden": (180, 180), "learning_rate": 0.005}),
        (plane(170), "mae", {"optimizer": "sgd", "loss": "absolute"}),
    ],
)
def test_the_fast_loop_reaches_the_same_weights_as_fit(frame, loss, changes):
    dataset = dataset_from(frame)
    # Batch norm after the activation: before it, the bias has no gradient, and Adam would follow rounding noise.
    shared = {"hidden": (8, 8), "l1": 1e-3, "l2": 1e-2, "batch_norm": True, "batch_norm_position": "after"}
    shared |= {
        "epochs": 4,
        "dropout": 0,
        "engine": "graph",
        "schedule": "constant",
        "weight_decay": 0.5,
        "activation": "tanh",
    }
    settings = resolve(dataset, Settings(**QUICK | shared | changes))
    train, layout = (
        encode_rows(split_encoding(dataset, settings), dataset, dataset.rows(Part.TRAIN)),
        layout_of(dataset, settings),
    )
    shape = shape_of(settings, layout, dataset.target, len(train.y))
    starts, orders = np.random.default_rng(settings.seed).spawn(2)
    start = program_for(shape).network.initial_weights(layout, settings, starts)
    blocks = Batches(shape, settings, len(train.y), orders).blocks(settings.epochs)
    batches = [rows[rows >= 0] for block in blocks for rows in block.rows[: block.steps]]
    assert len({len(rows) for rows in batches}) > 1, "some batches should be padded"

    model = build_model(layout, settings)
    load_weights(model, start)
    cosine = keras.optimizers.schedules.CosineDecay(settings.learning_rate, len(batches))
    model.compile(
        OPTIMIZERS[settings.optimizer](cosine if settings.schedule == "cosine" else settings.learning_rate), loss
    )
    model.fit(
        ((train.x[rows], train.scaled_y[rows, None]) for rows in batches),
        steps_per_epoch=len(batches),
        shuffle=False,
        verbose=0,
    )
    theirs = np.concatenate([variable.numpy().ravel() for variable in flat_variables(model)])

    assert np.abs(theirs - start).max() > 0.01
    np.testing.assert_allclose(fitted(dataset, **shared | changes).member.weights, theirs, atol=2e-4)


def test_a_batch_in_two_lanes_trains_as_it_does_whole(monkeypatch):
    dataset, weights = dataset_from(line(170)), []
    changes = {"hidden": (8, 8), "batch_norm": True, "batch_norm_position": "after", "dropout": 0.3, "engine": "graph"}
    monkeypatch.setattr(engine, "LARGE_STEP", 0)
    monkeypatch.setattr(program, "_graph_program", program.Program)  # not cached, so each is traced anew
    for lanes in (1, 2):
        monkeypatch.setattr(program, "LANES", lanes)
        member = fitted(dataset, epochs=3, activation="tanh", **changes).member
        assert shape_of(member.settings, layout_of(dataset, member.settings), dataset.target, 102).lanes == lanes
        weights.append(member.weights)
    np.testing.assert_allclose(*weights, atol=1e-5)


def test_tables_of_nearly_the_same_width_share_one_compile():
    fitted(dataset_from(line(features=5)), engine="xla")
    compiled = len(engine.compiled)
    member = fitted(dataset_from(line(40, features=9)), engine="xla").member
    assert len(engine.compiled) == compiled
    assert len(member.weights) == layout_of(dataset_from(line(40, features=9)), member.settings).parameters


def test_the_same_seed_gives_the_same_weights_and_another_does_not():
    dataset = dataset_from(line())
    first, again, other = (fitted(dataset, seed=seed, dropout=0.3).member.weights for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_each_epoch_and_each_seed_deals_every_row_once_in_a_new_order():
    dataset = dataset_from(line())
    settings = resolve(dataset, Settings(**QUICK))
    shape = shape_of(settings, layout_of(dataset, settings), dataset.target, 97)
    epochs = [
        block.rows for seed in (0, 1) for block in Batches(shape, settings, 97, np.random.default_rng(seed)).blocks(2)
    ]
    assert len({rows.tobytes() for rows in epochs}) == 4
    for rows in epochs:
        assert sorted(rows[rows >= 0]) == list(range(97))
        assert set((rows[:4] >= 0).sum(axis=1)) == {24, 25}, "no batch is left with one row"


def test_validating_on_the_training_rows_gives_no_gap():
    history = fitted(dataset_from(line()), watched=Part.TRAIN, dropout=0.5, l2=0.01).history
    assert history.validation_loss == pytest.approx(history.train_loss, abs=1e-6)
    assert history.validation_metric == pytest.approx(history.train_metric)
    assert (history.penalty > 0).all()


def test_dropout_drops_the_stated_share_and_keeps_the_mean():
    dataset = dataset_from(line())
    settings = resolve(dataset, Settings(**QUICK, dropout=0.3))
    mask = (
        program_for(shape_of(settings, layout_of(dataset, settings), dataset.target, 100))
        .strengths(settings)
        .masks[1]
        .numpy()
    )
    assert ((mask == 0).mean(), mask.mean()) == pytest.approx((0.3, 1), abs=0.01)


@pytest.mark.parametrize("class_weights", [False, True])
def test_metrics_and_weights_come_from_the_kept_epoch(class_weights):
    run = run_on(line(noise=0.3).iloc[:200], epochs=300, early_stopping=True, patience=10, class_weights=class_weights)
    history, metrics = run.history, run.assessment.validation.scores.metrics
    assert history.ending == "early_stop"
    assert history.epochs == history.kept_epoch + 10
    assert history.kept_epoch == history.validation_loss.argmin() + 1
    assert metrics["loss"].value == pytest.approx(history.validation_loss.min(), rel=1e-5)
    assert metrics["accuracy"].value == pytest.approx(history.validation_metric[history.kept_epoch - 1])


def test_a_regression_is_reported_in_its_own_units():
    run = run_on(plane(600), epochs=30)
    metrics = run.assessment.validation.scores.metrics
    assert 40 < metrics["rmse"].value < 65
    assert run.history.validation_loss[-1] == pytest.approx(metrics["rmse"].value ** 2, rel=1e-4)


def test_class_weights_raise_recall_and_leave_probabilities_true():
    plain, weighted = (
        run_on("rare_event", class_weights=on, epochs=25, schedule="cosine").assessment.validation
        for on in (False, True)
    )
    assert weighted.scores.metrics["recall"].value > plain.scores.metrics["recall"].value + 0.2
    assert weighted.predictions.output.mean(axis=0) == pytest.approx(
        np.bincount(plain.predictions.actual) / 800, abs=0.03
    )


def test_stop_keeps_what_was_learned():
    progress = Progress()

    def stop_once_training():
        while progress.partial is None or progress.partial.history.epochs < 20:
            threading.Event().wait(0.005)
        progress.stop()

    (stopper := threading.Thread(target=stop_once_training, daemon=True)).start()
    run = run_on(line(noise=0), progress=progress, epochs=1_000_000)  # no epoch can overfit
    stopper.join()
    assert run.history.ending == "stopped"
    assert run.history.kept_epoch == run.history.epochs < 1_000_000
    assert run.assessment.validation.scores.metrics["accuracy"].value > 0.85


def test_a_loss_that_turns_nan_reads_diverged_with_its_cause():
    run = run_on(plane(), optimizer="sgd", learning_rate=100)
    assert (run.history.ending, run.assessment.verdict.label) == ("diverged", "diverged")
    assert "learning rate of 100" in run.assessment.verdict.summary


def test_past_the_bound_on_compiles_the_plain_graph_is_used_and_recorded(monkeypatch):
    monkeypatch.setattr(engine, "compiled", dict.fromkeys(range(engine.MOST_COMPILES)))
    assert run_on(line(), hidden=(7,), epochs=2, engine="xla").settings.engine == "graph"


@pytest.mark.parametrize(
    "changes",
    [
        {"batch_size": 100_000},
        {"dropout": 0.99},
        {"batch_size": 1, "epochs": 2},
        {"batch_size": 179, "batch_norm": True},
    ],
)
def test_extreme_settings_train(changes):
    assert np.isfinite(run_on(line(), engine="graph", **changes).history.validation_loss).all()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"batch_size": 1, "batch_norm": True}, "batch of 1"),
        ({"hidden": (1_000_000, 64)}, "limit is 50,000,000"),
        ({"layer_dropout": (0.1, 0.2)}, "each of the 1 hidden layers"),
        ({"convolutions": (8,)}, "need images"),
        ({"rotation": 10}, "needs images"),
    ],
)
def test_impossible_settings_are_refused(changes, words):
    with pytest.raises(WorkbenchError, match=words):
        run_on(line(), **changes)
