"""The inputs that the brief workbook offers: those that move money, and that finance can judge."""

import math
from collections.abc import Iterator, Sequence

from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.inputs_sheet import InputGroups
from planner.export.workbook.line_cells import is_entered
from planner.export.workbook.sentences import Words, group_title, joined
from planner.formulas.budget.running import HOSTING
from planner.report.pages.finance import RATE, RETURNS
from planner.report.pages.fleet_groups import KINDS, owned_first
from planner.sheet import Line, Setting
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.prices_in_force import prices_in_force
from planner.studies.ranking import ranks_on_demand

_MAIN = ("budget.first_year", "demand.growth", "budget.discount_rate", "budget.utilisation", "budget.limit")
_PRICES = ("budget.catalog_discount", "budget.price_trend")
_RUNNING = (
    "site.energy_price", "budget.energy_inflation", "budget.staff", "budget.salary_usd", "budget.support_share",
    "budget.warranty", "budget.space_price", "budget.licence_price", "budget.inflation",
)  # fmt: skip
_RENTING = ("budget.rent_usd", "budget.cloud_storage_usd", "budget.cloud_trend")
_LARGEST_ITEMS, _LARGEST_IN_A_FLEET = 8, 3
"""Whose prices are offered besides the servers'. Any other takes a quote on the bill."""


def shows_rate(sized: EvaluatedDesign) -> bool:
    return RATE.is_used(sized) or ranks_on_demand(sized)


def chosen_inputs(model: ExportedDesign) -> InputGroups:
    """A price that a quote has replaced gives its place to the quote."""
    sized, in_force, seen = model.sized, prices_in_force(model.sized), set[Line]()
    groups: InputGroups = []
    for title, members in _groups(model):
        lines = (sized.sheet.lines.get(each) if isinstance(each, str) else each for each in members)
        inputs = (line for line in lines if line is not None and is_entered(line) and not isinstance(line, Setting))
        if offered := [each for each in dict.fromkeys(in_force.get(line, line) for line in inputs) if each not in seen]:
            groups.append((title, offered))
        seen.update(offered)
    return groups


def _groups(model: ExportedDesign) -> Iterator[tuple[Words, Sequence[Line | str | None]]]:
    sized = model.sized
    budget, finance = sized.parts.budget, sized.parts.finance
    yield "Main inputs", [*_MAIN, *["budget.limit_covers"] * ("budget.limit" in sized.entered)]
    for group in owned_first(sized):
        span, title = group.span, joined(f"{KINDS[group.owned]}  ·  ", group_title(model, group.id))
        bought = (span.first_year, span.life, None if sized.is_fleet else span.residual, group.capital.servers.listed)
        # Each purchase has prices of its own, so these must not look as if they moved all of them.
        prices = _item_prices(sized) if sized.is_fleet and group is sized.parts.first else []
        yield title, [group.hardware.nodes, *((span.last_year,) if group.owned else bought), *prices]
    if any(line.key in sized.entered for line in budget.limits.available):
        yield "Money by year", list(budget.limits.available)
    in_dollars = sized.sheet.currency == "USD" and sized[budget.basis.exchange_rate] == 1
    extras = budget.basis.extras
    prices = [] if sized.is_fleet else _item_prices(sized)
    yield "Prices", [None if in_dollars else budget.basis.exchange_rate, *_PRICES, *prices]
    yield "Extras on the bill", [*extras.on_hardware.values(), *extras.on_all.values()]
    yield "Running costs", [*_RUNNING, *_hosting(sized)]
    yield "Own lines", [line for line in sized.sheet if line.key.startswith("own.") and line.unit.is_money]
    yield "Renting", [*_RENTING, None if ranks_on_demand(sized) else "budget.cloud_usd"]
    for funder in finance.funders.values():
        shares = [funder.share_of(group.id) for group in sized.parts.purchases]
        terms = (funder.running_share, funder.first_year, funder.last_year, funder.award.limit)
        yield f"Funder  ·  {funder.name}", [*shares, funder.shared_share, *terms]
    yield "Loans", [finance.loans.share, finance.loans.rate, finance.loans.term]
    if shows_rate(sized):
        yield "Recharge rate", [finance.recharge.subsidy, finance.recharge.carried_in, finance.recharge.overhead]
    if RETURNS.is_used(sized):
        yield "Revenue", [finance.sales.price]
    yield "Settled by the engineering", settled_inputs(sized)


def settled_inputs(sized: EvaluatedDesign) -> list[str]:
    """The keys of the engineering's figures that finance most often asks about."""
    hours = [f"{workload.id}.gpu_time" for workload in sized.plan.workloads if workload.kind == "pool"]
    return ["site.pue", *hours, "demand.spare_share"]


def _item_prices(sized: EvaluatedDesign) -> list[Line | None]:
    """Of the costliest items of the first bill, and of any that is unpriced."""
    capital = sized.parts.first.capital
    items = [item for item in capital.bill.items if item.listed is not None and item is not capital.servers]
    priced = sorted((item for item in items if sized[item.cost] > 0), key=lambda item: -sized[item.cost])
    unpriced = [item for item in items if math.isnan(sized[item.cost])]
    return [item.listed for item in (*priced[: _LARGEST_IN_A_FLEET if sized.is_fleet else _LARGEST_ITEMS], *unpriced)]


def _hosting(sized: EvaluatedDesign) -> list[str]:
    """The price of the way that the plan is housed."""
    budget = sized.parts.budget
    is_rented = any(sized[line] for line in budget.cash.categories[HOSTING])
    return ["site.colocation_usd"] * is_rented
