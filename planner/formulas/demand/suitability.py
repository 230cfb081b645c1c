"""How well a group suits the plan's work. This is how the fit and speed models reach the ranking of designs.

Every group is taken to run the same mix of work. That is exact for one group, errs on the safe side for several,
and does not depend on their order.
"""

from collections.abc import Sequence

from planner.formulas.demand.needs import H100S, HEADING, Needs, WorkloadNeed
from planner.formulas.demand.pools import Pool
from planner.formulas.group.hardware import Hardware
from planner.formulas.group.service import Group
from planner.formulas.line_group import line_group
from planner.sheet import Expr, Line, Severity, Topic, any_of, is_known, known_or, total, when
from planner.sheet import units as u

_SPEED_HELP = "For each GPU, relative to the rented system. 0 where it does not fit, or misses a latency target."
_POOR = 0.5


@line_group
class Suitability:
    group: Group
    speeds: dict[str, Line]
    """By workload. Each is solved, unless the workload runs on this group."""
    share: Line
    per_gpu: Expr
    """The H100s that one GPU counts as."""
    capacity: Line


def suitability(
    group: Group, fleet: Sequence[Group], needs: Needs, pools: Sequence[Pool], lead: Hardware, utilisation: Line
) -> Suitability:
    """The pools' hours are given on `lead`, where they may be overridden."""
    s, hardware = group.s.under(HEADING, Topic.FLEET), group.hardware
    speeds: dict[str, Line] = {}
    if isinstance(hardware, Hardware):
        speeds = {name: _speed(group, _told_apart(group, fleet), need) for name, need in needs.workloads.items()}
        pairs = [(speeds[name], need) for name, need in needs.workloads.items()]
        pooled = total(pool.needed(utilisation) for pool in pools)
        whole = total([pooled, *(need.needed for _, need in pairs)])
        runnable = s.line(
            "runnable", "Demand that this group can run", H100S,
            total([pooled, *(when(speed > 0, need.needed, 0) for speed, need in pairs)]),
            "In year 1: the pools, and the jobs and services that fit and meet their targets on its system.",
        )
        if hardware is lead and pools:
            pooled = total(pool.busy_gpus for pool in pools) * hardware.relative_speed / utilisation
        taken = s.line(
            "taken", "Capacity that this demand takes here", H100S,
            total([pooled, *(_taken(need, speed, hardware, needs.system_speed) for speed, need in pairs)]),
            "The GPUs of this system that it would take, times their relative speed.",
        )
        suits: Expr | float = when(whole > 0, when(taken > 0, runnable / taken * runnable / whole, 0), 1)
    else:
        suits = 0
    share = s.line(
        "suitability", "Suitability for the work", u.RATIO, suits,
        "Above 1 where the plan's models run better here than the relative speed says, and below where they run "
        "worse or not at all. Override it for a group kept for one kind of work.",
    )
    if group.owned and pools and speeds and len(fleet) > 1:
        s.check(
            "suits_mix", "These nodes suit the mix of work", any_of(hardware.gpus <= 0, known_or(share, 1) >= _POOR),
            "These are counted at under half of their usual speed: they are taken to run every kind of work, and they "
            "run some slowly or not at all.",
            severity=Severity.NOTE, fix=share,
            advice="If you keep them for the work that suits them, raise their suitability.",
        )
    per_gpu = hardware.relative_speed * share
    capacity = s.line(
        "capacity", "Capacity of this group", H100S, when(hardware.gpus > 0, hardware.gpus * per_gpu, 0),
        "Its GPUs, times their relative speed and their suitability.",
    )
    return Suitability(group, speeds, share, per_gpu, capacity)


def _told_apart(group: Group, fleet: Sequence[Group]) -> str:
    """Two purchases of one system have the same title."""
    namesakes = [each.id for each in fleet if each.title == group.title]
    return group.title + f", no. {namesakes.index(group.id) + 1}" * (len(namesakes) > 1)


def _speed(group: Group, title: str, need: WorkloadNeed) -> Line:
    throughput = need.throughput
    s, name, label = throughput.s.under(HEADING, Topic.FLEET), f"speed_on_{group.id}", f"Speed on {title}"
    line: Line
    if need.runs_on is group.hardware:
        speed = when(throughput.per_gpu > 0, known_or(throughput.per_gpu / need.rented_speed, 1), 0)
        if need.rented_on_time is not None:
            speed = when(any_of(throughput.on_time, known_or(need.rented_on_time, 0) <= 0), speed, 0)
        line = s.line(name, label, u.RATIO, speed, _SPEED_HELP)
    else:
        line = s.input(name, label, u.RATIO, None, _SPEED_HELP, auto=True)
    line.entry = group.hardware.system.id
    return line


def _taken(need: WorkloadNeed, speed: Line, hardware: Hardware, system_speed: Line) -> Expr:
    # The error of the speed models holds for these workloads too, and is in the relative speed already.
    factor = hardware.gpu.speed_factor
    relative = when(is_known(need.rented_speed), hardware.relative_speed / (system_speed * speed * factor), 1)
    return when(speed > 0, need.needed * relative, 0)
