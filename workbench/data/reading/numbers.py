"""Numbers as people write them: either decimal mark, grouped thousands, signs, and accountants' negatives."""

import re
from collections.abc import Iterable
from functools import cache
from itertools import compress
from math import nan

import numpy as np
import pandas as pd

from workbench.data.names import plain
from workbench.results import Array

MARKS = {"point": ".", "comma": ","}
OTHER_MARK = {"point": "comma", "comma": "point"}
_SIGNS = "$€£¥₹₩₽₺₪₫฿¢"
_CURRENCY = (
    rf"(?:US|R|A|C|HK|NZ|NT)?[{_SIGNS}]|(?:USD|EUR|GBP|CHF|JPY|CNY|RMB|INR|CAD|AUD|SEK|NOK|DKK|PLN|Rs\.?|kr\.?) "
)
_UNIT = re.compile(rf"[%{_SIGNS}元円]|[A-Z]{{3}}|kr|zł|Kč|Rs")
_INFINITY = re.compile(r"[-+]?(inf|infinity|∞)", re.IGNORECASE)
_ACCOUNTING_ZERO = re.compile(rf"[{_SIGNS}] *-|- *[{_SIGNS}]")
_MEASURE = re.compile(r"[-+]?[\d.,]*\d( ?[^\W\d_][^\d\s]{0,11}| ?°[CF]?)")
_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?")
_FIRST_ZERO = re.compile(rb"0(?<!\d0)(?<!\d[^\0]0)")
_SHAPES = bytes.maketrans(b"023456789\1", b"1111111110")
_POWER = re.compile(rb"[eE][-+]?\d")
_FEWEST_BY_SHAPE = 200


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
        text = plain(text)
    if not (match := _dressed_number(decimal).fullmatch(text)):
        return np.inf if _INFINITY.fullmatch(text) else 0 if _ACCOUNTING_ZERO.fullmatch(text) else nan
    before, inner, whole, fraction, power, close, after = match.groups("")
    if (sign := before + inner + close + after) not in ("", "+", "-", "()"):
        return nan
    value = float(f"{''.join(filter(str.isdigit, whole))}.{fraction}{power}")
    return -value if sign in ("-", "()") else value


def parse_numbers(texts: list[str], decimal: str) -> Array:
    """`parse_number` of each, but quick: many figures have few shapes, such as $1,111.11, and each is parsed once.

    A shape gives the sign, and shows whether the digits and the decimal mark alone give the rest.
    """
    data = "\0".join(texts).encode(errors="replace")
    if len(texts) < _FEWEST_BY_SHAPE or data.count(b"\0") >= len(texts) or b"\1" in data:
        return np.array([parse_number(text, decimal) for text in texts], np.float64)
    # A first 0 stays in the shape, since 0,123 has no thousands.
    codes, shapes = pd.factorize(np.array(_FIRST_ZERO.sub(b"\1", data).translate(_SHAPES).split(b"\0"), object))
    meant = np.array([parse_number(shape.decode(), decimal) for shape in shapes])
    values, quick = meant[codes], np.array([_digits_suffice(shape, decimal) for shape in shapes])[codes]
    figures = compress(_figures_of(data, decimal), quick.tolist())
    values[quick] = np.copysign(np.fromiter(map(float, figures), np.float64), values[quick])
    rest = np.flatnonzero(~quick & ~np.isnan(values))
    values[rest] = [parse_number(texts[at], decimal) for at in rest.tolist()]
    return values


def _digits_suffice(shape: bytes, decimal: str) -> bool:
    text, (figures,) = shape.decode(), _figures_of(shape, decimal)
    has_other_digits = any(one.isnumeric() and not one.isascii() for one in text)
    is_same = abs(parse_number(text, decimal)) == parse_number(figures, "point")
    return is_same and not has_other_digits and not _POWER.search(shape)


def _figures_of(data: bytes, decimal: str) -> list[str]:
    kept = b"0123456789\0" + MARKS[decimal].encode()
    return data.translate(None, bytes(set(range(256)) - set(kept))).decode().replace(",", ".").split("\0")


def is_number(text: str) -> bool:
    return any(not np.isnan(parse_number(text, decimal)) for decimal in MARKS)


def shown_decimal(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of these need. 1.234 and 1,234 can be read with either, and so show nothing."""
    marked = [text for text in texts if "." in text or "," in text]
    lead = np.isnan(parse_numbers(marked, "comma")).sum() - np.isnan(parse_numbers(marked, "point")).sum()
    return None if lead == 0 else "point" if lead > 0 else "comma"


def likely_decimal(texts: list[str], separator: str | None) -> str:
    """For figures that fit either mark. Among whole numbers, a mark with always three digits after it groups them."""
    marked = [text for text in texts if is_ambiguous(text)]
    whole = [text for text in texts if text.lstrip("-").isdecimal()]
    mark = "comma" if marked and "," in marked[0] else "point"
    if min(len(marked), len(whole)) >= 5 and all(abs(int(text)) < 1000 for text in whole):
        return OTHER_MARK[mark]
    return mark if separator == "semicolon" else "point"


def is_ambiguous(text: str) -> bool:
    return ("." in text or "," in text) and abs(parse_number(text, "point") - parse_number(text, "comma")) > 0


def units(texts: list[str]) -> str:
    """The percent and currency signs on these numbers."""
    dressings = set("\n".join(texts).encode(errors="replace").translate(None, b"0123456789.,").split(b"\n"))
    return " ".join(sorted(set(_UNIT.findall(plain(b" ".join(dressings).decode().replace("INF", ""))))))


def parse_clock(text: str) -> float:
    """A time of day or a duration, in the unit of its first figure: 17:30 is 17.5."""
    if not (match := _CLOCK.fullmatch(text)):
        return nan
    return int(match[1]) + int(match[2]) / 60 + int(match[3] or 0) / 3600


def is_clock(text: str) -> bool:
    return bool(_CLOCK.fullmatch(text))


def shared_measure(texts: list[str]) -> str:
    """The unit, such as " kg", that follows every figure that has one, if most do."""
    found = [match[1] for text in texts if not is_number(text) and (match := _MEASURE.fullmatch(text))]
    return found[0] if 2 * len(found) > len(texts) and len(set(found)) == 1 else ""
