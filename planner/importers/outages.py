"""Node outages, from `sacctmgr show event` or an incident spreadsheet."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from planner.errors import InputError
from planner.importers.jobs.host_lists import HOST_LIMIT, expand_hosts
from planner.importers.jobs.sacct import is_fixed_width, seconds_of
from planner.importers.outage_classes import class_of, marked_planned, yes_or_no
from planner.importers.questions import (
    Answers,
    BadAnswer,
    Duplicate,
    Flag,
    Ledger,
    Skipped,
    Unreadable,
    unreadable_warnings,
)
from planner.importers.tables.columns import ColumnMap, MissingColumn, WantedColumn, match_columns, recogniser
from planner.importers.tables.line_stream import text_start
from planner.importers.tables.numbers import with_unit
from planner.importers.tables.reader import DataTable, Row, is_workbook, read_table
from planner.importers.tables.split_times import joined_moment
from planner.importers.tables.times import TimeReader, read_period
from planner.sheet.formatting import grouped
from planner.sheet.quantities import parse_quantity
from planner.sheet.units import HOUR
from planner.studies.reliability import Outage, OutageClass, Reliability, measure_reliability


def _named(events: Sequence[str], part: str) -> list[str]:
    names = (name for event in events for name in (f"{event} {part}", f"{part} {event}"))
    return [name for name in names if name not in ("Down time", "Up time")]


_STARTS = ("Opened", "Started", "Start", "Down", "From")
_ENDS = ("Closed", "Ended", "End", "Resolved", "Restored", "Up", "To")
_START_DATES = (*_named(_STARTS, "date"), "Date", "Day")
_MOMENTS = ("start", "end", "start_date", "end_date")
COMMAND = (
    "TZ=UTC SLURM_TIME_FORMAT=standard sacctmgr -P show event Start=START End=END "
    "format=NodeName,TimeStart,TimeEnd,State,Reason"
)
FIELDS = (
    WantedColumn(
        "node", "Nodes", ("NodeName", "Node", "Hostname", "Host", "Hosts", "NodeList", "Server"), required=True
    ),
    WantedColumn("start", "Start", ("TimeStart", *_named(_STARTS, "time"), *_STARTS, *_START_DATES), required=True),
    WantedColumn("end", "End", ("TimeEnd", *_named(_ENDS, "time"), *_ENDS, *_named(_ENDS, "date"))),
    WantedColumn("start_date", "Start date", (*_START_DATES, *_STARTS, "Time")),
    WantedColumn("end_date", "End date", (*_named(_ENDS, "date"), *_ENDS)),
    WantedColumn("duration", "Duration", ("Downtime", "Hours down", "Hours")),
    WantedColumn("type", "Type", ("Category", "Class", "Kind")),
    WantedColumn("planned", "Planned", ("Planned", "Scheduled", "Is planned", "Planned/unplanned", "Maintenance")),
    WantedColumn("unplanned", "Unplanned", ("Unplanned", "Unscheduled")),
    WantedColumn("state", "State"),
    WantedColumn("reason", "Reason", ("Notes", "Note", "Cause", "Description", "Comment", "Comments")),
    WantedColumn("killed", "Killed a job", ("Job killed", "Jobs killed")),
)
NODE_OUTAGE_LIMIT = 2_000_000

_STILL_OPEN = ("", "unknown", "none", "open", "ongoing", "still open", "-", "n/a")
_EVERY_NODE = ("all", "all nodes", "*", "cluster")
_NO_NODE = ("?", "-", "n/a", "none", "unknown")
_NODES = Flag("--nodes")
_MANY_AT_ONCE = 4


@dataclass(frozen=True)
class OutagesReading:
    reliability: Reliability
    outages: Sequence[Outage]
    """Those of the fleet and the period, in the file's order, the ignored and the duplicates among them."""
    ledger: Ledger
    columns: ColumnMap


class FleetNeeded(InputError):
    """An outage log tells neither how many nodes never failed, nor for how long they were watched."""


class _Unusable(Exception):
    """With the reason for skipping a row."""

    kind = Skipped


class _Faulty(_Unusable):
    kind = Unreadable


class _OtherNode(Skipped):
    """A row about a node outside the fleet."""


