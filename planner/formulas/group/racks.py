"""Packing one group's servers and its own support gear into racks, and whether the room can take such a rack."""

from planner.formulas.gear import BAYS, Bay, Size
from planner.formulas.group.load import GroupLoad
from planner.formulas.group.service import Group
from planner.formulas.line_group import line_group
from planner.formulas.site.room import AIR, FLOOR_LOAD, LIQUID, PACKING, REAR_DOOR, Room
from planner.sheet import (
    Check,
    Expr,
    Line,
    Operand,
    Outcome,
    Section,
    Severity,
    Topic,
    all_of,
    any_of,
    ceil,
    holds,
    is_known,
    known_or,
    largest,
    smallest,
    total,
    when,
)
from planner.sheet import units as u


@line_group
class GroupRacks:
    group: Group
    unit_height: Line
    per_rack: Line
    packed_by: Outcome
    compute: Line
    total: Line
    rack_power: Line
    server_fits: Check
    cooling_suits: Check
    per_bay: dict[str, Line]
    bays_in_full: Line
    bays_in_last: Line
    bays: Line
    """Those that its own gear takes."""
    free_bays: Line


@line_group
class Strips:
    count: Line
    per_support_rack: Expr


def group_racks(load: GroupLoad, room: Room, bay: Bay) -> GroupRacks:
    group, rack = load.group, room.rack
    hardware, s = group.hardware, group.s.beside("site").under("Racks", Topic.CENTER)
    system = hardware.system
    unit_height = s.fact(
        "unit_height", "Height of a server or rack", u.RACK_UNITS, system.fact("height_u"),
        "The rack units of one server, or of one rack-scale system.",
    )
    unit_weight = s.fact(
        "unit_weight", "Weight of a server or rack", u.KG, system.fact("weight_kg"),
        "The weight of one server, or of one rack-scale system.",
    )
    s.check(
        "unit_size_known", "The servers' height and weight are known",
        is_known(unit_weight if system.rack_scale else unit_height * unit_weight),
        "This system's height or weight is unknown, so racks and floor are not tested on it.",
        severity=Severity.WARNING, fix=unit_weight, advice="Enter them.",
    )
    unit = Size(known_or(load.unit_power, 0), known_or(unit_height, 1), known_or(unit_weight, 0))
    per_rack = s.line(
        "units_per_rack", "Servers in a rack", u.COUNT,
        1 if system.rack_scale else largest(rack.size.holds(unit), 1),
        "The fewest that power, height and weight allow. A rack-scale system is its own rack.",
    )
    one_more = per_rack + 1
    cases = {
        "rack power": unit.power * (1 if system.rack_scale else one_more) > rack.power,
        "rack weight": all_of(holds(not system.rack_scale), unit.weight * one_more > rack.weight),
    }
    packed_by = s.outcome(
        "packed_by", "What fills a rack", cases, "rack space", "The limit that keeps one more server out."
    )
    compute = s.line(
        "compute_racks", "Racks with servers", u.RACKS, ceil(hardware.units / per_rack),
        "The servers over the servers in a rack, rounded up.",
    )
    fullest = smallest(per_rack, hardware.units)
    rack_power = s.line(
        "rack_power", "Servers' power in the fullest rack", u.KW, fullest * load.unit_power,
        "Support gear may fill the rest.",
    )
    rack_weight = s.line(
        "rack_weight", "Weight of the fullest rack", u.KG,
        fullest * unit_weight + (0 if system.rack_scale else rack.frame),
        "Its servers and its frame.",
    )
    in_room = s.checked_while(all_of(group.span.in_plan, room.hosting.in_own_room))
    server_fits = in_room.check(
        "rack_power_enough", "A rack's power takes its servers", rack_power <= rack.power,
        "Needs {0} a rack and the room gives {1}.",
        rack_power, rack.power, fix=rack.power, advice="Bring more power to each rack, or pick a smaller system.",
    )
    if not system.rack_scale:
        in_room.check(
            "rack_takes_servers", "A rack's height and load take its servers",
            all_of(fullest * unit.height <= rack.height, fullest * unit.weight <= rack.weight),
            "{0} of these servers do not fit a rack of {1} that carries {2}.",
            per_rack, rack.height, rack.weight, fix=rack.height, advice="Use fewer, or larger racks.",
        )
    cooling_suits = _cooling(in_room.under("Cooling"), system.cooling, room, rack_power)
    _floor_load(in_room.under("Floor"), room, rack_weight)
    s.check(
        "hall_confirmed", "No other hall needs to be asked about these racks", room.hosting.in_own_room,
        f"The hall or new building is assumed to feed and cool {{0}} a rack, by {system.cooling}, and to carry {{1}}.",
        rack_power, rack_weight, severity=Severity.NOTE, fix=room.hosting.kind, advice="Confirm that before you sign.",
    )

    detail = s.under(PACKING)

    def bays_beside(name: str, label: str, servers: Expr) -> Line:
        return detail.line(
            name, label, BAYS,
            0 if system.rack_scale else rack.size.less(servers, unit).holds(bay.size),
            "In the room that the servers leave.",
        )

    per_bay = {gear.name: bay.holds(detail, gear, gear.count) for gear in load.gear}
    in_full = bays_beside("bays_in_full_rack", "Bays in a full rack", per_rack)
    in_last = bays_beside("bays_in_last_rack", "Bays in the last rack", hardware.units - (compute - 1) * per_rack)
    bays = detail.beside("design").line(
        "bays", "Bays for this group's own gear", BAYS, total(ceil(g.count / per_bay[g.name]) for g in load.gear),
        "Its compute switches and coolant units.",
    )
    beside_servers = (compute - 1) * in_full + in_last
    racks = s.beside("design").line(
        "racks", "Racks of this group", u.RACKS,
        compute + ceil(largest(bays - beside_servers, 0) / bay.in_support_rack),
        "For its servers, and for those of its switches that do not fit beside them.",
    )
    free = detail.beside("design").line(
        "free_bays", "Bays left in this group's racks", BAYS,
        largest(beside_servers + (racks - compute) * bay.in_support_rack - bays, 0),
        "Shared gear goes into these first.",
    )
    return GroupRacks(
        group, unit_height, per_rack, packed_by, compute, racks, rack_power, server_fits, cooling_suits, per_bay,
        in_full, in_last, bays, free,
    )


