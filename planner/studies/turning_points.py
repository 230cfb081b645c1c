"""Where the winner of a comparison changes: with the growth of demand, the rent, and each GPU's speed."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from planner.catalog.compute import Accelerator
from planner.formulas.group.hardware import Gpu, Hardware
from planner.sheet import Line
from planner.sheet.evaluation import Array
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison, Option, cheapest
from planner.studies.ranking import ranks_on_demand

_POINTS, _PASSES = 129, 2
_GROWTH_REACH = 0.5
_RENT_REACH, _SPEED_REACH = 4, 2


@dataclass(frozen=True)
class Lever:
    """One quantity, in every design and group that has it."""

    line: Line
    planned: float
    low: float
    high: float
    changes: Callable[[EvaluatedDesign, Array], dict[str, Array]]
    gpu: Accelerator | None = None
    """Whose speed it is, if it is one."""
    error_ends: tuple[float, ...] = ()
    """The low and high of an estimated speed. One that was measured has none."""

    def costs(self, comparison: Comparison, option: Option, values: Array) -> Array:
        changes = self.changes(option or comparison.renter, values)
        return np.broadcast_to(comparison.varied_cost(option, changes), values.shape)


@dataclass(frozen=True)
class TurningPoint:
    lever: Lever
    value: float
    winner: Option
    """What is cheapest just beyond that value."""

    @property
    def gap(self) -> float:
        """From the plan, as the least whole percentage at which the winner has changed. The search rounds so too."""
        exact = self.value / self.lever.planned - 1
        return math.copysign(max(math.ceil(round(100 * abs(exact), 6)), 1) / 100, exact)


def growth_lever(comparison: Comparison) -> Lever:
    line = comparison.renter.parts.demand.needs.growth
    planned = comparison.renter[line]

    def changes(sized: EvaluatedDesign, values: Array) -> dict[str, Array]:
        return {line.key: values + (sized[line.key] - planned)}

    return Lever(line, planned, min(planned, max(planned - _GROWTH_REACH, 0)), planned + _GROWTH_REACH, changes)


def turning_points(comparison: Comparison) -> list[TurningPoint]:
    """For each lever, the nearest on either side of the plan. Checks are taken to pass or fail as planned."""
    if len(comparison.contenders) < 2:
        return []
    found = (_nearest(comparison, lever, end) for lever in _levers(comparison) for end in (lever.low, lever.high))
    return [point for point in found if point]


def close_call(comparison: Comparison) -> TurningPoint | None:
    """Where the winner changes within the error of one GPU's estimated speed."""
    if len(comparison.contenders) < 2:
        return None
    found = (_nearest(comparison, lever, end) for lever in _speed_levers(comparison) for end in lever.error_ends)
    return min(filter(None, found), key=lambda point: abs(math.log(point.value / point.lever.planned)), default=None)


def _levers(comparison: Comparison) -> Iterator[Lever]:
    renter = comparison.renter
    budget, on_demand = renter.parts.budget, ranks_on_demand(renter)
    if on_demand:
        yield growth_lever(comparison)
    rent = budget.demand_cost.rent.work_price if on_demand else budget.if_busy.cloud_price
    if renter[rent] > 0:
        yield _in_proportion(rent, renter[rent], _RENT_REACH, lambda _: [rent])
    yield from _speed_levers(comparison)


def _speed_levers(comparison: Comparison) -> Iterator[Lever]:
    speeds = {
        hardware.gpu.entry.id: (hardware.gpu, design)
        for design in reversed(comparison.order)
        if design in comparison.contenders
        for group in design.parts.purchases
        if isinstance(hardware := group.hardware, Hardware) and design[hardware.nodes]
    }
    # The demand is measured on the rented GPU, so its speed is the yardstick.
    speeds.pop(comparison.renter.parts.demand.needs.system.accelerator, None)
    for gpu, design in reversed(speeds.values()):
        if 0 < (planned := design[gpu.relative_speed]) < math.inf:
            lever = _in_proportion(gpu.relative_speed, planned, _SPEED_REACH, _speeds_of(gpu.entry), gpu.entry)
            yield replace(lever, error_ends=tuple(planned * end for end in speed_error(design, gpu)))


def speed_error(design: EvaluatedDesign, gpu: Gpu) -> tuple[float, ...]:
    """The low and high of the GPU's real speed, as multiples of the plan's. Empty once it is measured."""
    ends = None if design.is_overridden(gpu.relative_speed) else design.range(gpu.speed_factor)
    return tuple(end / design[gpu.speed_factor] for end in ends or ())


def _speeds_of(gpu: Accelerator) -> Callable[[EvaluatedDesign], list[Line]]:
    """The factor moves the jobs and services that are worked out in detail, and the relative speed all the rest."""
    return lambda sized: [
        line
        for group in sized.parts.groups.values()
        if isinstance(hardware := group.hardware, Hardware) and hardware.gpu.entry.id == gpu.id
        for line in (hardware.gpu.relative_speed, hardware.gpu.speed_factor)
    ]


def _in_proportion(
    line: Line,
    planned: float,
    reach: float,
    lines_of: Callable[[EvaluatedDesign], list[Line]],
    gpu: Accelerator | None = None,
) -> Lever:
    def changes(sized: EvaluatedDesign, values: Array) -> dict[str, Array]:
        return {each.key: values * (sized[each] / planned) for each in lines_of(sized) if sized[each] > 0}

    return Lever(line, planned, planned / reach, planned * reach, changes, gpu)


def _nearest(comparison: Comparison, lever: Lever, end: float) -> TurningPoint | None:
    options, start, winner = comparison.contenders, lever.planned, 0
    for _ in range(_PASSES):
        values = np.linspace(start, end, _POINTS)
        winners = cheapest([lever.costs(comparison, option, values) for option in options])
        if not (step := int((winners != winners[0]).argmax())):
            return None
        start, end, winner = float(values[step - 1]), float(values[step]), int(winners[step])
    return TurningPoint(lever, (start + end) / 2, options[winner])
