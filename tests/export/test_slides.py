import shutil
import subprocess
from io import BytesIO

import pytest
from openpyxl import load_workbook
from pptx import Presentation
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml

from planner.export.slides import deck_bytes, write_slides
from planner.export.slides.number_formats import label_format
from planner.progress import Cancelled
from planner.report.charts.kinds import Axis, Bars, BarSeries, Box, Diagram
from planner.report.charts.palette import Hue
from planner.report.page import Cell, Row, Table
from planner.report.pages.fleet_charts import timeline_chart
from planner.report.story.pages import StoryPage
from planner.sheet import units as u
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from tests.fleets import fleet
from tests.libreoffice import convert
from tests.sample_charts import AWKWARD, SAMPLES

NAME = f"{AWKWARD} 東京"


@pytest.fixture(scope="module")
def deck(starter, tmp_path_factory):
    plan, path = starter.plan, tmp_path_factory.mktemp("slides") / "deck.pptx"
    designs = [design.changed(name=NAME) for design in plan.designs]
    workloads = [workload.changed(name=f"{NAME}\a") for workload in plan.workloads]
    write_slides(size(plan.changed(name=NAME, designs=designs, workloads=workloads)), path, appendix=True)
    return Presentation(path)


@pytest.fixture(scope="module")
def samples(starter):
    stories = {name: [StoryPage("", chart)] for name, chart in SAMPLES.items() if name != "notice"}
    return {name: Presentation(BytesIO(deck_bytes(starter, story))).slides[0] for name, story in stories.items()}


def charts_of(*slides):
    return [shape.chart for slide in slides for shape in slide.shapes if shape.has_chart]


def test_a_timelines_axis_starts_on_a_whole_fiscal_year():
    sized = edit(fleet("growing-campus"), {"budget.fiscal_start": "July"})
    [chart] = charts_of(*Presentation(BytesIO(deck_bytes(sized, [StoryPage("", timeline_chart(sized))]))).slides)
    assert chart.value_axis.minimum_scale % 1 == 0
    assert chart.value_axis.tick_labels.number_format == '"FY"0'


def test_a_wide_table_of_money_shrinks_before_a_figure_wraps(starter):
    table = Table("Cash", ["", *"ABCDEFG"], [Row([Cell("Net cash"), *[Cell("−$1,629,250", -1.0, marked=True)] * 7])])
    [slide] = Presentation(BytesIO(deck_bytes(starter, [StoryPage("", table)]))).slides
    grid = next(shape.table for shape in slide.shapes if shape.has_table)
    size = grid.cell(1, 1).text_frame.paragraphs[0].runs[0].font.size.pt
    # DejaVu Sans Bold, which stands in where Arial is missing, sets this figure 7.17 ems wide.
    assert grid.columns[1].width.pt - 12 >= 7.17 * size


def test_the_deck_is_wide_and_native_with_a_title_on_every_slide(deck):
    assert deck.slide_width * 9 == deck.slide_height * 16
    assert len(charts_of(*deck.slides)) >= 8
    titles = [slide.shapes.title.text for slide in deck.slides]
    assert all(titles)
    assert any(title.startswith("Assumptions") for title in titles)
    for slide in deck.slides:
        assert not slide.element.xpath(".//p:pic")
        assert len({shape.shape_id for shape in slide.shapes}) == len(slide.shapes)
        for shape in slide.shapes:
            assert 0 <= shape.left <= deck.slide_width - shape.width
            assert 0 <= shape.top <= deck.slide_height - shape.height


def test_names_appear_as_typed_and_never_as_formulas(deck, samples):
    assert [shape.text for shape in deck.slides[0].placeholders] == [NAME, NAME]
    assert not any("_x0007_" in text for slide in deck.slides for text in slide.element.xpath(".//a:t/text()"))
    cells = []
    for chart in charts_of(*deck.slides, *samples.values()):
        book = load_workbook(BytesIO(chart.part.chart_workbook.xlsx_part.blob))
        cells += [cell for row in book.active.iter_rows() for cell in row]
    assert {NAME, AWKWARD} <= {cell.value for cell in cells}
    assert "f" not in {cell.data_type for cell in cells}


def test_bars_hold_their_values_in_the_unit_of_the_axis(samples):
    (chart,) = charts_of(samples["stacked"])
    assert chart.value_axis.axis_title.text_frame.text == "Memory (GB)"
    assert [series.values for series in chart.plots[0].series] == [(40, 60), (50, 70), (20, None), (110, 130)]


def test_a_long_name_is_broken_into_lines_and_cut_only_where_rows_are_thin(starter):
    name = "2 × MI355X server (air) + 3 × DGX B200 in 2029 + 4 × RTX PRO 6000 server in 2030 (fails a check)"

    def first_name(rows):
        bars = Bars("", "Cost", [name] * rows, Axis("Cost", u.MONEY), [BarSeries("Cost", [1] * rows, Hue.BLUE)])
        [chart] = charts_of(*Presentation(BytesIO(deck_bytes(starter, [StoryPage("", bars)]))).slides)
        return chart.plots[0].categories[0]

    assert first_name(6).count("\n") == 1 and first_name(6).replace("\n", " ") == name
    assert "\n" not in first_name(16) and first_name(16).endswith("…")


