"""Long names, shortened so that they can still be told apart."""

import re
from collections.abc import Sequence
from itertools import takewhile

_WORDS = re.compile(r"[\W_]+|[^\W_]+")
_WORTH_DROPPING = 4  # characters


def without_shared_ends(names: Sequence[str]) -> list[str]:
    """The words that all of them start or end with give way to an ellipsis."""
    words = [_WORDS.findall(name) for name in names]
    if len(set(names)) < 2:
        return list(names)
    start = _shared([one[:-1] for one in words])  # each keeps at least one word
    end = _shared([one[start + 1 :][::-1] for one in words])
    head, tail = "".join(words[0][:start]), "".join(words[0][len(words[0]) - end :])
    if len(head) >= _WORTH_DROPPING:
        names = [f"…{name.removeprefix(head)}" for name in names]
    if len(tail) >= _WORTH_DROPPING:
        names = [f"{name.removesuffix(tail)}…" for name in names]
    return list(names)


def _shared(words: list[list[str]]) -> int:
    return len(list(takewhile(lambda column: len(set(column)) == 1, zip(*words, strict=False))))
