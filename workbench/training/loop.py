"""The one training loop: compiled blocks of steps, with curves, early stopping and Stop handled between them."""

import time
from collections.abc import Callable
from itertools import islice

import numpy as np
import tensorflow as tf

from workbench.data.encode import Encoded
from workbench.diagnosis.decision import default_decision
from workbench.progress import Progress, Stopped, right_of_way
from workbench.results import Array, Fit, History, Member, Target
from workbench.settings import Settings
from workbench.training import engine
from workbench.training.batches import Batches
from workbench.training.curves import Curves
from workbench.training.layout import Layout, augmentations, class_weights, dropout_rates, loss_name
from workbench.training.program import Shape, program_for

_LIVE_SECONDS, _QUIET_SECONDS = 0.03, 0.1  # between looks at Stop, with and without live curves
_CALL_WEIGHTS = 20_000_000  # snapshots held by one call
_COPIED_VALUES = 1_000_000


def shape_of(settings: Settings, layout: Layout, target: Target, rows: int) -> Shape:
    batch_size = min(settings.batch_size or rows, max(32, 1 << (rows - 1).bit_length()))  # so folds share a shape
    layout.check_trainable(settings, batch_size)
    xla = settings.engine == "xla" and not augmentations(settings)  # XLA has no image transforms
    # Under XLA an unused penalty or dropout costs next to nothing, and leaving it in saves compiling again.
    input_rate, *rates = dropout_rates(settings)
    return Shape(
        layout.padded,
        loss_name(settings, target),
        settings.optimizer,
        batch_size,
        xla,
        l1=xla or settings.l1 > 0,
        l2=xla or bool(settings.l2),
        max_norm=settings.max_norm > 0,
        dropouts=(input_rate > 0, *(xla or rate > 0 for rate in rates)),
        augmented=bool(augmentations(settings)),
    )


def _tensor(values: Array, finish: Callable[[Array], Array] = np.asarray) -> tf.Tensor:
    """Copied in pieces, since no other thread runs while TensorFlow takes an array."""
    pieces = []
    for piece in np.array_split(np.asarray(values, np.float32), values.size // _COPIED_VALUES + 1):
        right_of_way.give()
        pieces.append(tf.constant(finish(piece)))
    return tf.concat(pieces, 0)


def fit(
    settings: Settings,
    target: Target,
    train: Encoded,
    validation: Encoded | None,
    progress: Progress,
    *,
    stop_at: int | None = None,
    on_epochs: Callable[[History, Member], None] | None = None,
    keep_last: bool = False,
    keep_snapshots: bool = False,
) -> Fit:
    """Train one network. `settings` has no automatic values left.

    `stop_at` ends training at that epoch without shortening the rate schedule. With `keep_last`, or without
    `validation`, no epoch is chosen.
    """
    epochs = settings.epochs or 1
    layout = Layout.of(settings, train.encoding, target)
    shape = shape_of(settings, layout, target, len(train.y))
    if shape.xla and shape not in engine.compiled and len(engine.compiled) >= engine.MOST_COMPILES:
        settings = settings.changed(engine="graph")
        shape = shape_of(settings, layout, target, len(train.y))
    progress.report("Compiling")
    program = program_for(shape)
    progress.check()

    weight_of_class = class_weights(settings, target, train.y)
    decision = default_decision(target, weight_of_class, settings.threshold)
    starts, orders = np.random.default_rng(settings.seed).spawn(2)
    weights = program.network.initial_weights(layout, settings, starts)
    batches = Batches(shape, settings, len(train.y), orders)
    rules = settings.changed(early_stopping=False) if keep_last else settings
    curves = Curves(rules, layout, target, decision, weight_of_class, train, validation, weights, keep_snapshots)

    row_weight = np.ones(len(train.y)) if weight_of_class is None else weight_of_class[train.y]
    data = _tensor(train.x, layout.pad_rows), _tensor(train.scaled_y), _tensor(row_weight)
    strengths = program.strengths(settings)

    state = program.start(layout.pad_weights(weights))
    blocks, per_epoch = batches.blocks(epochs), batches.blocks_per_epoch
    last_epoch, done, count = stop_at or epochs, 0, 1
    try:
        while not curves.ended and done < last_epoch * per_epoch:
            progress.check()
            began = time.perf_counter()
            count = min(count, min(last_epoch, curves.earliest_stop) * per_epoch - done)
            snapshots = program.advance(state, data, strengths, list(islice(blocks, count))).numpy()
            epoch_ends = snapshots[(per_epoch - 1 - done) % per_epoch :: per_epoch]
            done += count
            if len(epoch_ends):
                curves.add(layout.trim_weights(epoch_ends), progress)
                if on_epochs:
                    on_epochs(curves.history("running"), Member(settings, train.encoding, curves.latest, curves.epochs))
            epoch = min(done // per_epoch + 1, last_epoch)
            progress.report(f"Epoch {epoch} of {last_epoch}", done / (last_epoch * per_epoch))
            paced = count * (_LIVE_SECONDS if on_epochs else _QUIET_SECONDS) / (time.perf_counter() - began)
            count = max(1, min(round(paced), 32 * count, _CALL_WEIGHTS // len(weights)))
    except Stopped:
        if not curves.epochs:
            raise
    history = curves.history(curves.ended or ("finished" if curves.epochs == last_epoch else "stopped"))
    if keep_snapshots:
        curves.snapshots[curves.epochs] = curves.latest
    return Fit(Member(settings, train.encoding, curves.kept, history.kept_epoch), decision, history, curves.snapshots)
