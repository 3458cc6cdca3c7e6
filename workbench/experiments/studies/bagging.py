"""Networks trained on bootstrap samples: their average as a model, and their spread as measured variance."""

import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.data.folds import make_folds
from workbench.diagnosis.decomposition import decompose
from workbench.experiments.run import references_alongside, run_from, store
from workbench.experiments.studies.pooling import averaged, pool
from workbench.experiments.studies.runner import Runner
from workbench.experiments.studies.trial import TrialSpec
from workbench.results import MEASURE_NAMES, Candidate, Changes, Decomposition, TrialOutcome
from workbench.wording import percent


def resampled(
    runner: Runner, changes: Changes, programs: int = 1, keep_weights: bool = False
) -> Iterator[list[TrialOutcome]]:
    """Yields members 1 to n, each time that n grows."""
    (fold,), settings = make_folds(runner.dataset, "split"), runner.settings_for(changes, programs)
    specs = [
        TrialSpec(settings, changes, fold, runner.study.measure, one, keep_weights)
        for one in range(runner.plan.resamples)
    ]
    waiting: dict[int, TrialOutcome] = {}
    members: list[TrialOutcome] = []
    for position, outcome in runner.outcomes(specs):
        waiting[position] = outcome
        while len(members) in waiting:
            yield (members := [*members, waiting.pop(len(members))])


def decomposition_of(runner: Runner, members: list[TrialOutcome]) -> Decomposition:
    outputs = np.stack([one.validation.output for one in members])
    return decompose(runner.dataset.target, members[0].fit.decision, members[0].validation.actual, outputs)


def bag(runner: Runner) -> None:
    dataset, measure, began = runner.dataset, runner.study.measure, time.perf_counter()
    runner.expected = runner.plan.resamples
    curve: list[Candidate] = []
    with references_alongside(dataset, runner.study.settings) as references:
        for members in resampled(runner, {}, keep_weights=True):
            count = len(members)
            together = pool(dataset.target, measure, {"members": count}, [averaged(members)], 1.0).candidate
            curve.append(replace(together, label=str(count), position=count, trials=(members[-1].trial.key,)))
            alone = np.mean([one.trial.validation_error for one in members])
            runner.update(
                candidates=tuple(curve),
                decompositions=(decomposition_of(runner, members),),
                best={"members": count},
                summary=f"The average of {count} networks has {percent(together.validation.value)} "
                f"{MEASURE_NAMES[measure]}, against {percent(float(alone))} for one of them alone.",
            )
        settings = members[0].fit.member.settings.changed(members=count)
        run = run_from(dataset, settings, [one.fit for one in members], references.result(), began)
    note = "In the decomposition, bias includes the noise that no model can remove."
    if run.assessment.verdict.label == "diverged":
        runner.update(summary=run.assessment.verdict.summary, best={}, decompositions=())
    runner.update(best_run=store(run, runner.project).number, notes=(note,))
