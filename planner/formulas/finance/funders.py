"""What each funder pays in each year. The institution pays the rest."""

from collections.abc import Sequence

from planner.formulas.budget.capital import Capital
from planner.formulas.budget.cash import Cash
from planner.formulas.calendar import EARLIEST_YEAR, LATEST_YEAR, Calendar
from planner.formulas.group.bill import GroupCapital
from planner.formulas.limits import Limit, limit_check
from planner.formulas.line_group import line_group
from planner.sheet import (
    ByYear,
    Check,
    Choice,
    Expr,
    Input,
    Line,
    Scope,
    Section,
    Severity,
    Topic,
    all_of,
    any_of,
    equal,
    largest,
    total,
    unknown,
    when,
)
from planner.sheet import units as u

HEADING = "Who pays"


@line_group
class Funder:
    id: str
    name: str
    group_shares: dict[str, Input]
    """By the id of the group."""
    shared_share: Input
    running_share: Input
    first_year: Line
    last_year: Line
    federal: Choice
    capital: ByYear
    running: ByYear
    by_year: ByYear
    paid: Line
    award: Limit
    lands_in: Line
    lands: Line
    """What its end adds to the institution's running costs, in the year `lands_in`."""

    def share_of(self, group_id: str | None) -> Input:
        """Of a group's capital, or with None, of the shared gear's, the building's and the plant's."""
        return self.shared_share if group_id is None else self.group_shares[group_id]

    def running_share_in(self, calendar: Calendar, year: int) -> Expr:
        return when(_between(calendar.date(year), self.first_year, self.last_year), self.running_share, 0)


def _between(date: Expr, first: Line, last: Line) -> Expr:
    return all_of(date >= first, date <= last)


