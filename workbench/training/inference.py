"""A network's outputs for given weights. Curves, scores and predictions all come through here."""

from functools import lru_cache
from typing import Any

import numpy as np
import tensorflow as tf

from workbench.data.threads import threaded_map
from workbench.progress import Progress
from workbench.results import Array, Encoding, Member, Target
from workbench.training.layout import Layout
from workbench.training.program import network_for, tracing

_CHUNK_COST = 1_500_000_000  # multiplications in one call, which keeps Stop prompt
_CHUNK_VALUES = 2_000_000  # and its values within the processor's caches


@lru_cache(maxsize=16)
def _forward(layout: Layout) -> Any:
    network = network_for(layout)

    def forward(snapshots: tf.Tensor, x: tf.Tensor) -> tf.Tensor:
        return tf.map_fn(lambda flat: network.forward(network.unpack(flat), x).output, snapshots, parallel_iterations=1)

    specs = tf.TensorSpec([None, layout.parameters + layout.running_size]), tf.TensorSpec([None, layout.inputs])
    return tf.function(forward, autograph=False).get_concrete_function(*specs)


class Rows:
    """Encoded rows, ready to be passed through a network again and again."""

    def __init__(self, layout: Layout, x: Array) -> None:
        with tracing:
            self._layout, self._forward = layout, _forward(layout.padded)
        size = max(1, min(_CHUNK_COST // layout.row_cost, _CHUNK_VALUES // layout.row_values))
        self._chunks = [tf.constant(layout.pad_rows(x[at : at + size])) for at in range(0, max(len(x), 1), size)]

    def raw_outputs(self, snapshots: Array, progress: Progress | None = None) -> Array:
        """[snapshot, row, output]"""
        snapshots = tf.constant(self._layout.pad_weights(snapshots))
        if len(self._chunks) == 1:
            return self._forward(snapshots, self._chunks[0]).numpy()

        def output(chunk: tf.Tensor) -> Array:
            if progress:
                progress.check()
            return self._forward(snapshots, chunk).numpy()

        return np.concatenate(threaded_map(output, self._chunks), axis=1)


def interpret(raw: Array, encoding: Encoding, target: Target) -> Array:
    """Class probabilities along the last axis, or values in the target's units."""
    with np.errstate(all="ignore"):  # a diverged network's NaN is noticed by the caller
        if target.task == "regression":
            return raw[..., 0].astype(np.float64) * encoding.target_scale + encoding.target_centre
        if target.task == "binary":
            return 1 / (1 + np.exp(np.concatenate([raw, -raw], axis=-1)))
        odds = np.exp(raw - raw.max(axis=-1, keepdims=True))
        return odds / odds.sum(axis=-1, keepdims=True)


def predict(member: Member, target: Target, x: Array, progress: Progress | None = None) -> Array:
    rows = Rows(Layout.of(member.settings, member.encoding, target), x)
    return interpret(rows.raw_outputs(member.weights[None], progress)[0], member.encoding, target)
