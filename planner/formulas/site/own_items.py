"""What only the planner can price: their own budget lines."""

from collections.abc import Sequence
from dataclasses import replace

from planner.formulas.budget.bill import Category, Item
from planner.sheet import Expr, Scope, Section, all_of, holds, when
from planner.sheet import units as u


def own_line(s: Section, line_id: str, name: str, *, quoted: bool = False, category: str | None = None) -> Item:
    """An item that is not yet on a bill: its cost is still its price. A quote's belongs to one design."""
    count, scope = (0, Scope.DESIGN) if quoted else (1, Scope.PLAN)
    quantity = s.input(
        f"{line_id}_quantity", f"{name}: quantity", u.RATIO, count, "How many of this item are bought.", scope=scope
    )
    price = s.input(
        f"{line_id}_price", f"{name}: price", u.MONEY, None,
        "For one, in the plan's currency. A discount is negative.",
        minimum=-1e15, scope=scope,
    )
    return Item(name, Category(category) if category else Category.OWN, quantity, price, price)


def paid_later(s: Section, line_id: str, item: Item, only_if: Expr) -> Item:
    """A purchase of a later year, which is on no bill of its own."""
    cost = s.line(
        f"{line_id}_cost", f"{item.label}: cost", u.MONEY,
        when(all_of(only_if, item.quantity > 0), item.quantity * item.price, 0),
        "In the money of the year in which it is paid. Unknown while it is unpriced.",
    )
    return replace(item, cost=cost)


def check_years(s: Section, too_late: Sequence[str]) -> None:
    """The check exists only in a plan that was shortened past such a line."""
    if too_late:
        s.check_each(
            "within_plan", "Own lines fall within the plan's years", dict.fromkeys(too_late, holds(False)),
            "Too late for the plan's years, and so left out of the totals: {failing}.",
            advice="Change the year.",
        )
