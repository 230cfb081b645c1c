"""What it can run: one row a workload."""

import math
from dataclasses import replace

from planner.plan.document import Workload
from planner.report.page import Cell, Figure, Row, Table
from planner.report.pages import fleet_waits
from planner.report.pages.placement import place_of
from planner.report.story.decision.need import first_year_needs
from planner.report.story.decision.words import on_people
from planner.report.story.figure_caveats import (
    Caveat,
    first_of,
    is_failure,
    of_checks,
    on_demand,
    short,
    some_of,
    worded,
)
from planner.report.story.pages import PlannedPage, Section, Summary
from planner.report.studies.risk import share_text
from planner.report.wording import cut_short, figure, in_turn, said
from planner.sheet import Severity
from planner.sheet.formatting import UNKNOWN, significant
from planner.sheet.result import Finding
from planner.sizing.evaluated_design import EvaluatedDesign

_MOST_ROWS, _LONGEST_PLACE = 6, 72
_NO, _RENTED, _WARNED, _YES = _VERDICTS = ("No", "Rented", "Yes, with a warning", "Yes")


def _problems(sized: EvaluatedDesign, *workloads: Workload) -> list[Finding]:
    ids = {workload.id for workload in workloads}
    return [f for f in sized.problems if f.check.owner in ids and f.severity is not Severity.NOTE]


def _verdict(sized: EvaluatedDesign, workload: Workload) -> str:
    problems, parts = _problems(sized, workload), sized.parts
    groups = parts.groups.values() if workload.kind == "pool" else filter(None, [parts.group_of(workload.id)])
    if any(map(is_failure, problems)):
        return _NO
    if not any(sized[group.hardware.gpus] for group in groups):
        return _RENTED
    return _WARNED if problems else _YES


def _described(sized: EvaluatedDesign, workload: Workload) -> tuple[str, str]:
    """What it is, and what it gets."""
    parts, w = sized.parts, workload.id
    if workload.kind == "pool":
        counted_on = ", on today's GPUs" * (sized[parts.pools[w].present_speed] != 1)
        return (
            f"Many users' jobs: {sized.number(f'{w}.gpu_time')} GPU-hours a year{counted_on}",
            f"Shares all the GPUs; the largest job takes {sized.text(parts.pools[w].largest_job)}",
        )
    model = short(sized.text(f"{w}.model"))
    if workload.kind == "training":
        time, gpus = parts.checkpoints[w].cadence.run_time, parts.training[w].job.layout.gpus
        takes = f"{sized.text(time)} on " * math.isfinite(sized[time])
        return f"Training {model}", f"A run takes {takes}{sized.text(gpus)}"
    deployment = parts.deployments[w]
    wait = deployment.ladder.first_token
    starts = f"; a reply starts in {significant(sized[wait], 2)} seconds" * math.isfinite(sized[wait])
    traffic = parts.serving[w].service.traffic
    people = f", from {sized.text(traffic.audience.people)}" * math.isfinite(sized[traffic.audience.people])
    return (
        f"{model}, for {sized.number(traffic.sequences)} conversations at once{people}",
        f"Takes {sized.text(deployment.replicas.gpus)}{starts}",
    )


def _place(sized: EvaluatedDesign, workload: Workload) -> str:
    """The machines that it was worked out on. A pool's jobs run on all of them."""
    if workload.kind == "pool":
        return ""
    where = place_of(sized, workload.id) or f"On the {sized.parts.hardware_of(workload.id).system.short_name}"
    return f"Worked out o{cut_short(where, _LONGEST_PLACE)[1:]}"


def _sharing(sized: EvaluatedDesign) -> str:
    if len(sized.plan.workloads) < 2:
        return ""
    return in_turn(
        "Each is tested alone.",
        _crowding(sized),
        "The demand adds them up over a year, against all the machines: services hold their GPUs, jobs take turns "
        "on the rest, and any excess is rented.",
    )


def _crowding(sized: EvaluatedDesign) -> str:
    """For the first group whose workloads each fit it, but not all at once."""
    parts = sized.parts
    takes = {w: sized[each.job.layout.gpus] for w, each in parts.training.items()}
    takes |= {w: sized[each.replicas.gpus] for w, each in parts.deployments.items()}
    for group in parts.groups.values():
        has = sized[gpus := group.hardware.gpus]
        there = [w for w in sized.plan.workloads if w.id in takes and parts.group_of(w.id) is group]
        there = [w for w in there if takes[w.id] <= has]
        if (needed := sum(takes[w.id] for w in there)) > has:
            return (
                f"{some_of(w.name for w in there)} cannot run on the same machines at once: they would take "
                f"{said(sized, needed, gpus)}, and there are {sized.number(gpus)}."
            )
    return ""


