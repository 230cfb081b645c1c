"""The brief workbook: short, live, with no rows of zeros, and read back like the full one."""

import math
import re
from functools import cache
from pathlib import Path

import openpyxl
import pytest
from pytest import approx

from planner.importers.workbook.edits import apply_workbook_edits, read_workbook_edits
from planner.report.pages.overview.concerns import own_concerns
from planner.report.pages.overview.outlook import outlook
from planner.sheet import Setting
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size_all
from planner.sizing.plan_files import open_plan
from tests.libreoffice import recalculate
from tests.workbooks import all_values, cell_of, edited, expected_in_cell, exported, named, named_values

EXAMPLES = Path(__file__).parents[2] / "resources" / "examples"
CHANGES = {
    "demand.growth": 0.4,
    "budget.discount_rate": 0.07,
    "design.nodes": 5,
    "design.life": 4,
    "purchase_a.design.first_year": 2028,
    "owned_a.design.nodes": 4,
    "bill.servers_usd": 300_000,
    "bill.racks_price": 4_000,
    "budget.tax_share": 0.08,
    "budget.space_price": 1_000,
    "budget.price_trend": -0.05,
    "site.energy_price": 0.2,
    "site.pue": 1.3,
    "pool.gpu_time": 500_000,
    "budget.rent_usd": 2.5,
    "funder_a.running_share": 0.3,
    "budget.borrowed_share": 0.25,
    "budget.subsidy": 40_000,
}


@cache
def example(name):
    return open_plan(EXAMPLES / f"{name}.plan.json")


@pytest.fixture(scope="module")
def brief_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("brief")
    return cache(lambda name: exported(example(name), folder, name, brief=True))


@pytest.fixture(scope="module")
def moved(brief_of):
    return recalculate(edited(brief_of("growing-campus"), "moved", CHANGES))[0]


@pytest.fixture(scope="module")
def expected():
    return edit(example("growing-campus"), {key: str(value) for key, value in CHANGES.items()})


def on_sheet(path, title):
    return [value for address, value in all_values(path).items() if address.startswith(f"{title}!")]


@pytest.mark.parametrize("name", sorted(path.name.partition(".")[0] for path in EXAMPLES.glob("*.plan.json")))
def test_each_example_is_short_and_has_no_rows_of_zeros(brief_of, name):
    book = openpyxl.load_workbook(brief_of(name), data_only=True)
    printed = [sheet for sheet in book if sheet.sheet_state == "visible"]
    assert sum(len(sheet.row_breaks.brk) + 1 for sheet in printed) <= 15
    assert 40 <= sum(bool(row[0].value) for row in book["Inputs"].iter_rows(min_row=5, min_col=6, max_col=6)) <= 75
    for sheet in printed:
        if sheet.title not in ("Summary", "Inputs", "Compare", "Checks"):
            for label, *cells in sheet.iter_rows(values_only=True):
                figures = [cell for cell in cells if type(cell) in (int, float)]
                assert not figures or any(figures), (sheet.title, label)


@pytest.mark.parametrize("name", ["campus", "growing-campus"])
def test_the_summary_is_one_upright_page_that_counts_every_check(brief_of, name):
    sheet = openpyxl.load_workbook(brief_of(name))["Summary"]
    assert (sheet.page_setup.fitToHeight, sheet.page_setup.orientation, len(sheet._charts)) == (1, "portrait", 2)
    # A4 less its margins is 741 points, and at 89% the 9-point notes print at 8.
    assert sum(row.height or 13 for row in sheet.row_dimensions.values()) * 0.89 <= 741
    [tally] = [text for text in map(str, on_sheet(brief_of(name), "Summary")) if text.startswith("Problems:")]
    own_checks = 3
    assert sum(map(int, re.findall(r"\d+", tally))) == len(example(name).sheet.checks) + own_checks


def test_a_reader_can_add_up_each_page(brief_of):
    path = brief_of("growing-campus")
    assert on_sheet(path, "Bill of materials").count("Servers, in all") == 3
    assert "Total cash with rent" not in on_sheet(path, "Cash flow")
    assert any("B (left out of the rate), D (loan" in str(text) for text in on_sheet(path, "Recharge rate"))
    assert any(str(text).endswith(" kW, within 180 kW.") for text in on_sheet(path, "Checks"))


