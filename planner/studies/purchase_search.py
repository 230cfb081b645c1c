"""The best sizes and years for purchases of given systems: estimated on arrays, then confirmed as a design."""

import math
from collections.abc import Iterable, Sequence
from functools import cache, partial

import numpy as np

from planner.catalog.compute import System
from planner.formulas.budget.bill import Category
from planner.formulas.training.job import WHOLE_CLUSTER
from planner.sheet.evaluation import Array
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.candidates import DesignMaker, Purchase, with_nodes
from planner.studies.limit_changes import gpus_to_run, smallest_that_runs
from planner.studies.ranking import Standing, completeness_checks, deciding_checks, standing
from planner.studies.schedules import ALL_BUT_EQUAL, Counts, Schedule, ScheduleSearch, Score

_TRIES = 8
"""Sizes of the first purchase that are confirmed. A job on the whole cluster runs at its own speed on each."""
_SIZES_PROBED = 60
_AGREES = 1e-4
_TOKEN_SHARE = 0.5
"""A purchase that does not pay is worth listing only if it takes over this share of the work otherwise rented."""


class PurchaseSearch:
    def __init__(self, maker: DesignMaker, nothing: EvaluatedDesign) -> None:
        """`nothing` is the design that buys no GPUs."""
        self._maker, self._nothing = maker, nothing
        self._bar = nothing[nothing.parts.budget.demand_cost.total] if standing(nothing) < Standing.FAILS else math.inf
        self._most: dict[str, int] = {}
        self._least: dict[str, int] = {}
        self._roomy: dict[str, int] = {}
        self._useful: dict[str, int] = {}
        """All four are units by system: the most worth trying, the least for a first purchase, the size on which
        estimates are made, and the least for any purchase."""

    def score(self, design: EvaluatedDesign) -> Score:
        parts = design.parts
        figures = (standing(design), design[parts.budget.demand_cost.total], design[parts.demand.capacity.shortfall])
        return next(iter(self._scores(*(np.array([figure]) for figure in figures))))

    def pays(self, design: EvaluatedDesign) -> bool:
        return design[design.parts.budget.demand_cost.total] < self._bar

    def once(self, system: System) -> EvaluatedDesign | None:
        """The best single purchase, in any year. None if none passes. It also finds how many are worth trying."""
        frame = _roomy(self._maker.unit(system))
        self._roomy[system.id] = int(frame[frame.parts.first.hardware.units])
        self._most[system.id] = self._most_units(frame)
        self._useful[system.id] = _fewest_useful_units(frame)
        if not self._most[system.id]:
            return None
        return self._best(frame, [system])

    def improved(self, best: EvaluatedDesign, systems: Sequence[System]) -> EvaluatedDesign:
        """`best`, unless it is beaten by buying the first of these, the first two, or so on. Each has passed `once`."""
        first, *later = systems
        year = self._nothing.calendar_year(1)
        purchases = [Purchase(first, self._roomy[first.id] * first.nodes_per_unit, year)]
        frame = self._maker.buying([*purchases, *(Purchase(each, 0, year) for each in later)])
        return self._best(frame, systems, best) or best

    def _best(
        self, frame: EvaluatedDesign, systems: Sequence[System], to_beat: EvaluatedDesign | None = None
    ) -> EvaluatedDesign | None:
        """The estimates hold the layouts of `frame`. Where a design's own differ, the next best is confirmed too."""
        lead, tried, confirmed = systems[0].id, set[int](), list[EvaluatedDesign]()
        search = self._search(frame, systems)
        bar = Score(_tier(Standing.FAILS), -math.inf) if to_beat is None else self.score(to_beat).less(ALL_BUT_EQUAL)
        for _ in range(_TRIES):
            schedule = search.best(lambda units: units >= self._least.get(lead, 1) and units not in tried)
            if schedule is None or (estimate := search.scores[schedule]) >= bar:
                break
            if any(self.score(design) <= estimate for design in confirmed):
                break
            design = self._maker.buying(self._purchases(systems, schedule))
            tried.add(schedule.units[0])
            hardware, actual = design.parts.first.hardware, self.score(design)
            if standing(design) < Standing.FAILS:
                confirmed.append(design)
                if actual.tier == estimate.tier and math.isclose(actual.cost, estimate.cost, rel_tol=_AGREES):
                    break
            elif gpus_to_run(design) > design[hardware.gpus] and lead not in self._least:
                smallest = smallest_that_runs(self._maker.unit(systems[0]))
                self._least[lead] = int(smallest[smallest.parts.first.hardware.units])
        return min((design for design in confirmed if self.score(design) < bar), key=self.score, default=None)

    def _search(self, frame: EvaluatedDesign, systems: Sequence[System]) -> ScheduleSearch:
        most, kinds = [self._most[system.id] for system in systems], [system.id for system in systems]
        useful = np.array([self._useful[system.id] for system in systems])
        return ScheduleSearch(partial(self._price, frame, useful), most, kinds, frame.parts.calendar.count)

    def _purchases(self, systems: Sequence[System], schedule: Schedule) -> list[Purchase]:
        return [
            Purchase(system, units * system.nodes_per_unit, self._nothing.calendar_year(year))
            for system, units, year in zip(systems, *schedule, strict=False)
        ]

    def _most_units(self, frame: EvaluatedDesign) -> int:
        """No more than would meet the demand alone, or than the limits allow in any year."""
        enough = max(_units_for_demand(frame), self._roomy[_system(frame).id])
        sizes = np.unique(np.geomspace(1, enough, _SIZES_PROBED).round().astype(np.int64))
        units, years = (axis.reshape(-1, 1) for axis in np.meshgrid(sizes, list(frame.parts.calendar.years)))
        allowed = units[_estimates(frame, units, years)[0] < Standing.FAILS]
        if not len(allowed):
            return 0
        larger = sizes[sizes > allowed.max()]
        return int(larger[0] - 1 if len(larger) else sizes[-1])

    def _price(self, frame: EvaluatedDesign, useful: Counts, units: Counts, years: Counts) -> Iterable[Score]:
        standings, costs, shortfalls = _estimates(frame, units, years)
        has_idle = np.any((units > 0) & (units < useful), axis=1)
        return self._scores(np.where(has_idle, Standing.FAILS, standings), costs, shortfalls)

    def _scores(self, standings: Array, costs: Array, shortfalls: Array) -> Iterable[Score]:
        """Where renting is cheaper, the cheapest purchase is one node in the last year, which tells nobody anything."""
        rented = self._nothing[self._nothing.parts.demand.capacity.shortfall]
        is_token = (costs >= self._bar) & (shortfalls > (1 - _TOKEN_SHARE) * rented)
        tiers = standings * _tier(Standing.DOUBTFUL) + is_token
        return map(Score, tiers.astype(int).tolist(), np.nan_to_num(np.where(is_token, shortfalls, costs)).tolist())


