"""Cross-validation: metrics and a verdict from the pooled out-of-fold predictions."""

from workbench.errors import WorkbenchError
from workbench.experiments.assessing import assess, with_advice
from workbench.experiments.defaults import layout_of
from workbench.experiments.run import references_alongside
from workbench.experiments.studies.runner import Runner
from workbench.results import MEASURE_NAMES
from workbench.wording import percent_range


def cross_validate(runner: Runner) -> None:
    if runner.plan.scheme == "split":
        raise WorkbenchError("Cross-validation needs folds: choose kfold, leave_one_out or holdout.", setting="scheme")
    dataset, folds = runner.dataset, runner.folds("kfold")
    runner.expected = len(folds)
    with references_alongside(dataset, runner.study.settings) as references:
        ((_, pooled),) = runner.evaluate([{}], folds)
        assessment = assess(
            dataset,
            pooled.settings,
            pooled.decision,
            pooled.train,
            pooled.validation,
            None,
            references.result(),
            parameters=layout_of(dataset, pooled.settings).parameters,
            diverged=pooled.candidate.diverged,
            inflation=pooled.inflation,
        )
    order = {key: position for position, key in enumerate(pooled.candidate.trials)}
    notes = ["The interval is widened for the training rows that the folds share."]
    if pooled.settings.early_stopping:
        notes.append("Each fold chose its epoch on a slice of its own training rows, then was refitted on all of them.")
    if dataset.times is not None:
        notes.append(
            "Each fold is scored on a later time than it trained on, so its gap holds drift as well as variance."
        )
    runner.update(
        trials=tuple(sorted(runner.study.trials, key=lambda trial: order[trial.key])),
        candidates=(pooled.candidate,),
        assessment=with_advice(assessment, dataset, pooled.settings),
        summary=f"Over {len(folds)} folds, {MEASURE_NAMES[runner.study.measure]} on unseen rows is "
        f"{percent_range(pooled.candidate.validation)}.",
        notes=tuple(notes),
    )
