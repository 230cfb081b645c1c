"""The kinds of line that a worksheet holds."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from planner.records import record
from planner.sheet.expressions import Call, Expr, Operand, Word, as_expression
from planner.sheet.functions import any_of, equal, when
from planner.sheet.operators import Number
from planner.sheet.origin import Origin
from planner.sheet.sources import Source
from planner.sheet.units import Unit


class Topic(StrEnum):
    """The tab, and the sheet of the workbook, on which a line appears."""

    DESIGN = "Design"
    FIT = "Will it fit"
    KV_CACHE = "KV cache"
    CHECKPOINTS = "Checkpoints"
    FLEET = "Fleet"
    CENTER = "Center sizing"
    BUDGET = "Budget"


class Scope(StrEnum):
    """Whether an entered value holds for every design of the plan, or for one."""

    PLAN = "plan"
    DESIGN = "design"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(eq=False, repr=False)
class Line(Expr):
    key: str
    label: str
    unit: Unit
    help: str
    topic: Topic
    heading: str
    owner: str = ""
    """The id of the workload or the group of nodes that this line belongs to. The site's lines have none."""
    source: Source | None = None
    scope: Scope = Scope.DESIGN
    entry: str = ""
    """The id of the catalog entry that this figure belongs to, if any."""
    year: int | None = None
    """For one line of a `ByYear`."""

    def __post_init__(self) -> None:
        self.dimension = self.unit.dimension
        self.position = 0
        self.origin: Origin = ()
        self.feeds: tuple[Line, ...] = ()
        """The lines that this one reads, in the order of their first use."""
        self.ancestry = 0
        """A bit for the position of this line and of each that it rests on. Walking back would visit every workload."""

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.key}>"

    def evaluate(self, values: Mapping[str, Number]) -> Number:
        return values[self.key]


@dataclass(eq=False, repr=False, kw_only=True)
class Input(Line):
    """A number to enter. Its default, limits, low and high are in base units, and NaN is unknown."""

    default: float
    minimum: float = 0.0
    maximum: float = math.inf
    positive: bool = False
    low: float | None = None
    high: float | None = None
    optional: bool = False
    auto: bool = False
    """Solved on every edit unless the user sets it."""
    settable: bool = True
    """False for the finding of a search, which is shown but never typed."""


@dataclass(eq=False, repr=False, kw_only=True)
class Worded(Line):
    """A line whose value is one of a few words. In arithmetic it is the word's position."""

    options: tuple[str, ...]

    def is_(self, first: str, *others: str) -> Expr:
        return any_of(*[equal(self, Word(self.options.index(option), option)) for option in (first, *others)])

    def select(self, values: Mapping[str, Operand]) -> Expr:
        """The value that goes with the current option. Every option needs one."""
        *earlier, last = self.options
        result = as_expression(values[last])
        for option in reversed(earlier):
            result = when(self.is_(option), values[option], result)
        return result


@dataclass(eq=False, repr=False, kw_only=True)
class Choice(Worded):
    """An input chosen from a list. It stays live in Excel."""

    default: int
    auto: bool = False
    meanings: Mapping[str, str] = field(default_factory=dict)
    """What each option stands for, where the word alone does not say."""

    @property
    def yes(self) -> Expr:
        return self.is_("yes")


@dataclass(eq=False, repr=False, kw_only=True)
class Setting(Line):
    """Text that decides which lines exist, such as the system or the model. Excel cannot change it."""

    value: str
    shown: str
    """The value as people say it: a catalog entry's name."""
    catalog_kind: str = ""
    options: tuple[str, ...] = ()
    meanings: Mapping[str, str] = field(default_factory=dict)


@dataclass(eq=False, repr=False, kw_only=True)
class Formula(Line):
    expression: Expr
    signed: bool = False
    """Whether an override may be negative."""
    settable: bool = True
    """False for a working step whose override would put the totals out of step with each other."""
    spelled_out: Expr | None = None
    """The same figure in the form that readers know. Only explanations use it."""

    def __post_init__(self) -> None:
        super().__post_init__()
        self.feeds = lines_in(self.expression)


@dataclass(eq=False, repr=False, kw_only=True)
class LinkedInput(Formula):
    """An input that follows other lines until it is entered, as a last year follows the first year and the life."""

    minimum: float = 0.0
    maximum: float = math.inf
    spread: tuple[float, float] = (1, 1)
    """Its low and high, as multiples of its value."""


@dataclass(eq=False, repr=False, kw_only=True)
class Outcome(Formula, Worded):
    """A computed word, such as the limit that binds."""


@dataclass(eq=False, repr=False, kw_only=True)
class Check(Formula):
    """A condition that should hold. In its cause and its advice, {0}, {1}... stand for `quoted`."""

    severity: Severity
    cause: str
    advice: str = ""
    """What the planner should do about it. A slide leaves it out."""
    quoted: tuple[Line, ...] = ()
    fix: Line | None = None
    """The input that the message leads to."""
    parts: Mapping[str, Expr] = field(default_factory=dict)
    """Named conditions that must all hold. {failing} in the message lists those that do not."""

    @property
    def message(self) -> str:
        return f"{self.cause} {self.advice}".rstrip()


@record
class Preset:
    """Values for several inputs at once, by key and written as a user would type them."""

    title: str
    values: Mapping[str, str] = field(default_factory=dict)
    source: Source | None = None


@record
class PresetMenu:
    key: str
    label: str
    help: str
    topic: Topic
    heading: str
    owner: str
    presets: Mapping[str, Preset]


def lines_in(expression: Expr) -> tuple[Line, ...]:
    found: dict[Line, None] = {}
    _collect((expression,), found)
    return tuple(found)


def _collect(expressions: tuple[Expr, ...], found: dict[Line, None]) -> None:
    for node in expressions:
        if type(node) is Call:
            _collect(node.arguments, found)
        elif isinstance(node, Line):
            found[node] = None
