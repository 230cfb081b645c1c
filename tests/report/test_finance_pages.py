"""Who pays, the rate and the return, as the Budget tab and the story tell them."""

import re

import pytest
from pytest import approx

from planner.report.charts.kinds import Bars
from planner.report.pages.budget.headline import answer
from planner.report.pages.finance import CHAPTERS, RATE, RETURNS, WHO_PAYS
from planner.report.pages.tab_order import PAGES
from planner.report.plain_text import answers_text
from planner.report.story.outline import outline
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size_all
from tests.fleets import CPU_SYSTEM, SHAPES, fleet, with_funders
from tests.formulas.plans import HOUR, costing, evaluated, group

EVERYTHING = {
    "design.paid_by_funder_a": "50%",
    "funder_a.running_share": "10%",
    "budget.borrowed_share": "50%",
    "budget.subsidy": "1000",
    "budget.sale_price": "3",
    "budget.fiscal_start": "July",
}
WORK = {"pool.gpu_time": "100000 GPU-h/year", "pool.peak_gpus": 8}


@pytest.fixture(scope="module")
def worked():
    """1,000,000, half of it federal and the rest borrowed free of interest. 100,000 a year, and 100,000 hours."""
    grant = {"design.paid_by_grant": "50%", "grant.running_share": "20%", "grant.last_year": 2028}
    terms = {"grant.federal": "yes", "budget.borrowed_share": 1, "budget.loan_rate": 0, "budget.overhead_rate": "50%"}
    rent = {"budget.work_price": 4, "budget.cloud_trend": "-50%"}
    return evaluated(costing(1e6, 1e5) | WORK | grant | terms | rent, funders=["grant"])


def numbers(table):
    return {row.cells[0].text: [cell.number for cell in row.cells if cell.number is not None] for row in table.rows}


def test_who_pays_foots_and_names_the_year_in_which_the_grant_ends(worked):
    table = WHO_PAYS.table.make(worked, "")
    rows = numbers(table)
    assert rows["Less: Grant"] == approx([500_000, 20_000, 20_000, 0, 0, 0, 540_000])
    assert rows["Plus: loan payments"] == approx([100_000] * 5 + [500_000])
    assert rows["The institution's own cash"] == approx([0, 180_000, 180_000, 200_000, 200_000, 200_000, 960_000])
    assert rows["Debt at the year's end"] == approx([500_000, 400_000, 300_000, 200_000, 100_000, 0])
    assert "In 2029 running costs of $20,000 a year pass from Grant to the institution." in table.note
    bars = {each.name: each.values[1] for each in WHO_PAYS.chart.make(worked, "").series}
    assert bars == approx({"The institution, directly": 8e4, "Its loan payments": 1e5, "Borrowed": 0, "Grant": 2e4})


def test_the_rate_stands_beside_its_cost_the_cloud_and_other_campuses(worked):
    table = RATE.table.make(worked, "")
    rows = {label: [each * HOUR for each in row] for label, row in numbers(table).items()}
    assert rows["Full cost"] == approx([3] * 5)
    assert rows["Recharge rate"] == approx([1.8, 1.8, 2, 2, 2])
    assert rows["Outside users"] == approx([4.5] * 5)
    assert rows["The cloud"] == approx([4, 2, 1, 0.5, 0.25])
    assert rows["Yale Hopper"] == approx([0.99])
    assert "published" in next(row for row in table.rows if row.cells[0].text == "Yale Hopper").cells[-1].text


def test_each_caveat_goes_with_its_cause():
    owned = group("old", nodes=1, first_year=2026) | group("cpu", CPU_SYSTEM, nodes=2, first_year=2010, last_year=2030)
    sized = evaluated(WORK | owned, owned=["old", "cpu"])
    note = RATE.table.make(sized, "").note
    assert "catalog's price (Old)" in note and "CPU-only nodes (Cpu)" in note and "Idle hours" in note
    mended = {"old.bill.servers_price": "200000", "cpu.design.nodes": "0", "pool.gpu_time": "9000000 GPU-h/year"}
    assert RATE.table.make(edit(sized, mended), "").note == "Storage is inside this GPU rate."
    assert "no workloads" in RATE.sentence(fleet("no workloads"))
    assert "no price" in RATE.sentence(fleet("unpriced"))
    assert "none of the work" in RATE.sentence(fleet("no nodes"))


