"""Why: the demand against what is owned."""

import math
from collections import defaultdict
from dataclasses import replace

from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Notice
from planner.report.charts.palette import Hue
from planner.report.pages import fleet
from planner.report.pages.budget.headline import bought
from planner.report.pages.fleet_charts import capacity_chart
from planner.report.story.decision.words import on_people, sources
from planner.report.story.evidence import evidence, owns_gpus
from planner.report.story.figure_caveats import (
    Caveat,
    demand_text,
    h100s,
    of_checks,
    on_demand,
    rents_a_little,
    short,
    some_of,
)
from planner.report.story.pages import PlannedPage, Section
from planner.report.story.vendors import gpu_name
from planner.report.studies.risk import share_text
from planner.report.wording import said
from planner.sheet.formatting import grouped
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import buys_nodes, ranks_on_demand

_SUBJECT = "Demand against what we have"


def capacity_by_year(sized: EvaluatedDesign, *, owned: bool) -> list[float]:
    parts = sized.parts
    groups = [group for group in parts.groups.values() if group.owned == owned and sized[group.hardware.gpus]]
    return [
        sized[parts.demand.capacity.availability]
        * sum(sized[group.suitability.capacity] for group in groups if sized[group.span.serves[year]])
        for year in parts.calendar.years
    ]


def _chart(sized: EvaluatedDesign) -> Chart:
    if not ranks_on_demand(sized) or not isinstance(whole := capacity_chart(sized), Bars):
        return Notice(_SUBJECT, "The plan has no workloads, so there is no demand to show.")
    bars = [BarSeries("What we own", capacity_by_year(sized, owned=True), Hue.GREY)] * owns_gpus(sized)
    if buys_nodes(sized) or not bars:
        bars.append(BarSeries("What we would buy", capacity_by_year(sized, owned=False), Hue.BLUE))
    finding = whole.finding if math.isnan(sized[sized.parts.demand.capacity.share_met]) else _finding(sized)
    return replace(whole, subject=_SUBJECT, finding=finding, series=bars, axis=Axis("Computing", whole.axis.unit))


def _finding(sized: EvaluatedDesign) -> str:
    parts = sized.parts
    capacity, last = parts.demand.capacity, sized.text(parts.calendar.last_year)
    have = zip(parts.calendar.years, capacity_by_year(sized, owned=True), strict=True)
    lacking = next((year for year, owned in have if owned < sized[parts.demand.needs.needed[year]]), None)
    if lacking is None:
        return f"What we own meets the demand through {last}"
    own = f"What we own falls short in {sized.year_title(lacking)}" * owns_gpus(sized)
    if not buys_nodes(sized):
        return f"{own}, and the shortfall is rented" if own else "The plan has no GPUs, so all the work is rented"
    purchase = "purchases" if len(bought(sized)) > 1 else "purchase"
    then = f"buying meets the demand through {last}"
    if rents_a_little(sized):
        then = f"with the {purchase}, we meet {share_text(sized[capacity.share_met])} of the demand and rent the rest"
    elif math.isfinite(sized[capacity.runs_out]):
        then = f"even with the {purchase}, we fall short in {sized.text(capacity.runs_out)}"
    return f"{own}; {then}" if own else then[0].upper() + then[1:]


def owned_text(sized: EvaluatedDesign) -> str:
    """Why many old GPUs count for few, and why they leave the chart. Empty if none serves in the first year."""
    groups = [group for group in sized.parts.groups.values() if group.owned and sized[group.hardware.gpus]]
    counts: dict[str, float] = defaultdict(float)
    for group in groups:
        counts[gpu_name(sized, group)] += sized[group.hardware.gpus] * sized[group.span.serves[1]]
    gpus, work = sum(counts.values()), capacity_by_year(sized, owned=True)[0]
    if not gpus or math.isnan(work):
        return ""
    last = max((group.span.last_year for group in groups), key=sized.__getitem__)
    ends = f", and the last retire after {sized.text(last)}" * (sized[last] < sized[sized.parts.calendar.last_year])
    names = sorted(filter(counts.__getitem__, counts), key=lambda name: -counts[name])
    kinds = some_of((f"{grouped(counts[name])} × {name}" for name in names), 3) if len(names) > 1 else short(names[0])
    return f"Our own {said(sized, gpus, groups[0].hardware.gpus)} ({kinds}) can do the work of {h100s(work)}{ends}."


def first_year_needs(sized: EvaluatedDesign) -> dict[str, float]:
    """In H100s, by the id of the workload."""
    parts = sized.parts
    pools = {name: sized.value_of(pool.needed(parts.budget.basis.utilisation)) for name, pool in parts.pools.items()}
    return pools | {name: sized.value_of(each.needed) for name, each in parts.demand.needs.workloads.items()}


def _lead(sized: EvaluatedDesign) -> str:
    counted = owned_text(sized) or "Every machine is counted by the work that it does, in NVIDIA H100 GPUs."
    return f"{demand_text(sized)} {counted}".strip()


def _chance_of_a_shortfall(sized: EvaluatedDesign) -> list[Caveat]:
    """A fleet that only just meets the planned demand misses it in many of the cases that the ranges allow."""
    met = sized.parts.demand.capacity.share_met
    spread = evidence(sized).risk.spreads[met.key]
    tenths = sum(spread.percentile(rank) < 1 for rank in range(5, 100, 10))
    if sized[met] < 1 or not tenths:
        return []
    cases = f"about {tenths} case{'s' * (tenths > 1)} of 10" if tenths < 10 else "nearly every case"
    return [Caveat(f"Allowing for what is uncertain, we fall short at some point in {cases}, and rent the rest.")]


def _caveats(sized: EvaluatedDesign) -> list[Caveat]:
    growth, caveats = sized.parts.demand.needs.growth, on_demand(sized)
    ends = sized.range(growth)
    within = f" Growth could be {' to '.join(said(sized, end, growth) for end in ends)} a year." if ends else ""
    return [
        *caveats,
        *on_people(sized),
        *of_checks(sized, "design.suits_mix"),
        Caveat(f"The demand is a forecast, and each machine's speed is an estimate.{within}"),
    ]


def _notes(sized: EvaluatedDesign) -> list[str]:
    parts = sized.parts
    needs, utilisation = parts.demand.needs, parts.budget.basis.utilisation
    each = first_year_needs(sized)
    work = [f"{short(w.name)}, {said(sized, each[w.id], needs.busy)}" for w in sized.plan.workloads]
    return [
        fleet.answer(sized).sentence,
        f"The first year's need: {'; '.join(work)}. A service holds its GPUs all the time. Jobs come and go, so they "
        f"are given enough GPUs to keep them {sized.text(utilisation)} busy.",
        sources(sized, [needs.growth, utilisation, parts.demand.capacity.availability]),
    ]


_INPUTS = ("design.nodes", "demand.growth", "budget.utilisation")
PAGE = PlannedPage(
    "need", Section("need", "Why", _INPUTS, _caveats, _chance_of_a_shortfall), _chart, lead=_lead, notes=_notes
)
