"""Fills in the inputs that default to "auto": the layouts, and the nodes that each limit allows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from weakref import WeakKeyDictionary

import numpy as np

from planner.formulas.center.room import Limit
from planner.formulas.hardware import MOST_NODES
from planner.sheet import Line
from planner.sheet.evaluation import lines_between, upstream
from planner.sheet.result import Result
from planner.sizing.assembly import Parts
from planner.sizing.layouts import solve_serving, solve_training

_COUNTS_A_PASS = 256

Solution = dict[str, float]


@dataclass
class _Search:
    """One search, with its last answer. That stands until a value that the search reads is changed."""

    reads: set[str]
    last: tuple[list[tuple[str, float]], Solution] | None = None


_searches: WeakKeyDictionary[Parts, dict[str, _Search]] = WeakKeyDictionary()


def solve(parts: Parts, entered: dict[str, float]) -> Solution:
    searches, hardware, solved = _searches.setdefault(parts, {}), parts.hardware, Solution()

    @cache
    def unsolved() -> Result:
        # Every search replaces all its own inputs, so leaving the last answers in place only saves work.
        earlier = {
            key: value for search in list(searches.values()) if search.last for key, value in search.last[1].items()
        }
        return Result(parts.sheet, parts.evaluate(earlier | entered), entered, {})

    def run(name: str, judged_on: Sequence[Line], solver: Callable[[Result], Solution], varies: str = "") -> None:
        if name not in searches:
            searches[name] = _Search(upstream(judged_on) - {varies})
        search = searches[name]
        given, last = [(key, entered[key]) for key in search.reads if key in entered], search.last
        if last is None or last[0] != given:
            last = search.last = (given, solver(unsolved()))
        solved.update(last[1])

    for name, training in parts.training.items():
        layout = training.job.layout
        lines = [layout.valid, layout.batch_kept, training.memory.verdict, training.speed.per_gpu, training.state.total]
        run(
            name,
            [*lines, training.speed.offload_fits, training.job.scale, hardware.gpus],
            partial(solve_training, training=training, hardware=hardware),
        )
    for name, serving in parts.serving.items():
        deployment = parts.deployments[name]
        lines = [serving.service.layout_valid, serving.memory.verdict, deployment.ladder.meets_target, hardware.gpus]
        run(name, lines, partial(solve_serving, serving=serving, hardware=hardware, deployment=deployment))
    run(
        "site",
        [allowance.limit.check for allowance in parts.headroom.allowances],
        partial(_nodes_allowed, parts=parts),
        varies=hardware.nodes.key,
    )
    return {key: value for key, value in solved.items() if key not in entered}


def _nodes_allowed(result: Result, parts: Parts) -> Solution:
    """For each limit, the most nodes, in whole units, that pass its check. Each pass narrows the gap."""
    step = int(result[parts.hardware.nodes_per_unit])
    limited = [allowance for allowance in parts.headroom.allowances if _can_search(result, parts, allowance.limit)]
    beyond = MOST_NODES // step + 1
    gaps = {allowance.limit.check.key: (0, beyond) for allowance in limited}
    while open_gaps := {key: gap for key, gap in gaps.items() if gap[1] - gap[0] > 1}:
        counts = np.concatenate([_counts_within(*gap) for gap in set(open_gaps.values())])
        passes = result.vary({parts.hardware.nodes.key: counts * step}, list(open_gaps))
        for key, (low, high) in open_gaps.items():
            low = int(counts[(passes[key] == 1) & (counts < high)].max(initial=low))
            gaps[key] = (low, int(counts[counts > low].min(initial=high)))
    return {allowance.nodes.key: float(gaps[allowance.limit.check.key][0] * step) for allowance in limited}


def _can_search(result: Result, parts: Parts, limit: Limit) -> bool:
    """An override that follows the servers, such as a quote for all of them, holds for this node count alone."""
    units = parts.hardware.units.key
    on_the_way = {units, *(line.key for line in lines_between(result.sheet, [units], [limit.check.key]))}
    return math.isfinite(result[limit.limit] + result[limit.check]) and on_the_way.isdisjoint(result.entered)


def _counts_within(low: int, high: int) -> np.ndarray:
    if high - low <= _COUNTS_A_PASS:
        return np.arange(low + 1, high)
    return np.geomspace(low + 1, high - 1, _COUNTS_A_PASS).round().astype(int)
