"""The load on each kind of plant in the worst year, on the hottest day."""

from collections.abc import Sequence

from planner.formulas.calendar import Calendar
from planner.formulas.line_group import line_group
from planner.formulas.plant.redundancy import COOLING_SCHEMES, POWER_SCHEMES, Scheme, scheme
from planner.formulas.plant.units import HEADING, PlantUnits, plant_units, rating
from planner.formulas.site.load import SiteLoad
from planner.formulas.site.room import Room
from planner.sheet import Expr, Input, Line, Section, Severity, estimate, largest
from planner.sheet import units as u

KVA = u.Unit("kVA", u.KW.scale, u.KW.dimension)
_CUBIC_METRE = u.Unit("m³", 1, u.LITRE.dimension)
_UPS_SIZES = (50, 100, 150, 200, 300, 500, 1000, 1250)
_GENERATOR_SIZES = (500, 1000, 1500, 2000, 3000)
_TRANSFORMER_SIZES = (500, 750, 1000, 1500, 2000, 2500, 3150)
_CHILLER_SIZES = (100, 250, 500, 1000, 2000)
_HOTTEST_HOUR = 0.1
"""Added to the yearly PUE. Schneider's design 115 peaks at 1.16 against 1.1; room units at about 2 against 1.9."""


@line_group
class Plant:
    it_load: Line
    protected_share: Input
    design_pue: Line
    feed: Line
    water: Line
    transformers: PlantUnits
    generators: PlantUnits
    ups: PlantUnits
    liquid_chillers: PlantUnits
    air_chillers: PlantUnits

    @property
    def power(self) -> tuple[PlantUnits, ...]:
        return self.transformers, self.generators, self.ups

    @property
    def kinds(self) -> tuple[PlantUnits, ...]:
        return *self.power, self.liquid_chillers, self.air_chillers


def plant(s: Section, calendar: Calendar, room: Room, load: SiteLoad) -> Plant:
    s, hosting, it_load = s.under(HEADING), room.hosting, load.limit.use
    power, cooling = scheme(s, "power", POWER_SCHEMES), scheme(s, "cooling", COOLING_SCHEMES)
    protected = s.input(
        "protected_share", "Share of the load on UPS and generator", u.FRACTION, 1,
        "Campuses often protect only storage, networks and head nodes, and let batch nodes stop.",
        maximum=1,
    )
    design_pue = s.linked_input(
        "design_pue", "PUE in the hottest hour", u.RATIO, hosting.pue + _HOTTEST_HOUR,
        "The feed, transformers and generators are sized on this, and the energy bill on the yearly mean. "
        "The default is an estimate.",
        minimum=1,
    )
    s.check(
        "design_pue_holds", "The hottest hour's PUE is at least the year's", design_pue >= hosting.pue,
        "A PUE of {0} in the hottest hour is below the yearly mean of {1}, so the feed would be too small.",
        design_pue, hosting.pue, severity=Severity.WARNING, fix=design_pue, advice="Raise it.",
    )
    feed = s.line(
        "utility_feed", "Utility feed", u.KW, it_load * design_pue,
        "The worst year's design load with its cooling and losses, in the hottest hour.",
    )
    water = s.line(
        "water", "Water in a year", _CUBIC_METRE, largest(*load.energy_by_year) / hosting.pue * hosting.wue,
        "In the year that uses most energy. Evaporation follows the IT energy, not the facility's.",
    )

    def share(name: str, label: str, default: float, help: str) -> Input:
        return s.input(name, label, u.FRACTION, default, help, maximum=1, source=estimate())

    lost = share("ups_loss", "Power lost in the UPS", 0.04, "Of the load that it carries. It becomes heat.")
    charging = share("battery_charging", "Power to charge the batteries", 0.1, "Of the UPS's load, after an outage.")
    fans = share("fan_heat", "Heat from room fans", 0.05, "As a share of the heat that the fans move.")
    factor = s.input(
        "power_factor", "Power factor", u.RATIO, 0.95,
        "Real power over apparent power, which transformers are rated in.",
        positive=True, maximum=1, source=estimate(),
    )

    def power_units(
        name: str, count: str, title: str, needed: Expr, help: str, loading: float, sizes: Sequence[float], unit: u.Unit
    ) -> PlantUnits:
        line = s.line(f"{name}_load", f"{title}: load", unit, needed, help)
        rated = rating(s, name, title, power, line, loading, sizes, unit)
        return plant_units(s, name, count, title, power, rated, line, hosting.in_own_room)

    ups = power_units(
        "ups", "ups_units", "UPS", it_load * protected, "The protected part of the worst year's design load.",
        0.9, _UPS_SIZES, u.KW,
    )
    generators = power_units(
        "generator", "generators", "Generators", ups.load * (design_pue + charging),
        "The protected load, its cooling and losses in the hottest hour, and charging. Use a continuous rating.",
        1, _GENERATOR_SIZES, u.KW,
    )
    transformers = power_units(
        "transformer", "transformers", "Transformers", feed / factor, "The utility feed, as apparent power.",
        0.9, _TRANSFORMER_SIZES, KVA,
    )
    to_air = largest(*(load.design_by_year[year] - load.heat_to_water[year] for year in calendar.years), 0)
    liquid, air = _chillers(
        s, cooling, largest(*load.heat_to_water), (to_air + ups.load * lost) * (1 + fans), hosting.in_own_room
    )
    return Plant(it_load, protected, design_pue, feed, water, transformers, generators, ups, liquid, air)


def _chillers(
    s: Section, cooling: Scheme, to_water: Expr, to_air: Expr, in_own_room: Expr
) -> tuple[PlantUnits, PlantUnits]:
    """The two loops run at different temperatures, so each has its own units and spares."""
    liquid = s.line(
        "liquid_chiller_load", "Chillers for liquid: load", u.KW, to_water, "The heat to water, in its worst year."
    )
    air = s.line(
        "air_chiller_load", "Chillers for air: load", u.KW, to_air,
        "The heat to air in its worst year, with that of the UPS and the room's fans.",
    )
    rated = rating(s, "chiller", "Chillers", cooling, largest(liquid, air), 0.9, _CHILLER_SIZES, u.KW)

    def loop(name: str, load: Line) -> PlantUnits:
        stem = f"{name}_chiller"
        return plant_units(s, stem, f"{stem}s", f"Chillers for {name}", cooling, rated, load, in_own_room)

    return loop("liquid", liquid), loop("air", air)
