"""The power, heat and energy of the whole site. A later year is year 1 plus the changes since."""

from collections.abc import Callable, Sequence

from planner.formulas.calendar import Calendar
from planner.formulas.gear import Gear
from planner.formulas.group.load import GroupLoad
from planner.formulas.group.service import change_since_first_year, in_service
from planner.formulas.limits import Limit, limit_check
from planner.formulas.line_group import line_group
from planner.formulas.site.room import REAR_DOOR, Room
from planner.formulas.site.shared_gear import SharedGear
from planner.sheet import (
    ByYear,
    Check,
    Expr,
    Line,
    Section,
    Topic,
    any_of,
    constant,
    estimate,
    is_known,
    known_or,
    largest,
    negate,
    total,
    when,
)
from planner.sheet import units as u

_CATEGORIES = ("network", "storage", "management", "cooling")
_WATER_HEAT_CAPACITY = constant(
    4.181, u.Unit("kJ/(L·K)", 1e3 / u.LITRE.scale, u.ENERGY - u.LITRE.dimension - u.TEMPERATURE)
)


@line_group
class SiteLoad:
    design: Line
    energy: Line
    """`design` and `energy` are those of year 1."""
    design_by_year: ByYear
    energy_by_year: ByYear
    heat_to_water: ByYear
    shared_by_year: ByYear
    peak_year: Line
    limit: Limit
    all_known: Check


def site_load(s: Section, calendar: Calendar, room: Room, groups: Sequence[GroupLoad], shared: SharedGear) -> SiteLoad:
    s, shared_gear = s.under("Power"), [device.gear for device in shared.devices]

    def drawn(gear: Sequence[Gear], category: str) -> Expr:
        return total(g.count * known_or(g.power, 0) for g in gear if g.category == category)

    def category_line(category: str) -> Line:
        own = [load for load in groups if any(g.category == category for g in load.gear)]
        return s.line(
            f"{category}_power", f"Design load of {category} gear", u.KW,
            in_service(own, 1, lambda load: drawn(load.gear, category)) + drawn(shared_gear, category),
            "In year 1, at the design load, optics included.",
        )

    def shared_row(name: str, label: str, each: Callable[[Gear], Expr]) -> ByYear:
        return s.under("Shared gear by year", Topic.FLEET).by_year(
            name, label, u.KW, calendar.from_start,
            lambda year: total(device.counts[year] * known_or(each(device.gear), 0) for device in shared.devices),
            "Of the storage, networks and management servers in place.",
            settable=False,
        )

    shared_power = s.line(
        "shared_power", "Design load of the shared gear", u.KW,
        total(map(category_line, _CATEGORIES)) - in_service(groups, 1, lambda load: load.gear_power),
        "In year 1: the support gear, less the compute switches and coolant units that belong to groups.",
    )
    design = s.line(
        "it_power", "IT design load", u.KW, in_service(groups, 1, lambda load: load.design) + shared_power,
        "Servers and support gear in year 1. Circuits and cooling are sized on this.",
    )
    typical = s.line(
        "typical_power", "Typical IT load", u.KW,
        in_service(groups, 1, lambda load: load.typical)
        + total(g.count * known_or(g.typical_power, 0) for g in shared_gear),
        "In year 1. Energy is reckoned on this.",
    )
    all_known = _check_known(s, groups, shared_gear)

    used = s.under("Energy")
    used.line(
        "facility_power", "Facility design load", u.KW, design * room.hosting.pue,
        "With cooling and losses at their yearly mean, in year 1.",
    )
    energy = used.line("energy", "Energy in a year", u.MWH, room.energy(typical), "The typical load, all of year 1.")
    used.line(
        "carbon", "Carbon in a year", u.TONNE, energy * room.carbon_intensity,
        "The carbon dioxide from making the electricity, and nothing else.",
    )

    most = shared_row("shared_power", "Design load of the shared gear", lambda gear: gear.power)
    usual = shared_row("shared_typical_power", "Typical load of the shared gear", lambda gear: gear.typical_power)

    def design_in(year: int) -> Expr:
        change = change_since_first_year(groups, year, lambda load: load.design) + most[year] - most[1]
        return design if year == 1 else largest(design + change, 0)

    def energy_in(year: int) -> Expr:
        change = change_since_first_year(groups, year, lambda load: load.energy) + room.energy(usual[year] - usual[1])
        return energy if year == 1 else largest(energy + change, 0)

    yearly, since = s.under("The site by year", Topic.FLEET), "That of year 1, plus what has come and gone since."
    design_by_year = yearly.by_year("it_power", "IT design load", u.KW, calendar.years, design_in, since)
    energy_by_year = yearly.by_year("energy", "Energy used", u.MWH, calendar.years, energy_in, since)
    to_water = _heat(s.under("Cooling"), room, design, design_by_year, groups)
    peak, peak_year = calendar.peak(s, "it_power", "IT design load", design_by_year)
    limit = limit_check(
        s, "power", "The room has the power", peak, room.power_limit,
        "Needs {0} in {2} and the room gives {1}.",
        peak_year, needs=total(when(load.group.span.in_plan, load.servers, 0) for load in groups),
        binds=room.hosting.in_own_room, advice="Use fewer nodes, or bring in more power.",
    )
    return SiteLoad(design, energy, design_by_year, energy_by_year, to_water, most, peak_year, limit, all_known)


