"""The cost by year and who pays it, what users would be charged, and what selling would earn."""

import math
from dataclasses import replace

from planner.report.charts.kinds import Bars, Chart, Notice
from planner.report.headline import cost_text, unpriced
from planner.report.pages.budget.charts import cash_chart
from planner.report.pages.finance import RATE, RETURNS, rate, returns, who_pays
from planner.report.pages.finance.rate_caveats import caveats, caveats_in_brief
from planner.report.story.decision.purchases import on_terms
from planner.report.story.decision.words import (
    RUNS_OWNED,
    funders_name,
    net_cost_meaning,
    net_cost_sum,
    rent_lines,
    sources,
    span,
)
from planner.report.story.evidence import on_budget, owns_gpus
from planner.report.story.figure_caveats import Caveat, of_checks, on_capital, on_demand, on_financing, on_rents
from planner.report.story.pages import WHOLE_PLAN_INPUTS, PlannedPage, Section
from planner.report.studies.risk import share_text
from planner.report.wording import NO_PRICE, amount, said
from planner.sheet import total
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import ranks_on_demand, servers_priced


def payers(sized: EvaluatedDesign) -> str:
    """Such as "the institution pays $3.63M and Equipment grant $1.39M"."""
    finance = sized.parts.finance
    own, debt = finance.institution.total, finance.loans.debt[sized.parts.calendar.count]
    funders = [funder for funder in finance.funders.values() if sized[funder.paid]]
    text = f"the institution pays {cost_text(sized, own)}"
    if funders:
        text += f" and {funders_name(funders)} {said(sized, sum(sized[funder.paid] for funder in funders), own)}"
    text += " in cash, running costs included"
    if rent := _rent(sized):
        share = share_text(1 - sized[sized.parts.demand.capacity.share_met])
        text += (
            f", and {said(sized, rent, own)} more to rent {share} of the work"
            if math.isfinite(rent)
            else ", and an unknown rent"
        )
    return text + f"; {sized.text(debt)} of loans is still owed at the end" * bool(sized[debt] > 0)


def _rent(sized: EvaluatedDesign) -> float:
    return sized.value_of(total(sized.parts.budget.demand_cost.rented)) if ranks_on_demand(sized) else 0


def _cost_chart(sized: EvaluatedDesign) -> Chart:
    cash = sized.parts.budget.cash
    if not servers_priced(sized):
        return Notice("Cash by year", NO_PRICE)
    chart = who_pays.chart(sized) if who_pays.is_financed(sized) else cash_chart(sized)
    if not isinstance(chart, Bars):
        return chart
    finding = f"Buying and running it takes {cost_text(sized, cash.total)} in cash over {span(sized)}"
    if rent := _rent(sized):
        finding += (
            f", plus {said(sized, rent, cash.total)} of rent" if math.isfinite(rent) else ", plus an unknown rent"
        )
    series = [each for each in chart.series if any(value > 0 or value < 0 for value in each.values)]
    years = [sized.date_text(year) for year in sized.parts.calendar.from_start]
    return replace(chart, finding=finding, series=series, categories=years, category_label="")


def _cost_lead(sized: EvaluatedDesign) -> str:
    text = payers(sized)
    text = f"{text[0].upper()}{text[1:]}."
    if not who_pays.is_financed(sized) and not _rent(sized):
        text = "The institution pays all of it."
    if landings := who_pays.landings(sized):
        return f"{text} {landings[0]}."
    cash, years = sized.parts.budget.cash, sized.parts.calendar.years
    first, last = (said(sized, sized.value_of(cash.running_in(year)), cash.total) for year in (years[0], years[-1]))
    ends = f": {first} in {sized.year_title(years[0])}, and {last} in {sized.year_title(years[-1])}" * (first != last)
    return f"{text} Running it costs {cost_text(sized, cash.yearly)} a year, on average{ends}."


def _cost_notes(sized: EvaluatedDesign) -> list[str]:
    cash, finance = sized.parts.budget.cash, sized.parts.finance
    sums = {row.label: sized.value_of(total(row)) for row in cash.categories.values()}
    parts = "; ".join(f"{name}, {said(sized, value, cash.total)}" for name, value in sums.items() if value)
    keys = ("site.energy_price", "budget.salary_usd", "budget.support_share", "budget.warranty")
    terms = [finance.loans.share, finance.loans.rate, finance.loans.term] * who_pays.borrows(sized)
    return [
        f"Over {span(sized)}: {parts}. Support is paid once the warranty has ended.",
        who_pays.sentence(sized) if who_pays.is_financed(sized) else "",
        f"This is cash as it is paid, and so differs from the {cost_text(sized)} on which the options are compared. "
        + (net_cost_sum(sized) or net_cost_meaning(sized)),
        sources(sized, [*(sized.line(key) for key in keys if key in sized.sheet), *terms]),
    ]


