"""How a table's columns share its width."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics

NARROWEST_TEXT = 120
_MARGINS = 16


def fitted_widths(widths: Sequence[int], least: Sequence[int], room: int) -> list[int]:
    """Spare room is shared. When room is short the widest columns give way first, each as far as its `least`."""
    if sum(widths) <= room:
        return _shared(widths, widths, room - sum(widths))

    def capped(cap: int) -> list[int]:
        return [min(width, max(cap, narrowest)) for width, narrowest in zip(widths, least, strict=True)]

    return capped(bisect_right(range(max(widths)), room, key=lambda cap: sum(capped(cap))) - 1)


def _shared(widths: Sequence[int], shares: Sequence[int], spare: int) -> list[int]:
    return [width + spare * share // (sum(shares) or 1) for width, share in zip(widths, shares, strict=True)]


def on_two_lines(heading: str, longest: int = 14) -> str:
    """A long heading, broken at the space nearest its middle."""
    spaces = [at for at, letter in enumerate(heading) if letter == " "]
    if len(heading) <= longest or not spaces:
        return heading
    at = min(spaces, key=lambda at: abs(2 * at + 1 - len(heading)))
    return f"{heading[:at]}\n{heading[at + 1 :]}"


def stacked_title(title: str) -> str:
    """A design's title over a narrow column. Each of its purchases starts a line."""
    first, *later = title.split(" + ")
    return "\n".join([on_two_lines(first), *(on_two_lines(f"+ {each}", 18) for each in later)])


@lru_cache(4096)
def more_height(text: str, width: int, font_name: str, is_bold: bool) -> int:
    """What a cell of that width needs for its text, beyond the height of one line."""
    font = QFont()
    font.fromString(font_name)
    font.setBold(is_bold)
    metrics = QFontMetrics(font)
    wrapped = metrics.boundingRect(0, 0, width - _MARGINS, 0, Qt.TextFlag.TextWordWrap, text)
    return max(wrapped.height() - metrics.height(), 0)
