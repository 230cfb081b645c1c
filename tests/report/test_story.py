import pytest

from planner.errors import InputError
from planner.progress import Cancelled
from planner.report.page import Cell, Row, Table
from planner.report.pages.chart_names import chart_named, named_charts
from planner.report.story.caveats import assumptions_table, uncertainty_table, warnings_table
from planner.report.story.column_widths import paginate, split_columns
from planner.report.story.meeting import every_page, tell
from planner.report.story.outline import outline, subjects, summary
from planner.report.studies.slider_steps import slider_steps
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from tests.fleets import fleet


def test_the_appendix_opens_with_the_answers_and_ends_with_the_limits(starter):
    assert outline(starter)[0].name == "summary"
    names = [stop.name for stop in every_page(starter, in_full=True)]
    assert names[-4:] == ["warnings", "assumptions", "uncertainty", "exclusions"]
    assert len(set(names)) == len(names)
    answers = [view.answer(starter, w.id if w else "").sentence for _, w, view in subjects(starter)]
    assert sorted(row.cells[-1].text for row in summary(starter).table.rows) == sorted(answers)
    assert [figure.key for figure in summary(starter).figures[-2:]] == ["budget.demand_cost", "budget.rent_demand_cost"]


def test_a_fleets_story_has_its_purchases_and_its_demand_before_the_engineering():
    sized = fleet("growing-campus")
    stops = [stop.name for stop in outline(sized)]
    assert stops.index("fleet-capacity") < stops.index("fleet-timeline") < stops.index("designs")
    assert stops.index("designs") < stops.index("train.memory")
    tables = [page.content for page in tell(sized, appendix=True) if isinstance(page.content, Table)]
    assert "What is bought, and when" in [table.title for table in tables]


def test_an_unpriced_item_is_named_on_every_page_that_shows_money(starter):
    sized = edit(starter, {"bill.racks_usd": "unknown"})
    pages = [page for page in tell(sized, appendix=True) if page.section in ("Summary", "Fleet", "Budget", "Compare")]
    assert len(pages) > 8 and all(
        page.caveat.startswith("Unpriced, and so left out of the totals: Racks") for page in pages
    )
    assert summary(sized).figures[-2].value.startswith("at least")


def test_a_section_keeps_its_id_when_its_workload_is_renamed(starter):
    workloads = [workload.changed(name="Same") for workload in starter.plan.workloads]
    renamed = size(starter.plan.changed(workloads=workloads))
    assert [stop.section.id for stop in outline(renamed)] == [stop.section.id for stop in outline(starter)]


def test_a_failed_check_is_among_the_warnings(starter):
    sized = edit(starter, {"site.power_limit": "10 kW"})
    assert sized.problems[0].message in [row.cells[-1].text for row in warnings_table(sized).rows]


def test_an_override_is_always_among_the_assumptions(starter):
    rows = assumptions_table(edit(starter, {"train.goodput": "50%"})).rows
    (row,) = [row for row in rows if row.cells[1].line.key == "train.goodput"]
    assert (row.cells[1].text, row.cells[-1].text) == ("50%", f"Overrides the computed {starter.text('train.goodput')}")


def test_a_swing_is_what_typing_each_end_gives(starter):
    rows = uncertainty_table(starter, in_full=True).rows
    (row,) = [row for row in rows if row.cells[1].line.key == "site.energy_price"]
    scale = starter.line("site.energy_price").unit.scale
    low, high = (edit(starter, {"site.energy_price": str(end / scale)}) for end in starter.range("site.energy_price"))
    assert row.cells[3].number == pytest.approx(high["budget.demand_cost"] - low["budget.demand_cost"])
    swings = [row.cells[3].number for row in rows]
    assert swings == sorted(swings, reverse=True)


def test_telling_stops_when_cancelled(starter):
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        tell(starter, cancel)


def test_a_chart_name_picks_its_workload(starter):
    assert chart_named(starter, "memory").finding == chart_named(starter, "train.memory").finding
    assert chart_named(starter, "serve.memory").finding != chart_named(starter, "train.memory").finding
    with pytest.raises(InputError, match=r"Did you mean serve\.memory") as refusal:
        chart_named(starter, "serve.memry")
    assert all(name in str(refusal.value) for name in named_charts(starter))


def test_sliders_stop_at_values_that_the_plan_accepts(starter):
    for line in starter.sheet:
        if steps := slider_steps(starter, line):
            assert starter[line] in steps
            assert all(line.minimum <= step <= line.maximum for step in steps if step != starter[line])
    racks = edit(starter, {"design.system": "gb200-nvl72", "design.nodes": "36"})
    assert slider_steps(racks, racks.line("design.nodes"))[:4] == [0, 18, 36, 54]


def test_a_purchases_year_slides_within_the_plan():
    sized = fleet("growing-campus")
    assert slider_steps(sized, sized.line("purchase_a.design.first_year")) == [2027, 2028, 2029, 2030, 2031]


def test_long_and_wide_tables_split_evenly_and_lose_nothing():
    assert paginate([10] * 11, 100) == [range(6), range(6, 11)]
    assert paginate([500, 10], 100) == [range(1), range(1, 2)]
    parts = split_columns(Table("", list("abcdef"), [Row([Cell(text) for text in "ABCDEF"])]), 4)
    assert ["".join(cell.text for cell in part.rows[0].cells) for part in parts] == ["ABCD", "AEF"]


def test_an_entered_year_is_not_called_an_override():
    sized = edit(fleet("three purchases"), {"budget.total": "5M"})
    called = [row.cells[0].text for row in assumptions_table(sized).rows if "Overrides" in row.cells[-1].text]
    assert called == [sized.label("budget.total")]


def test_the_appendix_gives_the_rates_caveats_without_advice_on_what_to_type():
    sized = fleet("three purchases")
    [page] = [stop.told(sized) for stop in outline(sized) if stop.name == "recharge-rate.table"]
    assert "written off at catalog prices" in page.caveat and "enter it" not in page.content.note + page.caveat
