"""Every GPU system in the catalog, bought once, at the sizes that the limits allow, and ranked as if kept busy."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from planner.catalog.compute import System
from planner.errors import InputError
from planner.progress import Progress, ignore_progress
from planner.sheet.evaluation import Array
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.candidates import DesignMaker, with_nodes
from planner.studies.limit_changes import gpus_to_run, smallest_that_runs
from planner.studies.ranking import deciding_checks, errors, servers_priced
from planner.studies.ruled_out import NO_LONGER_SOLD, NOT_EVALUATED, RuledOut, why_not

_WORK_COST = "budget.work_cost"
LARGEST, CHEAPEST, ENOUGH, PLANNED = "largest", "cheapest", "meets demand", "planned"

_TRIES = 8
"""Sizes tried for each purpose. A job on the whole cluster may find no layout at some node counts."""


@dataclass(frozen=True)
class Candidate:
    sized: EvaluatedDesign
    purposes: Sequence[str]
    """Why this size is listed."""

    @property
    def meets_demand(self) -> bool:
        return _meets_demand(self.sized)


@dataclass(frozen=True)
class Search:
    candidates: Sequence[Candidate]
    """The cheapest work first. Each passes every check that is an error."""
    ruled_out: Sequence[RuledOut]


def search(maker: DesignMaker, systems: Sequence[System] | None = None, progress: Progress = ignore_progress) -> Search:
    systems = [each for each in (maker.current.catalog.all(System) if systems is None else systems) if each.has_gpus]
    candidates: list[Candidate] = []
    ruled_out = []
    for position, system in enumerate(systems):
        progress(position / len(systems))
        planned = [design[group.hardware.nodes] for design, group in maker.planned(system)]
        if system.legacy and not planned:
            ruled_out.append(RuledOut(system, NO_LONGER_SOLD, "Add a design with this system to have it searched."))
            continue
        try:
            unit = maker.unit(system)
            is_costed = servers_priced(unit) and math.isfinite(unit[_WORK_COST])
            found = _sizes(unit, planned) if is_costed else []
            candidates += found
            ruled_out += [] if found else [why_not(unit)]
        except InputError as problem:
            ruled_out.append(RuledOut(system, NOT_EVALUATED, problem.by_label))
    candidates.sort(key=lambda candidate: candidate.sized[_WORK_COST])
    return Search(candidates, ruled_out)


def _meets_demand(design: EvaluatedDesign) -> bool:
    return design["demand.hours_suffice"] == 1


def _nodes_for_demand(design: EvaluatedDesign) -> float:
    parts, hardware = design.parts, design.parts.first.hardware
    jobs = [design[training.job.layout.gpus] for training in parts.training.values()]
    gpus, step = (
        max(design[parts.demand.gpus.needed_at_end], design[parts.demand.gpus.needed], 1, *jobs),
        design[hardware.nodes_per_unit],
    )
    return min(math.ceil(gpus / design[hardware.gpus_per_node] / step) * step, hardware.nodes.maximum)


def _allowed_counts(unit: EvaluatedDesign, planned: Sequence[float]) -> tuple[Array, Array]:
    """The node counts that pass the checks of the room, the fabric and the budget, and the cost of work at each.

    What is bought never depends on a layout, so all counts are judged at once.
    """
    hardware = unit.parts.first.hardware
    step, most = unit[hardware.nodes_per_unit], unit[unit.parts.headroom.nodes]
    if math.isnan(most):
        # With no limit, a larger design is always a little cheaper, so the demand sets the size.
        # A cramped design is given slower layouts, which inflate its demand, so that is read again with room.
        runs = smallest_that_runs(unit)
        roomy = edit(runs, {hardware.nodes.key: f"{_nodes_for_demand(runs):.0f}"})
        most = max([runs[hardware.nodes], _nodes_for_demand(roomy), *planned])
    counts = np.arange(step, min(most, hardware.nodes.maximum) + 1, step, dtype=float)
    checks = [check.key for check in deciding_checks(unit) if check.owner not in unit.parts.workloads.throughput]
    results = unit.vary({hardware.nodes.key: counts}, [_WORK_COST, *checks])
    passes = np.all([results[key] != 0 for key in checks], axis=0)
    return counts[passes], results[_WORK_COST][passes]


def _sizes(unit: EvaluatedDesign, planned: Sequence[float]) -> list[Candidate]:
    counts, costs = _allowed_counts(unit, planned)
    hardware, tried = unit.parts.first.hardware, dict[float, EvaluatedDesign]()

    def at(nodes: float) -> EvaluatedDesign:
        if nodes not in tried:
            tried[nodes] = with_nodes(unit, nodes)
        return tried[nodes]

    def passing(order: Array) -> Iterator[float]:
        too_few = 0.0
        for nodes in order[:_TRIES].tolist():
            if nodes > too_few and not errors(design := at(nodes)):
                yield nodes
            elif nodes > too_few and gpus_to_run(design) > design[hardware.gpus]:
                too_few = nodes

    if (largest := next(passing(counts[::-1]), None)) is None:
        return []
    needed = at(largest)[unit.parts.demand.gpus.needed]
    may_do = counts[counts * unit[hardware.gpus_per_node] >= max(needed, smallest_that_runs(unit)[hardware.gpus])]
    is_limited = math.isfinite(unit[unit.parts.headroom.nodes])
    chosen = [
        *([(LARGEST, largest)] if is_limited else []),
        (CHEAPEST, next(passing(counts[np.argsort(costs, kind="stable")]), largest)),
        (ENOUGH, next((nodes for nodes in passing(may_do) if _meets_demand(at(nodes))), None)),
        *((PLANNED, nodes) for nodes in passing(np.intersect1d(counts, planned))),
    ]
    sizes = dict.fromkeys(nodes for _, nodes in chosen if nodes is not None)
    return [Candidate(at(size), [purpose for purpose, nodes in chosen if nodes == size]) for size in sizes]
