"""One serving GPU's memory: weights, the engine's overhead, and the pool that is left for the cache."""


from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.model import DOES_NOT_FIT, fit_verdict
from planner.formulas.serving.cache import CacheSize
from planner.formulas.serving.service import CONVERSATIONS, Service
from planner.formulas.serving.weights import Weights
from planner.sheet import (
    Line,
    Outcome,
    Scope,
    Severity,
    any_of,
    estimate,
    floor,
    known_or,
    largest,
    negate,
    smallest,
    when,
)
from planner.sheet import units as u


@line_group
class ServingMemory:
    budget: Line
    resident: Line
    spilled_share: Line
    overhead: Line
    pool: Line
    needed: Line
    sequences: Line
    use: Line
    verdict: Outcome


def serving_memory(service: Service, weights: Weights, cache: CacheSize, hardware: Hardware) -> ServingMemory:
    s, software, engine = service.s.under("Memory on a GPU"), service.s.under("Software"), service.engine
    fraction = software.input(
        "memory_fraction", "GPU memory given to the serving engine", u.FRACTION, 0.9,
        "The share of each GPU's memory that the serving software may use.",
        positive=True, maximum=1,
    )
    fixed = software.fact(
        "fixed_overhead", "Engine's fixed overhead", u.GIB, engine.fact("fixed_overhead_gib"),
        "The memory that the serving software takes whatever the model.",
    )
    parallel = software.fact(
        "parallel_overhead", "Overhead of tensor parallelism", u.GIB, engine.fact("parallel_overhead_gib"),
        "The buffers through which GPUs that split a layer exchange their results.",
    )
    sampler = software.fact(
        "sampler_bytes", "Sampler's memory for a vocabulary entry", u.BYTE, engine.fact("sampler_bytes"),
        "Logits for the largest batch.",
    )
    doubt = software.input(
        "overhead_doubt", "Uncertainty of the engine's overhead", u.GIB, 2,
        "It varies with the engine's version and settings.",
        source=estimate(),
    )
    spilled_share = s.under("Parallel layout").input(
        "spilled_weights", "Weights in coherent memory", u.FRACTION, 0,
        "The share kept in the slower tier behind NVLink-C2C or CXL.",
        maximum=1, scope=Scope.DESIGN,
    )

    budget = s.line(
        "memory_budget", "Memory for the serving engine", u.GB, fraction * hardware.gpu.memory,
        "What the serving software may use on each GPU.",
    )
    spilled = s.line(
        "spilled", "Weights off the GPU", u.GB,
        weights.per_gpu * spilled_share,
        "Read over the host link at every step.",
    )
    resident = s.line(
        "resident_weights", "Weights on the GPU", u.GB, weights.per_gpu - spilled,
        "The part of the model that is kept in one GPU's own memory.",
    )
    overhead = s.line(
        "overhead", "Serving engine's overhead", u.GB,
        fixed + sampler * service.model.vocabulary + when(service.tp > 1, parallel, 0),
        "The memory that the software takes for itself. Override it with the figure from your engine's log.",
    )
    pool = s.line(
        "kv_pool", "GPU memory left for the cache", u.GB, largest(budget - resident - overhead, 0),
        "What is left on one GPU after the weights and the engine's overhead.",
    )
    admitted = cache.on_gpu if cache.prefill_extra is None else cache.on_gpu + cache.prefill_extra
    tokens_per_byte = service.for_one_sequence(service.traffic.context / admitted)
    capacity = s.line(
        "kv_capacity", "Tokens that a replica holds", u.TOKENS, pool * tokens_per_byte,
        "In conversations of this context, each at its largest, as vLLM counts them.",
    )
    low = s.line(
        "kv_capacity_low", "Tokens held, at the least", u.TOKENS,
        largest(pool - doubt, 0) * tokens_per_byte,
        "What a replica holds if the serving engine's overhead is at the top of its range.",
    )
    high = s.line(
        "kv_capacity_high", "Tokens held, at the most", u.TOKENS,
        (pool + smallest(doubt, overhead)) * tokens_per_byte,
        "What a replica holds if the serving engine's overhead is at the bottom of its range.",
    )
    held = service.for_whole_replica(capacity / service.traffic.context)
    if cache.prefill_extra is not None:
        held = largest((held * admitted - cache.prefill_extra) / cache.on_gpu, 0)
    sequences = s.line(
        "replica_sequences", "Conversations that a replica holds", CONVERSATIONS,
        service.for_one_sequence(floor(held)),
        "What one copy of the model holds in GPU memory. Window layers hold a chunk of a new prompt for only one "
        "conversation at a time.",
    )
    needed = s.line(
        "memory_needed", "Memory needed on a GPU", u.GB,
        resident + overhead + admitted,
        "Weights, overhead and one conversation.",
    )
    use = s.line(
        "memory_use", "Share of the engine's memory", u.FRACTION, needed / budget,
        "The memory needed for the model and one conversation, over what the serving software may use.",
    )
    verdict = fit_verdict(s, use)
    coherent = hardware.host.coherent_memory
    s.check(
        "fits", "The model and one conversation fit", negate(verdict.is_(DOES_NOT_FIT)),
        "Needs {0} on a GPU, and the serving software may use {1}.",
        needed, budget, fix=service.tp, advice="Set the layout to auto, or use smaller formats or a shorter context.",
    )
    s.check(
        "capacity_sure", "The room for the cache is large beside its uncertainty",
        any_of(pool <= 0, pool >= 10 * doubt),
        "Little memory is left for the cache, so the engine's overhead matters: a copy of the model holds between "
        "{0} and {1}.",
        low, high, severity=Severity.NOTE, fix=overhead,
    )
    s.check(
        "spill_fits", "Coherent memory holds the spilled weights", spilled <= known_or(coherent, 0),
        "{0} a GPU is to be kept in coherent memory, and this system has {1}.",
        spilled, coherent, fix=spilled_share, advice="Add CXL memory, or spill less.",
    )
    return ServingMemory(budget, resident, spilled_share, overhead, pool, needed, sequences, use, verdict)
