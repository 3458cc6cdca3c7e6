"""Opening a file, gzipped or not, and telling what it is from its first bytes."""

import gzip
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Literal

import numpy as np

from workbench.data.reading.limits import check_bytes
from workbench.errors import WorkbenchError

Format = Literal["text", "workbook", "parquet", "npz", "idx"]

BLOCK = 1 << 18  # small enough to stay in the cache
_GZIP = b"\x1f\x8b"
_NOT_TABLES = {
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|BM....\0\0\0\0": (
        "a picture, not a table. To learn from pictures, open a folder with one subfolder for each class"
    ),
    rb"%PDF-": "a PDF document, not a table. Export the table as CSV or Excel",
    rb"SQLite format 3": "a database, not a table. Export a table from it as CSV",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|\x28\xb5\x2f\xfd|.{257}ustar": "an archive. Unpack it first",
    rb"\x93NUMPY": "a single NumPy array. Save images and labels in an .npz as x_train and y_train",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table)": "a web page or XML, not a table. Save it as CSV or .xlsx",
    rb'(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:': "JSON, not a table. Save it as CSV",
}


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, unpacked if it is gzipped."""
    try:
        with path.open("rb") as file:
            stream: Any = gzip.GzipFile(fileobj=file) if file.peek(2).startswith(_GZIP) else file
            yield stream
    except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise WorkbenchError(f"{path.name} is damaged or cut short. Copy or export it again.") from error
    except OSError as error:
        raise WorkbenchError(f"Can't read {path}: {error.strerror or error}.") from error


def byte_blocks(path: Path) -> Iterator[bytes]:
    """The unpacked bytes, cut at line ends where there are any."""
    with opened(path) as stream:
        size = path.stat().st_size
        while block := stream.read(BLOCK):
            block += stream.readline(BLOCK)
            check_bytes(path.name, stream.tell(), packed=size)
            yield block


def count_byte(data: bytes, character: str) -> int:
    """Several times quicker than `bytes.count`."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord(character)))


def detect_format(path: Path) -> Format:
    if not path.is_file():
        raise WorkbenchError(f"There is no file {path}.")
    with opened(path) as stream:
        check_bytes(path.name, path.stat().st_size)
        start = stream.read(512)
        if isinstance(stream, gzip.GzipFile) and start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1\x15")):
            raise WorkbenchError(f"{path.name} is gzipped, and holds something other than text. Unpack it first.")
        if start.startswith(b"PK\x03\x04"):
            return _zip_format(path)
    for signature, what in _NOT_TABLES.items():
        if re.match(signature, start, re.DOTALL):
            raise WorkbenchError(f"{path.name} is {what}.")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        return "workbook"
    if start.startswith(b"PAR1\x15"):
        return "parquet"
    return "idx" if re.match(rb"\0\0\x08[\x01-\x04]", start) else "text"


def _zip_format(path: Path) -> Format:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (NotImplementedError, ValueError) as error:
        raise zipfile.BadZipFile from error
    check_bytes(path.name, sum(member.file_size for member in members))
    if any(member.filename.endswith(".npy") for member in members):
        return "npz"
    if any(member.filename.startswith(("xl/", "content.xml")) for member in members):
        return "workbook"
    raise WorkbenchError(f"{path.name} is a zip archive or a document, not a table. Unpack it, or save it as CSV.")
