"""The round trip: an exported workbook, changed and saved again, gives back just what was changed."""

import shutil
from datetime import date
from pathlib import Path

import openpyxl
import pytest

from planner.errors import InputError
from planner.importers.workbook.edits import apply_workbook_edits, read_workbook_edits
from planner.plan.structure import add_design, remove_design
from planner.report.workbook_record import FORMAT
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from planner.sizing.plan_files import open_plan
from tests.libreoffice import recalculate
from tests.workbooks import cell_of, edited, exported, named

TAKEN = {
    "site.energy_price": (0.3, "0.3 /kWh"),
    "site.energy_price.high": (0.5, "0.5 /kWh"),
    "budget.inflation": (0.04, "4%"),
    "budget.limit": (None, "unknown"),
    "budget.limit_covers": ("all-in", "all-in"),
    "site.power_limit": ("0,2 MW", "200 kW"),
    "budget.staff": ("=1+1.5", "2.5"),
    "bill.servers_price": (300_000, "300000"),
    "cash.energy_2": (1, "1"),
    "budget.salary": (None, None),
}
REFUSED = {
    "design.nodes": (2.5, "Must be a whole number"),
    "budget.discount_rate": ("soon", "is not a number"),
    "budget.warranty": (date(2026, 3, 1), "a date or a time"),
    "budget.space_price": (None, "has been emptied"),
}


@pytest.fixture(scope="module")
def sized(starter):
    plan = add_design(edit(starter, {"budget.salary": "150000"}).plan, {**starter.design.values, "design.nodes": "4"})
    return size(plan, starter.design.id)


@pytest.fixture(scope="module")
def path(sized, tmp_path_factory):
    return exported(sized, tmp_path_factory.mktemp("round-trip"))


@pytest.fixture(scope="module")
def changed(path):
    book = openpyxl.load_workbook(path)
    for key, (content, _) in (TAKEN | REFUSED).items():
        cell_of(book, key).value = content
    named(book, "design_b.design.nodes").value = 6
    named(book, "budget.energy_cost").value = 99_000
    named(book, "budget.yearly").value = "=budget.running/4"
    next(cell for cell in book["Summary"]["G"] if cell.value == "=budget.capital").value = 1
    next(cell for cell in book["Inputs"]["B"] if cell.value == "USD").value = "EUR"
    book.save(target := path.with_name("changed.xlsx"))
    return target


@pytest.fixture(scope="module")
def saved(path, changed):
    return dict(zip(("untouched", "changed"), recalculate(path, changed), strict=True))


@pytest.fixture(scope="module")
def found(sized, saved):
    return read_workbook_edits(saved["changed"], sized)


def test_an_untouched_workbook_has_no_edits_even_when_the_plan_has_moved_on(sized, saved):
    found = read_workbook_edits(saved["untouched"], edit(sized, {"site.energy_price": "0.5"}))
    assert (found.edits, found.skipped, found.warning) == ((), (), "")


def test_just_the_changed_cells_come_back(found):
    expected = {("design_a", key): text for key, (_, text) in TAKEN.items()}
    expected |= {("design_b", "design.nodes"): "6", ("design_a", "budget.energy_cost"): "99000"}
    assert {(change.design_id, change.key): change.text for change in found.edits} == expected
    power = next(change for change in found.edits if change.key == "site.power_limit")
    assert (power.old, power.new, power.cell.partition("!")[0]) == ("150 kW", "200 kW", "Inputs")


def test_what_cannot_be_taken_is_listed_with_its_reason(found):
    causes = {key: cause for key, (_, cause) in REFUSED.items()}
    causes |= {"budget.yearly": "formula has been changed", "budget.capital": "only repeated"}
    causes |= {"budget.currency": "Change it in the application"}
    reasons = {skipped.key: skipped.reason for skipped in found.skipped}
    assert reasons.keys() == causes.keys()
    assert all(causes[key] in reason for key, reason in reasons.items()), reasons


def test_applying_makes_each_edit_in_its_own_design(sized, found):
    after = apply_workbook_edits(sized, found.edits)
    other = size(after.plan, "design_b")
    assert after.design.id == sized.design.id
    assert (after["design.nodes"], other["design.nodes"]) == (sized["design.nodes"], 6)
    assert after["site.power_limit"] == other["site.power_limit"] == 200e3
    assert (after.is_overridden("bill.servers_price"), other.is_overridden("bill.servers_price")) == (True, False)
    assert not after.is_overridden("budget.salary")


