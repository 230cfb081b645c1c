"""Puts the brief workbook's sheets together."""

import math
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from planner.export.workbook import about_sheet, checks_sheet, compare_sheet, inputs_sheet, summary_sheet
from planner.export.workbook.bill_sheet import write_bill
from planner.export.workbook.brief import arithmetic
from planner.export.workbook.brief.chosen_inputs import chosen_inputs, settled_inputs, shows_rate
from planner.export.workbook.canvas import Book
from planner.export.workbook.capital_sheet import capital_by_year, later_gear
from planner.export.workbook.cash_sheet import cash_flow
from planner.export.workbook.charts import draw
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.finance.rate_worksheet import rate_worksheet
from planner.export.workbook.finance.statements import returns, who_pays
from planner.export.workbook.fleet_sheet import write_fleet
from planner.export.workbook.line_cells import LineCells
from planner.export.workbook.record_notes import finish_record
from planner.export.workbook.saving import saved
from planner.export.workbook.statements import Block, Statement, write_statement
from planner.export.workbook.workings import Workings
from planner.export.workbook.year_grid import Yearly, is_empty, yearly
from planner.progress import Progress
from planner.report.pages.finance import RETURNS
from planner.report.pages.overview.concerns import gravest_first, own_concerns
from planner.report.pages.overview.outlook import outlook
from planner.report.story.evidence import evidence
from planner.sizing.evaluated_design import EvaluatedDesign

_FLEET = "What is owned and what is bought, against the demand and the room."


def brief_bytes(sized: EvaluatedDesign, progress: Progress) -> bytes:
    concerns = gravest_first(outlook(sized, lambda done: progress(0.3 * done)).concerns, own_concerns(sized))
    today, book, model = date.today().isoformat(), Book(sized.plan.name, is_brief=True), ExportedDesign(sized)
    model.settled.update(settled_inputs(sized))
    workings = Workings(book)
    cells = LineCells(book, workings)
    summary = book.add("Summary", summary_sheet.WIDTHS)
    inputs_sheet.write_inputs(book.add("Inputs", inputs_sheet.BRIEF_WIDTHS), cells, model, chosen_inputs(model))
    offered = set(book.names)
    progress(0.4)
    write_fleet(book, cells, model, _FLEET, [])
    write_bill(book, cells, model)
    for statement in _statements(model):
        write_statement(book, cells, model, statement)
    progress(0.5)
    compare = book.add("Compare", compare_sheet.widths(sized, is_brief=True))
    spaces, others = compare_sheet.write_compare(
        compare, cells, model, evidence(sized).comparison, lambda done: progress(0.5 + 0.1 * done)
    )
    moving = arithmetic.moving_with(sized, {*offered, *model.overrides})
    statuses = checks_sheet.write_checks(book.add("Checks", checks_sheet.BRIEF_WIDTHS), cells, model, moving)
    about_sheet.write_about(book.add("About", about_sheet.WIDTHS), sized, today)
    spaces += summary_sheet.write_summary(summary, cells, model, statuses, today, concerns)
    for space in spaces:
        draw(workings, model, space)
    progress(0.7)
    hidden = book.add(arithmetic.TITLE, arithmetic.WIDTHS, hidden=True)
    arithmetic.write_arithmetic(hidden, cells, model, others, moving)
    progress(0.9)
    finish_record(cells, sized.plan)
    content = saved(book, summary, last=(workings.canvas, cells.record))
    progress(1)
    return content


def _with_funders(model: ExportedDesign, cash: Statement) -> Statement:
    """Even with no funder, since a loan may be entered."""
    paying = who_pays(model)
    shares, _, loans = paying.blocks
    is_borrowed = model.sized[model.sized.parts.finance.loans.share] != 0
    paid, *rest = cash.blocks
    # With nothing to add or take off, these totals would only repeat the one above them.
    parts = model.sized.parts
    if not (is_borrowed or parts.finance.funders):
        shares = replace(shares, rows=shares.rows[1:])
    if is_empty(model, yearly(parts.budget.demand_cost.rented)):
        rest = [_without(block, parts.budget.demand_cost.with_rent.key) for block in rest]
    blocks = [paid, replace(shares, heading=paying.title), *[loans] * is_borrowed, *rest]
    return replace(cash, blocks=blocks, footnotes=paying.footnotes)


def _without(block: Block, key: str) -> Block:
    return replace(block, rows=[row for row in block.rows if not (isinstance(row, Yearly) and row.key == key)])


def _zero_steps(model: ExportedDesign, rate: Statement) -> list[str]:
    """The notes beside the rows quote these letters, so they are named although they have no row."""
    rows = (row for block in rate.blocks for row in block.rows if isinstance(row, Yearly))
    steps = (row.label.partition("  ") for row in rows if isinstance(row.label, str) and is_empty(model, row))
    named = [f"{letter} ({name[0].lower()}{name[1:]})" for letter, _, name in steps if len(letter) == 1 and name]
    return [f"Steps that were zero at export have no row: {', '.join(named)}."] * bool(named)


def _statements(model: ExportedDesign) -> Iterator[Statement]:
    sized = model.sized
    yield _with_funders(model, cash_flow(model))
    bought, money, books = capital_by_year(model).blocks
    is_funded = math.isfinite(sized[sized.parts.budget.limits.left[0]])
    later = [replace(costs, heading="Shared gear after the start, by item") for costs in later_gear(model).blocks[:1]]
    subtitle = f"In {model.currency}. Equipment is paid for in the year before it serves."
    yield Statement("Capital and depreciation", subtitle, [bought, *[money] * is_funded, books, *later])
    if shows_rate(sized):
        rate = rate_worksheet(model)
        # Each group's own rate, and other campuses', are for those who set the tariff.
        yield replace(rate, blocks=rate.blocks[:-2], footnotes=[*_zero_steps(model, rate), *rate.footnotes])
    if RETURNS.is_used(sized):
        yield returns(model)
