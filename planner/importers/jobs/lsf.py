"""LSF's lsb.acct."""

import csv
import re
from collections.abc import Iterator
from functools import lru_cache
from math import isnan, nan
from pathlib import Path

from planner.importers.jobs.records import (
    NEVER_STARTED,
    NO_GPUS,
    JobLog,
    Record,
    Run,
    UnreadableRun,
    counted_allocation,
    unix_time,
)
from planner.importers.questions import Answers, Question, Skipped, Unreadable
from planner.importers.tables.line_stream import text_lines
from planner.progress import Progress
from planner.sheet.formatting import grouped

_END, _JOB, _SUBMIT, _NOT_BEFORE, _START, _REQUEST, _ASKED_HOSTS = 2, 3, 7, 8, 10, 13, 22
_PROJECT, _ARRAY_INDEX = 24, 29
"""Counted from the end of the host lists."""
_LIMIT_BEFORE_REQUEST = 3
_MOST_LINES_IN_A_RECORD = 1_000
_EVENT = re.compile(r'"[A-Z_0-9]+" "[0-9.]+" ')
_GPUS = re.compile(r"\bngpus_physical=([0-9]{1,7}(?:\.[0-9]*)?)(?:/(task|slot|host|job))?")
_COUNTED_FOR = {"job": "the whole job", "host": "each of its hosts", "slot": "each of its tasks"}


def recognises(start: str) -> bool:
    return re.search(r'^"JOB_FINISH" ', start, re.MULTILINE) is not None


def read(path: Path, answers: Answers, progress: Progress) -> JobLog:
    return JobLog(
        "LSF",
        _records(path, answers.gpus_per, progress),
        "Import lsb.acct as it is, joined with its older parts if need be.",
        "They are read from ngpus_physical in each job’s effective request, or else in its own.",
    )


def _records(path: Path, gpus_per: str, progress: Progress) -> Iterator[Record]:
    held: list[str] = []
    first = 0
    for row, line in enumerate(text_lines(path, progress), start=1):
        if held and (_EVENT.match(line) or len(held) > _MOST_LINES_IN_A_RECORD):
            yield Unreadable(first, "a quote is not closed")
            held = []
        # A line break inside a job's command leaves a quote open.
        odd = line.count('"') % 2
        if held:
            held.append(line)
            yield Skipped(row, "rest of the record above")
            if odd:
                yield _record(path, first, " ".join(held), gpus_per)
                held = []
        elif not line.startswith('"JOB_FINISH" '):
            if not line.strip() or line[0] == "#" or _EVENT.match(line):
                yield Skipped(row, "not the end of a job" if line.strip() else "empty row")
            else:
                yield Unreadable(row, "not an accounting record")
        elif odd:
            held, first = [line], row
        else:
            yield _record(path, row, line, gpus_per)
    if held:
        yield Unreadable(first, "a quote is not closed")


def _record(path: Path, row: int, line: str, gpus_per: str) -> Record:
    try:
        fields = next(csv.reader([line], delimiter=" ", skipinitialspace=True))
        start, end = unix_time(fields[_START]), unix_time(fields[_END])
        submitted, not_before = unix_time(fields[_SUBMIT]), unix_time(fields[_NOT_BEFORE])
        hosts, rest = _list_at(fields, _ASKED_HOSTS + 1 + len(_list_at(fields, _ASKED_HOSTS)[0]))
        project, index = rest[_PROJECT], rest[_ARRAY_INDEX]
    except (csv.Error, IndexError, ValueError):
        return Unreadable(row, "too few fields, or one cannot be read")
    if isnan(start):
        return Skipped(row, NEVER_STARTED)
    effective, limit = _effective_request(rest)
    if not (asked := _gpu_requests(effective) or _gpu_requests(fields[_REQUEST])):
        return Skipped(row, NO_GPUS)
    if len(asked) > 1:
        return UnreadableRun(row, "asks for several different counts of GPUs")
    (count, per), (host_count, slots) = asked[0], _hosts_and_slots(hosts)
    if count and host_count > 1 and not (per or gpus_per in _COUNTED_FOR):
        raise Question(
            f"{path}, row {row}: a job of {grouped(slots)} tasks on {grouped(host_count)} hosts "
            f"asks for ngpus_physical={count:g}. "
            "Is that for the job, for each host or for each task (slot)?",
            "gpus_per",
            _COUNTED_FOR,
        )
    held = counted_allocation(count * {"host": host_count, "slot": slots, "task": slots}.get(per or gpus_per, 1))
    if held is None:
        return UnreadableRun(row, "GPU count cannot be read")
    if not held.gpus:
        return Skipped(row, held.why_skipped)
    if not end >= start:
        return UnreadableRun(row, "ends before it starts")
    queued = not_before if submitted < not_before <= start else submitted
    return Run(row, f"{fields[_JOB]}|{index}|{start}", held, start, end - start, end, queued, limit, project)


def _list_at(fields: list[str], position: int) -> tuple[list[str], list[str]]:
    """The list whose length is at this position, and the fields after it."""
    if (length := int(fields[position])) < 0:
        raise ValueError("not a length")
    return fields[position + 1 : position + 1 + length], fields[position + 1 + length :]


def _effective_request(rest: list[str]) -> tuple[str, float]:
    """With the run limit. Its place varies with the release, but it follows the name and command, and three numbers."""
    for at in range(_ARRAY_INDEX + 1, len(rest)):
        if "[" in rest[at] and ("select[" in rest[at] or "rusage[" in rest[at]):
            numbers = rest[at - _LIMIT_BEFORE_REQUEST : at]
            if all(text.lstrip("-").isdecimal() and len(text) < 20 for text in numbers):
                return rest[at], int(numbers[0]) if 0 < int(numbers[0]) < 2**31 - 1 else nan
            if "ngpus_physical" in rest[at] and rest[at].startswith(("select[", "rusage[")):
                return rest[at], nan
    return "", nan


@lru_cache(maxsize=20_000)
def _gpu_requests(request: str) -> list[tuple[float, str]]:
    """Each different count, with what it is for if the request says."""
    return list({(float(count), per) for count, per in _GPUS.findall(request)})


def _hosts_and_slots(hosts: list[str]) -> tuple[int, int]:
    """A host is repeated for each slot, or written 8*host."""
    parts = [host.rpartition("*") for host in hosts]
    slots = sum(int(times) if times.isdecimal() and len(times) < 8 else 1 for times, _, _ in parts)
    return max(len({name for _, _, name in parts}), 1), max(slots, 1)
