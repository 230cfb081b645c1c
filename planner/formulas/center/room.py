"""The room: its limits, feeds, cooling, floor, energy and carbon."""


from planner.catalog.site import Guideline
from planner.formulas.bundle import bundle
from planner.formulas.center.gear import AIR, LIQUID, REAR_DOOR, Load
from planner.formulas.center.racks import Racks
from planner.formulas.hardware import Hardware
from planner.formulas.model import holds
from planner.formulas.picker import Picker
from planner.sheet import (
    Check,
    Choice,
    Expr,
    Input,
    Line,
    Operand,
    Section,
    Severity,
    Source,
    all_of,
    any_of,
    ceil,
    constant,
    estimate,
    is_known,
    known_or,
    largest,
    sqrt,
    when,
)
from planner.sheet import units as u

_WATER_HEAT_CAPACITY = constant(
    4.181, u.Unit("kJ/(L·K)", 1e3 / u.LITRE.scale, u.ENERGY - u.LITRE.dimension - u.TEMPERATURE)
)
_FLOOR_LOAD = u.KG.per(u.SQUARE_METRE)
_RACK_COOLING = {
    AIR: "cooling-air-with-containment-or-in-row-units",
    REAR_DOOR: "cooling-rear-door-heat-exchanger",
    LIQUID: "cooling-direct-liquid-cold-plate",
}


@bundle
class Limit:
    """One of the room's or the budget's limits, with the check that tests it."""

    name: str
    use: Line
    limit: Input
    check: Check


@bundle
class Room:
    cooling: Choice
    cooling_suits: Check
    limits: tuple[Limit, ...]
    power_strips: Line
    energy: Line


def limit_check(
    s: Section, name: str, label: str, use: Line, limit: Input, message: str, *, needs: Expr | None = None
) -> Limit:
    """No limit passes. The check is untested while `needs`, the larger part of the use, is unknown."""
    within = use <= limit if needs is None else all_of(needs >= 0, use <= limit)
    condition = when(is_known(limit), within, holds(True))
    return Limit(name, use, limit, s.check(f"{name}_within_limit", label, condition, message, use, limit, fix=limit))


def _guideline(
    s: Section, picker: Picker, name: str, label: str, unit: u.Unit, guideline_id: str, help: str, minimum: float = 0
) -> Input:
    entry = picker.get(Guideline, guideline_id)
    between = (entry.low, entry.high) if entry.low and entry.high else None
    source = entry.source_of("typical")
    return s.input(
        name, label, unit, entry.typical, help, minimum=minimum, between=between,
        source=Source(f"{entry.name}: {source.name}", source.confidence, source.date),
    )


def room(s: Section, picker: Picker, hardware: Hardware, load: Load, racks: Racks) -> Room:
    given = s.under("The room")
    power_limit = given.input(
        "power_limit", "Power for IT", u.KW, None,
        "What the room can feed and cool, before PUE. Enter none for no limit.",
    )
    positions = given.input("rack_positions", "Rack positions", u.RACKS, None, "Enter none for no limit.")
    area_limit = given.input(
        "floor_area_limit", "Floor area", u.SQUARE_METRE, None, "White space, with aisles. Enter none for no limit."
    )
    cooling = given.choice(
        "cooling", "Cooling",
        {AIR: "room air", REAR_DOOR: "heat exchangers on the racks", LIQUID: "water for cold plates"},
        AIR, "What the room offers.",
    )
    power = limit_check(
        s.under("Power"), "power", "The room has the power", load.design, power_limit,
        "Needs {0} and the room gives {1}. Use fewer nodes, or bring in more power.",
        needs=load.servers,
    )
    space = limit_check(
        s.under("Racks"), "racks", "The room has the rack positions", racks.total, positions,
        "Needs {0} and the room has {1}. Use fewer nodes, or more power in each rack.",
    )
    strips = _feeds(s.under("Feeds"), hardware, racks)
    suits = _cooling(s.under("Cooling"), picker, hardware, load, racks, cooling)

    floor_s = s.under("Floor")
    each = _guideline(
        floor_s, picker, "area_per_rack", "Floor for each rack", u.SQUARE_METRE, "space-white-space-with-aisles",
        "With its aisles; plant rooms are extra.",
    )
    rating = _guideline(
        floor_s, picker, "floor_rating", "Floor rating", _FLOOR_LOAD, "floor-ordinary-data-hall-rating",
        "A structural engineer must confirm it.",
    )
    footprint = _guideline(
        floor_s, picker, "rack_footprint", "Footprint of a rack", u.SQUARE_METRE, "space-rack-footprint",
        "Without aisles.",
    )
    area = floor_s.line("floor_area", "Floor area needed", u.SQUARE_METRE, racks.total * each, "White space.")
    loading = floor_s.line(
        "floor_load", "Floor load under the fullest rack", _FLOOR_LOAD, racks.rack_weight / footprint,
        "On its own footprint.",
    )
    floor_s.check(
        "floor_carries", "The floor carries the racks", loading <= rating,
        "A rack puts {0} on a floor rated for {1}. Spread the load, and ask a structural engineer.",
        loading, rating, severity=Severity.WARNING, fix=rating,
    )
    floor_limit = limit_check(
        floor_s, "floor", "The room has the floor area", area, area_limit,
        "Needs {0} and the room has {1}. Use fewer nodes, or denser racks.",
    )

    s = s.under("Energy")
    pue = _guideline(
        s, picker, "pue", "PUE", u.RATIO, "pue-midsize-air-water-cooled-chiller",
        "Facility power over IT power. Large liquid-cooled sites reach about 1.13.",
        minimum=1,
    )
    intensity = _guideline(
        s, picker, "carbon_intensity", "Carbon in the grid's power", u.GRAM.per(u.KWH), "grid-carbon-united-states",
        "The catalog's facility figures list other grids.",
    )
    s.line("facility_power", "Facility design load", u.KW, load.design * pue, "With cooling and losses.")
    energy = s.line(
        "energy", "Energy in a year", u.MWH, load.typical * pue * constant(1, u.YEAR), "The typical load, all year."
    )
    s.line("carbon", "Carbon in a year", u.TONNE, energy * intensity, "From electricity alone.")
    return Room(cooling, suits, (power, space, floor_limit), strips, energy)


