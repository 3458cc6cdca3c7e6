"""Charts of studies. Each draws whatever the study has so far. A click picks a position in its candidates,
trials or remedies."""

from dataclasses import replace
from itertools import groupby

import numpy as np

from workbench.charts.common import columns_of, error_axis, interval_bars, rows_height
from workbench.charts.spec import Axis, Band, Bars, Chart, Line, Mark, Points, Role, Span, Values, Whiskers, show_number
from workbench.results import MEASURE_NAMES, Study
from workbench.settings import Settings
from workbench.wording import percent, percent_range

NO_TRIALS = "No trial has ended yet."
OUTCOME_NAMES = {"helped": "Helped", "no_gain": "No real gain", "hurt": "Hurt"}
OUTCOME_ROLES: dict[str, Role] = {"helped": "good", "no_gain": "neutral", "hurt": "bad"}
_WIDEST_LOSS = 0.1  # a remedy that hurts more than this, and more than any helps, runs off the chart


def folds_chart(study: Study) -> Chart:
    """A click picks a trial."""
    if not (trials := study.trials):
        return Chart("Error in each fold", note=NO_TRIALS)
    x, size = np.arange(1, len(trials) + 1), 9 if len(trials) < 40 else 5
    train, validation = np.array([(one.train_error, one.validation_error) for one in trials]).T
    tips = [
        f"{one.fold}\nTraining {percent(one.train_error)}\nUnseen {percent(one.validation_error)}" for one in trials
    ]
    marks: list[Mark] = [
        Points(x, train, "train", "Training", size, keys=x - 1, tips=tips),
        Points(x, validation, "validation", "Unseen rows", size, "diamond", keys=x - 1, tips=tips),
    ]
    ends = 0.5, len(trials) + 0.5
    for pooled in (one.validation for one in study.candidates[:1]):
        marks.append(Band(ends, [pooled.low] * 2, [pooled.high] * 2, "validation"))
        marks.append(Line(ends, [pooled.value] * 2, "validation", f"Pooled {percent_range(pooled)}", dashed=True))
    y = error_axis(study.measure, [*train, *validation])
    return Chart("Error in each fold", marks, Axis("Fold", "whole", low=ends[0], high=ends[1]), y)


def validation_curve_chart(study: Study) -> Chart:
    if not (candidates := study.candidates):
        return Chart("Validation curve", note=NO_TRIALS)
    x, axis = _along_setting(study)
    marks: list[Mark] = []
    for region, run in groupby(zip(x, candidates, strict=True), key=lambda pair: pair[1].region):
        if region in ("underfit", "overfit"):
            places = [place for place, _ in run]
            marks.append(Span(places[0], places[-1], "bias" if region == "underfit" else "variance", f"{region}s"))
    marks += _error_curves(study, x)
    for at in [at for at, one in enumerate(candidates) if one.changes == study.best and not one.diverged]:
        best = candidates[at]
        marks.append(Points([x[at]], [best.validation.value], "text", f"Best: {best.label}", 12, "diamond", keys=[at]))
    return Chart("Validation curve", marks, axis, _error_axis(study), _diverged_note(study), height=320)


def learning_curve_chart(study: Study) -> Chart:
    if not study.candidates:
        return Chart("Learning curve", note=NO_TRIALS)
    x = [one.position or 0 for one in study.candidates]
    marks = _error_curves(study, x)
    if study.projections:
        rows = [x[-1], *(one.rows for one in study.projections)]
        values, lows, highs = columns_of([study.candidates[-1].validation, *(one.error for one in study.projections)])
        tips = [f"{one.factor}× the rows: {percent_range(one.error)}" for one in study.projections]
        marks += [
            Line(rows, values, "validation", "Projected", dashed=True),
            Whiskers(rows[1:], lows[1:], highs[1:], "validation", horizontal=False),
            Points(rows[1:], values[1:], "validation", symbol="diamond", tips=tips),
        ]
    axis = Axis("Training rows", "whole", log=True)
    return Chart("Learning curve", marks, axis, _error_axis(study), _diverged_note(study), height=320)


def members_chart(study: Study) -> Chart:
    if not study.candidates:
        return Chart("Error against members", note=NO_TRIALS)
    marks = _error_curves(study, [one.position or 0 for one in study.candidates])
    return Chart("Error against members", marks, Axis("Networks averaged", "whole"), _error_axis(study))