def _check_known(s: Section, groups: Sequence[GroupLoad], shared: Sequence[Gear]) -> Check:
    def has_figures(gear: Gear) -> Expr:
        return any_of(gear.count <= 0, is_known(gear.power * gear.height))

    known = {}
    for place, load in enumerate(groups, 1):
        whose = f" of group {place} ({load.group.title})" if len(groups) > 1 else ""
        known[f"Servers{whose}"] = any_of(negate(load.group.span.in_plan), is_known(load.servers))
        known |= {gear.title + whose: has_figures(gear) for gear in load.gear}
    return s.check_each(
        "gear_known", "Every device's power and height are known", known | {g.title: has_figures(g) for g in shared},
        "The power or height of these is unknown, and counted as nothing: {failing}.",
        advice="Enter them.",
    )


def _heat(s: Section, room: Room, design: Line, by_year: ByYear, groups: Sequence[GroupLoad]) -> ByYear:
    door = s.input(
        "rear_door_share", "Heat that rear doors catch", u.FRACTION, 0.9,
        "The share of the racks' hot air that rear-door heat exchangers cool.",
        maximum=1, source=estimate(),
    )
    rise = s.input(
        "water_rise", "Temperature rise of the water", u.KELVIN, 10,
        "How much warmer the cooling water returns than it is supplied.", positive=True,
    )

    def caught(load: Expr, to_liquid: Expr) -> Expr:
        return to_liquid + when(room.cooling.is_(REAR_DOOR), (load - to_liquid) * door, 0)

    water = s.line(
        "heat_to_water", "Heat to water", u.KW, caught(design, in_service(groups, 1, lambda load: load.to_liquid)),
        "At the design load of year 1.",
    )
    s.line("heat_to_air", "Heat to air", u.KW, design - water, "Liquid-cooled racks still heat the room.")
    s.line(
        "water_flow", "Water flow", u.LITRE.per(u.MINUTE),
        water / (_WATER_HEAT_CAPACITY * rise),
        "The flow that carries the heat to water, at the temperature rise entered.",
    )

    def water_in(year: int) -> Expr:
        more = caught(by_year[year] - by_year[1], change_since_first_year(groups, year, lambda load: load.to_liquid))
        return water if year == 1 else largest(water + more, 0)

    return s.by_year(
        "heat_to_water", "Heat to water", u.KW, by_year.years, water_in,
        "That of year 1, plus what has come and gone since.",
    )
