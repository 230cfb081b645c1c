"""The support gear around the GPU servers, and the power that all of it draws."""


from planner.formulas.bundle import bundle
from planner.formulas.center.fabric import Network
from planner.formulas.center.networks import Networks
from planner.formulas.center.storage import SharedStorage, StorageTier
from planner.formulas.hardware import Hardware
from planner.sheet import (
    Expr,
    Line,
    Scope,
    Section,
    any_of,
    ceil,
    estimate,
    is_known,
    known_or,
    largest,
    reported,
    smallest,
    total,
)
from planner.sheet import units as u

AIR, REAR_DOOR, LIQUID = "air", "rear-door", "liquid"
_TALLEST_ENCLOSURE = 4
_CDU = reported("In-rack coolant unit: vendor figure", "2026-10")


@bundle
class Gear:
    """`power`, `height` and `weight` are for one, and may be unknown."""

    name: str
    title: str
    category: str
    count: Line
    power: Expr
    typical_power: Expr
    height: Expr
    weight: Expr | None = None


@bundle
class Load:
    gear: tuple[Gear, ...]
    unit_power: Line
    servers: Line
    by_category: dict[str, Line]
    design: Line
    typical: Line
    to_liquid: Line
    coolant_units: Line


def it_load(s: Section, hardware: Hardware, networks: Networks, storage: SharedStorage) -> Load:
    system, flash, detail = hardware.system, hardware.flash, s.under("Support gear")
    s = s.under("Power")
    nameplate = s.fact(
        "unit_max_power", "Design power of a server or rack", u.KW, system.fact("max_kw"), "Circuits are sized on this."
    )
    usual = s.fact(
        "unit_typical_power", "Typical power of a server or rack", u.KW, system.fact("typical_kw"),
        "Energy is reckoned on this.",
    )
    drives = hardware.nodes_per_unit * flash.extra_drives * known_or(flash.drive_power, 0)
    unit_power = s.line("unit_power", "The same, with extra drives", u.KW, nameplate + drives, "At the design load.")
    servers = s.line("server_power", "GPU servers", u.KW, hardware.units * unit_power, "At the design load.")
    share = s.under("Cooling").fact(
        "liquid_share", "Servers' heat taken by liquid", u.FRACTION, system.fact("liquid_share"),
        "The rest still goes to the room's air.",
    )
    to_liquid = s.under("Cooling").line(
        "cold_plate_heat", "Heat to cold plates", u.KW, known_or(servers * share, 0), "At the design load."
    )

    gear = [_switches(detail, network) for network in networks.all]
    gear += [_enclosures(detail, tier) for tier in storage.tiers]
    power = detail.input(
        "management_server_power", "Management server: power", u.WATT, 800,
        "One login or head node.",
        source=estimate(), scope=Scope.DESIGN,
    )
    height = detail.input(
        "management_server_height", "Management server: height", u.RACK_UNITS, 1,
        "In a rack.",
        source=estimate(), scope=Scope.DESIGN,
    )
    gear.append(
        Gear("management", "Management servers", "management", networks.management_servers, power, power, height)
    )
    capacity = detail.input(
        "coolant_unit_capacity", "Coolant unit: capacity", u.KW, 250,
        "The heat that one unit moves.",
        positive=True, source=_CDU, scope=Scope.DESIGN,
    )
    power = detail.input(
        "coolant_unit_power", "Coolant unit: power", u.WATT, 3000, "Its pumps.", source=_CDU, scope=Scope.DESIGN
    )
    height = detail.input(
        "coolant_unit_height", "Coolant unit: height", u.RACK_UNITS, 4, "In a rack.", source=_CDU, scope=Scope.DESIGN
    )
    coolant_units = s.under("Cooling").line(
        "coolant_units", "Coolant units", u.COUNT, ceil(to_liquid / capacity), "With none spare."
    )
    gear.append(Gear("coolant", "Coolant units", "cooling", coolant_units, power, power, height))

    by_category: dict[str, Line] = {
        category: s.line(
            f"{category}_power", f"{category.capitalize()} gear", u.KW,
            total(g.count * known_or(g.power, 0) for g in gear if g.category == category),
            "At the design load, optics included.",
        )
        for category in dict.fromkeys(g.category for g in gear)
    }
    design = s.line(
        "it_power", "IT design load", u.KW,
        known_or(servers, 0) + total(by_category.values()),
        "Servers and support gear. Circuits and cooling are sized on this.",
    )
    support = total(g.count * known_or(g.typical_power, 0) for g in gear)
    typical = s.line(
        "typical_power", "Typical IT load", u.KW,
        hardware.units * known_or(known_or(usual, nameplate) + drives, 0) + support,
        "Energy is reckoned on this.",
    )
    known = {"GPU servers": is_known(servers)} | {
        g.title: any_of(g.count <= 0, is_known(g.power * g.height)) for g in gear
    }
    s.check_each(
        "gear_known", "Every device's power and height are known", known,
        "The power or height of these is unknown, and counted as nothing: {failing}. Enter them.",
    )
    return Load(tuple(gear), unit_power, servers, by_category, design, typical, to_liquid, coolant_units)


def _enclosures(s: Section, tier: StorageTier) -> Gear:
    """A tall building block is several enclosures, which may go into different racks."""
    pieces = largest(ceil(known_or(tier.height, 0) / _TALLEST_ENCLOSURE), 1)
    count = s.line(
        f"{tier.name}_enclosures", f"{tier.title}: enclosures", u.COUNT, tier.devices * pieces,
        "Of at most four rack units each.",
    )
    return Gear(
        f"{tier.name}_storage", tier.title, "storage", count, tier.power / pieces, tier.power / pieces,
        tier.height / pieces,
    )


def _switches(s: Section, network: Network) -> Gear:
    entry, name, title = network.switch.entry, network.name, network.title
    most = s.fact(
        f"{name}_switch_max_power", f"{title} switch: most power", u.WATT, entry.fact("max_w"),
        "With every cage holding optics.",
    )
    bare = s.fact(
        f"{name}_switch_bare_power", f"{title} switch: power without optics", u.WATT, entry.fact("typical_w"),
        "Optics often double it.",
    )
    optic = s.fact(
        f"{name}_optic_power", f"{title} transceiver: power", u.WATT, network.switch.optic.fact("power_w"),
        "At one end.",
    )
    height = s.fact(
        f"{name}_switch_height", f"{title} switch: height", u.RACK_UNITS, entry.fact("height_u"), "In a rack."
    )
    weight = s.fact(
        f"{name}_switch_weight", f"{title} switch: weight", u.KG, entry.fact("weight_kg"), "Without cables."
    )
    typical = s.line(
        f"{name}_switch_power", f"{title} switch: typical power", u.WATT,
        bare + optic * network.switch.radix / network.switch.optic_links if name != "out_of_band" else bare,
        "With its optics; the out-of-band network is copper.",
    )
    design = known_or(most, typical)
    return Gear(
        f"{name}_switches", f"{title} switches", "network", network.switches, design,
        smallest(known_or(typical, design), design), height, weight,
    )