def decomposition_chart(study: Study) -> Chart:
    """Bars for an ensemble, or curves along a validation curve."""
    title = "Measured bias and variance"
    if not (parts := study.decompositions):
        return Chart(title, note="No resample has been trained yet.")
    loss = Axis("Squared error", low=0) if parts[0].loss == "squared" else Axis("Share of rows", "percent", low=0)
    note = "With classes, the two needn't add up to the loss" * (parts[0].loss != "squared")
    series = [
        ("Expected loss", "neutral", [one.expected for one in parts]),
        ("Bias, noise included", "bias", [one.bias for one in parts]),
        ("Variance", "variance", [one.variance for one in parts]),
    ]
    if study.plan.kind != "validation_curve":
        texts = [show_number(values[0], loss.unit, 3) for *_, values in series]
        bars = [Bars([row], [0], values, role, tips=[texts[row]]) for row, (_, role, values) in enumerate(series)]
        names = Axis(categories=tuple(name for name, *_ in series))
        return Chart(title, bars, loss, names, note, row_texts=texts, height=rows_height(4))
    x, axis = _along_setting(study)
    marks: list[Mark] = []
    for name, role, values in series:
        marks += [Line(x[: len(parts)], values, role, name), Points(x[: len(parts)], values, role, size=6)]
    return Chart(title, marks, axis, loss, note, height=320)


def remedies_chart(study: Study, round: int | None = None) -> Chart:
    """Every round's remedies, or one round's. A click picks a position in `study.remedies` either way."""
    title = "What each remedy bought" + (f" in round {round}" if round else "")
    positions = [at for at, one in enumerate(study.remedies) if round in (None, one.round)]
    if not (remedies := [study.remedies[at] for at in positions]):
        return Chart(title, note="No remedy has been tried yet.")
    several = len({one.round for one in remedies}) > 1
    names = [f"Round {one.round}: {one.name}" if several else one.name for one in remedies]
    gains = [one.gain for one in remedies]
    reach = max(_WIDEST_LOSS, *(gain.high for gain in gains))
    low = -reach if min(gain.low for gain in gains) < -reach else None
    axis = Axis(f"Points of {MEASURE_NAMES[study.measure]} won", "points", low=low)
    legend = {OUTCOME_ROLES[outcome]: name for outcome, name in OUTCOME_NAMES.items()}
    note = f"{axis.label}. A gain is real only if its whole line is right of zero"
    roles = [OUTCOME_ROLES[one.outcome] for one in remedies]
    chart = interval_bars(title, names, gains, roles, axis, legend, note, wide=True)
    marks = [
        replace(mark, keys=[positions[key] for key in mark.keys or ()]) if isinstance(mark, Bars) else mark
        for mark in chart.marks
    ]
    return replace(chart, marks=marks)


def _along_setting(study: Study) -> tuple[list[float], Axis]:
    setting = Settings.declaration(next(iter(study.plan.space)))
    positions = [one.position for one in study.candidates if one.position is not None]
    if len(positions) < len(study.candidates):
        labels = tuple(one.label for one in study.candidates)
        return list(range(len(labels))), Axis(setting.label, categories=labels)
    return positions, Axis(setting.label, "whole" if setting.item is int else "number", log=setting.log)


def _error_curves(study: Study, x: Values) -> list[Mark]:
    marks: list[Mark] = []
    diverged, keys = [one.diverged for one in study.candidates], range(len(x))
    tips = [
        f"{one.label}\nTraining {percent_range(one.train)}\nValidation {percent_range(one.validation)}"
        for one in study.candidates
    ]
    for role, name in (("train", "Training"), ("validation", "Validation")):
        values, lows, highs = np.where(diverged, np.nan, columns_of(getattr(one, role) for one in study.candidates))
        marks += [
            Band(x, lows, highs, role),
            Line(x, values, role, name),
            Points(x, values, role, keys=keys, tips=tips),
        ]
    return marks


def _error_axis(study: Study) -> Axis:
    return error_axis(study.measure, (one.validation.high for one in study.candidates if not one.diverged))


def _diverged_note(study: Study) -> str:
    labels = [one.label for one in study.candidates if one.diverged]
    return f"Diverged at {', '.join(labels)}" if labels else ""
