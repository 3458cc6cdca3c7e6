"""Which spellings in a category column are one value."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable

from workbench.data.names import folded, plain
from workbench.data.reading.cells import as_text, tidied
from workbench.data.reading.numbers import bare_number

_ANSWER_LETTERS = ({"y", "n"}, {"m", "f"}, {"t", "f"})
_MIXED_CASE_CODE = re.compile(r"[a-z0-9]\S*[A-Z]\S*")
_ZERO_PADDED = re.compile(r"0\d")


def _key_for(levels: Iterable[str]) -> Callable[[str], str]:
    """What spellings of one value share. Case is kept where it seems to tell values apart."""
    groups = defaultdict(set)
    for level in levels:
        groups[folded(level)].add(plain(level))
    clashes = [group for group in groups.values() if len(group) > 1]
    generated = sum(any(map(_MIXED_CASE_CODE.fullmatch, group)) for group in groups.values()) > max(2, len(groups) / 5)
    short_codes = any(len(one) == 2 and one[0].islower() and one[1].isupper() for group in clashes for one in group)
    genotypes = bool(clashes) and all(len(key) == 2 and key[0] == key[1] for key in groups)
    if generated or short_codes or genotypes:
        return plain
    if set(groups) in _ANSWER_LETTERS:
        return folded
    return lambda level: plain(level) if len(plain(level)) == 1 else folded(level)


def commonest_spellings(counts: Counter[str]) -> dict[str, str]:
    """Each spelling → the commonest one of its value."""
    key = _key_for(counts)
    chosen: dict[str, str] = {}
    ranked = sorted(counts, key=lambda level: (-counts[level], level != plain(level)))
    stopless = _without_stops(counts, key)
    return {level: chosen.setdefault(key(stopless.get(level, level)), tidied(level)) for level in ranked}


def _without_stops(levels: Collection[str], key: Callable[[str], str]) -> dict[str, str]:
    """Levels such as `yes.` → `yes`, where the column has that too."""
    stopped = [level for level in levels if level.endswith((".", "。")) and len(level) > 2]
    keys = set(map(key, levels)) if stopped else set()
    return {level: level[:-1] for level in stopped if key(level[:-1]) in keys}


def known_spellings(levels: Collection[str], known: list[str]) -> dict[str, str]:
    """Each level → its spelling among `known`, where it has one. 3.0 matches 3, but 07 doesn't match 7."""
    exact = set(known)
    if not (new := [level for level in levels if level not in exact]):
        return {}
    key = _key_for(known)
    by_key = {key(_as_figure(level)): level for level in reversed(known)}
    stopless = _without_stops(levels, key)
    return {level: by_key[found] for level in new if (found := key(_as_figure(stopless.get(level, level)))) in by_key}


def _as_figure(level: str) -> str:
    text = level.replace(",", ".") if not re.search(r",\d{3}$", level) else level
    is_figure = len(text) < 16 and bare_number("point").fullmatch(text) and not _ZERO_PADDED.match(text)
    return as_text(float(text)) if is_figure and "e" not in text.lower() else level
