"""How far the results move when the uncertain inputs do: one at a time, and all at once."""

import math
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from planner.errors import InputError
from planner.formulas.limits import Limit
from planner.progress import Progress, ignore_progress
from planner.sheet import Input, Line
from planner.sheet.array_program import ArrayProgram
from planner.sheet.evaluation import Array, upstream
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.comparison import Comparison, Option, cheapest
from planner.studies.quantities import quantity_of
from planner.studies.ranking import ranking_line, ranks_on_demand, renting_line

DEFAULT_SAMPLES = 20_000
FEW_SAMPLES = 2000
"""Enough for a share in tenths, with no wait to compile each option."""
MOST_SAMPLES = 10_000_000
DEFAULT_SEED = 1

_SAMPLES_A_PASS = 16_384
"""Few enough that the arrays in use stay in the processor's cache."""
_SAMPLES_OF_A_CONTEST = 10_000
"""These give a share to within a percent, which is all that is shown."""
_ROUNDING = 1e-12


@dataclass(frozen=True)
class Uncertain:
    line: Line
    low: float
    value: float
    high: float
    quantity: str = ""
    """Inputs of one quantity move together."""

    @property
    def bounds(self) -> tuple[float, float]:
        """Of what can be drawn."""
        return (round(self.low), round(self.high)) if self.line.unit.whole else (self.low, self.high)

    def quantiles(self, shares: Array) -> Array:
        """Of the triangular distribution that peaks at the planned value."""
        width, rise = self.high - self.low, self.value - self.low
        peak, fall = rise / width, width - rise
        # The way up to the peak, and then down from it. Choosing between two formulas is several times slower.
        drawn: Array = np.sqrt(np.minimum(shares, peak) * (width * rise))
        drawn -= np.sqrt((1 - np.maximum(shares, peak)) * (width * fall))
        drawn += self.low + fall
        drawn.clip(self.low, self.high, out=drawn)
        return drawn.round() if self.line.unit.whole else drawn


@dataclass(frozen=True)
class Swing:
    """A result with one quantity at each end of its range."""

    inputs: Sequence[Uncertain]
    at_low: float
    at_high: float

    @property
    def input(self) -> Uncertain:
        return self.inputs[0]

    @property
    def size(self) -> float:
        return abs(self.at_high - self.at_low)


@dataclass(frozen=True)
class Spread:
    line: Line
    percentiles: Array
    """From P0 to P100. All are NaN where the result is unknown in any sample."""

    def percentile(self, rank: int) -> float:
        return float(self.percentiles[rank])


@dataclass(frozen=True)
class Breach:
    limit: Limit
    chance: float
    """NaN where no limit is set, or where it cannot be tested."""
    uncertain: bool
    """Whether any range moves the use or the limit. If none does, the chance is only a yes or a no."""


@dataclass(frozen=True)
class Risk:
    sized: EvaluatedDesign
    samples: int
    seed: int
    inputs: Sequence[Uncertain]
    spreads: Mapping[str, Spread]
    budget: Breach
    funds: Breach
    power: Breach


def uncertain_inputs(sized: EvaluatedDesign, behind: Sequence[Line] | None = None) -> list[Uncertain]:
    """The inputs that have a range: all of them, or those that these lines rest on."""
    keys = sized.sheet.lines if behind is None else upstream(behind, sized.entered)
    return [
        Uncertain(line, ends[0], sized[line], ends[1], quantity_of(sized, line))
        for line in sized.sheet
        if line.key in keys and (ends := sized.range(line))
    ]


def inputs_behind(sized: EvaluatedDesign, result: Line) -> list[Line]:
    """The inputs that could be given a range, starting with those whose range moves the result most."""
    behind = upstream([result], sized.entered)
    known = [
        line
        for line in sized.sheet
        if line.key in behind and isinstance(line, Input) and not line.auto and math.isfinite(sized[line])
    ]
    moving = [swing.input.line for swing in tornado(sized, result)]
    return list({line.key: line for line in (*moving, *known)}.values())


def costs_at_risk(sized: EvaluatedDesign) -> list[Line]:
    """The one that ranks designs comes first."""
    budget = sized.parts.budget
    lines = (budget.capital.all_years, budget.capital.total, budget.cash.total, budget.if_busy.work_cost)
    return list(dict.fromkeys((ranking_line(sized), *lines)))


def results_at_risk(sized: EvaluatedDesign) -> list[Line]:
    """The costs, the rent and the share of the demand that is met, the power, and each job's time to finish."""
    parts, (ranking, *costs) = sized.parts, costs_at_risk(sized)
    demand = [renting_line(sized), parts.demand.capacity.share_met] * ranks_on_demand(sized)
    times = [lines.cadence.run_time for lines in parts.checkpoints.values()]
    return [ranking, *demand, *costs, parts.site.load.limit.use, parts.site.load.design, *times]


def by_quantity(inputs: Sequence[Uncertain]) -> dict[str, list[Uncertain]]:
    grouped = defaultdict(list)
    for each in inputs:
        grouped[each.quantity].append(each)
    return grouped


