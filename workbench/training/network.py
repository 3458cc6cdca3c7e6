"""The stock Keras model for a set of settings, and a pass through it with weights that it doesn't own."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from math import prod

import keras
import numpy as np
import tensorflow as tf
from keras import layers

from workbench.results import Array
from workbench.settings import Settings
from workbench.training.layout import KERNEL_SIDE, Layout, dropout_rates, unflatten

_SMALL_NETWORK = 200_000
BATCH_NORM_MOMENTUM = 0.9  # Keras's 0.99 takes hundreds of steps to settle, which makes small data look badly fitted


def _initializer(name: str, scale: float, seed: int | None = None) -> keras.Initializer:
    if name == "zeros":
        return keras.initializers.Zeros()
    if name == "normal":
        return keras.initializers.RandomNormal(stddev=scale, seed=seed)
    return keras.initializers.get({"class_name": name, "config": {"seed": seed}})


def _kernel(name: str, scale: float, seed: int, shape: tuple[int, ...]) -> Array:
    return _initializer(name, scale, seed)(shape).numpy().ravel()


_remembered_kernel = lru_cache(maxsize=32)(_kernel)  # a study's trials mostly start alike


def build_model(layout: Layout, settings: Settings, dtype: str = "float32") -> keras.Sequential:
    """Encoded rows in, logits or the scaled target out. Every place that can drop units has a Dropout layer."""
    rates = iter(dropout_rates(settings))
    penalty = keras.regularizers.L1L2(settings.l1, settings.l2 or 0.0) if settings.l1 or settings.l2 else None

    def kernel(*incoming_axes: int) -> dict[str, object]:
        cap = keras.constraints.MaxNorm(settings.max_norm, axis=list(incoming_axes)) if settings.max_norm else None
        shared = {"kernel_regularizer": penalty, "kernel_constraint": cap, "dtype": dtype}
        return {"kernel_initializer": _initializer(settings.initializer, settings.init_scale), **shared}

    def activate() -> list[keras.Layer]:
        bend = layers.Activation(layout.activation, dtype=dtype)
        if not layout.batch_norm:
            return [bend]
        normalize = layers.BatchNormalization(momentum=BATCH_NORM_MOMENTUM, dtype=dtype)
        return [normalize, bend] if layout.batch_norm == "before" else [bend, normalize]

    stack = [keras.Input((layout.inputs,), dtype=dtype), layers.Dropout(next(rates), dtype=dtype)]
    if layout.convolutions:
        stack.append(layers.Reshape(layout.image_shape, dtype=dtype))
        for filters in layout.convolutions:
            convolve = layers.Conv2D(filters, KERNEL_SIDE, padding="same", **kernel(0, 1, 2))
            stack += [convolve, layers.MaxPooling2D(dtype=dtype), *activate()]  # pooling first quarters the rest
        stack += [layers.Flatten(dtype=dtype), layers.Dropout(next(rates), dtype=dtype)]
    for units in layout.hidden:
        stack += [layers.Dense(units, **kernel(0)), *activate(), layers.Dropout(next(rates), dtype=dtype)]
    return keras.Sequential([*stack, layers.Dense(layout.outputs, **kernel(0))])


def flat_variables(model: keras.Sequential) -> list[keras.Variable]:
    """The model's variables in the order of `Layout`."""
    kernels = [variable for variable in model.trainable_weights if variable.name == "kernel"]
    others = [variable for variable in model.trainable_weights if variable.name != "kernel"]
    return [*kernels, *others, *model.non_trainable_weights]


def load_weights(model: keras.Sequential, weights: Array) -> None:
    variables = flat_variables(model)
    for variable, values in zip(variables, unflatten(weights, [one.shape for one in variables]), strict=True):
        variable.assign(values)


@dataclass(frozen=True)
class Pass:
    output: tf.Tensor
    activations: list[tf.Tensor]  # after each activation
    running: list[tf.Tensor]  # batch norm's statistics, updated if the pass was a training one


