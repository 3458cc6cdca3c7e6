"""Small files with their right answers. In the inputs, " / " separates lines."""

import gzip
import sys
import zipfile
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xlsxwriter

from workbench.data.reading import body, decoding, from_frame, limits, read_cells, read_table, retype
from workbench.errors import WorkbenchError
from workbench.settings import Settings


@pytest.fixture
def read(tmp_path):
    def read(text, like=None, without=None, written_as="utf-8", **settings):
        path = tmp_path / "数据.csv"
        path.write_bytes(text if isinstance(text, bytes) else (text.replace(" / ", "\n") + "\n").encode(written_as))
        return read_table(path, Settings(**settings), like, without=without)

    return read


def values(table):
    return {name: [None if pd.isna(one) else one for one in column] for name, column in table.frame.items()}


def finding(table, code):
    (found,) = [one for one in table.findings if one.code == code]
    return found


def typed_cells(table):
    return read_cells(Path(table.origin), table)


def column_of(read, cells, **settings):
    return read("x\ty / " + " / ".join(f"{cell}\t{row}" for row, cell in enumerate(cells)), **settings)


PEOPLE = {"name": ["Ann", "Bob", "Cy"], "age": [31, 45, 27], "pay": [900.5, 700, 810]}
ROWS = "Ann,31,900.5 / Bob,45,700 / Cy,27,810"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"name,age,pay / {ROWS}", set()),
        ("name;age;pay / Ann;31;900,5 / Bob;45;700 / Cy;27;810", set()),
        (' name , age,pay /  "Ann", 31 ,900.5 / Bob ,45, 700 / Cy,27,810', set()),
        ("name  age    pay / Ann    31  900.5 / Bob    45    700 / Cy     27    810", set()),
        ("name,age,pay\rAnn,31,900.5\rBob,45,700\rCy,27,810", set()),
        ("name,age,pay / Ann,31,900.5, / Bob,45,700, / Cy,27,810,", {"empty_columns"}),
        (",name,,age,pay / ,Ann,,31,900.5 / ,Bob,,45,700 / ,Cy,,27,810", {"empty_columns"}),
        ("sep=| / name|age|pay / Ann|31|900.5 / Bob|45|700 / Cy|27|810", {"lines_above"}),
        (f"Staff, by pay /  / name,age,pay / {ROWS}", {"lines_above"}),
        (f"Staff list,, / Year:,2021, / ,, / name,age,pay / {ROWS}", {"lines_above"}),
        (f"Source,HR / Year,2021 / name,age,pay / {ROWS}", {"lines_above"}),
        (f'# from "HR, in May, 2021, by hand / name,age,pay / {ROWS}', {"lines_above"}),
        ("Our staff as of May / name age pay / Ann 31 900.5 / Bob 45 700 / Cy 27 810", {"lines_above"}),
        (f",X1,X2 / name,age,pay / {ROWS}", {"lines_above"}),
        (f"name,age,pay / ----,---,--- / {ROWS}", {"units_row"}),
        ("name,age,pay / Ann,31,900.5 / Bob,45,700 / Subtotal,76,1600.5 / Cy,27,810", {"totals_row"}),
        (f"name,age,pay / -,-,- / {ROWS}", {"units_row"}),
        (f"name,age,pay / Who,How old,What pay / text,years,EUR / {ROWS}", {"units_row"}),
        ('"name,""age"",pay" / "Ann,31,900.5" / "Bob,45,700" / "Cy,27,810"', set()),
        ("name,age,pay;; / Ann,31,900.5;; / Bob,45,700;; / Cy,27,810;;", set()),
        ("name\tage\tpay / Ann\t31\t900.5 / Bob\t\t45\t700 / Cy\t27\t810", set()),
        (f"name,age,pay / {ROWS} / ------------", {"comment_rows"}),
        (
            "name,age,pay / Ann,31,900.5 / Second half / name,age,pay / Bob,45,700 / Cy,27,810",
            {"comment_rows", "repeated_header"},
        ),
        (f"# name,age,pay / {ROWS}", set()),
        (f"name,age,pay / ,years,EUR / {ROWS}", {"units_row"}),
        (f"name,age,pay / {ROWS} / Total,103,2410.5", {"totals_row"}),
        (f"name,age,pay / {ROWS} /  / Source: HR, 2021", {"empty_rows", "lines_below"}),
        (f"name,age,pay / {ROWS} / (3 rows)", {"lines_below"}),
        ("name,age,pay / Ann,31,900.5 /  / ,, / Bob,45,700 / Cy,27,810", {"empty_rows"}),
        ("name,age,pay / Ann,31,900.5 / # a, b, c, d / Bob,45,700 / Cy,27,810", {"comment_rows"}),
        ("name,age,pay / Ann,31,900.5 / name,age,pay / Bob,45,700 / Cy,27,810", {"repeated_header"}),
    ],
)
def test_layouts_give_the_same_table_and_say_what_was_left_out(read, text, said):
    table = read(text)
    assert values(table) == PEOPLE
    assert {one.code for one in table.findings} == said
    assert values(read(text, **table.layout)) == PEOPLE
    assert typed_cells(table)["age"].str.strip().tolist() == ["31", "45", "27"]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("w,w,w_1,y / 1,2,3,a / 4,5,6,b", ["w", "w_2", "w_1", "y"], 2),
        (",x,y / 0,5,a / 1,6,b", ["column_1", "x", "y"], 2),
        (",x / 0,5.5 / 1,6.5", ["column_1", "x"], 2),
        ("x y / r1 5 a / r2 6 b", ["column_1", "x", "y"], 2),
        ("#,x,y / 1,5,a / 2,6,b", ["#", "x", "y"], 2),
        ("1,2,3 / 4,5,6", ["column_1", "column_2", "column_3"], 2),
        ("1,5;2,5 / 3,5;4,5", ["column_1", "column_2"], 2),
        ("5,,,,a / 1,2,3,4,b / 6,7,8,9,a", [f"column_{n}" for n in range(1, 6)], 3),
        ("red,big,yes / red,small,no / blue,big,no / blue,small,yes", ["column_1", "column_2", "column_3"], 4),
        ("colour,size / red,big / red,small / blue,big / blue,small", ["colour", "size"], 4),
        ("country,2019,2020 / Peru,5.5,6 / Chad,7,3", ["country", "2019", "2020"], 2),
        ("0,1,2 / 0.5,0.1,1 / 0.7,0.9,0", ["0", "1", "2"], 2),
        ("place,1/22/20,1/23/20 / Peru,5,6 / Chad,7,3", ["place", "1/22/20", "1/23/20"], 2),
        (
            "id,Sales,,Cost, / ,Q1,Q2,Q1,Q2 / a,1,2,3,4 / b,5,6,7,8",
            ["id", "Sales Q1", "Sales Q2", "Cost Q1", "Cost Q2"],
            2,
        ),
        ("home town   age / New York    31 / Rio         45 / Los Angeles  27", ["home town", "age"], 3),
        ('text\ty / "Hi there\t1 / fine\t0 / so "so"\t1 / ok\t0', ["text", "y"], 4),
        ('note,y / "one\ntwo, three",1 / four,0', ["note", "y"], 2),
        ('id,note,y / 1,"a, b, c\nd, e",0 / 2,"f, g,\nh, i",1', ["id", "note", "y"], 2),
        ('note,y / "a \\"b, c\\" d",0 / e,1', ["note", "y"], 2),
        ("a,b,c,d / SKY,1,2,3,4 / SKY,5,6,7,9", ["column_1", "a", "b", "c", "d"], 2),
        ("area,item,n / North,a,1 / North,b,2 / North Total,,3 / South,a,4", ["area", "item", "n"], 3),
        ("id,x / 1,5 / 2,7 / 3,6 / 4,6 / Mean,6 / Max,7", ["id", "x"], 4),
        ("name,x / Ann,5 / Bob,7 / Max,7", ["name", "x"], 3),
        ("-,-,- / -,-,- / +,-,- / +,+,- / -,+,- / +,-,+", ["column_1", "column_2", "column_3"], 6),
        ("name,age / Ann,unclear / Bob,3 / Cy,4 / Di,5 / Ed,6", ["name", "age"], 5),
        ("brand,price / Total,3 / Shell,4 / Total,5", ["brand", "price"], 3),
        ("name,age,pay / Ann,1,2 / Bob,3,4 / Cy,,", ["name", "age", "pay"], 3),
    ],
)
def test_names_and_rows(read, text, names, rows):
    table = read(text)
    assert (list(table.frame), len(table.frame)) == (names, rows)


