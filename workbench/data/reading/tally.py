"""What can be told cheaply from a piece of text, to check what the parser made of it."""

import re
from collections.abc import Iterable

import numpy as np

from workbench.data.reading.cells import Words
from workbench.data.reading.dialect import Dialect


def is_regular(data: bytes, dialect: Dialect, width: int, rows: int) -> bool:
    """Whether each row takes one line and has every cell, but for blank lines at the end."""
    kept = dialect.mark + ('\n"' if dialect.quotes else "\n")
    outline = data.translate(None, bytes(set(range(256)) - set(kept.encode())))
    if b'"' in outline:
        outline = re.sub(rb'"[^"\n]*"', b"", outline.replace(b'""', b""))
    full = len(outline.rstrip(b"\n")) // width + 1
    return outline == (dialect.mark * (width - 1) + "\n").encode() * full + b"\n" * (rows - full)


def zero_padded(data: bytes, mark: str) -> int:
    """How many cells, or words in cells, start like 07."""
    codes, count, step = np.frombuffer(b"\n" + data, np.uint8), 0, 1 << 17  # a step that stays in the cache
    for start in range(0, len(codes), step):
        part = codes[start : start + step + 2]
        starts = (part[:-2] <= ord('"')) | (part[:-2] == ord(mark))
        count += int(np.count_nonzero(starts & (part[1:-1] == ord("0")) & (part[2:] - ord("0") < 10)))
    return count


def zero_padded_among(columns: Iterable[Words], mark: str) -> int:
    """The same count for columns of words. Where the text had more, a column of numbers hides a code."""
    return sum(
        zero_padded("\n".join(np.array(words.typed, object)[words.codes]).encode(), mark)
        for words in columns
        if zero_padded("\n".join(words.typed).encode(), mark)
    )
