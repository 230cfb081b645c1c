"""The appendix: each tab's answer and charts, the comparison, and the assumptions."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from planner.plan.document import Workload
from planner.report.headline import cost_phrase, money_figures, size_figures
from planner.report.page import Cell, Chapter, ChartMaker, Page, Row, Table, TableId, Verdict, View
from planner.report.pages.finance import RATE
from planner.report.pages.tab_order import PAGES
from planner.report.story.caveats import (
    assumptions_table,
    exclusions_table,
    topic_caveats,
    uncertainty_table,
    warnings_table,
)
from planner.report.story.evidence import evidence, on_budget, on_choice
from planner.report.story.figure_caveats import Caveat, on_capital, on_cost_and_rent
from planner.report.story.pages import VERDICT_WORDS, WHOLE_PLAN_INPUTS, Content, PlannedPage, Section, Summary
from planner.report.studies.comparison.charts import RISK_CHARTS, parts_chart, second_chart
from planner.report.studies.comparison.headline import comparison_answer
from planner.report.studies.comparison.table import comparison_table
from planner.sheet import Topic
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison
from planner.studies.ranking import servers_priced

SUMMARY, COMPARE, CAVEATS = "Summary", "Compare", "Assumptions and limits"

_MEETING_TABLES = (TableId.CASH_FLOW,)
_FLEET_TABLES = (TableId.GROUPS, TableId.FLEET_YEARS, TableId.CAPITAL)
_DECISION = (Topic.FLEET, Topic.BUDGET)
"""These come before the comparison, and the engineering after it."""


def outline(sized: EvaluatedDesign, *, in_full: bool = False) -> list[PlannedPage]:
    """`in_full` adds what a reader wants and a room does not: each tab's figures and tables, and every assumption."""
    stops = [
        PlannedPage("summary", Section("summary", SUMMARY, WHOLE_PLAN_INPUTS, on_cost_and_rent, on_choice), summary)
    ]
    later: list[PlannedPage] = []
    for page, workload, view in subjects(sized):
        planned = _view_stops(sized, page, workload, view, in_full)
        for chapter in page.chapters_used(sized):
            planned += _chapter_stops(page, chapter)
        (stops if page.topic in _DECISION else later).extend(planned)
    options, limits = (
        Section("compare", COMPARE, WHOLE_PLAN_INPUTS, on_cost_and_rent, on_choice),
        Section("limits", CAVEATS),
    )
    return [
        *stops,
        *[PlannedPage("winner", options, _compared(comparison_answer), slow=True)] * in_full,
        PlannedPage("designs", options, _compared(parts_chart), slow=True),
        PlannedPage("comparison", options, _compared(comparison_table), slow=True),
        PlannedPage("designs-varied", options, _compared(second_chart), slow=True),
        *(PlannedPage(maker.name, options, partial(_made, maker.make, ""), maker.slow) for maker in RISK_CHARTS),
        *later,
        PlannedPage("warnings", limits, warnings_table),
        PlannedPage("assumptions", limits, partial(assumptions_table, in_full=in_full)),
        PlannedPage("uncertainty", limits, partial(uncertainty_table, in_full=in_full)),
        PlannedPage("exclusions", limits, exclusions_table),
    ]


def subjects(sized: EvaluatedDesign) -> Iterator[tuple[Page, Workload | None, View]]:
    for page in PAGES:
        for workload, view in page.subjects(sized):
            yield page, workload, view


def chart_name(maker: ChartMaker, workload: Workload | None) -> str:
    return f"{workload.id}.{maker.name}" if workload else maker.name


def summary(sized: EvaluatedDesign) -> Summary:
    rows = []
    for page, workload, view in sorted(subjects(sized), key=lambda subject: subject[0].topic not in _DECISION):
        answer = view.answer(sized, workload.id if workload else "")
        verdict = Cell(VERDICT_WORDS[answer.verdict], marked=answer.verdict is not Verdict.GOOD)
        rows.append(Row([Cell(_section(page.topic, workload)), verdict, Cell(answer.sentence)]))
    gpus, _, power = size_figures(sized)
    figures = capital, _, rent = money_figures(sized)
    title = f"{sized.title}: {capital.value} of capital, and {cost_phrase(sized)}"
    if not servers_priced(sized):
        title, figures = f"{sized.title}: the cost is incomplete, because the servers have no price", [rent]
    known = [figure for figure in figures if math.isfinite(sized[figure.key])]
    return Summary([gpus, power, *known], Table(title, ("Question", "Verdict", "Answer"), rows))


def _section(topic: Topic, workload: Workload | None) -> str:
    return f"{topic.value} · {workload.name}" if workload else topic.value


def _made(make: Callable[[EvaluatedDesign, str], Content], workload_id: str, sized: EvaluatedDesign) -> Content:
    return make(sized, workload_id)


def _compared(make: Callable[[Comparison], Content]) -> Callable[[EvaluatedDesign], Content]:
    return lambda sized: make(evidence(sized).comparison)


def _view_stops(
    sized: EvaluatedDesign, page: Page, workload: Workload | None, view: View, in_full: bool
) -> list[PlannedPage]:
    workload_id = workload.id if workload else ""
    inputs = [key.format(w=workload_id) for key in sorted(view.inputs, key=lambda key: "{w}" not in key)]
    if page.topic is Topic.FLEET:
        leading = (
            sized.shown_purchase.hardware.nodes,
            sized.parts.demand.needs.growth,
            sized.parts.budget.basis.utilisation,
        )
        inputs = [*(line.key for line in leading), *inputs]
    name = f"{workload_id}.{page.topic.name.lower()}"
    caveat = partial(topic_caveats, topic=page.topic, workload=workload_id)
    studied = on_budget if page.topic is Topic.BUDGET else None
    section = Section(name, _section(page.topic, workload), list(dict.fromkeys(inputs)), caveat, studied)
    shown = (*_MEETING_TABLES, *_FLEET_TABLES) if sized.is_fleet else _MEETING_TABLES

    def stop(name: str, make: Callable[[EvaluatedDesign, str], Content], slow: bool = False) -> PlannedPage:
        return PlannedPage(name, section, partial(_made, make, workload_id), slow)

    return [
        *([stop(name, view.answer)] if in_full else []),
        *(stop(chart_name(maker, workload), maker.make, maker.slow) for maker in view.charts),
        *(
            stop(f"{name}.{table.id.name.lower() if table.id else place}".lstrip("."), table.make, True)
            for place, table in enumerate(view.tables)
            if in_full or table.id in shown
        ),
    ]


def _chapter_stops(page: Page, chapter: Chapter) -> list[PlannedPage]:
    caveat, name = partial(topic_caveats, topic=page.topic, workload=""), chapter.chart.name
    section = Section(name, f"{page.topic.value} · {chapter.title}", chapter.inputs, caveat)
    charted = section
    if own := chapter.chart_caveat:
        charted = replace(section, caveats=lambda sized: [*on_capital(sized), Caveat(own(sized))])
    stops = [PlannedPage(name, charted, partial(_made, chapter.chart.make, ""))]
    if chapter.table:
        make = chapter.table.make
        if chapter is RATE:
            # Its note has the chart's caveats at length, with advice on what to type.
            stops.append(PlannedPage(f"{name}.table", charted, lambda sized: replace(make(sized, ""), note="")))
        else:
            stops.append(PlannedPage(f"{name}.table", section, partial(_made, make, "")))
    return stops
