"""Work on a run that is already in a project."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from workbench.data.dataset import Dataset, Source
from workbench.data.encode import encode_rows
from workbench.data.prepare import prepare
from workbench.diagnosis.decision import default_decision
from workbench.errors import WorkbenchError
from workbench.experiments.assessing import assess, with_advice
from workbench.experiments.fitting import at_most
from workbench.experiments.surface import Grid
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import Array, Part, Run, Study, Surface
from workbench.settings import DATA_SECTIONS, Settings
from workbench.training import runtime
from workbench.training.layout import class_weights

JUDGING_SETTINGS = ("threshold", "achievable_error", "tolerance", "positive_class")


@lru_cache(maxsize=2)
def _prepared(source: Source, data_settings: str) -> Dataset:
    return prepare(source, Settings.model_validate_json(data_settings))


def prepared(source: Source, settings: Settings) -> Dataset:
    return _prepared(source, settings.model_dump_json(include=set(settings.of(*DATA_SECTIONS))))


def dataset_of(project: Project, recorded: Run | Study) -> Dataset:
    """The dataset that a run or study used, from the project's own snapshot."""
    dataset = prepared(project.source(recorded.snapshot), recorded.settings)
    if isinstance(recorded, Run) and not np.array_equal(recorded.parts, dataset.parts):
        return replace(dataset, parts=recorded.parts, split_key=recorded.split_key, summary=recorded.data)
    return dataset


def rejudge(project: Project, number: int, **changes: object) -> Run:
    """Score and judge a run again with other JUDGING_SETTINGS, and store that. Nothing is retrained."""
    if unknown := changes.keys() - set(JUDGING_SETTINGS):
        raise WorkbenchError(f"Changing {', '.join(sorted(unknown))} needs a new run.")
    run = project.run(number)
    if run.final:
        raise WorkbenchError(
            f"Run {number} is a final model, which is not tuned after its test. Change run {run.final.source_run}."
        )
    settings, before = run.settings.changed(changes), run.assessment
    dataset = dataset_of(project, replace(run, settings=settings))
    if (
        dataset.target.positive != before.target.positive
        and "threshold" not in changes
        and settings.threshold is not None
    ):
        settings = settings.changed(threshold=1 - settings.threshold)
    settings = settings.changed(positive_class=dataset.settings.positive_class)
    weights = class_weights(settings, dataset.target, dataset.y[dataset.rows(Part.TRAIN)])
    assessment = assess(
        dataset,
        settings,
        default_decision(dataset.target, weights, settings.threshold),
        before.train.predictions,
        before.validation.predictions,
        before.train_dev.predictions if before.train_dev else None,
        before.verdict.references,
        parameters=run.parameters,
        diverged=before.verdict.label == "diverged",
    )
    assessment = with_advice(assessment, dataset, settings, run.findings)
    return project.update_run(
        number, settings=settings, assessment=assessment, data=replace(run.data, target=dataset.target)
    )


def check_gradients(project: Project, number: int, progress: Progress) -> Run:
    runtime.load(progress)
    from workbench.training import gradient_check

    run = project.run(number)
    dataset, member = dataset_of(project, run), run.members[0]
    sample = encode_rows(member.encoding, dataset, at_most(dataset.rows(Part.TRAIN), gradient_check.ROWS))
    return project.update_run(
        number, gradient_check=gradient_check.check_gradients(member, dataset.target, sample, progress)
    )


def slice_surface(project: Project, run: Run, columns: Sequence[str]) -> Surface:
    """The run's output over one or two number columns, with the others held at typical values."""
    return Grid(dataset_of(project, run), tuple(columns)).surface(run.members)


def augmented(images: Array, settings: Settings, seed: int = 0) -> Array:
    """uint8 images as training would see them with these settings."""
    runtime.load()
    from workbench.training.augment import preview

    return preview(images, settings, seed)
