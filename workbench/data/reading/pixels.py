"""A table of pixels, as images."""

import math
import re
from dataclasses import replace

import numpy as np

from workbench.data.reading.images import label_name, shape_of
from workbench.data.reading.retyping import retype
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array, Finding

_PIXEL_NAME = re.compile(r"(pixel|pix|px)[ _.-]?\d+([_x]\d+)?|\d+x\d+", re.IGNORECASE)
_SMALLEST_UNNAMED = 16 * 16


def as_images(table: Table, like: Table | None) -> Table:
    """The table as images if it plainly is a label and pixels, and otherwise as it is."""
    names = list(table.frame)
    pixels = [name for name in names if _PIXEL_NAME.fullmatch(name)]
    wanted = like.images.shape[1:] if like and like.images is not None else None
    if not pixels and (wanted or (not table.layout.get("header", True) and len(names) > _SMALLEST_UNNAMED)):
        pixels = names if wanted and len(names) == math.prod(wanted) else _beside_label(table)
    shape = wanted or shape_of(len(pixels))
    others = table.frame.columns.difference(pixels, sort=False).tolist()
    is_fit = shape and math.prod(shape) == len(pixels) and (wanted or len(others) == 1)
    columns = [table.frame[name].to_numpy() for name in pixels] if is_fit else []
    is_fit = is_fit and all(one.dtype.kind == "i" and one.min() >= 0 and one.max() <= 255 for one in columns)
    if wanted and not is_fit:
        raise WorkbenchError(
            f"{table.name} should have {math.prod(wanted):,} pixel columns from 0 to 255, as in training."
        )
    if not shape or not is_fit or not (wanted or max(one.max() for one in columns) >= 250):
        return table
    stacked = np.array([one.astype(np.uint8) for one in columns]).T
    by_pixel, by_channel = stacked.reshape(-1, *shape), stacked.reshape(-1, shape[2], *shape[:2]).transpose(0, 2, 3, 1)
    images = np.ascontiguousarray(min(by_pixel, by_channel, key=_roughness))
    rest = replace(table, frame=table.frame[others], kinds={name: table.kinds[name] for name in others}, formats={})
    rest = retype(rest, dict.fromkeys(others, "category"))
    if like and len(others) == 1 and not table.layout.get("header", True):
        rest = replace(
            rest, frame=rest.frame.set_axis([label_name(like)], axis=1), kinds={label_name(like): "category"}
        )
    finding = Finding(
        "pixel_columns", f"Read {len(pixels):,} columns as images of {shape[0]} × {shape[1]} pixels.", "note"
    )
    return replace(rest, images=images, findings=(*rest.findings, finding), placement=None)


def _beside_label(table: Table) -> list[str]:
    """The label is first or last. A corner pixel is blank or takes many shades, where a label takes a few values."""

    def likeness(name: str) -> tuple[bool, bool, float]:
        shares = table.frame[name].value_counts(normalize=True)
        return table.kinds[name] != "number", shares.max() < 0.9, -len(shares) * (shares.max() < 0.9)

    names = list(table.frame)
    return names[:-1] if likeness(names[-1]) > likeness(names[0]) else names[1:]


def _roughness(images: Array) -> float:
    """How much neighbouring pixels differ, which is least when the colours are put together the right way."""
    return sum(float(np.abs(np.diff(images[:200].astype(np.int16), axis=axis)).mean()) for axis in (1, 2))
