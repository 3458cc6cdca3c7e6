"""Measuring each epoch's weights, and deciding which epoch to keep and when to stop."""

import sys
from typing import Any

import numpy as np

from workbench.data.encode import Encoded
from workbench.diagnosis.decision import decide
from workbench.diagnosis.losses import row_loss, unexplained
from workbench.progress import Progress
from workbench.results import Array, Decision, History, Target
from workbench.settings import Settings
from workbench.training.inference import Rows, interpret
from workbench.training.layout import Layout

CURVE_ROWS = 2000  # the training curve's fixed subsample
_SNAPSHOT_GROWTH = 1.6  # probes thin out as a run goes on: 20 of them reach epoch 5,000


def curve_sample(rows: int) -> Array:
    return np.sort(np.random.default_rng(0).permutation(rows)[:CURVE_ROWS])


class Curves:
    def __init__(
        self,
        settings: Settings,
        layout: Layout,
        target: Target,
        decision: Decision,
        class_weights: Array | None,
        train: Encoded,
        validation: Encoded | None,
        start: Array,
        keep_snapshots: bool,
    ) -> None:
        self._settings, self._layout, self._target, self._decision = settings, layout, target, decision
        self._encoding, self._keep_snapshots = train.encoding, keep_snapshots
        self._correction = _class_weight_correction(layout, class_weights, len(start))
        sample = curve_sample(len(train.y))
        parts = [(train.x[sample], train.y[sample])] + ([(validation.x, validation.y)] if validation else [])
        self._rows = Rows(layout, np.concatenate([x for x, _ in parts]))
        self._actual = [y for _, y in parts]
        self._stops_early = settings.early_stopping and validation is not None
        self._table = np.empty((0, 5))  # a column for each curve, in History's order
        self._best_epoch, self._best_score = 0, (np.inf, np.inf)
        self.latest = self._best = start
        self.snapshots = {0: start} if keep_snapshots else {}
        self.ended: Any = None

    @property
    def epochs(self) -> int:
        return len(self._table)

    @property
    def earliest_stop(self) -> int:
        """The epoch at which patience runs out unless validation improves first."""
        return self._best_epoch + (self._settings.patience or 1) if self._stops_early else sys.maxsize

    @property
    def kept(self) -> Array:
        return self._best if self._stops_early else self.latest

    def add(self, snapshots: Array, progress: Progress) -> None:
        snapshots = snapshots + self._correction
        with np.errstate(all="ignore"):
            table = self._measure(snapshots, progress)
        finite = np.isfinite(table[:, 0]) & np.isfinite(snapshots).all(axis=1)
        if not finite.all():
            table, self.ended = table[: finite.argmin()], "diverged"
        by_error = self._settings.monitor == "error"
        for epoch, (row, weights) in enumerate(zip(table, snapshots, strict=False), self.epochs + 1):
            score = (-row[3] if by_error else 0, row[1])  # loss breaks ties in error
            if score < self._best_score:
                self._best_epoch, self._best_score, self._best = epoch, score, weights
            if self._keep_snapshots and epoch >= max(self.snapshots) * _SNAPSHOT_GROWTH:
                self.snapshots[epoch] = weights.copy()
        if len(table):
            self._table, self.latest = np.concatenate([self._table, table]), snapshots[len(table) - 1].copy()
            self._best = self._best.copy()  # a view would keep the whole stack alive
        if not self.ended and self.earliest_stop <= self.epochs < (self._settings.epochs or 0):
            self.ended = "early_stop"

    def _measure(self, snapshots: Array, progress: Progress) -> Array:
        settings, target = self._settings, self._target
        outputs = interpret(self._rows.raw_outputs(snapshots, progress), self._encoding, target)
        table = np.full((len(snapshots), 5), np.nan)
        parts = np.split(outputs, [len(self._actual[0])], axis=1)
        for column, (actual, output) in enumerate(zip(self._actual, parts, strict=False)):
            table[:, column] = row_loss(target, actual, output, settings.loss).mean(axis=1, dtype=np.float64)
            if target.task == "regression":
                table[:, column + 2] = 1 - unexplained(actual, output)
            else:
                table[:, column + 2] = (decide(target, self._decision, output) == actual).mean(axis=1)
        kernels = snapshots[:, : self._layout.kernel_size]
        table[:, 4] = settings.l1 * np.abs(kernels).sum(axis=1) if settings.l1 else 0
        table[:, 4] += settings.l2 * np.square(kernels).sum(axis=1) if settings.l2 else 0
        if target.task == "regression":  # into the units of the loss beside it
            table[:, 4] *= self._encoding.target_scale ** (2 if settings.loss == "squared" else 1)
        return table

    def history(self, ending: Any) -> History:
        kept = self._best_epoch if self._stops_early else self.epochs
        return History(*self._table.T, self._best_epoch or self.epochs, kept, ending)  # type: ignore[call-arg]


def _class_weight_correction(layout: Layout, class_weights: Array | None, size: int) -> Array:
    """Class weights add log(weight) to each logit. Taking it off the output bias gives true probabilities."""
    correction = np.zeros(size, np.float32)
    if class_weights is not None:
        shift = np.log(class_weights)
        correction[layout.parameters - layout.outputs : layout.parameters] = (
            -shift if layout.outputs > 1 else shift[0] - shift[1]
        )
    return correction
