"""The jobs of a replay, and the same jobs with more demand or on faster GPUs. Times are whole seconds."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from planner.errors import InputError

Wholes = NDArray[np.int64]
MOST_JOBS = 10_000_000
_DAY = 86_400
_THURSDAY = 3
"""The weekday of 1 January 1970, with Monday as 0."""


@dataclass(frozen=True, eq=False)
class Jobs:
    """One element for each job, in the order in which they join the queue."""

    submit: Wholes
    gpus: Wholes
    run: Wholes
    estimate: Wholes
    """What the scheduler expects the run to take. It is never less than the run."""

    def __len__(self) -> int:
        return len(self.submit)

    def taking(self, which: Wholes | NDArray[np.bool_]) -> "Jobs":
        return Jobs(self.submit[which], self.gpus[which], self.run[which], self.estimate[which])

    @property
    def work(self) -> NDArray[np.float64]:
        """Each job's GPU-seconds."""
        return self.run.astype(np.float64) * self.gpus.astype(np.float64)

    @property
    def largest(self) -> int:
        return int(self.gpus.max())

    @property
    def span(self) -> int:
        """From the first submission to the last."""
        return int(self.submit[-1] - self.submit[0]) if len(self) else 0

    @property
    def arriving_gpus(self) -> float:
        """The GPUs that it takes to do the work as fast as it arrives. One batch has no rate, which gives 0."""
        return float(self.work.sum()) / self.span if self.span else 0.0

    @property
    def busy_gpus(self) -> float:
        """The mean in use if no job waited, from the first submission to the last end."""
        return float(self.work.sum()) / int((self.submit + self.run).max() - self.submit[0])

    @property
    def peak_gpus(self) -> int:
        """The most in use at once if no job waited."""
        _, moment = np.unique(np.concatenate([self.submit, self.submit + self.run]), return_inverse=True)
        return int(np.bincount(moment, np.concatenate([self.gpus, -self.gpus])).cumsum().max())


def queued(submit: ArrayLike, gpus: ArrayLike, elapsed: ArrayLike, limit: ArrayLike) -> Jobs:
    """From runs in the file's order, which settles ties. A limit is NaN where there is none."""
    run = np.maximum(_whole(elapsed), 1)
    jobs = Jobs(_whole(submit), _whole(gpus), run, np.maximum(run, _whole(np.nan_to_num(limit, posinf=0))))
    return jobs.taking(np.argsort(jobs.submit, kind="stable"))


def _whole(values: ArrayLike) -> Wholes:
    return np.floor(values).astype(np.int64)


def with_demand(jobs: Jobs, percent: int) -> Jobs:
    """Copies of whole batches, on other days of the same week.

    Squeezing the arrivals together would shorten the busy spells that cause the waits.
    """
    if percent == 100 or not len(jobs):
        return jobs
    _, batch = np.unique(jobs.submit, return_inverse=True)
    rank = np.argsort(np.argsort(-np.bincount(batch, jobs.work), kind="stable"))
    # Stepping by 61 in 100 spreads the extra copies evenly over large and small batches.
    counts = (percent // 100 + ((61 * rank + 50) % 100 < percent % 100))[batch]
    if counts.sum() > MOST_JOBS:
        raise InputError(f"A demand of {percent}% makes {counts.sum():,} jobs, and a replay takes {MOST_JOBS:,}.")
    original = np.repeat(np.arange(len(jobs)), counts)
    copy = np.arange(len(original)) - np.repeat(counts.cumsum() - counts, counts)
    copies = jobs.taking(original)
    weekday = (copies.submit // _DAY + _THURSDAY) % 7
    new_day = np.where(weekday < 5, (weekday + 2 * copy) % 5, 5 + (weekday - 5 + copy) % 2)
    moved = Jobs(copies.submit + (new_day - weekday) * _DAY, copies.gpus, copies.run, copies.estimate)
    return moved.taking(np.lexsort((original, copy, moved.submit)))


def with_speed(jobs: Jobs, percent: int) -> Jobs:
    """Each time is rounded up, so that no job vanishes."""
    return Jobs(jobs.submit, jobs.gpus, -(-100 * jobs.run // percent), -(-100 * jobs.estimate // percent))
