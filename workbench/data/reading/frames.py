"""Tables that arrive with names and dtypes: DataFrames and Parquet files."""

from pathlib import Path

import pandas as pd

from workbench.data.reading.cells import Grid, as_cells, as_text
from workbench.data.reading.limits import check_cells
from workbench.errors import WorkbenchError


def frame_grid(name: str, frame: pd.DataFrame) -> Grid:
    if frame.empty:
        raise WorkbenchError(f"{name} has no {'columns' if len(frame) else 'rows'}.")
    check_cells(name, *frame.shape)
    names = [" ".join(map(as_text, label)) if isinstance(label, tuple) else as_text(label) for label in frame.columns]
    return Grid([as_cells(column) for _, column in frame.items()], names)


def read_parquet(path: Path) -> pd.DataFrame:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError as error:
        raise WorkbenchError(
            f"{path.name} is a Parquet file, which needs pyarrow. Install it with "
            'pip install "diagnostics-workbench[parquet]", or save the table as CSV.'
        ) from error
    try:
        with parquet.ParquetFile(path) as file:
            check_cells(path.name, file.metadata.num_rows, file.metadata.num_columns)
            frame = file.read().to_pandas(integer_object_nulls=True)
    except (ArrowException, OSError, ValueError) as error:
        raise WorkbenchError(f"{path.name} can't be read as Parquet ({error}). Export it again.") from error
    # pandas stores a named index as a column, and it is one to the analyst.
    return frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
