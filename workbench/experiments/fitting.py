"""Fitting and applying a model on chosen rows. Runs, trials and the final refit all come through here."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.encode import encode, encode_rows, fit_encoding
from workbench.data.folds import bootstrap, hold_out
from workbench.data.table import Table
from workbench.progress import Progress
from workbench.results import Array, Encoding, Fit, Member, Predictions, Target
from workbench.settings import Settings
from workbench.training import runtime

_INNER_SHARE = 0.15
_ENCODED_AT_ONCE = 20_000_000


def fit_network(
    dataset: Dataset,
    settings: Settings,
    rows: Array,
    watched: Array | None,
    progress: Progress,
    resample: int | None = None,
    encoding: Encoding | None = None,
    **options: Any,
) -> Fit:
    """Train on `rows`, or on their bootstrap sample number `resample`. `watched` rows choose the epoch."""
    runtime.load(progress)
    from workbench.training.loop import fit

    encoding = encoding or fit_encoding(dataset, rows, settings)
    seed = settings.seed
    if resample is not None:
        seed = int(np.random.default_rng([seed, resample]).integers(2**31 - 1))
        rows = bootstrap(dataset, rows, seed)
    validation = None if watched is None else encode_rows(encoding, dataset, watched)
    train = encode_rows(encoding, dataset, rows)
    result = fit(settings.changed(seed=seed), dataset.target, train, validation, progress, **options)
    used = settings.changed(engine=result.member.settings.engine)
    return replace(result, member=replace(result.member, settings=used, resample=resample))


def fit_unseen(
    dataset: Dataset, settings: Settings, rows: Array, scored: Array, progress: Progress, resample: int | None = None
) -> Fit:
    """Train on `rows` such that the `scored` rows shape nothing.

    With early stopping, a slice of `rows` chooses the epoch; the network is then refitted on all of them for that
    long. The curves of the scored rows are only recorded.
    """
    stop_at = None
    if settings.early_stopping:
        kept, held = hold_out(dataset, rows, _INNER_SHARE, settings.split_seed)
        probing = fit_network(dataset, settings, kept, held, progress, resample)
        progress.check()
        if probing.history.ending == "diverged":
            return probing
        stop_at = probing.history.kept_epoch
    return fit_network(dataset, settings, rows, scored, progress, resample, stop_at=stop_at, keep_last=True)


def resamples(settings: Settings) -> Sequence[int | None]:
    return range(settings.members) if settings.members > 1 else [None]


def model_output(
    members: Sequence[Member], target: Target, table: Table, rows: Array, progress: Progress | None = None
) -> Array:
    """The members' mean probabilities or values."""
    runtime.load()
    from workbench.training.inference import predict

    def chunks(member: Member) -> Iterator[Array]:
        size = max(1, _ENCODED_AT_ONCE // member.encoding.width)
        for start in range(0, max(len(rows), 1), size):
            if progress:
                progress.check()
            yield predict(member, target, encode(member.encoding, table, rows[start : start + size]), progress)

    return sum(np.concatenate(list(chunks(member))) for member in members) / len(members)  # type: ignore[return-value]


def predictions_for(members: Sequence[Member], dataset: Dataset, rows: Array) -> Predictions:
    output = model_output(members, dataset.target, dataset.table, rows)
    # A diverged network can overflow on some rows; those count as no answer.
    blank = members[0].encoding.target_centre if output.ndim == 1 else 1 / output.shape[1]
    return as_predictions(dataset, rows, np.where(np.isfinite(output), output, blank))


def as_predictions(dataset: Dataset, rows: Array, output: Array) -> Predictions:
    groups = None if dataset.groups is None else dataset.groups[rows]
    return Predictions(rows.astype(np.int32), dataset.y[rows], output, groups)


def at_most(rows: Array, count: int) -> Array:
    """A fixed random sample, in order."""
    return rows if len(rows) <= count else np.sort(np.random.default_rng(0).permutation(rows)[:count])
