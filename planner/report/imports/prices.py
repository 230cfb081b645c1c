"""What a list of cloud prices shows."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart
from planner.report.charts.palette import Hue
from planner.report.imports.figures import counted
from planner.report.page import Answer, Cell, Figure, Row, Table, Verdict
from planner.sheet.formatting import CURRENCY_SIGNS, grouped, significant

_MOST_BARS = 14


class Rent(NamedTuple):
    """The offers for one GPU on one term. Prices are for an hour."""

    title: str
    offers: int
    low: float
    median: float
    high: float
    currency: str


def rents_answer(offers: int, rents: Sequence[Rent], taken: Sequence[Rent], *, is_odd: bool) -> Answer:
    titles = " and ".join(rent.title for rent in taken)
    headline = f"The list has {counted(offers, 'offer')}, " + (
        f"and gives the plan {counted(len(taken), 'rent')}." if taken else "but none that this plan can use."
    )
    detail = f"It takes the middle offer (the median) for {titles}." * bool(taken)
    shown = [*taken, *(rent for rent in rents if rent not in taken)][:4]
    figures = [Figure(amount_text(rent.median, rent.currency), f"a GPU-hour: {rent.title}") for rent in shown]
    return Answer(Verdict.GOOD if taken and not is_odd else Verdict.CAUTION, headline, figures, detail)


def rents_table(rents: Sequence[Rent], taken: Sequence[Rent]) -> Table:
    rows = [
        Row(
            [
                Cell(rent.title),
                Cell(grouped(rent.offers), rent.offers),
                *(Cell(amount_text(price, rent.currency), price) for price in (rent.low, rent.median, rent.high)),
                Cell("yes" if rent in taken else ""),
            ]
        )
        for rent in rents
    ]
    return Table("Rents for a GPU-hour", ("GPU", "Offers", "Lowest", "Median", "Highest", "Taken into the plan"), rows)


def offers_table(offers: Iterable[tuple[int, str, str, str, float, str]]) -> Table:
    rows = [
        Row(
            [
                Cell(str(row), row),
                Cell(provider[:40]),
                Cell(gpu[:60]),
                Cell(listed),
                Cell(amount_text(price, code), price),
            ]
        )
        for row, provider, gpu, listed, price, code in offers
    ]
    return Table("Offers", ("Row", "Provider", "GPU", "Read as", "For a GPU-hour"), rows)


def rents_charts(rents: Sequence[Rent], in_plan: Mapping[Rent, float]) -> list[Chart]:
    """`in_plan` has the rents that these would replace."""
    shown = [rent for rent in rents if rent.currency == rents[0].currency]
    shown = sorted(shown, key=lambda rent: (rent not in in_plan, -rent.offers))[:_MOST_BARS]
    if not shown:
        return []
    shown.sort(key=lambda rent: rent.median)
    series = [BarSeries("This list, median", [rent.median for rent in shown], Hue.BLUE)]
    if in_plan:
        series.append(BarSeries("In the plan now", [in_plan.get(rent, float("nan")) for rent in shown], Hue.ORANGE))
    cheapest, code = shown[0], shown[0].currency
    finding = f"The lowest rent is {amount_text(cheapest.median, code)}, for {cheapest.title}"
    axis = Axis(f"Rent ({code} for a GPU-hour)")
    return [Bars("Rent for a GPU-hour", finding, [rent.title for rent in shown], axis, series, stacked=False)]


def amount_text(price: float, currency: str) -> str:
    return CURRENCY_SIGNS.get(currency, f"{currency} ") + (grouped(price, 2) if price >= 0.1 else significant(price, 2))