def test_renaming_is_said_and_a_guessed_header_can_be_flipped(read):
    assert "w_2" in finding(read("w,w,w_1,y / 1,2,3,a"), "columns_renamed").message
    text = "10,20 / 4,5 / 7,3"
    assert list(read(text, **finding(read(text), "no_header").remedy).frame) == ["10", "20"]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "NA", "?", " ", "#DIV/0!", "2"], [1, None, None, None, None, 2]),
        (["1,234.50", "12", "1,000,000"], [1234.5, 12, 1e6]),
        (["1.234,50", "1.000", "0,5"], [1234.5, 1000, 0.5]),
        (["1\u202f234,5", "1'000"], [1234.5, 1000]),
        (["$1,200.00", "($35.10)", "-$4", "5-", "−6"], [1200, -35.1, -4, -5, -6]),
        (["$5.25", "$ -"], [5.25, 0]),
        ([f"{n}.5 kg" for n in range(12)], [n + 0.5 for n in range(12)]),
        (["36 months", "60 months"], ["36 months", "60 months"]),
        ([f"{n}:30" for n in range(60)], [n + 0.5 for n in range(60)]),
        ([*"12345", *(f"{n}.350" for n in range(1, 6))], [*range(1, 6), *range(1350, 6000, 1000)]),
        (["yes", "Yes.", "yes", "etc."], ["yes", "yes", "yes", "etc."]),
        (["20210403T101500", "Sat Apr  3 10:15:00 PDT 2021"], [datetime(2021, 4, 3, 10, 15)] * 2),
        (["3rd Sept 2021", "Sep. 3, 2021, 9:05 AM"], [datetime(2021, 9, 3), datetime(2021, 9, 3, 9, 5)]),
        (["45%", "7.5 %"], [45, 7.5]),
        (["１２", "1e3", "inf"], [12, 1000, None]),
        (["007", "07", "7"], ["007", "07", "7"]),
        (["9007199254740993", "", "9007199254740992"], ["9007199254740993", None, "9007199254740992"]),
        (["0", "1", "3+", "2", "3+", "0"], ["0", "1", "3+", "2", "3+", "0"]),
        (["NA", "None", "?", "EU"], ["NA", "None", None, "EU"]),
        (["Yes", "yes ", "no", "Yes", "ＹＥＳ"], ["Yes", "Yes", "no", "Yes", "Yes"]),
        (["cafe\u0301", "café", "a\xa0b", "a b"], ["café", "café", "a b", "a b"]),
        (["a", "A", "b"], ["a", "A", "b"]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["xK9a", "xk9A", "pQ2z", "mN4b"], ["xK9a", "xk9A", "pQ2z", "mN4b"]),
        (["03/04/2021", "25/04/2021"], [datetime(2021, 4, 3), datetime(2021, 4, 25)]),
        (["03/04/21 1:30 PM", "04/25/21"], [datetime(2021, 3, 4, 13, 30), datetime(2021, 4, 25)]),
        (["3 Apr 2021", "April 5, 2021", "2021年4月6日"], [datetime(2021, 4, day) for day in (3, 5, 6)]),
        (["2021-04-03T10:00:00+02:00", "2021-04-03 11:00:00Z"], [datetime(2021, 4, 3, hour) for hour in (10, 11)]),
    ],
)
def test_cells(read, cells, expected):
    assert values(column_of(read, cells))["x"] == expected


