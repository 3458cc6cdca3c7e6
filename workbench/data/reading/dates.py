"""Dates, with one order of day and month for a whole column. Times stay as the clock showed them."""

import re
from contextlib import suppress
from datetime import datetime
from functools import lru_cache

import numpy as np
import pandas as pd

from workbench.results import Array

OTHER_ORDER = {"day_first": "month_first", "month_first": "day_first"}
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DAY = re.compile(
    r"(?:1[5-9]|2[01])\d\d(?:[-/.年]\d\d?[-/.月]\d\d?日?|[-/]\d\d(?!\d)|年\d\d?月)"
    r"|\d\d?[-/]\d\d?[-/](?:\d{4}|\d\d)|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d|\d\d/(?:19|20)\d\d"
    rf"|(?:[a-z]{{3,9}},? )?(?:\d\d?[-/ ]?{_MONTH}[-/ ,]*|{_MONTH}[- ]\d\d?[-, ]+|{_MONTH}[- ])(?:\d{{4}}|\d\d)",
    re.IGNORECASE,
)
_TIME = re.compile(r"(?P<gap>[ T:]|, )\d\d?(?P<mark>[:.])\d\d(?P<s>[:.]\d\d)?(?P<f>[.,]\d+)?(?P<half> ?[AaPp][Mm])?")
_ZONE = re.compile(r"(?<=:\d\d)(\.\d+)? ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)$")
_PIECE = re.compile(r"\d+|[A-Za-z]+")
_MOST_LAYOUTS = 12


def has_open_order(text: str) -> bool:
    """Whether the layout leaves open which number is the day."""
    return bool(re.match(r"\d\d?[-/.] ?\d\d?[-/.]", text))


@lru_cache(4096)
def _layout(text: str, order: str) -> str | None:
    """The strptime format of one date, if it is one."""
    if not (day := _DAY.match(text)):
        return None
    pieces = _PIECE.findall(day[0])
    year = "%Y" if len(pieces[-1]) == 4 else "%y"
    if any(piece.isalpha() for piece in pieces):
        codes = [_word_code(piece) if piece.isalpha() else "%d" for piece in pieces[:-1]] + [year]
    elif len(pieces[0]) == 4:
        codes = ["%Y", "%m", "%d"]
    else:
        codes = ["%m", year] if len(pieces) == 2 else ["%d", "%m", year] if order == "day_first" else ["%m", "%d", year]
    layout = _PIECE.sub(lambda _: codes.pop(0), day[0])
    if time := _TIME.fullmatch(text, day.end()):
        mark, half = time["mark"], time["half"] or ""
        layout += time["gap"] + ("%I" if half else "%H") + f"{mark}%M" + (f"{mark}%S" if time["s"] else "")
        layout += (time["f"][0] + "%f" if time["f"] else "") + (half[:-2] + "%p" if half else "")
    with suppress(ValueError, re.error):
        datetime.strptime(re.sub(r"([.,]\d{6})\d+", r"\1", text), layout)
        return layout
    return None


def _word_code(word: str) -> str:
    short, long = ("%b", "%B") if re.fullmatch(_MONTH, word, re.IGNORECASE) else ("%a", "%A")
    return short if len(word) == 3 else long


def is_date(text: str) -> bool:
    return bool(_DAY.match(text)) and any(_layout(_ZONE.sub(r"\1", text), order) for order in OTHER_ORDER)


def parse_dates(texts: list[str], order: str) -> Array:
    """NaT for what isn't a date. Layouts may be mixed, as when only some cells have a time."""
    dates = np.full(len(texts), "NaT", "datetime64[us]")
    left, tried = np.arange(len(texts)), set[str]()
    values = np.array(texts, object)
    for strip_zones in (False, True):
        if strip_zones:
            values[left] = [_ZONE.sub(r"\1", text) for text in values[left]]
            tried.clear()
        while len(left) and len(tried) < _MOST_LAYOUTS:
            layouts = (_layout(text, order) for text in values[left[:: len(left) // 1000 + 1]])
            if not (layout := next((one for one in layouts if one and one not in tried), None)):
                break
            tried.add(layout)
            dates[left] = pd.to_datetime(values[left], format=layout, errors="coerce", cache=False).as_unit("us")
            left = left[np.isnat(dates[left])]
    return dates


def numbers_as_dates(numbers: Array) -> Array:
    """For a column that was declared a date: 20210403, a year, or a spreadsheet's count of days."""
    compact = (numbers >= 15_000_101) & (numbers <= 21_991_231)
    years = (numbers >= 1500) & (numbers < 2200) & (numbers == np.floor(numbers))
    digits = np.where(compact, numbers, np.where(years, numbers * 10_000 + 101, 0)).astype(np.int64)
    dates = pd.to_datetime(digits.astype(str), format="%Y%m%d", errors="coerce").to_numpy("datetime64[us]", copy=True)
    days = (numbers >= 10_000) & (numbers < 80_000)
    dates[days] = np.datetime64("1899-12-30") + np.round(numbers[days] * 86_400).astype("timedelta64[s]")
    return dates
