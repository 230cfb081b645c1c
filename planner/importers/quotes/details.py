"""What a quote says of itself, outside its lines: the currency, the vendor, the number and the dates."""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from planner.errors import InputError
from planner.formulas.budget.basis import CURRENCIES
from planner.importers.currencies import SHARED_SIGNS
from planner.importers.questions import Answers, BadAnswer, Flag, Question
from planner.importers.tables.reader import Row
from planner.importers.tables.times import TimeReader

_LABELS = {
    "vendor": r"(?:vendor|supplier|seller|anbieter|lieferant|fournisseur|proveedor|fornitore|leverancier)"
    r"(?: name)?(?=:|$)",
    "number": r"(?:quot(?:e|ation)|offer(?:te|ta)?|angebots?|devis|presupuesto|preventivo|oferta)[ -]?"
    r"(?:number|nummer|no\b|nr\b|n[°º]|id\b|ref\w*|#)?",
    "expires": r"(?:quote |offer |prices )?(?:valid(?:ity)?(?: until| through| thru| till| to| for)?"
    r"|expir\w+(?: date| on)?"
    r"|g[üu]ltig\w*(?: bis)?|valable(?: jusqu.au)?|validit[ée]|v[áa]lid[oa] (?:hasta|fino al)|geldig tot)",
    "date": r"(?:(?:quote|quotation|issue|offer) )?dated?|issued(?: on)?|(?:angebots)?datum|fecha|data|vom",
}
_DATE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4}"
    r"|\d\d?\w{0,2}\.?[ -]\w{3,9}[.,]?[ -]\d{4}|\w{3,9}\.? \d\d?\w{0,2},? \d{4}"
)
_DAYS = re.compile(r"(\d{1,3}) (?:days|tage|jours|d[ií]as|giorni|dagen)", re.IGNORECASE)
_COMPANY = re.compile(
    r"\b(?:Inc|LLC|Ltd|Limited|Corp\w*|GmbH|AG|SAS|SARL|B\.?V|S\.?r\.?l|AB|Systems|Technologies|Computers?)\b"
)
_LONGEST = 80


def quote_currency(place: str, on_amounts: set[str], elsewhere: Sequence[set[str]], typed: str) -> str | None:
    """The marks on the lines' amounts come first, and then each set of `elsewhere` in turn."""
    typed = typed.strip().upper()
    if typed and typed not in CURRENCIES:
        raise BadAnswer(f"The currency {typed[:20]!r}", Flag("--currency"), f" is not one of {', '.join(CURRENCIES)}.")
    possible = set(CURRENCIES)
    for mark in on_amounts:
        possible &= set(SHARED_SIGNS.get(mark, (mark,)))
    if not possible:
        raise InputError(
            f"{place}: its prices are in {' and '.join(sorted(on_amounts))}. Import each currency's lines apart."
        )
    if typed and typed not in possible:
        raise InputError(f"{place}: its prices are in {min(on_amounts)}, not {typed}. To convert them, give a rate.")
    if typed or len(possible) == 1:
        return typed or possible.pop()
    named = next((found for marks in elsewhere if (found := marks & possible)), set())
    if len(named) > 1:
        raise BadAnswer(
            f"{place}: names {' and '.join(sorted(named))}. Say which its prices are in", Flag("--currency"), "."
        )
    signs = [mark for marks in (on_amounts, *elsewhere) for mark in sorted(marks) if mark in SHARED_SIGNS]
    return named.pop() if named else (SHARED_SIGNS[signs[0]][0] or None) if signs else None


@dataclass(frozen=True)
class Details:
    vendor: str
    number: str
    date: datetime.date | None
    expires: datetime.date | None
    doubt: Question | None
    """About a date that reads in two ways. It bears on no figure, so it waits until the quote is taken."""


def quote_details(place: str, rows: Sequence[Row], answers: Answers) -> Details:
    """What was typed overrules the file."""
    said = {name: list(_said(rows, name)) for name in _LABELS}
    firsts = (
        row.cells[0] for row in rows[:3] if len(row.cells) == 1 and not re.search(r"(?i)\b(?:for|to)\b|:", row.cells[0])
    )
    vendor = next(iter(said["vendor"]), "") or next(filter(_COMPANY.search, firsts), "")
    number = next((match[0] for text in said["number"] if (match := re.match(r"[\w/.-]*\d[\w/-]*", text))), "")
    written = {
        name: next((m[0] for text in said[name] if (m := _DATE.match(text))), "") for name in ("date", "expires")
    }
    reader, days, doubt = TimeReader(place, answers.dates, written.values), {}, None
    for name, typed in (("date", answers.date), ("expires", answers.expires)):
        try:
            days[name] = _typed_day(typed, name) if typed.strip() else _day(reader.read(written[name]))
        except Question as question:
            days[name], doubt = None, question
    lasts = next((match for text in said["expires"] if (match := _DAYS.match(text))), None)
    if not days["expires"] and (made := days["date"]) and lasts:
        days["expires"] = made + datetime.timedelta(int(lasts[1]))
    names = (" ".join(text.split())[:_LONGEST] for text in (answers.vendor or vendor, answers.number or number))
    return Details(next(names), next(names), days["date"], days["expires"], doubt)


def _said(rows: Sequence[Row], name: str) -> Iterator[str]:
    """What follows the label: in its cell, or else in the next cell and in the one below."""
    label = re.compile(rf"(?i)(?:^|[,;(.] ?|(?<=\d) |(?= valid)|(?= vom| dated)) ?(?:{_LABELS[name]})(?![a-z])[.:# ]*")
    for row, below in zip(rows, [*rows[1:], Row(0, ())], strict=False):
        for at, cell in enumerate(row.cells):
            for match in label.finditer(cell[:300]):
                rest = cell[match.end() :]
                yield from filter(
                    None, [rest] if rest else [next(filter(None, row.cells[at + 1 :]), ""), *below.cells[at : at + 1]]
                )


def _day(moment: float | None) -> datetime.date | None:
    return None if moment is None else datetime.date(1970, 1, 1) + datetime.timedelta(seconds=moment)


def _typed_day(text: str, name: str) -> datetime.date:
    try:
        day = _day(TimeReader(name).read(text.strip()))
    except Question:
        day = None
    if day is None:
        raise BadAnswer(f"Write the date {text[:40]!r}", Flag(f"--{name}"), " as 2026-03-02.")
    return day