@pytest.mark.parametrize(
    ("cells", "code", "guess", "flipped"),
    [
        (["03/04/2021", "05/04/2021"], "ambiguous_dates", datetime(2021, 4, 3), datetime(2021, 3, 4)),
        (["1,234", "5,678"], "ambiguous_decimal", 1234, 1.234),
        (["007", "12"], "codes_kept", "007", 7),
        (["oops", "1", "2", "3", "4"], "unreadable_cells", None, "oops"),
    ],
)
def test_a_guess_is_said_and_its_remedy_flips_it(read, cells, code, guess, flipped):
    table = column_of(read, cells)
    assert values(table)["x"][0] == guess
    assert values(column_of(read, cells, **finding(table, code).remedy))["x"][0] == flipped


@pytest.mark.parametrize("day", [44289, 20210403])
def test_day_numbers_are_dates_only_under_the_name_of_one(read, day):
    table = read(f"SaleDate,steps_per_day,month / {day},{day},04 / ,{day},11")
    assert values(table) == {"SaleDate": [datetime(2021, 4, 3), None], "steps_per_day": [day] * 2, "month": [4, 11]}
    assert values(retype(table, finding(table, "numbers_as_dates").remedy["kinds"]))["SaleDate"][0] == 44289


def test_recent_day_numbers_under_another_name_are_offered_as_dates(read):
    table = read(" / ".join(["placed,pay", *(f"{44289 + day},{20_000 + 3000 * day}" for day in range(12))]))
    offer = finding(table, "maybe_dates")
    assert [one.columns for one in table.findings] == [("placed",)]
    assert values(table)["placed"][0] == 44289
    assert values(retype(table, offer.remedy["kinds"]))["placed"][0] == datetime(2021, 4, 3)


