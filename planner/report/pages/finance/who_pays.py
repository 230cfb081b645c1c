"""Who pays in each year: the funders, lenders, and the institution."""

import math

from planner.formulas.finance.funders import Funder
from planner.report.charts.kinds import Axis, Chart, Notice
from planner.report.charts.palette import Hue
from planner.report.headline import unpriced
from planner.report.page import Table
from planner.report.pages.finance.by_year import is_nothing, money_columns, money_row, year_bars, year_series
from planner.report.wording import cut_short, said
from planner.sheet import Expr, total
from planner.sheet import units as u
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import ranks_on_demand, servers_priced

SUBJECT = "Who pays, by year"
ALL_CASH = "Capital and running costs"
_FUNDER_HUES = (Hue.GREEN, Hue.PURPLE, Hue.YELLOW, Hue.TEAL, Hue.WINE, Hue.OLIVE)
_NO_PRICE = "The servers have no price, so who pays what is unknown. Enter a quote."
_LONGEST_NAME = 40


def borrows(sized: EvaluatedDesign) -> bool:
    return sized[sized.parts.finance.loans.share] > 0


def is_financed(sized: EvaluatedDesign) -> bool:
    return bool(sized.plan.funders) or borrows(sized)


def sentence(sized: EvaluatedDesign) -> str:
    if not servers_priced(sized):
        return _NO_PRICE
    return " ".join([f"{_split(sized)}.", *(f"{text}." for text in landings(sized)), *_objections(sized)])


def table(sized: EvaluatedDesign, _: str = "") -> Table:
    finance, budget = sized.parts.finance, sized.parts.budget
    loans, rented = finance.loans, budget.demand_cost.rented
    rows = [money_row(sized, ALL_CASH, budget.cash.by_year, marked=True)]
    rows += [money_row(sized, f"Less: {_name(funder)}", funder.by_year) for funder in finance.funders.values()]
    if borrows(sized):
        rows += [
            money_row(sized, "Less: borrowed", loans.borrowed),
            money_row(sized, "Plus: loan payments", loans.payment),
        ]
    rows.append(money_row(sized, finance.institution.by_year.label, finance.institution.by_year, marked=True))
    if _rents(sized):
        rows.append(money_row(sized, "Beside it: rent for the shortfall", rented))
    if borrows(sized):
        rows.append(money_row(sized, loans.debt.label, loans.debt, summed=False))
    note = " ".join([sentence(sized), *(finding.message for finding in unpriced(sized)[:1])])
    return Table(SUBJECT, money_columns(sized), rows, note)


def chart(sized: EvaluatedDesign, _: str = "") -> Chart:
    if not servers_priced(sized):
        return Notice(SUBJECT, _NO_PRICE)
    finance, years = sized.parts.finance, sized.parts.calendar.from_start
    loans, own = finance.loans, finance.institution.by_year
    bars, lines = [], []
    if borrows(sized):
        direct = {year: own[year] - loans.payment[year] if year else own[0] for year in years}
        bars.append(year_series(sized, "The institution, directly", direct, years, Hue.BLUE))
        bars.append(year_series(sized, "Its loan payments", loans.payment.lines, years, Hue.SKY))
        bars.append(year_series(sized, loans.borrowed.label, loans.borrowed.lines, years, Hue.ORANGE))
        lines.append(year_series(sized, loans.debt.label, loans.debt.lines, years, Hue.INK))
    else:
        bars.append(year_series(sized, "The institution", own.lines, years, Hue.BLUE))
    bars += [
        year_series(sized, name, paid, years, hue)
        for (name, paid), hue in zip(_funders_drawn(sized), _FUNDER_HUES, strict=False)
    ]
    if _rents(sized):
        rented = sized.parts.budget.demand_cost.rented
        bars.append(year_series(sized, rented.label, rented.lines, years, Hue.GREY))
    finding = next(iter(landings(sized)), _split(sized))
    return year_bars(sized, SUBJECT, finding, years, Axis("Cash", u.MONEY), bars, lines)


def _rents(sized: EvaluatedDesign) -> bool:
    return ranks_on_demand(sized) and not is_nothing(sized, sized.parts.budget.demand_cost.rented)


def _name(funder: Funder) -> str:
    return cut_short(funder.name, _LONGEST_NAME)


def _funders_drawn(sized: EvaluatedDesign) -> list[tuple[str, dict[int, Expr]]]:
    """With more funders than colours, the smallest share the last."""
    funders = list(sized.parts.finance.funders.values())
    rest = sorted(funders, key=lambda funder: -sized[funder.paid])[len(_FUNDER_HUES) - 1 :]
    rest = rest if len(rest) > 1 else []
    drawn: list[tuple[str, dict[int, Expr]]] = [(_name(f), {**f.by_year.lines}) for f in funders if f not in rest]
    if rest:
        years = sized.parts.calendar.from_start
        drawn.append((f"{len(rest)} other funders", {y: total(f.by_year[y] for f in rest) for y in years}))
    return drawn


def _split(sized: EvaluatedDesign) -> str:
    finance, last = sized.parts.finance, sized.parts.calendar.count
    funders, own = list(finance.funders.values()), finance.institution.total
    text = f"The institution pays {'at least ' * bool(unpriced(sized))}{sized.text(own)}"
    if funders:
        paid = said(sized, sum(sized[funder.paid] for funder in funders), own)
        text += f", and {_name(funders[0]) if len(funders) == 1 else f'{len(funders)} funders'} {paid}"
    if sized[debt := finance.loans.debt[last]] > 0:
        text += f"; {sized.text(debt)} is still owed when the plan ends"
    return text


def landings(sized: EvaluatedDesign) -> list[str]:
    """The largest first."""
    ending = (funder for funder in sized.parts.finance.funders.values() if math.isfinite(sized[funder.lands_in]))
    return [
        f"In {sized.text(funder.lands_in)} running costs of {sized.text(funder.lands)} a year pass from "
        f"{_name(funder)} to the institution"
        for funder in sorted(ending, key=lambda funder: -sized[funder.lands])
    ]


def _objections(sized: EvaluatedDesign) -> list[str]:
    finance = sized.parts.finance
    failing = [finding for finding in sized.problems if finding.ok is False and finding.check in finance.checks]
    texts = [": ".join(filter(None, (cut_short(sized.owner(f.check), _LONGEST_NAME), f.message))) for f in failing[:1]]
    idle = [_name(funder) for funder in finance.funders.values() if _has_no_share(sized, funder)]
    return texts + [f"No share is set for {', '.join(idle)} in this design."] * bool(idle)


def _has_no_share(sized: EvaluatedDesign, funder: Funder) -> bool:
    return not any(sized[share] for share in (*funder.group_shares.values(), funder.shared_share, funder.running_share))