def test_a_plan_that_has_changed_since_the_export(sized, saved):
    plan = remove_design(sized.plan, "design_b").changed(name="Another")
    now = edit(size(plan), {"site.power_limit": "175 kW", "budget.inflation": "4%", "budget.currency": "GBP"})
    found = read_workbook_edits(saved["changed"], now)
    reasons = {(skipped.design_id, skipped.key): skipped.reason for skipped in found.skipped}
    assert "Another" in found.warning
    assert "changed this too" in next(change.note for change in found.edits if change.key == "site.power_limit")
    assert "already has" in reasons["design_a", "budget.inflation"]
    assert "in USD, and the plan in GBP" in reasons["design_a", "bill.servers_price"]
    assert "no longer has the design" in reasons["design_b", "design.nodes"]


def test_inserted_deleted_and_sorted_rows(sized, path):
    book = openpyxl.load_workbook(path)
    inputs, first, second = book["Inputs"], named(book, "budget.staff").row, named(book, "budget.warranty").row
    named(book, "site.energy_price").value = 0.3
    for a, b in zip(inputs[first], inputs[second], strict=True):
        a.value, b.value = b.value, a.value
    named(book, "budget.limit").value = None
    inputs.insert_rows(1, 3)
    # A spreadsheet moves references as rows move, and openpyxl does not.
    for _, key, _, _, pointer, *_ in book["As exported"].iter_rows(min_row=3):
        start, _, row = pointer.value.removesuffix(")").rpartition("$")
        if "'Inputs'" in start:
            pointer.value = "=ROW(Inputs!#REF!)" if key.value == "budget.limit" else f"{start}${int(row) + 3})"
    book.save(moved := path.with_name("moved.xlsx"))
    found = read_workbook_edits(moved, sized)
    assert [(change.key, change.text) for change in found.edits] == [("site.energy_price", "0.3 /kWh")]
    reasons = {skipped.key: skipped.reason for skipped in found.skipped}
    assert reasons.keys() == {"budget.limit", "budget.staff", "budget.warranty"}
    assert "deleted" in reasons["budget.limit"] and "sorted" in reasons["budget.staff"]


@pytest.mark.parametrize(
    ("title", "rows", "cause"),
    [
        ("Prices", [["a", 1]], "was not exported by AI Center Planner"),
        ("As exported", [], "is empty"),
        ("As exported", [["a", 1], ["b"]], "has been changed"),
        ("As exported", [["AI Center Planner workbook", FORMAT + 1], ["b"]], "newer version"),
        ("As exported", [["AI Center Planner workbook", 1], ["b"], ["a", "b", "input", 1, 5]], "lost its formulas"),
    ],
)
def test_other_workbooks_are_refused(starter, tmp_path, title, rows, cause):
    book = openpyxl.Workbook()
    book.active.title = title
    for row in rows:
        book.active.append(row)
    book.save(path := tmp_path / "other.xlsx")
    with pytest.raises(InputError, match=f"other.xlsx: .*{cause}"):
        read_workbook_edits(path, starter)


def test_a_workbook_of_the_first_release_reads_back(tmp_path):
    folder = Path(__file__).parents[1] / "fixtures" / "format-1" / "workbook"
    sized, path = open_plan(folder / "small.plan.json"), Path(shutil.copy(folder / "small.xlsx", tmp_path))
    changes = {"design.nodes": 5, "site.energy_price": 0.3, "cash.energy_2": 1, "bill.servers_price": 300_000}
    found = read_workbook_edits(edited(path, "changed", changes | {"design_b.design.nodes": 7}), sized)
    assert (len(found.edits), found.skipped, found.warning) == (5, (), "")
    after = apply_workbook_edits(sized, found.edits)
    assert {key: after[key] / after.line(key).unit.scale for key in changes} == pytest.approx(changes)
    assert size(after.plan, "design_b")["design.nodes"] == 7


def test_a_brief_workbook_of_format_2_reads_back(tmp_path):
    folder = Path(__file__).parents[1] / "fixtures" / "format-2"
    sized = open_plan(folder / "imports.plan.json")
    path = Path(shutil.copy(folder / "workbook" / "imports-brief.xlsx", tmp_path))
    changes = {"design.nodes": 5, "site.energy_price": 0.3}
    found = read_workbook_edits(edited(path, "changed", changes), sized)
    assert (len(found.edits), found.skipped, found.warning) == (2, (), "")
    after = apply_workbook_edits(sized, found.edits)
    assert {key: after[key] / after.line(key).unit.scale for key in changes} == pytest.approx(changes)


def test_a_file_cut_short_is_refused(sized, path, tmp_path):
    (cut := tmp_path / "cut.xlsx").write_bytes(path.read_bytes()[:50_000])
    with pytest.raises(InputError, match="damaged"):
        read_workbook_edits(cut, sized)
