"""Grid, random and Bayesian search."""

from collections.abc import Iterator
from itertools import product
from math import ceil, prod
from typing import Any

import numpy as np

from workbench.data.dataset import Fold
from workbench.diagnosis.intervals import Clusters, error_estimate
from workbench.errors import WorkbenchError
from workbench.experiments.studies.pooling import ALL_DIVERGED, Pooled
from workbench.experiments.studies.runner import Runner, count_programs
from workbench.experiments.studies.space import Axis, axes_of
from workbench.experiments.studies.trial import SPLIT
from workbench.results import MEASURE_NAMES, Candidate, Changes, Estimate
from workbench.settings.text import show_value
from workbench.wording import percent, percent_range

_LARGEST_GRID = 10_000
_RESCORED_ROWS = 10_000  # more would hardly narrow the interval
_ASKED_TOGETHER = 4  # fixed, so that what the sampler proposes doesn't depend on the number of workers


class _Leaderboard:
    """Keeps a few figures for each combination, and for each fold the rows of the one that the other folds pick."""

    def __init__(self, runner: Runner, folds: list[Fold]) -> None:
        self._runner = runner
        self._ranked: list[tuple[Any, int, Candidate]] = []
        # Rows are dealt to parts by their first fold, so that a repeat can't pick with the rows that it scores.
        self._rows = np.concatenate([fold.score for fold in folds])
        fold_of = np.repeat(np.arange(len(folds)) % 10, [len(fold.score) for fold in folds])
        _, first, same_row = np.unique(self._rows, return_index=True, return_inverse=True)
        self._part = fold_of[first][same_row]
        self._picked: dict[int, tuple[float, int]] = {}
        self._picked_errors = np.zeros(len(self._rows))
        self._last: Pooled | None = None

    def add(self, order: int, pooled: Pooled) -> None:
        self._ranked = sorted([*self._ranked, (pooled.rank, order, pooled.candidate)], key=lambda entry: entry[:2])
        self._last = pooled
        for part in np.unique(self._part) if not pooled.candidate.diverged else []:
            inside = self._part == part
            if (elsewhere := (float(pooled.errors[~inside].sum()), order)) < self._picked.get(part, (np.inf, 0)):
                self._picked[part], self._picked_errors[inside] = elsewhere, pooled.errors[inside]
        best = self.candidates[0]
        measure = MEASURE_NAMES[self._runner.study.measure]
        summary = f"The best of {len(self._ranked)} is {best.label}, with {percent(best.validation.value)} {measure}."
        self._runner.update(
            candidates=self.candidates,
            best={} if best.diverged else best.changes,
            summary=ALL_DIVERGED if best.diverged else summary,
        )

    @property
    def candidates(self) -> tuple[Candidate, ...]:
        return tuple(candidate for *_, candidate in self._ranked)

    def cross_picked_error(self) -> Estimate:
        assert self._last
        scored = self._last.validation
        clusters = Clusters(len(scored.rows), scored.groups, self._last.inflation)
        return error_estimate(clusters, self._runner.study.measure, scored.actual, self._picked_errors)


def search(runner: Runner) -> None:
    plan, axes = runner.plan, axes_of(runner.plan.space)
    folds = runner.folds()
    board = _Leaderboard(runner, folds)
    deadline = plan.minutes and 60 * plan.minutes
    for order, pooled in (_grid if plan.sampler == "grid" else _sampled)(runner, axes, folds, deadline):
        board.add(order, pooled)

    best, notes = board.candidates[0], []
    runner.update(importance=_importance(axes, board.candidates))
    if best.diverged:
        return
    for axis in axes:
        if end := axis.edge(value := best.changes[axis.setting.name]):
            shown = show_value(axis.setting.name, value)
            notes.append(
                f"The best {axis.setting.label}, {shown}, is at the {end} end of what was tried. Try beyond it."
            )
    if diverged := sum(one.diverged for one in board.candidates):
        notes.append(f"{diverged} of the combinations diverged, and rank last.")
    runner.update(notes=tuple(notes))
    if len(board.candidates) > 1:
        _rescore(runner, board, folds)


