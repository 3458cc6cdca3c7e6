"""Image sets that are stored as arrays: IDX files or an .npz."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.data.reading.files import byte_blocks
from workbench.data.reading.images import image_table, shape_of
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array, Finding
from workbench.wording import listed

IDX_IMAGES = re.compile(r"(.*)images([-._]idx)[34]([-._]ubyte)(\.gz)?", re.IGNORECASE)
_NPZ_PAIRS = (
    ("x_train", "y_train"),
    ("x_test", "y_test"),
    ("train_images", "train_labels"),
    ("test_images", "test_labels"),
    ("x", "y"),
    ("images", "labels"),
)


def _joined(path: Path, parts: list[tuple[Array, Array | None, bool]], like: Table | None) -> Table:
    """Each part is images, labels, and whether it is a test set."""
    parts = sorted(parts, key=lambda part: part[2])
    images = [_as_pixels(path, part[0]) for part in parts]
    if len({one.shape[1:] for one in images}) > 1:
        raise WorkbenchError(f"The training and test images of {path.name} differ in size.")
    labels = [_as_labels(path, given, len(pixels)) for pixels, given, _ in parts if given is not None]
    if len(labels) < len(parts) and not like:
        raise WorkbenchError(f"{path.name} has images with no labels to learn from.")
    table = image_table(
        path, np.concatenate(images), np.concatenate(labels) if len(labels) == len(parts) else None, like
    )
    is_test = np.repeat([part[2] for part in parts], list(map(len, images)))
    return replace(table, official_test=is_test) if is_test.any() and not is_test.all() else table


def _as_pixels(path: Path, images: Array) -> Array:
    if images.ndim == 2 and (shape := shape_of(images.shape[1])):
        images = images.reshape(-1, *shape)
    elif images.ndim == 3:
        images = images[..., None]
    elif images.ndim == 4 and images.shape[1] in (1, 3) and images.shape[3] > 4:
        images = images.transpose(0, 2, 3, 1)
    if images.ndim != 4 or images.shape[3] not in (1, 3) or not images.size or images.dtype.kind not in "buif":
        raise WorkbenchError(
            f"{path.name} should hold images × height × width, in 1 or 3 channels; got {images.shape}."
        )
    if images.dtype == np.uint8:
        return images
    if not 0 <= images.min() <= images.max() <= 255:
        raise WorkbenchError(
            f"Pixels must be 0 to 255, or 0 to 1; {path.name} has {images.min():g} to {images.max():g}."
        )
    return np.rint(images * (255.0 if images.max() <= 1 else 1)).astype(np.uint8)


def _as_labels(path: Path, labels: Array, count: int) -> Array:
    if labels.ndim == 2 and labels.shape[1] > 1 and labels.dtype.kind in "buif" and (labels.sum(1) == 1).all():
        labels = labels.argmax(1)
    if labels.size != count:
        raise WorkbenchError(f"{path.name} has {count:,} images but {labels.size:,} labels.")
    return labels.ravel()


def read_npz(path: Path, like: Table | None) -> Table:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            names = {name.lower(): name for name in arrays.files}
            pairs = [pair for pair in _NPZ_PAIRS if pair[0] in names] or [
                (name, "") for name in names if len(names) == 1
            ]
            parts = [
                (np.asarray(arrays[names[x]]), np.asarray(arrays[names[y]]) if y in names else None, "test" in x)
                for x, y in pairs
            ]
    except Exception as error:  # NumPy reads an array's header as Python source, which can fail in any way
        raise WorkbenchError(f"{path.name} is damaged, or holds Python objects instead of plain arrays.") from error
    if not parts:
        raise WorkbenchError(
            f"{path.name} should hold x_train and y_train, and may hold x_test and y_test; it has {listed(names)}."
        )
    table = _joined(path, parts, like)
    if unused := [name for name in names if not any(name in pair for pair in pairs)]:
        finding = Finding("arrays_left_out", f"Left out the arrays {listed(unused)}.", "note")
        return replace(table, findings=(*table.findings, finding))
    return table


def read_idx(path: Path, like: Table | None) -> Table:
    """A folder of IDX files. One of its files stands for the whole set, unless it is picked to be scored."""
    folder = path if path.is_dir() else path.parent
    files = {
        one.name.lower().removesuffix(".gz"): one for one in sorted(folder.iterdir(), reverse=True) if one.is_file()
    }
    sets: dict[str, list[tuple[Path, Path | None, bool]]] = {}
    for name, file in sorted(files.items()):
        if match := IDX_IMAGES.fullmatch(name):
            labels = files.get(f"{match[1]}labels{match[2]}1{match[3]}")
            family = re.sub("train|test|t10k", "", match[1])
            sets.setdefault(family, []).append((file, labels, bool(re.search("test|t10k", match[1]))))
    if path.is_file():
        stem = re.split("images|labels", path.name.lower())[0]
        chosen = sets.get(re.sub("train|test|t10k", "", stem), [(path, None, False)])
        chosen = [part for part in chosen if not like or part[0].name.lower().startswith(stem)]
    elif len(sets) == 1:
        (chosen,) = sets.values()
    else:
        raise WorkbenchError(f"{path.name} holds several image sets: {listed(sets)}. Open a file of the one you want.")
    parts = [(_idx_array(images), _idx_array(labels) if labels else None, test) for images, labels, test in chosen]
    if not parts:
        raise WorkbenchError(f"{path.name} has no file of images beside it.")
    table = _joined(path, parts, like)
    return table if like else replace(table, name=folder.resolve().name)


def _idx_array(path: Path) -> Array:
    data = b"".join(byte_blocks(path))
    try:
        if not data.startswith(b"\0\0\x08"):
            raise ValueError("not unsigned bytes")
        return np.frombuffer(data, np.uint8, offset=4 + 4 * data[3]).reshape(np.frombuffer(data, ">u4", data[3], 4))
    except (IndexError, ValueError) as error:
        raise WorkbenchError(f"{path.name} is not an IDX file of bytes, or is cut short. Copy it again.") from error