def test_a_later_file_with_other_units_or_thousands_is_warned_of(read):
    like = read("net_pay,fee / 1200,$1.5 / 900,$2")
    table = read("Net Pay,fee / 1.250,€3", like=like)
    assert values(table) == {"net_pay": [1250], "fee": [3]}
    assert {"ambiguous_decimal", "unit_differs"} <= {one.code for one in table.findings}


@pytest.mark.parametrize("stray", ["", '5" disk'])
def test_a_file_in_many_pieces_reads_as_in_one(read, monkeypatch, stray):
    rows = [f'{row},{row if row < 25 else row + 0.5},"a\nb",{"07" if row == 28 else 7}' for row in range(30)]
    text = "\n".join(["n,x,note,code", f"0,0,{stray},7", *rows, "", ""])
    whole = read(text)
    for module, name in ((decoding, "BLOCK"), (body, "_PIECE"), (body, "_PIECE_PER_COLUMN")):
        monkeypatch.setattr(module, name, 10)
    monkeypatch.setattr("workbench.data.reading.text.SAMPLE_LINES", 20)
    pieces = read(text)
    assert (values(pieces), pieces.findings) == (values(whole), whole.findings)
    assert typed_cells(pieces)["code"].tolist() == values(whole)["code"]


def test_missing_markers(read):
    assert values(read("mass,sex / 3,NA / NA,f / 4,None"))["sex"] == [None, "f", "None"]
    assert values(read("mass,sex / -999.0,x / 4,f", missing="-999,x")) == {"mass": [None, 4], "sex": [None, "f"]}


@pytest.mark.parametrize(
    ("last", "column", "expected"),
    [
        ("007,1.5,NA,01/02/2021", "code", "007"),
        ("9007199254740993,1.5,NA,01/02/2021", "code", "9007199254740993"),
        ('7,"1,200.5",NA,01/02/2021', "size", 1200.5),
        ("7,oops,NA,01/02/2021", "size", None),
        ("7,NA,NA,01/02/2021", "region", None),
        ("7,,NA,01/02/2021", "region", "NA"),
        ("7,1.5,NA,01/25/2021", "day", datetime(2021, 1, 25)),
    ],
)
def test_a_late_row_overrules_the_first_ones(read, last, column, expected):
    rows = "".join(f"{row},{row}.5,EU,01/02/2021\n" for row in range(1500))
    assert values(read(f"code,size,region,day\n{rows}{last}"))[column][-1] == expected


