"""The check that no price in force comes from a quote that has expired."""

from collections.abc import Sequence
from datetime import date

from planner.formulas.group.bill import GroupCapital
from planner.plan.document import Quote
from planner.plan.quotes import bare_key
from planner.sheet import Expr, Section, all_of, any_of, constant, equal, known_or, negate


def check_quotes(s: Section, quotes: Sequence[Quote], capitals: Sequence[GroupCapital], today: date) -> None:
    """The check exists only in a plan that has such a quote."""
    unused: dict[str, Expr] = {}
    for quote in quotes:
        in_force = [
            all_of(known_or(equal(line, constant(price.amount, line.unit)), 0), item.quantity > 0)
            for price in (quote.prices if quote.has_expired(today) else ())
            for capital in capitals
            for item in capital.bill.items
            for line in (item.price, item.cost)
            if (bare_key(line.key), line.entry) == (price.key, price.entry)
        ]
        if in_force:
            unused[f"{quote.title} (valid until {quote.expires})"] = negate(any_of(*in_force))
    if unused:
        cause, advice = "Expired, so its prices may no longer hold: {failing}.", "Ask the vendor to renew it."
        s.under("Capital").check_each("quotes_valid", "No quote has expired", unused, cause, advice=advice)
