import csv
import gzip
import io
from contextlib import suppress
from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.data.reading import read_cells, read_table
from workbench.data.reading.numbers import parse_number, parse_numbers
from workbench.errors import WorkbenchError
from workbench.settings import Settings

WORDS = ["red", "New York", "Smith, Bob", 'a "b" c', "x;y", "p|q", "北京", "Zoë", "two\nlines"]
CELLS = {
    "whole": st.integers(-(10**7), 10**7),
    "fraction": st.integers(-(10**8), 10**8).map(lambda cents: cents / 100),
    "word": st.sampled_from(WORDS),
    # Days past the 12th, so that the order is never in doubt.
    "day": st.builds(date, st.integers(1990, 2030), st.integers(1, 12), st.integers(13, 28)),
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "table.txt"


@st.composite
def tables(draw):
    rows = draw(st.integers(3, 12))
    sorts = ["fraction", *draw(st.lists(st.sampled_from(list(CELLS)), min_size=1, max_size=5))]
    columns = [draw(st.lists(CELLS[sort], min_size=rows, max_size=rows)) for sort in sorts]
    for column in columns[1:]:
        if draw(st.booleans()):
            column[draw(st.integers(0, rows - 1))] = None
    return columns


@st.composite
def dialects(draw):
    options = {
        "delimiter": ",;\t|",
        "marks": [",.", ".,", " ,"],
        "grouping": ["", ","],
        "days": ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y"],
        "quoting": [csv.QUOTE_MINIMAL, csv.QUOTE_ALL],
        "line_end": ["\n", "\r\n"],
        "encoding": ["utf-8", "utf-8-sig", "utf-16"],
        "title": ["", "Export of May\n\n", "# a comment\n"],
        "header": [True, False],
        "trailing": [[], [""]],
        "pack": [bytes, gzip.compress],
    }
    return {name: draw(st.sampled_from(choices)) for name, choices in options.items()}


def spell(value, dialect):
    if isinstance(value, int | float):
        figure = format(value, dialect["grouping"] + (".2f" if isinstance(value, float) else ""))
        return figure.translate(str.maketrans(",.", dialect["marks"]))
    return value.strftime(dialect["days"]) if isinstance(value, date) else value or ""


@settings(max_examples=120)
@given(tables(), dialects())
def test_any_table_in_any_dialect_comes_back(path, columns, dialect):
    names = [f"{'field ' if dialect['header'] else 'column_'}{number + 1}" for number in range(len(columns))]
    rows = [[spell(value, dialect) for value in row] for row in zip(*columns, strict=True)]
    text = io.StringIO()
    writer = csv.writer(
        text, delimiter=dialect["delimiter"], quoting=dialect["quoting"], lineterminator=dialect["line_end"]
    )
    writer.writerows(row + dialect["trailing"] for row in [names] * dialect["header"] + rows)
    path.write_bytes(dialect["pack"]((dialect["title"] + text.getvalue()).encode(dialect["encoding"])))

    table = read_table(path, Settings())

    assert list(table.frame) == names
    for name, column in zip(names, columns, strict=True):
        expected = [pd.Timestamp(value) if isinstance(value, date) else value for value in column]
        assert [None if pd.isna(value) else value for value in table.frame[name]] == expected
    assert read_cells(path, table).to_numpy().tolist() == rows


FIGURES = [*"0019,,..-() $%e\n", "123", "000", "Rs. ", "EUR ", "１", "€", "inf"]


@settings(max_examples=60)
@given(st.lists(st.lists(st.sampled_from(FIGURES), max_size=6).map("".join), min_size=20, max_size=20))
def test_many_figures_are_parsed_as_each_is_alone(texts):
    for decimal in ("point", "comma"):
        np.testing.assert_array_equal(
            parse_numbers(texts * 10, decimal)[:20], [parse_number(one, decimal) for one in texts]
        )


PIECES = [*',,;\t|"  \n\n\n\r#-.(%\0é', "1", "2.5", "007", "1,5", "1e999", "a", "NA", "Total", "3/4/2021", "2021-13-01"]


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=40).map(lambda pieces: "".join(pieces).encode()) | st.binary())
def test_any_bytes_give_a_table_or_a_message(path, content):
    path.write_bytes(content)
    with suppress(WorkbenchError):
        table = read_table(path, Settings())
        assert list(table.kinds) == list(table.frame)
        read_table(path, Settings(), like=table)
