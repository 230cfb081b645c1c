"""Keeping out of the catalog what only looks like a purchase price in US dollars."""

import re
from collections.abc import Sequence

from planner.catalog.compute import Accelerator, System
from planner.catalog.entry import Entry, Priced
from planner.catalog.entry_editing import PRICES
from planner.catalog.site import Price
from planner.errors import InputError
from planner.importers.currencies import currencies_in
from planner.importers.price_words import is_no_figure, period_in, remarks, rented_thing_in
from planner.importers.tables.columns import ColumnMap, squeeze
from planner.importers.tables.reader import DataTable
from planner.sheet.formatting import grouped

_UNIT_HEADERS = ("unit", "units", "per", "priceunit", "priceper", "uom", "unitofmeasure", "billing", "period", "basis")
_RENT_WORDS = re.compile(r"\b(?:rents?|rentals?|on[- ]demand|hourly)\b|(?:/|\bper )\s*(?:gpu[- ])?h(?:ou)?r?\b", re.I)
_LEAST_PRICE, _LEAST_FOR_EACH_GPU = 200, 25
"""In dollars: above what an hour of a GPU server rents for, and far below what one sells for."""
_RENT_ADVICE = "Import it as cloud prices (planner import prices)"


class PriceContext:
    """What a table says of its prices outside their cells."""

    def __init__(self, table: DataTable, columns: ColumnMap) -> None:
        self._columns = columns
        self._remarks = remarks(table)
        self._currencies = currencies_in(self._remarks)
        self._says_rent = next((text for text in self._remarks if _RENT_WORDS.search(text)), "")
        self._units = [at for at, text in enumerate(table.header) if squeeze(text) in _UNIT_HEADERS]

    def check_currency(self, cells: Sequence[str]) -> None:
        """The nearest word decides: the cell's, its row's, its header's, and then the title's."""
        columns = self._columns
        for name in self._priced(cells):
            named = columns.cell(cells, "currency").upper()
            found = (
                currencies_in([columns.cell(cells, name)])
                or currencies_in([named])
                or ([named] if named.isalpha() else [])
                or currencies_in([columns.cell(columns.header, name)])
                or self._currencies
            )
            if other := next((code for code in found if code != "USD"), None):
                raise InputError(f"its price is in {other[:20]}, and the catalog's are in USD. Convert it first.")

    def check_not_a_rent(self, cells: Sequence[str], kind: type[Entry], old: Entry | None) -> None:
        columns, priced = self._columns, self._priced(cells)
        words = [cells[at] for at in self._units if at not in columns.positions.values()]
        words += [columns.cell(texts, name) for name in priced for texts in (cells, columns.header)]
        timed = next((text for text in words if period_in(text)), "") if priced else ""
        if not issubclass(kind, Price):
            if sign := timed or (priced and self._says_rent):
                raise InputError(f"“{sign[:60]}” marks a rent, which is no purchase price. {_RENT_ADVICE}.")
        elif isinstance(old, Price) and timed:
            is_for_machine = rented_thing_in(old.per) == "gpu" and rented_thing_in(timed) == "machine"
            if is_for_machine or period_in(timed) != period_in(old.per.replace("-", "/")):
                raise InputError(f"its price is “{timed[:60]}”, and the catalog's is per {old.per or 'item'}.")

    def _priced(self, cells: Sequence[str]) -> list[str]:
        return [name for name in PRICES if not is_no_figure(self._columns.cell(cells, name))]


def check_plausible(old: Entry | None, new: Entry) -> None:
    """A list of rents need not say that it is one."""
    if not isinstance(new, Accelerator | System) or (isinstance(old, Priced) and old.price_usd == new.price_usd):
        return
    gpus = new.gpus_per_node * new.nodes_per_unit if isinstance(new, System) else 1
    if gpus and new.price_usd and new.price_usd < max(_LEAST_PRICE, _LEAST_FOR_EACH_GPU * gpus):
        raise InputError(
            f"${grouped(new.price_usd, 2)} is too little for a purchase, and looks like a rent. {_RENT_ADVICE}."
        )
