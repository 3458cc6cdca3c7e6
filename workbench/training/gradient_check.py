"""Backpropagation's gradients beside two-sided differences, in float64, with the penalty in and dropout off."""

from collections.abc import Callable
from math import prod

import numpy as np
import tensorflow as tf

from workbench.data.encode import Encoded
from workbench.progress import Progress
from workbench.results import Array, LayerCheck, Member, Target
from workbench.training.layout import Layout, loss_name
from workbench.training.network import Network, penalty, row_losses
from workbench.training.program import tracing

LARGEST_DIFFERENCE = 1e-5
_STEP = 1e-5
ROWS = 16
_KERNEL_SAMPLE, _OTHER_SAMPLE = 16, 4
_ROUNDING = 1e-10  # of a difference quotient, relative to the loss


def check_gradients(member: Member, target: Target, train: Encoded, progress: Progress) -> tuple[LayerCheck, ...]:
    settings, layout = member.settings, Layout.of(member.settings, member.encoding, target)
    x, y = tf.constant(train.x, tf.float64), tf.constant(train.scaled_y, tf.float64)

    def objective(flat: tf.Tensor) -> tf.Tensor:
        weights = network.unpack(flat)
        output = network.forward(weights, x, real_rows=tf.ones(len(y), tf.bool)).output
        data_loss = tf.reduce_mean(row_losses(loss_name(settings, target), y, output))
        return data_loss + penalty(network.kernels(weights), settings.l1, settings.l2)

    weights = member.weights.astype(np.float64)
    with tracing:
        network = Network(layout, "float64")
        spec = tf.TensorSpec(weights.shape, tf.float64)
        loss = tf.function(objective, autograph=False).get_concrete_function(spec)
    with tf.GradientTape() as tape:
        tape.watch(flat := tf.constant(weights))
        value = objective(flat)
    gradient = tape.gradient(value, flat).numpy()
    return compare_gradients(lambda at: float(loss(tf.constant(at))), gradient, weights, _sample(layout), progress)


def _sample(layout: Layout) -> dict[str, Array]:
    """For each layer, some positions in its kernel and some among its bias and batch norm weights."""
    random, kernel, other, positions = np.random.default_rng(0), 0, layout.kernel_size, {}
    for name, shape in zip(layout.layer_names, layout.kernel_shapes, strict=True):
        others = shape[-1] * (3 if layout.batch_norm and name != "output" else 1)
        positions[name] = np.concatenate(
            [
                start + random.choice(size, min(size, count), replace=False)
                for start, size, count in ((kernel, prod(shape), _KERNEL_SAMPLE), (other, others, _OTHER_SAMPLE))
            ]
        )
        kernel, other = kernel + prod(shape), other + others
    return positions


def compare_gradients(
    loss: Callable[[Array], float], gradient: Array, weights: Array, positions: dict[str, Array], progress: Progress
) -> tuple[LayerCheck, ...]:
    here, checks = loss(weights), []
    rounding = _ROUNDING * max(abs(here), 1)

    def rises(position: int, step: float) -> Array:
        nudge = np.zeros_like(weights)
        nudge[position] = step
        return np.array([loss(weights + nudge) - here, loss(weights - nudge) - here]) / step

    for number, (layer, sample) in enumerate(positions.items()):
        progress.report(f"Checking {layer}", number / len(positions))
        pairs = []
        for position in sample:
            progress.check()
            full, half = rises(position, _STEP), rises(position, _STEP / 2)
            # On a smooth loss, halving the step halves the bend. Across a kink it doesn't.
            if abs(full.sum() - 2 * half.sum()) < 10 * rounding:
                pairs.append((gradient[position], (full[0] - full[1]) / 2))
        exact, numeric = np.array(pairs).reshape(-1, 2).T
        size, gap = np.linalg.norm(exact) + np.linalg.norm(numeric), np.linalg.norm(exact - numeric)
        difference = float(gap / size) if size > 100 * rounding else None  # else both are zero, as in a dead layer
        passed = bool(gap <= LARGEST_DIFFERENCE * size + 10 * rounding)
        checks.append(LayerCheck(layer, difference, len(pairs), len(sample) - len(pairs), passed))
    return tuple(checks)
