"""Error along one setting, and along the number of training rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.data.dataset import Fold
from workbench.diagnosis.intervals import Z
from workbench.diagnosis.projection import project
from workbench.errors import WorkbenchError
from workbench.experiments.studies.bagging import decomposition_of, resampled
from workbench.experiments.studies.pooling import ALL_DIVERGED, Pooled
from workbench.experiments.studies.runner import Runner, count_programs
from workbench.experiments.studies.space import axes_of
from workbench.results import MEASURE_NAMES, Candidate, Projection
from workbench.settings.text import show_value
from workbench.wording import listed, percent, percent_range, points

_SIZE_SHARES = (1 / 16, 1 / 8, 1 / 4, 1 / 2, 0.71)
_FEWEST_ROWS = 10


def validation_curve(runner: Runner) -> None:
    if len(runner.plan.space) != 1:
        raise WorkbenchError("A validation curve varies one setting, such as l2=0,1e-4,1e-2.", setting="space")
    (axis,) = axes_of(runner.plan.space)
    name = axis.setting.name
    is_number = axis.setting.shape == "one" and axis.setting.item in (int, float)
    variants = [{name: value} for value in (sorted(axis.values) if is_number else axis.values)]
    folds = runner.folds()
    runner.expected = len(variants) * (len(folds) + runner.plan.decompose * runner.plan.resamples)
    found: dict[int, Pooled] = {}
    for position, pooled in runner.evaluate(variants, folds):
        value = variants[position][name]
        labelled = replace(pooled.candidate, label=show_value(name, value), position=value if is_number else None)
        found[position] = replace(pooled, candidate=labelled)
        leader = min(found.values(), key=lambda one: one.rank)
        best = leader.candidate
        curve = tuple(replace(found[at].candidate, region=_region(found[at], leader)) for at in sorted(found))
        summary = (
            f"{axis.setting.label} is best at {best.label}, with {percent_range(best.validation)} "
            f"{MEASURE_NAMES[runner.study.measure]}."
        )
        runner.update(candidates=curve, best=best.changes, summary=summary)
    if best.diverged:
        runner.update(best={}, summary=ALL_DIVERGED)
        return

    notes = [
        f"It {verb} at {listed(labels, 12)}."
        for region, verb in (("underfit", "underfits"), ("overfit", "overfits"))
        if (labels := [one.label for one in curve if one.region == region])
    ]
    if diverged := [one.label for one in curve if one.diverged]:
        notes.append(f"It diverges at {', '.join(diverged)}.")
    if (end := axis.edge(best.changes[name])) and any(one.region != "good" for one in curve):
        notes.append(f"The best value is the {end} that was tried. Try beyond it.")
    runner.update(notes=tuple(notes) or ("No value is clearly worse than the best, so it hardly matters here.",))
    for changes in variants if runner.plan.decompose else []:
        *_, outcomes = resampled(runner, changes, count_programs(variants))
        done = runner.study.decompositions[: variants.index(changes)]
        runner.update(decompositions=(*done, decomposition_of(runner, outcomes)))


def _region(pooled: Pooled, leader: Pooled) -> Any:
    """Within a standard error of the best is good. Beyond that, whichever of training error and the gap grew more."""
    candidate, best, lag = pooled.candidate, leader.candidate, leader.gain_over(pooled)
    if candidate.diverged:
        return ""
    if lag.value <= min((lag.high - lag.value) / Z, best.validation.value / 2):  # one wild row can swell the interval
        return "good"
    training_rise = candidate.train.value - best.train.value
    return "underfit" if 2 * training_rise > lag.value else "overfit"


def learning_curve(runner: Runner) -> None:
    folds = runner.folds()
    runner.expected = len(folds) * (len(sizes(runner, folds, _SIZE_SHARES)) + 1)
    curve: list[Candidate] = []
    for curve in growing(runner, folds, _SIZE_SHARES):
        runner.update(candidates=tuple(curve))
    if not (projections := projected(curve)):
        runner.update(summary="There are too few rows, or too few runs that didn't diverge, to project from.")
        return
    notes = ["The projection lets error fall to a floor as a power of the rows, and holds the settings as they are."]
    if len(early := [one for one in curve[:-1] if 2 * (one.position or 0) <= (curve[-1].position or 0) + 2]) >= 3:
        guess = project(
            np.array([one.position for one in early]), [one.validation for one in early], curve[-1].position or 0
        )
        notes.append(
            f"As a check, the same method on up to {early[-1].label} rows projects {percent_range(guess)} at "
            f"{curve[-1].label}, where {percent(curve[-1].validation.value)} was measured."
        )
    runner.update(projections=projections, summary=more_data_answer(runner, curve[-1], projections), notes=tuple(notes))


def sizes(runner: Runner, folds: list[Fold], shares: Sequence[float]) -> list[int]:
    fewest = max(_FEWEST_ROWS, 2 * len(runner.dataset.target.classes))
    most = min(len(fold.train) for fold in folds)
    return sorted({rows for share in shares if (rows := round(share * most)) >= fewest})


def growing(
    runner: Runner,
    folds: list[Fold],
    shares: Sequence[float],
    changes: dict[str, Any] | None = None,
    deadline: float | None = None,
) -> Iterator[list[Candidate]]:
    """Yields the curve so far. Its last point is the folds whole."""
    counts = [*sizes(runner, folds, shares), round(np.mean([len(fold.train) for fold in folds]))]
    variants = [{**(changes or {}), "train_rows": rows} for rows in counts[:-1]] + [changes or {}]
    found = {}
    for position, pooled in runner.evaluate(variants, folds, deadline):
        found[position] = replace(pooled.candidate, label=f"{counts[position]:,}", position=counts[position])
        yield [found[at] for at in sorted(found)]


def projected(curve: list[Candidate]) -> tuple[Projection, ...]:
    if len(curve) < 3 or any(one.diverged for one in curve):
        return ()
    rows, errors = np.array([one.position for one in curve]), [one.validation for one in curve]
    return tuple(
        Projection(factor, int(factor * rows[-1]), project(rows, errors, factor * rows[-1])) for factor in (2, 10)
    )


def more_data_answer(runner: Runner, now: Candidate, projections: tuple[Projection, ...]) -> str:
    double, tenfold = (one.error for one in projections)
    gain = now.validation.value - tenfold.value
    worthwhile = gain > min(runner.study.settings.tolerance / 2, 0.25 * now.validation.value) and gain > 0.002
    answer = (
        f"More data should help, by about {points(gain)} at ten times the rows"
        if worthwhile
        else "More data would help little"
    )
    return (
        f"{answer}. {MEASURE_NAMES[runner.study.measure].capitalize()} is {percent(now.validation.value)} now, and is "
        f"projected at {percent_range(double)} with twice the rows and {percent_range(tenfold)} with ten times."
    )
