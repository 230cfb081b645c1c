"""What an outage log shows."""

import math

from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart
from planner.report.charts.palette import Hue
from planner.report.imports.figures import counted
from planner.report.page import Answer, Figure, Verdict
from planner.sheet import units as u
from planner.sheet.formatting import UNKNOWN, describe, grouped, significant
from planner.studies.reliability import CONFIDENCE, Reliability

FEW_FAILURES = 10


def reliability_answer(found: Reliability) -> Answer:
    low, high = found.interval
    if found.node_mtbf is None:
        headline = "No node failed, so the time between failures is unknown."
        detail = f"For one node it is very likely above {_hours(low)}."
    else:
        headline = f"A node fails once in {_hours(found.node_mtbf)}, on average."
        detail = (
            f"That mean time between failures (MTBF) comes from {counted(found.failures, 'failure')} on "
            f"{counted(found.nodes, 'node')}. With {CONFIDENCE:.0%} confidence it is {_hours(low)} to {_hours(high)}."
        )
    figures = [
        Figure(_hours(found.repair_time), "to repair a node, on average"),
        Figure(describe(found.availability, u.FRACTION, figures=4), "of the time, nodes were up"),
        Figure(significant(found.unplanned_time / u.HOUR.scale), "node-hours down, unplanned"),
        Figure(significant(found.planned_time / u.HOUR.scale), "node-hours down, planned"),
    ]
    if found.node_mtbf and found.nodes > 1:
        figures.append(Figure(_hours(found.node_mtbf / found.nodes), "between failures of a job on all the nodes"))
    if found.shared_events:
        figures.append(Figure(grouped(found.shared_events), "outages of many nodes at once, not counted as failures"))
    if found.job_interruptions:
        figures.append(Figure(_hours(found.span / found.job_interruptions), "between jobs that an outage ended"))
    return Answer(Verdict.GOOD if found.failures >= FEW_FAILURES else Verdict.CAUTION, headline, figures, detail)


def reliability_charts(found: Reliability, planned_node_mtbf: float | None) -> list[Chart]:
    low, high = found.interval
    values = {"Low end": low, "From this log": found.node_mtbf, "High end": high, "In the plan now": planned_node_mtbf}
    known = {name: value for name, value in values.items() if value is not None and math.isfinite(value)}
    finding = (
        "The log gives only a lower bound"
        if high is None
        else f"The high end is {grouped(high / low, 1)} times the low end"
    )
    mtbf = Bars(
        "Time between failures of one node",
        finding,
        list(known),
        Axis("Time between failures", u.HOUR),
        [BarSeries("Time between failures", list(known.values()), Hue.BLUE)],
    )
    downtime = Bars(
        "Downtime",
        f"Nodes were up {describe(found.availability, u.FRACTION, figures=4)} of the time",
        ["Unplanned", "Planned"],
        Axis("Downtime over all nodes", u.HOUR),
        [BarSeries("Downtime", [found.unplanned_time, found.planned_time], Hue.ORANGE)],
    )
    return [mtbf, downtime]


def _hours(seconds: float | None) -> str:
    return UNKNOWN if seconds is None else f"{significant(seconds / u.HOUR.scale)} h"
