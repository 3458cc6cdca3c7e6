"""Too few rows: of a class, or to validate on."""

from collections.abc import Iterator

import numpy as np

from workbench.data.audit.case import Case
from workbench.results import Array, Finding, Part
from workbench.wording import counted, listed, percent

_RARE_ROWS = 10
_IMBALANCE = 5  # the commonest class over the rarest
_FEW_VALIDATION_ROWS = 100


def _training_counts(case: Case) -> Array:
    return np.bincount(case.y[case.parts == Part.TRAIN], minlength=len(case.target.classes))


def rare_classes(case: Case) -> Iterator[Finding]:
    if not case.target.classes:
        return
    counts = _training_counts(case)
    validated = np.bincount(case.y[case.validation], minlength=len(counts))
    rare = np.flatnonzero(((counts < _RARE_ROWS) & (counts < counts.max() / 2)) | (validated == 0))
    if len(rare):
        named = listed(
            f"{case.target.classes[i]!r} ({counts[i]:,} in training, {validated[i]:,} in validation)" for i in rare
        )
        message = f"Too few rows to learn or judge class {named}. Add rows, or merge classes by relabelling."
        yield Finding("rare_class", message, columns=(case.target.name,))


def imbalance(case: Case) -> Iterator[Finding]:
    if not case.target.classes:
        return
    counts, classes = _training_counts(case), case.target.classes
    learnable = np.flatnonzero(counts >= _RARE_ROWS)
    if len(learnable) and counts.max() >= _IMBALANCE * counts[rarest := learnable[counts[learnable].argmin()]]:
        shares = counts / counts.sum()
        yield Finding(
            "imbalance",
            f"Class {classes[rarest]!r} is only {percent(shares[rarest])} of the training rows, and always answering"
            f" {classes[counts.argmax()]!r} is right in {shares.max():.1%}. Judge by recall and F1, not by accuracy.",
            "warning" if shares.max() >= 0.8 else "note",
            (case.target.name,),
            "Weight the classes",
            {"class_weights": True},
        )


def small_validation(case: Case) -> Iterator[Finding]:
    if (rows := len(case.validation)) < _FEW_VALIDATION_ROWS:
        effect = (
            f"one row moves accuracy by {percent(1 / rows)}" if case.target.classes else "a few rows sway the score"
        )
        yield Finding(
            "small_validation",
            f"With only {counted(rows, 'validation row')}, {effect}. Cross-validation gives a steadier figure.",
            "warning" if rows < _FEW_VALIDATION_ROWS / 2 else "note",
            remedy_label="Cross-validate",
            offers_cv=True,
        )
