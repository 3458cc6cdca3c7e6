"""Numbers that stand for "missing"."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from workbench.data.audit.case import Case
from workbench.data.columns import number_text
from workbench.results import Array, Finding
from workbench.wording import counted, listed

_CODES = {
    -1,
    -9,
    -200,
    *(sign * (10**digits - 1) for digits in range(2, 10) for sign in (1, -1)),
    -99.9,
    -99.99,
    -999.9,
    -999.99,
    -9999.9,
    999.9,
    9999.9,
}


def missing_codes(case: Case) -> Iterator[Finding]:
    used = case.features if case.target.classes else (*case.features, case.target.name)
    numbers = [name for name in used if case.table.kinds[name] == "number"]
    suspects: dict[float, dict[str, int]] = defaultdict(dict)
    for name in numbers:
        if _CODES.isdisjoint(_ends(case.present(name, case.sample))):
            continue
        values = case.present(name, case.training)
        for code in _CODES.intersection(_ends(values)):
            if _stands_apart(code, values):
                suspects[code][name] = int(np.sum(values == code))
    for code, counts in suspects.items():
        text = number_text(code)
        where = listed(f"{name} ({counted(count, 'training row')})" for name, count in counts.items())
        message = f"{text} stands apart from the other values of {where}, and may be a code for missing."
        # A missing marker holds for the whole file.
        honest = [name for name in numbers if name not in counts and (case.values(name, case.training) == code).any()]
        if honest:
            yield Finding("missing_code", f"{message} It is an ordinary value in {listed(honest)}.", "note", (*counts,))
        else:
            # -1 and 99999 are as often a "never" or a cap, which a network can use.
            remedy = {"missing": (*case.settings.missing, text)}
            yield Finding(
                "missing_code", message, "warning" if code < -1 else "note", (*counts,), "Read as missing", remedy
            )


def _ends(values: Array) -> list[float]:
    return [values.min(), values.max()] if len(values) else []


def _stands_apart(code: float, values: Array) -> bool:
    others = np.unique(values[values != code])
    count = int(np.sum(values == code))
    if len(others) < 3:
        return False
    if code == -1:  # the only negative value, and far commoner than its neighbours
        return len(others) >= 10 and others[0] >= 0 and count >= max(5, 3 * int(np.sum(values == others[0])))
    gap = np.abs(others - code).min()
    return gap > np.ptp(others) * (0.5 if count > 1 else 3) or (code < 0 <= others[0] and count > 1)
