import workbench
from tests.benchmarks.timing import keras_epoch, our_epoch, ratio
from tests.making import dataset_from
from workbench.settings import Settings

PRESET = Settings(convolutions=(16, 32))
MOVED = {"rotation": 12, "shift": 0.1, "zoom": 0.1}


def accuracy(run, part="validation"):
    return f"{run.metrics[part]['accuracy']:.2%}"


def measure():
    run = workbench.train("mnist")
    yield "MNIST with defaults, validation accuracy", "97.8%", f"{accuracy(run)} in {run.record.seconds:.0f} s"
    example = {"hidden": (512, 512), "dropout": 0.2, "optimizer": "rmsprop", "batch_size": 128, "epochs": 20}
    yield "512-512, dropout 0.2, RMSprop, 20 epochs", "98.0%", accuracy(workbench.train("mnist", **example))
    yield (
        "The convolutional preset, test accuracy",
        "99.0%",
        accuracy(workbench.train("mnist", PRESET).finalize(), "test"),
    )

    mnist, short = dataset_from("mnist"), PRESET.changed(epochs=4, early_stopping=False)
    plain = our_epoch(mnist, short)
    yield "The convolutional preset, per epoch", "2× `fit`", ratio(keras_epoch(mnist, short), plain)
    yield (
        "What augmentation adds to that epoch",
        "under 30%",
        f"{our_epoch(mnist, short.changed(MOVED)) / plain - 1:.0%}",
    )
    project = workbench.Project()
    errors = [
        project.train("mnist", PRESET, train_rows=1000, **changes).verdict.validation.value for changes in ({}, MOVED)
    ]
    yield (
        "Augmentation on 1,000 images",
        "lower error",
        f"{errors[0]:.1%} to {errors[1]:.1%}. {project.compare(1, 2).summary}",
    )
