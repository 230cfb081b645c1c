import datetime
import json
import random
from contextlib import suppress

import openpyxl
import pytest

from planner.catalog.library import Catalog
from planner.errors import InputError
from planner.importers.detection import detect_kind
from planner.importers.previews import IMPORTS
from planner.importers.questions import Answers
from planner.importers.quotes.lines import QuoteLine
from planner.importers.quotes.reading import read_quote
from planner.importers.quotes.servers import servers_among
from planner.plan.file import read_plan, write_plan
from planner.plan.structure import add_design, blank_plan
from planner.progress import ignore_progress
from planner.report.page import Verdict
from planner.report.pages.budget.bill import bill_table
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import size
from planner.sizing.group_editing import change_groups, copy_row
from planner.sizing.group_removal import remove_groups
from tests.import_samples import QUOTE, write
from tests.importers.test_junk import damaged
from tests.libreoffice import recalculate
from tests.workbooks import disagreements, exported

HEAD, SERVER, SWITCH = "Description;Qty;Unit price;Total", "Node, 8x H200;2;$1,000.00;2000", "Switch;3;100;300"
FIGURES = ("currency", "net_total", "stated_total", "servers", "gpus", "server_price")


@pytest.fixture
def read(tmp_path, starter):
    def preview(rows, sized=starter, **answers):
        return IMPORTS["quote"].preview(write(tmp_path, *rows), sized, Answers(**answers), ignore_progress)

    return preview


@pytest.mark.parametrize(
    ("rows", "net", "stated"),
    [
        ((), 2300, None),
        (("Subtotal;;;2300", "Tax 10%;;;230", "Total;;;2530"), 2300, 2300),
        ((";;Total excl. VAT;2310", ";VAT;20%;462", ";;Total incl. VAT;2772"), 2300, 2310),
        (("Total;5;;2300",), 2300, 2300),
        (("Total;2300",), 2300, 2300),
        (("Subtotal;;;2300", "Discount;;;(300)", "Freight;;;50", "Tax;;;205", "Total;;;2255"), 2050, 2050),
        (("Subtotal;;;2300", "Sales tax;1;230;230", "Shipping;;;40", "Total;;;2570"), 2340, 2340),
        (("Academic discount;1;200;200", "Total after discount;;;2100"), 2100, 2100),
        (("Discount 10%;1;10%;-230", "Total;;;2070"), 2070, 2070),
        (("Yhteensä;;;2300", "Vero 24 %;;;552", "Maksettava;;;2852"), 2300, 2300),
        (("Total HT;;;2300", "TVA 20 %;;;460", "Total TTC;;;2760", "Extra node;1;900;900"), 2300, 2300),
        (("Total;;;2300", "Extra node, 8x H200;1;900;900"), 2300, 2300),
        (("Subtotal;;;2300", HEAD, "Cable;10;2;20", "Subtotal;;;20"), 2320, None),
        (("Page total;;;2300", HEAD, "Carried forward;;;2300", "Cable;10;2;20", "Total;;;2320"), 2320, 2320),
        (("Options", "Disk;1;50;50", "Total options;;;50", "Services", "Setup;1;9;9", "Total;;;2309"), 2309, 2309),
        (("Warranty (optional);2;50;100", "Disk;1;50;(50)", "Fan;1;5;Option", "Total;;;2300"), 2300, 2300),
        (("Option kit;2;5;10", "Total Care;2;5;10", "Total;;;2320"), 2320, 2320),
        (("8x H200;2;Included;", "Setup;1;500;Included", "Freight;1;TBD;TBD", "Rails;2;0;0"), 2300, None),
        (("Subtotal;;;2300", "Net total;;;2390", "Total;;;2800"), 2300, 2390),
        (("VAT no.;;;123456789", "Page;;;2", HEAD, "Cable;10;2;20", "Total;;;2320"), 2320, 2320),
        (("Network options", "Cable;10;2;20", "Total;;;2320"), 2320, 2320),
        (("Larger disks;2;70;", "Total;;;2300"), 2300, 2300),
        (("Cable;4 pcs;;20",), 2320, None),
    ],
)  # fmt: skip
def test_lines_are_told_from_sums_options_and_tax(read, rows, net, stated):
    preview = read((HEAD, SERVER, SWITCH, *rows))
    assert [preview.facts[name] for name in FIGURES] == ["USD", net, stated, 2, 16, 1000]
    numbers = sorted([*preview.ledger.used, *(skip.row for skip in preview.ledger.skipped)])
    assert numbers == list(range(2, len(rows) + 4))


