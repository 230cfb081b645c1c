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
    answers: dict[str, tuple[list[tuple[str, float]], Any]] = field(default_factory=dict)
    solved: Solution = field(default_factory=dict)


_memories: WeakKeyDictionary[Parts, _Memory] = WeakKeyDictionary()


def solve(parts: Parts, entered: dict[str, float]) -> Solution:
    memory, hardware, solved = _memories.setdefault(parts, _Memory()), parts.hardware, Solution()

    @cache
    def unsolved() -> Result:
        # Every search replaces all its own inputs, so leaving the last answers in place only saves work.
        return Result(parts.sheet, parts.evaluate(memory.solved | entered), entered, {})

    def remembered(
        name: str, judged_on: Sequence[Line], search: Callable[[Result], Answer], varies: str = ""
    ) -> Answer:
        if name not in memory.reads:
            memory.reads[name] = upstream(judged_on) - {varies}
        given, last = [(key, entered[key]) for key in memory.reads[name] if key in entered], memory.answers.get(name)
        if last is None or last[0] != given:
            last = memory.answers[name] = (given, search(unsolved()))
        return cast(Answer, last[1])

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
    checks = [allowance.limit.check for allowance in parts.headroom.allowances]
    solved |= remembered("site", checks, partial(_nodes_allowed, parts=parts), varies=hardware.nodes.key)
    memory.solved = solved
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
