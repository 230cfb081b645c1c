"""What the words round a price say: that there is none, and the time that it pays for."""

import re

from planner.importers.tables.reader import DataTable

_NO_FIGURE = re.compile(
    r"[$€£\s]*[-–—?]*|#?n\.?/?a\.?|tb[acd]|p\.?o\.?[ar]\.?|incl(?:\.|uded)?|(?:price )?(?:up)?on request"
    r"|not? (?:bid|quoted?|available|offered)|call|contact(?: us| sales)?|pending|see quote",
    re.IGNORECASE,
)
PERIODS = {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800, "month": 730 * 3600}
PERIODS["year"] = 12 * PERIODS["month"]
_PERIOD_WORDS = {
    "second": "s|secs?|seconds?",
    "minute": "mins?|minutes?",
    "hour": "h|hrs?|hours?",
    "day": "d|days?",
    "week": "wk|weeks?",
    "month": "mo|mon|mth|months?",
    "year": "yr|years?|annum",
}
_ADVERBS = {"hour": "hourly", "day": "daily", "week": "weekly", "month": "monthly", "year": "yearly|annually"}
_MACHINE = "node|machine|instance|server|vm|host|system"
_PER = rf"(?:(?:/|\bper|\ban? |(?:gpu|{_MACHINE})(?!s\b))[- ]*|^)"
_PERIOD = re.compile(
    "|".join(
        rf"(?P<{name}>{_PER}(?:{words})\b|\b(?:{_ADVERBS.get(name, '(?!)')})\b)"
        for name, words in _PERIOD_WORDS.items()
    )
)
_ANY_PERIOD = "|".join(_PERIOD_WORDS.values())
_PER_THING = {
    name: re.compile(
        rf"(?:/|\bper|\beach|\bwhole)[- ]*(?:{words})\b|^(?:{words})$"
        rf"|{before}(?:{words})(?!s\b)[-/ ]*(?:per )?(?:{_ANY_PERIOD})\b"
    )
    for name, words, before in (("gpu", "gpu|card|accelerator", r"(?<![0-9x][- ])\b"), ("machine", _MACHINE, r"\b"))
}
_NOTES_READ = 50


def is_no_figure(cell: str) -> bool:
    """A blank, a dash or such words as "n/a" and "on request"."""
    return bool(_NO_FIGURE.fullmatch(cell))


def period_in(text: str) -> str:
    """A key of PERIODS, if the text says "per hour", "$/mo", "GPU-second" or the like."""
    match = _PERIOD.search(_tidy(text))
    return str(match.lastgroup) if match else ""


def rented_thing_in(text: str) -> str:
    """`gpu` or `machine`, if the text says what one price is for."""
    return next((name for name, pattern in _PER_THING.items() if pattern.search(_tidy(text))), "")


def remarks(table: DataTable) -> list[str]:
    """What the file says of all its rows: its titles, its sheet's name, and the notes at its foot."""
    feet = []
    for row in reversed(table.rows[-_NOTES_READ:]):
        filled = [cell for cell in row.cells if cell]
        if len(filled) > 1 or len(table.header) < 2:
            break
        feet += filled
    return [*table.titles, table.sheet, *feet]


def _tidy(text: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=GPU)(?=[A-Z][a-z])|[_()\[\]]", " ", text[:500])
    return " ".join(spaced.lower().split())
