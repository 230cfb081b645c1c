"""Vendors' quotes: what the preview shows, and what the plan takes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from planner.importers.apply_to_plan import AppliedImport
from planner.importers.preview import Decision, Decisions, ImportKind, Preview
from planner.importers.questions import Answers
from planner.importers.quotes.bill_items import LEFT_OUT, OWN, POOLED, Mapped, bill_items, mapped_lines
from planner.importers.quotes.onto_bill import adopt_quote, exchange_rate, replaced_quotes
from planner.importers.quotes.reading import QuoteReading, is_quote, read_quote
from planner.plan.document import Quote
from planner.progress import Progress
from planner.report.page import Answer, Cell, Figure, Verdict
from planner.report.wording import cut_short, listed
from planner.sheet.formatting import currency_sign, grouped, significant, whole_money
from planner.sizing.evaluated_design import EvaluatedDesign

_COLUMNS = ("Row", "Description", "Quantity", "Net price each", "Amount", "Goes to")
_TO_COME = re.compile(r"(?i)tb[acd]|to be|request|anfrage|aufwand|poa|call|demande|\?")
_SAME_TOTAL = 0.5
_RENTS_NAMED = 2


def preview_quote(path: Path, sized: EvaluatedDesign, answers: Answers, progress: Progress) -> Preview:
    quote = read_quote(path, sized.catalog, answers)
    details, mapped = quote.details, mapped_lines(quote, sized, answers.lines)
    heading = Quote(
        vendor=details.vendor, number=details.number or path.stem[:80], date=details.date, expires=details.expires
    )
    servers = sum(line.quantity for line in quote.server_lines)
    found = {name: str(getattr(heading, name) or "") for name in ("vendor", "number", "date", "expires")}
    facts = {
        "currency": quote.currency,
        "net_total": quote.net_total,
        "stated_total": quote.stated_total,
        "servers": round(servers),
        "gpus": round(quote.gpus),
        "server_price": quote.server_price,
        **{name: text or None for name, text in found.items()},
        "skipped": quote.ledger.skipped,
    }

    def adopt() -> AppliedImport:
        if details.doubt:
            raise details.doubt
        rate = exchange_rate(quote, sized.sheet.currency, answers.rate)
        converted = f"converted from {quote.currency} at {rate:g}" * (quote.currency != sized.sheet.currency)
        return adopt_quote(sized, quote, heading.changed(remark=converted), mapped, rate)

    choices = dict.fromkeys(key for each in mapped for key in each.options)
    usage = f"Change where a row goes with --line ROW=ITEM. The items are {', '.join(choices)}."
    return Preview(
        _answer(quote, heading, servers),
        facts,
        adopt,
        replace(quote.ledger, warnings=[*_notes_on_rents(quote), *quote.ledger.warnings]),
        [*_notes_on_the_quote(quote, heading), *_notes_on_the_plan(sized, quote, heading, mapped)],
        columns=quote.columns,
        decisions=Decisions("Lines", _COLUMNS, {each.line.row: _cells(quote, each) for each in mapped}, usage),
        found=found | {"currency": quote.currency or ""},
    )


def _money(quote: QuoteReading, amount: float) -> str:
    sign = currency_sign(quote.currency) if quote.currency else ""
    return "−" * (amount < 0) + sign + grouped(abs(amount), 2 if round(amount, 2) % 1 else 0)


def _count(quantity: float) -> str:
    return significant(quantity, 6)


def _answer(quote: QuoteReading, heading: Quote, servers: float) -> Answer:
    stated, gap = quote.stated_total, (quote.stated_total or 0) - quote.net_total
    agrees = stated is not None and abs(gap) < _SAME_TOTAL
    if stated is None:
        said = "The quote has no total before tax to check its lines against."
    elif agrees:
        said = "The quote’s lines add up to the vendor’s total."
    else:
        said = (
            f"The vendor’s total is {_money(quote, abs(gap))} {'above' if gap > 0 else 'below'} the sum of the lines."
        )
    figures = [Figure(_money(quote, quote.net_total), "sum of the lines, before tax")]
    figures += [Figure(_money(quote, stated), "the vendor’s total")] if stated is not None else []
    if (price := quote.server_price) is not None:
        figures += [
            Figure(_count(servers), f"server{'s' * (servers != 1)}, with {_count(quote.gpus)} GPUs in all"),
            Figure(_money(quote, price), "for one server"),
        ]
    detail = f"{heading.title}."
    if quote.leases.keys() & quote.servers.keys():
        return Answer(
            Verdict.CAUTION, "The servers’ price looks like a rent, not a purchase.", figures, f"{detail} {said}"
        )
    return Answer(Verdict.GOOD if agrees and not quote.leases else Verdict.CAUTION, said, figures, detail)


def _notes_on_rents(quote: QuoteReading) -> list[str]:
    """The largest first."""
    notes = []
    for line in sorted((each for each in quote.lines if each.row in quote.leases), key=lambda each: -each.amount):
        sign, usual = quote.leases[line.row]
        signs = [f"says “{sign}”"] * bool(sign)
        if usual:
            signs.append(
                f"asks {_money(quote, line.price)} for a server that the catalog has at {whole_money(usual, 'USD')}"
            )
        remedy = "If it is a rent, leave it out, and import it as cloud prices."
        if line.row not in quote.servers:
            remedy = "If it recurs, leave it out, and add a yearly line of your own on the Budget tab."
        notes.append(f"Row {line.row} {' and '.join(signs)}. The plan would pay that only once. {remedy}")
    if rest := len(notes[_RENTS_NAMED:]):
        notes[_RENTS_NAMED:] = [f"More rows look like rents: {grouped(rest)}."]
    return notes


def _cells(quote: QuoteReading, mapped: Mapped) -> list[Cell | Decision]:
    line = mapped.line
    return [
        Cell(str(line.row), line.row),
        Cell(cut_short(line.description, 100)),
        Cell(_count(line.quantity), line.quantity),
        Cell(_money(quote, line.price), line.price),
        Cell(_money(quote, line.amount), line.amount),
        Decision("lines", mapped.choice, mapped.options, "choose one"),
    ]


def _notes_on_the_quote(quote: QuoteReading, heading: Quote) -> Iterator[str]:
    wrong = sorted((line for line in quote.lines if line.gap), key=lambda line: -abs(line.gap))
    for line in wrong[:2]:
        yield (
            f"Row {line.row} says {_money(quote, line.amount + line.gap)}, but {_count(line.quantity)} × "
            f"{_money(quote, line.price)} is {_money(quote, line.amount)}."
        )
    if wrong[2:]:
        rows = cut_short(", ".join(str(line.row) for line in wrong[2:]), 80)
        yield f"Quantity times price differs from the amount in these rows too: {rows}."
    if open_items := [cut_short(each.description, 40) for each in quote.unpriced if _TO_COME.search(each.no_price)]:
        yield f"Still to be priced, and so in neither total: {cut_short(listed(open_items), 150)}."
    if heading.has_expired(date.today()):
        yield f"The quote expired on {heading.expires}."
    elif not heading.expires:
        yield "No date of expiry was found. Give one, and the plan will warn when it has passed."


def _notes_on_the_plan(
    sized: EvaluatedDesign, quote: QuoteReading, heading: Quote, mapped: Sequence[Mapped]
) -> Iterator[str]:
    for key, target in bill_items(sized).items():
        quoted = sum(each.line.quantity for each in mapped if each.choice == key and each.line.row in quote.servers)
        if quoted and quoted != (planned := sized[target.item.quantity]):
            yield f"The quote is for {_count(quoted)} servers. The design keeps its {_count(planned)}, at that price."
    if any(each.choice in (OWN, POOLED) for each in mapped):
        yield "New lines are added to the bill, and paid at the start. Check that the bill does not have them already."
    if left := sum(each.line.amount for each in mapped if each.choice == LEFT_OUT):
        yield f"{_money(quote, left)} is left out of the plan."
    for earlier in replaced_quotes(sized, heading, mapped):
        yield f"In this design, it replaces all that came from {earlier.title}."


KIND = ImportKind(
    "Vendor’s quote",
    "read a vendor's quote, check its sums and put its prices on the bill",
    preview_quote,
    ("lines", "vendor", "number", "date", "expires", "currency", "rate", "sheet", "columns", "dates", "decimal"),
    recognises_table=is_quote,
)