@pytest.mark.parametrize(
    ("header", "cells", "currency"),
    [
        ("List price;Discount;Net price;Ext. net", "£1,250.00;20%;£1,000.00;£2,000.00", "GBP"),
        ("List Price (CHF);Disc. %;Unit Price;Total incl. VAT", "1'250.00;20;1'000.00;2'162.00", "CHF"),
        ("Einzelpreis;Rabatt;Gesamt", "1.250,00 €;20 %;2.000,00 €", "EUR"),
        ("P.U. HT (EUR);Remise;Montant HT", "1 250,00;0,2;2 000,00", "EUR"),
        ("Unit price;Discount;Amount", "CA$1250;500;2000", "CAD"),
        ("Unit price;Discount;Amount", "1250;250;2000", None),
        ("Unit price;Net price", "1000 SEK;2000 SEK", "SEK"),
        ("Unit price;Price incl. discount", "£1250;£1000", "GBP"),
        ("Amount", "₹2,000", "INR"),
    ],
)
def test_the_net_price_and_the_currency_in_any_layout(read, tmp_path, header, cells, currency):
    lines = (
        "Item;Cluster;Price;on request",
        f"Item;Part no.;Description;Quantity;{header}",
        f"1;07;4x L40S node;2;{cells}",
    )
    assert [read(lines).facts[name] for name in FIGURES] == [currency, 2000, None, 2, 8, 1000]
    assert detect_kind(write(tmp_path, *lines)) == "quote"


@pytest.mark.parametrize(
    ("description", "gpus", "accelerator"),
    [
        ("GPU server for AI, 2x Xeon, 8 x NVIDIA H100 PCIe, 8x ConnectX-7, incl. rails and support", 8, "h100-pcie"),
        ("1x HGX B200 8-GPU system with 3 years of support", 8, "b200"),
        ("4U chassis for up to 8 GPUs, 4× L40S", 4, "l40s"),
        ("Compute node, H200 NVL x4", 4, "h200-nvl"),
        ("NVIDIA DGX B300", 8, "b300"),
        ("GB200 NVL72 rack", 72, "gb200"),
        ("Server, 2x NVIDIA A30", 2, None),
        ("Compute node with 4 L40S GPUs", 4, "l40s"),
        ("NVIDIA AI Enterprise, 8 GPU, 3 years", None, None),
        ("Rail kit for 8x H200 server", None, None),
        ("8-GPU H200 server support, 36 months", None, None),
        ("Burn-in for 8x H200 server", None, None),
        ("NVIDIA L40S 48 GB PCIe x16 card", None, None),
        ("Login server, 2x EPYC, 2x NVIDIA ConnectX-7", None, None),
    ],
)
def test_servers_are_those_with_gpus(description, gpus, accelerator):
    found = servers_among([QuoteLine(1, description, 1, 100, None)], Catalog())
    assert found == ({1: (gpus, (accelerator,) if accelerator else ())} if gpus else {})


def test_the_price_tells_a_server_from_its_warranty():
    lines = [QuoteLine(row, "Server 8x H200 3-year warranty", 1, price, None) for row, price in enumerate((3e5, 2e4))]
    assert (list(servers_among(lines, Catalog())), servers_among(lines[1:], Catalog())) == ([0], {})


def test_gpus_in_a_servers_parts_count_once(read):
    rows = ("Compute server;3;900;2700", "NVIDIA L40S;12;Included;", "Hoito 4x L40S;3;30;90")
    assert [read((HEAD, *rows)).facts[name] for name in FIGURES[3:]] == [3, 12, 900]


