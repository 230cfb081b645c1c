"""The rate worksheet: from running costs and depreciation to the recharge rate, in lettered steps that foot."""

from collections.abc import Callable
from dataclasses import replace

from planner.export.workbook.capital_sheet import depreciation_by_group
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.sentences import Words, either, group_title, joined, quoted
from planner.export.workbook.statements import Block, Statement
from planner.export.workbook.year_grid import Yearly, yearly
from planner.formulas.budget.cloud import OFFERS
from planner.report.pages.budget.years import cash_rows
from planner.report.pages.finance.rate_caveats import possible_caveats
from planner.sheet import ByYear, Expr, constant, when
from planner.sheet.units import MONEY

_NOTE_WIDTH = 40


def rate_worksheet(model: ExportedDesign) -> Statement:
    blocks = [_running(model), _depreciation(model), _rate(model), _beside(model), _own_hours(model), _published(model)]
    subtitle = (
        f"In {model.currency}, by the US rules for service centers (2 CFR 200.436 and 200.468). "
        "Purchases and loan principal are never in the rate."
    )
    notes = [either(model, caveat.holds, caveat.text) for caveat in possible_caveats(model.sized)]
    gap = model.sized.parts.finance.recharge.renewal_gap
    renewal = joined("Renewal gap: F comes to ", quoted(model, gap), ", which the rate may not save up for renewal.")
    notes.append(either(model, gap > 0, renewal))
    return Statement("Recharge rate", subtitle, blocks, _NOTE_WIDTH, notes, has_start=False)


def _step(row: ByYear, label: str, note: Words, *, is_total: bool = False) -> Yearly:
    return replace(yearly(row, label, is_total=is_total), note=note)


def _money(model: ExportedDesign, label: Words, amount: Callable[[int], Expr], note: Words = "") -> Yearly:
    return Yearly(label, MONEY, {year: amount(year) for year in model.sized.parts.calendar.years}, note)


def _running(model: ExportedDesign) -> Block:
    finance = model.sized.parts.finance
    recharge, interest = finance.recharge, finance.loans.interest
    kinds = [
        _money(model, row.label, row.__getitem__, either(model, recharge.switches[name].yes, "", "Left out: see B"))
        for name, row in cash_rows(model.sized).items()
        if name in recharge.switches
    ]
    rows = [
        *kinds,
        _step(recharge.running, "A  Running costs", "The sum of the above", is_total=True),
        _step(recharge.left_out, "B  Left out of the rate", "Those switched off, such as what F&A recovers"),
        _step(recharge.federal_running, "C  Paid by federal funders", "Their share of A − B"),
        _money(
            model,
            "D  Loan interest in the rate",
            lambda year: when(recharge.with_interest.yes, interest[year], 0),
            "Only if switched on, for an outside lender",
        ),
    ]
    return Block("Running costs", rows)


def _depreciation(model: ExportedDesign) -> Block:
    books, recharge = model.sized.parts.budget.books, model.sized.parts.finance.recharge
    rows = [
        *depreciation_by_group(model),
        _step(books.depreciation, "E  Depreciation", "The sum of the above, in a straight line", is_total=True),
        _step(recharge.federal_depreciation, "F  Of what federal funders bought", "Their share of each row above"),
    ]
    return Block("Depreciation", rows)


def _rate(model: ExportedDesign) -> Block:
    finance = model.sized.parts.finance
    recharge, nothing = finance.recharge, constant(0, MONEY)
    rows = [
        _money(model, "G  Subsidy", lambda _: recharge.subsidy, "From the institution"),
        _money(
            model,
            "H  Deficit carried in",
            lambda year: recharge.carried_in if year == 1 else nothing,
            "A surplus is negative",
        ),
        _step(recharge.recoverable, "I  To recover", "A − B − C + D + E − F − G + H, not below 0", is_total=True),
        _step(finance.work_done, "J  Work done here", "The hours that are billed"),
        _step(recharge.rate, "K  Recharge rate", "I ÷ J", is_total=True),
    ]
    return Block("The rate for an H100-hour of work", rows)


def _beside(model: ExportedDesign) -> Block:
    parts = model.sized.parts
    recharge = parts.finance.recharge
    outside = joined("L, plus ", quoted(model, recharge.overhead), " overhead (F&A)")
    rows = [
        _step(recharge.cost_rate, "L  Full cost", "(A + E) ÷ J"),
        _step(recharge.subsidy_rate, "M  Not charged", "L − K"),
        _step(recharge.outside_rate, "N  Rate for outside users", outside, is_total=True),
        _step(recharge.cloud_rate, "The cloud", f"From {OFFERS[parts.budget.cloud.offer]}, without storage"),
    ]
    return Block("Other rates", rows)


def _own_hours(model: ExportedDesign) -> Block:
    parts = model.sized.parts
    rows = [
        Yearly(
            group_title(model, group_id),
            rates.unit,
            {year: when(parts.groups[group_id].span.serves[year], rate, 0) for year, rate in rates.lines.items()},
            "K × its speed relative to H100, while it serves",
        )
        for group_id, rates in parts.finance.recharge.by_group.items()
    ]
    return Block("Each group's own GPU-hour", rows)


def _published(model: ExportedDesign) -> Block:
    recharge = model.sized.parts.finance.recharge
    rows = [
        Yearly(other.entry.name, recharge.rate.unit, {1: other.price}, str(model.sized.source(other.listed)))
        for other in recharge.published
    ]
    return Block("What other campuses publish, at the date of each source", rows)