def test_rows_that_do_not_fit_name_their_line(read):
    rows = "1,2,3\n" * 1500
    with pytest.raises(WorkbenchError, match=r"Line 1,504 .* 4 cells"):
        read(f"Title\na,b,c\n{rows}1,2\n1,2,3,4\n{rows}")
    assert "line 3" in finding(read("a,b,c / 1,2,3 / 4,5 / 6,7,8"), "short_rows").message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"\n \n", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"a\n1\n2\n", "one column"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "picture"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
        (b"PK\x03\x04broken", "damaged"),
        (gzip.compress(b"a,b\n1,2\n" * 99, mtime=0)[:-12], "cut short"),
        (b'a,b\n1,"x,y"\n2,"open\n3,z\n', "Line 3 .* quote"),
        (b"a b c\n1 2 3\n4 6\n7 8 9\n1 2 3\n", "Line 3 .* too few"),
    ],
)
def test_refusals_name_the_cause(read, content, cause):
    with pytest.raises(WorkbenchError, match=cause):
        read(content)


def test_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "HARMLESS_BYTES", 10_000)
    with pytest.raises(WorkbenchError, match="unpacks to more"):
        read(gzip.compress(b"0,0\n" * 500_000))
    monkeypatch.setattr(limits, "MAX_CELLS", 10)
    with pytest.raises(WorkbenchError, match="limit is 10 cells"):
        read(f"name,age,pay / {ROWS}")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gbk"])
def test_encodings(read, encoding):
    table = read("姓名,城市,年龄 / 张三,北京,31 / 李四,上海,45", written_as=encoding)
    assert values(table)["城市"] == ["北京", "上海"]


def test_an_accent_far_down_decides_the_encoding_and_a_wrong_one_is_refused(read):
    text = "city,y\n" + "Paris,1\n" * 100_000 + "Zürich,0"
    assert read(text).frame["city"].iloc[-1] == "Zürich"
    with pytest.raises(WorkbenchError, match="can't be read as ascii"):
        read(text, encoding="ascii")


TRAINING = "code;day;pay;sex;y / 007;04/25/2021;1.200,5;NA;a / 7;04/26/2021;NA;Male;b / 8;04/27/2021;3,5;Female;a"
LATER = {"code": ["7"], "day": [datetime(2021, 3, 4)], "pay": [1200], "sex": ["Male"]}


@pytest.mark.parametrize(
    "text", [" CODE ;Day;pay;sex / 7;03/04/2021;1.200;male", "7;03/04/2021;1.200;MALE", "7.0\t2021-03-04\t1200\tMale"]
)
def test_one_row_reads_as_it_would_in_the_training_file(read, text):
    assert values(read(text, like=read(TRAINING), without="y")) == LATER


def test_later_files_may_have_one_column_gaps_and_other_columns(read):
    like = read(TRAINING)
    assert values(read("pay / 1,5 / 2,5", like=like)) == {"pay": [1.5, 2.5]}
    table = read("sex,pay,day,extra / NA,oops,,5", like=like)
    assert values(table) == {"sex": [None], "pay": [None], "day": [None], "extra": [5]}
    assert table.kinds == {"sex": "category", "pay": "number", "day": "date", "extra": "number"}


def test_cells_are_given_back_as_typed(read):
    cells = typed_cells(read("Title / code;pay;y / 007;1,50;NA /  / 7;NA;b / Total;1,50;"))
    assert cells.to_dict("list") == {"code": ["007", "7"], "pay": ["1,50", "NA"], "y": ["NA", "b"]}


def test_retype(read):
    table = read("n,code,day,word / 3,007,20210403,a / ,12,20210404,b")
    changed = retype(table, {"n": "category", "2": "number", "DAY": "date"})
    assert [column[0] for column in values(changed).values()] == ["3", 7, datetime(2021, 4, 3), "a"]
    assert (table.kinds["n"], table.frame["n"].dtype) == ("number", float)
    for kinds in ({"word": "number"}, {"n": "date"}, {"absent": "text"}):
        with pytest.raises(WorkbenchError) as refusal:
            retype(table, kinds)
        assert refusal.value.setting == "kinds"


