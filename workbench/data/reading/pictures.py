"""A folder of pictures, with one subfolder for each class."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.data.reading.images import image_table
from workbench.data.reading.limits import check_bytes
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array, Finding
from workbench.wording import counted, listed

_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "TIFF", "WEBP", "PPM")
_TRAINING, _HELD_OUT = {"train", "training"}, {"test", "testing"}
_PARTS = _TRAINING | _HELD_OUT | {"val", "valid", "validation"}


def read_pictures(folder: Path, side: int, like: Table | None) -> Table:
    shape = like.images.shape[1:] if like and like.images is not None else (side, side, 3)
    found = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
    files = sorted(file for file in found if not any(part.startswith((".", "__MACOSX")) for part in file.parts))
    tops = {file.parts[0].lower() for file in files if len(file.parts) > 2}
    depth = int(bool(tops & _TRAINING) and tops <= _PARTS)  # train/cat/1.png rather than cat/1.png
    labelled = [file for file in files if len(file.parts) > depth + 1]
    if not labelled and not like:
        raise WorkbenchError(
            f"{folder.name} has no subfolders of pictures. Put each class's pictures in a subfolder, or open a file."
        )
    chosen = sorted(labelled or files, key=lambda file: bool(depth) and file.parts[0].lower() in _HELD_OUT)
    check_bytes(f"At this picture size, {folder.name}", len(chosen) * int(np.prod(shape)))
    with ThreadPoolExecutor(4) as pool, warnings.catch_warnings(action="ignore"):
        loaded = zip(chosen, pool.map(partial(_load, shape=shape), (folder / file for file in chosen)), strict=True)
        pictures = {file: pixels for file, pixels in loaded if pixels is not None}
    if not pictures:
        raise WorkbenchError(f"{folder.name} holds no pictures that can be read, such as PNG or JPEG files.")
    images = np.stack(list(pictures.values()))
    if not like and (images == images[..., :1]).all():
        images = images[..., :1].copy()
    labels = np.array([file.parts[depth] for file in pictures], object) if labelled else None
    table = replace(image_table(folder, images, labels, like), layout={"image_size": shape[0]})
    if like:
        names = pd.Categorical([file.as_posix() for file in pictures])
        frame = pd.concat([pd.DataFrame({"file": names}), table.frame], axis=1)
        table = replace(table, frame=frame, kinds={"file": "text", **table.kinds})
    elif depth and tops & _HELD_OUT:
        table = replace(table, official_test=np.array([file.parts[0].lower() in _HELD_OUT for file in pictures]))
    if left_out := [file.as_posix() for file in files if file not in pictures]:
        message = f"Left out {counted(len(left_out), 'file')} with no readable picture or no class: {listed(left_out)}."
        table = replace(table, findings=(*table.findings, Finding("unreadable_pictures", message)))
    return table


def _load(path: Path, shape: tuple[int, ...]) -> Array | None:
    from PIL import Image, ImageOps

    height, width, channels = shape
    try:
        with Image.open(path, formats=_FORMATS) as file:
            file.draft(None, (2 * width, 2 * height))  # a JPEG decodes much faster at a fraction of its size
            picture = ImageOps.exif_transpose(file)
            if picture.mode.startswith("I;16"):
                picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
            if picture.has_transparency_data:
                picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
            picture = picture.convert("L" if channels == 1 else "RGB").resize((width, height))
            return np.asarray(picture).reshape(shape)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return None
