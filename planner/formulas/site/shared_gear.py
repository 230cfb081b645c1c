"""Shared gear over the years: what is there already, and what is bought as the fleet grows and the gear wears out."""

from collections.abc import Callable
from dataclasses import replace

from planner.formulas.calendar import Calendar
from planner.formulas.gear import Gear
from planner.formulas.line_group import line_group
from planner.formulas.site.in_service import InService
from planner.formulas.site.metadata import check_metadata
from planner.formulas.site.networks import Networks
from planner.formulas.site.quoted_gear import QuotedGear
from planner.formulas.site.storage import SharedStorage
from planner.formulas.site.storage_tiers import StorageTier
from planner.formulas.switches import switch_gear
from planner.sheet import (
    ByYear,
    Expr,
    Line,
    Operand,
    Scope,
    Section,
    Topic,
    ceil,
    constant,
    estimate,
    floor,
    is_known,
    known_or,
    largest,
    total,
    when,
)
from planner.sheet import units as u
from planner.sheet.restating import restate

_TALLEST_ENCLOSURE = 4
_HOTTEST_ENCLOSURE = constant(3, u.KW)


@line_group
class Stock:
    held: ByYear
    """Year 0 holds what is there already."""
    bought: ByYear
    """By the year in which it is paid for, which is the one before it is needed."""


@line_group
class SharedDevice:
    gear: Gear
    """Its count is that of year 1."""
    counts: dict[int, Expr]


@line_group
class SharedGear:
    stocks: dict[str, Stock]
    """By the name of the item on the bill."""
    devices: tuple[SharedDevice, ...]
    any_bought: ByYear
    fast_storage_owned: Line
    assumed_fast_blocks: Expr
    assumed_fast_capacity: Line


def stock(
    s: Section, calendar: Calendar, name: str, label: str, unit: u.Unit, need: Callable[[int], Operand]
) -> Stock:
    """`need(0)` is what is there already, which is taken to last as long as new gear."""
    s, lasts = s.under("Shared gear by year", Topic.FLEET), calendar.gear_lasts
    held = s.row(
        f"{name}_held", f"{label}: in place", unit,
        "What is needed, or what is left from earlier years if that is more. Year 0 has what is there already.",
    )
    bought = s.row(
        f"{name}_bought", f"{label}: bought", unit, "What the next year needs beyond what will still be in place."
    )
    s.add_year(held, 0, need(0), settable=False)
    for year in calendar.years:
        left = total([held[0] * lasts[year], *(bought[paid] * lasts[year - paid] for paid in range(year - 1))])
        s.add_year(held, year, largest(need(year), left), settable=False)
        s.add_year(bought, year - 1, held[year] - left, settable=False)
    return Stock(held, bought)


def shared_gear(
    s: Section, calendar: Calendar, fleet: InService, networks: Networks, storage: SharedStorage
) -> SharedGear:
    optical = (networks.storage, networks.front_end)
    needs: dict[str, tuple[str, tuple[Line, ...]]] = {
        "management": ("Management servers", (networks.management_servers,)),
        **{f"{n.name}_switches": (f"{n.title} switches", (n.switches,)) for n in networks.all},
        **{f"{n.name}_transceivers": (f"{n.title} transceivers", (n.transceivers,)) for n in optical},
        "fibres": ("Fibre cables of the shared networks", tuple(n.links for n in optical)),
        "patch_cables": ("Out-of-band cables", (networks.out_of_band.links,)),
        **{f"{tier.name}_storage": (f"{tier.title} blocks", (tier.blocks,)) for tier in storage.tiers},
        **{gear.name: (gear.title, (gear.units,)) for gear in storage.quoted},
    }
    metadata = storage.needs.metadata
    wanted = [metadata, *(line for _, lines in needs.values() for line in lines)]
    restated = restate(
        s.under("Shared gear needed by year", Topic.FLEET), wanted, fleet.changing, calendar.from_start
    ) if fleet.changing else {}

    def needed(line: Line, year: int) -> Expr:
        if line not in restated or year == 1:
            return line
        # An override is for the fleet of year 1, so later years add their growth to it.
        return largest(line + restated[line][year] - restated[line][1], 0) if year else restated[line][0]

    yearly = [needed(metadata, year) for year in calendar.years] if metadata in restated else [metadata]
    check_metadata(s.beside("storage"), largest(*yearly), storage.metadata_offered)
    fast = storage.tiers[0]
    owned = {tier.name: _capacity_owned(s, tier, tier is fast) for tier in storage.tiers}
    entered = {f"{tier.name}_storage": _blocks_owned(tier, owned[tier.name], tier is fast) for tier in storage.tiers}

    def stock_of(name: str, label: str, lines: tuple[Line, ...]) -> Stock:
        def need(year: int) -> Expr:
            amount = fleet.any_group[year] * total(needed(line, year) for line in lines)
            return known_or(entered[name], amount) if name in entered and not year else amount

        return stock(s, calendar, name, label, u.COUNT, need)

    stocks = {name: stock_of(name, label, lines) for name, (label, lines) in needs.items()}
    any_bought = s.under("Shared gear by year", Topic.FLEET).by_year(
        "shared_gear_bought", "Any shared gear is bought", u.COUNT, calendar.buying_years,
        lambda year: when(total(each.bought[year] for each in stocks.values()) > 0, 1, 0),
        "1 if so. Racks and fit-out for shared gear are bought only with it.",
        settable=False,
    )
    assumed = when(is_known(owned[fast.name]), 0, stocks[f"{fast.name}_storage"].held[0])
    assumed_capacity = s.beside("storage").under("Storage that you have", Topic.FLEET).line(
        "fast_assumed", f"{fast.title}: capacity assumed to be in place", u.TB, assumed * fast.block_capacity,
        "What the owned groups alone would need. None once you enter what you have.",
        settable=False,
    )
    s = s.under("Support gear")
    devices = [_held(switch_gear(s, network), stocks[f"{network.name}_switches"]) for network in networks.all]
    devices += [_enclosures(s, tier, stocks[f"{tier.name}_storage"], fleet.any_group) for tier in storage.tiers]
    devices += [_quoted_enclosures(s, gear, stocks[gear.name]) for gear in storage.quoted]
    devices.append(_held(_management_server(s, networks.management_servers), stocks["management"]))
    return SharedGear(stocks, tuple(devices), any_bought, owned[fast.name], assumed, assumed_capacity)


