"""The Overview's answer and its table of purchases."""

import math
from collections.abc import Iterable
from dataclasses import replace

from planner.report.headline import cost_text, money_figures
from planner.report.page import Answer, Cell, Figure, Row, Table, Verdict
from planner.report.pages.assumed_storage import assumed_storage
from planner.report.pages.budget import headline as budget
from planner.report.pages.overview.concerns import Concern
from planner.report.pages.overview.money import money_left
from planner.report.wording import figure, in_turn, said, verdict_of
from planner.sheet import Severity
from planner.sheet.formatting import UNKNOWN
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.parts import GroupParts
from planner.studies.ranking import ranks_on_demand

_EMPTY = "Start with the guide, or enter what you own and what it will run on the Fleet tab."
_LEAST_SHOWN = 0.5
"""An amount that rounds to nothing."""


def title(sized: EvaluatedDesign) -> str:
    calendar = sized.parts.calendar
    return f"{sized.plan.name}, {sized.text(calendar.first_year)} to {sized.text(calendar.last_year)}"


def answer(sized: EvaluatedDesign) -> Answer:
    """The Budget page's words, judged by every check of the plan."""
    if not sized.plan.workloads and not any(sized[group.hardware.nodes] for group in sized.parts.groups.values()):
        return Answer(Verdict.CAUTION, "The plan is empty.", detail=_EMPTY)
    costs = budget.answer(sized)
    verdict = verdict_of([finding for finding in sized.problems if finding.severity is not Severity.NOTE])
    # The storage is among the concerns.
    detail = in_turn(costs.detail.removesuffix(assumed_storage(sized)), money_left(sized))
    return Answer(costs.verdict if verdict is Verdict.GOOD else verdict, costs.headline, _figures(sized), detail)


def in_view_of(own: Answer, concerns: Iterable[Concern]) -> Answer:
    """A design that passes its checks gets no tick while a rival or a risk speaks against it."""
    is_doubted = any(concern.verdict in (Verdict.BAD, Verdict.CAUTION) for concern in concerns)
    return replace(own, verdict=Verdict.CAUTION) if is_doubted and own.verdict is Verdict.GOOD else own


def _figures(sized: EvaluatedDesign) -> list[Figure]:
    money, (in_all, own, rent) = sized.parts.budget, money_figures(sized)
    now = money.capital.by_year[0]
    figures = [Figure(cost_text(sized, now), "to buy now", now.key)] * (sized[now] != sized[money.capital.all_years])
    figures += [
        Figure(in_all.value, "to buy, in all", in_all.key),
        Figure(cost_text(sized, money.cash.yearly), "a year to run, on average", money.cash.yearly.key),
    ]
    if not ranks_on_demand(sized):
        return [*figures, own, rent]
    over = f"{sized.text(sized.parts.calendar.length)}, in today's money"
    return [
        *figures,
        Figure(own.value, f"to meet the demand for {over}", own.key),
        rent,
        figure(sized, sized.parts.demand.capacity.share_met, "of the work done here"),
    ]


def purchases_table(sized: EvaluatedDesign) -> Table:
    """Its costs add up to the capital of all years. Each row's id is the key of the line that it leads to."""
    capital = sized.parts.budget.capital
    rows = [_purchase_row(sized, group) for group in budget.bought(sized)]
    shared, typed_over = capital.all_beyond_groups, sized.value_of(capital.typed_over)
    for what, amount, line in (
        ("Shared storage and all else not counted above", sized[shared], shared),
        (f"{'More' if typed_over > 0 else 'Less'}, by totals that were typed over", typed_over, capital.all_years),
    ):
        if abs(amount) > _LEAST_SHOWN:
            rows.append(Row([Cell(what), *[Cell("")] * 3, Cell(said(sized, amount, line), amount)], id=line.key))
    note = "Each purchase includes its own network, racks and fit-out." * bool(budget.bought(sized))
    return Table("What we buy, and when", ("What", "GPUs", "Pay in", "In use", "Cost"), rows, note)


def _purchase_row(sized: EvaluatedDesign, group: GroupParts) -> Row:
    hardware, span, cost = group.hardware, group.span, group.capital.total
    paid = "at least " * (not sized[group.capital.totals.all_priced]) + sized.text(cost)
    is_priced = math.isfinite(sized[group.capital.servers.cost])
    cells = [
        Cell(sized.size_text(group)),
        Cell(sized.number(hardware.gpus), sized[hardware.gpus]),
        Cell(sized.date_text(int(sized[span.start]) - 1)),
        Cell(f"{sized.text(span.first_year)}–{sized.text(span.last_year)}"),
        Cell(paid if is_priced else UNKNOWN, sized[cost]),
    ]
    return Row(cells, id=span.first_year.key)
