"""Taking a quote's lines into the current design, as prices that remember where they came from."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence

from planner.catalog.compute import System
from planner.errors import InputError
from planner.importers.apply_to_plan import AppliedImport
from planner.importers.questions import BadAnswer, Flag
from planner.importers.quotes.bill_items import LEFT_OUT, OWN, POOLED, BillItem, Mapped, bill_items
from planner.importers.quotes.lines import QuoteLine
from planner.importers.quotes.reading import QuoteReading
from planner.plan.document import OwnLine, Quote, QuotedPrice
from planner.plan.quotes import bare_key, with_quote, withdrawn
from planner.plan.structure import add_own_line
from planner.sheet.number_style import styled
from planner.sheet.typed_numbers import typed_quantity
from planner.sheet.units import RATIO
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import EvaluatedDesign, size
from planner.sizing.group_editing import Column, GroupRow, change_groups

_LONGEST_NAME = 80
_MOST_OWN_LINES = 100


def exchange_rate(quote: QuoteReading, currency: str, typed: str) -> float:
    """Into the plan's currency. It is never looked up or assumed."""
    if quote.currency is None:
        raise BadAnswer("The quote does not say its currency. Enter it", Flag(f"--currency {currency}"), ".")
    if quote.currency == currency:
        if typed.strip():
            raise BadAnswer(f"The quote is in {currency}, as the plan is, so it takes no rate", Flag("--rate"), ".")
        return 1
    if not typed.strip():
        raise BadAnswer(
            f"The quote is in {quote.currency} and the plan in {currency}. Change the plan’s currency, "
            f"or enter the exchange rate in {currency} for one {quote.currency}",
            Flag("--rate N"),
            ".",
        )
    try:
        rate = typed_quantity(typed, RATIO)
    except InputError:
        rate = math.nan
    if not 1e-6 < rate < 1e6:
        raise BadAnswer(
            f"The exchange rate {typed[:20]!r}",
            Flag("--rate"),
            f" must be a number above zero, such as {styled('1.08')}.",
        )
    return rate


def replaced_quotes(sized: EvaluatedDesign, heading: Quote, mapped: Sequence[Mapped]) -> list[Quote]:
    """An earlier copy, and any quote for the same servers: its discount must not outlive its prices."""
    items = bill_items(sized)
    servers = [items[each.choice] for each in mapped if each.choice in items and items[each.choice].is_servers]
    rivals = [sized.quote_behind(each.line) for each in servers]
    return [quote for quote in sized.plan.quotes if quote.is_the_same_as(heading) or quote in rivals]


def adopt_quote(
    sized: EvaluatedDesign, quote: QuoteReading, heading: Quote, mapped: Sequence[Mapped], rate: float
) -> AppliedImport:
    if undecided := next((each for each in mapped if not each.choice), None):
        row = undecided.line.row
        raise BadAnswer(
            f"Row {row} says “{sign}”, so its price looks like a rent. The plan would pay it once, as if it bought the "
            "servers. Choose what becomes of that row"
            if (sign := quote.says_rent(row))
            else f"The design buys no servers like those of row {row}. A quote for one system cannot price another, "
            "so choose what becomes of that row",
            Flag(f"--line {row}={'|'.join(undecided.options)}"),
            ".",
        )
    lines: defaultdict[str, list[QuoteLine]] = defaultdict(list)
    for each in mapped:
        lines[each.choice].append(each.line)
    own = _own_lines(lines.pop(OWN, []), lines.pop(POOLED, []))
    lines.pop(LEFT_OUT, None)
    if not (lines or own):
        raise InputError("Every line is left out, so there is nothing to take.")
    earlier = replaced_quotes(sized, heading, mapped)
    sized, targets = _with_purchases(
        size(withdrawn(sized.plan, earlier), library=sized.library, earlier=sized), quote, lines
    )
    system = next((each.group.hardware.system.id for each in targets.values() if each.is_servers), "")
    prices = {target.line.key: _price(target, lines[key], quote) * rate for key, target in targets.items()}
    counts, plan = {}, sized.plan
    reusable = {price.key for each in earlier for price in each.prices}
    for name, count, price in own:
        like = (each for each in plan.own_lines if (each.name, each.quoted_with) == (name, system))
        line_id = next((each.id for each in like if f"own.{each.id}_price" in reusable - prices.keys()), "")
        if not line_id:
            if len(plan.own_lines) >= _MOST_OWN_LINES:
                raise InputError(
                    f"A plan holds at most {_MOST_OWN_LINES} own lines. Send some rows to one line for them all."
                )
            plan = add_own_line(plan, name, yearly=False)
            line_id = plan.own_lines[-1].id
            plan = plan.changed(own_lines=(*plan.own_lines[:-1], OwnLine(id=line_id, name=name, quoted_with=system)))
        prices[f"own.{line_id}_price"], counts[f"own.{line_id}_quantity"] = price * rate, count
    texts = {key: f"{value:.6f}" for key, value in (prices | counts).items()}
    sized = edit(size(plan, library=sized.library, earlier=sized), texts, this_design_only=True)
    kept = [QuotedPrice(key=bare_key(key), entry=sized.line(key).entry, amount=sized[key]) for key in prices]
    plan = with_quote(sized.plan, heading.changed(prices=kept))
    return AppliedImport(size(plan, library=sized.library, earlier=sized), tuple(prices))


def _own_lines(single: Sequence[QuoteLine], pooled: Sequence[QuoteLine]) -> list[tuple[str, float, float]]:
    """Each one's name, quantity and price."""
    own = [(line.description[:_LONGEST_NAME], line.quantity, line.price) for line in single]
    return [*own, ("Other lines of the quote", 1, sum(line.amount for line in pooled))] if pooled else own


def _with_purchases(
    sized: EvaluatedDesign, quote: QuoteReading, lines: Mapping[str, Sequence[QuoteLine]]
) -> tuple[EvaluatedDesign, dict[str, BillItem]]:
    """A choice that is a system's id becomes a purchase of as many servers as are quoted."""
    new, rows = [key for key in lines if key not in bill_items(sized) and sized.catalog.find(System, key)], []
    for key in new:
        units = sum(line.quantity for line in lines[key] if line.row in quote.servers)
        nodes = f"{units * sized.catalog.get(System, key).nodes_per_unit:.12g}"
        rows.append(
            GroupRow(
                {Column.KIND: "purchase", Column.SYSTEM: key, Column.NODES: nodes}, place=f"Row {lines[key][0].row}"
            )
        )
    items = bill_items(sized)
    sized, ids = change_groups(sized, rows)
    for key, group in zip(new, map(sized.parts.groups.__getitem__, ids), strict=True):
        items[key] = BillItem(group, group.capital.servers)
    return sized, {key: items[key] for key in lines}


def _price(target: BillItem, lines: Sequence[QuoteLine], quote: QuoteReading) -> float:
    """Lines that go with the main ones, such as rails or a discount, are spread over their quantity."""
    main = [line for line in lines if line.row in quote.servers]
    if not main:
        dearest = max(lines, key=lambda line: line.amount)
        main = [line for line in lines if line is dearest or (line.price > 0 and not target.is_servers)]
    price = sum(line.amount for line in lines) / (1 if target.is_lump else sum(line.quantity for line in main))
    if price < 0:
        raise InputError(
            f"Row {lines[0].row} would give “{target.item.label}” a price below zero. Make it a new line on the bill."
        )
    return price
