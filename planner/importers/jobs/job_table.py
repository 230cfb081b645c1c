"""Any table with a row for each job: its count of GPUs, its start, and its end or duration."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from math import isnan, nan
from operator import itemgetter
from pathlib import Path

from planner.importers.jobs.records import (
    NEVER_STARTED,
    NO_TIME,
    Allocation,
    JobLog,
    Record,
    Run,
    UnreadableRun,
    counted_allocation,
    duration_of,
)
from planner.importers.jobs.rows import RowSource, clock_for
from planner.importers.jobs.sacct import COMMAND, allocation_of
from planner.importers.questions import Answers, Question, Skipped, Unreadable
from planner.importers.tables.columns import ColumnMap, MissingColumn, WantedColumn, squeeze
from planner.importers.tables.numbers import settle
from planner.progress import Progress

_SECONDS_IN = {
    **dict.fromkeys(("ms", "milliseconds"), 0.001),
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1),
    **dict.fromkeys(("min", "mins", "minutes"), 60),
    **dict.fromkeys(("h", "hr", "hrs", "hour", "hours"), 3600),
    **dict.fromkeys(("d", "day", "days"), 86_400),
}


def _times(*words: str) -> tuple[str, ...]:
    forms = ("{} time", "{}", "{} at", "{} timestamp", "{} ts", "{} datetime", "{} utc", "time {}", "job {}", "{} date")
    return tuple(form.format(word) for form in forms for word in words)


def _durations(*words: str) -> tuple[str, ...]:
    return tuple(f"{word} {unit}" for word in words for unit in ("", *_SECONDS_IN))


_GPU_COUNTS = ("gpus", "gpu num", "num gpus", "num gpu", "ngpus", "ngpu", "gpu count", "number of gpus", "no of gpus")
_GPUS_HELD = ("alloc gpus", "allocated gpus", "gpus allocated", "total gpus", "gpus used", "gpus requested", "gpu")
FIELDS = (
    WantedColumn("gpus", "GPUs of the job", _GPU_COUNTS + _GPUS_HELD, required=True),
    WantedColumn("start", "Started", _times("start", "started", "begin"), required=True),
    WantedColumn("end", "Ended", _times("end", "ended", "finish", "finished", "completed", "completion", "stop")),
    WantedColumn("elapsed", "Elapsed time", (*_durations("elapsed", "run time", "duration", "wall time"), "hours")),
    WantedColumn("submit", "Submitted", _times("eligible", "submit", "submitted", "submission", "queued", "created")),
    WantedColumn("id", "Job id", ("job id", "job", "job number", "id")),
    WantedColumn("limit", "Time limit", _durations("time limit")),
    WantedColumn("state", "State", ("state", "status")),
    WantedColumn("account", "Account", ("account", "project", "group")),
    WantedColumn("type", "GPU type", ("gpu type", "gpu model")),
    WantedColumn("start_date", "Start date, if apart", ("start date",)),
    WantedColumn("end_date", "End date, if apart", ("end date", "finish date")),
    WantedColumn("submit_date", "Submit date, if apart", ("submit date", "submission date")),
)
ADVICE = f"A job table needs a count of GPUs, a start, and an end or a duration. From Slurm, export with: {COMMAND}"

_NO_COUNT = NO_TIME - {"0", "-", "–", "none"}
_NUMBER = re.compile(r"[0-9]{1,16}(?:[.,][0-9]+)?")
_COUNT = re.compile(r"([0-9][0-9.,]{0,15}(?:e[-+]?[0-9]{1,2})?)(?: ?gpus?| ?[x×] ?([a-z].*))?")
_AMOUNT = re.compile(r"([0-9]{1,12}(?:[.,][0-9]+)?) ?([a-z]*)")
_EARLIEST = 1e9
"""In 2001. A bare number that would be an earlier date is more likely a count of seconds."""
_ROWS_JUDGED = 1_000
_BARE_UNITS = {"seconds": "they are seconds", "milliseconds": "they are milliseconds"}


def table_log(path: Path, source: RowSource, columns: ColumnMap, answers: Answers, progress: Progress) -> JobLog:
    if not {"end", "elapsed"} & set(columns.positions):
        raise MissingColumn(path, "Ended", "end", columns, ADVICE)
    where = f"They are read from the column {columns.cell(columns.header, 'gpus')!r}."
    return JobLog("", _Table(path, source, columns, answers, progress).records(), ADVICE, where, columns)


def _on_day(day: str, time: str) -> str:
    """A workbook's date comes with its midnight. The other column may hold a date of its own."""
    return f"{day.removesuffix(' 00:00:00')} {time}" if ":" in time[:3] else time