def _feeds(s: Section, hardware: Hardware, racks: Racks) -> Line:
    volts = s.input("feed_volts", "Voltage of a feed", u.Unit("V"), 415, "Three-phase, line to line.", positive=True)
    amps = s.input("feed_amps", "Current of a feed", u.Unit("A"), 60, "The breaker's rating.", positive=True)
    share = s.input(
        "feed_derating", "Continuous share of the rating", u.FRACTION, 0.8,
        "80% in North America; IEC circuits are usually used in full.",
        positive=True, maximum=1, source=estimate("North American practice"),
    )
    redundancy = s.choice(
        "redundancy", "Redundancy", ("A+B", "none"), "A+B",
        "A and B feeds add redundancy, not capacity: either side carries the whole rack.",
    )
    capacity = s.line(
        "feed_power", "Power of a feed", u.KW,
        sqrt(3) * volts * amps * share * constant(1, u.WATT),
        "At a power factor of one.",
    )
    # Support gear may fill a server rack up to the room's limit, so the feeds must carry that.
    rack_load = racks.rack_power if hardware.system.rack_scale else racks.power_limit
    side = s.line(
        "feeds_per_side", "Feeds that carry a rack", u.COUNT,
        largest(ceil(known_or(rack_load, racks.power_limit) / capacity), 1),
        "On one side.",
    )
    sides = when(redundancy.is_("A+B"), 2, 1)
    feeds = s.line(
        "feeds", "Feeds", u.COUNT,
        sides * (racks.compute * side + (racks.total - racks.compute) * (1 if hardware.system.rack_scale else side)),
        "For all racks, on all sides.",
    )
    s.check(
        "survives_feed_loss", "The racks hold with one feed lost", redundancy.is_("A+B"),
        "With no redundancy, a lost feed stops its rack. Use A and B feeds.",
        severity=Severity.NOTE, fix=redundancy,
    )
    own_shelves = sides * racks.compute * side if hardware.system.rack_scale else 0
    return s.line(
        "power_strips", "Power strips", u.COUNT, feeds - own_shelves,
        "One for each feed. Rack-scale systems bring their own power shelves.",
    )


def _cooling(s: Section, picker: Picker, hardware: Hardware, load: Load, racks: Racks, cooling: Choice) -> Check:
    suits = s.check(
        "cooling_suits", "The room's cooling suits the system",
        any_of(holds(hardware.system.cooling == AIR), cooling.is_(LIQUID)),
        "This system needs liquid cooling, and the room has {0}. Fit it, or pick an air-cooled system.",
        cooling, fix=cooling,
    )
    most: dict[str, Operand] = {}
    for kind, guideline_id in _RACK_COOLING.items():
        entry = picker.get(Guideline, guideline_id)
        most[kind] = s.input(
            f"{kind.replace('-', '_')}_rack_limit", f"Most that {kind} cooling takes from a rack", u.KW, entry.high,
            "The top of the usual range.",
            source=entry.source_of("high"),
        )
    limit = s.line(
        "cooling_rack_limit", "Most for this cooling", u.KW,
        cooling.select(most)
        if hardware.system.cooling == LIQUID
        else when(cooling.is_(REAR_DOOR), most[REAR_DOOR], most[AIR]),
        "Air-cooled servers gain nothing from water to the rack.",
    )
    s.check(
        "rack_can_be_cooled", "This cooling can take a rack's heat", racks.rack_power <= limit,
        "A rack makes {0}, and this kind of cooling usually takes at most {1}. Lower the power of a rack, "
        "or use stronger cooling.",
        racks.rack_power, limit, severity=Severity.WARNING, fix=cooling,
    )
    door = s.input(
        "rear_door_share", "Heat that rear doors catch", u.FRACTION, 0.9,
        "Of what the racks blow out.",
        maximum=1, source=estimate(),
    )
    rise = s.input("water_rise", "Temperature rise of the water", u.KELVIN, 10, "From supply to return.", positive=True)
    water = s.line(
        "heat_to_water", "Heat to water", u.KW,
        load.to_liquid + when(cooling.is_(REAR_DOOR), (load.design - load.to_liquid) * door, 0),
        "At the design load.",
    )
    s.line("heat_to_air", "Heat to air", u.KW, load.design - water, "Liquid-cooled racks still heat the room.")
    s.line(
        "water_flow", "Water flow", u.LITRE.per(u.MINUTE),
        water / (_WATER_HEAT_CAPACITY * rise),
        "At that temperature rise.",
    )
    return suits
