import math
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QPointF, QRectF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QGraphicsScene

from planner.gui.charts.images import chart_svg
from planner.gui.charts.layout import lay_out
from planner.gui.charts.scene import ChartItems
from planner.gui.charts.styles import ChartStyle, face
from planner.gui.charts.view import ChartView
from planner.report.charts.kinds import Axis, Bars, BarSeries, Box, Curve, Diagram, Plot, Rule
from planner.report.charts.palette import Hue
from tests.sample_charts import AWKWARD, SAMPLES


@pytest.fixture
def view(qtbot):
    qtbot.addWidget(view := ChartView())
    view.resize(600, 360)
    view.show()
    return view


def tick_figures(drawing):
    """Where pyqtgraph's axes write them."""
    scene, image = QGraphicsScene(), QImage(8, 8, QImage.Format.Format_RGB32)
    (items := ChartItems(scene)).show_drawing(drawing)
    with QPainter(image) as painter:
        written = [
            SimpleNamespace(text=text, area=axis.mapRectToScene(area))
            for box in items.boxes.items
            for axis in box.axes
            for area, _, text in axis.generateDrawSpecs(painter)[2]
            if text
        ]
    scene.clear()
    wanted = [text for graph in drawing.graphs for ticks in graph.ticks for _, text in ticks if text]
    assert [each.text for each in written] == wanted
    return written


def tick_at(drawing, text, *, across=True):
    (graph,) = drawing.graphs
    share = next(share for share, figure in graph.ticks[not across] if figure == text)
    return graph.left_of(share) if across else graph.top_of(share)


def middle_of(drawing, text):
    return next(each.area.center() for each in drawing.texts if each.text == text)


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(("width", "height", "scale"), [(380, 220, 1), (700, 400, 1.2), (1920, 900, 2.6)])
def test_no_text_is_clipped_or_covers_other_text(name, width, height, scale):
    drawing = lay_out(SAMPLES[name], "USD", width, height, ChartStyle(scale=scale))
    texts = [*drawing.texts, *(entry for row in drawing.legend_rows for entry in row), *tick_figures(drawing)]
    assert [text.text for text in texts if not QRectF(0, 0, width, height).contains(text.area)] == []
    inks = [(text.text, text.area.adjusted(1, 2 * scale, -1, -2 * scale)) for text in texts]
    assert [(first, second) for (first, a), (second, b) in combinations(inks, 2) if a.intersects(b)] == []


def test_points_land_on_their_log_ticks():
    plot = Plot("", "", Axis("", log=True), Axis("", log=True), [Curve("", [1, 10, 100], [1000, 1e4, 3e4], Hue.BLUE)])
    drawing = lay_out(plot, "USD", 600, 400, ChartStyle())
    x, y, _ = drawing.point_tips[1]
    assert (x, y) == pytest.approx((tick_at(drawing, "10"), tick_at(drawing, "10,000", across=False)))
    figures = {each.text: each.area.center() for each in tick_figures(drawing)}
    assert (x, y) == pytest.approx((figures["10"].x(), figures["10,000"].y()), abs=1)


def test_each_end_of_a_tornado_has_its_own_figure():
    bars = Bars("", "", ["a"], Axis(""), [BarSeries("low", [-37], Hue.BLUE), BarSeries("high", [53], Hue.RED)])
    drawing = lay_out(bars, "USD", 600, 300, ChartStyle())
    assert middle_of(drawing, "−37").x() < tick_at(drawing, "0") < middle_of(drawing, "53").x()
    assert "16" not in [text.text for text in drawing.texts]


@given(st.lists(st.floats(), min_size=1, max_size=6), st.booleans(), st.booleans(), st.booleans())
def test_any_numbers_can_be_laid_out(values, log, stacked, horizontal):
    axis, rules = Axis("", log=log), [Rule("rule", values[0])]
    series = [BarSeries("a", values, Hue.BLUE), BarSeries("b", values[::-1], Hue.RED)]
    for chart in (
        Plot("s", "f", axis, axis, [Curve("a", values, values[::-1], Hue.BLUE, labels=["p"] * len(values))], rules),
        Bars("s", "f", ["c"] * len(values), axis, series, stacked, horizontal, rules),
    ):
        drawing = lay_out(chart, "USD", 380, 220, ChartStyle())
        areas = [each.area for each in drawing.patches + drawing.texts]
        areas += [bar for graph in drawing.graphs for bar_set in graph.bar_sets for bar in bar_set.bars]
        assert all(math.isfinite(number) for area in areas for number in area.getRect())


def test_an_unknown_value_is_a_gap_on_screen(view):
    view.show_chart(Plot("", "", Axis(""), Axis(""), [Curve("", range(5), [7, 7, math.nan, 7, 7], Hue.RED)]), "USD")
    (first, y, _), (second, _, _), (third, _, _), _ = view.drawing.point_tips
    image = view.grab().toImage()
    assert image.pixelColor(int((first + second) / 2), int(y)).name() == Hue.RED.colour().lower()
    assert image.pixelColor(int((second + third) / 2) + 9, int(y) + 1).saturation() < 40


def test_hovering_reads_out_the_value_with_names_as_typed(view, qtbot):
    view.show_chart(SAMPLES["log"], "USD")
    x, y, _ = view.drawing.point_tips[1]
    qtbot.mouseMove(view.viewport(), QPoint(1, 1))
    qtbot.mouseMove(view.viewport(), QPointF(x, y).toPoint())
    qtbot.waitUntil(lambda: bool(view.read_out))
    assert view.read_out == f"{AWKWARD}\nContext: 8,192 tokens\nCache: 2.4 GB"
    assert not view.grab().isNull()


