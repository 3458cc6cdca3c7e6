"""What the groups share: data, clocks, and the plain Keras peer."""

import multiprocessing
import os
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pandas as pd

from workbench.data.encode import encode_rows
from workbench.experiments.defaults import layout_of, resolve, split_encoding
from workbench.experiments.fitting import fit_network
from workbench.progress import Progress
from workbench.results import Part
from workbench.training import runtime


def table(rows, columns, classes=2, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)).round(4)
    signal = x[:, 0] + x[:, 1] * x[:, 2] + random.normal(0, 0.5, rows)
    return pd.DataFrame(x).add_prefix("x").assign(y=pd.qcut(signal, classes, labels=[f"c{n}" for n in range(classes)]))


def timed(work):
    began = time.perf_counter()
    result = work()
    return time.perf_counter() - began, result


def command(*words):
    line = [sys.executable, "-m", "workbench", *map(str, words)]
    return timed(lambda: subprocess.run(line, check=True, stdout=subprocess.DEVNULL))[0]


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def ratio(theirs, ours):
    return f"{theirs / ours:.1f}× ({seconds(ours)} against {seconds(theirs)})"


def seconds(value):
    return f"{1000 * value:.3g} ms" if value < 0.2 else f"{value:.3g} s"


def keras_fit(dataset, settings, rows=None, scored=None):
    """The same stock model through `model.fit`, with validation scored: the time at its start and each epoch's end.

    Call it in a new process, where TensorFlow can still be given its own defaults.
    """
    for ours in ("TF_ENABLE_ONEDNN_OPTS", "TF_NUM_INTRAOP_THREADS"):
        os.environ.pop(ours, None)
    runtime.load()
    import keras

    from workbench.training.network import build_model

    ends = [time.perf_counter()]
    settings = resolve(dataset, settings)
    parts = (dataset.rows(Part.TRAIN), dataset.rows(Part.VALIDATION)) if rows is None else (rows, scored)
    train, validation = (encode_rows(split_encoding(dataset, settings), dataset, part) for part in parts)
    layers = build_model(layout_of(dataset, settings), settings).layers
    model = keras.Sequential([keras.Input(train.x.shape[1:]), *(one for one in layers if getattr(one, "rate", 1))])
    binary = dataset.target.task == "binary"
    loss = (keras.losses.BinaryCrossentropy if binary else keras.losses.SparseCategoricalCrossentropy)(from_logits=True)
    model.compile(keras.optimizers.Adam(settings.learning_rate), loss, metrics=["accuracy"])
    clock = keras.callbacks.LambdaCallback(on_epoch_end=lambda *_: ends.append(time.perf_counter()))
    model.fit(
        train.x, train.y, settings.batch_size, settings.epochs, 0, [clock], validation_data=(validation.x, validation.y)
    )
    return ends


def keras_epoch(dataset, settings):
    return float(np.median(np.diff(in_new_process(keras_fit, dataset, settings)[1:])))


def our_epoch(dataset, settings):
    """Once compiled, with both curves measured."""
    settings, marks = resolve(dataset, settings), []

    def mark(history, _):
        marks.append((history.epochs, time.perf_counter()))

    fit_network(dataset, settings, dataset.rows(Part.TRAIN), dataset.rows(Part.VALIDATION), Progress(), on_epochs=mark)
    epochs, times = np.diff(marks, axis=0).T
    return float(np.median(times / epochs))
