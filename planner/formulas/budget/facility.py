"""What the place costs: rent for a hall, a new building, or the plant that an own room lacks."""

from planner.catalog.site import Price
from planner.formulas.budget.basis import Basis
from planner.formulas.budget.bill import Category, Item
from planner.formulas.calendar import LONGEST_LIFE
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.formulas.plant.sizing import Plant
from planner.formulas.plant.units import HEADING as PLANT
from planner.formulas.plant.units import PlantUnits
from planner.formulas.site.hosting import COLOCATION, HEADING, NEW_BUILD, Hosting
from planner.sheet import (
    Check,
    Expr,
    Input,
    Line,
    Section,
    Severity,
    any_of,
    constant,
    equal,
    estimate,
    is_known,
    known_or,
    negate,
    total,
    when,
)
from planner.sheet import units as u

_KW_MONTH = u.Unit("kW-month", u.KW.scale * u.MONTH.scale, u.ENERGY)
_SPLIT = estimate("Cost consultants' usual split of a build", "2026-12")


@line_group
class Colocation:
    price: Line
    listed: Line
    escalator: Input


@line_group
class Facility:
    """The building and the plant are paid for in year 0. Their prices are all-in, so no extras are added."""

    colocation: Colocation
    building: Item
    building_life: Input
    plant_items: dict[str, Item]
    """By the name of their kind of plant."""
    plant: Line
    plant_life: Input
    price_checks: tuple[Check, ...]

    @property
    def items(self) -> tuple[Item, ...]:
        return self.building, *self.plant_items.values()

    @property
    def capital(self) -> Expr:
        return known_or(self.building.cost, 0) + self.plant


def facility(site: Section, budget: Section, picker: Picker, basis: Basis, hosting: Hosting, plant: Plant) -> Facility:
    s, budget = site.under(HEADING), budget.under("Capital")

    def priced(name: str, label: str, entry: str, per: u.Unit, help: str) -> tuple[Line, Line]:
        fact = picker.get(Price, entry).price(per.scale)
        listed = s.fact(
            f"{name}_usd", f"{label}: catalog price", u.USD.per(per), fact,
            "A published or estimated price, and not a quote.",
        )
        return s.linked_input(f"{name}_price", label, u.MONEY.per(per), listed * basis.exchange_rate, help), listed

    rent, rent_listed = priced(
        "colocation", "Colocation rent", "colocation", _KW_MONTH,
        "For each kW of that year's design load, used or not. Energy is metered on top.",
    )
    escalator = s.input(
        "colocation_escalator", "Yearly rise in colocation rent", u.FRACTION, 0.03,
        "How much the hall's rent rises each year, in place of inflation.",
        minimum=-0.5, maximum=1, source=estimate("Usual in contracts", "2023-12"),
    )
    price, listed = priced(
        "build", "Cost to build", "new-build", u.MW,
        "For each MW of the worst year's design load, with its plant. Land and the utility's works are extra.",
    )
    building_life = _life(s, "building", "Life of the building", 25, "Its shell lasts about 40, and its plant 15.")
    built = s.line(
        "built_for", "IT load of the new building", u.MW, when(hosting.kind.is_(NEW_BUILD), plant.it_load, 0),
        "The IT load that it is built for: that of the worst year.",
    )
    cost = budget.line(
        "building", "Cost of the new building", u.MONEY, when(built > 0, built * price, 0),
        "Paid at the start. What it is still worth when the plan ends counts as value left.",
    )
    price_suits = s.check(
        "build_price_suits", "The cost to build suits the building's size",
        any_of(built <= 0, built >= constant(1, u.MW), negate(equal(price, listed * basis.exchange_rate))),
        "The catalog's cost is for large sites, and this one is {0}. Below 1 MW allow an estimated USD 15M to 25M "
        "for each MW, or enter a quote.",
        built, severity=Severity.WARNING, fix=price,
    )
    building = Item("New building", Category.ROOM, built, price, cost, listed)
    items = _plant_items(site.under(PLANT), plant, price)
    lacking = budget.line(
        "plant", "Plant that the room lacks", u.MONEY, total(known_or(item.cost, 0) for item in items.values()),
        "Paid at the start, and written off over the plant's life.",
    )
    plant_life = _life(site.under(PLANT), "plant", "Life of new plant", 15, "That of UPS units and chillers.")
    known = {item.label: is_known(item.cost) for item in (building, *items.values())}
    known["Colocation rent"] = any_of(negate(hosting.kind.is_(COLOCATION)), is_known(rent))
    all_priced = budget.check_each(
        "facility_priced", "The building, plant and hall are priced", known,
        "Unpriced, and so left out of the totals: {failing}.",
        advice="Enter quotes.",
    )
    hall = Colocation(rent, rent_listed, escalator)
    return Facility(hall, building, building_life, items, lacking, plant_life, (all_priced, price_suits))


def _life(s: Section, name: str, label: str, years: int, help: str) -> Input:
    return s.input(
        f"{name}_life", label, u.YEARS, years, f"It is written off over these years. {help}",
        minimum=1, maximum=LONGEST_LIFE, source=estimate(),
    )


def _plant_items(s: Section, plant: Plant, build_price: Line) -> dict[str, Item]:
    """No prices of single units are published, so each takes its part of what a new building costs."""
    electrical, mechanical = (
        s.input(
            f"{name}_share", f"{name.capitalize()} plant's share of a build", u.FRACTION, default,
            "Prices the units that your room lacks, until you enter quotes.",
            maximum=1, between=(default / 2, default * 1.2), source=_SPLIT,
        )
        for name, default in (("electrical", 0.5), ("mechanical", 0.22))
    )

    def item(kind: PlantUnits, share: Expr, it_load_served: Expr) -> tuple[str, Item]:
        price = s.line(
            f"{kind.name}_price", f"{kind.title}: price of one unit, installed", u.MONEY,
            build_price * share * it_load_served,
            "Its part of the cost to build for the IT load that it serves. Override it with a quote.",
            source=estimate("Estimate from the cost to build"),
        )
        cost = s.line(
            f"{kind.name}_cost", f"{kind.title}: cost of the units lacking", u.MONEY,
            when(kind.lacking > 0, kind.lacking * price, 0),
            "The units lacking times their price. It is unknown while they are unpriced.",
        )
        return kind.name, Item(kind.title, Category.ROOM, kind.lacking, price, cost)

    each, feeding = electrical / len(plant.power), (plant.transformers, plant.generators)
    return dict(
        [
            *(item(kind, each, kind.rating.usable / plant.design_pue) for kind in feeding),
            item(plant.ups, each, plant.ups.rating.usable),
            *(item(kind, mechanical, kind.rating.usable) for kind in (plant.liquid_chillers, plant.air_chillers)),
        ]
    )
