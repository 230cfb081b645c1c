"""A group of nodes, and the years in which it serves."""

from collections.abc import Callable, Iterable
from typing import Protocol, TypeVar

from planner.formulas.calendar import EARLIEST_YEAR, LATEST_YEAR, LONGEST_LIFE, Calendar
from planner.formulas.group.hardware import NodeHardware
from planner.formulas.line_group import line_group
from planner.sheet import ByYear, Expr, Line, Scope, Section, Severity, Topic, all_of, equal, total, when
from planner.sheet import units as u


@line_group
class Span:
    first_year: Line
    life: Line
    last_year: Line
    residual: Line
    start: Line
    end: Line
    """`start` and `end` count the plan's years, and may lie outside them."""
    serves: ByYear
    in_plan: Expr
    """It has nodes, and serves in some year of the plan."""


@line_group
class Group:
    id: str
    name: str
    owned: bool
    s: Section
    """Its checks pass while it has no nodes in service."""
    hardware: NodeHardware
    span: Span

    @property
    def title(self) -> str:
        return self.name or self.hardware.system.short_name

    def while_serving(self, year: int, amount: Expr) -> Expr:
        return when(self.span.serves[year], amount, 0)

    def paid_in(self, year: int, amount: Expr) -> Expr:
        """A purchase is paid for in the year before its first."""
        return when(equal(self.span.start, year + 1), amount, 0)


class OfGroup(Protocol):
    @property
    def group(self) -> Group: ...


Part = TypeVar("Part", bound=OfGroup)


def in_service(parts: Iterable[Part], year: int, amount: Callable[[Part], Expr]) -> Expr:
    """The sum over the groups that serve in this year. Year 0 has the owned groups that serve in year 1."""
    return total(
        part.group.span.serves[year or 1] * amount(part) for part in parts if year or part.group.owned
    )


def change_since_first_year(parts: Iterable[Part], year: int, amount: Callable[[Part], Expr]) -> Expr:
    return total((part.group.span.serves[year] - part.group.span.serves[1]) * amount(part) for part in parts)


def years_of_service(s: Section, calendar: Calendar, hardware: NodeHardware, *, owned: bool) -> Span:
    s = s.under("Years of service", Topic.FLEET)
    first = s.linked_input(
        "first_year", "First year of service", calendar.unit, calendar.first_year,
        "The calendar year from which these nodes serve. A purchase is paid for in the year before.",
        minimum=EARLIEST_YEAR, maximum=LATEST_YEAR, scope=Scope.DESIGN,
    )
    life = s.linked_input(
        "life", "Life of these nodes", u.YEARS, calendar.hardware_life,
        "The years over which these nodes are written off. By default, the life of hardware.",
        minimum=1, maximum=LONGEST_LIFE, scope=Scope.DESIGN,
    )
    last = s.linked_input(
        "last_year", "Last year of service", calendar.unit, first + life - 1,
        "They retire at the end of this year. By default, when their life is over.",
        minimum=EARLIEST_YEAR, maximum=LATEST_YEAR + LONGEST_LIFE, scope=Scope.DESIGN,
    )
    residual = s.input(
        "residual", "Worth at retirement", u.FRACTION, 0,
        "The share of their capital that these nodes could be sold for when they retire.",
        maximum=1, scope=Scope.DESIGN,
    )
    s.check(
        "years_in_order", "The last year is not before the first", last >= first,
        "Its last year, {0}, is before its first, {1}.",
        last, first, fix=last, refuses=True, advice="Change one of them.",
    )
    start, end = (
        s.line(
            name, f"{verb} in the plan's year", u.COUNT, year - calendar.first_year + 1,
            "Counted from the plan's first year, which is 1.",
            signed=True, settable=False,
        )
        for name, verb, year in (("start", "Starts", first), ("end", "Ends", last))
    )
    in_plan = all_of(hardware.nodes > 0, start <= calendar.count, end >= 1)
    if owned:
        s.checked_while(hardware.nodes > 0).check(
            "still_in_service", "These nodes serve in the plan's years", in_plan,
            "They serve from {0} to {1}, outside the plan's years, so they count for nothing.",
            first, last, severity=Severity.WARNING, fix=last, advice="If you keep them longer, enter their last year.",
        )
    else:
        s.check(
            "starts_in_plan", "The purchase starts within the plan's years",
            all_of(start >= 1, start <= calendar.count),
            "It would start in {0}, outside the plan, which runs from {1} to {2}.",
            first, calendar.first_year, calendar.last_year, fix=first, refuses=True,
            advice="Change its first year or the plan's years. Nodes that you already have are an owned group.",
        )
    serves = s.by_year(
        "serves", "In service", u.COUNT, calendar.years,
        lambda year: when(all_of(hardware.nodes > 0, start <= year, end >= year), 1, 0),
        "1 from the first year of service through the last, if the group has nodes.",
        settable=False,
    )
    return Span(first, life, last, residual, start, end, serves, in_plan)
