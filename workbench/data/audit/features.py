"""Decide which columns the network learns from, and say why the others are ignored."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from workbench.data.audit.case import Case, Leak
from workbench.data.audit.leaks import find_leaks
from workbench.data.columns import find_column
from workbench.data.edits import with_powers
from workbench.data.formulas import inputs_of, name_and_formula
from workbench.data.names import names_a_key
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array, Finding
from workbench.wording import listed

EXCLUDED = "left out by you"
_LEAK = "gives the target away"
# For each finding's code, the reason beside the column and the evidence in the message.
_USELESS = {
    "constant": ("constant", "empty or the same in every training row, so there is nothing to learn"),
    "row_counter": ("row counter", "it only numbers the rows"),
    "identifier": ("identifier", "nearly every row has its own value, which a network can only memorize"),
    "free_text": ("free text", "too many different values to learn from as categories"),
}
_FEWEST_ROWS = 8  # in fewer, any column looks unique


def choose_features(case: Case) -> tuple[Table, dict[str, str], list[Finding]]:
    """The table with its powers, the reason for each ignored column, and the findings that explain them."""
    table, settings = case.table, case.settings
    excluded, included = (_named(case, setting) for setting in ("exclude", "include"))
    formulas = dict(map(name_and_formula, settings.derive))
    ignored = dict.fromkeys(excluded, EXCLUDED)
    if settings.group and settings.group not in included:
        ignored.setdefault(settings.group, "groups the rows")
    candidates = [name for name in table.kinds if name != case.target.name and name not in ignored]
    own = [name for name in candidates if name not in formulas]

    useless = {name: code for name in own if name not in included and (code := _useless(case, name))}
    if len(useless) == len(candidates):  # then 1, 2, 3… is the input, as in a table of x against y
        useless = {name: code for name, code in useless.items() if code != "row_counter"}
    ignored |= {name: _USELESS[code][0] for name, code in useless.items()}
    findings = list(_useless_findings(case, useless))

    for leak in find_leaks(case, [name for name in own if name not in useless]):
        tainted = list(leak.columns)
        for name, formula in formulas.items():
            tainted += [name] if inputs_of(formula, table, settings).intersection(tainted) else []
        dropped = [name for name in tainted if name not in included and name not in ignored]
        others_remain = any(name not in ignored and name not in tainted for name in candidates)
        if leak.exact and others_remain:
            ignored |= dict.fromkeys(dropped, _LEAK)
        findings.append(_leak_finding(case, leak, tainted, ignored, others_remain))

    features = [name for name in candidates if name not in ignored]
    if not features and table.images is None:
        if len(case.training) == 1:
            message = "One training row is too few to learn from. Give training a larger share, or add rows."
            raise WorkbenchError(message, setting="train_rows" if settings.train_rows else "split")
        reasons = listed(f"{name} ({reason})" for name, reason in ignored.items() if name != case.target.name)
        cause = f"these are ignored: {reasons}" if reasons else f"{case.target.name} is the only one"
        raise WorkbenchError(f"No column is left to learn from; {cause}.", setting="exclude" if excluded else "include")
    table = with_powers(table, settings, features)
    ignored |= {name: EXCLUDED for name in settings.exclude if name in table.kinds}
    return table, ignored, findings


def _named(case: Case, setting: str) -> set[str]:
    """Powers such as x^2 are passed over: they come later, and go when the degree is lowered."""
    given = [name for name in getattr(case.settings, setting) if name in case.table.kinds or not _is_power(name)]
    return {find_column(case.table, name, case.settings, setting) for name in given}


def _is_power(name: str) -> bool:
    return "^" in name or "*" in name


def _useless(case: Case, name: str) -> str | None:
    kind = case.table.kinds[name]
    if _constant(case.values(name, case.sample)) and _constant(case.values(name, case.training)):
        return "constant"
    values = case.present(name, case.sample)
    if (
        len(values) >= _FEWEST_ROWS
        and kind != "date"
        and (values == np.floor(values)).all()
        and _distinct_share(values) >= 0.9
    ):
        values = case.present(name, case.training)
        if kind == "number":
            return _numbering(case, name, values)
        if _distinct_share(values) >= 0.95:
            return "identifier"
    return "free_text" if kind == "text" else None


def _constant(values: Array) -> bool:
    """One value beside missing cells is not constant: being filled in can tell something."""
    return bool((values == values[0]).all() or np.isnan(values).all())


def _distinct_share(values: Array) -> float:
    return (1 + np.count_nonzero(np.diff(np.sort(values)))) / len(values)


def _numbering(case: Case, name: str, values: Array) -> str | None:
    """Whole numbers that are all different can still be measurements, so more evidence is needed."""
    distinct, steps = _distinct_share(values), np.diff(values)
    if distinct == 1 and len(values) == len(case.training):
        in_step = np.mean(np.abs(steps) == np.diff(case.training)) >= 0.9
        # Measurements that were packed this densely would repeat.
        packed = len(values) >= 30 and np.ptp(values) < 2 * len(case.y) and np.ptp(values) < len(values) ** 2 / 20
        if in_step or packed:
            return "row_counter"
    nameless_and_long = name == "column_1" and np.median(values) >= 100_000 and np.mean(values % 10 == 0) < 0.3
    return "identifier" if distinct >= 0.9 and (names_a_key(name) or nameless_and_long) else None


def _useless_findings(case: Case, useless: dict[str, str]) -> Iterator[Finding]:
    for code, (reason, evidence) in _USELESS.items():
        if names := tuple(name for name in useless if useless[name] == code):
            finding = Finding(code, f"Ignoring {listed(names)} ({reason}): {evidence}.", "note", names)
            restore = {"include": (*case.settings.include, *names)}
            yield finding if code == "constant" else replace(finding, remedy_label="Keep in", remedy=restore)


def _leak_finding(case: Case, leak: Leak, tainted: list[str], ignored: dict[str, str], others_remain: bool) -> Finding:
    settings = case.settings
    if not (used := tuple(name for name in tainted if name not in ignored)):
        dropped = tuple(name for name in tainted if ignored[name] == _LEAK)
        message = f"{leak.evidence} That gives the answer away, so the network doesn't see {listed(tainted)}."
        restore = {"include": (*settings.include, *dropped)}
        return Finding("target_leak", message, "note", tuple(tainted), "Keep in", restore)
    message = f"{leak.evidence} Unless that is known before {case.target.name} is, the scores are too good to be true."
    if not others_remain:
        return Finding("target_leak", f"{message} No other column is left to learn from.", "warning", used)
    leave_out = {
        "exclude": (*settings.exclude, *used),
        "include": tuple(name for name in settings.include if name not in used),
    }
    return Finding("target_leak", message, "warning", used, "Leave out", leave_out)
