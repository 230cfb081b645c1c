"""The worksheet core: a formula is written once, then evaluated, explained and printed for Excel.

Formula modules import what they need from here, and their units from `planner.sheet.units`.
"""

from planner.sheet.builder import Section, Sheet
from planner.sheet.expressions import Expr, Operand, constant
from planner.sheet.functions import (
    absolute,
    all_of,
    any_of,
    ceil,
    chance_of_any,
    count_true,
    equal,
    exp,
    expm1,
    floor,
    is_known,
    known_or,
    largest,
    log,
    negate,
    power,
    smallest,
    sqrt,
    total,
    when,
)
from planner.sheet.lines import Check, Choice, Formula, Input, Line, Outcome, Preset, Scope, Setting, Severity, Topic
from planner.sheet.sources import Confidence, Fact, Source, estimate, published, reported

__all__ = [
    "Check", "Choice", "Confidence", "Expr", "Fact", "Formula", "Input", "Line", "Operand", "Outcome", "Preset",
    "Scope", "Section", "Setting", "Severity", "Sheet", "Source", "Topic", "absolute", "all_of", "any_of", "ceil",
    "chance_of_any",
    "constant", "count_true", "equal", "estimate", "exp", "expm1", "floor", "is_known", "known_or", "largest", "log",
    "negate", "power", "published", "reported", "smallest", "sqrt", "total", "when",
]  # fmt: skip
