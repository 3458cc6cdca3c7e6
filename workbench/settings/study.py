"""Every option of a study."""

from functools import partial
from typing import Literal

from workbench.settings.declaration import Declared, setting

StudyKind = Literal["cv", "validation_curve", "learning_curve", "search", "ensemble", "fixes"]
STUDY_TITLES: dict[str, str] = {
    "cv": "Cross-validation",
    "validation_curve": "Validation curve",
    "learning_curve": "Learning curve",
    "search": "Search",
    "ensemble": "Bagging",
    "fixes": "Try fixes",
}
_SCORING = ("scheme", "folds", "repeats")
# The options that each kind of study reads.
STUDY_OPTIONS: dict[str, tuple[str, ...]] = {
    "cv": _SCORING,
    "validation_curve": ("space", *_SCORING, "decompose", "resamples"),
    "learning_curve": _SCORING,
    "search": ("space", "sampler", "trials", "minutes", *_SCORING),
    "ensemble": ("resamples",),
    "fixes": ("minutes", "keep_going"),
}
_option = partial(setting, section="Study")


# fmt: off
class StudyPlan(Declared):
    kind: StudyKind = _option("cv", "Study", "The question to answer.")
    space: dict[str, str] = _option(
        {}, "Settings to vary", "For each setting, values such as 0,1e-4,1e-2 or a range such as 1e-5..1e-1.")
    sampler: Literal["grid", "random", "bayesian"] = _option(
        "grid", "Method", "Try every combination, random ones, or ones that earlier trials make promising.")
    trials: int = _option(30, "Combinations", "How many a random or Bayesian search tries.", at_least=1, at_most=10_000)
    minutes: float | None = _option(None, "Minutes", "Start no new trial after this long.", above=0)
    scheme: Literal["split", "kfold", "leave_one_out", "holdout"] | None = _option(
        None, "Scoring", "Score on the split's validation rows, k folds, each row in turn, or repeated hold-outs.")
    folds: int | None = _option(None, "Folds", "How many folds or hold-outs.", at_least=2, at_most=1000)
    repeats: int = _option(1, "Repeats", "How many times the folds are dealt afresh.", at_least=1, at_most=100)
    decompose: bool = _option(False, "Measure bias and variance", "Train on resamples to split the error in two.")
    resamples: int = _option(10, "Members", "How many networks, each on its own resample.", at_least=2, at_most=100)
    keep_going: bool = _option(True, "Keep going", "Apply the best remedy and try again, while one brings a real gain.")
# fmt: on
