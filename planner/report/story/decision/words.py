"""Phrases that several slides of the decision share."""

import math
from collections.abc import Iterable, Sequence

from planner.formulas.budget.bill import Item
from planner.formulas.finance.funders import Funder
from planner.report.line_names import full_label
from planner.report.page import Cell, Row
from planner.report.pages.overview.concerns import people_text
from planner.report.story.figure_caveats import Caveat, short
from planner.report.wording import listed, said
from planner.sheet import Line
from planner.sheet.evaluation import upstream
from planner.sheet.sources import Confidence
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import ranks_on_demand

MOST_STEPS = 4
RUNS_OWNED = "Running costs include those of the machines that we own."


def text_row(label: str, *texts: str) -> Row:
    return Row([Cell(label, marked=True), *map(Cell, texts)])


def span(sized: EvaluatedDesign) -> str:
    count = sized.parts.calendar.count
    return f"{count} years" if count > 1 else "one year"


def measure(sized: EvaluatedDesign) -> str:
    """What the options are compared on."""
    return f"net cost over {span(sized)}" if ranks_on_demand(sized) else "cost of an H100-hour (if kept busy)"


def net_cost_meaning(sized: EvaluatedDesign) -> str:
    if not ranks_on_demand(sized):
        return "An H100-hour is the work that one NVIDIA H100 GPU does in an hour."
    return (
        "Net cost, or the cost to meet the demand, is purchases, running costs and any rent, less the equipment's "
        f"final worth, with later years discounted at {sized.text(sized.parts.budget.cash.discount_rate)} a year."
    )


def net_cost_sum(sized: EvaluatedDesign) -> str:
    """Empty unless its parts are known and make the whole, as they do not once it is overridden."""
    cost = sized.parts.budget.demand_cost
    buy, run, rent, left = (
        sized[x] for x in (cost.capital_part, cost.running_part, cost.rent_part, cost.value_left_part)
    )
    if not ranks_on_demand(sized) or not math.isclose(buy + run + rent - left, sized[cost.total]):
        return ""
    parts = {"of purchases": buy, "of running costs": run, "of rent": rent}
    added = ", plus ".join(f"{said(sized, part, cost.total)} {name}" for name, part in parts.items() if part)
    less = f", less {said(sized, left, cost.total)} that the equipment is still worth" * bool(left)
    return f"In today's money, the net cost of {sized.text(cost.total)} is {added}{less}." * bool(added)


def funders_name(funders: Sequence[Funder]) -> str:
    return short(funders[0].name) if len(funders) == 1 else f"{len(funders)} funders"


def capital_funders(sized: EvaluatedDesign) -> list[Funder]:
    return [each for each in sized.parts.finance.funders.values() if any(sized[line] > 0 for line in each.capital)]


def on_people(sized: EvaluatedDesign) -> list[Caveat]:
    """How the first service that is given in people, with a share that nobody entered, became a load."""
    audiences = {name: serving.service.traffic.audience for name, serving in sized.parts.serving.items()}
    guessed = [
        name
        for name, audience in audiences.items()
        if math.isfinite(sized[audience.people]) and audience.busy_share.key not in sized.entered
    ]
    more = f" A share is assumed for {len(guessed) - 1} more too." * (len(guessed) > 1)
    return [Caveat(people_text(sized, name) + more, home="workloads") for name in guessed[:1]]


def set_aside(sized: EvaluatedDesign) -> str:
    """Such as "$4M set aside ($2.5M in 2027 and $1.5M in 2030)". Empty if no year has any."""
    limits = sized.parts.budget.limits
    arriving = [(year, line) for year, line in limits.available.lines.items() if sized[line] > 0]
    if not arriving:
        return ""
    whole = said(sized, sized.value_of(limits.set_aside), arriving[0][1])
    if len(arriving) == 1:
        return f"{whole} set aside in {sized.date_text(arriving[0][0])}"
    return f"{whole} set aside ({sums_by_year(sized, arriving)})"


def sums_by_year(sized: EvaluatedDesign, sums: Sequence[tuple[int, Line]]) -> str:
    steps = [f"{sized.text(line)} in {sized.date_text(year)}" for year, line in sums]
    if len(steps) > MOST_STEPS:
        rest = sum(sized[line] for _, line in sums[MOST_STEPS - 1 :])
        steps[MOST_STEPS - 1 :] = [f"{said(sized, rest, sums[0][1])} later"]
    return listed(steps)


def price_line(sized: EvaluatedDesign, item: Item) -> Line:
    """The one that carries the source of the price in force."""
    return item.price if item.listed is None or item.price.key in sized.entered else item.listed


def rent_lines(sized: EvaluatedDesign) -> list[Line]:
    """The rent of a GPU, and the catalog's rents behind it, which carry its source."""
    price = sized.parts.budget.demand_cost.rent.gpu_price
    in_dollars = sized[price] / sized[sized.parts.budget.basis.exchange_rate]
    behind = map(sized.line, sorted(upstream([price], sized.entered)))
    return [price, *(line for line in behind if line.entry and math.isclose(sized[line], in_dollars))]


def sources(sized: EvaluatedDesign, lines: Iterable[Line | None]) -> str:
    """A paragraph of the notes, with a line for each figure."""

    def cited(line: Line) -> str:
        # A catalog entry's figure is the same in every group that uses it.
        source, name = (
            sized.source(line),
            sized.label(line) if line.entry and line.unit.is_money else full_label(sized, line),
        )
        sure = (
            source.confidence in (Confidence.ENTERED, Confidence.COMPUTED) or source.confidence in str(source).lower()
        )
        return f"{name}: {sized.text(line)}. {source}{'' if sure else f' ({source.confidence})'}."

    texts = dict.fromkeys(cited(line) for line in lines if line is not None)
    return "\n".join(["Sources:", *texts]) if texts else ""
