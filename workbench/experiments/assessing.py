"""From predictions to scores, a verdict and advice."""

from dataclasses import replace

import numpy as np

from workbench.data.dataset import Dataset
from workbench.diagnosis.decision import balanced_decision
from workbench.diagnosis.health import divergence_cause
from workbench.diagnosis.intervals import count_distinct, effective_rows
from workbench.diagnosis.losses import choose_measure
from workbench.diagnosis.metrics import measured_error, score
from workbench.diagnosis.remedies import Case, advise
from workbench.diagnosis.verdict import Figures, RareClass, judge
from workbench.experiments.defaults import resolve, usual_rate
from workbench.experiments.references import known_error
from workbench.results import (
    Assessment,
    Decision,
    Estimate,
    Finding,
    Measure,
    Part,
    Predictions,
    Reference,
    Scored,
    Verdict,
)
from workbench.settings import Settings


def measure_of(dataset: Dataset) -> Measure:
    return choose_measure(dataset.target, dataset.y[dataset.rows(Part.TRAIN)])


def assess(
    dataset: Dataset,
    settings: Settings,
    decision: Decision,
    train: Predictions,
    validation: Predictions,
    train_dev: Predictions | None,
    references: tuple[Reference, ...],
    *,
    parameters: int,
    diverged: bool,
    inflation: float = 1.0,
) -> Assessment:
    """The verdict comes without advice, which `with_advice` adds once the findings are known."""
    target, measure = dataset.target, measure_of(dataset)

    def error(predictions: Predictions, inflation: float = 1.0) -> Estimate:
        return measured_error(measure, target, decision, predictions, inflation)

    held_out = train_dev or validation
    units = count_distinct(held_out.rows if held_out.groups is None else held_out.groups)
    scored = score(target, decision, validation, settings.loss, inflation=inflation)
    leaks = [one.columns for one in dataset.summary.findings if one.code == "target_leak" and one.severity == "warning"]
    figures = Figures(
        measure,
        error(train),
        error(validation, inflation),
        references,
        min(units, effective_rows(measure, held_out.actual)),
        settings.tolerance,
        train_dev=error(train_dev) if train_dev else None,
        known_error=known_error(dataset, settings),
        rare_class=_rare_class(dataset, scored) if measure == "balanced_error" else None,
        divergence=divergence_cause(settings, usual_rate(settings)) if diverged else "",
        parameters=parameters,
        train_rows=dataset.summary.count(Part.TRAIN),
        suspected_leaks=tuple(name for columns in leaks for name in columns if name in dataset.features),
        cross_validated=inflation > 1,
    )
    dev = score(target, decision, train_dev, settings.loss, areas=False) if train_dev else None
    return Assessment(target, decision, score(target, decision, train, settings.loss), scored, judge(figures), dev)


def _rare_class(dataset: Dataset, validation: Scored) -> RareClass:
    target, scores = dataset.target, validation.scores
    weakest = min((one for one in scores.classes if one.support), key=lambda one: one.recall or 0)
    rebalanced = balanced_decision(target, dataset.y[dataset.rows(Part.TRAIN)])
    error = measured_error("balanced_error", target, rebalanced, validation.predictions)
    return RareClass(weakest.name, weakest.recall or 0, scores.metrics["accuracy"].value, error.value)


def case_of(dataset: Dataset, settings: Settings, verdict: Verdict, findings: tuple[Finding, ...] = ()) -> Case:
    positive = dataset.target.positive
    share = None if positive is None else float(np.mean(dataset.y[dataset.rows(Part.TRAIN)] == positive))
    standard = resolve(dataset, Settings(convolutions=settings.convolutions))
    return Case(settings, standard, dataset.summary, verdict, findings, share)


def with_advice(
    assessment: Assessment, dataset: Dataset, settings: Settings, findings: tuple[Finding, ...] = ()
) -> Assessment:
    advice = advise(case_of(dataset, settings, assessment.verdict, findings))
    return replace(assessment, verdict=replace(assessment.verdict, advice=advice))
