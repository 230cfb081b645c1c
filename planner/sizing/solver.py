"""Fills in the inputs that default to "auto": the layouts, and the nodes that each limit allows."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

import numpy as np

from planner.formulas.center.room import Limit
from planner.formulas.hardware import MOST_NODES
from planner.sheet import Line
from planner.sheet.evaluation import lines_between, upstream
from planner.sheet.result import Result
from planner.sizing.assembly import Parts
from planner.sizing.layouts import Layouts
from planner.sizing.serving_search import solve_serving
from planner.sizing.training_search import solve_training

_COUNTS_A_PASS = 256

Solution = dict[str, float]
Answer = TypeVar("Answer")


@dataclass
class _Memory:
    """What was last worked out for one sheet. Each answer stands until a value that it read is changed."""

    reads: dict[str, set[str]] = field(default_factory=dict)
    answers: dict[str, tuple[object, Any]] = field(default_factory=dict)
    solved: Solution = field(default_factory=dict)

    def answer(self, name: str, given: object, search: Callable[[], Answer]) -> Answer:
        if (last := self.answers.get(name)) is None or last[0] != given:
            last = self.answers[name] = (given, search())
        return cast(Answer, last[1])


_memories: WeakKeyDictionary[Parts, _Memory] = WeakKeyDictionary()


def solve(parts: Parts, entered: dict[str, float]) -> Solution:
    memory, hardware, solved = _memories.setdefault(parts, _Memory()), parts.hardware, Solution()

    @cache
    def unsolved() -> Result:
        # Every search replaces all its own inputs, so leaving the last answers in place only saves work.
        return Result(parts.sheet, parts.evaluate(memory.solved | entered), entered, {})

    def remembered(name: str, judged_on: Sequence[Line], search: Callable[[Result], Answer]) -> Answer:
        if name not in memory.reads:
            memory.reads[name] = upstream(judged_on)
        given = [(key, entered[key]) for key in memory.reads[name] if key in entered]
        return memory.answer(name, given, lambda: search(unsolved()))

    for name, training in parts.training.items():
        layout, speed = training.job.layout, training.speed
        lines = [
            layout.valid,
            layout.batch_kept,
            training.memory.verdict,
            training.state.total,
            speed.per_gpu,
            speed.offload_fits,
        ]
        # The layouts of each job size outlast a change in the design's own size.
        tried = remembered(f"{name} sizes", lines, lambda _: dict[int, Layouts]())
        search = partial(solve_training, training=training, hardware=hardware, tried=tried)
        solved |= remembered(name, [*lines, training.job.scale, hardware.gpus], search)
    for name, serving in parts.serving.items():
        deployment = parts.deployments[name]
        lines = [serving.service.layout_valid, serving.memory.verdict, deployment.ladder.meets_target, hardware.gpus]
        solved |= remembered(
            name, lines, partial(solve_serving, serving=serving, hardware=hardware, deployment=deployment)
        )
    solved |= memory.answer("site", _what_limits_read(unsolved(), parts), lambda: _nodes_allowed(unsolved(), parts))
    memory.solved = solved
    return {key: value for key, value in solved.items() if key not in entered}


def _what_limits_read(result: Result, parts: Parts) -> object:
    """The lines between the node count and the limits, and the values that they take from elsewhere.

    Nearly every input lies behind the budget in principle, and few of them move it in a given plan.
    """
    nodes, cash = parts.hardware.nodes, parts.cash
    unread = {cash.total.key} if result.plain(cash.limit_kind) == "capital" else set()
    checks = [allowance.limit.check.key for allowance in parts.headroom.allowances]
    path = lines_between(result.sheet, [nodes.key], checks, unread | result.entered.keys())
    moving = {nodes.key, *unread, *(line.key for line in path)}
    taken = [result.values[feed.key] for line in path for feed in line.feeds if feed.key not in moving]
    return path, np.array(taken).tobytes()


def _nodes_allowed(result: Result, parts: Parts) -> Solution:
    """For each limit, the most nodes, in whole units, that pass its check. Each pass narrows the gap."""
    step = int(result[parts.hardware.nodes_per_unit])
    # For each limit: a count of units known to pass, and one known to fail.
    gaps = {a: (0, MOST_NODES // step + 1) for a in parts.headroom.allowances if _can_search(result, parts, a.limit)}
    solution = Solution()
    while open_gaps := {allowance: gap for allowance, gap in gaps.items() if gap[1] - gap[0] > 1}:
        counts = np.concatenate([_counts_within(*gap) for gap in set(open_gaps.values())])
        wanted = [line.key for allowance in open_gaps for line in (allowance.limit.check, allowance.limit.use)]
        found = result.vary({parts.hardware.nodes.key: counts * step}, wanted)
        for allowance, (low, high) in open_gaps.items():
            low = int(counts[(found[allowance.limit.check.key] == 1) & (counts < high)].max(initial=low))
            high = int(counts[counts > low].min(initial=high))
            gaps[allowance], solution[allowance.nodes.key] = (low, high), float(low * step)
            if len(next_use := found[allowance.limit.use.key][counts == high]):
                solution[allowance.next_use.key] = float(next_use[0])
    return solution


def _can_search(result: Result, parts: Parts, limit: Limit) -> bool:
    """An override that follows the servers, such as a quote for all of them, holds for this node count alone."""
    units = parts.hardware.units.key
    on_the_way = {units, *(line.key for line in lines_between(result.sheet, [units], [limit.check.key]))}
    return math.isfinite(result[limit.limit] + result[limit.check]) and on_the_way.isdisjoint(result.entered)


def _counts_within(low: int, high: int) -> np.ndarray:
    if high - low <= _COUNTS_A_PASS:
        return np.arange(low + 1, high)
    return np.geomspace(low + 1, high - 1, _COUNTS_A_PASS).round().astype(int)
