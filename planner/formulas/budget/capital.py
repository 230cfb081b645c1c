"""The capital of all the purchases and the shared gear, by the year in which it is paid."""

from collections.abc import Sequence

from planner.formulas.budget.facility import Facility
from planner.formulas.calendar import Calendar
from planner.formulas.group.bill import GroupCapital
from planner.formulas.line_group import line_group
from planner.formulas.site.bill import SharedCapital
from planner.sheet import ByYear, Expr, Line, Section, Severity, Topic, all_of, equal, holds, total, when
from planner.sheet import units as u


@line_group
class Capital:
    total: Line
    """That of year 0."""
    by_year: ByYear
    all_years: Line
    all_beyond_groups: Line
    typed_over: Expr
    """What overridden totals add to the capital of all years, beyond the purchases and what they share."""
    shared: SharedCapital
    facility: Facility
    servers: Expr
    """The cost of the servers of all purchases, which is unknown while any is unpriced."""

    def beyond_groups(self, year: int) -> Expr:
        return _beyond_groups(self.shared, self.facility, year)


def _beyond_groups(shared: SharedCapital, facility: Facility, year: int) -> Expr:
    return shared.capital[year] if year else shared.capital[0] + facility.capital


def capital(
    s: Section, calendar: Calendar, groups: Sequence[GroupCapital], shared: SharedCapital, facility: Facility
) -> Capital:
    s, purchases = s.under("Capital"), [each for each in groups if not each.group.owned]

    def paid(year: int) -> Expr:
        of_groups = total(each.group.paid_in(year, each.total) for each in purchases)
        return of_groups + _beyond_groups(shared, facility, year)

    first = s.line("capital", "Capital at the start", u.MONEY, paid(0), "Everything bought before the first day.")
    itemised = total(each.group.paid_in(0, each.itemised) for each in purchases) + _beyond_groups(shared, facility, 0)
    s.check(
        "totals_tie", "The bills of materials add up to the capital",
        all_of(equal(itemised, first), *(equal(each.itemised, each.total) for each in purchases)),
        "The items do not add up to the capital, because a total is overridden.",
        severity=Severity.WARNING, fix=first,
    )
    by_year = s.sheet.section("cash", Topic.BUDGET, "Cash by year").by_year(
        "capital", "Capital", u.MONEY, calendar.from_start, lambda year: paid(year) if year else first,
        "Purchases and shared gear paid for in this year, which serve from the next.",
    )
    s.check(
        "later_capital_buys", "Capital of later years is for purchases",
        all_of(holds(True), *(equal(by_year[year], paid(year)) for year in calendar.years)),
        "A figure typed over a later year's capital buys no nodes, and is not written off.",
        severity=Severity.WARNING, advice="To plan for more nodes, add a purchase on the Fleet tab.",
    )
    all_years = s.line(
        "capital_all_years", "Capital over the years", u.MONEY, total(by_year),
        "All purchases and shared gear, and any building or plant.",
    )
    beyond = s.line(
        "capital_beyond_groups", "Shared equipment and room, over the years", u.MONEY,
        total(shared.capital) + facility.capital,
        "The capital that belongs to no group of nodes: storage, its network, management servers, their racks, "
        "your own lines, and any building or plant.",
        settable=False, signed=True,
    )
    of_groups = total(when(each.group.hardware.nodes > 0, each.total, 0) for each in purchases)
    servers = total(each.servers.cost for each in purchases)
    return Capital(first, by_year, all_years, beyond, all_years - of_groups - beyond, shared, facility, servers)
