"""The demand counted in the design's own GPUs, and the checks on whether the fleet meets it."""

from collections.abc import Sequence

from planner.formulas.calendar import Calendar
from planner.formulas.demand.capacity import Capacity
from planner.formulas.demand.needs import Needs
from planner.formulas.demand.pools import GPU_HOURS_A_YEAR
from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.site.in_service import InService
from planner.sheet import (
    Check,
    Expr,
    Line,
    Section,
    Severity,
    Topic,
    all_of,
    any_of,
    ceil,
    constant,
    holds,
    is_known,
    known_or,
    largest,
    power,
    total,
)
from planner.sheet import units as u


@line_group
class GpusNeeded:
    needed: Line
    needed_at_end: Line
    first_year_met: Check
    last_year_met: Check


def gpus_needed(
    s: Section,
    calendar: Calendar,
    fleet: InService,
    needs: Needs,
    capacity: Capacity,
    lead: Hardware,
    utilisation: Line,
    held: Sequence[Expr],
    busy: Sequence[Expr],
) -> GpusNeeded:
    """`held` is each service's GPUs, and `busy` those that each job or pool keeps busy, all as GPUs of `lead`."""
    s, available = s.under("GPUs needed"), capacity.availability
    services = s.line(
        "service_gpus", "GPUs held by services", u.GPUS, total(known_or(gpus, 0) for gpus in held),
        "An inference service holds its GPUs all year, busy or not.",
    )
    wanted = s.line(
        "gpu_time", "GPU-hours that jobs and pools need", GPU_HOURS_A_YEAR,
        total(known_or(gpus, 0) for gpus in busy),
        "The hours of training jobs and general GPU work in the first year.",
    )
    busy_gpus = s.line(
        "busy_gpus", "GPUs busy with jobs and pools", u.RATIO,
        wanted / constant(u.YEAR.scale / u.HOUR.scale, GPU_HOURS_A_YEAR),
        "Their GPU-hours over the hours of a year: the GPUs in use on average.",
    )
    first = (services + busy_gpus / utilisation) / available
    needed = s.line(
        "gpus", "GPUs needed in the first year", u.GPUS, ceil(first),
        f"For all workloads, with spares, if all ran on {lead.system.short_name}.",
    )
    at_end = s.line(
        "gpus_at_end", "GPUs needed in the last year", u.GPUS,
        ceil(first * power(1 + needs.growth, calendar.length / constant(1, u.YEAR) - 1)),
        "The first year's need, after the growth of demand.",
    )
    s.check(
        "all_counted", "Every workload's demand is known",
        all_of(holds(True), *(is_known(gpus) for gpus in (*held, *busy))),
        "A workload that does not fit, or whose speed is unknown, is left out of the GPUs needed.",
        severity=Severity.WARNING,
    )
    last = calendar.count
    # Several groups have no one kind of GPU to count in, so they are tested in H100 equivalents.
    (need_first, have_first), (need_last, have_last) = (
        ((needs.needed[1], capacity.provided[1]), (needs.needed[last], capacity.provided[last]))
        if fleet.changing
        else ((needed, fleet.gpus[1]), (at_end, fleet.gpus[last]))
    )
    own_gpus = known_or(first * have_first / need_first, 0) if fleet.changing else have_first
    s.line(
        "gpu_time_offered", "GPU-hours left for jobs and pools", GPU_HOURS_A_YEAR,
        largest(own_gpus * available - services, 0) * utilisation,
        "In the first year, at the utilisation planned.",
    )
    s = s.under("Demand", Topic.FLEET).checked_while(fleet.has_nodes)
    first_met = s.check(
        "hours_suffice", "The fleet meets the first year's demand", need_first <= have_first,
        "The workloads need {0} in the first year and the fleet has {1}, so the rest must be rented or wait.",
        need_first, have_first, severity=Severity.WARNING, fix=lead.nodes,
        advice="Add nodes, or lower the load of a workload.",
    )
    last_met = s.check(
        "growth_met", "The fleet meets the last year's demand", need_last <= have_last,
        "With growth the workloads will need {0} in the last year, and the fleet has {1}.",
        need_last, have_last, severity=Severity.NOTE, fix=needs.growth,
    )
    s.under("Cost of work, if kept busy", Topic.BUDGET).check(
        "fills_design", "The workloads fill at least half the fleet",
        any_of(need_last <= 0, 2 * need_last >= have_last),
        "In the last year the workloads need only {0} of {1}. The figures marked “if kept busy” assume that other "
        "work brings utilisation to {2}.",
        need_last, have_last, utilisation, severity=Severity.WARNING, fix=utilisation,
    )
    return GpusNeeded(needed, at_end, first_met, last_met)
