"""Hit rate against cache capacity, from one pass over a request trace.

The cache is LRU, starts cold, and evicts a prompt's tail before its head. A block is a hit in every cache at least as
large as its depth in the LRU stack (Mattson and others, 1970), so one pass serves every capacity.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count, groupby
from typing import NamedTuple

import numpy as np

from planner.errors import InputError
from planner.sheet.formatting import grouped

BLOCK_LIMIT = 20_000_000
WORKING_SET_SHARE = 0.95
_CURVE_STEPS = (10, 15, 20, 30, 50, 70)
_CURVE_REACHES = 100_000_000


class Prompt(NamedTuple):
    input_tokens: int
    blocks: Sequence[int | str]


@dataclass(frozen=True)
class Replay:
    input_tokens: int
    capacities: Sequence[int]
    """In tokens, ascending: each capacity at which the hits rise."""
    hits: Sequence[int]
    """The input tokens that a cache of each of those capacities serves."""

    def hit_rate(self, capacity: float) -> float:
        reached = bisect_right(self.capacities, capacity)
        return self.hits[reached - 1] / self.input_tokens if reached else 0.0

    @property
    def best_hit_rate(self) -> float:
        return self.hits[-1] / self.input_tokens if self.hits else 0.0

    @property
    def working_set(self) -> int:
        """The least capacity that gives 95% of the best hits."""
        return self.capacities[bisect_left(self.hits, WORKING_SET_SHARE * self.hits[-1])] if self.hits else 0

    def curve(self) -> tuple[tuple[int, float], ...]:
        """Hit rate at round capacities, on to where it has stopped rising."""
        points = []
        for capacity in (step * 10**power for power in count(3) for step in _CURVE_STEPS):
            points.append((capacity, self.hit_rate(capacity)))
            if capacity >= max([_CURVE_REACHES, *self.capacities[-1:]]):
                break
        return tuple(points)


class _LiveBlocks:
    """For each request, how many blocks it was the last to use. A Fenwick tree that grows by one request at a time."""

    def __init__(self) -> None:
        self._tree = [0]
        self._total = 0

    def append(self, blocks: int) -> None:
        index = len(self._tree)
        self._tree.append(blocks + self._up_to(index - 1) - self._up_to(index & (index - 1)))
        self._total += blocks

    def remove(self, request: int, blocks: int) -> None:
        self._total -= blocks
        while request < len(self._tree):
            self._tree[request] -= blocks
            request += request & -request

    def after(self, request: int) -> int:
        return self._total - self._up_to(request)

    def _up_to(self, request: int) -> int:
        total = 0
        while request:
            total += self._tree[request]
            request &= request - 1
        return total


class _PrefixTree:
    """Every prefix seen, since a cache can reuse only a whole prefix. New blocks are stored as one branch."""

    def __init__(self) -> None:
        self._blocks: list[int | str | None] = [None]
        self._last_user = [0]
        self._branches: dict[tuple[int, int | str], int] = {}

    def use(self, blocks: Sequence[int | str], request: int) -> list[int]:
        """The request that last used each leading block that has been seen before."""
        earlier_users, node = [], 0
        for block in blocks:
            if node and self._blocks[node + 1] == block:
                node += 1
            elif branch := self._branches.get((node, block)):
                node = branch
            else:
                break
            earlier_users.append(self._last_user[node])
            self._last_user[node] = request
        if fresh := blocks[len(earlier_users) :]:
            self._branches[node, fresh[0]] = len(self._blocks)
            self._blocks += [*fresh, None]
            self._last_user += [request] * (len(fresh) + 1)
        if len(self._blocks) > BLOCK_LIMIT:
            raise InputError(
                f"The trace is over the limit of {grouped(BLOCK_LIMIT)} distinct blocks. Import a part of it."
            )
        return earlier_users


def replay(prompts: Iterable[Prompt], block_tokens: int) -> Replay:
    prefixes, live = _PrefixTree(), _LiveBlocks()
    # A stretch of hits adds the same at each of its depths, so only where it starts and ends is noted.
    steps: defaultdict[int, int] = defaultdict(int)
    inputs = 0
    for number, (input_tokens, blocks) in enumerate(prompts, start=1):
        # What is reused of an earlier request is the head of what that request still holds in the stack.
        stretches = [(user, len(list(same))) for user, same in groupby(prefixes.use(blocks, number))]
        left = input_tokens
        for user, length in stretches:
            above = live.after(user)
            left -= length * block_tokens
            steps[above + 1] += block_tokens
            steps[above + length + 1] -= block_tokens
            if left < 0:  # The prompt's last block is not full.
                steps[above + length] += left
                steps[above + length + 1] -= left
        for user, length in stretches:
            live.remove(user, length)
        live.append(len(blocks))
        inputs += input_tokens
    changes = np.zeros(max(steps, default=0) + 1, np.int64)
    changes[list(steps)] = list(steps.values())
    at_depth = changes.cumsum()
    depths = np.flatnonzero(at_depth)
    return Replay(inputs, (depths * block_tokens).tolist(), at_depth[depths].cumsum().tolist())
