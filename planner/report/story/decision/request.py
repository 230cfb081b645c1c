"""The title, and the decision asked for: what, why, when, how much, and from whom."""

import math

from planner.formulas.budget.bill import Category
from planner.report.headline import cost_text, unpriced
from planner.report.page import Figure, Table
from planner.report.pages.budget.headline import answer, bought
from planner.report.story.decision.money import payers
from planner.report.story.decision.need import capacity_by_year
from planner.report.story.decision.purchases import on_terms
from planner.report.story.decision.risk import on_range
from planner.report.story.decision.words import (
    MOST_STEPS,
    RUNS_OWNED,
    capital_funders,
    funders_name,
    measure,
    net_cost_meaning,
    net_cost_sum,
    price_line,
    set_aside,
    sources,
    span,
    sums_by_year,
    text_row,
)
from planner.report.story.evidence import on_choice, owns_gpus
from planner.report.story.figure_caveats import (
    Caveat,
    demand_text,
    failed_checks,
    h100s,
    on_cost_and_rent,
    on_financing,
    some_of,
)
from planner.report.story.pages import NOT_A_QUOTE, WHOLE_PLAN_INPUTS, PlannedPage, Section, Summary, cover
from planner.report.story.vendors import system_name
from planner.report.wording import amount, cut_short, listed, said
from planner.sheet import total
from planner.sheet.formatting import grouped
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import ranking_line, ranks_on_demand, renting_line, servers_priced

_LONGEST_NAME = 120
_NET_COST = "Net cost is purchases, running costs and any rent, in today's money, less the equipment's final worth."
_BESIDE_SERVERS = {Category.ROOM: "racks", Category.NETWORKS: "networks", Category.STORAGE: "storage"}


def _request(sized: EvaluatedDesign) -> Summary:
    rows = {
        "What": _what(sized),
        "Why": demand_text(sized),
        "When": _when(sized),
        "Who pays": _who_pays(sized) if servers_priced(sized) else "",
    }
    table = Table(
        _title(sized),
        ("The proposal", cut_short(sized.title, _LONGEST_NAME)),
        [text_row(label, text) for label, text in rows.items() if text],
        (_NET_COST if ranks_on_demand(sized) else net_cost_meaning(sized)) * servers_priced(sized),
    )
    return Summary(_figures(sized), table)


def _bought_text(sized: EvaluatedDesign) -> str:
    groups, first = bought(sized), sized.parts.first.hardware
    if gpus := sum(sized[group.hardware.gpus] for group in groups):
        return said(sized, gpus, first.gpus)
    return said(sized, sum(sized[group.hardware.nodes] for group in groups), first.nodes) if groups else ""


def _title(sized: EvaluatedDesign) -> str:
    capital, what = sized.parts.budget.capital.all_years, _bought_text(sized)
    steps = len({sized[group.span.start] for group in bought(sized)})
    if not servers_priced(sized):
        return f"Not ready to approve: there is no price yet for {what or 'the servers'}"
    if failed := len(failed_checks(sized)):
        proposal = f"{cost_text(sized, capital)} for {what}" if what else "buying no servers"
        return f"Not ready to approve: {proposal} fails {'a check' if failed == 1 else f'{failed} checks'}"
    if what:
        return f"We ask for {cost_text(sized, capital)} to buy {what}" + f", in {steps} steps" * (steps > 1)
    other = f", and ask for {cost_text(sized, capital)} of other equipment" * bool(sized[capital])
    return f"We propose to buy no servers{other}"


def _what(sized: EvaluatedDesign) -> str:
    units: dict[str, float] = {}
    for group in bought(sized):
        name = system_name(sized, group)
        units[name] = units.get(name, 0) + sized[group.hardware.units]
    if not units:
        return "No new servers. Work that our own cannot do is rented." if sized.plan.workloads else "No new servers."
    systems = some_of((f"{grouped(count)} × {name}" for name, count in units.items()), 3)
    # A purchase may replace an earlier one, so their work does not simply add up.
    work = max(capacity_by_year(sized, owned=False))
    does = f" That does the work of {h100s(work)}." if work > 0 and ranks_on_demand(sized) else ""
    extras = _beside_servers(sized)
    return f"{systems}, with {listed(extras)}.{does}" if extras else f"{systems}.{does}"


