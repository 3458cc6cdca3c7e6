"""Numbers as people write them: either decimal mark, grouped thousands, signs, and accountants' negatives."""

import re
from collections.abc import Iterable
from functools import cache
from math import nan

import numpy as np

from workbench.data.reading.cells import plain
from workbench.results import Array

MARKS = {"point": ".", "comma": ","}
OTHER_MARK = {"point": "comma", "comma": "point"}
_SIGNS = "$€£¥₹₩₽₺₪₫฿¢"
_CURRENCY = (
    rf"(?:US|R|A|C|HK|NZ|NT)?[{_SIGNS}]|(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|PLN|Rs\.?|kr\.?) "
)
_UNIT = re.compile(rf"[%{_SIGNS}元円]|[A-Z]{{3}}|kr|zł|Kč|Rs")
_INFINITY = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
_DASHES = str.maketrans("−–’", "--'")


@cache
def bare_number(decimal: str) -> re.Pattern[str]:
    """What `float` and pandas's parser read alike, given the decimal mark."""
    mark = re.escape(MARKS[decimal])
    return re.compile(rf"[-+]?(?:\d+{mark}?\d*+|{mark}\d+)(?:[eE][-+]?\d+)?", re.ASCII)


@cache
def _dressed_number(decimal: str) -> re.Pattern[str]:
    mark, group = re.escape(MARKS[decimal]), f"[{MARKS[OTHER_MARK[decimal]]} ']"
    whole = rf"[1-9]\d{{0,2}}(?:{group}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}|\d+"  # the second is India's grouping
    return re.compile(
        rf"(?P<before>[-+(]?) ?(?:{_CURRENCY})? ?(?P<inner>[-+(]?)"
        rf"(?=[.,]?\d)(?P<whole>{whole})?(?:{mark}(?P<fraction>\d*))?(?P<power>[eE][-+]?\d+)?"
        rf"(?P<close>\)?) ?(?:%|[元円]|zł|Kč|{_CURRENCY.rstrip()})?(?P<after>[-)]?)",
        re.ASCII,
    )


def parse_number(text: str, decimal: str) -> float:
    """NaN for what isn't a number. A percentage keeps its figure: 45% is 45."""
    if bare_number(decimal).fullmatch(text):
        return float(text.replace(",", "."))
    if not text.isascii():
        text = plain(text).translate(_DASHES)
    if not (match := _dressed_number(decimal).fullmatch(text)):
        return np.inf if _INFINITY.fullmatch(text) else nan
    before, inner, whole, fraction, power, close, after = match.groups("")
    if (sign := before + inner + close + after) not in ("", "+", "-", "()"):
        return nan
    value = float(f"{''.join(filter(str.isdigit, whole))}.{fraction}{power}")
    return -value if sign in ("-", "()") else value


def parse_numbers(texts: list[str], decimal: str) -> Array:
    return np.array([parse_number(text, decimal) for text in texts], np.float64)


def is_number(text: str) -> bool:
    return any(not np.isnan(parse_number(text, decimal)) for decimal in MARKS)


def shown_decimal(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of these need. 1.234 and 1,234 can be read with either, and so show nothing."""
    lead = 0
    for text in texts:
        if "." in text or "," in text:
            lead += int(np.isnan(parse_number(text, "comma"))) - int(np.isnan(parse_number(text, "point")))
    return None if lead == 0 else "point" if lead > 0 else "comma"


def is_ambiguous(text: str) -> bool:
    return ("." in text or "," in text) and abs(parse_number(text, "point") - parse_number(text, "comma")) > 0


def units(texts: list[str]) -> str:
    """The percent and currency signs on these numbers."""
    return " ".join(sorted(set(_UNIT.findall(plain(" ".join(texts).replace("INF", ""))))))
