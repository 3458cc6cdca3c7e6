import numpy as np
import pytest

from tests.making import QUICK, dataset_from, line, run_on
from workbench.experiments.defaults import layout_of, preview, resolve
from workbench.experiments.fitting import fit_network
from workbench.experiments.stored import augmented, check_gradients
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import Part
from workbench.settings import Settings
from workbench.training import runtime

runtime.load()

from workbench.training.gradient_check import compare_gradients  # noqa: E402
from workbench.training.network import build_model  # noqa: E402


@pytest.fixture(scope="module")
def digits():
    return dataset_from("mnist", train_rows=200, split="99.5/0.5")


@pytest.mark.parametrize(("derive", "parameters"), [((), 177), (("x1^2", "x2^2", "x1*x2", "sin(x1)", "sin(x2)"), 217)])
def test_known_parameter_counts(derive, parameters):
    assert preview(dataset_from("spiral", derive=derive), Settings(hidden=(8, 8, 8)))[1] == parameters


def test_the_count_is_keras_s_own(digits):
    settings = resolve(digits, Settings(convolutions=(4, 8), hidden=(10,), batch_norm=True))
    layout = layout_of(digits, settings)
    assert layout.parameters == sum(
        variable.numpy().size for variable in build_model(layout, settings).trainable_weights
    )


def described(dataset, settings):
    model = build_model(layout_of(dataset, settings), settings)
    return [(type(layer).__name__, {**layer.get_config(), "name": ""}) for layer in model.layers]


BUILT = {
    "hidden": (16, 4),
    "convolutions": (4,),
    "activation": "tanh",
    "initializer": "lecun_uniform",
    "init_scale": 0.3,
    "l1": 0.01,
    "l2": 0.02,
    "dropout": 0.4,
    "layer_dropout": (0.3,),
    "input_dropout": 0.2,
    "batch_norm": False,
    "batch_norm_position": "after",
    "max_norm": 0.1,
}


@pytest.mark.parametrize("name", BUILT)
def test_each_network_setting_changes_the_model(digits, name):
    base = resolve(digits, Settings(hidden=(16,), batch_norm=True, initializer="normal"))
    assert described(digits, base) == described(digits, base)
    assert described(digits, base.changed({name: BUILT[name]})) != described(digits, base)


@pytest.mark.parametrize(
    "changes",
    [
        *(
            {name: BUILT[name]}
            for name in ("l1", "l2", "dropout", "layer_dropout", "input_dropout", "max_norm", "initializer")
        ),
        {"learning_rate": 0.1},
        {"schedule": "cosine"},
        {"class_weights": True},
        {"scaling": "minmax"},
    ],
    ids=str,
)
def test_each_setting_changes_what_is_learned(changes):
    dataset = dataset_from(line())
    base = resolve(dataset, Settings(**QUICK | {"epochs": 2, "schedule": "constant", "engine": "graph"}))
    first, second = (
        fit_network(dataset, one, dataset.rows(Part.TRAIN), None, Progress()) for one in (base, base.changed(changes))
    )
    assert not np.allclose(first.member.weights, second.member.weights, atol=1e-5)


def test_a_convolutional_network_learns_digits_with_augmentation():
    run = run_on(
        "mnist",
        train_rows=500,
        split="99/1",
        convolutions=(8, 8),
        batch_norm=True,
        epochs=6,
        rotation=10,
        shift=0.05,
        noise=0.05,
    )
    assert run.assessment.validation.scores.metrics["accuracy"].value > 0.8
    assert run.probes.layers == ("convolution 1", "convolution 2", "hidden 1", "output")


@pytest.mark.parametrize("name", ["rotation", "shift", "zoom", "brightness", "noise"])
def test_each_augmentation_changes_images(digits, name):
    images = digits.table.images[:8]
    assert np.array_equal(augmented(images, Settings()), images)
    assert (
        np.abs(augmented(images, Settings(**{name: 20 if name == "rotation" else 0.3})).astype(int) - images).mean() > 1
    )


def test_a_flip_mirrors_some_images_and_leaves_the_rest(digits):
    images = digits.table.images[:20]
    changed = augmented(images, Settings(flip=True))
    mirrored, same = ((changed == other).all(axis=(1, 2, 3)) for other in (images[:, :, ::-1], images))
    assert (mirrored ^ same).all()
    assert 3 < mirrored.sum() < 17


@pytest.mark.parametrize(
    "changes",
    [{"l1": 1e-3, "l2": 1e-2, "dropout": 0.3}, {"batch_norm": True, "activation": "tanh"}, {"initializer": "zeros"}],
)
def test_the_gradient_check_passes_on_real_networks(changes):
    run_on(line(), project := Project(), engine="graph", epochs=3, **changes)
    checks = check_gradients(project, 1, Progress()).gradient_check
    assert [(one.layer, one.passed) for one in checks] == [("hidden 1", True), ("output", True)]
    assert checks[1].difference < 1e-6


def test_the_gradient_check_finds_a_planted_fault_and_passes_over_kinks():
    weights = np.array([0.5, -1.0, 2.0, 0.0, 3e-6 + 1e-6, 1.5])
    gradient = 2 * weights + np.sign(weights)
    gradient[1] *= 1.01
    layers = {"wrong": np.arange(3), "kinked": np.arange(3, 6)}
    wrong, kinked = compare_gradients(lambda w: (w**2 + np.abs(w)).sum(), gradient, weights, layers, Progress())
    assert not wrong.passed
    assert (kinked.passed, kinked.kinks, kinked.checked) == (True, 2, 1)
