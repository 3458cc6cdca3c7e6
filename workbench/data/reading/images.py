"""What every source of images ends in: a table of labels, with the pixels beside it."""

import math
from pathlib import Path

import pandas as pd

from workbench.data.reading.cells import as_cells
from workbench.data.reading.columns import Typist
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array
from workbench.settings import Settings

LABEL = "label"


def label_name(like: Table | None) -> str:
    return next(iter(like.kinds), LABEL) if like else LABEL


def image_table(path: Path, images: Array, labels: Array | None, like: Table | None) -> Table:
    _check_shape(path.name, images, like)
    typist = Typist(Settings(kinds={label_name(like): "category"}), {}, like)
    columns = {} if labels is None else typist.convert({label_name(like): as_cells(pd.Series(labels))})
    frame = pd.DataFrame(columns, index=pd.RangeIndex(len(images)))
    return Table(path.name, str(path), frame, typist.kinds, findings=tuple(typist.findings), images=images)


def _check_shape(name: str, images: Array, like: Table | None) -> None:
    if like and like.images is None:
        raise WorkbenchError(f"{name} holds images, but the training data is a table.")
    if like and like.images is not None and like.images.shape[1:] != images.shape[1:]:
        found, wanted = (" × ".join(map(str, one.shape[1:])) for one in (images, like.images))
        raise WorkbenchError(f"The images in {name} are {found}, but the training images are {wanted}.")


def shape_of(pixels: int) -> tuple[int, int, int] | None:
    shapes = ((side := math.isqrt(pixels // channels), side, channels) for channels in (1, 3))
    return next((shape for shape in shapes if math.prod(shape) == pixels and shape[0] >= 8), None)