def test_data_frames():
    frame = pd.DataFrame(
        {
            0: [True, False],
            "count": pd.array([1, None], "Int64"),
            "when": pd.to_datetime(["2021-04-03 10:00", None]).tz_localize("Asia/Tokyo"),
            "mixed": [1.234, "2,5"],
            "grade": pd.Categorical([2, 1], [1, 2, 3]),
            "id": [2**62 + 1, 5],
            "ratio": [np.inf, 0.5],
        }
    ).set_axis(["x", "x"])
    before = frame.copy()
    table = from_frame(frame, Settings())
    assert values(table) == {
        "0": ["True", "False"],
        "count": [1, None],
        "when": [datetime(2021, 4, 3, 10), None],
        "mixed": [1.234, 2.5],
        "grade": [2, 1],
        "id": [str(2**62 + 1), "5"],
        "ratio": [None, 0.5],
    }
    pd.testing.assert_frame_equal(frame, before)


def test_workbooks(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.dat", {"default_date_format": "dd/mm/yyyy"}) as book:
        book.add_worksheet("About").write_column(0, 0, ["Some notes"] * 30)
        sheet = book.add_worksheet("Data")
        rows = [["Staff"], [], ["code", "day", 2020], ["007", date(2021, 4, 3), 1.5], [7, "25/04/2021", "2"]]
        for number, row in enumerate(rows):
            sheet.write_row(number + 1, 1, row)
    table = read_table(path, Settings())
    assert values(table) == {
        "code": ["007", "7"],
        "day": [datetime(2021, 4, 3), datetime(2021, 4, 25)],
        "2020": [1.5, 2],
    }
    assert (table.sheets, table.layout["sheet"]) == (("About", "Data"), "Data")
    assert read_cells(path, table)["code"].tolist() == ["007", 7]
    with pytest.raises(WorkbenchError, match="It has About and Data"):
        read_table(path, Settings(sheet="Other"))


def test_a_cell_merged_downwards_fills_its_rows(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["region", None, None, "South"])
        sheet.write_column("B1", ["sales", 1, 2, 3])
        sheet.merge_range("A2:A3", "North")
    assert values(read_table(path, Settings()))["region"] == ["North", "North", "South"]


def test_open_document(tmp_path):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    lines = f"name,age,pay / {ROWS}".split(" / ")
    rows = "".join(f"<table:table-row>{''.join(map(cell, line.split(',')))}</table:table-row>" for line in lines)
    with zipfile.ZipFile(path := tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr("content.xml", f'<table:table table:name="Staff">{rows}</table:table>')
    assert values(read_table(path, Settings())) == PEOPLE


def test_a_far_off_cell_is_refused_before_the_sheet_is_loaded(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("CV600000", 1)
    with pytest.raises(WorkbenchError, match=r"A sheet of .* limit"):
        read_table(path, Settings())


def test_parquet(tmp_path):
    pytest.importorskip("pyarrow")
    pd.DataFrame(PEOPLE).set_index("name").to_parquet(path := tmp_path / "people.parquet")
    table = read_table(path, Settings())
    assert values(table) == read_cells(path, table).to_dict("list") == PEOPLE


def test_parquet_without_pyarrow_says_what_to_install(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(WorkbenchError, match="needs pyarrow"):
        read(b"PAR1\x15\x04")


def test_codes_that_repeat_over_many_rows_stay_as_typed(tmp_path):
    (path := tmp_path / "codes.csv").write_text("code,flag,y\n" + "007,TRUE,1\n07,false,2\n7,TRUE,3\n" * 100)
    frame = read_table(path, Settings()).frame
    assert (list(frame.code[:3]), list(frame.flag[:2])) == (["007", "07", "7"], ["TRUE", "false"])
