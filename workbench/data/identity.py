"""Recognising the same row in another file."""

import zlib
from collections.abc import Sequence

import numpy as np
import pandas as pd

from workbench.data.table import Table
from workbench.results import Array


def row_identities(table: Table, columns: Sequence[str], rows: Array | slice = slice(None)) -> Array:
    """A number for each row that depends only on its picture and its values in those of `columns` that it has."""
    identities = np.zeros(len(table.frame.index[rows]), np.uint64)
    if table.images is not None:
        identities += np.array(
            [zlib.crc32(one) << 32 | zlib.adler32(one) for one in map(bytes, table.images[rows])], np.uint64
        )
    for name in columns:
        if kind := table.kinds.get(name):
            column = table.frame[name].iloc[rows]
            if kind in ("number", "date"):  # one file's integers are another's floats
                column = column.astype(float) + 0.0 if kind == "number" else column.astype("datetime64[us]")
            identities = identities * np.uint64(1_000_003) + pd.util.hash_pandas_object(column, index=False).to_numpy()
    return identities
