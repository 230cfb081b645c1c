"""A bill of materials. A quote replaces a price, or a quantity, as an override of its line."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from enum import Enum

from planner.catalog.entry import Priced
from planner.formulas.budget.basis import Basis
from planner.formulas.line_group import line_group
from planner.formulas.plausible import CHECK_TYPING, TIMES_OFF, near
from planner.sheet import (
    Check,
    Confidence,
    Expr,
    Fact,
    Line,
    Section,
    Severity,
    all_of,
    any_of,
    constant,
    equal,
    holds,
    is_known,
    known_or,
    negate,
    total,
    when,
)
from planner.sheet import units as u

_FRESH_MONTHS = 12


class Category(Enum):
    """Its value is the name of its subtotal's line."""

    SERVERS = "servers"
    NETWORKS = "networks"
    STORAGE = "storage"
    ROOM = "room"
    OWN = "own_capital"
    EXTRAS = "extras"

    @property
    def label(self) -> str:
        return "Own lines" if self is Category.OWN else self.value.capitalize()

    @property
    def is_hardware(self) -> bool:
        return self in (Category.SERVERS, Category.NETWORKS, Category.STORAGE)


@line_group
class Item:
    label: str
    category: Category
    quantity: Line
    price: Line
    cost: Line
    listed: Line | None = None
    """The catalog's price in dollars, with its source and date."""


DatedItem = tuple[int, Item]
"""With the year of the plan in which it is paid for, or first paid for."""


@line_group
class Totals:
    by_category: dict[Category, Line]
    hardware: Line
    whole: Expr
    all_priced: Check


def all_by_name(conditions: Iterable[tuple[str, Expr]]) -> dict[str, Expr]:
    """For `check_each`, where two items may have one name."""
    named: dict[str, Expr] = {}
    for name, condition in conditions:
        named[name] = all_of(named[name], condition) if name in named else condition
    return named


def is_old(price_date: str, today: date, fresh_months: int = _FRESH_MONTHS) -> bool:
    """A date may be a year, a year and month, or a full date. A bare year is read as its June."""
    year, month = price_date[:4], price_date[5:7]
    return (
        year.isdigit()
        and (today.year - int(year)) * 12 + today.month - int(month if month.isdigit() else 6) > fresh_months
    )