def _table(sized: EvaluatedDesign) -> Table:
    verdicts = {workload.id: _verdict(sized, workload) for workload in sized.plan.workloads}
    shown = list(sized.plan.workloads)
    if more := max(len(shown) - _MOST_ROWS, 0):
        shown = sorted(shown, key=lambda workload: _VERDICTS.index(verdicts[workload.id]))[:_MOST_ROWS]
    rows, needs = [], first_year_needs(sized)
    whole = sum(needs.values())
    for workload in shown:
        (what, gets), verdict = _described(sized, workload), verdicts[workload.id]
        gets = ". ".join(
            filter(None, ("It cannot run as planned" if verdict == _NO else gets, _place(sized, workload)))
        )
        share = needs[workload.id] / whole if whole > 0 else math.nan
        part = Cell(share_text(share) if math.isfinite(share) else UNKNOWN, share)
        name, runs = Cell(short(workload.name), marked=True), Cell(verdict, marked=verdict != _YES)
        rows.append(Row([name, Cell(what), Cell(gets), runs, part]))
    note = in_turn(_sharing(sized), f"The notes list {more} more." * bool(more))
    return Table(
        _title(list(verdicts.values())), ("Work", "What it is", "What it gets", "Runs", "Share of demand"), rows, note
    )


def _content(sized: EvaluatedDesign) -> Table | Summary:
    """A lone workload has no share to show, and room for its own figures."""
    table, workloads = _table(sized), sized.plan.workloads
    if len(workloads) != 1:
        return table
    table = replace(table, columns=table.columns[:-1], rows=[Row(row.cells[:-1]) for row in table.rows])
    runs = _verdict(sized, workloads[0]) in (_YES, _WARNED)
    return Summary(_figures(sized, workloads[0]), table) if runs else table


def _figures(sized: EvaluatedDesign, workload: Workload) -> list[Figure]:
    parts, w = sized.parts, workload.id
    if workload.kind == "pool":
        captions = {sized.line(f"{w}.gpu_time"): "of work", parts.pools[w].largest_job: "for the largest job"}
    elif workload.kind == "training":
        captions = {parts.training[w].job.layout.gpus: "for a run", parts.checkpoints[w].cadence.run_time: "to finish"}
    else:
        deployment = parts.deployments[w]
        captions = {deployment.replicas.gpus: "for the service", parts.serving[w].service.traffic.sequences: "at once"}
    return [figure(sized, line, caption) for line, caption in captions.items() if math.isfinite(sized[line])]


def _title(verdicts: list[str]) -> str:
    runs = sum(verdict in (_YES, _WARNED) for verdict in verdicts)
    if runs == len(verdicts):
        return "It can run each kind of work that is planned" if runs > 1 else "It can run the work that is planned"
    return f"It can run {runs} of the {len(verdicts)} kinds of work" if runs else "None of the planned work runs here"


def _caveats(sized: EvaluatedDesign) -> list[Caveat]:
    return [
        *first_of(sized, _problems(sized, *sized.plan.workloads), 2),
        *on_demand(sized),
        *on_people(sized),
        *of_checks(sized, ".speed_validated"),
        Caveat("Speeds are modelled from published figures, except where a measured one was entered."),
    ]


def _notes(sized: EvaluatedDesign) -> list[str]:
    def told(workload: Workload) -> str:
        where = _place(sized, workload)
        return f"{workload.name}: {'. '.join(filter(None, (*_described(sized, workload), where)))}."

    ids = {workload.id for workload in sized.plan.workloads}
    return [
        "\n".join(map(told, sized.plan.workloads)),
        fleet_waits.sentence(sized) if fleet_waits.has_waits(sized) else "",
        "\n".join(worded(sized, (finding for finding in sized.problems if finding.check.owner in ids))),
        "Sources: each model's published shape, and each GPU's published memory and speed, from the catalog. "
        "The appendix and the workbook show the working.",
    ]


PAGE = PlannedPage(
    "workloads", Section("workloads", "What it can run", ("design.nodes",), _caveats), _content, notes=_notes
)
