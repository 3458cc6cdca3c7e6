"""A look inside each layer, at a few epochs of a run."""

from functools import lru_cache
from typing import Any

import numpy as np
import tensorflow as tf

from workbench.data.encode import Encoded
from workbench.results import Array, Probes
from workbench.training.layout import Layout, unflatten
from workbench.training.network import row_losses
from workbench.training.program import network_for, tracing

_ROWS = 128
_BINS = 41  # odd, so that zero has a bin of its own
_SAMPLED_WEIGHTS = 4000
_FLAT_ENDS = {"sigmoid": (0.02, 0.98), "tanh": (-0.98, 0.98)}


@lru_cache(maxsize=16)
def _inspector(layout: Layout, loss: str, rows: int) -> Any:
    network = network_for(layout)

    def inspect(weights: list[tf.Tensor], x: tf.Tensor, y: tf.Tensor) -> tuple[list[tf.Tensor], list[tf.Tensor]]:
        result = network.forward(weights, x)
        gradients = tf.gradients(tf.reduce_mean(row_losses(loss, y, result.output)), network.kernels(weights))
        return gradients, [*result.activations, result.output]

    # Split weights and a fixed number of rows leave far less to trace, which a short run would notice.
    specs = list(map(tf.TensorSpec, network.shapes)), tf.TensorSpec([rows, layout.inputs]), tf.TensorSpec([rows])
    return tf.function(inspect, autograph=False).get_concrete_function(*specs)


def probe(layout: Layout, loss: str, train: Encoded, snapshots: dict[int, Array]) -> Probes:
    rows = np.random.default_rng(0).permutation(len(train.y))[:_ROWS]
    with tracing:
        inspect, shapes = _inspector(layout.padded, loss, len(rows)), network_for(layout.padded).shapes
    x, y = tf.constant(layout.pad_rows(train.x[rows])), tf.constant(train.scaled_y[rows])
    epochs = sorted(snapshots)
    kernels = [layout.kernels(snapshots[epoch]) for epoch in epochs]
    figures = []
    with np.errstate(all="ignore"):  # a diverging network overflows
        for epoch, now in zip(epochs, kernels, strict=True):
            weights = unflatten(layout.pad_weights(snapshots[epoch]), shapes)
            gradients, activations = inspect(list(map(tf.constant, weights)), x, y)
            layers = zip(kernels[0], now, gradients, activations, strict=True)
            figures.append([_layer_figures(layout.activation, *map(np.asarray, layer)) for layer in layers])
        table = np.nan_to_num(np.array(figures, np.float64), nan=1e30, posinf=1e30).transpose(2, 0, 1)
    table[4:, :, -1] = 0  # the output layer has no activation, and may have a single unit
    histograms, limits = zip(*(_histograms(one) for one in zip(*kernels, strict=True)), strict=True)
    return Probes(layout.layer_names, np.array(epochs), *table, np.stack(histograms, axis=1), np.array(limits))  # type: ignore[call-arg]


def _size(values: Array) -> float:
    return float(np.sqrt(np.square(values).mean()))


def _layer_figures(activation: str, start: Array, kernel: Array, gradient: Array, output: Array) -> list[float]:
    """In the order of the fields of Probes."""
    output = output.reshape(-1, output.shape[-1])
    low, high = _FLAT_ENDS.get(activation, (-np.inf, np.inf))
    signatures = np.abs(kernel.reshape(-1, kernel.shape[-1])).sum(axis=0, dtype=np.float64)
    return [
        _size(gradient[: len(kernel)]),  # without the padding
        _size(kernel),
        _size(kernel - start) / (_size(start) or 1),
        output.std(axis=0).mean(),
        (output.max(axis=0) <= 0).mean() if activation == "relu" else 0,
        ((output < low) | (output > high)).mean(),
        1 - len(np.unique(signatures)) / len(signatures),
    ]


def _histograms(kernels: tuple[Array, ...]) -> tuple[Array, float]:
    samples = np.stack([kernel.ravel()[:: kernel.size // _SAMPLED_WEIGHTS | 1] for kernel in kernels])
    limit = float(np.quantile(np.abs(samples[[0, -1]]), 0.995, axis=1).max()) or 1.0
    bins = ((samples.clip(-limit, limit) / limit + 1) / 2 * _BINS).astype(int).clip(0, _BINS - 1)
    return np.stack([np.bincount(one, minlength=_BINS) / len(one) for one in bins]).astype(np.float32), limit
