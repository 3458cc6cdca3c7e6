"""One trial: settings trained on one fold. Its result depends on nothing else, so any worker may run it."""

import hashlib
import time
from dataclasses import replace
from functools import cached_property

import numpy as np

from workbench.data.dataset import Dataset, Fold
from workbench.data.folds import subsample
from workbench.diagnosis.losses import row_errors
from workbench.experiments.fitting import at_most, fit_network, fit_unseen, predictions_for, resamples
from workbench.experiments.stored import prepared
from workbench.progress import Progress
from workbench.results import Changes, Fit, Measure, Part, Trial, TrialOutcome, record
from workbench.settings import Settings

SPLIT = "split"  # the label of the fold that is the dataset's own split
FEATURE_SETTINGS = ("degree", "derive", "exclude", "include")  # data settings that leave rows and targets alone
_SCORED_TRAINING_ROWS = 2000


@record
class TrialSpec:
    settings: Settings
    changes: Changes  # how they differ from the study's
    fold: Fold
    measure: Measure
    resample: int | None = None
    keep_weights: bool = False

    @cached_property
    def key(self) -> str:
        identity = self.settings.model_dump_json(exclude={"engine"}), self.fold.label, self.resample
        return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]


def with_features(dataset: Dataset, settings: Settings) -> Dataset:
    """The same rows and split, with the features that `settings` ask for."""
    changes = {name: getattr(settings, name) for name in FEATURE_SETTINGS}
    if not (wanted := dataset.settings.changed(changes)).differences(dataset.settings):
        return dataset
    return prepared(dataset.source, wanted)


def fit_fold(dataset: Dataset, settings: Settings, fold: Fold, resample: int | None, progress: Progress) -> list[Fit]:
    """On the dataset's own split this is exactly what a run does, early stopping on validation rows included."""
    fit = fit_network if fold.label == SPLIT else fit_unseen
    fits = []
    for one in resamples(settings) if resample is None else [resample]:
        fits.append(fit(dataset, settings, fold.train, fold.score, progress, one))
        progress.check()
    return fits


def run_trial(dataset: Dataset, spec: TrialSpec, progress: Progress | None = None) -> TrialOutcome:
    began, settings, fold = time.perf_counter(), spec.settings, spec.fold
    dataset = with_features(dataset, settings)
    if limit := spec.changes.get("train_rows"):
        fold = replace(fold, train=subsample(dataset, fold.train, limit, settings.split_seed))
    fits = fit_fold(dataset, settings, fold, spec.resample, progress or Progress())
    first, members = fits[0], [one.member for one in fits]
    train = predictions_for(members, dataset, at_most(fold.train, _SCORED_TRAINING_ROWS))
    validation = predictions_for(members, dataset, fold.score)
    train_error, validation_error = (
        float(row_errors(spec.measure, dataset.target, first.decision, part.actual, part.output).mean())
        for part in (train, validation)
    )
    parts = np.where(dataset.parts == Part.TEST, dataset.parts, Part.UNUSED).astype(np.int8)
    parts[fold.train], parts[fold.score] = Part.TRAIN, Part.VALIDATION
    trial = Trial(
        spec.key,
        spec.changes,
        fold.label,
        len(fold.train),
        train_error,
        validation_error,
        first.history.kept_epoch,
        any(one.history.ending == "diverged" for one in fits),
        time.perf_counter() - began,
        spec.resample,
    )
    if not spec.keep_weights:
        first = replace(first, member=replace(first.member, weights=np.empty(0, np.float32)))
    return TrialOutcome(trial, first, parts, train, validation)
