"""A plan's designs against each other, and against renting everything."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from planner.sheet import Line
from planner.sheet.evaluation import Array
from planner.sizing.evaluated_design import EvaluatedDesign, size_all
from planner.studies.ranking import Standing, ranked, ranking_line, renting_line, standing

_SAME_COST = 1e-9

Option = EvaluatedDesign | None
"""A design, or None for renting everything."""


@dataclass(frozen=True, eq=False)
class Comparison:
    current: EvaluatedDesign
    designs: Sequence[EvaluatedDesign]
    """In the plan's order, with the current one among them."""

    @cached_property
    def order(self) -> list[EvaluatedDesign]:
        return ranked(self.designs)

    @cached_property
    def renter(self) -> EvaluatedDesign:
        """The design whose sheet prices the cloud. Where designs disagree, as on staff, the least counts."""
        priced = [design for design in self.designs if math.isfinite(design[renting_line(design)])]
        return min(priced, key=lambda design: design[renting_line(design)], default=self.designs[0])

    @cached_property
    def contenders(self) -> list[Option]:
        """Those that cost alone decides between: the designs that pass, then the cloud if it has a price."""
        passing: list[Option] = [design for design in self.order if standing(design) is Standing.PASSES]
        return passing + [None] * math.isfinite(self.cost(None))

    def cost(self, option: Option) -> float:
        sized, line = self.cost_line(option)
        return sized[line]

    def cost_line(self, option: Option) -> tuple[EvaluatedDesign, Line]:
        return (option, ranking_line(option)) if option else (self.renter, renting_line(self.renter))

    def varied_cost(self, option: Option, changes: Mapping[str, Array]) -> Array:
        sized, line = self.cost_line(option)
        return sized.vary(changes, [line.key])[line.key]

    @property
    def renting_wins(self) -> bool:
        return bool(self.order) and self.cost(None) < self.cost(self.order[0]) * (1 - _SAME_COST)

    def name(self, design: EvaluatedDesign) -> str:
        """Its title, numbered where two are the same."""
        namesakes = [other for other in self.designs if other.title == design.title]
        return f"{design.title} ({namesakes.index(design) + 1})" if len(namesakes) > 1 else design.title


def compare(sized: EvaluatedDesign) -> Comparison:
    return Comparison(sized, size_all(sized))


def cheapest(costs: Sequence[Array]) -> NDArray[np.intp]:
    """The position of the least cost, for each element. An unknown cost never wins, and a tie goes to the earliest."""
    known = np.nan_to_num(np.stack(np.broadcast_arrays(*costs)), nan=np.inf, posinf=np.inf)
    least = known.min(axis=0)
    positions: NDArray[np.intp] = (known <= least + _SAME_COST * np.abs(least)).argmax(axis=0)
    return positions
