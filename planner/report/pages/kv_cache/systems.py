"""The charts that set systems side by side: output against speed, and the cost of a token."""

import math

import numpy as np

from planner.catalog.compute import System
from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Curve, Notice, Plot, Rule
from planner.report.charts.palette import SERIES, Hue
from planner.report.pages.fit_maps import planned_systems
from planner.report.pages.fit_serving import layout_name
from planner.report.wording import point, rule, said
from planner.sheet import units as u
from planner.sheet.formatting import significant
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.serving_systems import Frontier, can_swap_system, frontiers, token_costs

_USUAL = ("dgx-h200", "dgx-b200", "gb300-nvl72", "mi355x-8-dlc", "rtx-pro-6000-8")
_MOST_SYSTEMS = 6


def _systems(sized: EvaluatedDesign, w: str) -> list[System]:
    """One for each GPU: the service's own first, then the plan's others, then the usual ones."""
    own = sized.parts.hardware_of(w).system
    by_gpu = {own.accelerator: own}
    for system_id in (*sorted(planned_systems(sized)), *_USUAL):
        if (system := sized.catalog.find(System, system_id)) and system.has_gpus:
            by_gpu.setdefault(system.accelerator, system)
    return list(by_gpu.values())[:_MOST_SYSTEMS]


def _leader(sized: EvaluatedDesign, w: str, found: list[Frontier], wanted: float) -> str:
    error = sized.parts.serving[w].speed.error
    low, _ = sized.range(error) or (sized[error],) * 2
    at_speed = [(float(np.interp(wanted, each.user_speeds, each.outputs, right=0)), each.system) for each in found]
    (most, best), *others = sorted(at_speed, key=lambda pair: -pair[0])
    speed = f"{significant(wanted, 3)} tokens a second"
    if most <= 0:
        return f"None of these systems gives a user {speed}"
    if others and others[0][0] > most * low / sized[error]:
        return f"At {speed} a user, {best.short_name} and {others[0][1].short_name} are too close to call"
    return f"At {speed} a user, {best.short_name} puts out the most for each GPU"


def frontier_chart(sized: EvaluatedDesign, w: str) -> Chart:
    subject, serving = "Output of a GPU against speed for a user, by system", sized.parts.serving[w]
    found = [each for each in frontiers(sized, w, _systems(sized, w)) if len(each.outputs)]
    if not found:
        return Notice(subject, "On none of these systems was a layout found that fits and gives 5 tokens a second.")
    speed, wanted = serving.speed, 1 / sized[serving.service.traffic.token_time_target]
    curves = [
        Curve(
            each.system.short_name,
            each.user_speeds.tolist(),
            each.outputs.tolist(),
            hue,
            tips=[f"{each.system.short_name}: {layout_name(*layout)}" for layout in each.layouts.tolist()],
        )
        for each, hue in zip(found, SERIES, strict=False)
    ]
    if sized[speed.gpu_output] > 0:
        curves.append(point(sized, "This design", speed.user_speed, speed.gpu_output))
    return Plot(
        subject,
        _leader(sized, w, found, wanted),
        Axis("Speed for each user", u.TOKENS_PER_S),
        Axis("Output of each GPU, fully loaded", u.TOKENS_PER_S),
        curves,
        [Rule("Target", wanted, "x")],
    )


def token_cost_chart(sized: EvaluatedDesign, w: str) -> Chart:
    subject, costs = "Cost of a million output tokens", sized.parts.token_costs[w]
    own, *others = _systems(sized, w)
    others = others if can_swap_system(sized, w) else []
    rows = [(sized[costs.own], own), *zip(token_costs(sized, w, others), others, strict=True)]
    rows = sorted((row for row in rows if math.isfinite(row[0])), key=lambda row: row[0])
    if not rows:
        return Notice(subject, "The cost is unknown: the model does not fit, or the servers have no price.")
    here, api = sized[costs.own], sized[costs.api]
    if not math.isfinite(here):
        finding = f"The cost here is unknown; on {rows[0][1].short_name} it is {said(sized, rows[0][0], costs.own)}"
    elif math.isfinite(api):
        finding = (
            f"With their prompts, a million output tokens cost {sized.text(costs.own)} here, "
            f"and {sized.text(costs.api)} from the API"
        )
    else:
        finding = f"A million output tokens cost {sized.text(costs.own)} here; no hosted API's price is entered"
    bars = [
        BarSeries(name, [cost if (system is own) == is_own else math.nan for cost, system in rows], hue)
        for name, is_own, hue in (("This design", True, Hue.BLUE), ("As many GPUs of another system", False, Hue.GREY))
        if any((system is own) == is_own for _, system in rows)
    ]
    return Bars(
        subject,
        finding,
        [system.short_name if others else "This design" for _, system in rows],
        Axis("Cost of a million output tokens, with their prompts", u.MONEY),
        bars,
        rules=[rule(sized, "Hosted API", costs.api)] if math.isfinite(api) else [],
    )
