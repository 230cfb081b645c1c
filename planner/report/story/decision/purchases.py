"""The purchases over time, or the parts of a single one."""

from dataclasses import replace

from planner.formulas.budget.bill import Category
from planner.report.charts.kinds import Bars, BarSeries, Chart, Notice
from planner.report.headline import cost_text
from planner.report.page import Cell, Row, Table
from planner.report.pages.budget.charts import categories_chart
from planner.report.pages.budget.headline import bought
from planner.report.story.caveat import at_home_on
from planner.report.story.decision.words import capital_funders, funders_name, price_line, set_aside, sources
from planner.report.story.evidence import on_budget
from planner.report.story.figure_caveats import Caveat, of_checks, on_capital, some_of
from planner.report.story.pages import PlannedPage, Section
from planner.report.story.vendors import system_name
from planner.report.wording import NO_PRICE, in_turn, listed, said
from planner.sheet.formatting import grouped
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import servers_priced

_SUBJECT = "What is bought"
_MOST_YEARS = 7


def _paying_years(sized: EvaluatedDesign) -> list[int]:
    paid = {year for year, line in sized.parts.budget.capital.by_year.lines.items() if sized[line]}
    return sorted(paid | {int(sized[group.span.start]) - 1 for group in bought(sized)})


def _content(sized: EvaluatedDesign) -> Table | Chart:
    years = _paying_years(sized)
    if not servers_priced(sized):
        return Notice(_SUBJECT, NO_PRICE)
    if not years:
        return Notice(_SUBJECT, "This design buys nothing.")
    return _by_year(sized, years) if len(years) > 1 else _by_part(sized, years[0])


def _by_part(sized: EvaluatedDesign, year: int) -> Chart:
    if not isinstance(chart := categories_chart(sized), Bars):
        return chart
    [series], capital = chart.series, sized.parts.budget.capital.all_years
    parts = sorted((p for p in zip(chart.categories, series.values, strict=True) if p[1]), key=lambda p: -p[1])
    name, most = parts[0]
    return replace(
        chart,
        finding=f"One purchase, of {cost_text(sized, capital)} in {sized.date_text(year)}: "
        f"{said(sized, most, capital)} of it is for {name.lower()}",
        categories=[name for name, _ in parts],
        series=[BarSeries(series.name, [value for _, value in parts], series.hue)],
    )


def _by_year(sized: EvaluatedDesign, years: list[int]) -> Table:
    capital = sized.parts.budget.capital
    steps = [[year] for year in years]
    if len(steps) > _MOST_YEARS:
        steps[_MOST_YEARS - 1 :] = [years[_MOST_YEARS - 1 :]]
    rows = [_row(sized, step) for step in steps]
    gpus = sum(row.cells[3].number or 0 for row in rows)
    whole = (Cell(grouped(gpus), gpus, marked=True), Cell(cost_text(sized, capital.all_years), 0, marked=True))
    rows.append(Row([Cell("In all", marked=True), Cell(""), Cell(""), *whole]))
    title = (
        f"We spend {cost_text(sized, capital.all_years)} in {len(years)} steps, starting with "
        f"{rows[0].cells[-1].text} in {sized.date_text(years[0])}"
    )
    note = "Each year's cost includes any racks, networks, storage and plant that are bought with it."
    columns = ["Paid in", "In service from", "What", "GPUs", "Cost"]
    if funders := capital_funders(sized):
        columns.append(f"From {funders_name(funders)}")
        paid = [
            sum(sized[funder.capital[year]] for funder in funders for year in step if year in funder.capital.lines)
            for step in (*steps, years)
        ]
        rows = [
            Row([*row.cells, Cell(said(sized, funded, capital.all_years), funded, marked=row is rows[-1])])
            for row, funded in zip(rows, paid, strict=True)
        ]
    return Table(title, columns, rows, note)


def _row(sized: EvaluatedDesign, years: list[int]) -> Row:
    capital = sized.parts.budget.capital
    groups = [group for group in bought(sized) if sized[group.span.start] - 1 in years]
    gpus = sum(sized[group.hardware.gpus] for group in groups)
    cost = sum(sized[capital.by_year[year]] for year in years if year in capital.by_year.lines)
    paid, serves = (sized.date_text(years[0] + later) + " on" * (len(years) > 1) for later in (0, 1))
    sizes = (f"{sized.number(group.hardware.units)} × {system_name(sized, group)}" for group in groups)
    what = some_of(sizes) or "Shared equipment, with no servers"
    figures = Cell(grouped(gpus) if gpus else "", gpus), Cell(said(sized, cost, capital.all_years), cost)
    return Row([Cell(paid), Cell(serves), Cell(what), *figures])


def _lead(sized: EvaluatedDesign) -> str:
    room = "“Room” is racks, power strips and cooling."
    paid = [name for name, cost in _extras(sized).items() if cost]
    extras = f" “Extras” are {listed(paid)}." if paid else ""
    money = set_aside(sized)
    return in_turn(f"There is {money}." * bool(money), (room + extras) * (len(_paying_years(sized)) == 1))


def _extras(sized: EvaluatedDesign) -> dict[str, float]:
    """What each costs in all the purchases, by its name in a sentence."""
    costs: dict[str, float] = {}
    for item in (item for group in bought(sized) for item in group.capital.bill.items):
        if item.category is Category.EXTRAS:
            costs[item.label.lower()] = costs.get(item.label.lower(), 0) + sized[item.cost]
    return costs


def on_terms(sized: EvaluatedDesign) -> list[Caveat]:
    """What the prices take for granted."""
    caveats, trend = of_checks(sized, "prices_fresh"), sized.parts.budget.basis.price_trend
    if absent := [name for name, cost in _extras(sized).items() if cost == 0]:
        caveats.append(Caveat(f"The cost includes no {listed(absent, 'or')}."))
    if any(_paying_years(sized)):
        prices = f"prices that change by {sized.text(trend)} a year" if sized[trend] else "today's prices"
        caveats.append(Caveat(f"Later purchases assume today's products, at {prices}."))
    return at_home_on("purchases", caveats)


def _caveats(sized: EvaluatedDesign) -> list[Caveat]:
    return [*on_capital(sized), *on_terms(sized)]


def _notes(sized: EvaluatedDesign) -> list[str]:
    groups, basis = bought(sized), sized.parts.budget.basis
    serving = [
        f"{sized.size_text(group)} serves from {sized.text(group.span.first_year)} through "
        f"{sized.text(group.span.last_year)}."
        for group in groups
    ]
    return [
        " ".join(["Equipment is paid for in the year before it serves.", *serving]),
        "The workbook's bill of materials has every item, with its quantity, price and source.",
        sources(sized, [*(price_line(sized, g.capital.servers) for g in groups), basis.discount, basis.price_trend]),
    ]


_INPUTS = ("design.nodes", "budget.catalog_discount", "budget.limit")
PAGE = PlannedPage(
    "purchases", Section("purchases", _SUBJECT, _INPUTS, _caveats, on_budget), _content, lead=_lead, notes=_notes
)
