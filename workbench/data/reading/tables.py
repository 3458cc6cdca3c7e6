"""From a path or a DataFrame to a Table: choose the reader, tidy its grid and type the columns."""

from pathlib import Path

import pandas as pd

from workbench.data.reading.arrays import IDX_IMAGES, read_idx, read_npz
from workbench.data.reading.cells import Grid, quoted
from workbench.data.reading.columns import Typist
from workbench.data.reading.files import detect_format
from workbench.data.reading.frames import frame_grid, read_parquet
from workbench.data.reading.naming import name_columns
from workbench.data.reading.pictures import read_pictures
from workbench.data.reading.pixels import as_images
from workbench.data.reading.text import read_text, read_typed_text
from workbench.data.reading.tidy import leave_out_rows
from workbench.data.reading.workbook import read_typed_sheet, read_workbook
from workbench.data.table import Placement, Table
from workbench.errors import WorkbenchError
from workbench.settings import Settings


def read_table(path: Path, settings: Settings, like: Table | None = None, *, without: str | None = None) -> Table:
    """`like` is the training table, whose columns show how the same ones are to be read here.

    A file with no header takes its names by position, and may lack the column `without`.
    """
    try:
        if path.is_dir():
            is_idx = any(IDX_IMAGES.fullmatch(file.name) for file in path.iterdir())
            return read_idx(path, like) if is_idx else read_pictures(path, settings.image_size, like)
        found = detect_format(path)
        if found in ("idx", "npz"):
            return read_idx(path, like) if found == "idx" else read_npz(path, like)
    except OSError as error:
        raise WorkbenchError(f"Can't read {path}: {error.strerror or error}.") from error
    if found == "parquet":
        grid, left_out = frame_grid(path.name, read_parquet(path)), []
    else:
        grid = (read_workbook if found == "workbook" else read_text)(path, settings, _as_table(like))
        left_out = leave_out_rows(path.name, grid).tolist()
    table = _typed(path.name, str(path), grid, left_out, settings, like, without)
    if len(table.kinds) == 1 and table.images is None and not like:
        raise WorkbenchError(
            f"{path.name} has only one column, {quoted(next(iter(table.kinds)))}, and a table needs a target and a "
            "feature. Cells must be separated by commas, semicolons, tabs, bars or spaces.",
            setting="separator",
        )
    return table


def from_frame(frame: pd.DataFrame, settings: Settings, like: Table | None = None, name: str = "DataFrame") -> Table:
    """Every row is kept, so that results line up with the frame. Its index is not a column."""
    return _typed(name, "", frame_grid(name, frame), [], settings, like, None)


def read_cells(path: Path, table: Table) -> pd.DataFrame:
    """The rows and columns of a table just read from `path`, as they were typed."""
    if (placement := table.placement) is None:
        return table.frame.copy(deep=False)
    found = detect_format(path)
    if found == "parquet":
        cells = read_parquet(path).iloc[:, list(placement.columns)]
    else:
        cells = (read_typed_sheet if found == "workbook" else read_typed_text)(path, table.layout, placement)
    if placement.rows_left_out:
        cells = cells.drop(index=list(placement.rows_left_out), errors="ignore")
    if cells.shape != table.frame.shape:
        raise WorkbenchError(f"{path.name} changed while it was being read. Try again.")
    return cells.set_axis(table.frame.columns, axis=1).reset_index(drop=True)


def _as_table(like: Table | None) -> Table | None:
    """A set of images says nothing about the columns of a table of pixels."""
    return like if like and like.images is None else None


def _typed(
    name: str, origin: str, grid: Grid, left_out: list[int], settings: Settings, like: Table | None, without: str | None
) -> Table:
    positions = name_columns(grid, _as_table(like), without)
    typist = Typist(settings, grid.layout, _as_table(like), grid.markers, grid.lines)
    columns = typist.convert({column: grid.columns[position] for column, position in positions.items()})
    table = Table(
        name,
        origin,
        pd.DataFrame(columns, copy=False),
        typist.kinds,
        layout=grid.layout | typist.used(),
        findings=(*grid.findings, *typist.findings),
        sheets=grid.sheets,
        formats=typist.formats,
        markers=tuple(sorted(typist.markers)),
        placement=Placement(
            grid.lines_above, len(grid.columns), tuple(positions.values()), tuple(left_out), grid.dialect
        ),
    )
    return table if _as_table(like) else as_images(table, like)
