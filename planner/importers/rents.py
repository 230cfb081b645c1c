"""Cloud price lists, SkyPilot's or hand-made, as rents for one GPU for one hour."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

from planner.catalog.gpu_names import accelerator_named, accelerators_named
from planner.catalog.library import Catalog
from planner.errors import InputError
from planner.importers import price_words as words
from planner.importers.currencies import currencies_in
from planner.importers.questions import (
    Answers,
    BadAnswer,
    Flag,
    Ledger,
    Question,
    Skipped,
    Unreadable,
    unreadable_warnings,
)
from planner.importers.tables.columns import ColumnMap, WantedColumn, match_columns, recogniser, squeeze
from planner.importers.tables.numbers import ExactNumber, plain_number
from planner.importers.tables.reader import DataTable, Row, read_table
from planner.progress import Progress, ignore_progress
from planner.sheet.formatting import significant

Term = Literal["by the hour", "reserved", "spot"]

_GPUS = ("AcceleratorName", "GPU type", "GPU model", "GPU name", "GPU", "Accelerator", "Model", "Card", "Hardware")
_MACHINES = ("InstanceType", "Instance", "Instance name", "Machine", "Machine type", "Node", "Server", "Configuration")
_NAMES = (*_MACHINES, "Offer", "Product", "Item", "Name", "SKU", "Description")
_COUNTS = ("AcceleratorCount", "GPUs", "GPU count", "Number of GPUs", "No of GPUs", "Num GPUs", "GPU qty", "Count")
FIELDS = (
    WantedColumn("gpu", "GPU", (*_GPUS, *_NAMES, "GPUs"), required=True),
    WantedColumn("count", "GPUs a machine", (*_COUNTS, *(f"GPUs {per}{m}" for per in ("", "per ") for m in _MACHINES))),
    WantedColumn("price", "Price", ("Price", "Unit price", "Rate", "Cost", "Rent"), required=True),
    WantedColumn("unit", "Unit", ("Unit", "Per", "Price unit", "Price per", "Billing unit", "Basis", "UoM", "Units")),
    WantedColumn("period", "Period", ("Period", "Billing period", "Billing", "Billed")),
    WantedColumn("term", "Term", ("Term", "Commitment", "Pricing", "Offer type", "Type", "Plan", "Contract")),
    WantedColumn("provider", "Provider", ("Provider", "Cloud", "Vendor", "Supplier")),
    WantedColumn("machine", "Machine", _NAMES),
    WantedColumn("memory", "GPU memory", ("GpuInfo", "GPU memory", "VRAM")),
    WantedColumn("currency", "Currency"),
)
_PRICE_HEADER = re.compile(r"price|\bcost|\brate\b|\brent\b|[$€£]|\b(?:usd|eur|gbp)\b|on.?demand", re.IGNORECASE)
_SPOT = re.compile(r"spot|pre-?emptible|interruptible", re.IGNORECASE)
_RESERVED = re.compile(r"reserv|commit|contract|[0-9][- ]?(?:y|yrs?|years?|mo|months?)\b", re.IGNORECASE)
_COUNT_IN_NAME = re.compile(
    r"(?<![a-z0-9.])([0-9]{1,3}) ?(?:[x×](?!l(?:arge)?\b)(?![0-9])|[- ]?gpus?\b)"
    r"|(?:(?<![a-z])[x×] ?|:)([0-9]{1,3})(?![0-9]| ?gi?b)",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    r"[^0-9.,-]{0,8}?([0-9.,][0-9.,'’\s]*(?:[eE][-+]?[0-9]+)?)(k\b)?((?:/|per ).*|(?:[^0-9–-][^0-9]*)?)", re.IGNORECASE
)
_MEMORY = re.compile(r"SizeInMiB\W+([0-9]{1,7})|^([0-9]{2,3}) ?(?:Gi?B)?$", re.IGNORECASE)
_SKYPILOT = {"instancetype", "acceleratorname", "acceleratorcount"}
_SKYPILOT_GB = {"A100": 40.0, "V100": 16.0}
"""Its larger parts have their memory in their names."""
_NO_GPU = re.compile(r"none|no gpu|cpu(?:[- ]only)?|(?:sub)?totals?", re.IGNORECASE)
_THINGS, _USUAL_PERIODS = {"gpu": "one GPU", "machine": "a whole machine"}, ("hour", "month", "second")
_ROWS_A_REPORT = 2000


class Offer(NamedTuple):
    row: int
    provider: str
    name: str
    accelerator: str | None
    listed: str
    """Its price, with the unit that it was taken to have."""
    gpu_hour_price: float
    currency: str
    term: Term


@dataclass(frozen=True)
class RentsReading:
    offers: Sequence[Offer]
    ledger: Ledger
    columns: ColumnMap


def is_skypilot(start: str) -> bool:
    return "AcceleratorName" in start and "AcceleratorCount" in start


def is_list_of_rents(path: Path) -> bool:
    """A provider or a period beside the price tells it from purchase prices."""
    try:
        table, columns = _table(path, {})
    except InputError:
        return False
    names = set(map(squeeze, table.header))
    if "id" in names or names >= _SKYPILOT:  # The catalog's own rows have an id.
        return names >= _SKYPILOT
    cells = [columns.cell(row.cells, field) for row in table.rows[:20] for field in ("unit", "period", "price")]
    is_timed = 2 * sum(bool(words.period_in(cell)) for cell in cells) >= max(len(table.rows[:20]), 1)
    is_cloud = squeeze(columns.cell(table.header, "provider")) in ("provider", "cloud")
    return is_timed or is_cloud or bool(words.period_in(columns.cell(table.header, "price")))


def read_rents(path: Path, library: Catalog, answers: Answers, progress: Progress = ignore_progress) -> RentsReading:
    table, columns = _table(path, answers.columns)
    reader = _OfferReader(table, columns, library, answers)
    offers, skipped = [], list(table.skipped)
    for position, row in enumerate(table.rows):
        if position % _ROWS_A_REPORT == 0:
            progress(position / len(table.rows))
        if isinstance(found := reader.offer(row), Offer):
            offers.append(found)
        else:
            skipped.append(found)
    faulty = [skip for skip in skipped if isinstance(skip, Unreadable)]
    first = f"row {faulty[0].row}: {faulty[0].reason}" if faulty else ""
    if not offers:
        raise InputError(f"{path}: holds no row with a GPU and a price{f'; {first}' * bool(first)}.")
    warnings = unreadable_warnings(faulty)
    if reader.is_skypilot and not all(offer.provider for offer in offers):
        warnings.append("A row with no InstanceType prices the GPUs alone. The machine that holds them costs more.")
    warnings += [*columns.unread_notes(), *table.unread_notes()]
    return RentsReading(offers, Ledger([offer.row for offer in offers], sorted(skipped), warnings), columns)


def _table(path: Path, chosen: Mapping[str, str]) -> tuple[DataTable, ColumnMap]:
    usual = recogniser(FIELDS, chosen)
    table = read_table(path, lambda cell: usual(cell) or 0.9 * _heads_a_price(cell))
    others = recogniser([field for field in FIELDS if field.name != "price"], {})
    prices = [text for text in table.header if _heads_a_price(text) and not others(text)]
    if prices and "price" not in chosen:
        best = min(
            prices, key=lambda text: (_term_in(text) != "by the hour", not (usual(text) or words.period_in(text)))
        )
        chosen = {**chosen, "price": best}
    return table, match_columns(path, table.header, FIELDS, chosen)


def _heads_a_price(cell: str) -> bool:
    return (
        len(cell) < 60
        and not re.match(r"\W*[0-9.,]{2}", cell)
        and bool(_PRICE_HEADER.search(cell) or words.period_in(cell))
    )


def _plain(cell: str) -> str:
    return cell if cell.isascii() or isinstance(cell, ExactNumber) else unicodedata.normalize("NFKC", cell)


def _term_in(text: str) -> Term:
    return "spot" if _SPOT.search(text) else "reserved" if _RESERVED.search(text) else "by the hour"


class _OfferReader:
    def __init__(self, table: DataTable, columns: ColumnMap, library: Catalog, answers: Answers) -> None:
        self._table, self._columns, self._library, self._decimal = table, columns, library, answers.decimal
        self.is_skypilot = set(map(squeeze, table.header)) >= _SKYPILOT
        self._header = columns.cell(table.header, "price")
        self._remarks = ["USD per machine-hour"] if self.is_skypilot else words.remarks(table)
        self._units_have_periods = any(words.period_in(columns.cell(row.cells, "unit")) for row in table.rows[:200])
        self._answer = answers.price_per.strip()
        if self._answer and not (words.rented_thing_in(self._answer) and words.period_in(self._answer)):
            raise BadAnswer("The price's unit", Flag("--price-per"), " must be such as gpu-hour or machine-month.")
        # A provider's list names the same few GPUs and units again for each region.
        self._accelerator, self._unit = cache(self._find_accelerator), cache(self._find_unit)

    def offer(self, row: Row) -> Offer | Skipped:
        if misfit := self._table.misfit(row):
            return Unreadable(row.number, misfit)
        text = {field.name: _plain(self._columns.cell(row.cells, field.name)) for field in FIELDS}
        count = self._count(text, row)
        if words.is_no_figure(text["gpu"]) or _NO_GPU.fullmatch(text["gpu"]) or count == 0:
            return Skipped(row.number, "no GPU")
        if words.is_no_figure(text["price"]):
            return Skipped(row.number, "no price")
        if not (match := _AMOUNT.fullmatch(text["price"][:80])) or (amount := self._amount(match, text, row)) is None:
            return Unreadable(row.number, "its price is not one amount")
        if not amount:
            return Skipped(row.number, "no price")
        around = text["price"][: match.start(1)] + " " + match[3]
        thing, period, currency = self._unit(around, text["unit"], text["period"], text["currency"])
        if self._units_have_periods and text["unit"] and not words.period_in(text["unit"]):
            return Unreadable(row.number, "its unit names no length of time")
        if not (period and (thing or count == 1)):
            raise self._question(row, thing, period)
        if thing == "machine" and not count:
            return Unreadable(row.number, "its price is for a machine, and it does not say how many GPUs that has")
        price = amount / (count if thing == "machine" and count else 1) * words.PERIODS["hour"] / words.PERIODS[period]
        term = _term_in(" ".join((text["term"], self._header, text["unit"], text["gpu"], text["machine"])))
        if term == "by the hour" and words.PERIODS[period] >= words.PERIODS["month"]:
            term = "reserved"  # It is paid for, used or not.
        accelerator = self._accelerator(text["gpu"], text["count"], text["machine"], text["memory"])
        gpus = f"{significant(count)} GPUs" if thing == "machine" and count and count != 1 else "one GPU"
        listed = f"{significant(amount, 8)} a {period} for {gpus}"
        listed = listed.replace(" a hour", " an hour")
        provider = text["provider"] or text["machine"]
        return Offer(row.number, provider, text["gpu"], accelerator, listed, float(f"{price:.12g}"), currency, term)

    def _amount(self, match: re.Match[str], text: Mapping[str, str], row: Row) -> float | None:
        digits = match[1].strip()
        cell = ExactNumber(digits) if isinstance(text["price"], ExactNumber) else digits
        amount = plain_number(self._table.number(cell, row, self._decimal))
        return None if amount is None or amount > 1e12 else amount * (1000 if match[2] else 1)

    def _count(self, text: Mapping[str, str], row: Row) -> float | None:
        if (count := plain_number(self._table.number(text["count"], row, self._decimal))) is not None:
            return count if count == 0 or 0.01 <= count <= 100_000 else None
        matches = (_COUNT_IN_NAME.search(text[field][:300].replace("_", " ")) for field in ("count", "gpu", "machine"))
        return next((float(match[1] or match[2]) for match in matches if match), None)

    def _find_accelerator(self, gpu: str, count: str, machine: str, memory: str) -> str | None:
        size = _MEMORY.search(memory[:1000])
        gigabytes = size and (float(size[1]) / 1024 if size[1] else float(size[2]))
        fitting = accelerators_named(gpu, self._library, gigabytes or _SKYPILOT_GB.get(gpu * self.is_skypilot))
        if len(fitting) == 1:
            return fitting[0].id
        named = (accelerator_named(other, self._library) for other in (count, machine) if other)
        return next((found for found in named if found and (not fitting or found in (a.id for a in fitting))), None)

    def _find_unit(self, around: str, unit: str, period: str, currency: str) -> tuple[str, str, str]:
        """What is rented, for how long, and in what currency. The nearest word decides each."""
        texts = (around, unit, period, self._header, *self._remarks, self._answer)

        def first(said_in: Callable[[str], str]) -> str:
            return next(filter(None, map(said_in, texts)), "")

        coded = [currency.upper()] if len(currency) == 3 and currency.isalpha() else []
        found = currencies_in([around]) or coded or currencies_in([currency, *texts])
        return first(words.rented_thing_in), first(words.period_in), found[0] if found else "USD"

    def _question(self, row: Row, thing: str, period: str) -> Question:
        options = {
            f"{name}-{length}": f"{title} for one {length}"
            for length in ([period] if period else _USUAL_PERIODS)
            for name, title in _THINGS.items()
            if thing in ("", name)
        }
        place = f"{self._table.path}, row {row.number}"
        return Question(f"{place}: the price's unit is not given in full. What is it for?", "price_per", options)