def _cost_caveats(sized: EvaluatedDesign) -> list[Caveat]:
    scope = f"{RUNS_OWNED} " * owns_gpus(sized) + "Sums are rounded." * who_pays.is_financed(sized)
    rents = on_rents(sized) if _rent(sized) else []
    return [
        *on_capital(sized),
        *on_financing(sized),
        *on_demand(sized),
        *on_terms(sized),
        *rents,
        *[Caveat(scope.strip())] * bool(scope),
    ]


def _charge_chart(sized: EvaluatedDesign) -> Chart:
    if not RATE.is_used(sized):
        return Notice(rate.SUBJECT, "The plan sets no terms for charging its users.")
    if not isinstance(chart := rate.chart(sized), Bars):
        return chart
    recharge = sized.parts.finance.recharge
    years = [year for year, line in recharge.rate.lines.items() if math.isfinite(sized[line])]
    finding = f"We would charge {amount(sized, recharge.rate[years[0]])} an hour in {sized.year_title(years[0])}"
    if len(years) > 1:
        finding += f", and {amount(sized, recharge.rate[years[-1]])} in {sized.year_title(years[-1])}"
    series = [each for each in chart.series if any(value > 0 or value < 0 for value in each.values)]
    return replace(chart, finding=finding, series=series or chart.series)


def _charge_lead(sized: EvaluatedDesign) -> str:
    recharge = sized.parts.finance.recharge
    text = "That is for the work of one NVIDIA H100 GPU, and recovers running costs and wear."
    if any(sized[line] > 0 for line in recharge.subsidy_rate):
        text += " What grants or subsidies cover, or the rate leaves out, is not charged."
    if sized[recharge.overhead]:
        text += f" Outside users pay the full cost and {sized.text(recharge.overhead)} overhead."
    return text


def _charge_caveats(sized: EvaluatedDesign) -> list[Caveat]:
    growth = sized.parts.demand.needs.growth
    grows = f"Later rates assume that use grows by {sized.text(growth)} a year. With less use, each hour costs more."
    return [
        *[Caveat(grows)] * (sized[growth] > 0 and sized.parts.calendar.count > 1),
        *on_capital(sized),
        Caveat(caveats_in_brief(sized)),
        *on_rents(sized),
    ]


def _charge_notes(sized: EvaluatedDesign) -> list[str]:
    recharge = sized.parts.finance.recharge
    return [
        rate.sentence(sized),
        " ".join(caveat.text for caveat in caveats(sized)),
        sources(sized, [recharge.subsidy, recharge.overhead, *rent_lines(sized)]),
    ]


def _earnings_chart(sized: EvaluatedDesign) -> Chart:
    if not isinstance(chart := returns.chart(sized), Bars):
        return chart
    sales = sized.parts.finance.sales
    pays = "does not pay back within the plan"
    if math.isfinite(sized[sales.payback]):
        pays = f"pays back in {'at least ' * bool(unpriced(sized))}{sized.text(sales.payback, 2)}"
    return replace(chart, finding=f"Sold at {amount(sized, sales.price)} an H100-hour, it {pays}")


def _earnings_lead(sized: EvaluatedDesign) -> str:
    sales, most = sized.parts.finance.sales, "at most " * bool(unpriced(sized))
    yearly = f", a return of {most}{sized.text(sales.irr)} a year (IRR)" * math.isfinite(sized[sales.irr])
    return f"Its net present value is {most}{sized.text(sales.npv)}{yearly}, before funders, loans and tax."


def _earnings_caveats(sized: EvaluatedDesign) -> list[Caveat]:
    keys = [check.key for check in sized.parts.finance.sales.irr_checks]
    return [*on_capital(sized), *of_checks(sized, *keys), Caveat("It assumes buyers for all the work done here.")]


def _earnings_notes(sized: EvaluatedDesign) -> list[str]:
    budget = sized.parts.budget
    lines = [sized.parts.finance.sales.price, budget.demand_cost.rent.trend, budget.cash.discount_rate]
    return [returns.sentence(sized), sources(sized, lines)]


COST = PlannedPage(
    "cost",
    Section("cost", "Cost by year, and who pays", WHOLE_PLAN_INPUTS, _cost_caveats, on_budget),
    _cost_chart,
    lead=_cost_lead,
    notes=_cost_notes,
)
CHARGE = PlannedPage(
    "charge",
    Section("charge", "What we would charge", RATE.inputs, _charge_caveats),
    _charge_chart,
    lead=_charge_lead,
    notes=_charge_notes,
)
EARNINGS = PlannedPage(
    "earnings",
    Section("earnings", "What we would earn", RETURNS.inputs, _earnings_caveats),
    _earnings_chart,
    lead=_earnings_lead,
    notes=_earnings_notes,
)