class Network:
    """One architecture. Its Keras layers lend their arithmetic; the weights come with each call, so that any
    number of runs and threads can share it."""

    def __init__(self, layout: Layout, dtype: str = "float32") -> None:
        self.layout = layout
        plain = Settings(convolutions=layout.convolutions, hidden=layout.hidden, initializer="zeros")
        self._model = build_model(layout, plain, dtype)
        self._variables = flat_variables(self._model)
        self.shapes = [tuple(variable.shape) for variable in self._variables]
        self._kernel_count, self.trainable_count = len(layout.kernel_shapes), len(self._model.trainable_weights)
        self._blank = np.concatenate([variable.numpy().ravel() for variable in self._variables])
        self.dropout_widths = [
            layer.input.shape[-1] for layer in self._model.layers if isinstance(layer, layers.Dropout)
        ]

    def initial_weights(self, layout: Layout, settings: Settings, random: np.random.Generator) -> Array:
        """For `layout`, which may lack this network's padding."""
        draw = _remembered_kernel if layout.kernel_size < _SMALL_NETWORK else _kernel
        start = settings.initializer, settings.init_scale
        kernels = [draw(*start, int(random.integers(2**31 - 1)), shape) for shape in layout.kernel_shapes]
        return np.concatenate([*kernels, self._blank[self.layout.kernel_size :]])

    def unpack(self, flat: tf.Tensor, start: int = 0) -> list[tf.Tensor]:
        """Split flat weights into tensors shaped like the variables from number `start` on, as far as they go."""
        parts, offset = [], 0
        for variable in self._variables[start:]:
            if offset < flat.shape[0]:  # slices share memory where they can; tf.split would copy
                parts.append(tf.reshape(tf.slice(flat, [offset], [prod(variable.shape)]), variable.shape))
                offset += prod(variable.shape)
        return parts

    def kernels(self, weights: list[tf.Tensor]) -> list[tf.Tensor]:
        return weights[: self._kernel_count]

    def forward(
        self,
        weights: list[tf.Tensor],
        x: tf.Tensor,
        real_rows: tf.Tensor | None = None,
        masks: Mapping[int, tf.Tensor] | None = None,
        lanes: int = 1,
    ) -> Pass:
        """`real_rows` makes it a training pass, and keeps a batch's padding out of batch norm's statistics.

        `masks` are by the number of their Dropout layer. The rows go through in `lanes` equal parts.
        """

        def split(rows: tf.Tensor) -> list[tf.Tensor]:
            return tf.split(rows, lanes) if lanes > 1 else [rows]

        def joined() -> tf.Tensor:
            return tf.concat(parts, 0) if lanes > 1 else parts[0]

        parts, activations, dropouts = split(x), [], count()
        with keras.StatelessScope(list(zip(self._variables, weights, strict=True))) as scope:
            for layer in self._model.layers:
                if isinstance(layer, layers.Dropout):
                    if masks and (mask := masks.get(next(dropouts))) is not None:
                        parts = list(map(tf.multiply, parts, split(mask)))
                elif isinstance(layer, layers.BatchNormalization) and real_rows is not None:
                    mask = tf.reshape(real_rows, [-1] + [1] * (len(parts[0].shape) - 2))
                    parts = split(layer.call(joined(), training=True, mask=mask))
                else:
                    parts = list(map(layer.call, parts))
                if isinstance(layer, layers.Activation):
                    activations.append(joined())
        return Pass(joined(), activations, [scope.get_current_value(one) for one in self._model.non_trainable_weights])


def row_losses(loss: str, y: tf.Tensor, output: tf.Tensor) -> tf.Tensor:
    """`loss` is binary, multiclass, squared or absolute. `y` holds floats, class indices included."""
    if loss == "multiclass":
        actual = tf.one_hot(tf.cast(y, tf.int32), output.shape[-1], dtype=output.dtype)
        return -tf.reduce_sum(actual * tf.nn.log_softmax(output), axis=1)
    output = tf.reshape(output, [-1])
    if loss == "binary":
        return tf.nn.softplus(output * (1 - 2 * y))
    return tf.square(output - y) if loss == "squared" else tf.abs(output - y)


def penalty(kernels: list[tf.Tensor], l1: tf.Tensor | None, l2: tf.Tensor | None) -> tf.Tensor:
    """l1 × Σ|w| + l2 × Σw², as Keras has it. A term given as None is left out of the graph."""
    terms = [l1 * tf.reduce_sum(tf.abs(kernel)) for kernel in kernels if l1 is not None]
    terms += [2 * l2 * tf.nn.l2_loss(kernel) for kernel in kernels if l2 is not None]
    return sum(terms, tf.zeros((), kernels[0].dtype))
