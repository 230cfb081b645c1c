"""From any scheduler's log to its runs on GPUs, each counted once, with every row accounted for."""

from array import array
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from planner.errors import InputError
from planner.importers.jobs import sacct, sreport
from planner.importers.jobs.formats import open_text_log, open_workbook_log
from planner.importers.jobs.records import (
    NEVER_STARTED,
    NO_GPUS,
    PART_OF_A_GPU,
    Allocation,
    JobLog,
    Run,
    UnreadableRun,
)
from planner.importers.questions import Answers, Duplicate, Ledger, Skipped, Superseded, Unreadable, unreadable_warnings
from planner.importers.tables.columns import ColumnMap
from planner.importers.tables.line_stream import text_start
from planner.importers.tables.reader import is_workbook
from planner.progress import Progress, ignore_progress
from planner.sheet.formatting import grouped
from planner.studies.usage import Floats, LoggedRun, Period, Runs, Usage, logged_runs, measure_usage, seconds_within

_CLOCK_SLACK = 60
_ROW, _ELAPSED, _FIGURES = 0, 2, 9


@dataclass(frozen=True)
class JobsReading:
    usage: Usage | None
    """None when the log records no GPUs, which leaves their use unknown."""
    ledger: Ledger
    columns: ColumnMap | None
    """None for a format whose fields are fixed."""
    scheduler: str
    """Empty for a plain table."""
    all_runs: Runs | None = None
    period: Period = (None, None)

    @cached_property
    def runs(self) -> list[LoggedRun]:
        """The runs that were used, in the file's order. A report of totals has none."""
        return logged_runs(self.all_runs, self.period) if self.all_runs else []


def read_jobs(
    path: Path, period: Period = (None, None), answers: Answers | None = None, progress: Progress = ignore_progress
) -> JobsReading:
    answers = answers or Answers()
    if is_workbook(path):
        log = open_workbook_log(path, answers, progress)
    elif sreport.recognises(start := text_start(path)):
        return JobsReading(*sreport.read_totals(path, start, period, progress), None, sacct.SCHEDULER)
    else:
        log = open_text_log(path, start, answers, progress)
    skipped: list[Skipped] = []
    if not (collected := _collect(log, skipped)):
        return _without_runs(path, log, sorted(skipped))
    runs, rows, ends = collected
    inside = seconds_within(runs, period)[1]
    used = inside & (runs.gpus > 0)
    for left_out, reason in ((~inside, "outside the period"), (inside & ~used, "MIG slices, counted apart")):
        skipped += [Skipped(row, reason) for row in rows[left_out].astype(int).tolist()]
    skipped.sort()
    warnings = []
    if len(odd := rows[used & (np.abs(ends - runs.start - runs.elapsed) > _CLOCK_SLACK)]):
        warnings.append(
            f"Elapsed differs from End minus Start in {grouped(len(odd))} of the runs, first in row {odd.min():.0f}: "
            "they were suspended, or the clock changed. Elapsed is used."
        )
    if np.isnan(runs.start).all():
        warnings.append("With no Start or End column the peak is unknown, and every run counts in full.")
    ledger = Ledger(rows[used].astype(int).tolist(), skipped, warnings + _row_warnings(skipped))
    return JobsReading(measure_usage(runs, period), ledger, log.columns, log.scheduler, runs, period)


def _collect(log: JobLog, skipped: list[Skipped]) -> tuple[Runs, Floats, Floats] | None:
    """The runs in the file's order, with their rows and their recorded ends."""
    figures = array("d")
    places: dict[str, int] = {}
    allocations: dict[Allocation, int] = {}
    accounts: dict[str, int] = {}
    for record in log.records:
        if not isinstance(record, Run):
            skipped.append(record)
            continue
        row, identity, held, start, elapsed, end, queued, limit, account, failed = record
        held_code = allocations.setdefault(held, len(allocations))
        run = [row, start, elapsed, end, queued, limit, failed, held_code, accounts.setdefault(account, len(accounts))]
        if (at := places.setdefault(identity, len(figures))) == len(figures):
            figures.fromlist(run)
        elif elapsed <= figures[at + _ELAPSED]:
            skipped.append(Duplicate(row, f"duplicate of row {figures[at + _ROW]:.0f}"))
        else:
            skipped.append(Superseded(int(figures[at + _ROW]), f"the same run is further along in row {row}"))
            figures[at : at + _FIGURES] = array("d", run)
    if not places:
        return None
    table = np.frombuffer(figures).reshape(-1, _FIGURES)
    in_order = table[table[:, _ROW].argsort(kind="stable")]
    rows, starts, lengths, ends, submitted, limits, failures, held_codes, account_codes = in_order.T
    codes = held_codes.astype(int)
    runs = Runs(
        start=starts,
        elapsed=lengths,
        submitted=submitted,
        time_limit=limits,
        gpus=np.array([held.gpus for held in allocations])[codes],
        slices=np.array([held.slices for held in allocations])[codes],
        node_failed=failures.astype(bool) if log.tells_failures or failures.any() else None,
        account=account_codes.astype(int),
        account_names=tuple(accounts),
        allocation=codes,
        allocation_types=tuple(held.types for held in allocations),
    )
    return runs, rows, ends


def _without_runs(path: Path, log: JobLog, skipped: list[Skipped]) -> JobsReading:
    faulty = next((skip for skip in skipped if isinstance(skip, UnreadableRun)), None)
    if faulty or not any(skip.reason in (NEVER_STARTED, NO_GPUS, PART_OF_A_GPU) for skip in skipped):
        example = faulty or next((s for s in skipped if isinstance(s, Unreadable)), skipped[-1] if skipped else None)
        cause = f"; row {example.row}: {example.reason}" if example else ""
        raise InputError(f"{path}: holds no job{' on GPUs' * bool(faulty)} that can be read{cause}. {log.advice}")
    advice = f"No job in this log records a GPU, so GPU-hours are unknown, not zero. {log.where_gpus_are}"
    return JobsReading(None, Ledger((), skipped, (advice, *_row_warnings(skipped))), log.columns, log.scheduler)


def _row_warnings(skipped: list[Skipped]) -> list[str]:
    warnings = unreadable_warnings(skipped)
    if sharing := sum(skip.reason == PART_OF_A_GPU for skip in skipped):
        warnings.append(
            f"{grouped(sharing)} of the jobs held only a share of a GPU, such as a shard or MPS. They are skipped, "
            "so the GPU-hours leave them out."
        )
    return warnings
