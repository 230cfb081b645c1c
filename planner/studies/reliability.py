"""Time between node failures, with its confidence interval, and time to repair, from a list of outages."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

CONFIDENCE = 0.90


class OutageClass(StrEnum):
    FAILURE = "failure"
    SHARED = "shared"
    """Unplanned, with one cause for many nodes, such as cooling. It is downtime, but says nothing of a node."""
    PLANNED = "planned"
    IGNORE = "ignore"


@dataclass(frozen=True)
class Outage:
    row: int
    nodes: frozenset[str]
    start: float
    end: float
    """Infinite while it is still open."""
    kind: OutageClass
    note: str = ""
    killed_jobs: bool = False


@dataclass(frozen=True)
class Reliability:
    """Times are in seconds, and downtime is summed over nodes."""

    nodes: int
    span: float
    failures: int
    shared_events: int
    job_interruptions: int
    unplanned_time: float
    planned_time: float
    repairs: Sequence[float]
    """Of the failures that are closed."""
    duplicates: Mapping[int, int]
    """Rows that lie wholly within an earlier one, and that row."""

    @property
    def up_time(self) -> float:
        return max(self.nodes * self.span - self.unplanned_time - self.planned_time, 0)

    @property
    def availability(self) -> float:
        return self.up_time / (self.nodes * self.span)

    @property
    def node_mtbf(self) -> float | None:
        return self.up_time / self.failures if self.failures else None

    @property
    def interval(self) -> tuple[float, float | None]:
        """Garwood's exact interval for a Poisson count, the same as the chi-square one for a test of fixed length."""
        tail = (1 - CONFIDENCE) / 2
        most = _poisson_mean(self.failures, tail)
        least = _poisson_mean(self.failures - 1, 1 - tail) if self.failures else None
        return self.up_time / most, least and self.up_time / least

    @property
    def repair_time(self) -> float | None:
        return sum(self.repairs) / len(self.repairs) if self.repairs else None


@dataclass
class _Spell:
    """Rows of one node that touch or overlap."""

    first: Outage
    end: float
    longest_row: int


def measure_reliability(outages: Sequence[Outage], nodes: int, start: float, end: float) -> Reliability:
    in_order = sorted((o for o in outages if o.kind is not OutageClass.IGNORE), key=lambda o: (o.start, -o.end, o.row))
    unplanned = [outage for outage in in_order if outage.kind is not OutageClass.PLANNED]
    unplanned_spells, duplicates = _spells(unplanned)
    fresh = [o for o in unplanned if o.row not in duplicates and start <= o.start < end]
    failures = [
        spell
        for spell in _spells(o for o in unplanned if o.kind is OutageClass.FAILURE and o.row not in duplicates)[0]
        if start <= spell.first.start < end
    ]

    def downtime(spells: list[_Spell]) -> float:
        return sum(max(min(spell.end, end) - max(spell.first.start, start), 0) for spell in spells)

    return Reliability(
        nodes=nodes,
        span=end - start,
        failures=len(failures),
        shared_events=sum(outage.kind is OutageClass.SHARED for outage in fresh),
        job_interruptions=sum(outage.killed_jobs for outage in fresh),
        unplanned_time=downtime(unplanned_spells),
        planned_time=downtime(_spells(in_order)[0]) - downtime(unplanned_spells),
        repairs=[spell.end - spell.first.start for spell in failures if math.isfinite(spell.end)],
        duplicates=duplicates,
    )


def _spells(in_order: Iterable[Outage]) -> tuple[list[_Spell], dict[int, int]]:
    by_node: defaultdict[str, list[_Spell]] = defaultdict(list)
    duplicates = {}
    for outage in in_order:
        within = []
        for node in outage.nodes:
            spells = by_node[node]
            if not spells or outage.start > spells[-1].end:
                spells.append(_Spell(outage, outage.end, outage.row))
            elif outage.end > spells[-1].end:
                spells[-1].end, spells[-1].longest_row = outage.end, outage.row
            else:
                within.append(spells[-1].longest_row)
        if within and len(within) == len(outage.nodes):
            duplicates[outage.row] = min(within)
    return [spell for spells in by_node.values() for spell in spells], duplicates


def _poisson_mean(count: int, chance: float) -> float:
    """The mean at which `count` events or fewer have this chance."""
    events = np.arange(count + 1)
    log_factorials = np.cumsum(np.log(np.maximum(events, 1)))
    low, high = 0.0, 2.0 * count + 20
    for _ in range(60):
        mean = (low + high) / 2
        if np.exp(events * math.log(mean) - mean - log_factorials).sum() > chance:
            low = mean
        else:
            high = mean
    return (low + high) / 2