def tornado(sized: EvaluatedDesign, result: Line) -> list[Swing]:
    """The quantities that move the result, the largest swing first."""
    quantities = list(by_quantity(uncertain_inputs(sized, [result])).values())
    if not quantities:
        return []
    changes = {}
    for position, inputs in enumerate(quantities):
        for uncertain in inputs:
            changes[uncertain.line.key] = values = np.full((len(quantities), 2), uncertain.value)
            values[position] = uncertain.low, uncertain.high
    ends = sized.vary(changes, [result.key])[result.key].tolist()
    swings = (Swing(inputs, *pair) for inputs, pair in zip(quantities, ends, strict=True))
    least = _ROUNDING * abs(sized[result])
    return sorted((swing for swing in swings if swing.size > least), key=lambda swing: -swing.size)


class Sampler:
    """Each quantity has a stream of its own, so two groups or designs meet the same luck, whatever else they hold."""

    def __init__(self, inputs: Sequence[Uncertain], seed: int) -> None:
        self._streams = [
            (members, np.random.default_rng([seed, zlib.crc32(quantity.encode())]))
            for quantity, members in by_quantity(inputs).items()
        ]

    def draw(self, count: int) -> dict[str, Array]:
        drawn: dict[str, Array] = {}
        for members, stream in self._streams:
            shares = stream.random(count)
            by_range = {(each.low, each.value, each.high): each for each in members}
            values = {ends: each.quantiles(shares) for ends, each in by_range.items()}
            drawn |= {each.line.key: values[each.low, each.value, each.high] for each in members}
        return drawn


def simulate(
    sized: EvaluatedDesign,
    samples: int = DEFAULT_SAMPLES,
    seed: int = DEFAULT_SEED,
    progress: Progress = ignore_progress,
) -> Risk:
    """A Monte Carlo over every input that has a range. Quantities are independent, and solved layouts stay put."""
    if not 1 <= samples <= MOST_SAMPLES:
        raise InputError(f"The number of samples must be from 1 to {MOST_SAMPLES:,}, not {samples:,}.")
    if seed < 0:
        raise InputError(f"The seed must be at least 0, not {seed}.")
    lines = results_at_risk(sized)
    limits = [sized.parts.budget.limits.total, sized.parts.budget.limits.funds, sized.parts.site.load.limit]
    wanted = [*lines, *(limit.check for limit in limits)]
    inputs = uncertain_inputs(sized, wanted)
    sampler, program = Sampler(inputs, seed), _program(sized, inputs, wanted)
    values = {line.key: np.empty(samples) for line in lines}
    passed = np.zeros(len(limits))
    for start in range(0, samples, _SAMPLES_A_PASS):
        progress(start / samples)
        count = min(_SAMPLES_A_PASS, samples - start)
        results = program.run(sampler.draw(count))
        for key, kept in values.items():
            kept[start : start + count] = results[key]
        passed += [np.broadcast_to(results[limit.check.key], count).sum() for limit in limits]
    spreads = {line.key: Spread(line, _percentiles(values.pop(line.key))) for line in lines}
    breaches = (_breach(sized, limit, 1 - count / samples) for limit, count in zip(limits, passed, strict=True))
    return Risk(sized, samples, seed, inputs, spreads, *breaches)


def chances_of_winning(comparison: Comparison, samples: int, seed: int) -> dict[Option, float]:
    """How often each contender is the cheapest, when all meet the same luck. Empty if there is no contest."""
    options = comparison.contenders
    if len(options) < 2:
        return {}
    count, costs = min(samples, _SAMPLES_OF_A_CONTEST), []
    for sized, line in map(comparison.cost_line, options):
        inputs = uncertain_inputs(sized, [line])
        drawn = Sampler(inputs, seed).draw(count)
        is_worth_compiling = count > FEW_SAMPLES
        found = _program(sized, inputs, [line]).run(drawn) if is_worth_compiling else sized.vary(drawn, [line.key])
        costs.append(np.broadcast_to(found[line.key], count))
    wins = np.bincount(cheapest(costs), minlength=len(options))
    return dict(zip(options, (wins / count).tolist(), strict=True))


def _program(sized: EvaluatedDesign, inputs: Sequence[Uncertain], wanted: Sequence[Line]) -> ArrayProgram:
    return ArrayProgram(sized, {each.line.key: each.bounds for each in inputs}, wanted)


def _percentiles(values: Array) -> Array:
    values.sort()
    if np.isnan(values[-1]):
        return np.full(101, math.nan)
    # Each is one of the samples, so a run that never ends in a few of them spoils only the top ranks.
    return values.take(np.linspace(0, len(values) - 1, 101).round().astype(int))


def _breach(sized: EvaluatedDesign, limit: Limit, chance: float) -> Breach:
    is_set = math.isfinite(sized[limit.limit])
    moves = is_set and any(tornado(sized, line) for line in (limit.use, limit.limit))
    return Breach(limit, float(chance) if is_set else math.nan, moves)