def test_a_workbook_with_a_cover_formats_and_formulas_that_were_never_calculated(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "q.xlsx"
    for row in (
        ["Supplier", "Oak Computing"],
        ["Date", datetime.datetime(2030, 3, 2)],
        ["Prices are valid for 30 days"],
    ):
        book.active.append(row)
    sheet = book.create_sheet("Prices")
    for row in (
        ["Qty", "Product", "Price", "Total"],
        [2, "4x L4 node", 1234.567, "=A2*C2"],
        [None, "Total", None, "=D2"],
    ):
        sheet.append(row)
    sheet["C2"].number_format = "#,##0.00 [$€-407]"
    book.save(path)
    quote = read_quote(path, Catalog(), Answers())
    assert (quote.currency, quote.net_total, quote.stated_total) == ("EUR", 2469.13, None)
    assert (quote.details.vendor, str(quote.details.expires)) == ("Oak Computing", "2030-04-01")
    book.copy_worksheet(sheet)
    book.save(path)
    with pytest.raises(InputError, match=r"several sheets.*--sheet Prices"):
        read_quote(path, Catalog(), Answers())
    assert read_quote(path, Catalog(), Answers(sheet="Prices")).net_total == 2469.13


def test_a_title_gives_the_currency_and_a_wrong_line_is_named(read):
    preview = read(("All prices in Canadian dollars", HEAD, SERVER, "Switch;3;100;330", "Total;;;2330"))
    assert (preview.facts["currency"], preview.notes[0][:14]) == ("CAD", "Row 4 says CAD")
    assert "30 above" in preview.answer.sentence


@pytest.mark.parametrize(
    ("lines", "answers", "cause"),
    [
        (("Description;Price", "a;1"), {}, "no column for “Quantity”"),
        (("Name;GPUs;Count;Price per hour", "a;8;1;20"), {}, "no column for “Unit price”"),
        ((HEAD, SERVER, "Switch;1;100 €;100 €"), {}, r"in \$ and EUR"),
        ((HEAD, "Node;2;1.000;2.000"), {}, "ambiguous"),
        ((HEAD, *[SWITCH] * 501), {}, "limit of 500"),
        ((HEAD, *["remark"] * 5000), {}, "limit of 5,000"),
        ((HEAD, SWITCH), {}, "does not say its currency"),
        ((HEAD, "Switch;1;€5;€5"), {}, "in EUR and the plan in USD"),
        ((HEAD, "Switch;1;€5;€5"), {"currency": "USD"}, "in EUR, not USD"),
        ((HEAD, "Switch;1;€5;€5"), {"rate": "0"}, "above zero"),
        (("Valid until;4/5/2030", HEAD, SERVER), {}, "4/5/2030 is ambiguous"),
        ((HEAD, "Node, 8x B300;1;$5;5"), {}, "buys no servers like those of row 2"),
        ((HEAD, "Node, 4x H200;1;$5;5"), {"lines": {2: "servers"}}, "not a quote for the NVIDIA DGX H200"),
        ((HEAD, "B300 system;1;$5;5"), {"lines": {2: "servers"}}, "not a quote for the NVIDIA DGX H200"),
        ((HEAD, SERVER), {"lines": {9: "own"}}, "Row 9 is not a priced line"),
    ],
)
def test_refusals_name_the_cause(read, lines, answers, cause):
    with pytest.raises(InputError, match=cause):
        read(lines, **answers).adopt()


@pytest.fixture
def quoted(read):
    return read(QUOTE).adopt().sized


def test_lines_go_onto_the_bill_with_their_source(quoted, read, tmp_path):
    keys = ("bill.servers_price", "bill.compute_switches_price", "budget.installation_cost", "budget.own_capital")
    assert [quoted[key] for key in keys] == [300_000, 30_000, 9_000, 4 * 5_000 - 25_000]
    write_plan(quoted.plan, path := tmp_path / "a.plan.json")
    source = size(read_plan(path)).source("bill.servers_price")
    assert (source.name, source.date) == ("Quote B-77 from Birch Ltd, valid until 2099-01-31", "2026-11-02")
    assert sum(row.cells[5].text == "Quote B-77 from Birch Ltd" for row in bill_table(quoted).rows) == 5
    assert edit(quoted, {"bill.servers_price": "1"}).source("bill.servers_price").name == "Entered in this plan"
    assert read(QUOTE, quoted).adopt().sized.plan == quoted.plan


def test_nothing_of_it_prices_another_system_or_design(quoted, starter):
    changed = edit(quoted, {"design.system": "dgx-b300"})
    assert changed["bill.servers_price"] == edit(starter, {"design.system": "dgx-b300"})["bill.servers_price"]
    assert changed["budget.own_capital"] == 0
    assert size(add_design(quoted.plan, dict(starter.design.values)))["budget.capital"] == starter["budget.capital"]


def test_a_rival_quote_takes_the_place_of_the_first_and_its_discount(quoted, read):
    rival = read((HEAD, SERVER), quoted, vendor="Elm", number="1").adopt().sized
    assert (rival["bill.servers_price"], rival["bill.compute_switches_price"]) == (1000, 38_000)
    assert (rival.plan.own_lines, [quote.vendor for quote in rival.plan.quotes]) == ((), ["Elm"])


def test_an_expired_quote_warns_while_its_prices_are_in_force(read, quoted):
    def warnings(sized):
        return [each.message for each in sized.problems if each.check.key == "budget.quotes_valid"]

    old = read((HEAD, SERVER), number="9", expires="2020-01-31").adopt().sized
    assert "Quote 9 (valid until 2020-01-31)" in warnings(old)[0]
    copied, (copy,) = change_groups(old, [copy_row(old.parts.first)])
    assert warnings(edit(copied, {"bill.servers_price": "5"})) and copied.quote_behind(f"{copy}.bill.servers_price")
    assert (
        not warnings(quoted)
        + warnings(edit(old, {"bill.servers_price": "5"}))
        + warnings(remove_groups(old, ["design"]))
    )


def test_the_workbook_agrees_and_names_the_quote(read, tmp_path):
    sized = read(QUOTE, expires="2020-01-31").adopt().sized
    (path,) = recalculate(exported(sized, tmp_path))
    assert disagreements(path, sized) == {}
    bases = [row[7] for row in openpyxl.load_workbook(path)["Bill of materials"].iter_rows(values_only=True)]
    assert bases.count("Quote B-77 from Birch Ltd, expired on 2020-01-31 (entered)") == 5


def test_a_rate_that_is_given_converts_and_is_recorded_and_a_blank_plan_gains_the_purchase(read):
    sized = read((HEAD, "Node, 4x L40S;3;€100;€300"), size(blank_plan(2027)), rate="1.1").adopt().sized
    assert (sized.plain("design.system"), sized["design.nodes"], sized["bill.servers_price"]) == ("l40s-4", 3, 110)
    assert "converted from EUR at 1.1" in sized.source("bill.servers_price").name


def test_junk_gives_a_result_or_a_refusal(tmp_path, starter):
    chance, path, results = random.Random(4), tmp_path / "junk", 0
    for trial in range(300):
        path.write_bytes(damaged("\n".join(QUOTE).encode(), chance))
        with suppress(InputError):
            preview = IMPORTS["quote"].preview(path, starter, Answers(), ignore_progress)
            json.dumps(preview.facts, allow_nan=False)
            results += 1
            if trial % 30 == 0:
                preview.adopt()
    assert 0 < results < 300


@pytest.mark.parametrize(
    "rows",
    [
        (HEAD, "Node, 8x H200, per month;2;$21,000;42000"),
        (HEAD, "Node, 8x H200;2;$21,000/mo;$42,000"),
        (HEAD, "Lease of a node, 8x H200;2;$21,000;42000"),
        ("Description;Qty;Monthly price;Total", "Node, 8x H200;2;$21,000;$42,000"),
        ("Description;Qty;Unit;Unit price", "Node, 8x H200;2;per node-month;$21,000"),
        ("Rental agreement", HEAD, "Node, 8x H200;2;$21,000;42000"),
        (HEAD, "Knoten, 8x H200, Monatsmiete;2;3000000 JPY;6000000"),
    ],
)
def test_servers_that_are_said_to_be_rented_are_not_taken_unasked(read, rows):
    rate = {"rate": "0.007"} if "JPY" in rows[-1] else {}
    preview = read(rows, **rate)
    assert "looks like a rent" in preview.answer.headline
    with pytest.raises(InputError, match=rf"Row {len(rows)} says .* looks like a rent.*--line {len(rows)}="):
        preview.adopt()
    assert read(rows, lines={len(rows): "servers"}, **rate).adopt().sized["bill.servers_price"] == 21_000


def test_a_price_like_a_months_rent_is_questioned_even_with_no_word_of_it(read):
    # A seventeenth of the catalog's price, which the plan's own check of twentyfold lets pass.
    preview = read((HEAD, "Node, 8x H200;2;$21,000;42000", "Total;;;42000"))
    assert preview.answer.verdict is Verdict.CAUTION and "looks like a rent" in preview.answer.headline
    assert "$21,000 for a server that the catalog has at $370,000" in preview.ledger.warnings[0]


@pytest.mark.parametrize(
    "row", ["Node, 8x H200, with monthly health check;2;$300,000;600000", "Node, 8x H200, 36 months;2;$110,000;220000"]
)
def test_a_purchase_is_not_taken_for_a_rent(read, row):
    preview = read(("Leasing is available", HEAD, row, "Support, per year;3;$9,000;27000"))
    assert not preview.ledger.warnings and preview.adopt().sized["bill.servers_price"] > 100_000


def test_another_line_by_the_month_is_named(read):
    preview = read((HEAD, "Node, 8x H200;2;$300,000;600000", "Colocation, per month;1;$9,000;9000", "Total;;;609000"))
    assert preview.answer.verdict is Verdict.CAUTION and "Row 3 says “per month”" in preview.ledger.warnings[0]
