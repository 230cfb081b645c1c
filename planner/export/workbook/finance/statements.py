"""Who pays, and what selling earns."""

from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.finance.notes import financing_note, landing_note, unpriced_note
from planner.export.workbook.sentences import either
from planner.export.workbook.statements import Block, Statement
from planner.export.workbook.year_grid import Single, Yearly, yearly
from planner.report.pages.finance.who_pays import ALL_CASH
from planner.sheet import ByYear, negate
from planner.studies.ranking import ranks_on_demand


def who_pays(model: ExportedDesign) -> Statement:
    finance, budget = model.sized.parts.finance, model.sized.parts.budget
    loans, funders = finance.loans, finance.funders.values()
    cash = [
        _summed(budget.cash.by_year, ALL_CASH, is_total=True),
        *(_summed(funder.by_year, f"Less: {funder.name}") for funder in funders),
        _summed(loans.borrowed, "Less: borrowed"),
        _summed(loans.payment, "Plus: loan payments"),
        _summed(finance.institution.by_year, is_total=True),
    ]
    terms = map(Single, (loans.share, loans.rate, loans.term))
    blocks = [
        Block("Cash", cash),
        Block("Not included above", [_summed(budget.demand_cost.rented)] * ranks_on_demand(model.sized)),
        Block("Loans", [*terms, _summed(loans.interest), yearly(loans.debt)]),
    ]
    subtitle = f"In {model.currency}, not discounted. Equipment is paid for in the year before it serves."
    notes = [*(landing_note(model, funder) for funder in funders), financing_note(model), unpriced_note(model)]
    return Statement("Who pays", subtitle, blocks, footnotes=notes)


def returns(model: ExportedDesign) -> Statement:
    finance, budget = model.sized.parts.finance, model.sized.parts.budget
    sales = finance.sales
    cash = [
        _summed(sales.revenue),
        _summed(budget.books.value_left, "Plus: value left"),
        _summed(budget.cash.by_year, f"Less: {ALL_CASH.lower()}"),
        _summed(sales.net, is_total=True),
        yearly(sales.cumulative),
    ]
    results = [Single(line, is_total=True) for line in (sales.npv, sales.irr, sales.payback)]
    blocks = [
        Block("What is sold", [Single(sales.price), _summed(finance.work_done)]),
        Block("Cash", cash),
        Block("Return", [Single(budget.cash.discount_rate), *results]),
    ]
    exists, is_single, is_current = sales.irr_checks
    reasons = {
        exists: "The IRR is unknown: no discount rate brings the net cash to zero. Judge by the NPV.",
        is_single: "The IRR is unknown: several discount rates bring the net cash to zero. Judge by the NPV.",
        is_current: "The IRR is out of date. Import this workbook to solve it again.",
    }
    notes = [*(either(model, negate(check), reason) for check, reason in reasons.items()), unpriced_note(model)]
    subtitle = f"In {model.currency}, before funders, loans and tax."
    return Statement("Revenue and return", subtitle, blocks, footnotes=notes)


def _summed(row: ByYear, label: str = "", *, is_total: bool = False) -> Yearly:
    return yearly(row, label, is_summed=True, is_total=is_total)
