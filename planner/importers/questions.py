"""What every importer shares: the user's answers, the questions that ask for them, and skipped rows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from planner.errors import InputError
from planner.sheet.formatting import grouped


class Skipped(NamedTuple):
    row: int
    """The line of the file, or the row of the sheet, from 1."""
    reason: str

    @property
    def summary(self) -> str:
        """The reason as it is given for many rows at once."""
        return self.reason


class Unreadable(Skipped):
    """A faulty row, which earns a warning. Other rows are skipped as a matter of course."""

    __slots__ = ()


class Duplicate(Skipped):
    __slots__ = ()
    summary = "duplicate of another row"


class Superseded(Skipped):
    __slots__ = ()
    summary = "the same run is further along in another row"


def unreadable_warnings(skipped: Iterable[Skipped]) -> list[str]:
    """One, or none."""
    faulty = [skip for skip in skipped if isinstance(skip, Unreadable)]
    if not faulty:
        return []
    return [f"{grouped(len(faulty))} of the rows could not be read, first row {faulty[0].row}: {faulty[0].reason}."]


@dataclass(frozen=True)
class Ledger:
    """Every row of a file but its header, as used or skipped."""

    used: Sequence[int]
    skipped: Sequence[Skipped]
    warnings: Sequence[str] = ()

    @property
    def tally(self) -> str:
        return f"Rows: {grouped(len(self.used))} used, {grouped(len(self.skipped))} skipped"


@dataclass(frozen=True)
class Answers:
    """What the file cannot say for itself."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """The header that holds each field. An empty header leaves the field out."""
    decimal: str = ""
    """`point` or `comma`."""
    dates: str = ""
    """`mdy` or `dmy`."""
    kind: str = ""
    """The catalog that the rows belong to."""
    workload: str = ""
    """The id of the workload that a trace or a benchmark describes."""
    time_unit: str = ""
    """`seconds` or `milliseconds`."""
    gpus_per: str = ""
    """`job`, `host` or `slot`."""
    price_per: str = ""
    """What a rent is for, such as `gpu-hour`."""
    run: str = ""
    """Which of a benchmark file's runs, from 1."""
    other_plan: str = ""
    """`take` for consent to edits made in another plan's workbook."""
    start: str = ""
    end: str = ""
    nodes: str = ""
    """The fleet that an outage log covers: a count, or a host list."""
    gpus_per_node: str = ""
    """Of that fleet. Left empty, it is the design's."""
    classes: Mapping[int, str] = field(default_factory=dict)
    """Outage rows that the user has reclassified."""
    systems: Mapping[int, str] = field(default_factory=dict)
    """This and the next three are by the number of a listing's group. What is under 0 holds for every group."""
    years: Mapping[int, str] = field(default_factory=dict)
    prices: Mapping[int, str] = field(default_factory=dict)
    groups: Mapping[int, str] = field(default_factory=dict)
    """The id of the owned group that it updates, or `new`."""
    lines: Mapping[int, str] = field(default_factory=dict)
    """What each row of a quote prices."""
    sheet: str = ""
    currency: str = ""
    rate: str = ""
    """The plan's currency for one of the quote's."""
    vendor: str = ""
    number: str = ""
    date: str = ""
    expires: str = ""


class Flag(NamedTuple):
    """How the command line gives the answer that a message has just named."""

    usage: str


class BadAnswer(InputError):
    """The command line shows each flag in brackets. The window has fields instead, and leaves them out."""

    def __init__(self, *parts: str | Flag) -> None:
        super().__init__("".join(f" ({part.usage})" if isinstance(part, Flag) else part for part in parts))
        self._without_flags = "".join(part for part in parts if isinstance(part, str))

    @property
    def in_window(self) -> str:
        return self._without_flags


class Question(InputError):
    """The file can be read in two ways. The window asks; the command line names the flag."""

    def __init__(self, question: str, setting: str, options: Mapping[str, str]) -> None:
        flags = " or ".join(f"--{setting.replace('_', '-')} {value} ({meaning})" for value, meaning in options.items())
        super().__init__(f"{question} Add {flags}.")
        self.question, self.setting, self.options = question, setting, options
