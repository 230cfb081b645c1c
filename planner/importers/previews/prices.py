"""Cloud prices: what the preview shows, and what the plan takes. A rent reaches only the plan's rents."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from itertools import islice
from pathlib import Path
from statistics import median
from typing import NamedTuple

from planner.catalog.compute import Accelerator
from planner.catalog.site import Price
from planner.formulas.budget.cloud import OFFERS
from planner.importers.apply_to_plan import AppliedImport, with_figures
from planner.importers.preview import ImportKind, Preview
from planner.importers.questions import Answers
from planner.importers.rents import Offer, is_list_of_rents, is_skypilot, read_rents
from planner.progress import Progress
from planner.report import wording
from planner.report.imports import prices as report
from planner.report.imports.prices import Rent
from planner.sheet.formatting import grouped
from planner.sheet.units import HOUR
from planner.sizing.evaluated_design import EvaluatedDesign, size, size_all

_RENT_LINES = ("budget.rent_price", "budget.cloud_price")
_USUAL_RENTS = (0.03, 100)
"""In dollars for a GPU-hour. A wrong unit lands far outside."""
_FAR_OFF = 4
_OFFERS_LISTED = 500


class _Kind(NamedTuple):
    accelerator: str
    term: str
    currency: str


def preview_prices(path: Path, sized: EvaluatedDesign, answers: Answers, progress: Progress) -> Preview:
    reading = read_rents(path, sized.catalog, answers, progress)
    offers, names = reading.offers, {gpu.id: gpu.short_name for gpu in sized.catalog.all(Accelerator)}
    rents, currency = _rents(offers, names), sized.sheet.currency
    term = "reserved" if sized.parts.budget.cloud.is_reserved else "by the hour"
    wanted = _rented_gpus(sized)
    listed = {gpu: rent for gpu in wanted if (rent := rents.get(_Kind(gpu, term, "USD")))}
    # The catalog's rents are in dollars, so a rent in the plan's own currency is entered on its line instead.
    entered = {
        key: rent
        for key in _RENT_LINES
        if currency != "USD" and (rent := rents.get(_Kind(_gpu_of(sized, key), term, currency)))
    }
    taken = list(dict.fromkeys([*listed.values(), *entered.values()]))
    now = {rent: old.price_usd for gpu, rent in listed.items() if (old := wanted[gpu]) and old.price_usd}
    rows = (
        (o.row, o.provider, names.get(o.accelerator or "", o.name), o.listed, o.gpu_hour_price, o.currency)
        for o in offers
    )
    odd = _odd_prices(offers, now)
    facts = [
        {"accelerator": o.accelerator, "gpu_hour_price": o.gpu_hour_price, "currency": o.currency, "term": o.term}
        for o in offers
    ]
    return Preview(
        report.rents_answer(len(offers), list(rents.values()), taken, is_odd=bool(odd)),
        {"offers": facts},
        lambda: _adopt(sized, path, listed, entered),
        replace(reading.ledger, warnings=[*odd, *_doubts(offers, currency), *reading.ledger.warnings]),
        _notes(sized, [names.get(gpu, gpu) for gpu in wanted], listed, entered),
        report.rents_charts(list(rents.values()), now),
        [report.rents_table(list(rents.values()), taken), report.offers_table(islice(rows, _OFFERS_LISTED))],
        reading.columns,
    )


def _rents(offers: Sequence[Offer], names: Mapping[str, str]) -> dict[_Kind, Rent]:
    prices: defaultdict[_Kind, list[float]] = defaultdict(list)
    for offer in offers:
        if offer.accelerator:
            prices[_Kind(offer.accelerator, offer.term, offer.currency)].append(offer.gpu_hour_price)
    rents = {}
    for kind, each in prices.items():
        title = names[kind.accelerator] + ("" if kind.term == "by the hour" else f" ({kind.term})")
        rents[kind] = Rent(title, len(each), min(each), median(each), max(each), kind.currency)
    return rents


def _prefix(sized: EvaluatedDesign) -> str:
    return f"cloud-{sized.parts.budget.cloud.offer}-"


def _gpu_of(sized: EvaluatedDesign, key: str) -> str:
    return sized.line(key).entry.removeprefix(_prefix(sized))


def _rented_gpus(sized: EvaluatedDesign) -> dict[str, Price | None]:
    """The GPUs whose rent some design reads, each with the entry that it reads now."""
    gpus = dict.fromkeys(_gpu_of(design, key) for design in size_all(sized) for key in _RENT_LINES)
    return {gpu: sized.catalog.find(Price, _prefix(sized) + gpu) for gpu in gpus if gpu}


def _adopt(
    sized: EvaluatedDesign, path: Path, listed: Mapping[str, Rent], entered: Mapping[str, Rent]
) -> AppliedImport:
    entries = [_entry(_prefix(sized) + gpu, rent, path) for gpu, rent in listed.items()]
    priced = size(sized.plan.with_entries(entries), library=sized.library) if entries else sized
    applied = with_figures(priced, {key: rent.median / HOUR.scale for key, rent in entered.items()})
    return AppliedImport(applied.sized, (*_RENT_LINES, "budget.rent_demand_cost") if listed or entered else ())


def _entry(entry_id: str, rent: Rent, path: Path) -> Price:
    source = path.name[:100] + (f", the median of {rent.offers:,} offers" if rent.offers > 1 else "")
    saved = date.fromtimestamp(path.stat().st_mtime).isoformat()
    fields = {"id": entry_id, "name": rent.title[:200], "category": "cloud rental", "per": "GPU-hour"}
    ends = {"price_low_usd": rent.low, "price_high_usd": rent.high} if rent.low < rent.high else {}
    credit = {"source": source, "date": saved, "price_source": source, "price_date": saved}
    return Price.checked({**fields, "price_usd": rent.median, **ends, **credit}, str(path))


def _odd_prices(offers: Sequence[Offer], now: Mapping[Rent, float]) -> list[str]:
    doubts = [
        f"{rent.title} comes to {report.amount_text(rent.median, 'USD')}, against the plan’s "
        f"{report.amount_text(price, 'USD')}. Check its unit."
        for rent, price in now.items()
        if not price / _FAR_OFF < rent.median < price * _FAR_OFF
    ]
    if odd := [o for o in offers if o.currency == "USD" and not _USUAL_RENTS[0] < o.gpu_hour_price < _USUAL_RENTS[1]]:
        price = report.amount_text(odd[0].gpu_hour_price, "USD")
        doubts.append(f"Row {odd[0].row} comes to {price} for a GPU-hour, which is unlikely. Check its unit.")
    return doubts


def _doubts(offers: Sequence[Offer], currency: str) -> list[str]:
    doubts = []
    if other := sorted({offer.currency for offer in offers} - {"USD", currency}):
        doubts.append(f"Prices in {', '.join(other)} are not converted, so a plan in {currency} cannot take them.")
    if unknown := list(dict.fromkeys(offer.name[:30] for offer in offers if not offer.accelerator)):
        more = f" and {grouped(len(unknown) - 8)} more" if len(unknown) > 8 else ""
        doubts.append(f"These match no single GPU of the catalog: {', '.join(unknown[:8])}{more}.")
    return doubts


def _notes(
    sized: EvaluatedDesign, gpus: Sequence[str], listed: Mapping[str, Rent], entered: Mapping[str, Rent]
) -> list[str]:
    notes = [
        f"This plan’s comparison rents {wording.listed(gpus)} from {OFFERS[sized.parts.budget.cloud.offer]}. "
        "For other offers, change “System that you would rent” or “Rent from” and import again. "
        "A price by the month counts as a reservation, and spot prices are never taken."
    ]
    for key in _RENT_LINES:
        if key in sized.entered and key not in entered and _gpu_of(sized, key) in listed:
            notes.append(f"“{sized.label(key)}” is overridden, and stays so until you reset it.")
    return notes


KIND = ImportKind(
    "Cloud prices",
    "read a cloud price list into rents for a GPU-hour",
    preview_prices,
    ("price_per", "columns", "decimal"),
    is_skypilot,
    recognises_table=is_list_of_rents,
)
