import pandas as pd
import pytest
from PySide6.QtCore import QPoint

from tests.ui.driver import LEFT
from workbench.report import blocks
from workbench.results import Target
from workbench.ui.tabs.answers import answers_first
from workbench.ui.widgets.blocks import BlocksView
from workbench.ui.widgets.table_models import Column, _holds_numbers, _order
from workbench.ui.widgets.tables import Table


def first_row(frame, target):
    shown = answers_first(pd.DataFrame(frame, index=[0]), target)
    return [(name, shown.formats.get(at, str)(shown.frame.iloc[0, at])) for at, name in enumerate(shown.frame)]


def test_many_classes_show_the_confidence_even_beside_a_column_of_that_name():
    shares = {"probability_a": 0.1, "probability_b": 0.654321, "probability_c": 0.245679}
    found = first_row({"confidence": 7, "y": "a", "prediction": "b", **shares}, Target("y", "multiclass", tuple("abc")))
    assert found[:4] == [("y", "a"), ("prediction", "b"), ("confidence", "65.4%"), ("confidence", "7")]


def test_two_classes_show_the_positive_probability_and_a_number_is_rounded():
    frame = {"x": 1, "prediction": "no", "probability_no": 0.9, "probability_yes": 0.1}
    assert first_row(frame, Target("y", "binary", ("no", "yes"), 1))[1] == ("probability_yes", "10.0%")
    assert first_row({"x": 1, "prediction": 2979.054177}, Target("y", "regression"))[0] == ("prediction", "2,979")
    shown = answers_first(pd.DataFrame({"prediction": [1540.61, 1767.0, 972.37]}), Target("y", "regression"))
    assert list(map(shown.formats[0], shown.frame["prediction"])) == ["1,540.6", "1,767.0", "972.4"]


def test_a_click_on_a_heading_sorts_then_reverses_then_restores(qtbot):
    qtbot.addWidget(table := Table("Numbers"))
    table.fill([Column("Number", str)], [2, 3, 1])
    table.show()
    header = table.horizontalHeader()
    for expected in ([1, 2, 3], [3, 2, 1], [2, 3, 1]):
        qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(15, header.height() // 2))
        assert list(table.rows.records) == expected


def test_only_prose_is_cut_at_its_end_even_in_a_reused_table(qtbot):
    qtbot.addWidget(table := Table("Changes"))
    for is_prose in (True, False):
        table.fill([Column("Change", str, is_prose=is_prose)], ["L2 0.001; Dropout 0.1"])
        assert bool(table.itemDelegateForColumn(0)) == is_prose


def test_numbers_held_as_text_line_up_as_numbers():
    columns = ["-5.2", None, "1e3"], ["7", "x"], ["01/12/2017"]
    assert [_holds_numbers(pd.array(cells, dtype="str")) for cells in columns] == [True, False, False]


@pytest.mark.parametrize("kind", [object, "str", "category"])
def test_numbers_held_as_text_sort_as_numbers(kind):
    assert list(_order(pd.Series(["10", None, "9", "-1.5"], dtype=kind), True)) == [3, 2, 0, 1]
    assert list(_order(pd.Series(["b", "10", "a"], dtype=kind), True)) == [1, 2, 0]


def test_long_names_give_way_to_the_figures_beside_them(qtbot):
    qtbot.addWidget(view := BlocksView())
    columns = [blocks.Column("Class"), blocks.Column("Recall", numeric=True)]
    view.show_blocks([blocks.Table(columns, [("a long name " * 9, 0.123456)])])
    view.setFixedWidth(260)
    view.show()
    table = view.findChild(Table)
    assert table.horizontalHeader().length() <= table.viewport().width()
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance("0.123456")
