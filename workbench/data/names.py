"""Comparing names and labels as a reader would, and what the words of a column's name suggest."""

import re
import unicodedata

_TYPOGRAPHY = str.maketrans("−–—‘’“”", "---''\"\"", "\u200b\ufeff")
_KEYS = {"id", "uid", "uuid", "guid", "key", "index", "idx", "serial", "unnamed", "编号", "序号"}
_NUMBERINGS = {"no", "nr", "nbr", "num", "number", "code", "ref", "name", "#"}
_SUBJECTS = {
    *("subject", "patient", "participant", "person", "user", "customer", "client", "speaker", "student"),
    *("employee", "member", "household", "account", "device", "author", "writer", "player", "animal"),
}
_TIMES = {"time", "timestamp", "date", "year", "period", "week", "day"}
_DATES = {"date", "datetime", "timestamp", "dob", "datum", "fecha", "дата"}
_CALENDAR = {"day", "month", "week", "hour", "minute", "second", "dd", "mm", "hh", "hr", "mo"}


def plain(text: str) -> str:
    """Without the differences that go unseen: spacing, accents as separate marks, full-width letters, curly quotes."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return " ".join(text.split())


def folded(text: str) -> str:
    return plain(text).casefold()


def loose_name(name: str) -> str:
    """The same for Bill Length, billLength and bill_length."""
    return folded(name).replace(" ", "").replace("_", "")


def words_of(name: str) -> list[str]:
    """The lower-case words of a name such as customerID or order_no."""
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def names_a_key(name: str) -> bool:
    words = words_of(name) or [""]
    if words[-1] == "index":  # a price index is a measurement
        return words[:-1] in ([], ["row"])
    glued = words[-1].endswith("id") and words[-1][:-2] in _SUBJECTS | {"row", "order", "record"}
    return glued or words[0] in ("id", "unnamed") or words[-1] in _KEYS | _NUMBERINGS


def names_a_subject(name: str) -> bool:
    """True of patient and patient_id, but not of patient_age."""
    words = [word.removesuffix("id") for word in words_of(name) if word not in _KEYS | _NUMBERINGS]
    return len(words) == 1 and words[0] in _SUBJECTS


def names_an_id(name: str) -> bool:
    return words_of(name)[-1:] == ["id"]


def names_a_time(name: str) -> bool:
    return not _TIMES.isdisjoint(words_of(name))


def names_a_date(name: str) -> bool:
    """True of order_date, saledate and birthday, but not of steps_per_day or days_to_date."""
    words = words_of(name)
    is_glued = len(words) == 1 and words[0].endswith(("date", "day", "datum", "日期"))
    return is_glued or (not _DATES.isdisjoint(words) and {"to", "per", "by", "id"}.isdisjoint(words))


def names_a_calendar_part(name: str) -> bool:
    return not _CALENDAR.isdisjoint(words_of(name))
