"""Charts of a search."""

from typing import Any

import numpy as np

from workbench.charts.common import error_axis, rows_height
from workbench.charts.spec import Axis, Bars, Cells, Chart, Line, Points
from workbench.charts.studies import NO_TRIALS
from workbench.results import MEASURE_NAMES, Study
from workbench.settings import Settings
from workbench.settings.text import show_value
from workbench.wording import percent, percent_range

_MOST_LEVELS, _BINS = 8, 5


def searched_settings(study: Study) -> list[str]:
    """Their names, those that mattered most first."""
    return list(dict.fromkeys([*study.importance, *(name for one in study.candidates[:1] for name in one.changes)]))


def heat_map_chart(study: Study, x: str | None = None, y: str | None = None) -> Chart:
    """The lowest error found for each pair of values; by default of the two settings that mattered most."""
    title, names = "Error by two settings", searched_settings(study)
    x = x or next((name for name in names if name != y), None)
    y = y or next((name for name in names if name != x), None)
    if x not in names or y not in names:
        return Chart(title, note="This needs a search over two settings." if names else NO_TRIALS)
    (across, columns), (down, rows) = (
        _levels(name, [one.changes[name] for one in study.candidates]) for name in (x, y)
    )
    errors = np.full((len(down.categories), len(across.categories)), np.nan)
    np.fmin.at(errors, (rows, columns), [np.nan if one.diverged else one.validation.value for one in study.candidates])
    found = np.unique(errors[np.isfinite(errors)])
    shades = 1 - 0.92 * np.searchsorted(found, errors) / max(
        len(found) - 1, 1
    )  # by rank, so that outliers don't wash out
    cells = Cells(errors, shades, f"Lowest {MEASURE_NAMES[study.measure]}", "percent")
    return Chart(title, [cells], across, down, "The lowest in each cell; stronger colour is better")


def _levels(name: str, values: list[Any]) -> tuple[Axis, list[int]]:
    """An axis of a setting's values, binned if they are many numbers, and each value's place on it."""
    setting, distinct = Settings.declaration(name), sorted(set(values))
    if len(distinct) <= _MOST_LEVELS or not isinstance(distinct[0], int | float):
        labels = tuple(show_value(name, value) for value in distinct)
        return Axis(setting.label, categories=labels), [distinct.index(value) for value in values]
    edges = (np.geomspace if setting.log and distinct[0] > 0 else np.linspace)(distinct[0], distinct[-1], _BINS + 1)
    labels = tuple(f"≤ {edge:,.0f}" if setting.item is int else f"≤ {edge:.2g}" for edge in edges[1:])
    return Axis(setting.label, categories=labels), np.searchsorted(edges[1:-1], values).tolist()


def progress_chart(study: Study) -> Chart:
    """A click picks a candidate."""
    ended = {trial.key: at for at, trial in enumerate(study.trials)}
    turns = [min((ended.get(key, len(ended)) for key in one.trials), default=0) for one in study.candidates]
    if not len(order := np.argsort(turns, kind="stable")):
        return Chart("Progress of the search", note=NO_TRIALS)
    tried, x = [study.candidates[at] for at in order], np.arange(1, len(order) + 1)
    errors = np.array([np.nan if one.diverged else one.validation.value for one in tried])
    tips = [f"{one.label}\n{percent_range(one.validation)}" for one in tried]
    marks = (
        Line(np.repeat(x, 2)[1:], np.repeat(np.fmin.accumulate(errors), 2)[:-1], "text", "Best so far"),
        Points(x, errors, "validation", "Combination", keys=order, tips=tips),
    )
    return Chart(
        "Progress of the search", marks, Axis("Combinations tried", "whole"), error_axis(study.measure, errors)
    )


def settings_importance_chart(study: Study) -> Chart:
    title, shares = "Which settings mattered", list(study.importance.values())
    if not shares:
        return Chart(title, note="This comes at the end of a search over two or more settings.")
    names, texts = tuple(Settings.declaration(name).label for name in study.importance), list(map(percent, shares))
    bars = Bars(range(len(names)), [0] * len(names), shares, "accent", tips=texts)
    axis = Axis("Share of the differences between combinations", "percent", low=0)
    return Chart(title, [bars], axis, Axis(categories=names), row_texts=texts, height=rows_height(len(names)))