def _capacity_owned(s: Section, tier: StorageTier, sized_on_speed: bool) -> Line:
    return s.beside("storage").under("Storage that you have", Topic.FLEET).input(
        f"{tier.name}_owned", f"{tier.title}: capacity that you have", u.TB, None,
        "Usable. Left unknown, you are taken to have what the owned groups alone would need."
        + " Only whole blocks of the chosen system count, since speed matters too." * sized_on_speed,
    )


def _blocks_owned(tier: StorageTier, capacity: Line, sized_on_speed: bool) -> Expr:
    if sized_on_speed:
        return floor(capacity / tier.block_capacity)
    return largest(tier.blocks - ceil(largest(tier.needed - capacity, 0) / tier.block_capacity), 0)


def _held(gear: Gear, held: Stock) -> SharedDevice:
    return SharedDevice(replace(gear, count=held.held[1]), dict(held.held.lines))


def _management_server(s: Section, count: Line) -> Gear:
    power = s.input(
        "management_server_power", "Management server: power", u.WATT, 800,
        "What one login or head node draws.",
        source=estimate(), scope=Scope.DESIGN,
    )
    height = s.input(
        "management_server_height", "Management server: height", u.RACK_UNITS, 1,
        "The rack units that one login or head node takes.",
        source=estimate(), scope=Scope.DESIGN,
    )
    return Gear("management", "Management servers", "management", count, power, power, height)


def _enclosures(s: Section, tier: StorageTier, blocks: Stock, in_use: ByYear) -> SharedDevice:
    """A tall building block is several enclosures, which may go into different racks."""
    pieces = largest(ceil(known_or(tier.height, 0) / _TALLEST_ENCLOSURE), 1)

    def enclosures(year: int) -> Expr:
        held = blocks.held[year]
        # The slower tiers do not grow with the fleet, and tape has fewer devices than blocks.
        return (held if tier.devices is tier.blocks else when(held + in_use[year] > 0, tier.devices, 0)) * pieces

    count = s.line(
        f"{tier.name}_enclosures", f"{tier.title}: enclosures", u.COUNT, enclosures(1),
        "Of at most four rack units each.",
    )
    power = tier.power / pieces
    gear = Gear(f"{tier.name}_storage", tier.title, "storage", count, power, power, tier.height / pieces)
    return SharedDevice(gear, {year: enclosures(year) for year in blocks.held.years})


def _quoted_enclosures(s: Section, quoted: QuotedGear, units: Stock) -> SharedDevice:
    """A quote gives the totals of what may be several racks of enclosures."""
    each = quoted.each
    pieces = s.line(
        f"{quoted.name}_pieces", f"{quoted.title}: enclosures in a unit", u.COUNT,
        ceil(largest(known_or(each.height, 0) / _TALLEST_ENCLOSURE, known_or(each.power, 0) / _HOTTEST_ENCLOSURE, 1)),
        "Of at most four rack units and 3 kW each.",
    )
    counts: dict[int, Expr] = {year: held * pieces for year, held in units.held.lines.items()}
    power = each.power / pieces
    gear = Gear(quoted.name, quoted.title, "storage", counts[1], power, power, each.height / pieces)
    return SharedDevice(gear, counts)
