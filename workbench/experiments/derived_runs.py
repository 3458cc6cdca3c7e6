"""Runs made from other work: a study's trial, a tried remedy, or the average of runs."""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace

from workbench.data.dataset import Fold
from workbench.data.prepare import summarize_parts
from workbench.errors import WorkbenchError
from workbench.experiments.references import references_for
from workbench.experiments.run import run_from, store, train
from workbench.experiments.stored import dataset_of, prepared
from workbench.experiments.studies.trial import FEATURE_SETTINGS, SPLIT, fit_fold, with_features
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import Fit, Part, Run, TriedRemedy
from workbench.settings.text import describe_changes


def open_trial(project: Project, study_number: int, key: str, progress: Progress) -> Run:
    """Train the trial again as a run. It gives the same weights, so studies needn't store them."""
    study = project.study(study_number)
    if not (outcome := project.trial(study_number, key)):
        raise WorkbenchError(f"Study {study_number} has no trial {key}.")
    trial, settings = outcome.trial, outcome.fit.member.settings
    change = f"study {study_number}, {trial.fold}" + (f": {describe_changes(trial.changes)}" if trial.changes else "")
    dataset = with_features(dataset_of(project, study), settings)
    if trial.fold == SPLIT and trial.resample is None and "train_rows" not in trial.changes:
        return train(dataset, settings, project, progress, change)

    began, parts = time.perf_counter(), outcome.parts
    summary = replace(dataset.summary, parts=tuple(summarize_parts(parts, dataset.y, dataset.target)))
    if trial.fold != SPLIT:
        held_out = hashlib.sha256(dataset.split_key.encode() + (parts == Part.VALIDATION).tobytes()).hexdigest()[:16]
        dataset, summary = (
            replace(dataset, split_key=held_out),
            replace(summary, split_method=f"as {trial.fold} of study {study_number}"),
        )
    dataset = replace(dataset, parts=parts, summary=summary)
    fold = Fold(trial.fold, dataset.rows(Part.TRAIN), dataset.rows(Part.VALIDATION))
    fits = fit_fold(dataset, settings, fold, trial.resample, progress)
    run = run_from(dataset, settings, fits, references_for(dataset, settings, progress), began)
    return store(replace(run, replayable=False), project, change)


def apply_remedy(project: Project, study_number: int, remedy: TriedRemedy, progress: Progress) -> Run:
    dataset = prepared(project.source(project.study(study_number).snapshot), remedy.settings)
    return train(dataset, remedy.settings, project, progress, f"{remedy.name}: {describe_changes(remedy.changes)}")


def average_runs(project: Project, numbers: Sequence[int], progress: Progress) -> Run:
    """A run whose prediction is the mean of all the given runs' networks. Its curves are the first run's."""
    began, runs = time.perf_counter(), [project.run(number) for number in dict.fromkeys(numbers)]
    if len(runs) < 2:
        raise WorkbenchError("Choose at least two runs to average.")
    first = runs[0]
    for run in runs:
        if run.final or run.assessment.verdict.label == "diverged":
            why = "has learned from the validation rows" if run.final else "diverged"
            raise WorkbenchError(f"Run {run.number} {why}, so it can't be averaged.")
        if run.split_key != first.split_key or run.settings.differences(first.settings).keys() & {
            *FEATURE_SETTINGS,
            "kinds",
            "rename",
        }:
            raise WorkbenchError(
                f"Runs {first.number} and {run.number} differ in their data, features or split, so they can't "
                "be averaged."
            )
    progress.report("Averaging")
    fits = [Fit(member, first.assessment.decision, first.history) for run in runs for member in run.members]
    run = run_from(dataset_of(project, first), first.settings, fits, first.assessment.verdict.references, began)
    change = f"average of runs {', '.join(str(one.number) for one in runs)}"
    return store(replace(run, replayable=False, findings=()), project, change)
