"""The budget's two limits: one on the whole, and the money that has arrived by each year."""

from planner.formulas.budget.capital import Capital
from planner.formulas.budget.cash import Cash
from planner.formulas.calendar import Calendar
from planner.formulas.limits import Limit, limit_check
from planner.formulas.line_group import line_group
from planner.sheet import (
    ByYear,
    Choice,
    Expr,
    Section,
    Topic,
    any_of,
    first_of,
    is_known,
    known_or,
    smallest,
    total,
    unknown,
    when,
)
from planner.sheet import units as u


@line_group
class BudgetLimits:
    total: Limit
    kind: Choice
    available: ByYear
    set_aside: Expr
    """Over all the years."""
    left: ByYear
    funds: Limit


def budget_limits(s: Section, calendar: Calendar, capital: Capital, cash: Cash) -> BudgetLimits:
    s = s.under("Totals")
    limit = s.input(
        "limit", "Budget limit", u.MONEY, None,
        "The most that may be spent over all the years. Enter none for no limit.",
    )
    kind = s.choice(
        "limit_covers", "The budget covers",
        {"capital": "what is bought", "all-in": "that, and every year's running costs"},
        "capital", "The kinds of spending that count against the budget limit.",
    )
    spend = s.line(
        "counted", "Counted against the budget", u.MONEY, when(kind.is_("capital"), capital.all_years, cash.total),
        "The capital of all years, or the total.",
    )
    main_items = capital.servers + capital.shared.items["fast_storage"].cost
    whole = limit_check(
        s, "budget", "The cost is within the budget", spend, limit,
        "Costs {0} and the budget is {1}.",
        needs=main_items, advice="Use fewer nodes, or enter better quotes.",
    )
    available, left, funds = _funds(s.under("Money by year", Topic.FLEET), calendar, capital.by_year, main_items)
    return BudgetLimits(whole, kind, available, total(known_or(each, 0) for each in available), left, funds)


def _funds(s: Section, calendar: Calendar, capital: ByYear, main_items: Expr) -> tuple[ByYear, ByYear, Limit]:
    years = calendar.from_start
    available = s.yearly_input(
        "available", "Capital that arrives", u.MONEY, years,
        "Year 0 is now. Money that arrives in a year buys nodes that serve from the next. "
        "Once one year is entered, the others count as 0.",
    )
    any_given = any_of(*map(is_known, available))
    left = s.row(
        "money_left", "Money left", u.MONEY,
        "All that has arrived by this year, less all capital paid. Unknown until some year's money is entered.",
    )
    for year in years:
        before = left[year - 1] if year else when(any_given, 0, unknown(u.MONEY))
        s.add_year(left, year, before + known_or(available[year], 0) - capital[year], signed=True, settable=False)
    least = s.line(
        "least_money_left", "Least money left in any year", u.MONEY, smallest(*left),
        "Negative when capital is paid before the money arrives.",
        signed=True, settable=False,
    )
    tightest = s.line(
        "tightest_year", "Year with the least money left", u.COUNT,
        first_of(((left[year] <= least, year) for year in years), 0),
        "Counted from year 0, which is now.",
        settable=False,
    )
    spent = s.line(
        "spent_by_then", "Capital paid by that year", u.MONEY,
        total(when(tightest >= year, capital[year], 0) for year in years),
        "From year 0 through the year with the least money left.",
        settable=False,
    )
    arrived = s.line(
        "arrived_by_then", "Money arrived by that year", u.MONEY, spent + least,
        "From year 0 through the year with the least money left.",
        settable=False,
    )
    date = s.line(
        "tightest_date", "Calendar year with the least money left", calendar.unit, calendar.date(0) + tightest,
        "Year 0 is the one before the plan's first.",
        settable=False,
    )
    return available, left, limit_check(
        s, "funds", "No capital is paid before its money arrives", spent, arrived,
        "By the end of {2} it would pay {0}, and only {1} has arrived.",
        date, needs=main_items, fix=available[0], advice="Buy fewer nodes, or buy them later.",
    )
