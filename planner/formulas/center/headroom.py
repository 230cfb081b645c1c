"""The nodes that each limit allows, and the limit that binds."""

from collections.abc import Sequence

from planner.formulas.budget.running import Cash
from planner.formulas.bundle import bundle
from planner.formulas.center.racks import Racks
from planner.formulas.center.room import Limit, Room
from planner.formulas.model import holds
from planner.sheet import (
    Expr,
    Input,
    Line,
    Outcome,
    Section,
    all_of,
    any_of,
    is_known,
    known_or,
    negate,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

NO_LIMIT = "no limit"
_TITLES = {"power": "Room power", "racks": "Rack positions", "floor": "Floor area", "budget": "Budget"}


@bundle
class Allowance:
    title: str
    limit: Limit
    nodes: Input
    next_use: Input


@bundle
class Headroom:
    allowances: Sequence[Allowance]
    nodes: Line
    binding: Outcome


def _allowance(s: Section, limit: Limit) -> Allowance:
    title = _TITLES[limit.name]
    nodes = s.found(
        f"nodes_by_{limit.name}", f"Nodes allowed: {title.lower()}", u.NODES,
        "The most that pass, support gear included. Unknown with no limit, or with a total overridden.",
    )
    next_use = s.found(
        f"{limit.name}_for_one_more", f"{title} for one more", limit.use.unit,
        "What this limit would have to be for one more server or rack than it allows.",
    )
    return Allowance(title, limit, nodes, next_use)


def headroom(s: Section, room: Room, racks: Racks, cash: Cash) -> Headroom:
    # Switches, storage and racks come in steps, so these counts are searched for, not divided out.
    allowances = {limit.name: _allowance(s, limit) for limit in (*room.limits, cash.limit)}
    counts = [allowance.nodes for allowance in allowances.values()]
    ceiling = total(known_or(count, 0) for count in counts)
    least = when(any_of(*map(is_known, counts)), smallest(*(known_or(count, ceiling) for count in counts)), counts[0])
    fits = known_or(racks.server_fits, room.cooling_suits)
    nodes = s.line(
        "nodes_allowed", "Nodes allowed", u.NODES,
        when(all_of(room.cooling_suits, fits), least, 0),
        "By the tightest limit.",
    )

    def binds(name: str) -> Expr:
        return known_or(allowances[name].nodes <= nodes, holds(False))

    cases = {
        "cooling": negate(room.cooling_suits),
        "rack power": any_of(negate(fits), all_of(binds("racks"), racks.packed_by.is_("rack power"))),
        "rack weight": all_of(binds("racks"), racks.packed_by.is_("rack weight")),
        "rack space": binds("racks"),
        "room power": binds("power"),
        "floor area": binds("floor"),
        "capital budget": all_of(binds("budget"), cash.limit_kind.is_("capital")),
        "all-in budget": binds("budget"),
    }
    return Headroom(
        tuple(allowances.values()),
        nodes,
        s.outcome("binding_limit", "Binding limit", cases, NO_LIMIT, "The limit that keeps one more node out."),
    )
