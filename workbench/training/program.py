"""The compiled training steps. A program holds no state, so runs and threads that share a shape share one compile."""

import threading
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from math import prod
from typing import Any, NamedTuple

import keras
import numpy as np
import tensorflow as tf
from tensorflow.compiler.tf2xla.python import xla

from workbench.settings import Settings
from workbench.training import LANES, augment, engine, optimizers
from workbench.training.layout import Layout, dropout_rates
from workbench.training.network import Network, penalty, row_losses

MASK_OFFSETS, MASK_ALIGNMENT = 2**14, 16  # TensorFlow takes an aligned slice without copying it
_BLOCK_COST = 600_000_000  # multiplications forward in one block, which keeps Stop prompt
_LONGEST_BLOCK = 32
_LARGE_KERNEL = 30_000

tracing = threading.RLock()  # Keras names layers from shared counters, and one trace per shape is enough


@dataclass(frozen=True)
class Shape:
    """All that is fixed at compile time. Rates and strengths are tensors; these flags only leave out unused work."""

    layout: Layout
    loss: str
    optimizer: str
    batch_size: int
    xla: bool
    l1: bool
    l2: bool
    max_norm: bool
    dropouts: tuple[bool, ...]
    augmented: bool

    @cached_property
    def block_steps(self) -> int:
        return int(np.clip(_BLOCK_COST // (self.layout.row_cost * self.batch_size), 1, _LONGEST_BLOCK))

    @property
    def lanes(self) -> int:
        is_large = self.layout.row_cost * self.batch_size > engine.LARGE_STEP
        return LANES if is_large and not self.xla and self.batch_size % LANES == 0 else 1


class Segment(NamedTuple):
    """A stretch of the flat trainable weights that one call updates, and the optimizer's running averages for it."""

    weights: tf.Variable
    mean: tf.Variable
    square: tf.Variable


class State(NamedTuple):
    segments: tuple[Segment, ...]
    running: tf.Variable


class Strengths(NamedTuple):
    l1: Any
    l2: Any
    max_norm: Any
    masks: Any  # for each dropout layer, a long stretch of 0 and 1 / (1 − rate)


class Block(NamedTuple):
    """A stretch of training steps, padded to a fixed length. Stacked blocks have one more leading axis."""

    steps: Any
    rows: Any  # [step, batch row]; -1 is padding
    sizes: Any  # [step, 2], from `step_sizes`
    offsets: Any  # [step, dropout layer], into its mask
    draws: Any  # [step, batch row, augment.DRAWS]; empty without augmentation


class Program:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        self.network = network_for(shape.layout)
        self._spans = _spans(shape, self.network)
        self._mask_sizes = [
            used * (MASK_OFFSETS * MASK_ALIGNMENT + shape.batch_size * width)
            for width, used in zip(self.network.dropout_widths, shape.dropouts, strict=True)
        ]
        self._run_block = tf.function(self._train_block, jit_compile=shape.xla, autograph=False)
        self._run_blocks = tf.function(self._train_blocks, autograph=False).get_concrete_function(*self._signature())

    def start(self, weights: np.ndarray) -> State:
        sizes = [sum(map(prod, self.network.shapes[span])) for span in self._spans]
        *parts, running = np.split(weights, np.cumsum(sizes))
        segments = (Segment(*map(tf.Variable, (part, np.zeros_like(part), np.zeros_like(part)))) for part in parts)
        return State(tuple(segments), tf.Variable(running))

    def strengths(self, settings: Settings) -> Strengths:
        amounts = (tf.constant(amount or 0, tf.float32) for amount in (settings.l1, settings.l2, settings.max_norm))
        return Strengths(*amounts, tuple(map(_mask, self._mask_sizes, dropout_rates(settings))))  # type: ignore[call-arg]

    def advance(
        self, state: State, data: tuple[tf.Tensor, ...], strengths: Strengths, blocks: list[Block]
    ) -> tf.Tensor:
        """Train on (x, y, row weight) and return the flat weights after each block."""
        stacked = Block(*(tf.constant(np.array(field)) for field in zip(*blocks, strict=True)))
        return self._run_blocks(state, *data, strengths, stacked)

    def _signature(self) -> tuple[Any, ...]:
        shape, spec = self.shape, tf.TensorSpec
        steps, batch, dropouts = shape.block_steps, shape.batch_size, len(shape.dropouts)
        blocks = Block(
            spec([None], tf.int32),
            spec([None, steps, batch], tf.int32),
            spec([None, steps, 2]),
            spec([None, steps, dropouts], tf.int32),
            spec([None, steps, batch * shape.augmented, augment.DRAWS]),
        )
        state = self.start(np.zeros(shape.layout.parameters + shape.layout.running_size, np.float32))
        data = spec([None, shape.layout.inputs]), spec([None]), spec([None])
        return (
            state,
            *data,
            Strengths(spec([]), spec([]), spec([]), tuple(spec([size]) for size in self._mask_sizes)),
            blocks,
        )

    def _train_blocks(
        self, state: State, x: Any, y: Any, row_weight: Any, strengths: Strengths, blocks: Block
    ) -> tf.Tensor:
        # Batches are gathered out here, so that the compiled block doesn't depend on the number of rows.
        def train(number: tf.Tensor, snapshots: tf.TensorArray) -> tuple[tf.Tensor, tf.TensorArray]:
            block = Block(*(tf.gather(field, number) for field in blocks))
            rows = tf.maximum(block.rows, 0)
            batches = [tf.gather(values, rows) for values in (x, y, row_weight)]
            return number + 1, snapshots.write(number, self._run_block(state, *batches, strengths, block))

        count = tf.size(blocks.steps)
        start = 0, tf.TensorArray(tf.float32, size=count)
        return tf.while_loop(lambda number, _: number < count, train, start, parallel_iterations=1)[1].stack()

    def _train_block(
        self, state: State, x: Any, y: Any, row_weight: Any, strengths: Strengths, block: Block
    ) -> tf.Tensor:
        real = block.rows >= 0
        counted = tf.cast(real, tf.float32)
        row_weight *= counted / tf.maximum(tf.reduce_sum(counted, axis=1, keepdims=True), 1)

        def train(step: tf.Tensor) -> list[tf.Tensor]:
            fields = x, y, row_weight, real, block.sizes, block.offsets, block.draws
            self._step(state, strengths, *(tf.gather(field, step) for field in fields))
            return [step + 1]

        tf.while_loop(lambda step: step < block.steps, train, [0], parallel_iterations=1)
        return tf.concat([*(segment.weights for segment in state.segments), state.running], 0)

    def _step(self, state: State, strengths: Strengths, *batch: Any) -> None:
        shape, network = self.shape, self.network
        x, y, row_weight, real, size, offsets, draws = batch
        if shape.augmented and shape.layout.image_shape:
            x = augment.apply(x, draws, shape.layout.image_shape)

        take = xla.dynamic_slice if shape.xla else tf.slice  # XLA would compile tf.slice anew for each offset

        def mask(layer: int) -> tf.Tensor:
            rows, width = shape.batch_size, network.dropout_widths[layer]
            return tf.reshape(take(strengths.masks[layer], offsets[layer : layer + 1], [rows * width]), [rows, width])

        weights = self._weights(state)
        running = network.unpack(state.running.read_value(), len(weights))
        masks = {layer: mask(layer) for layer, is_used in enumerate(shape.dropouts) if is_used}
        result = network.forward(weights + running, x, real, masks, shape.lanes)
        loss = tf.reduce_sum(row_losses(shape.loss, y, result.output) * row_weight)
        l1, l2 = strengths.l1 if shape.l1 else None, strengths.l2 if shape.l2 else None
        gradients = tf.gradients(loss + penalty(network.kernels(weights), l1, l2), weights)
        for segment, span in zip(state.segments, self._spans, strict=True):
            optimizers.update(shape.optimizer, *segment, _flatten(gradients[span]), size)
        if result.running:
            state.running.assign(_flatten(result.running))
        if shape.max_norm:
            weights = self._weights(state)
            capped = [_cap(kernel, strengths.max_norm) for kernel in network.kernels(weights)]
            capped += weights[len(capped) :]
            for segment, span in zip(state.segments, self._spans, strict=True):
                segment.weights.assign(_flatten(capped[span]))

    def _weights(self, state: State) -> list[tf.Tensor]:
        pairs = zip(state.segments, self._spans, strict=True)
        return [one for segment, span in pairs for one in self.network.unpack(segment.weights.read_value(), span.start)]


def _spans(shape: Shape, network: Network) -> list[slice]:
    """The variables of each segment. Joining small gradients saves calls; joining a large one only copies it."""
    large = [at for at, kernel in enumerate(shape.layout.kernel_shapes) if prod(kernel) > _LARGE_KERNEL]
    cuts = {0, *large, *(at + 1 for at in large), network.trainable_count}
    return [slice(*ends) for ends in pairwise(sorted(cuts))]


def _flatten(tensors: list[tf.Tensor]) -> tf.Tensor:
    return tf.concat([tf.reshape(tensor, [-1]) for tensor in tensors], 0)


def _cap(kernel: tf.Tensor, longest: tf.Tensor) -> tf.Tensor:
    return keras.constraints.MaxNorm(longest, axis=list(range(len(kernel.shape) - 1)))(kernel)


@lru_cache(maxsize=12)
def _mask(size: int, rate: float) -> tf.Tensor:
    """Each step takes a slice of this at a seeded random offset, which is far cheaper than drawing a mask."""
    kept = np.random.default_rng(0).random(size, dtype=np.float32) >= rate
    return tf.constant(kept * np.float32(1 / (1 - rate)))


_network = lru_cache(maxsize=16)(Network)
_graph_program = lru_cache(maxsize=16)(Program)
_xla_program = lru_cache(maxsize=None)(Program)  # freeing one returns nothing, and compiling it again would leak again


def network_for(layout: Layout) -> Network:
    with tracing:
        return _network(layout)


def program_for(shape: Shape) -> Program:
    with tracing:
        if not shape.xla:
            return _graph_program(shape)
        engine.compiled[shape] = shape.layout
        return _xla_program(shape)
