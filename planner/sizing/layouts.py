"""The search for parallel layouts. It only lists candidates: the sheet's own formulas judge them, on arrays."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from planner.formulas.hardware import Hardware
from planner.formulas.model import DOES_NOT_FIT, FITS, TIGHT
from planner.formulas.serving.offload import DEPTHS
from planner.formulas.training.job import MOST_GPUS, MOST_WAYS, WHOLE_CLUSTER
from planner.sheet import Line, Outcome
from planner.sheet.evaluation import Array, vary
from planner.sheet.result import Result
from planner.sizing.assembly import Deployment, Serving, Training

_MICRO_BATCHES = (1, 2, 4, 8)
_VIRTUAL_STAGES = (1, 2, 4, 8)
_LEAST_TOKENS_TO_SPLIT = 4096
"""Context parallelism is tried only while each GPU keeps this many tokens of a sequence."""
_DOUBLINGS = 7
"""A job that does not fit on 128 times the GPUs that its state needs is given up on."""
_SERVING_STAGES = (1, 2, 3, 4, 6, 8, 12, 16, 24, 32)


@dataclass(frozen=True)
class Layouts:
    """Candidates, the best first. Each array has one element for each."""

    inputs: dict[str, Array]
    results: dict[str, Array]
    verdict: Outcome

    def __len__(self) -> int:
        return len(self.results[self.verdict.key])

    def __getitem__(self, line: Line) -> Array:
        return self.inputs[line.key] if line.key in self.inputs else self.results[line.key]

    def best(self) -> dict[str, float]:
        return {key: float(values[0]) for key, values in self.inputs.items()}

    def best_is(self, *verdicts: str) -> bool:
        return len(self) > 0 and self[self.verdict][0] in map(self.verdict.options.index, verdicts)


def _ranked(inputs: dict[str, Array], results: dict[str, Array], verdict: Outcome, *criteria: ArrayLike) -> Layouts:
    order = np.lexsort([np.nan_to_num(criterion, nan=np.inf) for criterion in reversed(criteria)])
    return Layouts({key: a[order] for key, a in inputs.items()}, {key: a[order] for key, a in results.items()}, verdict)


def _divisors(number: float, most: float = math.inf) -> list[int]:
    whole, largest = max(int(number), 1), int(min(max(most, 1), MOST_WAYS))
    small = [d for d in range(1, min(math.isqrt(whole), largest) + 1) if whole % d == 0]
    return sorted({d for low in small for d in (low, whole // low) if d <= largest})


def _choices(result: Result, line: Line, free: Sequence[int]) -> Sequence[int]:
    return [int(result.entered[line.key])] if line.key in result.entered else free


def _splits(result: Result, training: Training, hardware: Hardware, gpus: int) -> Iterator[tuple[int, ...]]:
    job, layout = training.job, training.job.layout
    framework, depth = job.framework, int(result[job.model.depth])
    widest = math.inf if framework.model_parallel else 1
    stages = range(1, framework.highest_zero_stage + 1) or [0]
    tensor = _divisors(math.gcd(gpus, int(result[job.model.heads])), min(result[hardware.links.domain], widest))
    for tp in _choices(result, layout.tp, tensor):
        for pp in _choices(result, layout.pp, _divisors(gpus / tp, min(depth, widest))):
            ranks = max(gpus // (tp * pp), 1)
            context = _divisors(math.gcd(ranks, 2**20), min(result[job.sequence] / _LEAST_TOKENS_TO_SPLIT, widest))
            chunks = [v for v in _VIRTUAL_STAGES if v == 1 or (pp > 1 and math.ceil(depth / pp) % v == 0)]
            # Sharded gradients or weights would be exchanged again for every micro-batch of a pipeline.
            zero = [stage for stage in stages if pp == 1 or stage <= 1 or framework.pipeline_buffer_bytes]
            yield from product(
                [gpus], [tp], [pp],
                _choices(result, layout.cp, context),
                _choices(result, layout.ep, _divisors(math.gcd(ranks, job.model.shape.experts), widest)),
                _choices(result, layout.virtual_stages, chunks),
                _choices(result, layout.zero_stage, zero),
            )  # fmt: skip


def training_layouts(result: Result, training: Training, hardware: Hardware, sizes: Sequence[int]) -> Layouts:
    """Every layout on these job sizes that keeps what the user has set: valid first, then fitting, then fast."""
    layout, memory, speed = training.job.layout, training.memory, training.speed.per_gpu
    splits = np.array([split for gpus in sizes for split in _splits(result, training, hardware, gpus)], dtype=float)
    recomputes = _choices(result, layout.recompute, range(len(layout.recompute.options)))
    habits = np.array(list(product(_choices(result, layout.micro_batch, _MICRO_BATCHES), recomputes)), dtype=float)
    columns = [*np.repeat(splits.T, len(habits), axis=1), *np.tile(habits.T, len(splits))]
    lines = (
        layout.gpus,
        layout.tp,
        layout.pp,
        layout.cp,
        layout.ep,
        layout.virtual_stages,
        layout.zero_stage,
        layout.micro_batch,
        layout.recompute,
    )
    inputs = {line.key: column for line, column in zip(lines, columns, strict=True)}
    wanted = (
        layout.valid,
        training.speed.offload_fits,
        layout.batch_kept,
        layout.dp,
        memory.verdict,
        memory.reserved,
        speed,
    )
    # A measured speed says nothing about other layouts, so it is set aside while they are ranked.
    found = vary(
        result.sheet, result.values, inputs, [line.key for line in wanted], result.entered.keys() - {speed.key}
    )
    # State that has nowhere to be offloaded to is a miss like any other.
    found[memory.verdict.key][found[training.speed.offload_fits.key] == 0] = memory.verdict.options.index(DOES_NOT_FIT)
    verdict, reserved = found[memory.verdict.key], found[memory.reserved.key]
    misses = verdict > memory.verdict.options.index(TIGHT)
    slowness = np.where(misses, reserved, -found[speed.key].astype(np.float32))
    criteria = (-found[layout.valid.key], misses * 1.0, -found[layout.batch_kept.key], verdict, slowness, reserved)
    return _ranked(inputs, found, memory.verdict, *criteria)


def _job_sizes(result: Result, training: Training, hardware: Hardware) -> list[int]:
    """Parts of a node, then whole nodes in steps of at most a quarter, from the least that the model's state needs."""
    layout, per_node = training.job.layout, int(result[hardware.gpus_per_node])
    group = math.prod(int(result.entered.get(line.key, 1)) for line in (layout.tp, layout.pp, layout.cp))
    group = math.lcm(group, int(result.entered.get(layout.ep.key, 1)))
    nodes = {1, 2, 3, *(quarters << power for power in range(18) for quarters in (4, 5, 6, 7))}
    sizes = sorted({group * math.ceil(size / group) for size in (*_divisors(per_node), *(n * per_node for n in nodes))})
    least = (
        result.computed(training.state.total) / result[hardware.gpu.memory]
        if result.plain(layout.offload) == "none"
        else 1
    )
    return [size for size in sizes if least <= size <= MOST_GPUS] or [min(group, MOST_GPUS)]


