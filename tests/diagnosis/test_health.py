import pytest

from tests.making import codes, dataset_from, line, plane, run_on
from workbench.experiments.run import train
from workbench.progress import Progress
from workbench.project import Project

DEEP = {"hidden": (8,) * 8}


@pytest.mark.parametrize(
    ("code", "data", "changes"),
    [
        ("overtraining", line(noise=0.25), {"hidden": (64, 64), "epochs": 150}),
        ("still_improving", line(), {"learning_rate": 1e-3, "epochs": 10}),
        ("stopped_too_early", "spiral", {"early_stopping": True, "patience": 1, "epochs": 300, "hidden": (64, 64)}),
        ("learning_rate_too_high", line(), {"learning_rate": 10}),
        ("learning_rate_too_low", line(), {"learning_rate": 1e-6}),
        (
            "vanishing_gradients",
            line(),
            {**DEEP, "activation": "sigmoid", "initializer": "glorot_uniform", "optimizer": "sgd"},
        ),
        ("exploding_gradients", plane(), {**DEEP, "initializer": "normal", "init_scale": 3}),
        ("dead_units", line(), {"hidden": (64, 64), "learning_rate": 1}),
        ("saturated_units", line(), {"activation": "tanh", "initializer": "normal", "init_scale": 10}),
        ("symmetric_weights", line(), {"initializer": "zeros"}),
        ("unscaled_inputs", line().assign(x3=lambda frame: 1e4 * frame.x3), {"scaling": "none"}),
        ("batch_norm_tiny_batches", line(), {"batch_norm": True, "batch_size": 2, "epochs": 2}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_finding_is_provoked_by_real_training(code, data, changes):
    run = run_on(data, engine="graph", l2=0, dropout=0, schedule="constant", **changes)
    assert code in codes(run.findings)
    assert run.settings.changed(next(one for one in run.findings if one.code == code).remedy) != run.settings


@pytest.mark.parametrize(
    "sample",
    [
        "penguins",
        "breast_cancer",
        "wine",
        "diabetes",
        "moons",
        "circles",
        "xor",
        "blobs",
        "spiral",
        "curve",
        "rare_event",
    ],
)
def test_healthy_runs_on_the_samples_raise_none(sample):
    dataset = dataset_from(sample)
    assert train(dataset, dataset.settings, Project(), Progress()).findings == ()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"l2": 1e4}, "L2 is as high as 10000"), ({"initializer": "normal", "init_scale": 1e30}, "start too large")],
)
def test_a_usual_rate_is_not_blamed_for_divergence_with_another_cause(changes, cause):
    run = run_on(plane(), engine="graph", optimizer="sgd", **changes)
    assert cause in run.assessment.verdict.summary
    assert "learning_rate_too_high" not in codes(run.findings)


def test_probes_are_few_and_show_the_sparsity_of_l1():
    free, sparse = (run_on(line(), epochs=400, l1=l1, l2=0).probes for l1 in (0, 0.01))
    assert len(sparse.epochs) < 30
    middle = sparse.histograms.shape[-1] // 2
    assert sparse.histograms[-1, 0, middle] > 0.5 > free.histograms[-1, 0, middle]
