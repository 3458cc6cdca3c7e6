"""Is one run really better than another?"""

import numpy as np
from scipy.special import bdtr, stdtrit

from workbench.diagnosis.intervals import Clusters, paired_gain
from workbench.diagnosis.losses import row_errors
from workbench.project import Project
from workbench.results import Array, Comparison, Estimate, Run, Study
from workbench.wording import number_of_points, points

_RESAMPLES = 2000


def compare(project: Project, first: Run, second: Run) -> Comparison:
    """Folds decide where both runs' settings were cross-validated alike; otherwise the validation rows do."""
    numbers = first.number, second.number
    if first.split_key != second.split_key:
        summary = (
            f"Runs {first.number} and {second.number} were scored on different data or splits, so their difference "
            "can't be tested. Train both on the same split to compare them."
        )
        return Comparison(*numbers, None, "not paired", summary)
    if folds := _shared_folds(project, first, second):
        gain, method = _corrected_folds(*folds), "corrected t-test over the folds"
        real = gain.low > 0 or gain.high < 0
    else:
        gain, method, real = _on_validation_rows(first, second)
    if gain.low == gain.high == 0:
        summary = f"No real difference between runs {first.number} and {second.number}: they score exactly alike."
    elif not real:
        summary = (
            f"No real difference between runs {first.number} and {second.number}: run {second.number} is between "
            f"{_ahead(gain.low)} and {_ahead(gain.high)}."
        )
    else:
        better, worse = numbers[::-1] if gain.value > 0 else numbers
        low, high = sorted(np.sign(gain.value) * np.array([gain.low, gain.high]))
        summary = (
            f"Run {better} is {points(abs(gain.value))} better than run {worse}, {number_of_points(low)} to "
            f"{number_of_points(high)}."
        )
    return Comparison(*numbers, gain, method, summary)


def _ahead(gain: float) -> str:
    return f"{points(abs(gain))} {'worse' if gain < 0 else 'better'}"


def _on_validation_rows(first: Run, second: Run) -> tuple[Estimate, str, bool]:
    measure, scored = first.assessment.verdict.measure, first.assessment.validation.predictions
    before, after = (
        row_errors(measure, one.target, one.decision, scored.actual, one.validation.predictions.output)
        for one in (first.assessment, second.assessment)
    )
    clusters = Clusters(len(before), scored.groups)
    if measure == "error" and scored.groups is None:
        gain = paired_gain(clusters, measure, scored.actual, before, after)
        mended, broken = np.count_nonzero(before > after), np.count_nonzero(before < after)
        chance = 2 * bdtr(min(mended, broken), mended + broken, 0.5) if mended + broken else 1
        return gain, "McNemar's test", bool(chance < 0.05) and gain.low * gain.high > 0
    gain = _bootstrap(clusters, before - after)
    return gain, "paired bootstrap", gain.low > 0 or gain.high < 0


def _bootstrap(clusters: Clusters, gains: Array) -> Estimate:
    sums, sizes = np.bincount(clusters.of_row, gains), np.bincount(clusters.of_row)
    drawn = np.random.default_rng(0).integers(clusters.count, size=(_RESAMPLES, clusters.count))
    low, high = np.quantile(sums[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [0.025, 0.975])
    return Estimate(float(gains.mean()), float(low), float(high))


def cross_validations_of(project: Project, run: Run) -> list[Study]:
    """Finished cross-validations of this run's settings on its split, the newest first."""
    rows = [
        row for row in project.studies() if (row.kind, row.status, row.data_name) == ("cv", "finished", run.data.name)
    ]
    return [
        study
        for study in map(project.study, (row.number for row in reversed(rows)))
        if run.replayable
        and study.split_key == run.split_key
        and study.settings.differences(run.settings).keys() <= {"engine", "tolerance", "achievable_error"}
    ]


def _shared_folds(project: Project, first: Run, second: Run) -> tuple[Study, Study] | None:
    theirs = cross_validations_of(project, second)
    pairs = ((one, other) for one in cross_validations_of(project, first) for other in theirs)
    return next(
        (pair for pair in pairs if _folds(pair[0]) == _folds(pair[1]) and pair[0].plan.scheme != "leave_one_out"), None
    )


def _folds(study: Study) -> list[tuple[str, int]]:
    return [(trial.fold, trial.train_rows) for trial in study.trials]


def _corrected_folds(first: Study, second: Study) -> Estimate:
    """Nadeau and Bengio: the variance of the mean is s² × (1 / folds + scored rows / training rows)."""
    assert first.assessment
    gains = np.array(
        [a.validation_error - b.validation_error for a, b in zip(first.trials, second.trials, strict=True)]
    )
    overlap = len(first.assessment.validation.predictions.rows) / sum(trial.train_rows for trial in first.trials)
    margin = stdtrit(len(gains) - 1, 0.975) * np.sqrt(gains.var(ddof=1) * (1 / len(gains) + overlap))
    return Estimate(*map(float, gains.mean() + np.array([0, -margin, margin])))
