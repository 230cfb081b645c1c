"""The bill of materials. A quote replaces a price, or a quantity, as an override of its line."""

from dataclasses import replace
from datetime import date

from planner.catalog.entry import Priced
from planner.formulas.bundle import bundle
from planner.sheet import (
    Expr,
    Fact,
    Line,
    Section,
    Severity,
    Sheet,
    Topic,
    any_of,
    constant,
    equal,
    is_known,
    known_or,
    negate,
    total,
    when,
)
from planner.sheet import units as u

_FRESH_MONTHS = 12


@bundle
class Item:
    label: str
    category: str
    quantity: Line
    price: Line
    cost: Line
    listed: Line | None = None
    """The catalog's price in dollars, with its source and date."""


def is_old(price_date: str, today: date) -> bool:
    """A date may be a year, a year and month, or a full date. A bare year is read as its June."""
    year, month = price_date[:4], price_date[5:7]
    return (
        year.isdigit()
        and (today.year - int(year)) * 12 + today.month - int(month if month.isdigit() else 6) > _FRESH_MONTHS
    )


class Bill:
    def __init__(self, sheet: Sheet, exchange_rate: Line) -> None:
        self._s = sheet.section("bill", Topic.BUDGET, "")
        self._rate = exchange_rate
        self.items: list[Item] = []

    def buy(
        self, name: str, label: str, category: str, quantity: Expr, listed: Priced | Fact, unit: u.Unit = u.COUNT
    ) -> Item:
        """`unit` is what one price buys: a piece, or a kW."""
        s = self._s.under(f"Prices: {category.lower()}")
        fact = listed if isinstance(listed, Fact) else listed.price(unit.scale)
        dollars, money = (u.USD, u.MONEY) if unit is u.COUNT else (u.USD.per(unit), u.MONEY.per(unit))
        amount = s.line(
            f"{name}_quantity", f"{label}: quantity", unit, quantity, "Override it with the quantity of a quote."
        )
        usd = s.fact(f"{name}_usd", f"{label}: catalog price", dollars, fact, "In US dollars. It is not a quote.")
        price = s.line(f"{name}_price", f"{label}: price", money, usd * self._rate, "Override it with a quote.")
        price.entry = amount.entry = fact.entry
        return self.add(s, name, Item(label, category, amount, price, price, usd))

    def add(self, s: Section, name: str, item: Item) -> Item:
        cost = s.line(
            f"{name}_cost", f"{item.label}: cost", u.MONEY,
            when(item.quantity > 0, item.quantity * item.price, 0),
            "Unknown while it is unpriced.",
        )
        self.items.append(replace(item, cost=cost))
        return self.items[-1]

    def subtotal(self, category: str) -> Expr:
        return total(known_or(item.cost, 0) for item in self.items if item.category == category)

    def check_prices(self, s: Section, main: Item) -> None:
        priced = {
            f"{item.label} ({item.price.key})" if item.listed is None else item.label: is_known(item.cost)
            for item in self.items
        }
        s.check_each(
            "all_priced", "Nothing is unpriced", priced,
            "Unpriced, and so left out of the totals: {failing}. Enter quotes.",
        )
        fresh = {
            item.label: any_of(item.quantity <= 0, negate(known_or(equal(item.price, item.listed * self._rate), 0)))
            for item in self.items
            if item.listed is not None and item.listed.source and is_old(item.listed.source.date, date.today())
        }
        s.check_each(
            "prices_fresh", "No price is over a year old", fresh or {"": constant(1) > 0},
            "Priced over a year ago, and probably too low: {failing}. Ask for quotes.",
            Severity.WARNING if main.label in fresh else Severity.NOTE,
        )
