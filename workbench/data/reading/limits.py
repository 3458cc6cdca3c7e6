"""The largest inputs that are read. Each is checked before the memory is spent."""

from workbench.errors import WorkbenchError

MAX_BYTES = 2_000_000_000  # of a file, once unpacked
MAX_CELLS = 250_000_000
MAX_SHEET_CELLS = 50_000_000  # a workbook's cell takes several times the memory
MAX_COLUMNS = 50_000
MAX_LINE = 5_000_000  # characters
# No real table both shrinks this much under gzip and is this large.
MAX_PACKING, HARMLESS_BYTES = 300, 100_000_000


def check_bytes(name: str, size: int, packed: int | None = None) -> None:
    if size > MAX_BYTES:
        raise WorkbenchError(f"{name} holds more than the limit of {MAX_BYTES / 1e9:g} GB. Use a sample of its rows.")
    if packed and size > max(HARMLESS_BYTES, MAX_PACKING * packed):
        raise WorkbenchError(
            f"{name} unpacks to more than {MAX_PACKING} times its size, which is past the limit. "
            "If it really is a table, unpack it first."
        )


def check_cells(name: str, rows: int, columns: int, most: int | None = None) -> None:
    most = most or MAX_CELLS
    if columns > MAX_COLUMNS:
        raise WorkbenchError(f"{name} has {columns:,} columns; the limit is {MAX_COLUMNS:,}. Keep fewer columns.")
    if rows * columns > most:
        raise WorkbenchError(
            f"{name} has {rows:,} rows of {columns:,} columns; the limit is {most:,} cells. Use a sample of its rows."
        )
