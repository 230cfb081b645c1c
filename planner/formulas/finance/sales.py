"""The work done here, and what an operator who sells it earns, before any financing."""

from planner.formulas.budget.books import Books
from planner.formulas.budget.cash import Cash
from planner.formulas.budget.demand_cost import Rent
from planner.formulas.calendar import Calendar
from planner.formulas.demand.capacity import Capacity
from planner.formulas.demand.needs import Needs
from planner.formulas.line_group import line_group
from planner.sheet import (
    ByYear,
    Check,
    Expr,
    Input,
    Line,
    Section,
    Severity,
    absolute,
    any_of,
    constant,
    first_of,
    is_known,
    known_or,
    negate,
    power,
    total,
    unknown,
    when,
)
from planner.sheet import units as u

HEADING = "Revenue and return"
_STALE = 1e-6
"""A rate of return still holds while the present value at it is within this share of the cash that moves."""


@line_group
class Delivered:
    work: ByYear
    servers: Expr
    """Their cost. While it is unknown, so is every figure that rests on the capital."""
    price_unit: u.Unit

    def if_priced(self, amount: Expr, unit: u.Unit) -> Expr:
        return when(is_known(self.servers), amount, unknown(unit))

    def per_hour(self, year: int, amount: Expr) -> Expr:
        return self.if_priced(amount / self.work[year], self.price_unit)


@line_group
class Sales:
    price: Input
    revenue: ByYear
    net: ByYear
    cumulative: ByYear
    npv: Line
    rates_of_return: Input
    irr: Input
    payback: Line
    irr_checks: tuple[Check, ...]
    """One that fails says why the IRR is unknown."""


def delivered(s: Section, calendar: Calendar, needs: Needs, capacity: Capacity, servers: Expr) -> Delivered:
    work = s.by_year(
        "work_done", "Work done here", u.H100_HOURS, calendar.years, lambda year: needs.work[year] * capacity.met[year],
        "The demand that the fleet meets. Idle hours are not billed, and rented ones are apart.",
    )
    return Delivered(work, servers, u.MONEY_PER_H100_HOUR)


def sales(s: Section, calendar: Calendar, cash: Cash, books: Books, rent: Rent, done: Delivered) -> Sales:
    s = s.under(HEADING)
    price = s.input(
        "sale_price", "Sale price of an H100-hour", done.price_unit, None,
        "For operators who sell GPU time. It follows the trend of rents. Enter none if you do not sell.",
    )
    revenue = s.by_year(
        "revenue", "Revenue", u.MONEY, calendar.years,
        lambda year: done.work[year] * price * power(1 + rent.trend, year - 1),
        "The work done here, at that year's sale price.",
    )

    def net_in(year: int) -> Expr:
        return revenue[year] + books.value_left[year] - cash.by_year[year] if year else -cash.by_year[0]

    net = s.by_year(
        "net_cash", "Net cash", u.MONEY, calendar.from_start, lambda year: done.if_priced(net_in(year), u.MONEY),
        "Revenue and value left, less all cash paid. Funders and loans are apart.",
        signed=True, settable=False,
    )
    so_far = s.row("net_so_far", "Net cash so far", u.MONEY, "From the start through this year, not discounted.")
    for year in calendar.from_start:
        s.add_year(so_far, year, so_far[year - 1] + net[year] if year else net[0], signed=True, settable=False)
    npv = s.line(
        "npv", "Net present value (NPV)", u.MONEY, cash.present(calendar.from_start, net.__getitem__),
        "Of the net cash, at the discount rate. Year 0 is not discounted.",
        signed=True, settable=False,
    )
    # A later purchase can put the total back below zero, so the last year that lifts it counts.
    lifted = ((so_far[y - 1] < 0, y - 1 - so_far[y - 1] / net[y]) for y in reversed(calendar.years))
    payback = s.line(
        "payback", "Payback time", u.YEAR,
        when(so_far[calendar.count] >= 0, first_of(lifted, 0), unknown()) * constant(1, u.YEAR),
        "From the first day until the net cash so far stays above zero. Unknown if that is not within the plan.",
        settable=False,
    )
    count = s.found(
        "rates_of_return", "Rates at which the NPV is zero", u.COUNT, "The IRR is known only where there is just one."
    )
    irr = s.found(
        "irr", "Internal rate of return (IRR)", u.FRACTION, "The discount rate at which the net present value is zero."
    )
    irr.minimum = -1
    at_irr = total(net[year] / power(1 + irr, year) for year in calendar.from_start)
    moved = total(absolute(net[year]) / power(1 + irr, year) for year in calendar.from_start)
    checks = (
        s.check(
            "irr_exists", "Some rate of return exists", known_or(count, 1) >= 1,
            "The IRR is unknown: no discount rate brings the net cash to zero, as when nothing is invested or nothing "
            "is earned back. Judge by the NPV, {0}.",
            npv, severity=Severity.NOTE, fix=price,
        ),
        s.check(
            "irr_is_single", "There is no more than one rate of return", known_or(count, 1) <= 1,
            "The IRR is unknown: the net cash changes sign more than once, and {0} rates bring it to zero. "
            "Judge by the NPV, {1}.",
            count, npv, severity=Severity.NOTE, fix=price,
        ),
        s.check(
            "irr_current", "The IRR is that of today's figures",
            any_of(negate(is_known(at_irr)), known_or(absolute(at_irr), 0) <= known_or(moved, 0) * _STALE),
            "The net cash has changed since the IRR of {0} was solved.",
            irr, severity=Severity.WARNING, advice="Import this workbook to solve it again.",
        ),
    )
    return Sales(price, revenue, net, so_far, npv, count, irr, payback, checks)
