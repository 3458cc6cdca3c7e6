"""One combination of settings, summed up over its folds."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from workbench.diagnosis.intervals import Clusters, count_distinct, error_estimate, paired_gain
from workbench.diagnosis.losses import row_errors
from workbench.diagnosis.metrics import measured_error, score
from workbench.results import (
    Array,
    Candidate,
    Changes,
    Decision,
    Estimate,
    Measure,
    Predictions,
    Target,
    TrialOutcome,
    record,
)
from workbench.settings import Settings
from workbench.settings.text import describe_changes

ALL_DIVERGED = "Training diverged in every case. Try a lower learning rate."
_POOLED_TRAINING_ROWS = 20_000
_WILD_ERROR = 25.0  # a miss of five standard deviations of the target


@record
class Pooled:
    candidate: Candidate
    settings: Settings
    decision: Decision
    train: Predictions
    validation: Predictions  # out of fold, in the folds' order
    errors: Array  # for each row of `validation`, its part in the measure
    measure: Measure
    inflation: float

    @property
    def rank(self) -> tuple[bool, float, float]:
        """Sorts the best first, and a diverged one last."""
        return self.candidate.diverged, self.candidate.validation.value, self.candidate.metrics["loss"]

    def gain_over(self, other: "Pooled", tried: int = 1) -> Estimate:
        """The fall in error, paired row by row on the same folds."""
        clusters = Clusters(len(self.errors), self.validation.groups)
        # A few wild predictions would otherwise swell the interval until no gain could show.
        cap = _WILD_ERROR if self.measure == "unexplained" else np.inf
        before, after = np.minimum(other.errors, cap), np.minimum(self.errors, cap)
        return paired_gain(clusters, self.measure, self.validation.actual, before, after, tried)


def joined(parts: Sequence[Predictions]) -> Predictions:
    """A row that occurs more than once becomes a group, so that intervals count it once."""
    rows, actual, output = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("rows", "actual", "output")
    )
    if parts[0].groups is not None:
        return Predictions(rows, actual, output, np.concatenate([part.groups for part in parts]))
    return Predictions(rows, actual, output, rows if count_distinct(rows) < len(rows) else None)


def pool(
    target: Target, measure: Measure, changes: Changes, outcomes: Sequence[TrialOutcome], inflation: float
) -> Pooled:
    first = outcomes[0]
    decision, settings = first.fit.decision, first.fit.member.settings
    train = joined([one.train for one in outcomes[: max(1, _POOLED_TRAINING_ROWS // len(first.train.rows))]])
    validation = joined([one.validation for one in outcomes])
    errors = row_errors(measure, target, decision, validation.actual, validation.output)
    scores = score(target, decision, validation, settings.loss, areas=False).scores
    candidate = Candidate(
        changes,
        describe_changes(changes) or "these settings",
        measured_error(measure, target, decision, train),
        error_estimate(Clusters(len(errors), validation.groups, inflation), measure, validation.actual, errors),
        {name: estimate.value for name, estimate in scores.metrics.items()},
        tuple(one.trial.key for one in outcomes),
        any(one.trial.diverged for one in outcomes),
    )
    return Pooled(candidate, settings, decision, train, validation, errors, measure, inflation)


def averaged(outcomes: Sequence[TrialOutcome]) -> TrialOutcome:
    """The mean prediction of networks that were scored on the same rows."""

    def mean(parts: list[Predictions]) -> Predictions:
        return replace(parts[0], output=np.mean([part.output for part in parts], axis=0))

    return replace(
        outcomes[0], train=mean([one.train for one in outcomes]), validation=mean([one.validation for one in outcomes])
    )
