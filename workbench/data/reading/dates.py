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
_ZONE = re.compile(r"(?<=\d) ?(?:Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)$")
# Rarer ways to write a date, each with a usual one: 20210403T101500, Sat Apr 3 10:15:00 PDT 2021, 3rd Sept. 2021.
_RARER = (
    (re.compile(r"^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z?$"), r"\1-\2-\3 \4:\5:\6"),
    (re.compile(r"^[A-Za-z]{3} ([A-Za-z]{3}) +(\d\d?) ([\d:]{8}) (?:\S+ )?(\d{4})$"), r"\2 \1 \4 \3"),
    (re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|(?<=Sep)t\b\.?|(?<=[A-Za-z]{3})\.(?= )"), ""),
)
_CLOCK = re.compile(r"(?P<day>(?!%Y-).*?)(?:[ T]|, )(?P<time>%[HI]:.*)")  # pandas is quick with ISO dates as they are
_PIECE = re.compile(r"\d+|[A-Za-z]+")
_MOST_LAYOUTS = 12
_DAY_ZERO = np.datetime64("1899-12-30")


def has_open_order(texts: list[str]) -> bool:
    """Whether any has a layout that leaves open which number is the day."""
    return bool(re.search(r"\n\d\d?[-/.] ?\d\d?[-/.]", "\n" + "\n".join(texts)))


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


def _without_zone(text: str) -> str:
    zone = _ZONE.search(text, len(text) - 7)
    return text[: zone.start()] if zone and ":" in text[: zone.start()] else text


def _as_usual(text: str) -> str:
    for pattern, usual in _RARER:
        text = pattern.sub(usual, text)
    return text


def is_date(text: str) -> bool:
    if not 5 < len(text) < 50 or not _DAY.match(text := _as_usual(_without_zone(text))):
        return False
    return any(_layout(text, order) for order in OTHER_ORDER)


def parse_dates(texts: list[str], order: str) -> Array:
    """NaT for what isn't a date. Layouts may be mixed, as when only some cells have a time."""
    dates = np.full(len(texts), "NaT", "datetime64[us]")
    left, values = np.arange(len(texts)), np.array(texts, object)
    for simplified in (None, _without_zone, _as_usual):
        if simplified:
            values[left] = list(map(simplified, values[left]))
        tried = set[str]()
        while len(left) and len(tried) < _MOST_LAYOUTS:
            layouts = (_layout(text, order) for text in values[left[:: len(left) // 1000 + 1]])
            if not (layout := next((one for one in layouts if one and one not in tried), None)):
                break
            tried.add(layout)
            dates[left] = _parsed(values[left].tolist(), layout)
            left = left[np.isnat(dates[left])]
    return dates


def _parsed(texts: list[str], layout: str) -> Array:
    """Timestamps may all differ, but their days and times of day repeat, and so are parsed apart."""
    if not (parts := _CLOCK.fullmatch(layout)):
        return _in_layout(texts, layout)
    cuts = [text.find(":") - 2 for text in texts]
    day_codes, days = pd.factorize(np.array([text[:cut] for text, cut in zip(texts, cuts, strict=True)], object))
    time_codes, times = pd.factorize(np.array([text[cut:] for text, cut in zip(texts, cuts, strict=True)], object))
    midnights = _in_layout([day.rstrip(" T,") for day in days], parts["day"])
    clocks = _in_layout([time.lstrip(" T") for time in times], parts["time"]) - np.datetime64("1900-01-01")
    return midnights[day_codes] + clocks[time_codes]


def _in_layout(texts: list[str], layout: str) -> Array:
    dates = pd.to_datetime(np.array(texts, object), format=layout, errors="coerce", cache=False)
    values = dates.to_numpy("datetime64[us]")
    # pandas takes a year 0, and Python doesn't.
    return np.where(values < np.datetime64("0001"), np.datetime64("NaT", "us"), values)


def could_be_dates(numbers: Array) -> bool:
    """Whether all are days such as 20210403, or all are a spreadsheet's day numbers from 1927 to 2064."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    if 19_000_101 <= low <= high <= 21_001_231:
        return not np.isnat(numbers_as_dates(np.unique(numbers[~np.isnan(numbers)]))).any()
    return bool(10_000 <= low <= high < 60_000)


def look_like_recent_days(numbers: Array) -> bool:
    """Whether the first are all whole and, as either kind of day number, between 1995 and 2040."""
    first = numbers[:1000][~np.isnan(numbers[:1000])]
    is_recent = ((first >= 34_700) & (first < 51_136)) | ((first >= 19_950_101) & (first < 20_400_101))
    return len(first) >= 10 and bool(is_recent.all() and (first % 1 == 0).all())


def dates_as_numbers(dates: Array) -> Array:
    """For dates that were declared numbers: a spreadsheet's count of days."""
    return (dates - _DAY_ZERO) / np.timedelta64(1, "D")


def numbers_as_dates(numbers: Array) -> Array:
    """For a column that was declared a date: 20210403, a year, or a spreadsheet's count of days."""
    compact = (numbers >= 15_000_101) & (numbers <= 21_991_231)
    years = (numbers >= 1500) & (numbers < 2200) & (numbers == np.floor(numbers))
    digits = np.where(compact, numbers, np.where(years, numbers * 10_000 + 101, 0)).astype(np.int64)
    dates = pd.to_datetime(digits.astype(str), format="%Y%m%d", errors="coerce").to_numpy("datetime64[us]", copy=True)
    days = (numbers >= 10_000) & (numbers < 80_000)
    dates[days] = _DAY_ZERO + np.round(numbers[days] * 86_400).astype("timedelta64[s]")
    return dates
