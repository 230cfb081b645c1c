"""What to buy and when: each system alone, then mixes of the best, beside the plan's own designs and buying nothing."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from planner.catalog.compute import System
from planner.errors import InputError
from planner.formulas.site.headroom import Allowance
from planner.progress import Progress, ignore_progress
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.best_design import Margin, limits_in_the_way, margin
from planner.studies.candidates import DesignMaker, gpus_bought, purchases_of
from planner.studies.file_systems import with_cheaper_file_system
from planner.studies.limit_changes import Relaxation, relax
from planner.studies.purchase_search import PurchaseSearch
from planner.studies.ranking import Standing, ranked, ranking_line, ranks_on_demand, standing
from planner.studies.ruled_out import NO_LONGER_SOLD, NOT_EVALUATED, RuledOut, easiest_relaxation, why_not
from planner.studies.search import search

MOST_PURCHASES = 3
MIXED_SYSTEMS = 4
"""This many of the best systems are swapped into each other's schedules, and are listed even if renting costs less."""
_STAGES_FROM, _MIXES_FROM, _STORAGE_FROM = 0.35, 0.7, 0.9
"""Shares of the progress."""


@dataclass(frozen=True)
class Recommendation:
    designs: Sequence[EvaluatedDesign]
    """The best first. Those that fail a check come after those that pass, and those with no cost last."""
    planned: Sequence[EvaluatedDesign]
    """The plan's own."""
    ruled_out: Sequence[RuledOut]
    relaxation: Relaxation | None = None
    """Where no purchase passes, the least change of the limits that would help."""
    other_file_system: EvaluatedDesign | None = None
    """The best design, with a fast file system that would cost less."""
    held_back_by: Sequence[Allowance] = ()
    margin: Margin | None = None

    @property
    def passing(self) -> list[EvaluatedDesign]:
        return [design for design in self.designs if standing(design) < Standing.FAILS]

    @property
    def can_buy(self) -> bool:
        return any(map(gpus_bought, self.passing))


def recommend(
    maker: DesignMaker, systems: Sequence[System] | None = None, progress: Progress = ignore_progress
) -> Recommendation:
    current, nothing = maker.current, maker.buying([])
    offered = [each for each in (current.catalog.all(System) if systems is None else systems) if each.has_gpus]
    sold = [system for system in offered if maker.can_be_bought(system)]
    if ranks_on_demand(current):
        found, ruled_out = _for_the_demand(maker, nothing, sold, progress)
    else:
        found, ruled_out = _if_kept_busy(maker, sold, lambda share: progress(share * _STORAGE_FROM))
    ruled_out += [
        RuledOut(system, NO_LONGER_SOLD, "To have it searched, add a design with this system and a quote.")
        for system in offered
        if system not in sold
    ]
    listed = _without_twins(maker.designs, [nothing, *found])
    designs = [*ranked(listed), *(design for design in listed if standing(design) is Standing.UNCOSTED)]
    result, best = Recommendation(designs, maker.designs, ruled_out), designs[0]
    if not result.can_buy:
        # What is owned may itself be over a limit.
        return replace(result, relaxation=relax(nothing) or easiest_relaxation(ruled_out))
    progress(_STORAGE_FROM)
    return replace(
        result,
        other_file_system=with_cheaper_file_system(best),
        held_back_by=limits_in_the_way(best),
        margin=margin(best, designs[1:]),
    )


def _if_kept_busy(
    maker: DesignMaker, systems: Sequence[System], progress: Progress
) -> tuple[list[EvaluatedDesign], list[RuledOut]]:
    """With no demand, nothing is gained by waiting: each system is bought once, at the size that works cheapest."""
    found = search(maker, systems, progress)
    by_system: dict[str, EvaluatedDesign] = {}
    for design in ranked([candidate.sized for candidate in found.candidates]):
        by_system.setdefault(design.parts.first.hardware.system.id, design)
    return list(by_system.values()), list(found.ruled_out)


def _for_the_demand(
    maker: DesignMaker, nothing: EvaluatedDesign, systems: Sequence[System], progress: Progress
) -> tuple[list[EvaluatedDesign], list[RuledOut]]:
    purchases, best, ruled_out = PurchaseSearch(maker, nothing), dict[str, EvaluatedDesign](), list[RuledOut]()

    def leaders(count: int) -> list[System]:
        return [design.parts.first.hardware.system for design in sorted(best.values(), key=purchases.score)[:count]]

    for position, system in enumerate(systems):
        progress(_STAGES_FROM * position / len(systems))
        try:
            if (design := purchases.once(system)) is None:
                ruled_out.append(_why_not_for_the_demand(maker.unit(system)))
            else:
                best[system.id] = design
        except InputError as problem:
            ruled_out.append(RuledOut(system, NOT_EVALUATED, problem.by_label))
    one_tender = [best[system.id] for system in leaders(1)]
    for system in leaders(len(best))[MIXED_SYSTEMS:]:
        if not purchases.pays(best[system.id]):
            del best[system.id]
            ruled_out.append(RuledOut(system, "does not pay", "Buying it once costs more than buying nothing."))
    for position, system in enumerate(leaders(len(best))):
        progress(_STAGES_FROM + (_MIXES_FROM - _STAGES_FROM) * position / len(best))
        best[system.id] = purchases.improved(best[system.id], [system] * MOST_PURCHASES)
    rivals = leaders(MIXED_SYSTEMS)
    mixed = [_best_mix(purchases, best[rivals[0].id], rivals, progress)] if rivals else []
    return [*best.values(), *one_tender, *mixed], ruled_out


def _best_mix(
    purchases: PurchaseSearch, best: EvaluatedDesign, rivals: Sequence[System], progress: Progress
) -> EvaluatedDesign:
    """Swaps one purchase's system at a time, and keeps each swap that pays. Sizes and years are searched anew."""
    row = [rivals[0]] * MOST_PURCHASES
    swaps = [(place, system) for place in range(MOST_PURCHASES) for system in rivals[1:]]
    for position, (place, system) in enumerate(swaps):
        progress(_MIXES_FROM + (_STORAGE_FROM - _MIXES_FROM) * position / len(swaps))
        swapped = [*row[:place], system, *row[place + 1 :]]
        if (design := purchases.improved(best, swapped)) is not best:
            best, row = design, swapped
    return best


def _why_not_for_the_demand(unit: EvaluatedDesign) -> RuledOut:
    budget, system = unit.parts.budget, unit.parts.first.hardware.system
    unknown = unit.first_unknown(budget.demand_cost.total)
    if unknown is not None and math.isfinite(unit[budget.if_busy.work_cost]):
        return RuledOut(system, "unknown cost", f"“{unknown.label}” is unknown, so the demand cannot be costed.")
    return why_not(unit)


def _without_twins(planned: Sequence[EvaluatedDesign], found: Iterable[EvaluatedDesign]) -> list[EvaluatedDesign]:
    def are_twins(one: EvaluatedDesign, other: EvaluatedDesign) -> bool:
        costs = one[ranking_line(one)], other[ranking_line(other)]
        same = (purchases_of(one), standing(one)) == (purchases_of(other), standing(other))
        return same and bool(np.isclose(*costs, rtol=1e-9, equal_nan=True))

    listed = list(planned)
    for design in found:
        if not any(are_twins(design, other) for other in listed):
            listed.append(design)
    return listed
