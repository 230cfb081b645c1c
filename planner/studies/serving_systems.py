"""A service on other systems: what a GPU puts out at each speed for a user, and what a token costs."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from planner.catalog.compute import System
from planner.formulas.group.hardware import MOST_NODES
from planner.plan.document import FIRST_PURCHASE
from planner.records import record
from planner.sheet import Line
from planner.sheet.evaluation import Array, upstream, vary
from planner.sheet.result import Result
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.serving_search import candidate_layouts
from planner.sizing.solver_cache import entered_behind
from planner.sizing.workload_lines import Serving
from planner.studies.fit import OnOneSystem, on_systems, with_free_layout

_USER_SPEEDS = np.geomspace(5, 2000, 79)


@record
class Frontier:
    """The most that a GPU can put out at each speed for a user, over all layouts. Empty where nothing fits."""

    system: System
    user_speeds: Array
    outputs: Array
    layouts: Array
    """For each point, the values of `Service.layout`."""


def frontiers(sized: EvaluatedDesign, workload: str, systems: Sequence[System]) -> list[Frontier]:
    own = sized.parts.hardware_of(workload).system
    return [_frontier(on, entered, workload, own) for on, entered in on_systems(sized, workload, systems)]


def _frontier(on: OnOneSystem, entered: dict[str, float], workload: str, own: System) -> Frontier:
    serving, system = on.lines.serving[workload], on.hardware.system
    speed = serving.speed
    # These are swept, or were measured on one layout or one system.
    left_out = [serving.service.traffic.token_time_target, speed.batch, speed.token_time, speed.peak_throughput]
    left_out += [] if system == own else [speed.error]
    read = [speed.user_speed, speed.gpu_output, serving.service.layout_valid]
    given = entered_behind(on.sheet, read, entered)
    for line in left_out:
        given.pop(line.key, None)
    return on.cache.answer("frontier", given, lambda: _best_at_each_speed(on.result(given), serving))


def _best_at_each_speed(result: Result, serving: Serving) -> Frontier:
    service, speed, system = serving.service, serving.speed, serving.hardware.system
    inputs = candidate_layouts(result, service, serving.hardware)
    changes = {**inputs, service.traffic.token_time_target.key: 1 / _USER_SPEEDS[:, np.newaxis]}
    wanted: list[Line] = [speed.gpu_output, speed.meets_token_target, service.layout_valid, service.off_network]
    found = vary(result.sheet, result.values, changes, [line.key for line in wanted], result.entered.keys())
    output, in_time, valid, off_network = (found[line.key] for line in wanted)
    usable = (valid == 1) & (output > 0)
    # As in the automatic layout, the network and pipelines are for models that fit no other way.
    for preferred in (off_network == 1, inputs[service.pp.key] == 1):
        usable = usable & preferred if (usable & preferred).any() else usable
    offered = np.where(usable & (in_time == 1), output, 0)
    reached, layouts = offered.max(axis=1) > 0, np.column_stack(list(inputs.values()))
    return Frontier(
        system, _USER_SPEEDS[reached], offered.max(axis=1)[reached], layouts[offered.argmax(axis=1)[reached]]
    )


def can_swap_system(sized: EvaluatedDesign, workload: str) -> bool:
    """The cost of holding a GPU is the whole fleet's mean, so it says what a system costs only where there is one."""
    in_use = [group_id for group_id, group in sized.parts.groups.items() if sized[group.hardware.nodes] > 0]
    return in_use == [FIRST_PURCHASE] and sized.parts.hardware_of(workload) is sized.parts.first.hardware


def token_costs(sized: EvaluatedDesign, workload: str, systems: Sequence[System]) -> list[float]:
    """Of this design with each system in place of its own, and at least as many GPUs. Unknown where it is too slow."""
    cost, cache = sized.parts.token_costs[workload].own, sized.parts.cache
    read = cache.answer(f"{workload}: what a token's cost reads", None, lambda: upstream([cost]))
    workloads = {each.id for each in sized.plan.workloads}
    given = {
        key: value
        for key, value in sized.entered.items()
        if key in read or (key.partition(".")[0] in workloads and key not in _api_keys(sized, workload))
    }
    return [
        cache.answer(f"{workload}: cost on {system.id}", (system, given), partial(_cost_on, sized, workload, system))
        for system in systems
    ]


def _api_keys(sized: EvaluatedDesign, workload: str) -> list[str]:
    return [line.key for line in sized.parts.token_costs[workload].api_prices]


def _cost_on(sized: EvaluatedDesign, workload: str, system: System) -> float:
    hardware, speed = sized.parts.hardware_of(workload), sized.parts.serving[workload].speed
    unit = system.gpus_per_node * system.nodes_per_unit
    nodes = min(math.ceil(sized[hardware.gpus] / unit), MOST_NODES // system.nodes_per_unit) * system.nodes_per_unit
    measured = (speed.batch, speed.token_time, speed.peak_throughput, speed.error)
    changes = dict.fromkeys(line.key for line in measured) | {
        "design.system": system.id,
        hardware.nodes.key: str(nodes),
    }
    other = edit(with_free_layout(sized, workload), changes)
    is_on_time = other.value_of(other.parts.workloads.throughput[workload].on_time)
    return other[other.parts.token_costs[workload].own] if is_on_time else math.nan
