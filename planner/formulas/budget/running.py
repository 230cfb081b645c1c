"""Running costs in each year, at today's prices."""

import math
from collections.abc import Callable, Sequence

from planner.catalog.site import Price
from planner.formulas.budget.basis import Basis
from planner.formulas.budget.bill import DatedItem, all_by_name
from planner.formulas.budget.facility import Colocation
from planner.formulas.calendar import Calendar
from planner.formulas.group.bill import GroupCapital
from planner.formulas.group.service import in_service
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.formulas.plausible import question_price
from planner.formulas.site.hosting import COLOCATION, Hosting
from planner.formulas.site.in_service import InService
from planner.formulas.site.load import SiteLoad
from planner.formulas.site.racks import SiteRacks
from planner.sheet import (
    ByYear,
    Check,
    Expr,
    Line,
    Operand,
    Section,
    Severity,
    any_of,
    constant,
    equal,
    holds,
    is_known,
    known_or,
    largest,
    negate,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

ENERGY, STAFF, SPACE, LICENCES, OWN, SUPPORT = "energy", "staff", "space", "licences", "own", "support"
HOSTING = "hosting"


@line_group
class RunningCost:
    label: str
    in_year: Callable[[int], Expr]
    escalator: Line | None = None
    """A contract's yearly rise, in place of inflation."""


@line_group
class Running:
    costs: dict[str, RunningCost]
    """By id."""
    all_priced: Check


def running_costs(
    s: Section,
    picker: Picker,
    basis: Basis,
    fleet: InService,
    load: SiteLoad,
    racks: SiteRacks,
    hosting: Hosting,
    colocation: Colocation,
    own: Sequence[DatedItem],
    support: RunningCost,
) -> Running:
    price = _energy_price(s, picker, basis)
    staff = s.input(
        "staff", "Staff (full-time equivalents)", u.Unit("people"), 1,
        "The people who run the system, counted as full-time posts.",
    )
    listed = s.fact(
        "salary_usd", "Staff: catalog cost of one person", u.USD, picker.get(Price, "engineer").price(),
        "One person for a year, with overheads.",
    )
    salary = s.line(
        "salary", "Staff: yearly cost of one person", u.MONEY, listed * basis.exchange_rate,
        "What one full-time post costs for a year, with overheads.",
    )
    question_price(s, "salary", salary, constant(listed.default, u.USD) * basis.exchange_rate)
    space = s.input(
        "space_price", "Yearly charge for a rack's space", u.MONEY, 0,
        "What a rack position in your own room costs for a year. Zero where it is not charged for.",
    )
    licence = s.input(
        "licence_price", "Yearly software licences for a GPU", u.MONEY, 0,
        "What licences cost for one GPU and one year. Zero with open-source software.",
    )
    all_priced = s.check_each(
        "own_lines_priced", "Every yearly line is priced",
        all_by_name([("Staff", is_known(salary)), *((item.label, is_known(item.price)) for _, item in own)]),
        "Unpriced, and so left out of the totals: {failing}.",
    )

    def first_year(name: str, label: str, cost: Expr) -> Line:
        return s.line(
            f"{name}_cost", f"{label}, a year", u.MONEY, cost, "In year 1, at today's prices.", signed=name == OWN
        )

    def metered(name: str, label: str, first: Line, amounts: ByYear, each: Expr) -> RunningCost:
        cost = first_year(name, label, first * each)
        return RunningCost(label, lambda year: largest(cost + (amounts[year] - first) * each, 0))

    energy = metered(ENERGY, "Energy", load.energy, load.energy_by_year, price)
    people = first_year(STAFF, "Staff", staff * known_or(salary, 0))
    costs = {
        ENERGY: energy,
        STAFF: RunningCost("Staff", lambda year: people),
        SPACE: metered(SPACE, "Space", racks.total, racks.by_year, when(hosting.in_own_room, space, 0)),
        HOSTING: _colocation(hosting, colocation, load),
        LICENCES: metered(LICENCES, "Licences", fleet.gpus[1], fleet.gpus, licence),
    }
    amounts = [(start, known_or(item.quantity * item.price, 0)) for start, item in own]
    own_cost = first_year(OWN, "Own lines", total(amount for start, amount in amounts if start <= 1))

    def own_in(year: int) -> Expr:
        return total([own_cost, *(amount for start, amount in amounts if 1 < start <= year)]) * fleet.any_group[year]

    costs[OWN] = RunningCost("Own lines", own_in)
    return Running(costs | {SUPPORT: support}, all_priced)


def _colocation(hosting: Hosting, rent: Colocation, load: SiteLoad) -> RunningCost:
    each = when(hosting.kind.is_(COLOCATION), known_or(rent.price, 0), 0) * constant(1, u.YEAR)
    return RunningCost("Colocation", lambda year: load.design_by_year[year] * each, rent.escalator)


def _energy_price(s: Section, picker: Picker, basis: Basis) -> Line:
    commercial = picker.get(Price, "us-commercial-electricity")
    price = s.beside("site").input(
        "energy_price", "Electricity price", u.MONEY.per(u.KWH), commercial.price_usd,
        "In the plan's currency. The default is the US commercial average.",
        between=(0.6 * (commercial.price_usd or 0), 1.5 * (commercial.price_usd or 0)),
        source=commercial.source_of("price_usd"),
    )
    in_dollars = equal(price, constant(commercial.price_usd or 0, price.unit))
    s.check(
        "energy_price_given", "The electricity price is in the plan's currency",
        any_of(holds(s.sheet.currency == "USD"), negate(in_dollars)),
        "Electricity is still at {0}, which is the default in US dollars.",
        price, severity=Severity.WARNING, fix=price, advice="Enter your own price.",
    )
    usual = constant(commercial.price_usd or math.nan, u.USD.per(u.KWH))
    question_price(s, "energy_price", price, usual * basis.exchange_rate)
    return price


def support_cost(
    s: Section, picker: Picker, calendar: Calendar, groups: Sequence[GroupCapital], shared: ByYear
) -> RunningCost:
    """`shared` is the shared hardware paid for in each year. Every warranty runs from its own gear's first year."""
    listed = picker.get(Price, "hardware-support").price(100)
    between = (listed.low, listed.high) if listed.low and listed.high else None
    share = s.input(
        "support_share", "Yearly support, as a share of the price", u.FRACTION, listed.value,
        "A share of the IT hardware's price, once the warranty ends.",
        maximum=1, between=between, source=listed.source,
    )
    warranty = s.input("warranty", "Length of the warranty", u.YEAR, 3, "Support is free for this long.", maximum=50)
    first_bill = groups[0].totals.hardware
    cost = s.line(
        "support_cost", "Cost of support, a year", u.MONEY, first_bill * share,
        "For the first purchase's bill, after the warranty. An override sets the rate for all hardware.",
    )

    def uncovered(age: Operand) -> Expr:
        return smallest(largest(age - warranty / constant(1, u.YEAR), 0), 1)

    def out_of_warranty(year: int) -> Expr:
        own = in_service(groups, year, lambda each: each.hardware * uncovered(year + 1 - each.group.span.start))
        ages = {paid: year - paid for paid in range(year)}
        return own + total(shared[paid] * calendar.gear_lasts[age] * uncovered(age) for paid, age in ages.items())

    due = s.by_year(
        "out_of_warranty", "Hardware out of warranty", u.MONEY, calendar.years, out_of_warranty,
        "The price of the groups and the shared gear bought in this plan that are in service and need support.",
    )
    return RunningCost("Support", lambda year: due[year] * when(first_bill > 0, cost / first_bill, share))
