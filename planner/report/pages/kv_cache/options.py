"""The order list of the KV cache page."""

import math

from planner.formulas.serving.tiers import CXL, FABRIC, HOST_MEMORY
from planner.report.page import Cell, Table
from planner.report.pages.order_list import NOTHING, TITLE, Option, best_first, order_table
from planner.report.wording import said
from planner.sheet import Line
from planner.sheet.result import Finding
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.cache_options import CacheOption, Way, cache_options

_NAMES = {
    Way.NONE: "No offload",
    Way.HOST: "Host memory",
    Way.MORE_HOST: "More host memory",
    Way.CXL: "CXL memory",
    Way.FABRIC: "Fabric memory",
    Way.FLASH: "Flash as fitted",
    Way.DRIVES: "Flash, with drives",
    Way.DRIVES_IF_THEY_FIT: "Flash, more drives",
    Way.POOLED: "Pooled over nodes",
    Way.STORAGE: "Shared storage",
    Way.CONTEXT: "Context memory",
    Way.AS_PLANNED: "As entered",
}


def order_list(sized: EvaluatedDesign, w: str) -> Table:
    options, group = cache_options(sized, w), sized.parts.group_of(w)
    if group is None or not options:
        return Table(TITLE, (), (), "There is nothing to compare until the service fits, and has nodes to run on.")
    note = "“Saves” is the price of the nodes freed, against no offload. In a pool they must stay, for other work."
    note += " Owned nodes are tried as they are." * group.owned
    return order_table(best_first([_option(each, w) for each in options]), sized.sheet.currency, note, "Nodes")


def _option(option: CacheOption, w: str) -> Option:
    way, plan = option.way, option.sized
    if plan is None:
        return Option(way, _NAMES[way], "From a quote", math.nan, math.nan, option.changes, obstacle="needs a quote")
    costs, nodes = plan.parts.offload_costs[w], plan.parts.deployments[w].replicas.nodes
    obstacles = [_obstacle(plan, w, finding) for finding in option.failing]
    obstacles += ["another service grows"] * option.burdens_others
    return Option(
        way,
        _NAMES[way],
        "; ".join(_orders(plan, w)) or NOTHING,
        plan[costs.price],
        plan[costs.frees],
        option.changes,
        option.in_force,
        obstacles[0] if obstacles else "",
        Cell(plan.number(nodes), plan[nodes]),
    )


def _orders(plan: EvaluatedDesign, w: str) -> list[str]:
    """What `offload_price` pays for."""
    parts, blocks = plan.parts, plan.parts.offload_costs[w].blocks
    orders = _fittings(plan, w)
    if plan[blocks] > 0:
        orders.append(f"{plan.number(blocks)} × {parts.workloads.storage.tiers[0].system.name}")
    elif not orders and plan[read := parts.deployments[w].holding.on_storage.read] > 0:
        orders.append(f"{NOTHING}: storage has {plan.text(read)} to spare")
    if plan.value_of(parts.serving[w].offload.uses_context_memory):
        orders.append("The tier as quoted")
    return orders


def _fittings(plan: EvaluatedDesign, w: str) -> list[str]:
    """Each begins with the quantity that the bill has, once the group has the service's nodes."""
    parts, orders = plan.parts, []
    group, hardware, tiers = parts.group_of(w), parts.hardware_of(w), parts.deployments[w].tiers
    if group is None or group.owned or not plan.value_of(tiers.host.in_use):
        return []
    dimms, flash, cxl, attached = hardware.dimms, hardware.flash, hardware.host.cxl_memory, hardware.fabric_memory
    medium, nodes = plan.plain(tiers.medium), plan[parts.offload_costs[w].fitted_nodes]

    def in_all(each: Line) -> str:
        return said(plan, nodes * plan[each], each)

    if medium == HOST_MEMORY and plan[dimms.bought]:
        orders.append(f"{in_all(dimms.bought)} more: {plan.number(dimms.count)} × {plan.text(dimms.size)} DIMMs a node")
    if medium == CXL and plan[cxl]:
        orders.append(f"{in_all(cxl)}, {plan.text(cxl)} a node")
    if medium == FABRIC and attached is not None and plan[attached.units]:
        orders.append(f"{plan.number(attached.units)} × the unit quoted")
    if plan.value_of(tiers.flash.in_use) and plan[flash.chosen]:
        orders.append(f"{in_all(flash.chosen)} × {flash.drive.short_name}, {plan.number(flash.chosen)} a node")
    return orders


def _obstacle(plan: EvaluatedDesign, w: str, finding: Finding) -> str:
    parts = plan.parts
    hardware, ladder = parts.hardware_of(w), parts.deployments[w].ladder
    words = {
        hardware.flash.fits.key: ("too few bays", "bays unknown"),
        hardware.dimms.fits.key: ("too few slots", "slots unknown"),
        ladder.meets_target.key: ("first token late", "first token unknown"),
        parts.site.load.all_known.key: ("power unknown", "power unknown"),
        parts.deployments[w].storage_lasts.key: ("wears it out", "wear unknown"),
        **{rung.pays.key: ("loads too slowly", "rate unknown") for rung in ladder.rungs},
        **{rung.keeps_up.key: ("too slow", "rate unknown") for rung in ladder.rungs},
    }
    for allowance in parts.headroom.allowances:
        words[allowance.limit.check.key] = (f"over on {allowance.limit.name}", "limit untested")
    fails, untested = words.get(finding.check.key, ("fails a check", "a check is untested"))
    return untested if finding.ok is None else fails
