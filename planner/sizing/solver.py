"""Fills in the inputs that default to "auto": layouts, speeds on other systems, the nodes allowed and the IRR."""

import math
from functools import cache

from planner.sheet import Input
from planner.sheet.evaluation import downstream
from planner.sheet.result import Result
from planner.sizing.deferred import Deferred
from planner.sizing.layout_solver import solve_layouts
from planner.sizing.node_limits import solve_node_limits
from planner.sizing.parts import Parts
from planner.sizing.rate_of_return import solve_return
from planner.sizing.solver_cache import Solution

_SPEEDS, _LIMITS = range(2)
"""The stages that follow the layouts."""


def solve(parts: Parts, entered: Solution) -> Result:
    """Other systems' speeds and the nodes allowed cost more than the rest of an edit, so each waits for a reader."""
    waits_for = parts.cache.answer("stages", None, lambda: _stages_of_lines(parts))

    def result(solved: Solution, stage: int) -> Result:
        # The last answers of later stages stay in place, which only saves work: nothing yet reads what rests on them.
        later = {key: value for key, value in parts.cache.last_solution.items() if waits_for.get(key, -1) > stage}
        parts.cache.last_solution = pinned = later | solved
        automatic = {key: value for key, value in solved.items() if key not in entered}
        return Result(parts.sheet, parts.evaluate(pinned | entered), entered, automatic)

    @cache
    def unsolved() -> Result:
        # Every search replaces all its own inputs, so leaving the last answers in place only saves work.
        last = _without_rivals(parts, parts.cache.last_solution)
        return Result(parts.sheet, parts.evaluate(last | entered), entered, {})

    laid_out = result(solve_layouts(parts.sheet, parts.workloads, parts.cache, entered, unsolved), -1)

    @cache
    def with_speeds() -> Result:
        solved = {**laid_out.solved, **_speeds_by_system(parts, entered)}
        # The return rests on the work done, and so on every speed.
        return result(solved | solve_return(result(solved, _SPEEDS), parts.finance.sales), _SPEEDS)

    @cache
    def with_limits() -> Result:
        return result({**with_speeds().solved, **solve_node_limits(with_speeds(), parts)}, _LIMITS)

    values = Deferred(laid_out.values, waits_for, (lambda: with_speeds().values, lambda: with_limits().values))
    solved = Deferred(laid_out.solved, waits_for, (lambda: with_speeds().solved, lambda: with_limits().solved))
    return Result(parts.sheet, values, entered, solved)


def _stages_of_lines(parts: Parts) -> dict[str, int]:
    """For each line that a later stage fills in or that rests on one, the last stage that it waits for."""
    needs, sales = parts.demand.needs, parts.finance.sales
    speeds = [needs.system_speed, sales.irr, sales.rates_of_return]
    speeds += [
        line
        for need in needs.workloads.values()
        for line in (need.rented_speed, need.rented_on_time)
        if line is not None
    ]
    speeds += [
        line for group in parts.groups.values() for line in group.suitability.speeds.values() if isinstance(line, Input)
    ]
    limits = [line for each in parts.headroom.allowances for line in (each.nodes, each.next_use)]
    return dict.fromkeys(downstream(parts.sheet, speeds), _SPEEDS) | dict.fromkeys(
        downstream(parts.sheet, limits), _LIMITS
    )


def _without_rivals(parts: Parts, last: Solution) -> Solution:
    """Services meet on shared storage, so one's last layout would make another's depend on the order of edits."""
    services = [each.service for each in parts.workloads.serving.values()]
    layouts = {line.key for service in services for line in service.layout} if len(services) > 1 else set()
    return {key: value for key, value in last.items() if key not in layouts}


def _speeds_by_system(parts: Parts, entered: Solution) -> Solution:
    needs = parts.demand.needs
    outcomes = {system: trial.outcome(entered) for system, trial in parts.trials.items()}
    rented = outcomes[needs.system.id]
    solved = {needs.system_speed.key: rented.relative_speed}
    for name, need in needs.workloads.items():
        solved[need.rented_speed.key] = rented.per_gpu[name] or math.nan
        # Holding a group to a target that the rented system misses too would send the work where it is no better off.
        target_counts = rented.per_gpu[name] > 0 and rented.on_time[name]
        if need.rented_on_time is not None:
            solved[need.rented_on_time.key] = float(target_counts)
        for group in parts.groups.values():
            if isinstance(line := group.suitability.speeds.get(name), Input):
                own = outcomes[group.hardware.system.id]
                speed = own.per_gpu[name] if own.on_time[name] or not target_counts else 0.0
                solved[line.key] = speed / rented.per_gpu[name] if rented.per_gpu[name] else float(speed > 0)
    return solved