def fewest_training_gpus(result: Result, training: Training, hardware: Hardware) -> Layouts:
    """The layouts of the smallest job that fits. A tight one is taken only if the design has no room for better."""
    sizes, tried = _job_sizes(result, training, hardware), dict[int, Layouts]()

    def first(sizes: Sequence[int], *verdicts: str) -> int | None:
        for size in sizes:
            if size not in tried:
                tried[size] = training_layouts(result, training, hardware, [size])
            if tried[size].best_is(*verdicts) and tried[size][training.job.layout.valid][0]:
                return size
        return None

    def smallest(*verdicts: str) -> int | None:
        probes = sorted({min(sizes, key=lambda size: abs(size - (sizes[0] << step))) for step in range(_DOUBLINGS + 1)})
        enough = first(probes, *verdicts)
        return enough and first([size for size in sizes if enough / 4 < size <= enough], *verdicts)

    available, fits = result[hardware.gpus], smallest(FITS)
    if fits is None or fits > available:
        tight = smallest(FITS, TIGHT)
        fits = tight if fits is None or (tight and tight <= available) else fits
    return tried[fits or sizes[0]]


def solve_training(result: Result, training: Training, hardware: Hardware) -> dict[str, float]:
    job, fewest = training.job, fewest_training_gpus(result, training, hardware)
    size = result.entered.get(job.layout.gpus.key) or (
        result.plain(job.scale) == WHOLE_CLUSTER and result[hardware.gpus]
    )
    chosen = training_layouts(result, training, hardware, [int(size)]) if size else fewest
    least = fewest[job.layout.gpus][0] if fewest.best_is(FITS, TIGHT) else math.nan
    if chosen.best_is(FITS, TIGHT) and chosen[job.layout.valid][0]:
        least = np.fmin(least, chosen[job.layout.gpus][0])
    return {**chosen.best(), job.layout.fewest_gpus.key: float(least)}


