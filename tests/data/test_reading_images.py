import gzip

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from workbench.data.reading import read_cells, read_table
from workbench.errors import WorkbenchError
from workbench.settings import Settings

IMAGES = np.random.default_rng(0).integers(0, 256, (6, 16, 16), np.uint8)
LABELS = np.array([0, 1, 2, 0, 1, 2], np.uint8)


def assert_is_the_set(table):
    assert np.array_equal(table.images, IMAGES[..., None])
    assert table.frame.iloc[:, 0].tolist() == list("012012")
    assert list(table.kinds.values()) == ["category"]


@pytest.fixture
def trained(tmp_path):
    np.savez(path := tmp_path / "set.npz", x_test=IMAGES[4:], y_test=LABELS[4:], x_train=IMAGES[:4], y_train=LABELS[:4])
    return read_table(path, Settings())


def test_npz_puts_training_rows_first(trained):
    assert_is_the_set(trained)
    assert trained.official_test.tolist() == [False] * 4 + [True] * 2


def test_npz_of_fractions_and_one_hot_labels(tmp_path):
    np.savez(path := tmp_path / "set.npz", x_train=IMAGES / 255, y_train=np.eye(3)[LABELS])
    assert_is_the_set(read_table(path, Settings()))


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"x_train": IMAGES, "y_train": LABELS.astype(object)}, "Python objects"),
        ({"x_train": IMAGES, "y_train": LABELS[:2]}, "6 images but 2 labels"),
        ({"x_train": IMAGES}, "no labels"),
        ({"a": IMAGES, "b": LABELS}, "x_train"),
    ],
)
def test_bad_npz(tmp_path, arrays, cause):
    np.savez(path := tmp_path / "set.npz", **arrays)
    with pytest.raises(WorkbenchError, match=cause):
        read_table(path, Settings())


def test_idx_folder_or_one_of_its_files(tmp_path):
    for part, rows, pack, suffix in (("train", slice(4), bytes, ""), ("t10k", slice(4, 6), gzip.compress, ".gz")):
        for name, array in (("images-idx3", IMAGES[rows]), ("labels-idx1", LABELS[rows])):
            header = bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes()
            (tmp_path / f"{part}-{name}-ubyte{suffix}").write_bytes(pack(header + array.tobytes()))
    one_file = tmp_path / "t10k-labels-idx1-ubyte.gz"
    for path in (tmp_path, one_file):
        assert_is_the_set(table := read_table(path, Settings()))
        assert table.official_test.sum() == 2
    assert len(read_table(one_file, Settings(), like=table).images) == 2


@pytest.mark.parametrize("header", [True, False])
def test_pixel_columns(tmp_path, trained, header):
    pixels = pd.DataFrame(IMAGES.reshape(6, -1)).add_prefix("pixel")
    path = tmp_path / "pixels.csv"
    pd.concat([pd.Series(LABELS, name="digit"), pixels], axis=1).to_csv(path, index=False, header=header)
    assert_is_the_set(read_table(path, Settings()))
    pixels[:1].to_csv(path, index=False, header=header)
    unlabelled = read_table(path, Settings(), like=trained)
    assert np.array_equal(unlabelled.images, trained.images[:1])
    assert read_cells(path, unlabelled).shape == (1, 0)


def test_a_wide_table_of_small_counts_is_not_images(tmp_path):
    frame = pd.DataFrame(IMAGES.reshape(6, -1)).add_prefix("gene").assign(y=LABELS)
    frame.to_csv(path := tmp_path / "genes.csv", index=False)
    assert read_table(path, Settings()).images is None


def test_folder_of_pictures(tmp_path):
    for name, colour in (("cat/1.png", "red"), ("cat/2.bmp", "red"), ("狗/1.png", "blue")):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.new("RGB", (40, 30), colour).save(tmp_path / name)
    (tmp_path / "cat/broken.png").write_text("not a picture")
    table = read_table(tmp_path, Settings(image_size=8))
    assert table.images.shape == (3, 8, 8, 3)
    assert table.images[:, 0, 0].tolist() == [[255, 0, 0], [255, 0, 0], [0, 0, 255]]
    assert table.frame["label"].tolist() == ["cat", "cat", "狗"]
    assert "1 file" in table.findings[0].message
    flat = read_table(tmp_path / "cat", Settings(), like=table)
    assert (flat.frame.to_dict("list"), flat.images.shape) == ({"file": ["1.png", "2.bmp"]}, (2, 8, 8, 3))
    with pytest.raises(WorkbenchError, match="no subfolders"):
        read_table(tmp_path / "cat", Settings())


def test_train_and_test_folders(tmp_path):
    for name in ("test/cat", "train/cat", "train/dog"):
        (tmp_path / name).mkdir(parents=True)
        Image.new("L", (8, 8)).save(tmp_path / name / "1.png")
    table = read_table(tmp_path, Settings())
    assert table.frame["label"].tolist() == ["cat", "dog", "cat"]
    assert table.official_test.tolist() == [False, False, True]


@pytest.mark.parametrize("axes", [(0, 1, 2, 3), (0, 3, 1, 2)])
def test_colour_pixels_by_pixel_or_by_channel(tmp_path, axes):
    images = IMAGES[:, :8, :8, None] // 16 + np.array([0, 60, 240], np.uint8)
    frame = pd.DataFrame(images.transpose(axes).reshape(6, -1)).add_prefix("pixel").assign(label=LABELS)
    frame.to_csv(path := tmp_path / "colour.csv", index=False)
    assert np.array_equal(read_table(path, Settings()).images, images)
