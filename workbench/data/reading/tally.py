"""What can be told cheaply from a piece of text, to check what the parser made of it."""

from collections.abc import Iterable

import numpy as np

from workbench.data.reading.cells import Words
from workbench.data.reading.dialect import Dialect


def is_regular(data: bytes, dialect: Dialect, width: int, rows: int) -> bool:
    """Whether each row takes one line and has every cell, but for blank lines at the end."""
    codes = np.frombuffer(data, np.uint8)
    ends, is_mark = np.flatnonzero(codes == ord("\n")), codes == ord(dialect.mark)
    if dialect.quotes and b'"' in data:
        is_mark &= ~np.logical_xor.accumulate(codes == ord('"'))
    starts = np.append(0, ends[:-1] + 1)
    starts = starts[: np.flatnonzero(ends > starts)[-1] + 1]
    # Sums of bytes wrap at 256, but are much the quickest, and the total catches what they miss.
    each_fits = (np.add.reduceat(is_mark.view(np.uint8), starts, dtype=np.uint8) == (width - 1) % 256).all()
    return len(ends) == rows and bool(each_fits) and np.count_nonzero(is_mark) == len(starts) * (width - 1)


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