def _tier(of: Standing) -> int:
    """Each standing has two: purchases worth listing, then token ones."""
    return 2 * of


def _system(design: EvaluatedDesign) -> System:
    return design.parts.first.hardware.system


def _estimates(frame: EvaluatedDesign, units: Counts, years: Counts) -> tuple[Array, Array, Array]:
    """Standing, cost and shortfall. The checks of jobs and services rest on layouts, and wait for the confirmation."""
    parts, changes = frame.parts, dict[str, Array]()
    for group, sizes, starts in zip(parts.purchases, units.T, years.T, strict=False):
        changes[group.hardware.nodes.key] = sizes * group.hardware.system.nodes_per_unit
        changes[group.span.first_year.key] = starts + frame.calendar_year(0)
    limits = [check.key for check in deciding_checks(frame) if check.owner not in parts.workloads.throughput]
    complete = [check.key for check in completeness_checks(frame)]
    cost, shortfall = parts.budget.demand_cost.total.key, parts.demand.capacity.shortfall.key
    found = frame.vary(changes, [cost, shortfall, *limits, *complete])
    # Lone nodes need no switch. For want of its price, a few of them would displace the size worth a quote.
    lacks_price = any(
        math.isnan(frame[item.price])
        for group in parts.purchases
        for item in group.capital.bill.items
        if item.category is Category.NETWORKS
    )
    cases = {
        Standing.UNCOSTED: ~np.isfinite(found[cost]),
        Standing.FAILS: np.any([found[key] == 0 for key in limits], axis=0),
        Standing.DOUBTFUL: np.any([found[key] != 1 for key in (*limits, *complete)], axis=0) | lacks_price,
    }
    return np.select(list(cases.values()), list(cases), Standing.PASSES), found[cost], found[shortfall]


def _units_for_demand(design: EvaluatedDesign) -> int:
    """Those of the first purchase that would meet the busiest year's demand alone."""
    parts, hardware = design.parts, design.parts.first.hardware
    each = (
        design[parts.first.suitability.capacity] * design[parts.demand.capacity.availability] / design[hardware.units]
    )
    needed = max(design[line] for line in parts.demand.needs.needed)
    enough = math.ceil(needed / each) if each > 0 and math.isfinite(needed) else 1
    return int(min(max(enough, 1), hardware.nodes.maximum // hardware.system.nodes_per_unit))


def _roomy(unit: EvaluatedDesign) -> EvaluatedDesign:
    """Large enough for the demand. A cramped group is given slower layouts, which would make every size look worse."""
    hardware, step = unit.parts.first.hardware, _system(unit).nodes_per_unit
    jobs = [each.job for each in unit.parts.training.values() if each.hardware is hardware]

    @cache
    def of(units: float) -> EvaluatedDesign:
        return with_nodes(unit, min(math.ceil(units), hardware.nodes.maximum // step) * step)

    spacious = max([gpus_to_run(unit), *(2 * unit[job.layout.gpus] for job in jobs)]) / unit[hardware.gpus]
    if not _has_job_on_whole_cluster(unit):
        return of(max(spacious, _units_for_demand(unit)))
    # Its speed jumps from one size to the next. With that of a good size, no size looks worse than it is.
    best, earlier = of(2 ** math.ceil(math.log2(spacious))), None
    # A faster layout needs fewer nodes, and among those sizes there may be a faster one still.
    while best is not earlier:
        likely = int(max(spacious, np.fmin(_units_for_demand(best), unit[unit.parts.headroom.nodes] / step)))
        designs, earlier = [best, *map(of, range(likely + 1, max(likely - _TRIES, 0), -1))], best
        best = max(designs, key=lambda design: np.nan_to_num(design[design.parts.first.suitability.share]))
    return best


def _fewest_useful_units(frame: EvaluatedDesign) -> int:
    """Groups do not share a job. So where all the work is jobs, a purchase too small for any of them would be idle."""
    parts = frame.parts
    if parts.pools or parts.serving:
        return 1
    gpus = np.nan_to_num(np.fmin.reduce([frame[each.job.layout.fewest_gpus] for each in parts.training.values()]))
    return max(math.ceil(gpus * frame[parts.first.hardware.units] / frame[parts.first.hardware.gpus]), 1)


def _has_job_on_whole_cluster(design: EvaluatedDesign) -> bool:
    first, jobs = design.parts.first.hardware, design.parts.training.values()
    return any(each.hardware is first and design.plain(each.job.scale) == WHOLE_CLUSTER for each in jobs)
