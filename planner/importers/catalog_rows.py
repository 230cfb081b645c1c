"""Rows for the user's catalog: an edited export, a table of new entries, or a price list."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from planner.catalog.entry import Entry, Priced
from planner.catalog.entry_editing import PRICES, new_id, revise, slots
from planner.catalog.library import KINDS, Catalog
from planner.catalog.user import ENTRY_LIMIT
from planner.errors import InputError, did_you_mean
from planner.importers.catalog_prices import PriceContext, check_plausible
from planner.importers.price_words import is_no_figure
from planner.importers.questions import Answers, Ledger, Question, Skipped
from planner.importers.tables.columns import ColumnMap, MissingColumn, WantedColumn, match_columns, recogniser, squeeze
from planner.importers.tables.numbers import with_unit
from planner.importers.tables.reader import DataTable, Row, read_table
from planner.importers.tables.times import TimeReader, moment_text
from planner.sheet.formatting import CURRENCY_SIGNS, grouped

_PRICES_IN_A_CURRENCY = [
    f"{name} {word} {code}" for name in ("Price", "Unit price") for word in ("", "in") for code in CURRENCY_SIGNS
]
_OTHER_HEADERS = {
    "name": ("Name", "Item", "Product", "Description"),
    "price_usd": ("Price", "Unit price", "Cost", "Unit cost", "Quote", "Quoted price", *_PRICES_IN_A_CURRENCY),
    "price_source": ("Price source", "Supplier", "Quoted by"),
    "price_date": ("Price date", "Quote date"),
}
_CURRENCY = WantedColumn("currency", "Currency")
_DATES = ("date", "price_date")
_PRICE_CREDITS = ("price_date", "price_source", "price_address", "price_confidence")
_PRICE_LIST = ("id", "name", *PRICES, *_PRICE_CREDITS)
_NO_PRICE = "gives no price"


@dataclass(frozen=True)
class CatalogChange:
    row: int
    old: Entry | None
    new: Entry


@dataclass(frozen=True)
class CatalogReading:
    changes: Sequence[CatalogChange]
    refused: int
    """How many of the skipped rows were faulty."""
    ledger: Ledger
    columns: ColumnMap


def wanted_for(kind: type[Entry] | None) -> list[WantedColumn]:
    """With no kind, the columns of a price list, whose rows may be of any kind that has a price."""
    chosen = slots(kind).values() if kind else [slots(Priced)[name] for name in _PRICE_LIST]
    wanted = [
        WantedColumn(slot.name, slot.label, (slot.heading, *_OTHER_HEADERS.get(slot.name, ()))) for slot in chosen
    ]
    return [*wanted, _CURRENCY] if issubclass(kind or Priced, Priced) else wanted


def read_catalog_rows(path: Path, library: Catalog, answers: Answers) -> CatalogReading:
    """A row revises the entry with its id or name, or else adds one. An empty cell or a dash changes nothing."""
    table = read_table(path, recogniser([w for kind in KINDS.values() for w in wanted_for(kind)], answers.columns))
    if not table.rows or len(table.rows) > ENTRY_LIMIT:
        raise InputError(f"{path}: must have from 1 to {grouped(ENTRY_LIMIT)} rows under its header.")
    kind = _kind_of(table, library, answers)
    columns = match_columns(path, table.header, wanted_for(kind), answers.columns)
    if not {"id", "name"} & set(columns.positions):
        raise MissingColumn(path, "Name", "name", columns)
    if kind is None and not set(PRICES) & set(columns.positions):
        raise MissingColumn(path, "Price", "price_usd", columns)
    finder = _Finder(library, [kind] if kind else [k for k in KINDS.values() if issubclass(k, Priced)])
    context = PriceContext(table, columns)
    changes, skipped, faulty = [], list(table.skipped), []
    rows_by_entry: dict[tuple[str, str], int] = {}
    clock = TimeReader(str(path), answers.dates, lambda: (columns.cell(r.cells, d) for r in table.rows for d in _DATES))
    for row in table.rows:
        if squeeze(next(cell for cell in row.cells if cell)) in ("total", "totals", "subtotal", "sum"):
            skipped.append(Skipped(row.number, "total"))
            continue
        try:
            texts = _texts(table, columns, row, kind or Priced, answers.decimal)
            if kind is None and not set(PRICES) & set(texts):
                skipped.append(Skipped(row.number, _NO_PRICE))
                continue
            old = finder.find(texts)
            context.check_currency(row.cells)
            if found_kind := type(old) if old else kind:
                context.check_not_a_rent(row.cells, found_kind, old)
            for name in _DATES:
                if name in texts and texts[name] != getattr(old, name, None):
                    moment = clock.read(texts[name], row.number)
                    texts[name] = texts[name] if moment is None else moment_text(moment)
            new = _revised(kind, old, texts, finder, library)
            check_plausible(old, new)
            if (first := rows_by_entry.setdefault((new.kind, new.id), row.number)) != row.number:
                raise InputError(f"row {first} is already about this entry.")
        except Question:
            raise
        except InputError as problem:
            faulty.append(Skipped(row.number, str(problem).rstrip(".")))
            continue
        if new is old:
            skipped.append(Skipped(row.number, "same as the catalog"))
        else:
            changes.append(CatalogChange(row.number, old, new))
            finder.add(new)
    warnings = []
    if faulty:
        warnings.append(
            f"{grouped(len(faulty))} of the rows cannot be used, first row {faulty[0].row}: {faulty[0].reason}."
        )
    if unpriced := [skip.row for skip in skipped if skip.reason == _NO_PRICE]:
        warnings.append(
            f"{grouped(len(unpriced))} of the rows give no price and change nothing, first row {unpriced[0]}."
        )
    warnings += [*columns.unread_notes(), *table.unread_notes()]
    ledger = Ledger([change.row for change in changes], sorted(skipped + faulty), warnings)
    return CatalogReading(changes, len(faulty), ledger, columns)


class _Finder:
    """Entries by id, and by name in any letter case."""

    def __init__(self, library: Catalog, kinds: Sequence[type[Entry]]) -> None:
        self._by: dict[str, dict[str, list[Entry]]] = {"id": {}, "name": {}}
        for entry in (entry for kind in kinds for entry in library.all(kind)):
            self.add(entry)

    def add(self, entry: Entry) -> None:
        if not any(type(other) is type(entry) for other in self._by["id"].get(entry.id, ())):
            self._by["id"].setdefault(entry.id, []).append(entry)
            self._by["name"].setdefault(_folded(entry.name), []).append(entry)

    def find(self, texts: dict[str, str]) -> Entry | None:
        if "id" in texts:
            found = self._by["id"].get(texts["id"].lower(), [])
        else:
            found = self._by["name"].get(_folded(texts["name"])) or self._by["id"].get(texts["name"].lower(), [])
        if len(found) > 1:
            both = " and ".join(f"{entry.id} in {entry.kind}" for entry in found[:2])
            raise InputError(f"could be {both}. Give its id, and import one catalog at a time.")
        return found[0] if found else None

    def nearest(self, texts: dict[str, str]) -> str:
        return did_you_mean(texts.get("id") or texts["name"], self._by["id" if "id" in texts else "name"])


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _kind_of(table: DataTable, library: Catalog, answers: Answers) -> type[Entry] | None:
    if answers.kind:
        if answers.kind not in KINDS:
            raise InputError(f"--kind {answers.kind}: is not one of {', '.join(KINDS)}.")
        return KINDS[answers.kind]

    def matched(kind: type[Entry] | None) -> int:
        return sum(map(bool, map(recogniser(wanted_for(kind), {}), table.header)))

    scores = {kind: matched(kind) for kind in KINDS.values()}
    best = [kind for kind, score in scores.items() if score == max(scores.values())]
    shared = recogniser([*wanted_for(None), *wanted_for(Entry)], {})
    if sum(map(bool, map(shared, table.header))) >= scores[best[0]] and set(answers.columns) <= {
        *_PRICE_LIST,
        _CURRENCY.name,
    }:
        is_price = recogniser([wanted for wanted in wanted_for(None) if wanted.name in PRICES], {})
        if any(map(is_price, table.header)) or scores[best[0]] <= 1 or answers.columns:
            return None
    if len(best) > 1:
        cells = {squeeze(cell) for row in table.rows for cell in row.cells}
        named = [k for k in best if any({squeeze(e.id), squeeze(e.name)} & cells - {""} for e in library.all(k))]
        if len(named) != 1:
            options = {kind.kind: kind.title for kind in best}
            raise Question(f"{table.path}: which catalog do these rows belong to?", "kind", options)
        return named[0]
    return best[0]


def _texts(table: DataTable, columns: ColumnMap, row: Row, kind: type[Entry], decimal: str) -> dict[str, str]:
    if misfit := table.misfit(row):
        raise InputError(misfit)
    texts = {}
    for name, position in columns.positions.items():
        if not (cell := row.cells[position]) or name == _CURRENCY.name:
            continue
        if slots(kind)[name].form == "number":
            if not is_no_figure(cell):
                texts[name] = with_unit(table.number(cell, row, decimal), columns.unit(name))
        else:
            # The export's apostrophe, which keeps a spreadsheet from running the text.
            texts[name] = cell[1:] if not table.sheet and re.match(r"'+[=+@-]", cell) else cell
    if not {"id", "name"} & set(texts):
        raise InputError("has neither an id nor a name.")
    return texts


def _revised(
    kind: type[Entry] | None, old: Entry | None, texts: dict[str, str], finder: _Finder, library: Catalog
) -> Entry:
    if old:
        # A name only finds the entry, unless an export's id has done that.
        renames = kind is not None and "id" in texts
        changes = {name: text for name, text in texts.items() if name != "id" and (name != "name" or renames)}
        if isinstance(old, Priced) and old.price_usd is not None and not set(PRICES) & set(texts):
            # A supplier who gave no price must not be credited with the catalog's.
            changes = {name: text for name, text in changes.items() if name not in _PRICE_CREDITS}
        return revise(type(old), old, changes, library)
    if kind is None:
        raise InputError(f"is not in the catalog, and a price alone cannot add it.{finder.nearest(texts)}")
    name = texts.get("name") or texts["id"]
    return revise(kind, None, {"id": new_id(kind, name, library), "name": name, **texts}, library)
