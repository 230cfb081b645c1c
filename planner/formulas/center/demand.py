"""Demand against what the design provides. Services hold their GPUs all year; jobs and pools share the rest."""

from collections.abc import Sequence

from planner.formulas.bundle import bundle
from planner.formulas.center.pools import GPU_HOURS_A_YEAR
from planner.formulas.hardware import Hardware
from planner.sheet import (
    Expr,
    Line,
    Section,
    Severity,
    Topic,
    all_of,
    ceil,
    constant,
    estimate,
    is_known,
    known_or,
    largest,
    power,
    total,
)
from planner.sheet import units as u


@bundle
class Demand:
    needed: Line
    needed_at_end: Line


def demand(
    s: Section, hardware: Hardware, utilisation: Line, years: Line, held: Sequence[Expr], busy: Sequence[Expr]
) -> Demand:
    """`held` is each service's GPUs, and `busy` the GPUs that each job or pool keeps busy on average."""
    growth = s.input("growth", "Growth of demand", u.FRACTION, 0.1, "Each year.", minimum=-0.9, maximum=10)
    spares = s.input(
        "spare_share", "GPUs kept spare", u.FRACTION, 0,
        "Held back so that a job can restart at once. Large sites keep about 5%.",
        maximum=0.9,
    )
    node_mtbf = s.input(
        "node_mtbf", "Time between outages of a node", u.HOUR, 6250,
        "Eight GPUs at 50,000 hours each.",
        positive=True, source=estimate(),
    )
    repair = s.input(
        "repair_time", "Time to repair a node", u.HOUR, 24, "From the outage until it is back.", source=estimate()
    )
    available = s.line(
        "availability", "GPUs in service", u.FRACTION,
        (1 - spares) * node_mtbf / (node_mtbf + repair),
        "Neither spare nor under repair.",
    )
    services = s.line(
        "service_gpus", "GPUs held by services", u.GPUS, total(known_or(gpus, 0) for gpus in held), "All year."
    )
    wanted = s.line(
        "gpu_time", "GPU-hours that jobs and pools need", GPU_HOURS_A_YEAR,
        total(known_or(gpus, 0) for gpus in busy),
        "In the first year.",
    )
    s.line(
        "gpu_time_offered", "GPU-hours left for them", GPU_HOURS_A_YEAR,
        largest(hardware.gpus * available - services, 0) * utilisation,
        "At the utilisation planned.",
    )
    busy_gpus = s.line(
        "busy_gpus", "GPUs busy with jobs and pools", u.RATIO,
        wanted / constant(u.YEAR.scale / u.HOUR.scale, GPU_HOURS_A_YEAR),
        "On average over the year.",
    )
    first = (services + busy_gpus / utilisation) / available
    needed = s.line("gpus", "GPUs needed in the first year", u.GPUS, ceil(first), "For all workloads, with spares.")
    at_end = s.line(
        "gpus_at_end", "GPUs needed in the last year", u.GPUS,
        ceil(first * power(1 + growth, years / constant(1, u.YEAR) - 1)),
        "After growth.",
    )
    s.check(
        "all_counted", "Every workload's demand is known",
        all_of(constant(1) > 0, *(is_known(gpus) for gpus in (*held, *busy))),
        "A workload that does not fit, or whose speed is unknown, is left out of the demand.",
        severity=Severity.WARNING,
    )
    s.check(
        "hours_suffice", "The design meets the first year's demand", needed <= hardware.gpus,
        "The workloads need {0} and the design has {1}, so work will queue. Add nodes, or lower the runs a year "
        "or the load of a workload.",
        needed, hardware.gpus, severity=Severity.WARNING, fix=hardware.nodes,
    )
    s.check(
        "growth_met", "The design meets the last year's demand", at_end <= hardware.gpus,
        "With growth the workloads will need {0}, and the design has {1}.",
        at_end, hardware.gpus, severity=Severity.NOTE, fix=growth,
    )
    s.under("Cost of work", Topic.BUDGET).check(
        "fills_design", "The workloads fill at least half the design", 2 * at_end >= hardware.gpus,
        "The workloads need at most {0} of {1}. Hourly costs and the comparison with renting assume that other work "
        "brings utilisation to {2}.",
        at_end, hardware.gpus, utilisation, severity=Severity.WARNING, fix=utilisation,
    )
    return Demand(needed, at_end)
