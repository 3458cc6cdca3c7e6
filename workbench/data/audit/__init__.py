"""Catch the mistakes that make a score a lie. A check takes a Case and yields findings, or none."""

from workbench.data.audit import cells, classes, duplicates, structure
from workbench.data.audit.case import Case
from workbench.data.audit.features import EXCLUDED, choose_features
from workbench.results import Finding

__all__ = ["EXCLUDED", "Case", "check", "choose_features"]

_CHECKS = (
    structure.repeated_subjects,
    structure.weak_groups,
    structure.time_order,
    duplicates.duplicates,
    cells.missing_codes,
    classes.rare_classes,
    classes.imbalance,
    classes.small_validation,
)


def check(case: Case) -> list[Finding]:
    return [finding for one in _CHECKS for finding in one(case)]
