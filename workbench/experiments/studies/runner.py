"""The one trial runner: it spreads trials over workers, stores each as it ends, and pools their folds."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from workbench.data.dataset import Dataset, Fold
from workbench.data.folds import Scheme, make_folds
from workbench.diagnosis.intervals import overlap_inflation
from workbench.experiments.defaults import preview, resolve
from workbench.experiments.studies.pooling import Pooled, pool
from workbench.experiments.studies.trial import TrialSpec, run_trial, with_features
from workbench.progress import Progress, Stopped
from workbench.project import Project
from workbench.results import Changes, Part, Study, TrialOutcome
from workbench.settings import Settings
from workbench.training import runtime

_SAVE_SECONDS = 3.0
_FOLDED_ROWS = 5000  # below this, one validation set is too noisy to compare settings on
_SHAPING = (
    "hidden",
    "convolutions",
    "activation",
    "batch_norm",
    "batch_norm_position",
    "optimizer",
    "batch_size",
    "loss",
    "degree",
)


class Runner:
    def __init__(
        self, dataset: Dataset, study: Study, project: Project, progress: Progress, executor: Executor | None
    ) -> None:
        self.dataset, self.study, self.project, self.progress = dataset, study, project, progress
        self.plan = study.plan
        self.workers: int = getattr(executor, "_max_workers", None) or min(os.cpu_count() or 1, 8)
        self.expected = 0  # trials, for the progress bar
        self._executor, self._trial_progress = executor, Progress()
        self._done: dict[str, Any] = {}
        self._began, self._saved, self._earlier_seconds = time.monotonic(), 0.0, study.seconds

    def carry_out(self, conduct: Callable[["Runner"], None]) -> Study:
        runtime.load(self.progress)
        self.project.add_dataset(self.dataset)
        self._began = time.monotonic()
        self.study = replace(self.study, status="running")
        status = "stopped"
        try:
            with ExitStack() as stack:
                self._executor = self._executor or stack.enter_context(ThreadPoolExecutor(self.workers, "trial"))
                stack.callback(self._trial_progress.stop)
                conduct(self)
                status = "finished"
        except Stopped:
            if not self.study.number:
                raise
        finally:
            if self.study.number:
                self.update(status=status)
                self._save()
        return self.study

    @property
    def seconds(self) -> float:
        """Spent in this sitting; a resumed study gets its time budget afresh."""
        return time.monotonic() - self._began

    def update(self, **fields: Any) -> None:
        seconds = self._earlier_seconds + self.seconds
        self.progress.partial = self.study = replace(self.study, seconds=seconds, **fields)

    def _save(self) -> None:
        self.progress.partial = self.study = self.project.save_study(self.study)
        self._saved = time.monotonic()

    def folds(self, usual: Scheme | None = None, count: int = 5) -> list[Fold]:
        """As the plan says. If it doesn't, `usual`, or else k folds for small data and the split for large."""
        small = (
            len(self.dataset.rows(Part.TRAIN, Part.VALIDATION)) < _FOLDED_ROWS and not self.dataset.summary.image_shape
        )
        folded = self.plan.folds or self.plan.repeats > 1 or (small and not self.dataset.settings.validation_file)
        scheme = self.plan.scheme or usual or ("kfold" if folded else "split")
        return make_folds(self.dataset, scheme, self.plan.folds or count, self.plan.repeats)

    def settings_for(self, changes: Changes, programs: int = 1) -> Settings:
        """Raises what Train would for these settings."""
        settings = self.study.settings.changed(changes)
        dataset = with_features(self.dataset, settings)
        return preview(dataset, resolve(dataset, settings, programs))[0].changed(train_rows=settings.train_rows)

    def outcomes(
        self, specs: Sequence[TrialSpec], may_start: Callable[[int], bool] | None = None
    ) -> Iterator[tuple[int, TrialOutcome]]:
        """Each spec's position and outcome, as they end. One that `may_start` refuses is left out."""
        assert self._executor
        if not self.study.number:
            self._save()
        running: dict[Future[TrialOutcome], int] = {}
        upcoming = 0
        try:
            while True:
                while upcoming < len(specs) and len(running) < self.workers + 1:
                    self.progress.check()
                    if known := self.project.trial(self.study.number, specs[upcoming].key):
                        yield upcoming, self._noted(known)
                    elif may_start is None or may_start(upcoming):
                        future = self._executor.submit(run_trial, self.dataset, specs[upcoming], self._trial_progress)
                        running[future] = upcoming
                    upcoming += 1
                if not running:
                    return
                ended, _ = wait(running, timeout=0.05, return_when=FIRST_COMPLETED)
                for future in ended:
                    self.project.add_trial(self.study.number, outcome := future.result())
                    yield running.pop(future), self._noted(outcome)
                self.progress.check()
        finally:
            for future in running:
                future.cancel()

    def _noted(self, outcome: TrialOutcome) -> TrialOutcome:
        self._done[outcome.trial.key] = outcome.trial
        self.update(trials=tuple(self._done.values()))
        done, budget = len(self._done), self.plan.minutes
        shares = [done / max(self.expected, done)] * bool(self.expected) + (
            [self.seconds / 60 / budget] if budget else []
        )
        self.progress.report(
            f"Trial {done}" + (f" of {self.expected}" if self.expected >= done else ""),
            min(max(shares), 1) if shares else None,
        )
        if time.monotonic() - self._saved > _SAVE_SECONDS:
            self._save()
        return outcome

    def evaluate(
        self,
        variants: Sequence[Changes],
        folds: list[Fold],
        deadline: float | None = None,
        programs: int | None = None,
        expected_seconds: Callable[[Settings], float] = lambda _: 0,
    ) -> Iterator[tuple[int, Pooled]]:
        """Train each variant of the study's settings on every fold, and yield its position and pooled result.

        No variant but the first starts unless it is expected to end by `deadline`, in seconds from the study's start.
        """
        programs = programs or count_programs(variants)
        settings = [self.settings_for(changes, programs) for changes in variants]
        specs = [
            TrialSpec(one, changes, fold, self.study.measure)
            for one, changes in zip(settings, variants, strict=True)
            for fold in folds
        ]
        inflation = overlap_inflation(folds)

        @cache
        def is_in_time(variant: int) -> bool:
            if deadline is None or not (variant or self._done):
                return True
            return self.seconds + expected_seconds(settings[variant]) < deadline

        gathered: dict[int, dict[int, TrialOutcome]] = {}
        for position, outcome in self.outcomes(specs, lambda position: is_in_time(position // len(folds))):
            variant, fold = divmod(position, len(folds))
            gathered.setdefault(variant, {})[fold] = outcome
            if len(gathered[variant]) == len(folds):
                in_order = [outcome for _, outcome in sorted(gathered.pop(variant).items())]
                yield variant, pool(self.dataset.target, self.study.measure, variants[variant], in_order, inflation)

    def inside_training(self, count: int) -> list[Fold]:
        """Folds of the training rows alone, which play no part in a choice made on the validation rows."""
        parts = np.where(self.dataset.parts == Part.TRAIN, self.dataset.parts, Part.UNUSED)
        folds = make_folds(replace(self.dataset, parts=parts), "kfold", count)
        return [replace(fold, label=f"re-score {fold.label}") for fold in folds]


def count_programs(variants: Sequence[Changes]) -> int:
    """How many different loops these variants need compiled."""
    return len({repr([changes.get(name) for name in _SHAPING]) for changes in variants})