def _cooling(s: Section, needed: str, room: Room, rack_power: Line) -> Check:
    cooling, most = room.cooling, dict[str, Operand](room.cooling_limits)
    suits = s.check(
        "cooling_suits", "The room's cooling suits the system", any_of(holds(needed == AIR), cooling.is_(LIQUID)),
        "This system needs liquid cooling, and the room has {0}.",
        cooling, fix=cooling, advice="Fit it, or pick an air-cooled system.",
    )
    limit = s.line(
        "cooling_rack_limit", "Most power in a rack with this cooling", u.KW,
        cooling.select(most) if needed == LIQUID else when(cooling.is_(REAR_DOOR), most[REAR_DOOR], most[AIR]),
        "Air-cooled servers gain nothing from water to the rack.",
    )
    s.check(
        "rack_can_be_cooled", "This cooling can take a rack's heat", rack_power <= limit,
        "A rack makes {0}, and this kind of cooling usually takes at most {1}.",
        rack_power, limit, severity=Severity.WARNING, fix=cooling,
        advice="Lower the power of a rack, or use stronger cooling.",
    )
    return suits


def _floor_load(s: Section, room: Room, rack_weight: Line) -> None:
    floor = room.floor
    loading = s.line(
        "floor_load", "Floor load under the fullest rack", FLOOR_LOAD, rack_weight / floor.footprint,
        "The rack's weight over its own footprint, without aisles.",
    )
    s.check(
        "floor_carries", "The floor carries the racks", loading <= floor.rating,
        "A rack puts {0} on a floor rated for {1}.",
        loading, floor.rating, severity=Severity.WARNING, fix=floor.rating,
        advice="Spread the load, and ask a structural engineer.",
    )


def power_strips(racks: GroupRacks, room: Room, bought: Expr) -> Strips:
    """For the `bought` racks: the group's own, and any for shared gear that is on the same bill."""
    s, rack_scale = racks.group.s.beside("site").under("Feeds", Topic.CENTER), racks.group.hardware.system.rack_scale
    feeds, limit = room.feeds, room.rack.power
    # Support gear may fill a server rack up to the room's limit, so the feeds must carry that.
    rack_load = known_or(racks.rack_power, limit) if rack_scale else limit
    side = s.line(
        "feeds_per_side", "Feeds that carry a rack", u.COUNT, largest(ceil(rack_load / feeds.capacity), 1),
        "The power feeds that one rack needs on one side, A or B.",
    )
    per_support_rack = feeds.sides * (1 if rack_scale else side)
    server_feeds = feeds.sides * racks.compute * side
    count = s.line(
        "feeds", "Power feeds to the racks", u.COUNT, server_feeds + (bought - racks.compute) * per_support_rack,
        "For the racks bought with this group, on all sides.",
    )
    strips = s.line(
        "power_strips", "Power strips", u.COUNT, count - server_feeds if rack_scale else count,
        "One for each feed. Rack-scale systems bring their own power shelves.",
    )
    return Strips(strips, per_support_rack)