def _rescore(runner: Runner, board: _Leaderboard, folds: list[Fold]) -> None:
    if folds[0].label == SPLIT:
        try:
            inner = runner.inside_training(5)
        except WorkbenchError as error:
            runner.update(notes=(*runner.study.notes, f"The winner could not be re-scored. {error}"))
            return
        inner = inner[: ceil(_RESCORED_ROWS / len(inner[0].score))]
        runner.expected += len(inner)
        ((_, pooled),) = runner.evaluate([runner.study.best], inner)
        rescored, how = pooled.candidate.validation, "on held-back training rows"
    else:
        rescored, how = board.cross_picked_error(), "on folds that had no say in the choice"
    check = f"A winner's own score is partly luck, so it was scored again {how}: {percent_range(rescored)}."
    runner.update(rescored=rescored, summary=f"{runner.study.summary} {check}")


def _combinations(axes: list[Axis]) -> list[Changes]:
    names = [axis.setting.name for axis in axes]
    return [dict(zip(names, values, strict=True)) for values in product(*(axis.values for axis in axes))]


def _grid(runner: Runner, axes: list[Axis], folds: list[Fold], deadline: float | None) -> Iterator[tuple[int, Pooled]]:
    if (size := prod(len(axis.values) for axis in axes)) > _LARGEST_GRID:
        raise WorkbenchError(
            f"This grid has {size:,} combinations; the limit is {_LARGEST_GRID:,}. Use a random search.",
            setting="space",
        )
    runner.expected = size * len(folds)
    return runner.evaluate(_combinations(axes), folds, deadline)


def _sampled(
    runner: Runner, axes: list[Axis], folds: list[Fold], deadline: float | None
) -> Iterator[tuple[int, Pooled]]:
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    seed, total, bayesian = runner.study.settings.seed, runner.plan.trials, runner.plan.sampler == "bayesian"
    sampler = (
        optuna.samplers.TPESampler(seed=seed, n_startup_trials=8) if bayesian else optuna.samplers.RandomSampler(seed)
    )
    oracle = optuna.create_study(sampler=sampler)
    programs = prod(
        count * (total if axis.is_range and count > 1 else 1)
        for axis in axes
        if (count := count_programs(_combinations([axis])))
    )
    runner.expected = total * len(folds)
    known: dict[str, float | None] = {}
    step = _ASKED_TOGETHER if bayesian else total
    for start in range(0, total, step):
        asked = [oracle.ask() for _ in range(min(step, total - start))]
        proposals = [{axis.setting.name: _suggest(trial, axis) for axis in axes} for trial in asked]
        fresh = list({repr(one): one for one in proposals if repr(one) not in known}.values())
        runner.expected -= (len(asked) - len(fresh)) * len(folds)
        for position, pooled in runner.evaluate(fresh, folds, deadline, programs):
            known[repr(fresh[position])] = None if pooled.candidate.diverged else pooled.candidate.validation.value
            yield start + position, pooled
        if any(repr(one) not in known for one in proposals):
            return  # out of time
        for trial, changes in zip(asked, proposals, strict=True):
            oracle.tell(trial, np.inf if (error := known[repr(changes)]) is None else error)


def _suggest(trial: Any, axis: Axis) -> Any:
    name, values = axis.setting.name, axis.values
    if not axis.is_range:
        return values[trial.suggest_categorical(name, range(len(values)))]
    if axis.setting.item is int:
        return trial.suggest_int(name, values[0], values[-1], log=axis.is_log)
    value = float(f"{trial.suggest_float(name, values[0], values[-1], log=axis.is_log):.2g}")
    return min(max(value, values[0]), values[-1])


def _importance(axes: list[Axis], candidates: tuple[Candidate, ...]) -> dict[str, float]:
    """How much a forest that predicts each combination's rank leans on each setting."""
    from scipy.stats import rankdata
    from sklearn.ensemble import RandomForestRegressor

    if len(axes) < 2 or len(candidates) < 4:
        return {}
    x = [
        [one.changes[a.setting.name] if a.is_range else a.values.index(one.changes[a.setting.name]) for a in axes]
        for one in candidates
    ]
    ranks = rankdata([np.inf if one.diverged else one.validation.value for one in candidates])
    shares = RandomForestRegressor(30, max_depth=4, random_state=0).fit(x, ranks).feature_importances_
    return dict(
        sorted(
            ((axis.setting.name, float(share)) for axis, share in zip(axes, shares, strict=True)),
            key=lambda item: -item[1],
        )
    )
