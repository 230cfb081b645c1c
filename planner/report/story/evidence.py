"""The studies behind a story, each made once however many pages quote it."""

import math
from functools import cached_property, lru_cache

from planner.report.story.figure_caveats import Caveat
from planner.report.story.study_caveats import on_close_call, on_overspending, on_rivals
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison, cheapest, compare
from planner.studies.ranking import buys_nodes, ranking_line, renting_line
from planner.studies.risk import DEFAULT_SEED, Risk, Sampler, Swing, simulate, tornado, uncertain_inputs
from planner.studies.turning_points import TurningPoint, close_call

_OUT_OF_REACH = 2
_CASES = 2000
"""The first of the risk study's own: enough for a share in tenths, with no wait to compile each option."""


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
        options, costs, is_uncertain = self.options if is_near else self.comparison, [], False
        if self.sized not in options.contenders or len(options.contenders) < 2:
            return math.nan
        for option in options.contenders:
            sized, line = (option, ranking_line(option)) if option else (options.renter, renting_line(options.renter))
            drawn = Sampler(uncertain_inputs(sized, [line]), DEFAULT_SEED).draw(_CASES)
            costs.append(options.varied_cost(option, drawn))
            is_uncertain |= bool(drawn)
        return float((cheapest(costs) == options.contenders.index(self.sized)).mean()) if is_uncertain else math.nan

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
