"""A few replays that trace the wait against the pool's size, closely enough to be joined by straight lines."""

import math
from itertools import pairwise

from planner.progress import Progress, ignore_progress
from planner.studies.queue.jobs import MOST_JOBS, Jobs, with_demand
from planner.studies.queue.scheduler import job_waits
from planner.studies.queue.waits import part_of, percentile

_POINTS = 20
_LONGEST_WAIT = 3 * 86_400
"""Nobody plans for more, and smaller pools are the slowest to replay."""
_MOST_GROWTH = 3
_SHORT_WAIT = 300
"""Differences well under this are not worth a point."""


def wait_curve(jobs: Jobs, today: int | None, progress: Progress = ignore_progress) -> list[tuple[int, int]]:
    """GPUs and the 90th percentile of waits, smallest pool first. It has `today`, and ends where the wait is 0.

    A pool too small for the largest job stands for a fuller one: that job's GPUs, with demand raised in proportion.
    Otherwise one job on the whole cluster would hide the waits of every busier year.
    """
    peak, largest = jobs.peak_gpus, jobs.largest
    growth = _MOST_GROWTH if (_MOST_GROWTH + 1) * len(jobs) <= MOST_JOBS else 1
    waits = {peak: 0}

    def add(gpus: int) -> None:
        if gpus not in waits:
            step = part_of(progress, min(len(waits), _POINTS) - 1, _POINTS)
            pool = max(gpus, largest)
            waits[gpus] = percentile(job_waits(with_demand(jobs, round(100 * pool / gpus)), pool, step), 90)

    def go_down_to(gpus: float) -> None:
        size, floor = min(waits), math.ceil(max(largest / growth, gpus))
        while size > floor and waits[size] < _LONGEST_WAIT:
            add(size := (size + floor) // 2 if size > 1.1 * floor else floor)

    go_down_to(jobs.arriving_gpus)
    # Where much of the work runs on after the last submission, even a pool that it fills may show no wait yet.
    if waits[min(waits)] < _SHORT_WAIT:
        go_down_to(jobs.busy_gpus)
    if today and largest <= today < peak:
        add(today)
    if largest > min(waits):
        add(largest)
    while len(waits) < _POINTS and (gap := _roughest_gap(waits)):
        add(sum(gap) // 2)
    enough = min(gpus for gpus in waits if not any(wait for larger, wait in waits.items() if larger >= gpus))
    return sorted((gpus, wait) for gpus, wait in waits.items() if gpus <= max(enough, largest))


def _roughest_gap(waits: dict[int, int]) -> tuple[int, int] | None:
    """The neighbouring sizes between which a straight line is least sure, if any can be split."""

    def doubt(gap: tuple[int, int]) -> float:
        longer, shorter = (min(waits[gpus], _LONGEST_WAIT) + _SHORT_WAIT for gpus in gap)
        return math.log(gap[1] / gap[0]) * abs(math.log(longer / shorter))

    gaps = [gap for gap in pairwise(sorted(waits)) if gap[1] - gap[0] > 1 and doubt(gap)]
    return max(gaps, key=doubt, default=None)