def test_figures_move_to_the_base_of_their_bars_when_a_line_crosses_the_middle(starter):
    have, need = BarSeries("Have", [100] * 3, Hue.BLUE), BarSeries("Need", [50, 90, 4], Hue.INK)
    bars = Bars("", "Work", list("abc"), Axis("Work"), [have], horizontal=False, lines=[need])
    [chart] = charts_of(*Presentation(BytesIO(deck_bytes(starter, [StoryPage("", bars)]))).slides)
    assert chart._chartSpace.xpath(".//c:dLblPos/@val") == ["inBase", "inBase", "ctr"]


def test_a_title_that_nearly_fits_takes_one_line_and_leaves_no_gap(starter):
    titles = ("Short", "The proposal is not the cheapest: 6 × MI355X server (air) costs $370,000 less")
    story = [StoryPage("", Table(title, ["A"], [Row([Cell("a")])]), one_slide=True) for title in titles]
    short, long = Presentation(BytesIO(deck_bytes(starter, story))).slides
    assert long.shapes.title.text_frame.paragraphs[0].runs[0].font.size.pt == 22
    assert long.shapes[-1].top == short.shapes[-1].top


def test_the_count_of_a_tables_parts_does_not_push_its_title_onto_the_table(starter):
    table = Table(
        "A title just long enough that it takes smaller type to stay on one line", ["A"], [Row([Cell("a")])] * 30
    )
    slide = Presentation(BytesIO(deck_bytes(starter, [StoryPage("", table)]))).slides[0]
    [run] = slide.shapes.title.text_frame.paragraphs[0].runs
    assert run.text.endswith("(1 of 2)") and run.font.size.pt == 22


def test_a_box_too_small_for_its_name_takes_the_brief_one(starter):
    boxes = [
        Box(0, 0, 1, 1, "Compute fabric switches, all four of them", Hue.BLUE, brief="4"),
        Box(1, 0, 40, 30, "Rack"),
    ]
    [slide] = Presentation(BytesIO(deck_bytes(starter, [StoryPage("", Diagram("Racks", "Racks", boxes))]))).slides
    assert {"4", "Rack"} <= {shape.text for shape in slide.shapes}


def test_a_rule_across_bars_lands_on_its_value(samples):
    (chart,) = charts_of(samples["stacked"])
    left, _, width, _ = map(float, chart._chartSpace.xpath(".//c:plotArea/c:layout/*/*/@val")[3:])
    drawing = parse_xml(chart.part.part_related_by(RELATIONSHIP_TYPE.CHART_USER_SHAPES).blob)
    at = float(drawing.find(".//{*}from/{*}x").text)
    assert (at - left) / width * chart.value_axis.maximum_scale == pytest.approx(141, abs=0.01)
    assert drawing.find(".//{*}t").text == "Capacity 141 GB"


def test_a_plot_keeps_its_log_axis_gaps_and_rules(samples):
    (chart,) = charts_of(samples["lines"])
    series = {each.name: each.values for each in chart.plots[0].series}
    assert chart.category_axis._element.xpath("c:scaling/c:logBase/@val") == ["10"]
    assert series["Gapped"].count(None) == 4
    assert set(series["Target 10%"]) == {0.1}


def test_heat_maps_are_tables_and_diagrams_are_shapes(samples):
    (table,) = [shape.table for shape in samples["heat"].shapes if shape.has_table]
    assert [cell.text for cell in table.rows[2].cells] == ["Llama 3.1 405B", "64", "32", "16", "no"]
    assert {AWKWARD, "Switch", "Rack 1"} <= {shape.text for shape in samples["diagram"].shapes if shape.has_text_frame}


@pytest.mark.parametrize(
    ("value", "unit", "code"),
    [
        (4.56e6, u.MONEY, '"€"#,##0.00,,"M"'),
        (1.5, u.MONEY, '"€"#,##0.00'),
        (-260_000, u.MONEY, '"€"#,##0;−"€"#,##0'),
        (0.219, u.FRACTION, "#,##0.0%"),
        (72.74, u.GB, '#,##0.0" GB"'),
    ],
)
def test_figures_have_the_digits_of_the_window(value, unit, code):
    assert label_format(value, unit, "EUR") == code


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs poppler-utils")
def test_a_bar_reads_as_in_the_window(starter, tmp_path):
    costs = Bars("Cost", "Cost", ["a", "b"], Axis("Cost", u.MONEY), [BarSeries("Cost", [41_640, 932_456], Hue.BLUE)])
    times = Bars("Time", "Time", ["a", "b"], Axis("Time", u.SECOND), [BarSeries("Time", [91.62, 7524], Hue.BLUE)])
    (path := tmp_path / "bars.pptx").write_bytes(deck_bytes(starter, [StoryPage("", costs), StoryPage("", times)]))
    text = subprocess.check_output(["pdftotext", convert([path], "pdf")[0], "-"], text=True)
    assert [figure for figure in ("$41,600", "$932,000", "91.6 s", "2.09 h") if figure not in text] == []


def test_cancelling_writes_nothing(starter, tmp_path):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        write_slides(starter, tmp_path / "deck.pptx", cancel)
    assert list(tmp_path.iterdir()) == []