class Bill:
    def __init__(self, s: Section, basis: Basis) -> None:
        self.s, self._basis = s.beside("bill"), basis
        self.items: list[Item] = []
        self._catalog_prices: dict[Line, Expr] = {}
        self._near_catalog: dict[str, Expr] = {}

    def buy(
        self,
        name: str,
        label: str,
        category: Category,
        quantity: Expr,
        listed: Priced | Fact,
        unit: u.Unit = u.COUNT,
        price_level: Line | None = None,
    ) -> Item:
        """`unit` is what one price buys: a piece, or a kW. With no `price_level` it is paid for today."""
        s = self.s.under(f"Prices: {category.label.lower()}")
        fact = listed if isinstance(listed, Fact) else listed.price(unit.scale)
        dollars, money = (u.USD, u.MONEY) if unit is u.COUNT else (u.USD.per(unit), u.MONEY.per(unit))
        amount = s.line(
            f"{name}_quantity", f"{label}: quantity", unit, quantity,
            "How many the design needs. Override it with the quantity of a quote.",
        )
        usd = s.fact(f"{name}_usd", f"{label}: catalog price", dollars, fact, "In US dollars. It is not a quote.")
        today = usd * self._basis.exchange_rate
        if category.is_hardware and fact.source.confidence is not Confidence.ENTERED:
            today = today * (1 - self._basis.discount)
        then = today if price_level is None else today * price_level
        price = s.line(
            f"{name}_price", f"{label}: price", money, then,
            "The price of one, in the plan's currency. Override it with a quote.",
        )
        price.entry = amount.entry = fact.entry
        self._catalog_prices[price] = then
        item = self.add(s, name, Item(label, category, amount, price, price, usd))
        if fact.value:
            # The cost follows whichever was typed over: the catalog's price, the price or the cost itself.
            usual = amount * constant(fact.value / dollars.scale, dollars) * self._basis.exchange_rate
            is_near = near(item.cost, usual if price_level is None else usual * price_level)
            self._near_catalog[label] = any_of(known_or(amount, 0) <= 0, is_near)
        return item

    def add(self, s: Section, name: str, item: Item, only_if: Expr | None = None) -> Item:
        is_bought = item.quantity > 0 if only_if is None else all_of(only_if, item.quantity > 0)
        cost = s.line(
            f"{name}_cost", f"{item.label}: cost", u.MONEY, when(is_bought, item.quantity * item.price, 0),
            "Quantity times price. It is unknown while the item is unpriced.",
        )
        self.items.append(replace(item, cost=cost))
        return self.items[-1]

    def priced(self, category: Category | None = None) -> Expr:
        """The cost of the items that have a price."""
        return total(known_or(item.cost, 0) for item in self.items if category in (None, item.category))

    def close(self, *, owned: bool) -> Totals:
        """Adds the extras and the subtotals. Nothing is bought after this."""
        s, extras = self.s.beside("budget").under("Capital"), self._basis.extras

        def subtotal(category: Category) -> Line:
            return s.line(
                category.value, category.label, u.MONEY, self.priced(category), "The priced items of this category."
            )

        def extra(name: str, share: Line, base: Expr) -> None:
            on = s.under("Extras").line(
                f"{name}_base", f"{share.label}: charged on", u.MONEY, base, "The amount that the share applies to."
            )
            self.add(s.under("Extras"), name, Item(share.label, Category.EXTRAS, share, on, on))

        by_category: dict[Category, Line] = {each: subtotal(each) for each in Category if each is not Category.EXTRAS}
        hardware = s.line(
            "hardware", "IT hardware", u.MONEY,
            total(line for category, line in by_category.items() if category.is_hardware),
            "Servers, networks and storage on this bill.",
        )
        for name, share in extras.on_hardware.items():
            extra(name, share, hardware)
        for name, share in extras.on_all.items():
            extra(name, share, total(by_category.values()) + self.priced(Category.EXTRAS))
        by_category[Category.EXTRAS] = subtotal(Category.EXTRAS)
        s.check_each(
            "prices_plausible", "Prices are near the catalog's", self._near_catalog or {"": holds(True)},
            f"A price is over {TIMES_OFF} times above or below the catalog's: {{failing}}.",
            advice=CHECK_TYPING,
        )
        priced = all_by_name((item.label, is_known(item.cost)) for item in self.items)
        left_out_of, advice, severity = (
            ("support and depreciation", "Enter what you paid.", Severity.NOTE)
            if owned
            else ("the totals", "Enter quotes.", Severity.WARNING)
        )
        all_priced = s.check_each(
            "all_priced", "Nothing is unpriced", priced, f"Unpriced, and so left out of {left_out_of}: {{failing}}.",
            severity, advice=advice,
        )
        return Totals(by_category, hardware, total(by_category.values()), all_priced)

    def check_dates(self, main: Item, today: date) -> None:
        """An old price of the `main` item is a warning, and of any other a note."""
        catalog = self._catalog_prices
        fresh = {
            item.label: any_of(item.quantity <= 0, negate(known_or(equal(item.price, catalog[item.price]), 0)))
            for item in self.items
            if item.listed is not None and item.listed.source and is_old(item.listed.source.date, today)
        }
        self.s.beside("budget").under("Capital").check_each(
            "prices_fresh", "No price is over a year old", fresh or {"": holds(True)},
            "Priced over a year ago, and probably too low: {failing}.",
            Severity.WARNING if main.label in fresh else Severity.NOTE, advice="Ask for quotes.",
        )
