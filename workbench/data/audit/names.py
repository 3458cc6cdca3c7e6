"""What a column's name suggests."""

from workbench.data.columns import words_of

_KEYS = {"id", "uid", "uuid", "guid", "key", "index", "idx", "serial", "unnamed", "编号", "序号"}
_NUMBERINGS = {"no", "nr", "num", "number", "code", "ref", "name", "#"}
_SUBJECTS = {
    *("subject", "patient", "participant", "person", "user", "customer", "client", "speaker", "student"),
    *("employee", "member", "household", "account", "device", "author", "writer", "player", "animal"),
}
_TIMES = {"time", "timestamp", "date", "year", "period", "week", "day"}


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