def read_outages(path: Path, answers: Answers) -> OutagesReading:
    if not is_workbook(path) and is_fixed_width(text_start(path)):
        raise InputError(f"{path}: is fixed-width output, which cuts fields off. Export it again with: {COMMAND}")
    table = read_table(path, recogniser(FIELDS, answers.columns))
    columns = match_columns(path, table.header, FIELDS, answers.columns)
    if not {"end", "duration"} & set(columns.positions):
        raise MissingColumn(path, "End", "end", columns)
    start, end = read_period(answers.start, answers.end)
    if not answers.nodes.strip() or start is None or end is None:
        raise FleetNeeded(f"{path}: does not say which nodes were watched, or when. Give --nodes, --from and --to.")
    count, fleet = _fleet(answers.nodes)
    dates = [columns.cell(row.cells, field) for row in table.rows for field in _MOMENTS]
    clock = TimeReader(str(path), answers.dates, lambda: dates)
    outages, skipped, node_outages = [], list(table.skipped), 0
    for row in table.rows:
        try:
            outage = _outage(table, columns, row, clock, answers.decimal)
            if fleet and outage.nodes and not outage.nodes & fleet:
                skipped.append(_OtherNode(row.number, "not one of the nodes"))
                continue
            if outage.start >= end or (outage.end <= start and outage.start < start):
                raise _Unusable("outside the period")
        except _Unusable as unusable:
            skipped.append(unusable.kind(row.number, str(unusable)))
            continue
        if (node_outages := node_outages + (len(outage.nodes) or count)) > NODE_OUTAGE_LIMIT:
            raise InputError(f"{path}: is over the limit of {grouped(NODE_OUTAGE_LIMIT)} outages of single nodes.")
        outages.append(outage)
    warnings = _doubts(outages, skipped, named_fleet=bool(fleet))
    warnings += [*_unclear_marks(table, columns), *columns.unread_notes(), *table.unread_notes()]
    if not outages and any(isinstance(skip, Unreadable) for skip in skipped):
        raise InputError(f"{path}: holds no outage that can be used. {warnings[0]}")
    fleet = fleet or _fleet_of_size(path, count, outages)
    outages = _reclassified([replace(o, nodes=o.nodes & fleet or fleet) for o in outages], table, answers)
    reliability = measure_reliability(outages, count, start, end)
    left_out: dict[int, Skipped] = {
        row: Duplicate(row, f"duplicate of row {other}") for row, other in reliability.duplicates.items()
    }
    left_out |= {
        outage.row: Skipped(outage.row, "ignored, as asked") for outage in outages if outage.kind is OutageClass.IGNORE
    }
    used = [outage.row for outage in outages if outage.row not in left_out]
    skipped += left_out.values()
    return OutagesReading(reliability, outages, Ledger(used, sorted(skipped), warnings), columns)


def _fleet(nodes: str) -> tuple[int, frozenset[str]]:
    if re.fullmatch(r"[-+]?[0-9][0-9., ]*", nodes.strip()):
        if not re.fullmatch(r"[0-9]{1,6}|[0-9]{1,3},[0-9]{3}", nodes.strip()) or not (
            0 < (count := int(nodes.replace(",", ""))) <= HOST_LIMIT
        ):
            raise BadAnswer("The count of nodes", _NODES, f" must be a whole number from 1 to {grouped(HOST_LIMIT)}.")
        return count, frozenset()
    try:
        fleet = expand_hosts(nodes)
    except InputError as problem:
        raise BadAnswer("The nodes", _NODES, f": {problem}") from None
    return len(fleet), fleet


def _fleet_of_size(path: Path, count: int, outages: Sequence[Outage]) -> frozenset[str]:
    named = frozenset().union(*(outage.nodes for outage in outages))
    if len(named) > count:
        raise BadAnswer(
            f"{path}: names {grouped(len(named))} nodes ({', '.join(sorted(named)[:8])}), "
            f"more than the {grouped(count)} given. "
            "Give the GPU nodes",
            _NODES,
            " as a host list, such as g[01-04], and the others are left out.",
        )
    return named | {f"unnamed {number}" for number in range(count - len(named))}


