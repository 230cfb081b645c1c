"""What the institution borrows, and its own cash after funders and loans."""

from collections.abc import Sequence

from planner.formulas.budget.cash import Cash
from planner.formulas.calendar import LONGEST_LIFE, Calendar
from planner.formulas.finance.funders import HEADING as WHO_PAYS
from planner.formulas.finance.funders import Funder
from planner.formulas.group.service import Group
from planner.formulas.line_group import line_group
from planner.sheet import (
    ByYear,
    Check,
    Expr,
    Input,
    Line,
    Operand,
    Section,
    any_of,
    estimate,
    largest,
    power,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

HEADING = "Loans"


@line_group
class Loans:
    share: Input
    rate: Input
    term: Input
    payment_share: Line
    borrowed: ByYear
    payment: ByYear
    interest: ByYear
    debt: ByYear
    within_life: Check


@line_group
class Institution:
    by_year: ByYear
    total: Line


def loans(s: Section, calendar: Calendar, cash: Cash, funders: Sequence[Funder], groups: Sequence[Group]) -> Loans:
    s = s.under(HEADING)
    share = s.input(
        "borrowed_share", "Share of capital that is borrowed", u.FRACTION, 0,
        "Of the capital that the institution pays in each year, after funders.",
        maximum=1,
    )
    rate = s.input(
        "loan_rate", "Yearly interest rate", u.FRACTION, 0.05,
        "Universities borrow at about 4% to 6%, and sound companies at 6% to 9%.",
        maximum=1, source=estimate(),
    )
    term = s.input(
        "loan_years", "Years to repay", u.YEARS, 5, "In equal yearly payments, from the year after it is borrowed.",
        minimum=1, maximum=LONGEST_LIFE,
    )

    def worth_of_payments(count: Operand) -> Expr:
        """Of so many yearly payments of 1, a year before the first."""
        return when(rate > 0, (1 - power(1 + rate, 0 - count)) / rate, count)

    annuity = s.line(
        "loan_payment_share", "Yearly payment, as a share of the loan", u.FRACTION, 1 / worth_of_payments(term),
        "It pays the interest, and repays the loan in its years. A spreadsheet's PMT gives the same.",
        settable=False,
    )
    borrowed = s.by_year(
        "borrowed", "Borrowed", u.MONEY, calendar.from_start,
        lambda y: largest(cash.capital[y] - total(funder.capital[y] for funder in funders), 0) * share,
        "That share of the capital which no funder pays.",
        settable=False,
    )
    payment = s.by_year(
        "loan_payment", "Loan payments", u.MONEY, calendar.years,
        lambda year: annuity * total(when(term >= year - taken, borrowed[taken], 0) for taken in range(year)),
        "Interest and principal, on every loan that is still running.",
        settable=False,
    )
    debt = s.row("debt", "Debt at the year's end", u.MONEY, "What is still owed, on this year's loan too.")
    interest = s.row("interest", "Loan interest", u.MONEY, "The part of the loan payments that repays nothing.")
    s.add_year(debt, 0, borrowed[0], settable=False)
    for year in calendar.years:
        due = s.add_year(interest, year, debt[year - 1] * rate, settable=False)
        # A loan that is repaid leaves exactly nothing, where subtracting would leave a rounding error.
        owed = when(debt[year - 1] + due > payment[year], debt[year - 1] + due - payment[year], 0)
        s.add_year(debt, year, owed + borrowed[year], settable=False)

    served = [
        when(group.span.in_plan, group.span.end - group.span.start + 1, calendar.hardware_life)
        for group in groups
        if not group.owned
    ]
    shortest = s.line(
        "shortest_service", "Years that the shortest-lived purchase serves", u.YEARS, smallest(*served),
        "A loan should be repaid within them.",
        settable=False,
    )
    within_life = s.check(
        "loan_within_life", "No loan outlasts the hardware", any_of(total(borrowed) <= 0, term <= shortest),
        "The loan runs for {0}, and hardware that it buys serves for {1}.",
        term, shortest, fix=term, advice="Repay it sooner, or keep the nodes longer.",
    )
    return Loans(share, rate, term, annuity, borrowed, payment, interest, debt, within_life)


def institution(s: Section, calendar: Calendar, cash: Cash, funders: Sequence[Funder], loans: Loans) -> Institution:
    def own_cash(year: int) -> Expr:
        unfunded = cash.by_year[year] - total(funder.by_year[year] for funder in funders) - loans.borrowed[year]
        return unfunded + loans.payment[year] if year else unfunded

    s = s.under(WHO_PAYS)
    by_year = s.by_year(
        "institution", "The institution's own cash", u.MONEY, calendar.from_start, own_cash,
        "All cash, less what funders pay and what is borrowed, plus loan payments. Rent for a shortfall is apart.",
        signed=True, settable=False,
    )
    whole = s.line(
        "institution", "The institution's own cash over the years", u.MONEY, total(by_year),
        "Not discounted. Debt that is left when the plan ends is apart.",
        signed=True, settable=False,
    )
    return Institution(by_year, whole)
