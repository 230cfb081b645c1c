"""What the cloud charges: for a GPU's hour, and for storage."""

from planner.catalog.compute import Accelerator
from planner.catalog.site import Price
from planner.formulas.budget.basis import Basis
from planner.formulas.budget.bill import is_old
from planner.formulas.calendar import Calendar
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.formulas.plausible import question_price
from planner.sheet import (
    Expr,
    Fact,
    Line,
    Section,
    Severity,
    all_of,
    constant,
    equal,
    estimate,
    holds,
    known_or,
    negate,
)
from planner.sheet import units as u

OFFERS = {
    "on-demand": "a GPU cloud, by the hour",
    "hyperscaler": "a hyperscaler, by the hour",
    "reserved": "a reservation at a GPU cloud",
    "capacity-block": "a reservation at a hyperscaler",
}
_FRESH_MONTHS = 3
_RESERVED_OFFERS = ("reserved", "capacity-block")
_PER_TB_MONTH = u.Unit("USD/TB-month", 1 / (u.TB.scale * u.MONTH.scale), u.DOLLARS - u.DATA - u.TIME)


@line_group
class Cloud:
    offer: str
    storage: Line
    old_rents: dict[str, Expr]
    """For each stale rent that the plan reads, whether a figure of the user's has replaced it."""

    @property
    def is_reserved(self) -> bool:
        """Paid for every hour, used or not."""
        return self.offer in _RESERVED_OFFERS


def cloud_terms(s: Section, picker: Picker, calendar: Calendar, basis: Basis, stored: Expr) -> Cloud:
    offer = picker.option(
        s, "cloud_offer", "Rent from", OFFERS, "on-demand",
        "The kind of cloud offer that owning is compared with. A reservation is paid for every hour.",
    )
    price = s.fact(
        "cloud_storage_usd", "Catalog price of cloud storage", _PER_TB_MONTH,
        picker.get(Price, "object-storage-standard").price(1 / _PER_TB_MONTH.scale),
        "Object storage. A parallel file system and egress cost more.",
    )
    storage = s.line(
        "cloud_storage", "Cloud storage over the years", u.MONEY,
        known_or(stored * price, 0) * basis.exchange_rate * calendar.length,
        "For what the fast file system would hold.",
    )
    return Cloud(offer, storage, {})


def rental_price(s: Section, picker: Picker, basis: Basis, cloud: Cloud, name: str, of: str, gpu: Accelerator) -> Line:
    rental = picker.find(Price, f"cloud-{cloud.offer}-{gpu.id}")
    listed = s.fact(
        f"{name}_usd", f"Catalog rent of {of}", u.USD.per(u.GPU_HOURS),
        rental.price(u.HOUR.scale) if rental else Fact(None, estimate(), entry=gpu.id),
        "In US dollars, for one GPU. It is not a quote.",
    )
    price = s.line(
        f"{name}_price", f"Rent of {of}", u.MONEY_PER_GPU_HOUR, listed * basis.exchange_rate,
        "The price of one GPU for an hour. Override it with a quote.",
    )
    price.entry = listed.entry
    usual = constant(listed.default / listed.unit.scale, listed.unit)
    question_price(s, f"{name}_price", price, usual * basis.exchange_rate)
    if rental and rental.price_usd and is_old(rental.price_date, picker.today, _FRESH_MONTHS):
        stale = constant(rental.price_usd, listed.unit) * basis.exchange_rate
        label = f"{gpu.short_name} ({rental.price_date})"
        replaced = negate(known_or(equal(price, stale), 0))
        cloud.old_rents[label] = all_of(cloud.old_rents[label], replaced) if label in cloud.old_rents else replaced
    return price


def check_rent_dates(s: Section, cloud: Cloud) -> None:
    s.check_each(
        "rents_fresh", "No rent is over three months old", cloud.old_rents or {"": holds(True)},
        "Rents can move by half in three months, and the cloud prices used are older than that: {failing}.",
        Severity.NOTE, advice="Enter today's.",
    )
