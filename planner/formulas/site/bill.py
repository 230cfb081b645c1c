"""Paying for shared gear. That of year 0 is on the first purchase's bill, and later years use the same prices."""

from collections.abc import Callable, Mapping, Sequence

from planner.catalog.entry import Priced
from planner.catalog.site import Price
from planner.formulas.budget.basis import Basis
from planner.formulas.budget.bill import Bill, Category, DatedItem, Item, all_by_name
from planner.formulas.calendar import Calendar
from planner.formulas.group.bill import Alongside, GroupBill
from planner.formulas.group.load import GroupLoad
from planner.formulas.group.racks import GroupRacks
from planner.formulas.group.service import in_service
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.formulas.serving.offload import Offload
from planner.formulas.site.load import SiteLoad
from planner.formulas.site.networks import Networks
from planner.formulas.site.racks import SiteRacks
from planner.formulas.site.room import Room
from planner.formulas.site.shared_gear import SharedGear, Stock, stock
from planner.formulas.site.storage import SharedStorage
from planner.sheet import (
    ByYear,
    Check,
    Expr,
    Fact,
    Line,
    Section,
    Topic,
    any_of,
    constant,
    estimate,
    is_known,
    known_or,
    largest,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

_PATCH_CABLE = Fact(15, estimate("Estimate for a copper patch cable", "2026-12"))


@line_group
class Housing:
    """The racks and the fit-out that shared gear needs."""

    racks: Stock
    power: Stock
    in_year_0: Alongside


@line_group
class SharedItem:
    item: Item
    bought: Mapping[int, Expr]
    """By the year in which it is paid for."""


@line_group
class BoughtItem:
    """Some of a bill's item, at the price of the year in which it is bought."""

    item: Item
    quantity: Expr
    price: Expr
    cost: Expr


@line_group
class SharedCapital:
    items: dict[str, Item]
    """By the name of their stock."""
    hardware: ByYear
    capital: ByYear
    later_priced: Check
    later_items: Callable[[int], list[BoughtItem]]
    """By the year in which they are paid for, from 1. With the extras, they add up to that year's capital."""
    first_items: Callable[[], list[BoughtItem]]
    """The shared part of the first purchase's bill, which is paid for in year 0."""
    assumed_storage_worth: Line


def shared_housing(
    s: Section,
    calendar: Calendar,
    gear: SharedGear,
    load: SiteLoad,
    racks: SiteRacks,
    group_loads: Sequence[GroupLoad],
    group_racks: Sequence[GroupRacks],
) -> Housing:
    def housed(
        name: str, label: str, unit: u.Unit, owned: ByYear, beyond_groups: dict[int, Expr]
    ) -> tuple[Stock, Expr]:
        kept = stock(
            s, calendar, name, label, unit,
            lambda year: gear.any_bought[year - 1] * largest(beyond_groups[year], 0) if year else owned[0],
        )
        # The site's total may be overridden to less than the groups' sum, and the bill then follows it down.
        return kept, kept.bought[0] + gear.any_bought[0] * smallest(beyond_groups[1], 0)

    cabinets, first_cabinets = housed(
        "shared_racks", "Racks for shared gear", u.RACKS, racks.shared_by_year,
        {y: racks.by_year[y] - in_service(group_racks, y, lambda each: each.total) for y in calendar.years},
    )
    power, first_power = housed(
        "shared_fit_out", "Fit-out for shared gear", u.KW, load.shared_by_year,
        {y: load.design_by_year[y] - in_service(group_loads, y, lambda each: each.design) for y in calendar.years},
    )
    return Housing(cabinets, power, Alongside(gear.stocks["fibres"].bought[0], first_cabinets, first_power))


def buy_shared_gear(
    bill: Bill,
    picker: Picker,
    gear: SharedGear,
    networks: Networks,
    storage: SharedStorage,
    services: Sequence[tuple[Section, Offload]],
) -> dict[str, SharedItem]:
    listed: dict[str, tuple[str, Category, Priced | Fact]] = {
        "management": ("Management servers", Category.SERVERS, picker.get(Price, "management-server"))
    }
    for network in networks.all:
        name, title, switch = network.name, network.title, network.switch
        listed[f"{name}_switches"] = (f"{title}: {switch.entry.name}", Category.NETWORKS, switch.entry)
        if network is not networks.out_of_band:
            listed[f"{name}_transceivers"] = (f"{title}: transceivers", Category.NETWORKS, switch.optic)
    listed["patch_cables"] = ("Out-of-band cables", Category.NETWORKS, _PATCH_CABLE)
    for tier in storage.tiers:
        listed[f"{tier.name}_storage"] = (f"{tier.title}: {tier.system.name}", Category.STORAGE, tier.system)
    items = {}
    for name, (label, category, price) in listed.items():
        bought = gear.stocks[name].bought
        items[name] = SharedItem(bill.buy(name, label, category, bought[0], price), bought.lines)
    buffers = storage.buffers.gear
    items[buffers.name] = _buy_quoted(
        bill, bill.s, buffers.name, buffers.title, gear.stocks[buffers.name].bought.lines, storage.buffers.price
    )
    for service, offload in services:
        tiers = gear.stocks["context_memory"].bought.lines
        items[service.key("context_memory")] = _buy_quoted(
            bill, service, "context_memory", "Context-memory tier",
            {year: when(offload.uses_context_memory, count, 0) for year, count in tiers.items()},
            offload.context_memory_price,
        )
    return items


def _buy_quoted(bill: Bill, s: Section, name: str, label: str, bought: Mapping[int, Expr], price: Line) -> SharedItem:
    s = s.under("Prices: storage", Topic.BUDGET)
    count = s.line(f"{name}_quantity", f"{label}: quantity", u.COUNT, bought[0], "None unless the design uses it.")
    return SharedItem(bill.add(s, name, Item(label, Category.STORAGE, count, price, price)), bought)


def shared_capital(
    s: Section,
    calendar: Calendar,
    basis: Basis,
    room: Room,
    gear: SharedGear,
    housing: Housing,
    shared: dict[str, SharedItem],
    own: Sequence[DatedItem],
    first: GroupBill,
) -> SharedCapital:
    """`own` are the planner's own items, which are neither added to nor renewed."""
    s, first_level = s.under("Capital by year", Topic.BUDGET), first.price_level
    assert first_level is not None
    items = {name: each.item for name, each in shared.items()}
    bought_once, own_later = [item for year, item in own if not year], [(year, item) for year, item in own if year]

    def housing_parts(fibres: Expr, racks: Expr, power: Expr) -> list[tuple[Item, Expr]]:
        fit_outs = [(item, room.is_fitted_for(kind) * power) for kind, item in first.fit_outs.items()]
        strips = racks * first.strips_per_support_rack
        return [(first.fibres, fibres), (first.racks, racks), (first.strips, strips), *fit_outs]

    def housing_of(year: int) -> list[tuple[Item, Expr]]:
        return housing_parts(*(each.bought[year] for each in (gear.stocks["fibres"], housing.racks, housing.power)))

    def at_todays_prices(year: int) -> list[tuple[Item, Expr, Expr]]:
        whole = [(each.item, each.bought[year], each.item.price) for each in shared.values()]
        return [*whole, *((item, count, item.price / first_level) for item, count in housing_of(year))]

    def costs(year: int) -> list[tuple[Item, Expr]]:
        if year:
            return [(item, count * price) for item, count, price in at_todays_prices(year)]
        return [(each.item, each.cost) for each in first_items()]

    def first_items() -> list[BoughtItem]:
        whole = [BoughtItem(item, item.quantity, item.price, item.cost) for item in (*items.values(), *bought_once)]
        housed = ((item, smallest(count, item.quantity)) for item, count in housing_of(0))
        return whole + [BoughtItem(item, count, item.price, count * item.price) for item, count in housed]

    def later_items(year: int) -> list[BoughtItem]:
        level = basis.price_level(year)
        bought = [BoughtItem(item, n, price * level, n * price * level) for item, n, price in at_todays_prices(year)]
        return bought + [
            BoughtItem(item, item.quantity, item.price, item.cost)
            if paid == year
            else BoughtItem(item, constant(0), item.price, constant(0) * item.price)
            for paid, item in own_later
        ]

    def spent(year: int, *, on_hardware: bool) -> Expr:
        amount = total(known_or(cost, 0) for item, cost in costs(year) if item.category.is_hardware == on_hardware)
        as_typed = (item.cost for paid, item in own_later if paid == year and item.category.is_hardware == on_hardware)
        return total([amount * basis.price_level(year), *(known_or(cost, 0) for cost in as_typed)]) if year else amount

    hardware = s.by_year(
        "shared_hardware", "Shared IT hardware", u.MONEY, calendar.from_start,
        lambda year: spent(year, on_hardware=True) if year < calendar.count else 0,
        "Storage, its network, the front end and management servers paid for in this year.",
        settable=False,
    )
    capital = s.by_year(
        "shared_capital", "Shared gear", u.MONEY, calendar.from_start,
        lambda y: basis.extras.added_to(hardware[y], spent(y, on_hardware=False)) if y < calendar.count else 0,
        "The shared hardware paid for in this year, with its racks, fit-out and extras, and your own lines.",
        signed=True,
    )
    later = calendar.buying_years[1:]
    gear_priced = [
        (each.item.label, any_of(total(each.bought[year] for year in later) <= 0, is_known(each.item.price)))
        for each in shared.values()
    ]
    priced = all_by_name([*gear_priced, *((item.label, is_known(item.cost)) for _, item in own_later)])
    later_priced = s.check_each(
        "later_gear_priced", "Shared gear of later years is priced", priced,
        "Bought in a later year, unpriced, and so left out of the totals: {failing}.",
        advice="Enter quotes.",
    )
    blocks = gear.assumed_fast_blocks
    assumed = s.under("Capital").line(
        "assumed_storage_worth", "Price of the fast storage assumed to be in place", u.MONEY,
        when(blocks > 0, blocks * items["fast_storage"].price, 0),
        "It is in no total. Enter the fast storage that you have, and any that is lacking is bought.",
        settable=False,
    )
    return SharedCapital(items, hardware, capital, later_priced, later_items, first_items, assumed)