def funder(
    s: Section,
    budget: Section,
    name: str,
    calendar: Calendar,
    groups: Sequence[GroupCapital],
    capital: Capital,
    cash: Cash,
) -> Funder:
    """`s` is the funder's own section, whose stem is its id."""
    shares = {
        each.group.id: each.group.s.under(HEADING, Topic.BUDGET).input(
            f"paid_by_{s.stem}", f"Share paid by {name}", u.FRACTION, 0,
            "Of what this group cost. It takes no cash now, but a federal share stays out of the recharge rate."
            if each.group.owned
            else "Of this purchase's capital. The institution pays what no funder does.",
            maximum=1, scope=Scope.DESIGN,
        )
        for each in groups
    }
    shared = budget.under(HEADING).input(
        f"shared_paid_by_{s.stem}", f"Share of shared gear paid by {name}", u.FRACTION, 0,
        "Of the storage, the shared networks, and any building or plant, in every year.",
        maximum=1, scope=Scope.DESIGN,
    )
    running_share = s.input(
        "running_share", "Share of running costs", u.FRACTION, 0,
        "Paid from the funder's first year through its last. Rent for a shortfall is not among them.",
        maximum=1,
    )
    first_year = s.linked_input(
        "first_year", "First year of funding", calendar.unit, calendar.first_year,
        "For an award that starts later than the plan.",
        minimum=EARLIEST_YEAR, maximum=LATEST_YEAR,
    )
    last_year = s.linked_input(
        "last_year", "Last year of funding", calendar.unit, calendar.last_year,
        "From the next year the institution pays this funder's share of running costs.",
        minimum=EARLIEST_YEAR, maximum=LATEST_YEAR,
    )
    limit = s.input(
        "limit", "Award (funding limit)", u.MONEY, None, "The most that this funder pays. Enter none for no limit."
    )
    federal = s.switch(
        "federal", "Kept out of the recharge rate", False,
        "Federal money, cost sharing and a condo owner's nodes may not be charged to users a second time.",
    )

    def bought(year: int) -> Expr:
        purchases = (each for each in groups if not each.group.owned)
        of_groups = total(each.group.paid_in(year, each.total * shares[each.group.id]) for each in purchases)
        return of_groups + capital.beyond_groups(year) * shared

    def run(year: int) -> Expr:
        return when(_between(calendar.date(year), first_year, last_year), cash.running_in(year) * running_share, 0)

    years = calendar.from_start
    buys = s.by_year(
        "capital", "Capital paid by the funder", u.MONEY, years, bought, "Its shares of what is bought.", settable=False
    )
    runs = s.by_year(
        "running", "Running costs paid by the funder", u.MONEY, years,
        lambda year: run(year) if year else 0, "Its share, from its first year through its last.",
        settable=False,
    )
    by_year = s.by_year(
        "paid", "Paid by the funder", u.MONEY, years, lambda year: buys[year] + runs[year],
        "Its shares of capital and running costs in this year.",
        settable=False,
    )
    paid = s.line(
        "paid", "Paid by the funder over the years", u.MONEY, total(by_year),
        "Its shares of capital and running costs, in all years.", settable=False,
    )
    award = limit_check(
        s, "award", "The award covers what the funder pays", paid, limit,
        "Its shares come to {0} and the award is {1}.",
        needs=capital.servers, advice="Lower its share of a purchase or of running costs, or buy less.",
    )
    s.check(
        "buys_in_time", "The funder buys nothing after its last year",
        all_of(*(any_of(buys[year] <= 0, calendar.date(year) <= last_year) for year in years)),
        "It has a share of capital that is paid after its last year, {0}.",
        last_year, severity=Severity.WARNING, fix=last_year, advice="Buy earlier, or remove that share.",
    )
    in_time = all_of(*(any_of(buys[year] <= 0, calendar.date(year) >= first_year) for year in years))
    s.check(
        "buys_once_begun", "The funder buys nothing before its first year",
        any_of(first_year <= calendar.first_year, in_time),
        "It has a share of capital that is paid before its first year, {0}.",
        first_year, severity=Severity.WARNING, fix=first_year, advice="Buy later, or remove that share.",
    )
    s.check(
        "years_in_order", "The funder's last year is not before its first",
        any_of(running_share <= 0, first_year <= last_year),
        "It pays no running costs, because its first year, {0}, is after its last, {1}.",
        first_year, last_year, severity=Severity.WARNING, fix=first_year, advice="Change one of them.",
    )
    has_paid = all_of(running_share > 0, last_year >= first_year, last_year >= calendar.first_year)
    ends = all_of(has_paid, last_year < calendar.last_year)
    lands_in = s.line(
        "lands_in", "Year in which the institution takes over", calendar.unit, when(ends, last_year + 1, unknown()),
        "Unknown if the funder pays no running costs, or pays them to the plan's end.",
        settable=False,
    )
    taken_over = (when(equal(calendar.date(y), last_year + 1), cash.running_in(y), 0) for y in calendar.years)
    lands = s.line(
        "lands", "Running costs that the institution takes over", u.MONEY,
        when(ends, total(taken_over) * running_share, 0), "In the first year without this funder.",
        settable=False,
    )
    return Funder(
        s.stem, name, shares, shared, running_share, first_year, last_year, federal, buys, runs, by_year, paid,
        award, lands_in, lands,
    )


def check_shares(
    s: Section, calendar: Calendar, funders: Sequence[Funder], groups: Sequence[GroupCapital]
) -> list[Check]:
    def at_most_all(s: Section, name: str, of: str, shares: Sequence[Expr], fix: Line) -> Check:
        together = s.line(
            f"{name}_share", f"Funders' share of {of}", u.FRACTION, total(shares), "The institution pays the rest.",
            settable=False,
        )
        return s.check(
            f"{name}_at_most_all", f"Funders pay at most all of {of}", together <= 1,
            f"The funders' shares of {of} come to {{0}}.",
            together, fix=fix, advice="Lower one, so that they are at most 100%.",
        )

    if not funders:
        return []
    s, last = s.under(HEADING), funders[-1]
    checks = [
        at_most_all(
            each.group.s.under(HEADING, Topic.BUDGET), "funded", "this group",
            [funder.share_of(each.group.id) for funder in funders], last.share_of(each.group.id),
        )
        for each in groups
    ]
    shared = [funder.shared_share for funder in funders]
    checks.append(at_most_all(s, "shared_funded", "the shared gear", shared, last.shared_share))
    running = [largest(*(total(funder.running_share_in(calendar, y) for funder in funders) for y in calendar.years))]
    return [*checks, at_most_all(s, "running_funded", "the running costs", running, last.running_share)]
