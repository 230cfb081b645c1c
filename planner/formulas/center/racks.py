"""Packing whole servers and support gear into racks, by power, height and weight.

Support gear goes into bays, each as large as the largest device. That wastes a little room,
but it is a closed form, and a packing that always works.
"""


from planner.formulas.bundle import bundle
from planner.formulas.center.gear import Gear, Load
from planner.formulas.hardware import Hardware
from planner.formulas.model import holds
from planner.sheet import (
    Check,
    Expr,
    Input,
    Line,
    Outcome,
    Section,
    Severity,
    all_of,
    ceil,
    constant,
    estimate,
    floor,
    is_known,
    known_or,
    largest,
    reported,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

_BAYS = u.count_of("bays")
_TINY = 1e-9
"""Keeps a division by a size of zero finite."""


@bundle
class Size:
    power: Expr
    height: Expr
    weight: Expr

    def holds(self, item: "Size") -> Expr:
        """How many of the item fit."""
        pairs = (
            (self.power, item.power, u.WATT),
            (self.height, item.height, u.RATIO),
            (self.weight, item.weight, u.KG),
        )
        return largest(floor(smallest(*(room / largest(size, constant(_TINY, unit)) for room, size, unit in pairs))), 0)

    def less(self, count: Expr, item: "Size") -> "Size":
        return Size(
            self.power - count * item.power, self.height - count * item.height, self.weight - count * item.weight
        )


@bundle
class Racks:
    power_limit: Input
    height: Line
    unit_height: Line
    per_rack: Line
    packed_by: Outcome
    compute: Line
    total: Line
    rack_power: Line
    rack_weight: Line
    server_fits: Check
    per_bay: dict[str, Line]
    bays_in_full: Line
    bays_in_last: Line
    bays_in_support: Line


def pack_racks(s: Section, hardware: Hardware, load: Load) -> Racks:
    room, system = s.under("The room"), hardware.system
    s, detail = s.under("Racks"), s.under("Packing of support gear")
    power = room.input(
        "rack_power_limit", "Power of a rack", u.KW, 25,
        "What the room can feed and cool at one rack position.",
        positive=True,
    )
    height = room.input(
        "rack_height", "Height of a rack", u.RACK_UNITS, 48, "Usable rack units.", minimum=1, maximum=100
    )
    weight = room.input(
        "rack_weight_limit", "Load of a rack", u.KG, 1000,
        "The equipment that one rack may carry. Rack-scale systems bring their own.",
        positive=True, source=estimate(),
    )
    unit_height = s.fact(
        "unit_height", "Height of a server or rack", u.RACK_UNITS, system.fact("height_u"), "Of the unit sold."
    )
    unit_weight = s.fact(
        "unit_weight", "Weight of a server or rack", u.KG, system.fact("weight_kg"), "Of the unit sold."
    )
    density = detail.input(
        "weight_per_unit_height", "Weight of a rack unit of gear", u.KG, 20,
        "For devices whose weight is unknown.",
        source=estimate(),
    )
    frame = detail.input(
        "empty_rack_weight", "Weight of an empty rack", u.KG, 150, "With its power strips.", source=estimate()
    )
    s.check(
        "unit_size_known", "The servers' height and weight are known",
        is_known(unit_weight if system.rack_scale else unit_height * unit_weight),
        "This system's height or weight is unknown, so racks and floor are not tested on it. Enter them.",
        severity=Severity.WARNING, fix=unit_weight,
    )
    rack, unit = (
        Size(power, height, weight),
        Size(known_or(load.unit_power, 0), known_or(unit_height, 1), known_or(unit_weight, 0)),
    )

    per_rack = s.line(
        "units_per_rack", "Servers in a rack", u.COUNT,
        1 if system.rack_scale else largest(rack.holds(unit), 1),
        "The fewest that power, height and weight allow. A rack-scale system is its own rack.",
    )
    one_more = per_rack + 1
    cases = {
        "rack power": unit.power * (1 if system.rack_scale else one_more) > power,
        "rack weight": all_of(holds(not system.rack_scale), unit.weight * one_more > weight),
    }
    packed_by = s.outcome(
        "packed_by", "What fills a rack", cases, "rack space", "The limit that keeps one more server out."
    )
    compute = s.line(
        "compute_racks", "Racks with GPU servers", u.RACKS, ceil(hardware.units / per_rack), "Servers are whole."
    )
    fullest = smallest(per_rack, hardware.units)
    rack_power = s.line(
        "rack_power", "Servers' power in the fullest rack", u.KW, fullest * load.unit_power,
        "Support gear may fill the rest.",
    )
    own_frame = 0 if system.rack_scale else frame
    rack_weight = s.line(
        "rack_weight", "Weight of the fullest rack", u.KG,
        fullest * unit_weight + own_frame,
        "Its servers and its frame.",
    )
    server_fits = s.check(
        "rack_power_enough", "A rack's power takes its servers", rack_power <= power,
        "Needs {0} a rack and the room gives {1}. Bring more power to each rack, or pick a smaller system.",
        rack_power, power, fix=power,
    )
    if not system.rack_scale:
        s.check(
            "rack_takes_servers", "A rack's height and load take its servers",
            all_of(fullest * unit.height <= height, fullest * unit.weight <= weight),
            "{0} of these servers do not fit a rack of {1} that carries {2}. Use fewer, or larger racks.",
            per_rack, height, weight, fix=height,
        )

    sizes = {gear.name: _size(gear, density) for gear in load.gear}
    bay = Size(
        *(
            detail.line(
                f"bay_{part}", f"A bay: {part}", unit_of,
                largest(*(when(g.count > 0, getattr(sizes[g.name], part), 0) for g in load.gear)),
                "That of the largest support device.",
            )
            for part, unit_of in (("power", u.KW), ("height", u.RACK_UNITS), ("weight", u.KG))
        )
    )
    per_bay: dict[str, Line] = {
        g.name: detail.line(
            f"{g.name}_per_bay", f"{g.title} in a bay", u.COUNT,
            largest(smallest(bay.holds(sizes[g.name]), g.count), 1),
            "Small devices share a bay.",
        )
        for g in load.gear
    }
    bays = detail.line(
        "bays", "Bays needed", _BAYS, total(ceil(g.count / per_bay[g.name]) for g in load.gear), "For all support gear."
    )

    def bays_beside(name: str, label: str, servers: Expr) -> Line:
        return detail.line(
            name, label, _BAYS,
            0 if system.rack_scale else rack.less(servers, unit).holds(bay),
            "In the room that the servers leave.",
        )

    in_full = bays_beside("bays_in_full_rack", "Bays in a full rack", per_rack)
    in_last = bays_beside("bays_in_last_rack", "Bays in the last rack", hardware.units - (compute - 1) * per_rack)
    air = detail.input(
        "support_rack_power", "Power of a support rack, at most", u.KW, 30,
        "Support gear is cooled by air, even in a liquid-cooled room.",
        positive=True, source=reported("Industry figure for contained air", "2026-12"),
    )
    in_support = detail.line(
        "bays_in_support_rack", "Bays in a support rack", _BAYS,
        largest(Size(smallest(power, air), height, weight).holds(bay), 1),
        "A rack with no GPU servers.",
    )
    s.check(
        "support_gear_fits", "A rack takes the largest support device", rack.holds(bay) >= 1,
        "A switch or a storage block is more than a rack of {0} and {1} takes. Pick a smaller one.",
        power, height, fix=power,
    )
    support = s.line(
        "support_racks", "Racks for support gear alone", u.RACKS,
        ceil(largest(bays - (compute - 1) * in_full - in_last, 0) / in_support),
        "For what does not fit beside the servers.",
    )
    racks = s.line("racks", "Racks", u.RACKS, compute + support, "Support gear included.")
    return Racks(
        power, height, unit_height, per_rack, packed_by, compute, racks, rack_power, rack_weight, server_fits, per_bay,
        in_full, in_last, in_support,
    )


def _size(gear: Gear, density: Line) -> Size:
    height = known_or(gear.height, 0)
    return Size(
        known_or(gear.power, 0),
        height,
        height * density if gear.weight is None else known_or(gear.weight, height * density),
    )