def test_a_seller_sees_the_return_or_why_it_is_unknown(worked):
    said = RETURNS.sentence(edit(worked, {"budget.sale_price": "4", "budget.cloud_trend": "0"}))
    assert said.endswith("the NPV is $500,000, the IRR is 15.2%, and it pays back in 3.3 years.")
    said = RETURNS.sentence(edit(worked, {"budget.sale_price": "0.5"}))
    assert "does not pay back" in said and "no discount rate brings the net cash to zero" in said


def test_a_plan_with_no_financing_gets_the_rate_in_the_window_and_nothing_in_its_exports(starter):
    page = PAGES[-1]
    plain, shown = page.views[None], page.with_chapters(page.views[None], starter)
    assert [maker.title for maker in shown.tables[len(plain.tables) :]] == ["Recharge rate"]
    assert [maker.name for maker in shown.charts[len(plain.charts) :]] == ["recharge-rate", "book-value"]
    assert not {stop.name for stop in outline(starter)} & {chapter.chart.name for chapter in CHAPTERS}
    assert "Recharge rate" not in answers_text(starter)


def test_the_story_and_calc_tell_what_the_plan_uses(worked):
    stops = {stop.name: stop for stop in outline(worked)}
    assert "who-pays.table" in stops and "return" not in stops
    assert "idle hours raise it" in stops["recharge-rate"].told(worked).caveat
    assert "Recharge rate: The rate is $1.80 an H100-hour in 2027, of a full cost of $3" in answers_text(worked)


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape not in ("national-lab", "inference-site")])
def test_every_shape_of_plan_is_told_in_fiscal_years(shape):
    sized = edit(with_funders(fleet(shape), "{0}"), EVERYTHING)
    for chapter in CHAPTERS:
        chart = chapter.chart.make(sized, "")
        texts = [chapter.sentence(sized), chart.finding, *(chart.categories if isinstance(chart, Bars) else ())]
        texts += chapter.table.make(sized, "").columns if chapter.table else ()
        assert not re.search(r"\bnan\b|\b20[23]\d\b", " ".join(texts))


def test_no_answer_or_chart_of_a_fleet_has_a_bare_year():
    sized = edit(fleet("three purchases"), {"budget.fiscal_start": "July"})
    texts = [answers_text(sized)]
    for page in PAGES[-3:]:
        view = page.views[None]
        texts += [name for maker in view.tables for name in maker.make(sized, "").columns]
        for chart in (maker.make(sized, "") for maker in view.charts):
            texts += [chart.finding, *(chart.categories if isinstance(chart, Bars) else ())]
    # A price's date, such as 2026-09, is a day of the calendar.
    assert [text for text in texts if re.search(r"\b20[23]\d\b(?!-\d\d)", text)] == []


def test_many_funders_share_the_last_colour(starter):
    sized = with_funders(starter, *"ABCDEFGH")
    sized = edit(sized, {f"design.paid_by_{f.id}": f"{n}%" for n, f in enumerate(sized.plan.funders, 1)})
    drawn = {each.name: each.values[0] for each in WHO_PAYS.chart.make(sized, "").series}
    assert drawn["3 other funders"] == approx(0.06 * sized["design.capital"])
    assert sum(drawn.values()) == approx(sized["budget.capital"])


def test_the_template_has_a_grant_that_ends_and_passes_in_every_design():
    template = fleet("three purchases")
    assert template["funder_a.lands_in"] == 2030
    assert "catalog prices, not the prices paid" in RATE.sentence(template)
    for design in size_all(template):
        assert all(design[check] == 1 for check in design.parts.finance.checks)
        assert not [finding for finding in design.problems if finding.check.owner == "funder_a"]


def test_the_budgets_answer_names_an_award_that_is_exceeded():
    grant = {"design.paid_by_grant": "50%", "grant.limit": 400_000}
    told = answer(evaluated(costing(1e6, 1e5) | WORK | grant, funders=["grant"]))
    assert "Grant: Its shares come to $500,000 and the award is $400,000." in told.sentence


@pytest.mark.parametrize(
    ("later", "said"), [(100_000, "$300,000 more than you will have"), (400_000, "before the money")]
)
def test_money_that_never_arrives_is_told_from_money_that_comes_late(later, said):
    money = {"budget.available_0": 600_000, "budget.available_2": later}
    assert said in answer(evaluated(costing(1e6, 1e5) | WORK | money)).sentence
