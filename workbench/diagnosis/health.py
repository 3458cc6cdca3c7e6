"""Findings about how training went.

To add one, write a function under `@check` that returns a Finding, or None where all is well or it doesn't apply.
"""

from collections.abc import Callable

import numpy as np

from workbench.results import Array, Changes, Estimate, Finding, History, Probes, record
from workbench.settings import Settings
from workbench.wording import figure, percent

OVERTRAINED = 1.05  # the kept epoch's validation loss over the lowest
MOST_UNITS = 0.6  # of a layer, dead or saturated
VANISHED = 1e-3  # the first layer's gradient over the last one's
EXPLODED = 100.0
TINY_BATCH = 8
_HIGH_RATE = 4  # times the usual one; up to here, the rate isn't suspected
_SQUASHING = ("sigmoid", "tanh")


@record
class Evidence:
    settings: Settings
    history: History
    probes: Probes | None
    constant_loss: float  # the training loss of always giving the same answer
    validation_loss: Estimate
    input_spreads: Array  # root mean square of each encoded input
    has_bias: bool  # the verdict found high bias, and not only because of the threshold
    usual_rate: float  # the learning rate that suits this optimizer

    @property
    def learned_little(self) -> bool:
        loss = self.history.train_loss
        return self.has_bias or not len(loss) or loss.min() > 0.9 * self.constant_loss


_Check = Callable[[Evidence], Finding | None]
_CHECKS: list[_Check] = []


def check(function: _Check) -> _Check:
    _CHECKS.append(function)
    return function


def examine(evidence: Evidence) -> tuple[Finding, ...]:
    return tuple(finding for one in _CHECKS if (finding := one(evidence)))


def _finding(code: str, message: str, label: str, **remedy: object) -> Finding:
    return Finding(code, message, remedy_label=label, remedy=remedy)


def _suited_start(settings: Settings) -> Changes:
    return {"initializer": "glorot_uniform" if settings.activation in _SQUASHING else "he_normal"}


def _lower_rate(settings: Settings, usual_rate: float) -> float:
    return min((settings.learning_rate or 0) / 10, usual_rate)


@check
def _symmetric_weights(e: Evidence) -> Finding | None:
    if e.settings.initializer != "zeros" or not e.probes or len(e.probes.layers) < 2:
        return None
    message = (
        f"All weights started at zero, so units get the same updates: {percent(e.probes.twin_share[-1, 0])} of those "
        f"in {e.probes.layers[0]} are copies of another."
    )
    return _finding("symmetric_weights", message, "Start from random weights", **_suited_start(e.settings))


@check
def _unscaled_inputs(e: Evidence) -> Finding | None:
    spreads = e.input_spreads[e.input_spreads > 0]
    if e.settings.scaling != "none" or not len(spreads) or 0.02 < spreads.max() < 20:
        return None
    message = (
        f"Inputs are not scaled, and their typical sizes run from {figure(spreads.min())} to {figure(spreads.max())}. "
        "Networks learn best from values near 1."
    )
    return _finding("unscaled_inputs", message, "Scale the inputs", scaling="standard")


@check
def _exploding_gradients(e: Evidence) -> Finding | None:
    if not e.probes or (largest := e.probes.gradient_norm[0].max()) < EXPLODED or _unscaled_inputs(e):
        return None
    message = (
        f"Gradients explode: they start at {largest:.2g}, where under 1 is usual, because the weights start too large."
    )
    return _finding("exploding_gradients", message, "Use a suited initializer", **_suited_start(e.settings))


@check
def _vanishing_gradients(e: Evidence) -> Finding | None:
    if not e.probes or len(e.probes.layers) < 3 or e.settings.initializer == "zeros" or not e.learned_little:
        return None
    first, *_, last = start = e.probes.gradient_norm[0]
    if first > VANISHED * last and start.max() > 1e-5:
        return None
    message = (
        f"Gradients vanish: {e.probes.layers[0]} starts with a gradient of {first:.1g} and the output with {last:.1g}, "
        "so the early layers hardly learn."
    )
    return _finding(
        "vanishing_gradients", message, "Use ReLU with He initialization", activation="relu", initializer="he_normal"
    )


@check
def _rate_too_high(e: Evidence) -> Finding | None:
    loss, rate = e.history.train_loss / e.constant_loss, e.settings.learning_rate or 0
    if e.history.ending == "diverged" and not _other_cause(e.settings, e.usual_rate):
        evidence = "the loss grew until it was no longer a number"
    elif rate <= _HIGH_RATE * e.usual_rate or not len(loss):
        return None
    elif np.median(loss) > 1.05:
        evidence = "the training loss is worse than that of always giving the same answer"
    elif len(loss) > 4 and np.diff(loss).clip(0).mean() > 0.03:
        evidence = "the training loss jumps up and down from epoch to epoch"
    elif e.learned_little and e.probes and e.probes.movement[1:2].max(initial=0) > 5:
        evidence = f"the first epoch threw the weights {e.probes.movement[1].max():.0f} times their own size"
    else:
        return None
    message = f"The learning rate of {rate:g} looks too high: {evidence}."
    return _finding(
        "learning_rate_too_high",
        message,
        "Lower the learning rate",
        learning_rate=_lower_rate(e.settings, e.usual_rate),
    )


