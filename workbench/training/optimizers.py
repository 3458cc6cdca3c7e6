"""Keras's optimizers with their default constants, each as one fused TensorFlow kernel over the flat weights."""

import numpy as np
import tensorflow as tf

from workbench.results import Array
from workbench.settings import Settings

_BETA_1, _BETA_2, _RHO, _MOMENTUM, _EPSILON = 0.9, 0.999, 0.9, 0.9, 1e-7


def step_sizes(settings: Settings, steps: Array, total_steps: int) -> Array:
    """For steps counted from 0, [step, 2]: the size of the update, and the share that weights decay by."""
    rate = np.full(len(steps), settings.learning_rate)
    if settings.schedule == "cosine":
        rate *= (1 + np.cos(np.pi * steps / total_steps)) / 2
    decay = rate * settings.weight_decay
    if settings.optimizer in ("adam", "adamw"):
        rate *= np.sqrt(1 - _BETA_2 ** (steps + 1)) / (1 - _BETA_1 ** (steps + 1))
    return np.column_stack([rate, decay]).astype(np.float32)


def update(
    optimizer: str, weights: tf.Variable, mean: tf.Variable, square: tf.Variable, gradient: tf.Tensor, size: tf.Tensor
) -> None:
    """`mean` and `square` are the optimizer's running averages, and `size` is a row of `step_sizes`."""
    rate, decay = tf.unstack(size)
    ops, shared = tf.raw_ops, {"var": weights.handle, "lr": rate, "grad": gradient}
    if optimizer == "sgd":
        ops.ResourceApplyGradientDescent(var=weights.handle, alpha=rate, delta=gradient)
    elif optimizer == "momentum":
        ops.ResourceApplyKerasMomentum(accum=mean.handle, momentum=_MOMENTUM, **shared)
    elif optimizer == "rmsprop":
        ops.ResourceApplyRMSProp(ms=square.handle, mom=mean.handle, rho=_RHO, momentum=0.0, epsilon=_EPSILON, **shared)
    else:
        if optimizer == "adamw":
            weights.assign_sub(weights * decay)
        corrected_already = {"beta1_power": 0.0, "beta2_power": 0.0}
        ops.ResourceApplyAdam(
            m=mean.handle,
            v=square.handle,
            beta1=_BETA_1,
            beta2=_BETA_2,
            epsilon=_EPSILON,
            **corrected_already,
            **shared,
        )
