"""Which design wins, by how much, and what would change that."""

import math

from planner.report.headline import NO_WORKLOADS, cost_text, measure_caption, unpriced
from planner.report.page import Answer, Figure, Verdict
from planner.report.wording import in_turn, said
from planner.sheet.formatting import significant, without_unit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison, Option
from planner.studies.ranking import (
    STANDING_WORDS,
    Standing,
    allowances,
    doubts,
    errors,
    ranking_line,
    ranks_on_demand,
    renting_line,
    servers_priced,
    standing,
)
from planner.studies.turning_points import TurningPoint, close_call, turning_points

CLOUD = "Rent everything"
NONE_PASSES = "No design can be recommended yet"
_NONE_COSTED = "No design has a known cost."
_MOST_TURNING_POINTS = 4


def option_name(comparison: Comparison, option: Option) -> str:
    return comparison.name(option) if option else CLOUD


def marked_name(comparison: Comparison, design: EvaluatedDesign) -> str:
    """With the reason, if any, for which it cannot win over a design that passes."""
    rank = standing(design)
    return comparison.name(design) + f" ({STANDING_WORDS[rank]})" * (rank is not Standing.PASSES)


def objections(design: EvaluatedDesign) -> list[str]:
    """What keeps the design from the best standing, the gravest first."""
    first = [] if servers_priced(design) else unpriced(design)
    messages = list(dict.fromkeys(finding.message for finding in (*first, *errors(design), *doubts(design))))
    if standing(design) is Standing.UNCOSTED and servers_priced(design):
        cause = design.first_unknown(ranking_line(design))
        known = design.parts.budget.demand_cost.is_known
        if ranks_on_demand(design) and design[known] == 0:
            messages.insert(0, design.finding(known).message)
        elif cause is ranking_line(design):
            messages.insert(0, "It has no GPU work to put a cost on.")
        elif cause is not None:
            messages.insert(0, f"It cannot be ranked, because “{design.label(cause)}” is unknown.")
    return messages


def nothing_costed(comparison: Comparison) -> str:
    return " ".join([_NONE_COSTED, *objections(comparison.current)[:1]])


def comparison_answer(comparison: Comparison) -> Answer:
    """Its figures are lines of the best design."""
    if not comparison.order:
        return Answer(Verdict.CAUTION, _NONE_COSTED, detail=in_turn(*objections(comparison.current)[:1]))
    best, close = comparison.order[0], close_call(comparison)
    (winner, against), rank = _winner(comparison), standing(best)
    headline = f"{winner}{', but it is a close call' * bool(close)}."
    sentences = [f"{against}." if comparison.renting_wins else f"That is against {against}."] * bool(against)
    if not ranks_on_demand(best):
        sentences.insert(0, NO_WORKLOADS)
    if rank is not Standing.PASSES:
        headline, sentences = f"{NONE_PASSES}.", [objections(best)[0], f"{winner}.", *sentences]
    elif not comparison.renting_wins:
        sentences += _shortfall(best)
    if passed_over := [other for other in comparison.order if comparison.cost(other) < comparison.cost(best)]:
        sentences.append(f"{marked_name(comparison, passed_over[0])} looks cheaper, but cannot win as it stands.")
    sentences += [f"{comparison.name(best)}: {finding.cause}" for finding in allowances(best)[:1]]
    if close:
        sentences.append(_close_call_text(comparison, close))
    verdict = Verdict.GOOD if rank is Standing.PASSES and not (comparison.renting_wins or close) else Verdict.CAUTION
    verdict = Verdict.BAD if rank is Standing.FAILS else verdict
    return Answer(verdict, headline, _figures(comparison), in_turn(*sentences))


def _close_call_text(comparison: Comparison, point: TurningPoint) -> str:
    gap, gpu = point.gap, point.lever.gpu
    assert gpu is not None
    winner = comparison.name(point.winner) if point.winner else "renting"
    return (
        f"It is too close to call: {winner} wins if the {gpu.short_name} runs {abs(gap):.0%} "
        f"{'faster' if gap > 0 else 'slower'}, which is within the error of its estimate. Time your own jobs on one."
    )


def winner_text(comparison: Comparison) -> str:
    winner, against = _winner(comparison)
    return f"{winner}; {against}" if comparison.renting_wins else winner + f", against {against}" * bool(against)


def _winner(comparison: Comparison) -> tuple[str, str]:
    """What is cheapest, and what it is set against."""
    best, *others = comparison.order
    name, cost = comparison.name(best), cost_text(best)
    rent = without_unit(comparison.cost(None), renting_line(best).unit, best.sheet.currency)
    does = "meets the demand" if ranks_on_demand(best) else "does an H100-hour of work"
    if comparison.renting_wins:
        return f"Renting everything is cheapest, at {rent}", f"{name} {does} for {cost}"
    against = [f"{rent} for renting everything"] * math.isfinite(comparison.cost(None))
    if others and standing(others[0]) is standing(best):
        against.insert(0, f"{cost_text(others[0])} for {comparison.name(others[0])}")
    return f"{name} {does} for {cost}", " and ".join(against)


def _shortfall(best: EvaluatedDesign) -> list[str]:
    capacity = best.parts.demand.capacity
    if not (ranks_on_demand(best) and 0 < best[capacity.share_met] < 1):
        return []
    rented = said(best, 1 - best[capacity.share_met], capacity.share_met)
    return [
        f"It first falls short in {best.text(capacity.runs_out)}, and that cost includes renting {rented} of the work."
    ]


def _figures(comparison: Comparison) -> list[Figure]:
    best, renter = comparison.order[0], comparison.renter
    capital, rent, met = best.parts.budget.capital.all_years, renting_line(renter), best.parts.demand.capacity.share_met
    figures = [Figure(cost_text(best), measure_caption(best), ranking_line(best).key)]
    if math.isfinite(renter[rent]):
        figures.append(
            Figure(
                without_unit(renter[rent], rent.unit, best.sheet.currency),
                "to rent everything" if ranks_on_demand(best) else "if rented",
                rent.key,
            )
        )
    figures.append(
        Figure(best.text(capital), "capital, as far as priced" if unpriced(best) else "capital", capital.key)
    )
    return figures + [Figure(best.text(met), "of the work done here", met.key)] * ranks_on_demand(best)


def turning_text(comparison: Comparison) -> str:
    if len(comparison.contenders) < 2:
        return "It takes two options with known costs and no failed or untested check to say where the winner changes."
    points = turning_points(comparison)[:_MOST_TURNING_POINTS]
    unmoved = "The winner stays the same over a wide range of growth, rents and speeds."
    return " ".join(_turning_sentence(comparison, point) for point in points) or unmoved


def _turning_sentence(comparison: Comparison, point: TurningPoint) -> str:
    sized, lever = comparison.renter, point.lever
    line, side = lever.line, "above" if point.value > lever.planned else "below"
    value, planned = (without_unit(each, line.unit, sized.sheet.currency) for each in (point.value, lever.planned))
    if lever.gpu:
        value, planned = significant(point.value, 3), significant(lever.planned, 3)
        more = "more" if side == "above" else "fewer"
        condition = f"one {lever.gpu.name} does the general work of {more} than {value} H100s"
    elif line is sized.parts.demand.needs.growth:
        condition = f"demand grows by {'over' if point.value > lever.planned else 'under'} {value} a year"
    else:
        condition = f"the rent is {side} {value} {'an H100' if ranks_on_demand(sized) else 'a GPU'}-hour"
    winner = comparison.name(point.winner) if point.winner else "Renting everything"
    return f"{winner} is cheapest if {condition} (planned: {planned})."
