"""One caveat, how much it weighs, and where it stands."""

from collections.abc import Iterable
from enum import IntEnum, auto

from planner.records import record


class Weight(IntEnum):
    """The heaviest first. Those before `ASSUMED` could change the decision."""

    FAILED = auto()
    INCOMPLETE = auto()
    LIMIT_AT_RISK = auto()
    RIVAL = auto()
    WRONG_SIZE = auto()
    NEW_VENDOR = auto()
    ASSUMED = auto()
    WARNED = auto()
    LIGHT = auto()


@record
class Caveat:
    text: str
    weight: Weight = Weight.LIGHT
    in_a_meeting: str = ""
    """Where slides word it otherwise. A check's advice, for one, is for whoever has the plan open."""
    home: str = ""
    """For a small one, the name of the slide that shows it. The decision's other slides leave it to their notes."""

    @property
    def grave(self) -> bool:
        return self.weight < Weight.ASSUMED

    def for_a_meeting(self) -> "Caveat":
        return Caveat(self.in_a_meeting or self.text, self.weight, home=self.home)


def at_home_on(slide: str, caveats: Iterable[Caveat]) -> list[Caveat]:
    return [Caveat(each.text, each.weight, each.in_a_meeting, "" if each.grave else slide) for each in caveats]


def heaviest_first(caveats: Iterable[Caveat]) -> list[Caveat]:
    return sorted(dict.fromkeys(caveats), key=lambda caveat: caveat.weight)