def test_redrawing_reuses_its_items_and_follows_the_theme(view):
    counts = []
    for dark in (False, True):
        view.set_dark(dark)
        for chart in SAMPLES.values():
            view.show_chart(chart, "USD")
            assert view.grab().toImage().pixelColor(2, 2).name() == ChartStyle(dark).paper.lower()
        counts.append(len(view.scene().items()))
    assert counts[0] == counts[1]


def test_a_chart_is_copied_and_saved(view, tmp_path):
    view.show_chart(SAMPLES["stacked"], "USD")
    view.actions()[0].trigger()
    view.save(tmp_path / "chart.png")
    assert QApplication.clipboard().image().size() == QImage(str(tmp_path / "chart.png")).size()
    assert QApplication.clipboard().image().width() == 1920
    QApplication.clipboard().clear()


@pytest.mark.parametrize("name", SAMPLES)
def test_an_svg_is_all_vectors_with_names_as_typed(name):
    svg = chart_svg(replace(SAMPLES[name], subject=f"{AWKWARD}\a", finding=f"{AWKWARD} 東京"), "USD")
    texts = [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]
    # Qt writes one element for each script within a line.
    assert f"{AWKWARD} 東京" in "".join(texts)
    assert b"<image" not in svg


def test_a_point_between_close_neighbours_keeps_its_label():
    names = ["The lowest of them all", "Left", "Right"]
    points = Curve("", [5, 4.4, 5.6], [1, 1.9, 1.9], Hue.ORANGE, "points", names)
    plot = Plot("", "", Axis(""), Axis(""), [Curve("", [0, 10], [0, 20], Hue.BLUE, "points"), points])
    drawing = lay_out(plot, "USD", 400, 220, ChartStyle())
    assert set(names) <= {each.text for each in drawing.texts}


def test_a_view_keeps_nothing_of_the_chart_before(view, qtbot):
    def bars(*values):
        return Bars("Cost", "", ["a", "b"], Axis(""), [BarSeries("", values, Hue.BLUE)])

    def plot(*values):
        return Plot("Speed", "", Axis(""), Axis(""), [Curve("", [1, 2], values, Hue.BLUE)])

    for chart in (bars(1, 9), bars(2, 9), bars(2, 900), bars(-2, 9), plot(1, 9), plot(2, 9), plot(2, 90), bars(1, 9)):
        qtbot.addWidget(fresh := ChartView())
        fresh.resize(view.size())
        fresh.show()
        for each in (view, fresh):
            each.show_chart(chart, "USD")
        assert view.grab().toImage() == fresh.grab().toImage()
        view.zoom_by(2)
        view.reset_zoom()
        assert view.grab().toImage() == fresh.grab().toImage()


@pytest.mark.parametrize("piece", ["4.31 GB/s", "$2.09/H100-h", "2027–2031", "52.3 H100s", "2 × DGX", "20B tokens"])
def test_no_line_ends_inside_a_figure_or_its_unit(qapp, piece):
    text, type_ = f"It is above {piece} in all", face(13)
    for width in range(int(type_.width(piece)) + 2, int(type_.width(text)), 3):
        lines = type_.wrap(text, width)
        assert " ".join(lines) == text and any(piece in line for line in lines)


def test_equal_parts_all_have_their_figures_and_the_line_crosses_none(qapp):
    series = [BarSeries("Old", [33] * 4, Hue.GREEN), BarSeries("New", [0, 0, 47, 47], Hue.BLUE)]
    line = BarSeries("Demand", [16, 22, 55, 70], Hue.INK)
    drawing = lay_out(
        Bars("", "", list("ABCD"), Axis(""), series, horizontal=False, lines=[line]), "USD", 500, 400, ChartStyle()
    )
    figures = [text for text in drawing.texts if text.text.isdigit()]
    assert [text.text for text in figures] == ["33"] * 4 + ["47"] * 2
    (graph,) = drawing.graphs
    xs, ys = list(map(graph.left_of, graph.traces[-1].x)), list(map(graph.top_of, graph.traces[-1].y))
    assert not any(text.area.contains(x, np.interp(x, xs, ys)) for text in figures for x in range(500))


def test_a_figure_stays_with_its_bar_when_a_limit_lies_just_beyond(qapp):
    bars = Bars("", "", ["A"], Axis(""), [BarSeries("", [490], Hue.BLUE)], rules=[Rule("Limit", 500)])
    drawing = lay_out(bars, "USD", 500, 250, ChartStyle())
    assert next(text for text in drawing.texts if text.text == "490").area.left() < tick_at(drawing, "500")


def test_long_names_of_designs_are_written_whole(qapp):
    names = [f"{count} × MI355X server (air) for 2027, 3 for 2029, 1 for 2031" for count in range(5)]
    drawing = lay_out(Bars("", "", names, Axis(""), [BarSeries("", [1] * 5, Hue.BLUE)]), "USD", 440, 210, ChartStyle())
    written = " ".join(text.text for text in drawing.texts)
    assert all(name in written for name in names)


@pytest.mark.parametrize(("width", "written"), [(1, ["Out-of-band switches: 3"]), (0.15, ["Switch: 3"]), (0.03, [])])
def test_a_box_has_its_text_or_its_brief_one_but_never_half(qapp, width, written):
    boxes = [Box(0, 0, 1, 1), Box(0, 0, width, 0.06, "Out-of-band switches: 3", brief="Switch: 3")]
    drawing = lay_out(Diagram("", "", boxes), "USD", 400, 250, ChartStyle(titled=False))
    assert [text.text for text in drawing.texts] == written
