"""What each line of a quote may price on the bill, and what it is proposed for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from planner.catalog.compute import System
from planner.catalog.gpu_names import same_model
from planner.catalog.network import Switch
from planner.errors import InputError, did_you_mean
from planner.formulas.budget.bill import Category, Item
from planner.importers.quotes import words
from planner.importers.quotes.lines import QuoteLine
from planner.importers.quotes.reading import QuoteReading
from planner.importers.quotes.servers import Server
from planner.sheet import Line
from planner.sheet.units import MONEY
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.parts import GroupParts

OWN, POOLED, LEFT_OUT = "own", "rest", "none"
_ELSEWHERE = {OWN: "A new line on the bill", POOLED: "One new line for all such rows", LEFT_OUT: "Leave it out"}
_MOST_OWN_LINES = 20
_KEYWORDS = {
    "installation": re.compile(
        r"^(?:on ?site )?(?:install\w*|aufbau|inbetriebnahme|montage|deployment|rack and stack)\b"
    ),
    "freight": re.compile(r"^(?:freight|shipping|delivery|fracht\w*|versand\w*|lieferung|livraison|transport\w*)\b"),
    "spares": re.compile(r"^(?:spare parts|spares|ersatzteil\w*)\b"),
    "management": re.compile(r"^(?:management|verwaltungs|login|head|admin) ?(?:server|node|knoten)"),
    "power_strips": re.compile(r"^(?:\w+ ){0,2}pdus?\b"),
}


@dataclass(frozen=True)
class BillItem:
    group: GroupParts
    item: Item

    @property
    def is_lump(self) -> bool:
        """An extra is a share of the hardware, which a quote replaces with an amount."""
        return self.item.category is Category.EXTRAS

    @property
    def is_servers(self) -> bool:
        return self.item.price is self.group.capital.servers.price

    @property
    def line(self) -> Line:
        return self.item.cost if self.is_lump else self.item.price

    @property
    def name(self) -> str:
        return self.line.key.rpartition(".")[2].rpartition("_")[0]

    @property
    def id(self) -> str:
        """Such as `servers`, or `purchase_a.servers` for a later purchase."""
        return ".".join([*self.line.key.split(".")[:-2], self.name])


@dataclass(frozen=True)
class Mapped:
    line: QuoteLine
    options: Mapping[str, str]
    choice: str
    """The id of an item or of a system to buy, one of `_ELSEWHERE`, or nothing while it is undecided."""


def bill_items(sized: EvaluatedDesign) -> dict[str, BillItem]:
    """What the design buys by the piece, and the extras that a vendor may charge for."""
    items = [
        BillItem(group, item)
        for group in sorted(sized.parts.purchases, key=lambda group: sized[group.span.start])
        if sized[group.hardware.nodes]
        for item in group.capital.bill.items
    ]
    return {
        each.id: each
        for each in items
        if (each.name in _KEYWORDS if each.is_lump else each.item.listed is not None and sized[each.item.quantity] > 0)
        and each.line.unit is MONEY
    }


def mapped_lines(quote: QuoteReading, sized: EvaluatedDesign, typed: Mapping[int, str]) -> list[Mapped]:
    if strays := typed.keys() - {line.row for line in quote.lines}:
        raise InputError(f"Row {min(strays)} is not a priced line of the quote.")
    items, systems = bill_items(sized), sized.catalog.all(System)
    mapped = {}
    for line in quote.server_lines:
        server = quote.servers[line.row]
        planned = [each for each in items.values() if each.is_servers and _is_bought(server, sized, each.group)]
        new = {each.id: f"A new purchase: {each.short_name}" for each in systems if server.fits(each)}
        proposal = planned[0].id if planned else next(iter(new)) if len(new) == 1 and not items else ""
        proposal = "" if quote.says_rent(line.row) else proposal
        options = {each.id: _label(sized, each) for each in planned} | new | _ELSEWHERE
        mapped[line.row] = Mapped(line, options, _choice(line, options, typed, proposal, items, server))
    choices = [each.choice for each in mapped.values() if each.choice not in _ELSEWHERE]
    bought = {key: each.options[key] for each in mapped.values() if (key := each.choice) in choices and key}
    # The rest belongs with the servers, so it prices nothing of a purchase of another system.
    groups = [items[key].group for key in choices if key in items]
    shared = [item.price for item in sized.parts.budget.capital.shared.items.values()]
    near = [each for each in items.values() if not mapped or each.group in groups or each.line in shared]
    rest = OWN if len(quote.lines) <= _MOST_OWN_LINES else POOLED
    for line in quote.lines:
        if line.row not in quote.servers:
            offered = [each for each in near if _may_price(line, each, sized)]
            options = bought | {each.id: _label(sized, each) for each in offered} | _ELSEWHERE
            proposal = next((each.id for each in offered if _is_for(line, each, sized)), rest)
            proposal = rest if quote.says_rent(line.row) else proposal
            mapped[line.row] = Mapped(line, options, _choice(line, options, typed, proposal, items, None))
    return [mapped[line.row] for line in quote.lines]


def _is_bought(server: Server, sized: EvaluatedDesign, group: GroupParts) -> bool:
    system = group.hardware.system
    return (
        system.accelerator in server.accelerators
        and sized[group.hardware.gpus_per_node] * system.nodes_per_unit == server.gpus
    )


def _may_price(line: QuoteLine, target: BillItem, sized: EvaluatedDesign) -> bool:
    if not target.is_servers:
        return True
    named = same_model(line.description, sized.catalog)
    return not named or target.group.hardware.system.accelerator in (each.id for each in named)


def _label(sized: EvaluatedDesign, target: BillItem) -> str:
    label = f"Servers: {target.group.hardware.system.short_name}" if target.is_servers else target.item.label
    return f"{label} ({sized.group_title(target.group)})" if len(sized.parts.purchases) > 1 else label


def _is_for(line: QuoteLine, target: BillItem, sized: EvaluatedDesign) -> bool:
    """Only where the description shows it to be the same thing: a cheaper switch must not price the plan's."""
    text = words.plain(line.description)
    if line.price < 0 or target.is_servers:
        return False
    if target.name in _KEYWORDS:
        return bool(_KEYWORDS[target.name].match(text))
    if words.ACCESSORY.search(" ".join(text.split()[:4])) or re.search(r"\b(?:for|fur|pour)\b", text):
        return False
    if switch := sized.catalog.find(Switch, target.line.entry):
        features = (
            "switch",
            switch.fabric.lower().partition(" ")[0],
            rf"\b{switch.ports}(?!\d)",
            rf"(?<!\d){switch.port_gbit_s:g} ?g",
        )
        return switch.id in text or all(re.search(feature, text) for feature in features)
    models = [word for word in words.plain(target.item.label).split() if re.fullmatch(r"[a-z]+\d\w{2,}", word)]
    return any(model in text.split() for model in models)


def _choice(
    line: QuoteLine,
    options: Mapping[str, str],
    typed: Mapping[int, str],
    proposal: str,
    items: Mapping[str, BillItem],
    server: Server | None,
) -> str:
    choice = typed.get(line.row, proposal)
    if choice in options or not choice:
        return choice
    takes = f"It takes {', '.join(options)}."
    if choice in items and (server or items[choice].is_servers):
        raise InputError(
            f"Row {line.row} is not a quote for the {items[choice].item.label}, and cannot price it. {takes}"
        )
    raise InputError(f"Row {line.row} cannot go to {choice[:40]!r}. {takes}{did_you_mean(choice, options)}")