@check
def _rate_too_low(e: Evidence) -> Finding | None:
    rate = e.settings.learning_rate or 0
    if not e.probes or not e.learned_little or rate > e.usual_rate / 3 or e.history.ending == "stopped":
        return None
    if (moved := float(np.median(e.probes.movement[-1]))) > 0.25:
        return None
    message = (
        f"The learning rate of {rate:g} looks too low: the weights ended only {percent(moved)} from where they began."
    )
    return _finding("learning_rate_too_low", message, "Raise the learning rate", learning_rate=e.usual_rate)


def _worst_layer(probes: Probes, shares: Array) -> str | None:
    layer = int(shares[-1].argmax())
    return (
        f"{percent(shares[-1, layer])} of the units in {probes.layers[layer]}"
        if shares[-1, layer] > MOST_UNITS
        else None
    )


@check
def _dead_units(e: Evidence) -> Finding | None:
    if e.settings.activation != "relu" or not e.probes or e.settings.initializer == "zeros":
        return None
    if not e.learned_little and (e.settings.l1 or e.settings.l2):
        return None  # a penalty retires spare units on purpose
    if not (units := _worst_layer(e.probes, e.probes.dead_share)):
        return None
    message = f"{units} are dead: they give zero for every row and have stopped learning."
    if (e.settings.learning_rate or 0) > _HIGH_RATE * e.usual_rate:
        return _finding(
            "dead_units", message, "Lower the learning rate", learning_rate=_lower_rate(e.settings, e.usual_rate)
        )
    return _finding("dead_units", message, "Use leaky ReLU", activation="leaky_relu")


@check
def _saturated_units(e: Evidence) -> Finding | None:
    if not e.probes or not (units := _worst_layer(e.probes, e.probes.saturated_share)):
        return None
    message = f"{units} are saturated: they sit on the flat ends of {e.settings.activation}, where learning stalls."
    return _finding(
        "saturated_units", message, "Use ReLU with He initialization", activation="relu", initializer="he_normal"
    )


@check
def _tiny_batches(e: Evidence) -> Finding | None:
    if not (e.settings.batch_norm and e.settings.hidden) or (e.settings.batch_size or 0) >= TINY_BATCH:
        return None
    message = f"Batch norm takes its averages from only {e.settings.batch_size} rows at a time, which makes them noisy."
    return _finding("batch_norm_tiny_batches", message, "Use larger batches", batch_size=32)


@check
def _overtrained(e: Evidence) -> Finding | None:
    history, loss = e.history, e.history.validation_loss
    if e.settings.early_stopping or history.kept_epoch < 3:
        return None
    kept, lowest = loss[history.kept_epoch - 1], loss.min()
    noise = max((e.validation_loss.value - e.validation_loss.low) / 2, 2 * np.median(np.abs(np.diff(loss))))
    if kept <= OVERTRAINED * lowest or kept - lowest <= max(noise, 0.01 * e.constant_loss):
        return None
    message = (
        f"Overtrained: validation loss was lowest at epoch {loss.argmin() + 1} ({figure(lowest)}) and had risen to "
        f"{figure(kept)} by epoch {history.kept_epoch}."
    )
    return _finding("overtraining", message, "Stop early", early_stopping=True)


@check
def _still_improving(e: Evidence) -> Finding | None:
    history, epochs = e.history, e.history.epochs
    if epochs < 2 or history.ending == "diverged":
        return None
    span = max(1, epochs // 5)
    if history.ending == "early_stop":
        kept = history.train_loss[max(history.kept_epoch, 1) - 1]
        if not e.has_bias or history.train_loss[-1] >= kept:
            return None
        message = (
            f"Early stopping kept epoch {history.kept_epoch} while training loss was still falling, "
            "which is one cause of the bias."
        )
        return _finding(
            "stopped_too_early", message, "Be more patient", patience=max(4 * (e.settings.patience or 1), 20)
        )
    loss = history.validation_loss
    earlier = loss[:-span].min()
    fall = earlier - loss[-1]
    at_full_pace = fall > max(0.1 * (loss[0] - loss[-1]), 0.003 * e.constant_loss)
    if fall < 0.015 * e.constant_loss and not at_full_pace:
        return None
    message = (
        f"Training ended while still improving: validation loss fell from {figure(earlier)} to {figure(loss[-1])} "
        f"between epochs {loss[:-span].argmin() + 1} and {epochs}."
    )
    return _finding("still_improving", message, "Train longer", epochs=max(3 * epochs, e.settings.epochs or 1))


def divergence_cause(settings: Settings, usual_rate: float) -> str:
    rate = f"the learning rate of {settings.learning_rate:g}; try {_lower_rate(settings, usual_rate):g}"
    return f"The likely cause is {_other_cause(settings, usual_rate) or rate}."


def _other_cause(settings: Settings, usual_rate: float) -> str:
    """What would make this run diverge, unless it is the learning rate."""
    if (rate := settings.learning_rate or 0) > 2 * usual_rate:
        return ""
    if settings.scaling == "none":
        return "that the inputs are not scaled; set Scaling to standard"
    if settings.initializer == "normal" and settings.init_scale > 0.5:
        return "that the weights start too large; use the He initializer"
    for name in ("l1", "l2", *["weight_decay"] * (settings.optimizer == "adamw")):
        if rate * (strength := getattr(settings, name) or 0) > 0.5:  # one step then throws a weight past zero
            return f"that {settings.declaration(name).label} is as high as {strength:g}; try 0.01 or less"
    return ""
