"""How a table's columns share its width."""

from bisect import bisect_right
from collections.abc import Sequence

NARROWEST_TEXT = 120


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
    """A long heading, broken at the space nearest its middle. A sum is broken between its terms."""
    spaces = [at for at, letter in enumerate(heading) if letter == " "]
    spaces = [at for at in spaces if heading.startswith(" + ", at)] or spaces
    if len(heading) <= longest or not spaces:
        return heading
    at = min(spaces, key=lambda at: abs(2 * at + 1 - len(heading)))
    return f"{heading[:at]}\n{heading[at + 1 :]}"
