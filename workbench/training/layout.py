"""A network's shape and size, worked out without TensorFlow."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from math import prod

import numpy as np

from workbench.errors import WorkbenchError
from workbench.results import Array, Encoding, Target
from workbench.settings import Settings

MOST_PARAMETERS = 50_000_000
MOST_BATCH_VALUES = 500_000_000  # rows in a batch × the values that each holds across the layers
KERNEL_SIDE = 3


@dataclass(frozen=True)
class Layout:
    """Weights are stored flat: every kernel, then the other trainable weights, then batch norm's running
    statistics, each group in layer order."""

    inputs: int
    image_shape: tuple[int, int, int] | None
    convolutions: tuple[int, ...]
    hidden: tuple[int, ...]
    activation: str
    batch_norm: str  # "before" or "after" the activation; empty for none
    outputs: int

    @classmethod
    def of(cls, settings: Settings, encoding: Encoding, target: Target) -> "Layout":
        if settings.convolutions and not encoding.image_shape:
            raise WorkbenchError("Convolutions need images. Set them to none for a table.", setting="convolutions")
        if encoding.image_shape and min(encoding.image_shape[:2]) >> len(settings.convolutions) < 1:
            raise WorkbenchError(
                f"Each convolution block halves the image, and {len(settings.convolutions)} leave nothing. Use fewer.",
                setting="convolutions",
            )
        return cls(
            encoding.width,
            encoding.image_shape,
            settings.convolutions,
            settings.hidden or (),
            settings.activation,
            settings.batch_norm_position if settings.batch_norm else "",
            target.outputs,
        )

    @cached_property
    def _layers(self) -> list[tuple[tuple[int, ...], int]]:
        """Each kernel's shape, and at how many positions it is applied to one row."""
        layers: list[tuple[tuple[int, ...], int]] = []
        width = self.inputs
        if self.image_shape and self.convolutions:
            rows, columns, channels = self.image_shape
            for filters in self.convolutions:
                layers.append(((KERNEL_SIDE, KERNEL_SIDE, channels, filters), rows * columns))
                rows, columns, channels = rows // 2, columns // 2, filters
            width = rows * columns * channels
        for units in (*self.hidden, self.outputs):
            layers.append(((width, units), 1))
            width = units
        return layers

    @property
    def kernel_shapes(self) -> list[tuple[int, ...]]:
        return [shape for shape, _ in self._layers]

    def kernels(self, weights: Array) -> list[Array]:
        return unflatten(weights, self.kernel_shapes)

    @cached_property
    def padded(self) -> "Layout":
        """With a round number of inputs. Folds differ in their rare categories, and can so share one compile.

        The extra inputs are zero, and so their weights stay zero.
        """
        step = max(16, 2 ** (self.inputs.bit_length() - 4))
        return self if self.image_shape else replace(self, inputs=-(-self.inputs // step) * step)

    def pad_rows(self, x: Array) -> Array:
        return np.pad(x, [(0, 0), (0, extra)]) if (extra := self.padded.inputs - self.inputs) else x

    def pad_weights(self, weights: Array) -> Array:
        """Along the last axis, as is `trim_weights`."""
        start, end = self._padding
        zeros = np.zeros((*weights.shape[:-1], end - start), weights.dtype)
        return np.concatenate([weights[..., :start], zeros, weights[..., start:]], axis=-1)

    def trim_weights(self, weights: Array) -> Array:
        return np.delete(weights, slice(*self._padding), axis=-1)

    @property
    def _padding(self) -> tuple[int, int]:
        return prod(self.kernel_shapes[0]), prod(self.padded.kernel_shapes[0])

    @property
    def layer_names(self) -> tuple[str, ...]:
        return (
            *(f"convolution {number}" for number, _ in enumerate(self.convolutions, 1)),
            *(f"hidden {number}" for number, _ in enumerate(self.hidden, 1)),
            "output",
        )

    @cached_property
    def kernel_size(self) -> int:
        return sum(map(prod, self.kernel_shapes))

    @property
    def running_size(self) -> int:
        return 2 * sum(self.convolutions + self.hidden) if self.batch_norm else 0

    @property
    def parameters(self) -> int:
        """The trainable ones. Batch norm has a scale and an offset beside each running mean and variance."""
        return self.kernel_size + sum(self.convolutions + self.hidden) + self.outputs + self.running_size

    @property
    def row_cost(self) -> int:
        """Multiplications to pass one row forward."""
        return sum(prod(shape) * positions for shape, positions in self._layers)

    @property
    def row_values(self) -> int:
        return self.inputs + sum(shape[-1] * positions for shape, positions in self._layers)

    def check_trainable(self, settings: Settings, batch_size: int) -> None:
        if self.parameters > MOST_PARAMETERS:
            raise WorkbenchError(
                f"This network has {self.parameters:,} parameters, and the limit is {MOST_PARAMETERS:,}. "
                "Use fewer or smaller layers.",
                setting="hidden",
            )
        if batch_size * self.row_values > MOST_BATCH_VALUES:
            raise WorkbenchError(
                f"A batch of {batch_size:,} rows through layers this wide would not fit in memory. "
                f"Use a batch size of at most {MOST_BATCH_VALUES // self.row_values:,}, or smaller layers.",
                setting="batch_size",
            )
        if self.batch_norm and self.hidden and batch_size < 2:
            raise WorkbenchError(
                "Batch norm compares the rows of a batch, so it can't work with a batch of 1. "
                "Use a batch size of 16 or more, or turn batch norm off.",
                setting="batch_size",
            )
        if settings.layer_dropout and len(settings.layer_dropout) != len(self.hidden):
            raise WorkbenchError(
                f"Dropout per layer needs one share for each of the {len(self.hidden)} hidden layers; "
                f"got {len(settings.layer_dropout)}.",
                setting="layer_dropout",
            )
        if not self.image_shape and (used := augmentations(settings)):
            raise WorkbenchError("Augmentation needs images. Turn it off for a table.", setting=used[0])


def unflatten(weights: Array, shapes: list[tuple[int, ...]]) -> list[Array]:
    ends = accumulate(map(prod, shapes))
    return [weights[end - prod(shape) : end].reshape(shape) for end, shape in zip(ends, shapes, strict=True)]


def loss_name(settings: Settings, target: Target) -> str:
    return settings.loss if target.task == "regression" else target.task


def augmentations(settings: Settings) -> list[str]:
    return [name for name, amount in settings.of("Augmentation").items() if amount]


def dropout_rates(settings: Settings) -> tuple[float, ...]:
    """For the input, the flattened convolutions if there are any, and each hidden layer."""
    rate = settings.dropout or 0.0
    hidden = settings.layer_dropout or (rate,) * len(settings.hidden or ())
    return (settings.input_dropout, *(rate,) * bool(settings.convolutions), *hidden)


def class_weights(settings: Settings, target: Target, y: Array) -> Array | None:
    """rows / (classes × the class's rows), so that each class weighs the same in all."""
    if not settings.class_weights or target.task == "regression":
        return None
    return len(y) / (len(target.classes) * np.maximum(np.bincount(y, minlength=len(target.classes)), 1))
