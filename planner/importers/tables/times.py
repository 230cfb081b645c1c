"""Dates and times as Slurm, spreadsheets and people write them. Moments are seconds since 1970, in UTC."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from itertools import islice

from planner.importers.questions import BadAnswer, Flag, Question

_EPOCH = datetime(1970, 1, 1)
_EXCEL_DAYS_AT_EPOCH = 25_569
_PROOFS_JUDGED = 1_000
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_TIME_OF_DAY = re.compile(
    r"(.*?)(?:,? |t|-)(?:at )?([0-9]{1,2})(?::([0-9]{2})(?::([0-9]{2})(?:[.,][0-9]+)?)?|(?= ?[ap]\.?m))"
    r" ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)? ?(?:([-+])([0-9]{2}):?([0-9]{2})?)?"
)
_UNIX = re.compile(r"([0-9]{10})(?:[0-9]{3})?(?:[.,][0-9]+)?")
"""Seconds or milliseconds, which their number of digits tells apart."""
_PLAIN_TIME = re.compile(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::([0-5][0-9]))?(?: ([AaPp])[Mm])?")
_YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4}|[0-9]{2})(?![0-9])")
_YEAR_FIRST = re.compile(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")
_DAY_THEN_NAME = re.compile(r"([0-9]{1,2})(?:st|nd|rd|th|\.)?[- ]([a-z]{3})[a-z]*[.,]?[- ]([0-9]{4}|[0-9]{2})")
_NAME_THEN_DAY = re.compile(r"([a-z]{3})[a-z]*\.? ([0-9]{1,2})(?:st|nd|rd|th)?,? ([0-9]{4})")


class TimeReader:
    """Reads one file's moments. 4/5/2026 follows `order`, or else what the file's other dates prove."""

    def __init__(self, place: str, order: str = "", all_dates: Callable[[], Iterable[str]] = tuple) -> None:
        self._place, self._order, self._all_dates = place, order, all_dates
        self._midnights: dict[str, float] = {}
        self._times: dict[str, int] = {}
        self._proven: set[str] = set()
        self._if_mixed: Question | None = None

    def read(self, text: str, row: int = 0) -> float | None:
        """None for what is not a date."""
        if text[4:5] == "-":
            try:
                return _seconds(datetime.fromisoformat(text))
            except ValueError:
                return _seconds(self._read_slowly(text, row))
        # A log repeats its days and its times of day, so each is read only once.
        day, _, time = text.partition(" ")
        if (midnight := self._midnights.get(day)) and (seconds := self._times.get(time)) is not None:
            return midnight + seconds
        if len(text) == 10 and text.isdecimal() and "1" <= text < "7":
            return float(text)
        if (seconds := _time_of_day(time)) is not None:
            self._times[time] = seconds
            if day not in self._midnights and _YEAR_LAST.fullmatch(day):
                if (midnight := _seconds(self._read_slowly(day, row))) is None:
                    return None
                self._midnights[day] = midnight
            if day in self._midnights:
                return self._midnights[day] + seconds
        return _seconds(self._read_slowly(text, row))

    def _read_slowly(self, text: str, row: int) -> datetime | None:
        tidy = _WEEKDAY.sub("", " ".join(text[:80].lower().split()))
        if unix := _UNIX.fullmatch(tidy):
            return _EPOCH + timedelta(seconds=int(unix[1]))
        if re.fullmatch(r"[3-6][0-9]{4}([.,][0-9]+)?", tidy):  # A spreadsheet's date that has lost its format.
            days = float(tidy.replace(",", ".")) - _EXCEL_DAYS_AT_EPOCH
            return _EPOCH + timedelta(seconds=round(days * 86_400))
        clock = _TIME_OF_DAY.fullmatch(tidy)
        if (day := self._day(clock[1] if clock else tidy, row)) is None:
            return None
        year, month, day_of_month = day
        try:
            midnight = datetime(year + 2000 * (year < 100), month, day_of_month)
            return midnight + _since_midnight(clock) if clock else midnight
        except (ValueError, OverflowError):
            return None

    def _day(self, text: str, row: int) -> tuple[int, int, int] | None:
        if match := _YEAR_FIRST.fullmatch(text) or re.fullmatch(r"(20[0-9]{2})([0-9]{2})([0-9]{2})", text):
            return int(match[1]), int(match[2]), int(match[3])
        if (match := _DAY_THEN_NAME.fullmatch(text)) and match[2] in _MONTHS:
            return int(match[3]), _MONTHS.index(match[2]) + 1, int(match[1])
        if (match := _NAME_THEN_DAY.fullmatch(text)) and match[1] in _MONTHS:
            return int(match[3]), _MONTHS.index(match[1]) + 1, int(match[2])
        if not (match := _YEAR_LAST.fullmatch(text)):
            return None
        first, second, year = int(match[1]), int(match[3]), int(match[4])
        if not (first and second):
            return None
        if order := _proven_order(match):
            self._proven.add(order)
        else:
            order = "dmy" if first == second else self._order or self._settled_order(text, first, second, row)
        if self._if_mixed and len(self._proven) > 1:
            raise self._if_mixed
        return (year, second, first) if order == "dmy" else (year, first, second)

    def _settled_order(self, text: str, first: int, second: int, row: int) -> str:
        """By the first dates that prove it, to spare reading a long log twice. A later one may reopen the question."""
        place = f"{self._place}, row {row}" if row else self._place
        options = {
            "mdy": f"month first: {second} {_MONTHS[first - 1].title()}",
            "dmy": f"day first: {first} {_MONTHS[second - 1].title()}",
        }
        question = Question(f"{place}: the date {text} is ambiguous: which comes first?", "dates", options)
        matches = (_YEAR_LAST.search(cell) for cell in self._all_dates() if cell[4:5] != "-" or cell[2:3] in "-/.")
        proofs = filter(None, (_proven_order(match) for match in matches if match))
        self._proven.update(islice(proofs, _PROOFS_JUDGED))
        if len(self._proven) != 1:
            raise question
        self._order, self._if_mixed = min(self._proven), question
        return self._order


def read_period(start: str, end: str) -> tuple[float | None, float | None]:
    """The user's own window. Either end may be empty, and a bare date is its midnight."""
    first, last = _own_moment(start, "start", Flag("--from")), _own_moment(end, "end", Flag("--to"))
    if first is not None and last is not None and last <= first:
        raise BadAnswer(
            "The period's end", Flag(f"--to {end}"), " must come after its start", Flag(f"--from {start}"), "."
        )
    return first, last