class _Table:
    def __init__(self, path: Path, source: RowSource, columns: ColumnMap, answers: Answers, progress: Progress) -> None:
        self._path, self._source, self._columns, self._answers = path, source, columns, answers
        self._progress = progress
        self._allocation = lru_cache(maxsize=2_000)(self._read_allocation)
        self._limit = lru_cache(maxsize=2_000)(lambda text: self._duration(text, "limit") or nan)

    def records(self) -> Iterator[Record]:
        """The end rules over a duration, which in some data sets includes the wait."""
        columns, (moment, no_time) = self._columns, self._clock()
        fields = itemgetter(*(columns.positions.get(field.name, -1) for field in FIELDS))
        has_end, gpu_header = "end" in columns.positions, columns.cell(columns.header, "gpus")
        other_lines: list[Skipped] = []
        for row, cells in self._source(other_lines, self._progress):
            gpus, start, end, elapsed, submit, job, limit, state, account, kind, start_day, end_day, submit_day = map(
                str.strip, fields([*cells, ""])
            )
            if (held := self._allocation(gpus, kind)) is None:
                repeated = squeeze(gpus) == squeeze(gpu_header)
                yield Skipped(row, "repeated header") if repeated else UnreadableRun(row, "GPU count cannot be read")
            elif len(start) < 8 and start.lower() in no_time:
                yield Skipped(row, NEVER_STARTED if "".join(cells).strip() else "empty row")
            elif not (held.gpus or held.slices):
                stated = gpus.lower() not in _NO_COUNT
                yield Skipped(row, held.why_skipped) if stated else Unreadable(row, "has no GPU count")
            elif has_end and len(end) < 8 and end.lower() in no_time:
                yield UnreadableRun(row, "has no end, so it may still have been running")
            elif (began := moment(_on_day(start_day, start) if start_day else start, row)) is None:
                yield UnreadableRun(row, "start time cannot be read")
            else:
                if has_end:
                    ended = moment(_on_day(end_day, end) if end_day else end, row)
                else:
                    ended = began + self._duration(elapsed, "elapsed")
                if ended is None or isnan(ended):
                    yield UnreadableRun(row, f"{'end time' if has_end else 'duration'} cannot be read")
                    continue
                if ended < began:
                    yield UnreadableRun(row, "ends before it starts")
                    continue
                queued = moment(_on_day(submit_day, submit) if submit_day else submit, row) if submit else None
                # Tasks may share an id, so only a whole row repeats another. With no id, equal rows are two jobs.
                identity = "|".join(cells) if job else str(row)
                seconds, queued = ended - began, nan if queued is None else queued
                allowed, failed = self._limit(limit) if limit else nan, bool(state) and state.upper() == "NODE_FAIL"
                yield Run(row, identity, held, began, seconds, ended, queued, allowed, account, failed)
        yield from other_lines

    def _clock(self) -> tuple[Callable[[str, int], float | None], frozenset[str]]:
        """How times are read, and what stands for none. Data sets may count from their own start."""
        clock = clock_for(self._path, self._source, self._columns, self._answers, self._progress)
        rows = islice(self._source([], self._progress), _ROWS_JUDGED)
        cells = (self._columns.cell(row, field).strip() for _, row in rows for field in ("start", "end"))
        times = [text for text in cells if text[:1].isdigit()]
        # Beside Unix times, 0 is "not yet". Beside five digits, it shows that they are no spreadsheet's dates.
        dates = [text for text in times if text != "0"] if all(len(t) > 9 or t == "0" for t in times) else times
        if not all(map(_NUMBER.fullmatch, times)) or all((clock.read(text) or 0) > _EARLIEST for text in dates):
            return clock.read, NO_TIME
        scale = self._unit("start", "holds bare numbers, not dates")

        def counted(text: str, row: int) -> float | None:
            return self._number(text, f"{self._path}, row {row}") * scale if _NUMBER.fullmatch(text) else None

        return counted, NO_TIME - {"0"}

    def _read_allocation(self, count: str, kind: str) -> Allocation | None:
        if count.lower() in NO_TIME:
            return Allocation(0)
        if not (match := _COUNT.fullmatch(unicodedata.normalize("NFKC", count).lower())):
            return allocation_of(count)
        return counted_allocation(self._number(match[1], str(self._path)), (match[2] or kind).lower())

    def _duration(self, text: str, field: str) -> float:
        if ":" in text:
            # People write 1:30 for an hour and a half, and Slurm for a minute and a half.
            seconds = duration_of(text) if text.count(":") == 2 else None
            return nan if seconds is None else seconds
        if not (match := _AMOUNT.fullmatch(text.lower())):
            return nan
        if match[2] or field == "limit":
            scale = _SECONDS_IN.get(match[2] or self._header_unit(field), nan)
        else:
            scale = self._unit(field, "has no unit")
        return self._number(match[1], str(self._path)) * scale

    def _number(self, text: str, place: str) -> float:
        try:
            return float(settle(text, self._answers.decimal, place).replace(",", "."))
        except Question:
            raise
        except ValueError:
            return nan

    def _header_unit(self, field: str) -> str:
        words = re.findall("[a-z]+", self._columns.cell(self._columns.header, field).lower())
        return words[-1] if words else ""

    def _unit(self, field: str, fault: str) -> float:
        if scale := _SECONDS_IN.get(self._header_unit(field)) or _SECONDS_IN.get(self._answers.time_unit):
            return scale
        header = self._columns.cell(self._columns.header, field)
        raise Question(
            f"{self._path}: the column {header!r} {fault}. Are they seconds or milliseconds? For another unit, "
            f"put it in the header, as in “{header} (h)”.",
            "time_unit",
            _BARE_UNITS,
        )
