"""A text file's bytes as text."""

import io
import sys
from collections.abc import Iterator
from pathlib import Path

import chardet

from workbench.data.reading.files import BLOCK, byte_blocks, count_byte, opened
from workbench.data.reading.limits import MAX_LINE
from workbench.errors import WorkbenchError

# Those that spreadsheets write most, as supersets. Further code pages get mistaken for cp1252 where accents are few.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "gb18030", "cp932", "cp949"),
)


def find_encoding(path: Path, given: str | None) -> tuple[str, int]:
    """The encoding, and about how many lines the file has."""
    # Going through the blocks also checks the size.
    size = lines = 0
    for block in byte_blocks(path):
        size, lines = size + len(block), lines + (count_byte(block, "\n") or count_byte(block, "\r"))
    if given:
        return given, lines
    with opened(path) as stream:
        content = stream.read(size)  # with no size, or a smaller max_bytes, the whole file would be copied again
    found = chardet.detect(content, max_bytes=sys.maxsize, prefer_superset=False, include_encodings=_ENCODINGS)
    if not found["encoding"]:
        raise WorkbenchError(f"{path.name} is not text or a workbook. Save the table as CSV or Excel.")
    return found["encoding"].lower(), lines


def text_blocks(path: Path, encoding: str, skip: int = 0) -> Iterator[str]:
    """The text in runs of whole lines, which end in \\n whatever the file's own line ends."""
    with opened(path) as stream:
        try:
            text = io.TextIOWrapper(stream, encoding)
            all(text.readline() for _ in range(skip))
            while block := text.read(BLOCK):
                block += (rest := text.readline(MAX_LINE))
                if len(rest) == MAX_LINE:
                    raise WorkbenchError(f"{path.name} has a line longer than the limit of {MAX_LINE:,} characters.")
                # Padding, an end-of-file mark, and the byte-order marks of files that were joined.
                block = block.replace("\0", "").replace("\x1a", "").replace("\ufeff", "")
                yield block if block.endswith("\n") else block + "\n"
        except (LookupError, ValueError) as error:
            message = f"{path.name} can't be read as {encoding}. Name another encoding, such as utf-8 or cp1252."
            raise WorkbenchError(message, setting="encoding") from error
