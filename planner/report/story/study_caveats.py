"""The caveats that come of a study: a limit at risk, a cheaper rival or a close call."""

import math
from collections.abc import Sequence

from planner.report.headline import cost_text, unpriced
from planner.report.story.caveat import Caveat, Weight, at_home_on, heaviest_first
from planner.report.story.figure_caveats import (
    demand_text,
    design_name,
    failed_checks,
    on_cost_and_rent,
)
from planner.report.studies.risk import chance_text
from planner.report.wording import amount
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison, Option
from planner.studies.ranking import (
    Standing,
    renting_line,
    servers_priced,
    standing,
)
from planner.studies.risk import Breach, Risk
from planner.studies.turning_points import TurningPoint

_WORRYING_CHANCE = 0.1


def on_overspending(risk: Risk) -> list[Caveat]:
    sized = risk.sized
    if not servers_priced(sized):
        return []
    budget = f"breaking the {sized.text(risk.budget.limit.limit)} {sized.text(sized.parts.budget.limits.kind)} budget"
    chances = ((risk.budget, budget), (risk.funds, "a purchase costing more than the money that has arrived"))
    least = "at least " * bool(unpriced(sized))
    caveats = (
        Caveat(f"The chance of {what} is {least * (breach.chance < 1)}{chance_text(breach.chance)}.", _weight(breach))
        for breach, what in chances
        if _is_open(breach)
    )
    return at_home_on("risk", caveats)


def on_power(risk: Risk) -> list[Caveat]:
    power = risk.power
    text = f"The chance of going over the room's {risk.sized.text(power.limit.limit)} is "
    return [Caveat(f"{text}{chance_text(power.chance)}.", _weight(power))] if _is_open(power) else []


def _weight(breach: Breach) -> Weight:
    return Weight.LIMIT_AT_RISK if breach.chance >= _WORRYING_CHANCE else Weight.LIGHT


def _is_open(breach: Breach) -> bool:
    return breach.uncertain and math.isfinite(breach.chance)


def option_name(comparison: Comparison, option: Option) -> str:
    return design_name(comparison.name(option)) if option else "renting everything"


def option_cost(comparison: Comparison, option: Option) -> str:
    renter = comparison.renter
    return cost_text(option) if option else amount(renter, renting_line(renter))


def cheaper_options(comparison: Comparison) -> list[Option]:
    """Those that pass their checks and cost less than the current design, the cheapest first."""
    cost = comparison.cost(comparison.current)
    cheaper = (each for each in comparison.contenders if comparison.cost(each) < cost)
    return sorted((each for each in cheaper if not math.isclose(comparison.cost(each), cost)), key=comparison.cost)


def on_rivals(comparison: Comparison) -> list[Caveat]:
    current = comparison.current
    if standing(current) is Standing.UNCOSTED or not (cheaper := cheaper_options(comparison)):
        return []
    best = cheaper[0]
    costs = f"{option_cost(comparison, best)} against {cost_text(current)}"
    return [Caveat(f"A cheaper option exists: {option_name(comparison, best)}, at {costs}.", Weight.RIVAL)]


def on_close_call(comparison: Comparison, point: TurningPoint | None) -> list[Caveat]:
    if point is None or point.lever.gpu is None:
        return []
    text = (
        f"Too close to call: {option_name(comparison, point.winner)} is cheapest if the {point.lever.gpu.short_name} "
        f"runs {abs(point.gap):.0%} {'faster' if point.gap > 0 else 'slower'} than estimated, which is within the "
        "error of that estimate."
    )
    return [Caveat(text, Weight.RIVAL)]


def in_a_terminal(sized: EvaluatedDesign, studied: Sequence[Caveat]) -> str:
    """All that goes with the design's cost."""
    caveats = [*failed_checks(sized), *studied, *on_cost_and_rent(sized)]
    texts = [*(caveat.text for caveat in heaviest_first(caveats)), demand_text(sized)]
    return "\n".join(["Keep in mind", *(f"  {text}" for text in dict.fromkeys(texts) if text)])
