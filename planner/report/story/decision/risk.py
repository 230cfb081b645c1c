"""What could move the cost, and its range."""

import math

from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Notice
from planner.report.charts.palette import Hue
from planner.report.headline import unpriced
from planner.report.line_names import full_label
from planner.report.story.decision.purchases import on_terms
from planner.report.story.decision.words import measure, sources
from planner.report.story.evidence import evidence, on_budget, on_ranking
from planner.report.story.figure_caveats import Caveat, on_cost
from planner.report.story.pages import WHOLE_PLAN_INPUTS, PlannedPage, Section
from planner.report.studies.risk import assumptions
from planner.report.wording import NO_PRICE, amount, cut_short, said
from planner.sheet.formatting import without_unit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import ranking_line, servers_priced
from planner.studies.risk import Swing

_SUBJECT = "What could move the cost"
_BARS, _LONGEST_NAME = 5, 56
_SPEEDS = (".speed_factor", ".speed_error")
_PLAIN_NAMES = {
    "budget.utilisation": "How busy the GPUs can be kept",
    "budget.salary_usd": "Cost of a member of staff",
    "budget.support_share": "Price of support contracts",
    "site.pue": "Power for cooling (PUE)",
}


def _name(sized: EvaluatedDesign, swing: Swing) -> str:
    line, parts = swing.input.line, sized.parts
    if line.key.endswith(_SPEEDS):
        group = parts.groups.get(line.owner)
        return f"Real speed of the {group.hardware.system.short_name if group else f'{sized.owner(line)} work'}"
    if line.key in _PLAIN_NAMES:
        return _PLAIN_NAMES[line.key]
    priced = [group for group in parts.groups.values() if line is group.capital.servers.listed]
    if priced:
        return f"Price of the {priced[0].hardware.system.short_name}"
    if items := [item for group in parts.groups.values() for item in group.capital.bill.items if line is item.listed]:
        return f"{items[0].label} (price)"
    return sized.label(line) if len(swing.inputs) > 1 else full_label(sized, line)


def _ends(sized: EvaluatedDesign, swing: Swing) -> str:
    line, low, high = swing.input.line, swing.input.low, swing.input.high
    if line.key.endswith(_SPEEDS):
        return f"{low:.0%} to {high:.0%} of the estimate"
    return f"{said(sized, low, line)} to {said(sized, high, line)}"


def _change(cost: float, planned: float) -> float:
    """A slide's chart shows all the digits of a negative figure, and the ranges are not known that closely."""
    return math.nan if math.isclose(cost, planned) else float(f"{cost - planned:.3g}")


def _is_costed(sized: EvaluatedDesign) -> bool:
    return servers_priced(sized) and math.isfinite(sized[ranking_line(sized)])


def _percentile(sized: EvaluatedDesign, rank: int) -> str:
    """Empty if it is unknown."""
    line = ranking_line(sized)
    cost = evidence(sized).risk.spreads[line.key].percentile(rank)
    return without_unit(cost, line.unit, sized.sheet.currency) * math.isfinite(cost)


def _range_text(sized: EvaluatedDesign) -> str:
    low, high = _percentile(sized, 10), _percentile(sized, 90)
    before = ", before what is unpriced" * bool(unpriced(sized))
    return f"In 8 cases of 10, the {measure(sized)} is {low} to {high}{before}" * bool(low and high)


def on_range(sized: EvaluatedDesign) -> list[Caveat]:
    is_spread = _is_costed(sized) and _percentile(sized, 10) != _percentile(sized, 90)
    return [Caveat(f"{_range_text(sized)}.")] if is_spread else []


def _chart(sized: EvaluatedDesign) -> Chart:
    line = ranking_line(sized)
    if not _is_costed(sized):
        return Notice(_SUBJECT, "The cost is unknown." if servers_priced(sized) else NO_PRICE)
    found, planned = evidence(sized), sized[line]
    if not (swings := found.swings[:_BARS]):
        return Notice(_SUBJECT, "No input with a range moves the cost.")
    return Bars(
        _SUBJECT,
        _range_text(sized) or f"The range of the {measure(sized)} is not known",
        [cut_short(_name(sized, swing), _LONGEST_NAME) for swing in swings],
        Axis(f"Change from the planned {amount(sized, line)}", line.unit),
        [
            BarSeries("At best", [_change(min(s.at_low, s.at_high, planned), planned) for s in swings], Hue.BLUE),
            BarSeries("At worst", [_change(max(s.at_low, s.at_high, planned), planned) for s in swings], Hue.ORANGE),
        ],
    )


def _lead(sized: EvaluatedDesign) -> str:
    first = evidence(sized).swings[0]
    middle = _percentile(sized, 50)
    against = f"Half the cases are above {middle}; the plan has {amount(sized, ranking_line(sized))}. " * bool(middle)
    return (
        f"{against}The largest unknown is “{cut_short(_name(sized, first), _LONGEST_NAME)}”, which could be "
        f"{_ends(sized, first)}. Each row changes one thing alone."
    )


def _caveats(sized: EvaluatedDesign) -> list[Caveat]:
    return [
        *on_cost(sized),
        *on_terms(sized),
        Caveat("The range treats these as independent. Prices that rise together would widen it."),
    ]


def _notes(sized: EvaluatedDesign) -> list[str]:
    found = evidence(sized)
    swings = found.swings[:_BARS]
    return [
        "\n".join(["The ranges:", *(f"{_name(sized, swing)}: {_ends(sized, swing)}." for swing in swings)]),
        "A row on demand, speed or use may show no saving: spare capacity saves nothing, but a shortfall is rented."
        * any(min(swing.at_low, swing.at_high) >= sized[ranking_line(sized)] for swing in swings),
        assumptions(found.risk),
        sources(sized, (swing.input.line for swing in swings)),
    ]


PAGE = PlannedPage(
    "risk",
    Section("risk", _SUBJECT, WHOLE_PLAN_INPUTS, _caveats, lambda sized: [*on_budget(sized), *on_ranking(sized)]),
    _chart,
    slow=True,
    lead=_lead,
    notes=_notes,
    applies=_is_costed,
)
