"""The order of training: which rows, step sizes and random draws each step gets."""

from collections.abc import Iterator

import numpy as np

from workbench.results import Array
from workbench.settings import Settings
from workbench.training import augment
from workbench.training.optimizers import step_sizes
from workbench.training.program import MASK_ALIGNMENT, MASK_OFFSETS, Block, Shape


class Batches:
    """Rows are shuffled each epoch and dealt evenly, so that no batch is left with a row or two."""

    def __init__(self, shape: Shape, settings: Settings, rows: int, random: np.random.Generator) -> None:
        self._shape, self._settings, self._rows, self._random = shape, settings, rows, random
        self.steps = -(-rows // shape.batch_size)
        self.blocks_per_epoch = -(-self.steps // shape.block_steps)
        turn, step = np.divmod(np.arange(rows), self.steps)
        self._places = step * shape.batch_size + turn

    def shuffled(self) -> Array:
        """[step, batch row] for one epoch, padded with -1 to whole blocks."""
        padded = np.full((self.blocks_per_epoch * self._shape.block_steps, self._shape.batch_size), -1, np.int32)
        padded.ravel()[self._places] = self._random.permutation(self._rows)
        return padded

    def blocks(self, epochs: int) -> Iterator[Block]:
        """`epochs` is the length that the rate schedule is laid over."""
        length = self._shape.block_steps
        for epoch in range(epochs):
            rows = self.shuffled()
            sizes = step_sizes(self._settings, epoch * self.steps + np.arange(len(rows)), epochs * self.steps)
            offsets = self._random.integers(MASK_OFFSETS, size=(len(rows), len(self._shape.dropouts)), dtype=np.int32)
            offsets *= MASK_ALIGNMENT
            for start in range(0, self.steps, length):
                part = slice(start, start + length)
                steps = np.int32(min(length, self.steps - start))
                yield Block(steps, rows[part], sizes[part], offsets[part], self._draws())

    def _draws(self) -> Array:
        shape = self._shape
        if not (shape.augmented and shape.layout.image_shape):
            return np.empty((shape.block_steps, 0, augment.DRAWS), np.float32)
        draws = augment.draw(
            self._settings, shape.layout.image_shape, shape.block_steps * shape.batch_size, self._random
        )
        return draws.reshape(shape.block_steps, shape.batch_size, augment.DRAWS)
