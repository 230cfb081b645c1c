"""Which currencies a text names, by code, sign or word."""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from planner.formulas.budget.basis import CURRENCIES

_SIGNS = {
    "€": "EUR", "euro": "EUR", "£": "GBP", "sterling": "GBP", "₹": "INR", "rupee": "INR", "₩": "KRW", "yen": "JPY",
    "rmb": "CNY", "zł": "PLN", "kč": "CZK", "swiss franc": "CHF", "us$": "USD", "us $": "USD", "us dollar": "USD",
    "usdollar": "USD", "c$": "CAD", "ca$": "CAD", "canadian dollar": "CAD", "a$": "AUD", "au$": "AUD",
    "australian dollar": "AUD", "s$": "SGD", "sg$": "SGD", "hk$": "HKD", "nz$": "NZD", "r$": "BRL", "nt$": "TWD",
}  # fmt: skip
SHARED_SIGNS = {
    "$": ("USD", "CAD", "AUD", "NZD", "SGD", "HKD", "MXN", "CLP", "TWD"), "¥": ("JPY", "CNY"),
    "kr": ("", "SEK", "NOK", "DKK", "ISK"),
}  # fmt: skip
"""The first is meant where a file names none of the others."""
_ALSO_WORDS = ("TRY", "RON")
_LONGEST_TEXT = 500


def marks_in(cells: Iterable[str]) -> set[str]:
    """Codes, and the keys of SHARED_SIGNS. In a quote's free text, only capitals make a code: “cad” may be software."""
    return {mark for cell in cells for mark in _marks(cell, any_case=False)}


def currencies_in(texts: Iterable[str]) -> list[str]:
    """Codes, in the order of the text. A header may be `price_eur`. A bare $ or kr names none, since many use it."""
    marks = (mark for text in texts for mark in _marks(text[:_LONGEST_TEXT], any_case=True))
    return list(dict.fromkeys(SHARED_SIGNS.get(mark, (mark,))[0] for mark in marks if mark not in ("$", "kr")))


def _marks(text: str, *, any_case: bool) -> Iterator[str]:
    for match in _pattern(any_case).finditer(text):
        sign = (match["word"] or match["sign"] or "").casefold()
        yield match["code"].upper() if match["code"] else _SIGNS.get(sign, sign)


@cache
def _pattern(any_case: bool) -> re.Pattern[str]:
    codes = "|".join(f"(?i:{code})" if any_case and code not in _ALSO_WORDS else code for code in CURRENCIES)
    words = "|".join(map(re.escape, [*_SIGNS, "kr"]))
    return re.compile(
        rf"(?<![^\W\d_])(?:(?P<code>{codes})|(?i:(?P<word>{words})s?))(?:(?<=\$)|(?![^\W\d_]))|(?P<sign>[$€£¥₹₩])"
    )
