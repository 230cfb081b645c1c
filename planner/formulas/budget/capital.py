"""What is bought, and the capital that it comes to."""


from planner.catalog.network import Optic
from planner.catalog.site import Price
from planner.formulas.budget.bill import Bill, Item
from planner.formulas.bundle import bundle
from planner.formulas.center.gear import AIR, LIQUID, REAR_DOOR, Load
from planner.formulas.center.networks import Networks
from planner.formulas.center.racks import Racks
from planner.formulas.center.room import Room
from planner.formulas.center.storage import SharedStorage
from planner.formulas.hardware import Hardware
from planner.formulas.picker import Picker
from planner.sheet import (
    Expr,
    Fact,
    Line,
    Section,
    Severity,
    equal,
    estimate,
    known_or,
    total,
    when,
)
from planner.sheet import units as u

SERVERS, NETWORK, STORAGE, ROOM, OWN, EXTRAS = (
    "Servers",
    "Networks",
    "Storage",
    "Room",
    "Own lines",
    "Extras",
)

_AIR_FIT_OUT = Fact(
    1000 / u.KW.scale, estimate("Estimate for wiring and containment in an existing room", "2026-12"), 400 / u.KW.scale,
    2000 / u.KW.scale,
)
_PATCH_CABLE = Fact(15, estimate("Estimate for a copper patch cable", "2026-12"))


@bundle
class Capital:
    servers: Item
    storage: Item
    by_category: dict[str, Line]
    hardware: Line
    total: Line


def buy_equipment(bill: Bill, picker: Picker, hardware: Hardware, networks: Networks, storage: SharedStorage) -> Item:
    """Returns the GPU servers."""
    servers = bill.buy("servers", hardware.system.name, SERVERS, hardware.units, hardware.system)
    bill.buy(
        "drives", f"Drives: {hardware.flash.drive.name}", SERVERS, hardware.nodes * hardware.flash.bought,
        hardware.flash.drive,
    )
    bill.buy(
        "cxl_memory", "CXL memory", SERVERS, hardware.nodes * hardware.host.cxl_memory, Fact(None, estimate()), u.TB
    )
    bill.buy(
        "management", "Management servers", SERVERS, networks.management_servers, picker.get(Price, "management-server")
    )
    for network in networks.all:
        bill.buy(
            f"{network.name}_switches", f"{network.title}: {network.switch.entry.name}", NETWORK, network.switches,
            network.switch.entry,
        )
        if network is not networks.out_of_band:
            bill.buy(
                f"{network.name}_transceivers", f"{network.title}: transceivers", NETWORK, network.transceivers,
                network.switch.optic,
            )
    optical = total(network.links for network in networks.all if network is not networks.out_of_band)
    bill.buy("fibres", "Fibre cables", NETWORK, optical, picker.get(Optic, "mpo"))
    bill.buy("patch_cables", "Out-of-band cables", NETWORK, networks.out_of_band.links, _PATCH_CABLE)
    for tier in storage.tiers:
        bill.buy(f"{tier.name}_storage", f"{tier.title}: {tier.system.name}", STORAGE, tier.blocks, tier.system)
    return servers


def buy_room(bill: Bill, picker: Picker, hardware: Hardware, load: Load, racks: Racks, room: Room) -> None:
    bill.buy(
        "racks", "Racks", ROOM, racks.total - racks.compute if hardware.system.rack_scale else racks.total,
        picker.get(Price, "rack"),
    )
    bill.buy("power_strips", "Power strips (PDUs)", ROOM, room.power_strips, picker.get(Price, "pdu"))
    bill.buy("coolant_units", "Coolant units", ROOM, load.coolant_units, picker.get(Price, "cdu-in-rack"))
    fit_outs = {
        AIR: _AIR_FIT_OUT,
        REAR_DOOR: picker.get(Price, "rear-door").price(u.KW.scale),
        LIQUID: picker.get(Price, "liquid-retrofit").price(1000 * u.KW.scale),
    }
    for cooling, price in fit_outs.items():
        bill.buy(
            f"{cooling.replace('-', '_')}_fit_out", f"Fit-out for {cooling} cooling", ROOM,
            when(room.cooling.is_(cooling), load.design, 0), price, u.KW,
        )


def capital(s: Section, bill: Bill, servers: Item) -> Capital:
    s = s.under("Capital")

    def subtotal(name: str, category: str) -> Line:
        return s.line(name, category, u.MONEY, bill.subtotal(category), "The priced items of this category.")

    def extra(name: str, label: str, share: Line, base: Expr) -> None:
        on = s.under("Extras").line(
            f"{name}_base", f"{label}: charged on", u.MONEY, base, "The amount that the share applies to."
        )
        bill.add(s.under("Extras"), name, Item(label, EXTRAS, share, on, on))

    def rate(name: str, label: str, default: float, between: tuple[float, float] | None, help: str) -> Line:
        return s.under("Extras").input(
            f"{name}_share", label, u.FRACTION, default, help, maximum=1, between=between,
            source=estimate() if between else None,
        )

    names = {SERVERS: "servers", NETWORK: "networks", STORAGE: "storage", ROOM: "room", OWN: "own_capital"}
    by_category = {category: subtotal(name, category) for category, name in names.items()}
    hardware = s.line(
        "hardware", "IT hardware", u.MONEY,
        total(by_category[category] for category in (SERVERS, NETWORK, STORAGE)),
        "Servers, networks and storage.",
    )
    extra(
        "spares", "Spare parts",
        rate("spares", "Spare parts", 0.01, (0.005, 0.04), "Kept on site, as a share of the IT hardware."), hardware,
    )
    extra(
        "installation", "Installation",
        rate("installation", "Installation", 0.015, (0.01, 0.04), "A share of the IT hardware."), hardware,
    )
    extra(
        "freight", "Freight", rate("freight", "Freight", 0.005, (0.002, 0.015), "A share of the IT hardware."), hardware
    )
    extra(
        "tax", "Tax",
        rate("tax", "Tax", 0, None, "Sales tax, VAT or duty that you cannot recover, on everything above."),
        total(by_category.values()) + bill.subtotal(EXTRAS),
    )
    extra(
        "contingency", "Contingency", rate("contingency", "Contingency", 0.03, None, "On everything above."),
        total(by_category.values()) + bill.subtotal(EXTRAS),
    )
    by_category[EXTRAS] = subtotal("extras", EXTRAS)
    whole = s.line(
        "capital", "Capital", u.MONEY, total(by_category.values()), "Everything bought before the first day."
    )
    s.check(
        "totals_tie", "The bill of materials adds up to the capital",
        equal(total(known_or(item.cost, 0) for item in bill.items), whole),
        "The items do not add up to the capital of {0}, because a total is overridden.",
        whole, severity=Severity.WARNING, fix=whole,
    )
    bill.check_prices(s, servers)
    return Capital(servers, next(item for item in bill.items if item.category == STORAGE), by_category, hardware, whole)


def own_line(s: Section, line_id: str, name: str) -> Item:
    """An item that is not yet on a bill: its cost is still its price."""
    quantity = s.input(f"{line_id}_quantity", f"{name}: quantity", u.RATIO, 1, "How many.")
    price = s.input(
        f"{line_id}_price", f"{name}: price", u.MONEY, None,
        "For one, in the plan's currency. A discount is negative.",
        minimum=-1e15,
    )
    return Item(name, OWN, quantity, price, price)