def _beside_servers(sized: EvaluatedDesign) -> list[str]:
    """Only what the sum pays for."""
    capital, purchases = sized.parts.budget.capital, sized.parts.purchases
    costs = {
        name: total(group.capital.totals.by_category[kind] for group in purchases)
        for kind, name in _BESIDE_SERVERS.items()
    }
    costs["later shared equipment"] = total(capital.shared.capital[year] for year in sized.parts.calendar.years)
    costs |= {"a building": capital.facility.building.cost, "plant": capital.facility.plant}
    return [name for name, cost in costs.items() if sized.value_of(cost) > 0]


def _who_pays(sized: EvaluatedDesign) -> str:
    capital, funders = sized.parts.budget.capital.all_years, capital_funders(sized)
    text = f"Over {span(sized)}, {payers(sized)}.{_against_limit(sized)}{_against_funds(sized)}"
    if not funders:
        return text
    funded = sum(sized[line] for funder in funders for line in funder.capital)
    return f"Of the sum asked for, {said(sized, funded, capital)} comes from {funders_name(funders)}. {text}"


def _when(sized: EvaluatedDesign) -> str:
    by_year = sized.parts.budget.capital.by_year
    paid = [(year, line) for year, line in by_year.lines.items() if sized[line]]
    if not paid or not servers_priced(sized):
        return ""
    if len(paid) == 1:
        return f"Paid in {sized.date_text(paid[0][0])}, and in service from {sized.date_text(paid[0][0] + 1)}."
    serving = listed([sized.date_text(year + 1) for year, _ in paid]) if len(paid) <= MOST_STEPS else "the year after"
    return f"We pay {sums_by_year(sized, paid)}, for service from {serving}."


def _against_limit(sized: EvaluatedDesign) -> str:
    limits = sized.parts.budget.limits
    whole = limits.total
    if math.isnan(sized[whole.limit]) and math.isnan(sized[limits.left[0]]):
        return " The plan sets no budget to test this against."
    if math.isnan(sized[whole.limit]) or math.isnan(sized[whole.check]):
        return ""
    name = f"{sized.text(whole.limit)} {sized.text(limits.kind)} budget"
    if sized[whole.check] and unpriced(sized):
        return f" What is priced is within the {name}."
    return f" The proposal is {'within' if sized[whole.check] else 'over'} the {name}."


def _against_funds(sized: EvaluatedDesign) -> str:
    limits = sized.parts.budget.limits
    if not (money := set_aside(sized)):
        return ""
    if sized[limits.funds.check] != 1 or unpriced(sized):
        return f" There is {money}."
    spare = limits.left[sized.parts.calendar.years[-1]]
    return f" The {money} covers every purchase{f', with {sized.text(spare)} left' * (sized[spare] > 0)}."


def _figures(sized: EvaluatedDesign) -> list[Figure]:
    budget, own, rent = sized.parts.budget, ranking_line(sized), renting_line(sized)
    captions = {
        budget.capital.all_years: "to buy",
        budget.cash.yearly: "a year to run, on average",
        own: measure(sized),
    }
    figures = [
        Figure(cost_text(sized, line), caption, line.key)
        for line, caption in captions.items()
        if servers_priced(sized) and math.isfinite(sized[line])
    ]
    caption = "to rent it all instead" if ranks_on_demand(sized) else "if rented instead"
    return figures + [Figure(amount(sized, rent), caption, rent.key)] * math.isfinite(sized[rent])


def _notes(sized: EvaluatedDesign) -> list[str]:
    budget = sized.parts.budget
    prices = [price_line(sized, group.capital.servers) for group in bought(sized)]
    return [
        answer(sized).sentence,
        "Running costs are energy, staff, support, space and licences, as an average over the years. Who pays what "
        "is in cash, not discounted." + f" {RUNS_OWNED}" * owns_gpus(sized),
        f"{net_cost_meaning(sized)} {net_cost_sum(sized)}".strip(),
        sources(sized, [*prices, sized.parts.demand.needs.growth, budget.cash.discount_rate]),
    ]


def _caveats(sized: EvaluatedDesign) -> list[Caveat]:
    return [*on_cost_and_rent(sized), *on_financing(sized), *on_terms(sized)]


def _cover_notes(sized: EvaluatedDesign) -> list[str]:
    return [f"{_title(sized)}. The slides that follow give the reasons, the cost and the risks.", NOT_A_QUOTE]


COVER = PlannedPage("cover", Section("cover", ""), cover, notes=_cover_notes)
PAGE = PlannedPage(
    "decision",
    Section("decision", "The decision", WHOLE_PLAN_INPUTS, _caveats, lambda s: [*on_range(s), *on_choice(s)]),
    _request,
    notes=_notes,
)
