import csv
import zipfile
from datetime import datetime

import numpy as np
import pandas as pd
import pytest

from workbench.errors import WorkbenchError
from workbench.report import write_table

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # pandas's call, not ours
FORMULAS = ["=1+1", "@x", "+cmd", "-2+3", " =A1", "\tx", "-1+cmd|' /C calc'!A0"]
HARMLESS = ["-1", "+2.5", "-1e-3", "-1,5", "-5%", "-", "007", "客户", "a=b", "two\rlines", "<r>x</r>"]


def csv_rows(frame, folder):
    write_table(frame, folder / "out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def sheet_rows(frame, folder):
    write_table(frame, folder / "out.xlsx")
    return pd.read_excel(
        folder / "out.xlsx", engine="calamine", header=None, dtype=object, na_filter=False
    ).values.tolist()


@pytest.mark.parametrize("dtype", ["str", object, "category"])
def test_csv_defuses_formulas_and_nothing_else(tmp_path, dtype):
    frame = pd.DataFrame({"=name": pd.Series([*FORMULAS, *HARMLESS, None], dtype=dtype), "n": -1})
    header, *rows = csv_rows(frame, tmp_path)
    assert header == ["'=name", "n"]
    assert rows == [[text, "-1"] for text in (*(f"'{one}" for one in FORMULAS), *HARMLESS, "")]
    assert frame.iloc[0, 0] == "=1+1"
    assert (tmp_path / "out.csv").read_bytes().startswith(b"\xef\xbb\xbf")


@pytest.mark.parametrize("formula", FORMULAS)
def test_csv_finds_one_formula_among_numbers(tmp_path, formula):
    assert csv_rows(pd.DataFrame({"a": ["-1", formula, "-2.5"]}), tmp_path)[1:] == [["-1"], [f"'{formula}"], ["-2.5"]]


def test_csv_writes_other_kinds_as_pandas_does(tmp_path):
    columns = {
        "single": np.array([0.1, np.nan], np.float32),
        "double": [1 / 3, np.nan],
        "whole": pd.array([2**60, None], "Int64"),
        "day": pd.to_datetime(["2020-01-02", None]),
        "flag": [True, False],
    }
    frame = pd.DataFrame(columns)
    assert csv_rows(frame, tmp_path) == list(csv.reader(frame.to_csv(index=False).splitlines()))


def test_a_long_csv_has_one_header_and_an_empty_one_has_it_too(tmp_path):
    frame = pd.DataFrame(np.zeros((6000, 100), int))
    assert len(csv_rows(frame, tmp_path)) == 6001
    assert len(csv_rows(frame[:0], tmp_path)) == 1


def test_excel_keeps_text_as_typed(tmp_path):
    texts = [*FORMULAS, *HARMLESS, "http://example.com"]
    assert sheet_rows(pd.DataFrame({"=name": texts}), tmp_path) == [[text] for text in ("=name", *texts)]
    with zipfile.ZipFile(tmp_path / "out.xlsx") as archive:
        assert b"<f>" not in archive.read("xl/worksheets/sheet1.xml")


def test_excel_makes_numbers_only_where_nothing_is_lost(tmp_path):
    columns = {
        "typed": ["-1", "2.50", "n/a"],
        "code": ["007", "123", None],
        "card": ["1234567890123456", "1", "2"],
        "single": np.array([0.1, np.nan, np.inf], np.float32),
        "day": pd.to_datetime(["2020-01-02", None, "1850-01-01"]),
        "flag": [True, False, True],
    }
    assert sheet_rows(pd.DataFrame(columns), tmp_path)[1:] == [
        [-1, "007", "1234567890123456", 0.1, datetime(2020, 1, 2), True],
        [2.5, "123", "1", "", "", False],
        ["n/a", "", "2", "inf", "1850-01-01 00:00:00", True],
    ]


@pytest.mark.parametrize(
    ("cells", "name", "message"),
    [
        (np.zeros(1_048_576), "out.xlsx", "1,048,575 rows.*csv"),
        (["x" * 40_000], "out.xlsx", "32,767 characters"),
        ([1], "out.txt", ".csv or .xlsx"),
        ([1], "input.csv", "is an input"),
    ],
    ids=["rows", "cell", "suffix", "input"],
)
def test_a_refusal_leaves_nothing(tmp_path, cells, name, message):
    (source := tmp_path / "input.csv").write_text("kept")
    with pytest.raises(WorkbenchError, match=message):
        write_table(pd.DataFrame({"a": cells}), tmp_path / name, [source])
    assert (list(tmp_path.iterdir()), source.read_text()) == ([source], "kept")
