"""Capital by year: when each purchase is paid for, whether the money is there, and the shared gear of later years."""

from dataclasses import replace

from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.sentences import group_title, joined, quoted
from planner.export.workbook.statements import Block, Statement
from planner.export.workbook.year_grid import Yearly, is_empty, yearly
from planner.sheet import Expr, known_or, total, when
from planner.sheet.units import MONEY
from planner.sizing.parts import GroupParts


def capital_by_year(model: ExportedDesign) -> Statement:
    parts = model.sized.parts
    capital, limits, books = parts.budget.capital, parts.budget.limits, parts.budget.books
    paid = [
        Yearly(
            group_title(model, group.id),
            MONEY,
            {year: group.paid_in(year, group.capital.total) for year in parts.calendar.from_start},
            is_summed=True,
        )
        for group in parts.purchases
    ]
    paid += [
        yearly(capital.shared.capital, is_summed=True),
        Yearly("Building and plant", MONEY, {0: capital.facility.capital}, is_summed=True),
        yearly(capital.by_year, is_summed=True, is_total=True),
    ]
    written_off = [replace(row, is_summed=True) for row in depreciation_by_group(model)]
    written_off.append(yearly(books.depreciation, is_summed=True, is_total=True))
    blocks = [
        Block("What is bought", paid),
        Block("Money", [yearly(limits.available), yearly(limits.left)]),
        Block(
            "Depreciation, in a straight line", [*written_off, yearly(books.book_value, "Book value at the year's end")]
        ),
    ]
    subtitle = (
        f"In {model.currency}. Equipment is paid for in the year before it serves. "
        "Bill of materials and Later shared gear list the items."
    )
    return Statement("Capital by year", subtitle, blocks)


def depreciation_by_group(model: ExportedDesign) -> list[Yearly]:
    parts = model.sized.parts

    def charged(group_id: str | None) -> dict[int, Expr]:
        assets = [asset for asset in parts.budget.books.assets if asset.group == group_id]
        return {year: total(asset.depreciation(year) for asset in assets) for year in parts.calendar.years}

    def of_group(group: GroupParts) -> Yearly:
        cost, life, start = (
            quoted(model, line) for line in (group.capital.total, group.span.life, group.span.first_year)
        )
        label = joined(group_title(model, group.id), " (owned)" * group.owned)
        return Yearly(label, MONEY, charged(group.id), joined(cost, " over ", life, " from ", start))

    return [*map(of_group, parts.groups.values()), Yearly("Shared gear, building and plant", MONEY, charged(None))]


def later_gear(model: ExportedDesign) -> Statement:
    """Items that no year needs now are listed too, since a change to the fleet may call for them."""
    parts = model.sized.parts
    shared, years = parts.budget.capital.shared, parts.calendar.buying_years[1:]
    counts, costs = [], []
    for bought in zip(*map(shared.later_items, years), strict=True):
        item, by_year = bought[0].item, dict(zip(years, bought, strict=True))
        counts.append(Yearly(item.label, item.quantity.unit, {year: each.quantity for year, each in by_year.items()}))
        amounts = {year: when(each.quantity > 0, each.cost, 0) for year, each in by_year.items()}
        costs.append(Yearly(item.label, MONEY, amounts, is_summed=True))
    whole: dict[int, Expr] = {year: shared.capital[year] for year in years}
    extras = {year: whole[year] - total(known_or(row.figures[year], 0) for row in costs) for year in years}
    costs.append(Yearly("Extras, at the same shares", MONEY, extras, is_summed=True))
    costs.append(Yearly("Later shared gear, in all", MONEY, whole, is_summed=True, is_total=True))
    subtitle = (
        f"In {model.currency}. Storage, networks and management that are added or renewed after the start, by the year "
        "of payment. Prices follow the first purchase's bill. A dash means that none is needed."
    )
    if all(is_empty(model, row) for row in counts):
        subtitle += " At export no year needed any, but a change to the fleet may."
    blocks = [Block("Cost", costs), Block("Quantity", counts)] if years else []
    return Statement("Later shared gear", subtitle, blocks, has_start=False)
