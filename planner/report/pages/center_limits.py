"""How many nodes the room and the money allow the purchase shown, with every other group as it is."""

import math
from dataclasses import replace
from functools import lru_cache

from planner.formulas.site.headroom import NO_LIMIT
from planner.report.charts.handles import handles_for
from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Notice
from planner.report.charts.palette import Hue
from planner.report.wording import rule, said, series
from planner.sheet import units as u
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.node_limits import headroom_for


@lru_cache(maxsize=1)
def _for_shown_purchase(sized: EvaluatedDesign) -> EvaluatedDesign:
    """The sheet's lines on the nodes allowed are about the first purchase. Here they are about the one shown."""
    if sized.shown_purchase is sized.parts.first:
        return sized
    return replace(sized, values={**sized.values, **headroom_for(sized, sized.parts, sized.shown_purchase)})


def node_limit(sized: EvaluatedDesign) -> str:
    """Empty where nothing limits it."""
    sized, group, headroom = _for_shown_purchase(sized), sized.shown_purchase, sized.parts.headroom
    if (cause := sized.plain(headroom.binding)) in (NO_LIMIT, None):
        return ""
    is_plain = not sized.is_fleet and sized[group.hardware.nodes]
    whose = "" if is_plain else f" for {group.hardware.system.short_name} from {sized.text(group.span.first_year)}"
    article = "the " if cause in ("capital budget", "all-in budget") else ""
    return f"The limit{whose} is {sized.text(headroom.nodes)}, set by {article}{cause}"


def one_more(sized: EvaluatedDesign) -> str:
    """What the limits would have to be for the smallest step beyond the nodes allowed."""
    sized, group, headroom = _for_shown_purchase(sized), sized.shown_purchase, sized.parts.headroom
    if not sized[group.racks.cooling_suits]:
        return "It needs liquid cooling."
    if sized[group.racks.server_fits] == 0:
        return f"It needs {sized.text(group.racks.rack_power)} a rack."
    binding = [a.next_use for a in headroom.allowances if sized[a.nodes] <= sized[headroom.nodes]]
    if not binding:
        return ""
    nodes = sized[headroom.nodes] + sized[group.hardware.nodes_per_unit]
    taken = " and ".join(map(sized.text, binding))
    if sized.is_fleet:
        return f"With {said(sized, nodes, group.hardware.nodes)}, the whole fleet would take {taken}."
    return f"{said(sized, nodes, group.hardware.nodes)} would take {taken}."


def limits_chart(sized: EvaluatedDesign, _: str = "") -> Chart:
    shown, group, subject = _for_shown_purchase(sized), sized.shown_purchase, "Nodes that each limit allows"
    limited = [a for a in sized.parts.headroom.allowances if math.isfinite(shown[a.nodes])]
    if not limited:
        return Notice(subject, "No limit is set. Enter the room's power, its rack positions or a budget.")
    bars = series(shown, "Allowed", [a.nodes for a in limited], Hue.SKY)
    # These two have no bar of their own.
    fills_racks = shown.plain(sized.parts.headroom.binding) in ("rack power", "rack weight")
    return Bars(
        subject,
        node_limit(sized)
        + ", which fills the rack positions" * (fills_racks and shown[sized.parts.headroom.nodes] > 0),
        [a.title for a in limited],
        Axis("Nodes allowed" + ", in every year and beside the other groups" * sized.is_fleet, u.COUNT),
        [bars if group is sized.parts.first else BarSeries(bars.name, bars.values, bars.hue)],
        rules=[rule(sized, "This purchase" if sized.is_fleet else "This design", group.hardware.nodes)],
        handles=handles_for(sized, group.hardware.nodes, sized[group.hardware.nodes_per_unit]),
    )
