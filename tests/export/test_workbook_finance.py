"""The finance sheets: edited, recalculated in LibreOffice, footed as an auditor would, and read back."""

import re

import numpy as np
import openpyxl
import pytest
from pytest import approx

from planner.importers.workbook.edits import apply_workbook_edits, read_workbook_edits
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from tests.fleets import fleet, with_funders
from tests.libreoffice import recalculate
from tests.workbooks import all_values, edited, exported

NAMES = ("=1+1", "<b>x", "{0}", "a/b:c*", 'O\'Neil "x" ' + "y" * 189)
GRANT = "Funder - =1+1"
TERMS = {
    "budget.fiscal_start": "July",
    "design.paid_by_funder_a": "50%",
    "purchase_a.design.paid_by_funder_a": "100%",
    "budget.shared_paid_by_funder_a": "30%",
    "funder_a.running_share": "20%",
    "funder_a.last_year": "FY28",
    "funder_a.federal": "yes",
    "funder_a.limit": "9000000",
    "funder_e.running_share": "5%",
    "funder_e.last_year": "2027",
    "budget.sale_price": "3",
}
CHANGES = {
    "design.paid_by_funder_a": 0.6,
    "funder_a.limit": 1_000_000,
    "funder_a.first_year": 2028,
    "funder_a.last_year": 2029,
    "funder_e.federal": "yes",
    "budget.borrowed_share": 0.4,
    "budget.interest_in_rate": "yes",
    "budget.energy_in_rate": "no",
    "budget.subsidy": 50_000,
    "budget.carried_in": 20_000,
    "budget.overhead_rate": 0.5,
    "budget.sale_price": 2.5,
    "owned_b.bill.servers_price": 40_000,
}


@pytest.fixture(scope="module")
def sized():
    campus = fleet("growing-campus")
    return edit(with_funders(size(campus.plan.changed(designs=[campus.design])), *NAMES), TERMS)


@pytest.fixture(scope="module")
def expected(sized):
    return edit(sized, {key: str(value) for key, value in CHANGES.items()})


@pytest.fixture(scope="module")
def path(sized, tmp_path_factory):
    return exported(sized, tmp_path_factory.mktemp("finance"))


@pytest.fixture(scope="module")
def recalculated(path):
    return {each.stem: each for each in recalculate(edited(path, "same", {}), edited(path, "changed", CHANGES))}


def rows(path, sheet):
    """Each row's label, and its figures."""
    found = {}
    for at, value in all_values(path).items():
        title, _, cell = at.rpartition("!")
        if title == sheet:
            found.setdefault(cell[1:], []).append(value)
    return [(label, np.array([x for x in rest if not isinstance(x, str)])) for label, *rest in found.values()]


def between(listed, first, last):
    labels = [label for label, _ in listed]
    start = next(at for at, label in enumerate(labels) if label.startswith(first))
    end = next(at for at in range(start + 1, len(labels)) if labels[at].startswith(last))
    return [figures for _, figures in listed[start + 1 : end]], listed[end][1]


def test_the_stored_values_are_what_a_spreadsheet_computes(path, recalculated):
    stored, computed = all_values(path), all_values(recalculated["same"])
    mine = [at for at in stored if at.startswith(("Who pays!", "Funder - ", "Recharge rate!", "Revenue and return!"))]
    assert len(mine) > 1000
    assert {at: computed.get(at) for at in mine} == {at: approx(stored[at], abs=1e-6) for at in mine}


def test_the_rate_worksheet_foots(recalculated, expected):
    listed = rows(recalculated["changed"], "Recharge rate")
    step = {label[0]: figures for label, figures in listed if label[1:3] == "  "}
    a, b, c, d, e, f, g, h, i, j, k = (step[letter] for letter in "ABCDEFGHIJK")
    assert all(each.any() for each in (b, c, d, f, g, h))
    assert sum(between(listed, "Running costs", "A  ")[0]) == approx(a)
    assert sum(between(listed, "Depreciation", "E  ")[0]) == approx(e)
    assert a - b - c + d + e - f - g + h == approx(i)
    assert i / j == approx(k)
    assert (a + e) / j * 1.5 == approx(step["N"])
    assert k == approx([expected[line] * 3600 for line in expected.parts.finance.recharge.rate])


def test_a_caveat_goes_when_the_price_paid_is_entered(recalculated):
    said = {name: " ".join(label for label, _ in rows(each, "Recharge rate")) for name, each in recalculated.items()}
    assert "catalog's price" in said["same"] and "catalog's price" not in said["changed"]


def test_a_funders_items_add_up_to_its_years_and_meet_the_award(recalculated, expected):
    listed = rows(recalculated["changed"], GRANT)
    by_label, said = dict(listed), " ".join(label for label, _ in listed)
    items = listed[[label for label, _ in listed].index("Equipment, by item") :]
    priced = [figures for _, figures in items if len(figures) == 5]
    for quantity, price, cost, share, pays in priced:
        assert (quantity * price, cost * share) == approx((cost, pays))
    extras = [figures for label, figures in items if label.startswith("Spares")]
    wholes = [figures for label, figures in items if label == "In all"]
    assert all(0 < extra[0] < whole[0] / 15 for extra, whole in zip(extras, wholes, strict=True))
    assert sum(each[-1] for each in priced + extras) == approx(by_label["Equipment"][-1])
    kinds, running = between(listed, "Running costs, at 20.0% from FY2028 to FY2029", "Running costs")
    assert sum(kinds) == approx(running[1:])
    paid = expected["funder_a.paid"]
    assert by_label["Asked of this funder"][-1] == approx(paid)
    assert f"${paid:,.0f} against an award of $1,000,000, which is overdrawn by ${paid - 1e6:,.0f}." in said
    assert "In FY2030 running costs of" in said and "not itemised" not in said


def test_names_stay_text_and_each_sheet_is_one_page(path, recalculated):
    book = openpyxl.load_workbook(path)
    sheets = [sheet for sheet in book if sheet.title.startswith("Funder - ")]
    assert [sheet["A1"].value for sheet in sheets] == [f"Budget for {name}" for name in NAMES]
    assert all(sheet.page_setup.fitToHeight == 1 for sheet in (*sheets, book["Recharge rate"], book["Who pays"]))
    labels = [label for label, _ in rows(recalculated["changed"], "Who pays")]
    assert {f"Less: {name}" for name in NAMES} <= set(labels)
    assert any(label.endswith(f"pass from {NAMES[-1]} to the institution.") for label in labels)


def test_every_year_that_is_shown_is_a_fiscal_one(path):
    sheets = (sheet for sheet in openpyxl.load_workbook(path, data_only=True) if sheet.sheet_state == "visible")
    cells = [cell for sheet in sheets for row in sheet.iter_rows() for cell in row if cell.value is not None]
    years = [cell for cell in cells if cell.value in range(2027, 2035)]
    assert years and {cell.number_format for cell in years} == {'"FY"0'}
    assert [cell.value for cell in cells if isinstance(cell.value, str) and re.search(r"\b2029\b", cell.value)] == []


def test_edits_come_back(sized, recalculated, expected):
    back = apply_workbook_edits(sized, read_workbook_edits(recalculated["changed"], sized).edits)
    assert back.plan.funders == sized.plan.funders
    assert back.entered == approx(expected.entered)


def test_a_plan_with_no_financing_has_none_of_these_sheets(starter, tmp_path):
    titles = openpyxl.load_workbook(exported(starter, tmp_path), read_only=True).sheetnames
    assert not [title for title in titles if title.startswith(("Who pays", "Funder", "Recharge", "Revenue"))]
