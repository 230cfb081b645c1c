"""The studies behind a story, each made once however many pages quote it."""

import math
from functools import cached_property, lru_cache

from planner.report.story.figure_caveats import Caveat
from planner.report.story.study_caveats import on_close_call, on_overspending, on_rivals
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison, compare
from planner.studies.ranking import buys_nodes, ranking_line
from planner.studies.risk import (
    DEFAULT_SEED,
    FEW_SAMPLES,
    Risk,
    Swing,
    chances_of_winning,
    simulate,
    tornado,
    uncertain_inputs,
)
from planner.studies.turning_points import TurningPoint, close_call

_OUT_OF_REACH = 2


class Evidence:
    def __init__(self, sized: EvaluatedDesign) -> None:
        self.sized = sized

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.sized)

    @cached_property
    def options(self) -> Comparison:
        """With buying nothing, where that differs from renting everything and the plan has no such design."""
        designs = self.comparison.designs
        if not owns_gpus(self.sized) or not all(map(buys_nodes, designs)):
            return self.comparison
        # Few plans need it, and it is slow to load.
        from planner.studies.candidates import DesignMaker

        return Comparison(self.sized, [*designs, DesignMaker(self.sized).buying([])])

    @cached_property
    def close_call(self) -> TurningPoint | None:
        return close_call(self.comparison)

    @cached_property
    def share_cheapest(self) -> float:
        """Of the cases, when all options meet the same luck. NaN unless the design is in an uncertain contest."""
        # The plan's own contest, as on the Compare tab, unless buying nothing has a chance too.
        added = [design for design in self.options.designs if design not in self.comparison.designs]
        is_near = any(self.options.cost(each) < _OUT_OF_REACH * self.options.cost(self.sized) for each in added)
        options = self.options if is_near else self.comparison
        if not any(uncertain_inputs(sized, [line]) for sized, line in map(options.cost_line, options.contenders)):
            return math.nan
        return chances_of_winning(options, FEW_SAMPLES, DEFAULT_SEED).get(self.sized, math.nan)

    @cached_property
    def risk(self) -> Risk:
        return simulate(self.sized)

    @cached_property
    def swings(self) -> list[Swing]:
        return tornado(self.sized, ranking_line(self.sized))


evidence = lru_cache(maxsize=2)(Evidence)
"""Two, so that trying a value in Present does not lose the plan's own."""


def owns_gpus(sized: EvaluatedDesign) -> bool:
    groups = sized.parts.groups.values()
    return any(group.owned and sized[group.hardware.gpus] and sized.value_of(group.span.in_plan) for group in groups)


def on_budget(sized: EvaluatedDesign) -> list[Caveat]:
    return on_overspending(evidence(sized).risk)


def on_ranking(sized: EvaluatedDesign) -> list[Caveat]:
    found = evidence(sized)
    return on_close_call(found.comparison, found.close_call)


def on_choice(sized: EvaluatedDesign) -> list[Caveat]:
    return [*on_budget(sized), *on_rivals(evidence(sized).options), *on_ranking(sized)]
