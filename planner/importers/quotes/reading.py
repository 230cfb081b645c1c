"""Reading a vendor's quote, of which there is no standard, and recomputing it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from planner.catalog.library import Catalog
from planner.errors import InputError
from planner.importers.currencies import marks_in
from planner.importers.questions import Answers, Ledger, Question, Skipped, Unreadable
from planner.importers.quotes import words
from planner.importers.quotes.amounts import AmountReader, is_amount
from planner.importers.quotes.details import Details, quote_currency, quote_details
from planner.importers.quotes.headings import FIELDS, is_header, likeliest_header
from planner.importers.quotes.leases import Lease, leases_among
from planner.importers.quotes.lines import Lines, QuoteLine, sorted_out
from planner.importers.quotes.servers import Server, servers_among
from planner.importers.quotes.sheets import quote_sheets
from planner.importers.quotes.table import MONEY_COLUMNS, Entry, entries, with_amount_found
from planner.importers.tables.columns import ColumnMap, MissingColumn
from planner.importers.tables.reader import Row
from planner.sheet.formatting import grouped

LINE_LIMIT = 500


@dataclass(frozen=True)
class QuoteReading:
    lines: Sequence[QuoteLine]
    servers: Mapping[int, Server]
    """By row."""
    leases: Mapping[int, Lease]
    """By row."""
    unpriced: Sequence[Entry]
    net_total: float
    stated_total: float | None
    currency: str | None
    details: Details
    columns: ColumnMap
    ledger: Ledger

    @property
    def server_lines(self) -> list[QuoteLine]:
        return [line for line in self.lines if line.row in self.servers]

    def says_rent(self, row: int) -> str:
        """The words that mark the row as a rent, if any do."""
        return self.leases[row].sign if row in self.leases else ""

    @property
    def gpus(self) -> float:
        return sum(line.quantity * self.servers[line.row].gpus for line in self.server_lines)

    @property
    def server_price(self) -> float | None:
        """Of the kind of server on which most is spent."""
        kinds = [
            [line for line in self.server_lines if self.servers[line.row] == each] for each in self.servers.values()
        ]
        most = max(kinds, key=lambda lines: sum(line.amount for line in lines), default=None)
        return round(sum(line.amount for line in most) / sum(line.quantity for line in most), 2) if most else None


class _Table(NamedTuple):
    header: Row
    positions: Mapping[str, int]
    found: Lines


def is_quote(path: Path) -> bool:
    try:
        return any(is_header(likeliest_header(rows[:200], {})[1]) for rows in _sheets(path, {}).values())
    except InputError:
        return False


def read_quote(path: Path, library: Catalog, answers: Answers) -> QuoteReading:
    sheets = _sheets(path, answers.columns)
    tables = _tables(path, sheets, answers)
    name = _chosen_sheet(path, tables, answers.sheet)
    (header, positions, found), rows = tables[name], sheets[name]
    used = [line.row for line in found.lines]
    above = [
        Skipped(r.number, "above the header" if r.cells else "empty row") for r in rows if r.number < header.number
    ]
    warnings = [
        f"Row {skip.row} is left out: {skip.reason}. Mend it, or open the file in a spreadsheet and save it."
        for skip in found.skipped
        if isinstance(skip, Unreadable)
    ][:3]
    if others := [title for title in tables if title != name]:
        warnings.append(f"Only the sheet “{name}” was read, though {', '.join(others)} has priced lines too.")
    taken = set(used)
    around = [row for row in rows if row.number not in taken]
    covers = [row for title, others in sheets.items() if title not in tables for row in others[:100]]
    priced = [cell for row in rows if row.number in taken for cell in row.cells if is_amount(cell) or len(cell) <= 3]
    headings = [header.cells[at] for field, at in positions.items() if field in MONEY_COLUMNS]
    elsewhere = [
        headings,
        *([cell for row in part for cell in row.cells] for part in (around[: len(above)], around, covers)),
    ]
    currency = quote_currency(str(path), marks_in(priced), list(map(marks_in, elsewhere)), answers.currency)
    servers = servers_among(found.lines, library)
    return QuoteReading(
        found.lines,
        servers,
        leases_among(found.lines, servers, rows, header, library, currency),
        found.unpriced,
        found.net_total,
        found.stated_total,
        currency,
        quote_details(str(path), [row for row in (*covers, *around) if row.cells], answers),
        ColumnMap(header.cells, FIELDS, positions),
        Ledger(used, sorted([*above, *found.skipped]), warnings),
    )


def _sheets(path: Path, chosen: Mapping[str, str]) -> dict[str, list[Row]]:
    return quote_sheets(path, lambda rows: len(likeliest_header(rows, chosen)[1]))


def _tables(path: Path, sheets: Mapping[str, list[Row]], answers: Answers) -> dict[str, _Table]:
    """Those with a priced line, by sheet."""
    chosen, names = answers.columns, [field.name for field in FIELDS]
    if strays := chosen.keys() - set(names):
        raise InputError(f"--column {min(strays)}: is not one of {', '.join(names)}.")
    headers = {name: likeliest_header(rows, chosen) for name, rows in sheets.items()}
    header, positions = max(
        headers.values(), key=lambda each: (is_header(each[1]), len(each[1])), default=(Row(1, ()), {})
    )
    if lost := [text for name, text in chosen.items() if text and name not in positions]:
        raise InputError(f"{path}: has no column {lost[0]!r}.")
    if not is_header(positions):
        missing = next(field for field in FIELDS if field.name not in positions)
        advice = "A quote's header has a quantity, a description and a price in one row."
        raise MissingColumn(path, missing.label, missing.name, ColumnMap(header.cells, FIELDS, positions), advice)
    tables, faults = {}, []
    for name, (header, positions) in headers.items():
        if is_header(positions):
            place, below = (
                f"{path}, {name}" if name else str(path),
                [r for r in sheets[name] if r.number > header.number],
            )
            columns = [at for field, at in positions.items() if field != "description"]
            numbers = AmountReader(
                place, answers.decimal, (r.cells[at] for r in below for at in columns if at < len(r.cells))
            )
            settled = with_amount_found(below, positions, chosen, numbers)
            read = list(entries(place, below, header, settled, chosen, numbers))
            if (
                sum(bool((each.amount and each.amount.value) or (each.price and each.price.value)) for each in read)
                > LINE_LIMIT
            ):
                raise InputError(f"{place}: is over the limit of {LINE_LIMIT} priced rows for a quote.")
            found = sorted_out(read)
            faults += [f" Row {skip.row}: {skip.reason}." for skip in found.skipped if isinstance(skip, Unreadable)]
            if found.lines:
                tables[name] = _Table(header, settled, found)
    if not tables:
        raise InputError(f"{path}: has no line with a quantity and a price.{''.join(faults[:1])}")
    return tables


def _chosen_sheet(path: Path, tables: Mapping[str, _Table], typed: str) -> str:
    if typed in tables:
        return typed
    if typed:
        raise InputError(f"{path}: has no sheet {typed[:40]!r} with priced lines.")
    names = [name for name in tables if not words.OPTION.search(words.plain(name))] or list(tables)
    if len(names) > 1:
        options = {name: f"{name}, {grouped(tables[name].found.net_total)}" for name in names}
        raise Question(f"{path}: several sheets have priced lines. Which is the quote?", "sheet", options)
    return names[0]
