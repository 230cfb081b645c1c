"""The search for the most nodes that each limit allows a purchase."""

import math
from collections.abc import Sequence

import numpy as np

from planner.formulas.group.hardware import MOST_NODES
from planner.formulas.site.headroom import Allowance
from planner.sheet.evaluation import lines_between, values_between
from planner.sheet.result import Result
from planner.sizing.parts import GroupParts, Parts
from planner.sizing.solver_cache import Solution

_COUNTS_A_PASS = 256


def solve_node_limits(result: Result, parts: Parts) -> Solution:
    return _limits_of(result, parts, parts.first)


def headroom_for(result: Result, parts: Parts, group: GroupParts) -> Solution:
    """The values that the lines on the nodes allowed would have, were this purchase the first."""
    headroom, first, racks = parts.headroom, parts.first.racks, group.racks
    found = {line.key: math.nan for each in headroom.allowances for line in (each.nodes, each.next_use)}
    found |= _limits_of(result, parts, group)
    swapped = {
        first.server_fits.key: result[racks.server_fits],
        first.cooling_suits.key: result[racks.cooling_suits],
        first.packed_by.key: result[racks.packed_by],
    }
    tightest = result.vary(found | swapped, [headroom.nodes.key, headroom.binding.key])
    return found | {key: float(value) for key, value in tightest.items()}


def _limits_of(result: Result, parts: Parts, group: GroupParts) -> Solution:
    read = _what_limits_read(result, parts, group)
    return parts.cache.answer(f"limits of {group.id}", read, lambda: _nodes_allowed(result, parts, group))


def _what_limits_read(result: Result, parts: Parts, group: GroupParts) -> object:
    """The lines between the node count and the limits, and the values that they take from elsewhere.

    Nearly every input lies behind the budget in principle, and few of them move it in a given plan.
    """
    nodes, budget = group.hardware.nodes, parts.budget
    unread = {budget.cash.total.key} if result.plain(budget.limits.kind) == "capital" else set()
    checks = [allowance.limit.check.key for allowance in parts.headroom.allowances]
    question = ([nodes.key], checks, unread | result.entered.keys())
    taken = [
        value for key, value in values_between(result.sheet, result.values, *question).items() if key not in unread
    ]
    return lines_between(result.sheet, *question), np.array(taken).tobytes()


def _nodes_allowed(result: Result, parts: Parts, group: GroupParts) -> Solution:
    """For each limit, the most nodes, in whole units, that pass its check. Each pass narrows the gap."""
    step = int(result[group.hardware.nodes_per_unit])
    # For each limit: a count of units known to pass, and one known to fail.
    gaps = dict.fromkeys(_searchable(result, group, parts.headroom.allowances), (0, MOST_NODES // step + 1))
    solution = Solution()
    while open_gaps := {allowance: gap for allowance, gap in gaps.items() if gap[1] - gap[0] > 1}:
        counts = np.concatenate([_counts_within(*gap) for gap in set(open_gaps.values())])
        wanted = [line.key for allowance in open_gaps for line in (allowance.limit.check, allowance.limit.use)]
        found = result.vary({group.hardware.nodes.key: counts * step}, wanted)
        for allowance, (low, high) in open_gaps.items():
            low = int(counts[(found[allowance.limit.check.key] == 1) & (counts < high)].max(initial=low))
            high = int(counts[counts > low].min(initial=high))
            gaps[allowance], solution[allowance.nodes.key] = (low, high), float(low * step)
            if len(next_use := found[allowance.limit.use.key][counts == high]):
                solution[allowance.next_use.key] = float(next_use[0])
    return solution


def _searchable(result: Result, group: GroupParts, allowances: Sequence[Allowance]) -> list[Allowance]:
    """An override that follows the servers, such as a quote for all of them, holds for this node count alone."""
    units = group.hardware.units.key

    def follow_units(*some: Allowance) -> bool:
        path = lines_between(result.sheet, [units], [each.limit.check.key for each in some])
        return {units, *(line.key for line in path)}.isdisjoint(result.entered)

    known = [each for each in allowances if math.isfinite(result[each.limit.limit] + result[each.limit.check])]
    return known if follow_units(*known) else list(filter(follow_units, known))


def _counts_within(low: int, high: int) -> np.ndarray:
    if high - low <= _COUNTS_A_PASS:
        return np.arange(low + 1, high)
    return np.geomspace(low + 1, high - 1, _COUNTS_A_PASS).round().astype(int)