def moment_text(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M").removesuffix(" 00:00")


def _own_moment(text: str, name: str, flag: Flag) -> float | None:
    try:
        moment = TimeReader(name).read(text.strip())
    except Question:
        moment = None
    if moment is None and text.strip():
        raise BadAnswer(f"The period's {name}", flag, f": write {text[:40]!r} as 2026-03-02, or as 2026-03-02T08:00.")
    return moment


def _seconds(moment: datetime | None) -> float | None:
    if moment is None or not 1970 < moment.year < 2200:
        return None
    return moment.timestamp() if moment.tzinfo else (moment - _EPOCH).total_seconds()


def _time_of_day(text: str) -> int | None:
    if not (match := _PLAIN_TIME.fullmatch(text)):
        return None
    hour = int(match[1])
    if match[4]:
        if hour > 12:
            return None
        hour = hour % 12 + 12 * (match[4] in "Pp")
    return hour * 3600 + int(match[2]) * 60 + int(match[3] or 0)


def _proven_order(date: re.Match[str]) -> str:
    # No country puts the month first between dots.
    return "dmy" if int(date[1]) > 12 or date[2] == "." else "mdy" if int(date[3]) > 12 else ""


def _since_midnight(clock: re.Match[str]) -> timedelta:
    hour, minute, second = (int(part or 0) for part in clock.group(2, 3, 4))
    if hour > (12 if clock[5] else 24) or minute > 59 or second > 60:
        raise ValueError("not a time of day")
    if clock[5]:
        hour = hour % 12 + 12 * (clock[5] == "p")
    offset = timedelta(hours=int(clock[7] or 0), minutes=int(clock[8] or 0))
    return timedelta(hours=hour, minutes=minute, seconds=second) + (offset if clock[6] == "-" else -offset)
