"""Signs that a line of a quote is a rent, which the plan would pay once, as if it bought the thing."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from planner.catalog.compute import System
from planner.catalog.library import Catalog
from planner.importers.quotes.lines import QuoteLine
from planner.importers.quotes.servers import Server
from planner.importers.tables.reader import Row

_OF_A_PURCHASE = 0.2
"""A month's rent is up to an eighth of a server's price, and the best deals that are known are over a quarter."""
_RENT = re.compile(
    r"(?:/ ?|\b(?:per|pro|par|por|al) )(?:(?:gpu|node|server)[- /])?"
    r"(?:month|mo|mth|monat|mois|mes|mese|maand|hour|hr|stunde|heure)\b"
    r"|\b(?:monthly|hourly|monatl\w*|mtl|mensu[ae]l\w*|mensil[ei]|maandelijks\w*|mrc|rent|rentals?|leases?|leasing\w*"
    r"|\w*miete|loyer|alquiler|noleggio|huur)\b",
    re.IGNORECASE,
)


class Lease(NamedTuple):
    sign: str
    """The words that say so. With none, only the price suggests it."""
    usual_price: float | None
    """The catalog's, in dollars, of a server that is quoted far below it."""


def leases_among(
    lines: Sequence[QuoteLine],
    servers: Mapping[int, Server],
    rows: Sequence[Row],
    header: Row,
    library: Catalog,
    currency: str | None,
) -> dict[int, Lease]:
    """By row. A server at a purchase's price is bought, whatever is said of a monthly service that comes with it."""
    by_number, found = {row.number: row for row in rows}, {}
    in_header = _sign_in(header.cells)
    in_titles = _sign_in(cell for row in rows if row.number < header.number for cell in row.cells)
    for line in lines:
        sign, server = _sign_in(by_number[line.row].cells), servers.get(line.row)
        prices = [each.price_usd for each in library.all(System) if server and server.fits(each) and each.price_usd]
        # No rate is known yet. These are near enough to the dollar to tell a rent from a price.
        if prices and currency in ("USD", "EUR", "GBP", "CHF", None):
            if line.price < _OF_A_PURCHASE * min(prices):
                found[line.row] = Lease(sign or in_header or in_titles, min(prices))
        elif line.price > 0 and (sign := sign or (in_header if server else "")):
            found[line.row] = Lease(sign, None)
    return found


def _sign_in(cells: Iterable[str]) -> str:
    return next((match[0] for cell in cells if (match := _RENT.search(cell[:500]))), "")