def test_costs_that_were_zero_share_one_live_part_of_the_cash_chart(brief_of, moved, expected):
    def others(path):
        rows = openpyxl.load_workbook(path, data_only=True)["Workings"].iter_rows(values_only=True)
        return next(sum(filter(None, row[1:])) for row in rows if row[0] == "Other (none at export)")

    assert others(brief_of("growing-campus")) == 0
    assert others(moved) == approx(sum(expected[line] for line in expected.parts.budget.cash.categories["space"]))


def test_the_summary_has_the_overviews_caveats(brief_of):
    sized, said = example("campus"), " ".join(map(str, on_sheet(brief_of("campus"), "Summary")))
    concerns = [*own_concerns(sized), *outlook(sized).concerns]
    assert concerns and all(concern.text in said for concern in concerns)


def test_the_summary_leads_with_the_caveat_that_the_overview_leads_with(brief_of):
    cautions = [text for text in map(str, on_sheet(brief_of("growing-campus"), "Summary")) if "Caution" in text]
    assert "Too close to call" in cautions[0] and "built-in storage" in cautions[-1]


def test_a_price_of_one_purchase_stands_under_that_purchase(brief_of):
    book = openpyxl.load_workbook(brief_of("growing-campus"), data_only=True)
    labels = [str(cell.value) for cell in book["Inputs"]["A"]]
    first, second = [at for at, label in enumerate(labels) if label.startswith("Purchase  ·")][:2]
    (switch,) = [at for at, label in enumerate(labels) if label.startswith("Compute fabric")]
    assert first < switch < second


def test_edits_give_the_applications_figures_in_every_design(brief_of, moved, expected):
    places = openpyxl.load_workbook(brief_of("growing-campus"), read_only=True).defined_names
    values, wrong, compared = named_values(moved), {}, 0
    for design in size_all(expected):
        prefix = "" if design is expected else f"{design.design.id}."
        money = (design.parts.budget.demand_cost.total, design.parts.budget.capital.all_years)
        for line in design.sheet:
            if not isinstance(line, Setting) and (name := prefix + line.key) in places:
                is_shown = "Arithmetic" not in places[name].attr_text or any(line is each for each in money)
                compared += is_shown
                if is_shown and values[name] != expected_in_cell(design, line):
                    wrong[name] = values[name], design.plain(line)
    assert compared > 300 and not wrong


def test_rows_that_were_empty_are_named_once_they_fill(brief_of, moved, expected):
    def notes(path, title):
        return " ".join(text for text in map(str, on_sheet(path, title)) if text.startswith("Empty at export"))

    assert not notes(brief_of("growing-campus"), "Bill of materials")
    assert f"Tax ${expected['budget.tax_cost']:,.0f}" in notes(moved, "Bill of materials")
    space = sum(expected[line] for line in expected.parts.budget.cash.categories["space"])
    assert f"Space ${space:,.0f}" in notes(moved, "Cash flow")


def test_edits_read_back_after_a_spreadsheet_has_saved_them(moved, expected):
    sized = example("growing-campus")
    found = read_workbook_edits(moved, sized)
    assert ({each.key for each in found.edits}, found.skipped, found.warning) == (set(CHANGES), (), "")
    assert apply_workbook_edits(sized, found.edits)["budget.demand_cost"] == approx(expected["budget.demand_cost"])


def test_a_quote_is_the_input(starter, tmp_path):
    sized = edit(starter, {"bill.servers_price": "250000"})
    book = openpyxl.load_workbook(path := exported(sized, tmp_path, brief=True))
    assert named(book, "bill.servers_usd").parent.title == "Arithmetic"
    [quote] = [row[1] for row in book["Inputs"].iter_rows() if row[-1].value == "bill.servers_price"]
    quote.value = 240_000
    cell_of(book, "design.nodes").value = 9
    book.save(path)
    found = read_workbook_edits(path, sized)
    assert ({each.key: each.new for each in found.edits}, found.skipped) == (
        {"bill.servers_price": "$240,000", "design.nodes": "9 nodes"},
        (),
    )


def test_the_full_bill_has_no_empty_rows_and_still_adds_up(starter, tmp_path):
    path = exported(starter, tmp_path)
    book = openpyxl.load_workbook(path)
    assert named(book, "budget.tax_cost").parent.title == "Unused items"
    assert book.sheetnames.index("About") < book.sheetnames.index("Design")
    [taxed] = recalculate(edited(path, "taxed", {"budget.tax_share": 0.1}))
    expected = edit(starter, {"budget.tax_share": "10%"})
    assert math.isclose(named_values(taxed)["budget.capital"], expected["budget.capital"])
    assert any(f"Tax ${expected['budget.tax_cost']:,.0f}" in str(text) for text in on_sheet(taxed, "Bill of materials"))
