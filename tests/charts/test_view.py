from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QImage, QTextDocumentFragment, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu, QToolTip

from workbench.charts.names import without_shared_ends
from workbench.charts.pictures import image_grid
from workbench.charts.results import confusion_chart
from workbench.charts.spec import Axis, Band, Bars, Chart, Line, Points, Rule, Whiskers
from workbench.charts.theme import DARK, LIGHT
from workbench.charts.view import ChartView
from workbench.errors import WorkbenchError
from workbench.results import Scores, Target


@pytest.fixture
def view(qtbot):
    qtbot.addWidget(view := ChartView())
    view.resize(460, 320)
    view.show()
    return view


def flat_line(y):
    return Chart("Loss", [Line([0, 5, 10], [y] * 3, "train", "Training")], Axis("Epoch"), Axis("Loss", low=0, high=1))


def matrix(classes):
    counts = np.arange(len(classes) ** 2).reshape(len(classes), -1)
    return confusion_chart(Target("kind", "multiclass", tuple(classes)), Scores({}, confusion=counts))


def spot(view, x, y):
    return QPoint(int(view.frame.across([x])[0]), int(view.frame.down([y])[0]))


def colour_at(view, x, y):
    return view.grab().toImage().pixelColor(spot(view, x, y)).name()


def test_a_chart_of_the_same_shape_is_redrawn_in_place(view):
    view.show_chart(flat_line(0.3))
    items = set(view.scene().items())
    assert colour_at(view, 3, 0.3) == LIGHT.train
    view.show_chart(flat_line(0.7))
    assert set(view.scene().items()) == items
    assert (colour_at(view, 3, 0.3), colour_at(view, 3, 0.7)) == (LIGHT.background, LIGHT.train)
    assert view.accessibleName() == "Loss"


def test_a_theme_recolours_and_none_clears(view):
    view.show_chart(flat_line(0.3))
    view.set_theme(DARK)
    assert colour_at(view, 3, 0.3) == DARK.train
    where = spot(view, 3, 0.3)
    view.show_chart(None)
    assert view.grab().toImage().pixelColor(where).name() == DARK.background


def test_a_chart_given_while_hidden_appears_on_showing(view):
    view.hide()
    view.show_chart(flat_line(0.3))
    view.resize(600, 400)
    view.show()
    assert colour_at(view, 9, 0.3) == LIGHT.train


@pytest.mark.parametrize(
    ("chart", "at", "picked"),
    [
        (matrix("abc"), (2, 1), (1, 2)),
        (Chart("", [Points([1, 2], [1, 5], "train", keys=[40, 41])]), (2, 5), 41),
        (Chart("", [Bars([0, 1], [0, 0], [9, 0], "good", keys=[7, 8])], y=Axis(categories=("a", "b"))), (5, 1), 8),
    ],
)
def test_a_click_picks(view, qtbot, chart, at, picked):
    view.show_chart(chart)
    with qtbot.waitSignal(view.picked, timeout=500) as signal:
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot(view, *at))
    assert signal.args == [picked]


def test_a_click_picks_a_picture(view):
    view.show_chart(chart := image_grid("Digits", np.zeros((3, 8, 8, 1), np.uint8), "abc", np.array([5, 6, 9])))
    assert view.hit(view.frame.tile_boxes(chart.marks[0])[2].center()).key == 9


def test_hovering_reads_out_names_as_typed(view, qtbot):
    view.show_chart(matrix(["<b>bold</b>", "a & b"]))
    qtbot.mouseMove(view.viewport(), spot(view, 1, 0))
    qtbot.waitUntil(lambda: bool(QToolTip.text()), timeout=1000)
    shown = QTextDocumentFragment.fromHtml(QToolTip.text()).toPlainText()
    QToolTip.hideText()
    assert shown == "Actual: <b>bold</b>\nPredicted: a & b\nRows: 1"


def test_hovering_reads_a_line_at_the_nearest_epoch(view):
    view.show_chart(flat_line(0.3))
    assert view.hit(QPointF(spot(view, 6, 0.9))).text == "Epoch: 5\nTraining: 0.3"


