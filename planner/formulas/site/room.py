"""The room as the planner describes it: its limits, racks, feeds, cooling and floor."""

from planner.catalog.site import Guideline
from planner.formulas.gear import Size
from planner.formulas.guidelines import guideline_input
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.formulas.site.hosting import Hosting, hosting
from planner.sheet import Choice, Expr, Input, Line, Section, Severity, all_of, constant, estimate, reported, sqrt, when
from planner.sheet import units as u

AIR, REAR_DOOR, LIQUID = "air", "rear-door", "liquid"
FLOOR_LOAD = u.KG.per(u.SQUARE_METRE)
PACKING = "Packing of support gear"
_RACK_COOLING = {
    AIR: "cooling-air-with-containment-or-in-row-units",
    REAR_DOOR: "cooling-rear-door-heat-exchanger",
    LIQUID: "cooling-direct-liquid-cold-plate",
}


@line_group
class Rack:
    """One rack position."""

    power: Input
    height: Input
    weight: Input
    frame: Input
    gear_density: Input
    support_power: Input

    @property
    def size(self) -> Size:
        return Size(self.power, self.height, self.weight)


@line_group
class Feeds:
    capacity: Line
    sides: Expr


@line_group
class Floor:
    per_rack: Input
    rating: Input
    footprint: Input


@line_group
class Room:
    power_limit: Input
    positions: Input
    area_limit: Input
    cooling: Choice
    cooling_limits: dict[str, Input]
    """The most heat that each kind of cooling takes from a rack."""
    rack: Rack
    feeds: Feeds
    floor: Floor
    hosting: Hosting
    carbon_intensity: Input

    def is_fitted_for(self, cooling: str) -> Expr:
        """A hall or a new building comes ready, so only an own room is fitted out."""
        return all_of(self.hosting.in_own_room, self.cooling.is_(cooling))

    def energy(self, it_power: Expr) -> Expr:
        """Drawn from the grid in a year."""
        return it_power * self.hosting.pue * constant(1, u.YEAR)


def room(s: Section, picker: Picker) -> Room:
    given = s.under("The room")
    power_limit = given.input(
        "power_limit", "Room power for IT", u.KW, None,
        "What the room can feed and cool, before PUE. Enter none for no limit.",
    )
    positions = given.input(
        "rack_positions", "Rack positions in the room", u.RACKS, None,
        "The places free for racks. Enter none for no limit.",
    )
    area_limit = given.input(
        "floor_area_limit", "Floor area of the room", u.SQUARE_METRE, None,
        "White space, with aisles. Enter none for no limit.",
    )
    cooling = given.choice(
        "cooling", "Cooling in the room",
        {AIR: "room air", REAR_DOOR: "heat exchangers on the racks", LIQUID: "water for cold plates"},
        AIR, "The kind of cooling that the room offers.",
    )
    rack, feeds = _rack(given), _feeds(s.under("Feeds"))
    cooling_limits = {}
    for kind, guideline_id in _RACK_COOLING.items():
        entry = picker.get(Guideline, guideline_id)
        cooling_limits[kind] = s.under("Cooling").input(
            f"{kind.replace('-', '_')}_rack_limit", f"Most that {kind} cooling takes from a rack", u.KW, entry.high,
            "The top of the usual range.",
            source=entry.source_of("high"),
        )
    floor = _floor(s.under("Floor"), picker)
    place = hosting(s, picker)
    intensity = guideline_input(
        s.under("Energy"), picker, "carbon_intensity", "Carbon in the grid's power", u.GRAM.per(u.KWH),
        "grid-carbon-united-states", "The catalog's facility figures list other grids.",
    )
    return Room(power_limit, positions, area_limit, cooling, cooling_limits, rack, feeds, floor, place, intensity)


def _rack(s: Section) -> Rack:
    power = s.input(
        "rack_power_limit", "Power limit of a rack", u.KW, 25,
        "What the room can feed and cool at one rack position. In a hall or a new building, racks are packed to it.",
        positive=True,
    )
    height = s.input(
        "rack_height", "Height of a rack", u.RACK_UNITS, 48,
        "The usable rack units (U) of one rack.", minimum=1, maximum=100,
    )
    weight = s.input(
        "rack_weight_limit", "Weight limit of a rack", u.KG, 1000,
        "The equipment that one rack may carry. Rack-scale systems bring their own.",
        positive=True, source=estimate(),
    )
    s = s.under(PACKING)
    density = s.input(
        "weight_per_unit_height", "Weight of a rack unit of gear", u.KG, 20,
        "For devices whose weight is unknown.",
        source=estimate(),
    )
    frame = s.input(
        "empty_rack_weight", "Weight of an empty rack", u.KG, 150,
        "The weight of a rack's frame, with its power strips.", source=estimate(),
    )
    air = s.input(
        "support_rack_power", "Power of a support rack, at most", u.KW, 30,
        "Support gear is cooled by air, even in a liquid-cooled room.",
        positive=True, source=reported("Industry figure for contained air", "2026-12"),
    )
    return Rack(power, height, weight, frame, density, air)


def _feeds(s: Section) -> Feeds:
    volts = s.input(
        "feed_volts", "Voltage of a feed", u.Unit("V"), 415,
        "The three-phase voltage to a rack, line to line.", positive=True,
    )
    amps = s.input(
        "feed_amps", "Current of a feed", u.Unit("A"), 60,
        "The rating of the breaker on one feed to a rack.", positive=True,
    )
    share = s.input(
        "feed_derating", "Continuous share of a feed's rating", u.FRACTION, 0.8,
        "80% in North America; IEC circuits are usually used in full.",
        positive=True, maximum=1, source=estimate("North American practice"),
    )
    redundancy = s.choice(
        "redundancy", "Redundancy of rack feeds", ("A+B", "none"), "A+B",
        "A and B feeds add redundancy, not capacity: either side carries the whole rack.",
    )
    capacity = s.line(
        "feed_power", "Power of a feed", u.KW,
        sqrt(3) * volts * amps * share * constant(1, u.WATT),
        "What one three-phase feed carries continuously, at a power factor of one.",
    )
    s.check(
        "survives_feed_loss", "The racks hold with one feed lost", redundancy.is_("A+B"),
        "With no redundancy, a lost feed stops its rack.",
        severity=Severity.NOTE, fix=redundancy, advice="Use A and B feeds.",
    )
    return Feeds(capacity, when(redundancy.is_("A+B"), 2, 1))


def _floor(s: Section, picker: Picker) -> Floor:
    per_rack = guideline_input(
        s, picker, "area_per_rack", "Floor for each rack", u.SQUARE_METRE, "space-white-space-with-aisles",
        "With its aisles; plant rooms are extra.",
    )
    rating = guideline_input(
        s, picker, "floor_rating", "Floor rating", FLOOR_LOAD, "floor-ordinary-data-hall-rating",
        "The load that the floor may carry. A structural engineer must confirm it.",
    )
    footprint = guideline_input(
        s, picker, "rack_footprint", "Footprint of a rack", u.SQUARE_METRE, "space-rack-footprint",
        "The floor that one rack stands on, without aisles.",
    )
    return Floor(per_rack, rating, footprint)