def serving_layouts(
    result: Result, serving: Serving, hardware: Hardware, deployment: Deployment | None = None, *, offload: bool = True
) -> Layouts:
    """Those that fit first; then, given a deployment, those that meet the latency targets on the fewest GPUs."""
    service, memory = serving.service, serving.memory
    tensor = _divisors(result[service.model.heads], result[hardware.links.domain])
    stages = [count for count in _SERVING_STAGES if count <= result[service.model.depth]]
    pairs = np.array(list(product(_choices(result, service.tp, tensor), _choices(result, service.pp, stages))), float)
    inputs = {service.tp.key: pairs[:, 0], service.pp.key: pairs[:, 1]}
    speed, size = serving.speed, pairs[:, 0] * pairs[:, 1]
    wanted: list[Line] = [memory.verdict, memory.needed, service.replica_gpus, speed.peak_throughput, speed.token_time]
    if deployment:
        wanted += [speed.meets_token_target, deployment.ladder.meets_target, deployment.replicas.gpus]
    changes: dict[str, ArrayLike] = (
        {**inputs} if offload else {**inputs, serving.offload.depth.key: DEPTHS.index("none")}
    )
    held = result.entered.keys() - {speed.peak_throughput.key}
    found = vary(result.sheet, result.values, changes, [line.key for line in wanted], held)
    verdict = found[memory.verdict.key]
    misses = verdict > memory.verdict.options.index(TIGHT)
    criteria = [np.where(misses, found[memory.needed.key], 0)]
    if deployment:
        met = found[speed.meets_token_target.key] + found[deployment.ladder.meets_target.key]
        # The speed of pipelines is not validated, so one is chosen only where nothing else will do.
        criteria += [size > result[hardware.gpus], -met, verdict, pairs[:, 1] > 1, found[deployment.replicas.gpus.key]]
    return _ranked(inputs, found, memory.verdict, *criteria, size, pairs[:, 1])


def solve_serving(result: Result, serving: Serving, hardware: Hardware, deployment: Deployment) -> dict[str, float]:
    layouts, verdict = serving_layouts(result, serving, hardware, deployment), serving.memory.verdict
    sizes = layouts[serving.service.replica_gpus][layouts[verdict] <= verdict.options.index(TIGHT)]
    service, replicas = serving.service, deployment.replicas
    plain = serving_layouts(result, serving, hardware, deployment, offload=False)
    same = (plain[service.tp] == layouts[service.tp][0]) & (plain[service.pp] == layouts[service.pp][0])
    with np.errstate(all="ignore"):
        ratio = plain[replicas.gpus][0] / plain[replicas.gpus][same][0]
    fewest = float(sizes.min()) if len(sizes) else math.nan
    return {**layouts.best(), service.fewest_gpus.key: fewest, replicas.plain_layout_ratio.key: float(ratio)}