def _outage(table: DataTable, columns: ColumnMap, row: Row, clock: TimeReader, decimal: str) -> Outage:
    """No nodes stands for all of them."""
    cells = list(row.cells)
    if (surplus := len(cells) - len(table.header)) and table.delimiter and "reason" in columns.positions:
        reason = slice(columns.positions["reason"], columns.positions["reason"] + surplus + 1)
        cells[reason] = [f" {table.delimiter} ".join(cells[reason])]
    elif surplus:
        raise _Faulty("more cells than the header, so it cannot be read")
    text = {field.name: columns.cell(cells, field.name) for field in FIELDS}
    if not text["node"] or text["node"].lower() in _NO_NODE:
        raise _Unusable("names no node")
    try:
        nodes = frozenset() if text["node"].lower() in _EVERY_NODE else expand_hosts(text["node"])
    except InputError:
        raise _Faulty("its nodes cannot be read") from None
    if (start := joined_moment(clock, text["start"], text["start_date"], row.number)) is None:
        raise _Faulty("its start cannot be read")
    ends = ["" if text[field].lower() in _STILL_OPEN else text[field] for field in ("end", "end_date")]
    if any(ends):
        end = joined_moment(clock, ends[0], ends[1], row.number, after=start)
    elif text["duration"].lower() in _STILL_OPEN:
        end = math.inf
    else:
        end = start + _duration(with_unit(table.number(text["duration"], row, decimal), columns.unit("duration")))
    if end is None or end < start:
        raise _Faulty("its end cannot be read" if end is None else "it ends before it starts, so it cannot be read")
    note = ": ".join(filter(None, (text["type"] or text["state"], " ".join(text["reason"].split()))))
    killed = bool(yes_or_no(text["killed"]) or re.fullmatch("[1-9][0-9]*", text["killed"]))
    return Outage(row.number, nodes, start, end, class_of(text, nodes), note, killed)


def _duration(text: str) -> float:
    """A bare number is in hours."""
    if text.count(":") == 2 and (seconds := seconds_of(text)) is not None:
        return seconds
    if match := re.fullmatch(r"([0-9]{1,5}):([0-5][0-9])", text):
        return int(match[1]) * HOUR.scale + int(match[2]) * 60
    try:
        return parse_quantity(text, HOUR)
    except InputError:
        raise _Faulty("its duration cannot be read") from None


def _reclassified(outages: list[Outage], table: DataTable, answers: Answers) -> list[Outage]:
    rows = {row.number for row in table.rows}
    for row, word in answers.classes.items():
        if word not in tuple(OutageClass):
            raise InputError(f"--reclassify {row}={word}: the class must be one of {', '.join(OutageClass)}.")
        if row not in rows:
            raise InputError(f"--reclassify {row}: the file has no outage in that row.")
    return [replace(o, kind=OutageClass(answers.classes.get(o.row, o.kind))) for o in outages]


def _unclear_marks(table: DataTable, columns: ColumnMap) -> list[str]:
    for row in table.rows:
        marks = {field: columns.cell(row.cells, field) for field in ("planned", "unplanned")}
        if (mark := "".join(marks.values())) not in ("", "-") and marked_planned(marks) is None:
            return [f"Row {row.number}: {mark[:40]!r} is neither yes nor no. Such rows are classed by type or reason."]
    return []


def _doubts(outages: list[Outage], skipped: list[Skipped], *, named_fleet: bool) -> list[str]:
    warnings = unreadable_warnings(skipped)
    if named_fleet and not outages and any(isinstance(skip, _OtherNode) for skip in skipped):
        warnings.append("No row of the period names one of the nodes given. Check the host list.")
    families = sorted({re.sub(r"[0-9]+", "#", node) for outage in outages for node in outage.nodes})
    if not named_fleet and len(families) > 1:
        warnings.append(f"Nodes named {', '.join(families[:5])} all count. To leave some out, give a host list.")
    minutes = Counter(outage.start // 60 for outage in outages if outage.kind is OutageClass.FAILURE)
    if (most := max(minutes.values(), default=0)) >= _MANY_AT_ONCE:
        warnings.append(
            f"{grouped(most)} nodes went down within one minute. If they had one cause, class them as shared."
        )
    return warnings
