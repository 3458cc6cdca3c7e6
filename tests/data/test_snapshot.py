from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest

from workbench.data.reading import read_table, retype
from workbench.data.snapshot import fingerprint, from_bytes, to_bytes
from workbench.errors import WorkbenchError
from workbench.settings import Settings

TEXT = "code,pay,n,day,城市\n007,1.5,1,03/04/2021,北京\n7,NA,2,,NA\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (path := tmp_path / "table.csv").write_text(text, encoding="utf-8")
        return read_table(path, Settings(missing="-999"))

    return read


def test_everything_comes_back(read):
    extras = {"images": np.arange(8, dtype=np.uint8).reshape(2, 2, 2, 1), "official_test": np.array([False, True])}
    table = replace(read(TEXT), sheets=("a",), credit="someone", known_error=0.1, placement=None, **extras)
    restored = from_bytes(to_bytes(table))
    pd.testing.assert_frame_equal(restored.frame, table.frame)
    for name in {one.name for one in fields(table)} - {"frame", *extras}:
        assert getattr(restored, name) == getattr(table, name)
    assert all(np.array_equal(getattr(restored, name), array) for name, array in extras.items())
    assert fingerprint(restored) == fingerprint(table)


def test_the_fingerprint_follows_the_content_and_not_the_dialect(read):
    table = read(TEXT)
    assert fingerprint(read("Title\ncode;pay;n;day;城市\n007;1,50;1;2021-04-03;北京\n7;;2;;\n")) == fingerprint(table)
    edits = [("007", "07"), ("1.5", "1.6"), ("pay", "wage"), ("03/04", "04/04")]
    others = [*(read(TEXT.replace(*edit)) for edit in edits), retype(table, {"code": "text"})]
    assert len(set(map(fingerprint, [table, *others]))) == 6


def test_damage_is_refused(read):
    data = to_bytes(read(TEXT))
    for damaged in (b"", b"not a table", data[: len(data) // 2], data.replace(b"pay", b"pax")):
        with pytest.raises(WorkbenchError, match="damaged"):
            from_bytes(damaged)