def test_the_wheel_is_left_to_the_page(view):
    view.show_chart(flat_line(0.3))
    at, nothing = QPointF(200, 150), (Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier)
    wheel = QWheelEvent(at, at, QPoint(), QPoint(0, 120), *nothing, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(view.viewport(), wheel)
    assert not wheel.isAccepted()


def test_the_menu_copies(view):
    view.show_chart(flat_line(0.3))
    QApplication.sendEvent(
        view.viewport(), QContextMenuEvent(QContextMenuEvent.Reason.Mouse, QPoint(9, 9), QPoint(9, 9))
    )
    menu = view.findChild(QMenu)
    assert [action.text() for action in menu.actions()] == ["Copy", "Save as…"]
    menu.actions()[0].trigger()
    menu.close()
    assert QGuiApplication.clipboard().image().width() == 920
    QGuiApplication.clipboard().clear()


def test_saving(view, tmp_path):
    view.show_chart(matrix(["<script>", "客户"]))
    view.save(tmp_path / "chart.svg")
    assert {"<script>", "客户"} <= {
        text.strip() for text in ElementTree.parse(tmp_path / "chart.svg").getroot().itertext()
    }
    view.show_chart(flat_line(0.3))
    view.save(tmp_path / "chart.png")
    assert QImage(str(tmp_path / "chart.png")).pixelColor(spot(view, 3, 0.3) * 2).name() == LIGHT.train
    for bad in ("chart.bmp", "nowhere/chart.png"):
        with pytest.raises(WorkbenchError):
            view.save(tmp_path / bad)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("y", [[], [np.nan] * 3, [0, np.inf, -1], [1e-300, 1, 1e299]])
def test_wild_values_are_drawn_without_complaint(view, y, log):
    x = np.arange(len(y))
    marks = [
        Band(x, y, y, "train"),
        Line(x, y, 0, "a"),
        Points(x, y, 1),
        Whiskers(x, y, y, horizontal=False),
        Rule(1, "b"),
    ]
    view.show_chart(Chart("Wild", marks, y=Axis(log=log)))
    view.hit(view.frame.plot.center())
    assert view.image().pixelColor(1, 1).name() == LIGHT.background


@pytest.mark.parametrize("size", [2, 26, 200])
def test_long_class_names_leave_room_for_the_matrix(view, size):
    view.show_chart(matrix([f"{'a very long name ' * 8}{at}" for at in range(size)]))
    assert view.frame.plot.width() > 0.45 * view.width()
    assert view.frame.plot.height() > 0.45 * view.height()


@pytest.mark.parametrize(
    ("names", "short"),
    [
        (["Dispute over line A (open)", "Dispute over line B2 (open)"], ["…A…", "…B2…"]),
        (["sensor_reading_1", "sensor_reading_12"], ["…1", "…12"]),
        (["very high", "very high risk"], ["…high", "…high risk"]),
        (["a cat", "a dog", ""], ["a cat", "a dog", ""]),
    ],
)
def test_shared_ends_are_dropped_by_whole_words(names, short):
    assert without_shared_ends(names) == short


def test_names_that_differ_only_in_the_middle_stay_apart_on_both_axes(view):
    view.show_chart(matrix([f"Billing dispute about line {one} of the standard contract" for one in "ABCDE"]))
    assert [text for _, text in view.frame._x_ticks] == [f"…{one}…" for one in "ABCDE"]
    assert [texts for _, texts in view.frame._y_ticks] == [[f"…{one}…"] for one in "ABCDE"]
    assert "Billing dispute about line B" in view.hit(QPointF(spot(view, 1, 1))).text


@pytest.mark.parametrize("width", [460, 700, 950])
def test_the_labels_of_a_log_axis_keep_apart(view, width):
    view.resize(width, 320)
    view.show_chart(Chart("Curve", [Line([0, 1e-5, 1], [1, 2, 3], "train")], Axis("L2", log=True), Axis("Error")))
    view.grab()
    frame = view.frame
    places, texts = zip(*sorted(frame._x_ticks), strict=True)
    centres, halves = frame._across(np.array(places)), np.array([frame.width_of(text) / 2 for text in texts])
    assert len(texts) > 3
    assert np.all(np.diff(centres) - halves[1:] - halves[:-1] > frame.line / 2)
