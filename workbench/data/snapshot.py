"""A table as bytes, for a project to keep: an .npz of plain arrays, one of which is a JSON description.

Column i is the array `column_i`. Categories and text are stored as codes, -1 where missing, and their levels are in
the description. `images` and `official_test` are arrays of those names.
"""

import hashlib
import io
import json
import zipfile
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.progress import right_of_way
from workbench.results import Array, Finding

VERSION = 1
_PLAIN_FIELDS = ("name", "origin", "kinds", "formats", "credit", "known_error")
_ARRAY_FIELDS = ("images", "official_test")


def to_bytes(table: Table) -> bytes:
    arrays: dict[str, Any] = _extra_arrays(table)
    columns = []
    for position, (name, column) in enumerate(table.frame.items()):
        has_levels = isinstance(column.dtype, pd.CategoricalDtype)
        arrays[f"column_{position}"] = column.array.codes if has_levels else column.to_numpy()
        columns.append({"name": name, "levels": column.array.categories.tolist() if has_levels else None})
    description = {name: getattr(table, name) for name in (*_PLAIN_FIELDS, "layout", "sheets", "markers")} | {
        "version": VERSION,
        "rows": len(table.frame),
        "columns": columns,
        "findings": [asdict(finding) for finding in table.findings],
    }
    arrays["description"] = np.frombuffer(json.dumps(description).encode(), np.uint8)
    with zipfile.ZipFile(stored := io.BytesIO(), "w") as archive:  # as np.savez would, but with pauses
        for name, array in arrays.items():
            right_of_way.give()
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)
    return stored.getvalue()


def from_bytes(data: bytes) -> Table:
    try:
        with np.lib.npyio.NpzFile(io.BytesIO(data), allow_pickle=False) as arrays:
            return _restore(json.loads(arrays["description"].tobytes()), arrays)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, TypeError, ValueError) as error:
        raise WorkbenchError("The data stored in this project is damaged. Open the original file again.") from error


def _restore(description: dict[str, Any], arrays: Any) -> Table:
    if description["version"] > VERSION:
        raise WorkbenchError("This project's data was stored by a newer version. Update the workbench to open it.")
    columns = {}
    for position, column in enumerate(description["columns"]):
        values = arrays[f"column_{position}"]
        if column["levels"] is not None:
            values = pd.Categorical.from_codes(values, pd.Index(column["levels"], dtype="str"))
        columns[column["name"]] = values
    return Table(
        frame=pd.DataFrame(columns, index=pd.RangeIndex(description["rows"]), copy=False),
        layout=_with_tuples(description["layout"]),
        findings=tuple(Finding(**_with_tuples(finding)) for finding in description["findings"]),
        sheets=tuple(description["sheets"]),
        markers=tuple(description["markers"]),
        **{name: description[name] for name in _PLAIN_FIELDS},
        **{name: arrays.get(name) for name in _ARRAY_FIELDS},
    )


def _with_tuples(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _with_tuples(item) for name, item in value.items()}
    return tuple(value) if isinstance(value, list) else value


def _extra_arrays(table: Table) -> dict[str, Array]:
    return {name: array for name in _ARRAY_FIELDS if (array := getattr(table, name)) is not None}


def fingerprint(table: Table) -> str:
    """A hash of the names, kinds and values, whatever the dialect, the path or the order of the levels."""
    digest = hashlib.sha256()

    def add(label: object, values: Array) -> None:
        digest.update(json.dumps([label, values.shape]).encode())
        digest.update(np.ascontiguousarray(values).data)

    for name, column in table.frame.items():
        kind = table.kinds[name]
        if kind == "number":
            values = column.to_numpy() + 0.0  # -0 and 0 differ in their bits, and so can NaNs
            values[np.isnan(values)] = np.nan
            add([name, kind], values)
        elif kind == "date":
            add([name, kind], column.to_numpy("datetime64[us]").view(np.int64))
        else:
            codes, levels = pd.factorize(column)
            add([name, kind, np.asarray(levels, object).tolist()], codes.astype(np.int32))
    for name, array in _extra_arrays(table).items():
        add(name, array)
    return digest.hexdigest()[:32]
