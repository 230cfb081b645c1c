"""How many replicas a service needs, sized on memory, decode and prefill together."""

from collections.abc import Callable

from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.serving.admission import within_rate
from planner.formulas.serving.memory import ServingMemory
from planner.formulas.serving.offload import Offload
from planner.formulas.serving.pool import CachePool
from planner.formulas.serving.service import Service
from planner.formulas.serving.speed import ServingSpeed
from planner.formulas.serving.tiers import Tiers
from planner.sheet import (
    Check,
    Expr,
    Input,
    Line,
    Outcome,
    Severity,
    Topic,
    all_of,
    ceil,
    known_or,
    largest,
    negate,
    smallest,
    when,
)
from planner.sheet import units as u
from planner.sheet.expressions import Operand

_REPLICAS = u.count_of("replicas")


@line_group
class Replicas:
    for_memory: Line
    for_decode: Line
    for_prefill: Line
    fewest: Line
    recomputes: Expr
    count: Line
    decode_pool: Line
    keeping: Expr
    """Those whose caches spare a prefill: all but a separate decode pool."""
    gpus: Line
    nodes: Line
    nodes_without_offload: Line
    binding: Outcome
    plain_layout_ratio: Input
    enough_nodes: Check
    within_group: Check


def service_replicas(
    service: Service, memory: ServingMemory, speed: ServingSpeed, offload: Offload, tiers: Tiers, hardware: Hardware
) -> Replicas:
    s, traffic = service.s.under("Size of the service", Topic.KV_CACHE), service.traffic
    load = s.input(
        "target_load", "Load on each copy of the model at the peak", u.FRACTION, 0.7,
        "How busy a replica, one copy of the model, may be at the busiest time. Headroom keeps queues short.",
        positive=True, maximum=1,
    )

    def busy(name: str, label: str, time: Expr, help: str) -> Line:
        return s.line(f"{name}_replicas", label, u.RATIO, traffic.requests * time / load, help)

    decoding = busy(
        "decode", "Replicas for writing answers (decode)", speed.decode_time,
        "The copies of the model that it takes to write the answers within the target for each token.",
    )
    decode_pool = s.line(
        "decode_pool", "Replicas that only write answers", _REPLICAS,
        when(service.disaggregated.yes, largest(ceil(decoding), 1), 0),
        "With separate pools, the others only read prompts and keep the cache. Both pools have the same layout.",
    )
    decode = when(service.disaggregated.yes, 0, decoding)
    prefill = busy(
        "prefill", "Replicas for reading prompts (prefill)", speed.prefill.new_work / speed.prefills_at_once,
        "The copies of the model that it takes to compute the new tokens of each prompt.",
    )
    recompute = busy(
        "recompute", "Replicas for reading prompts with no cache", speed.prefill.full_work / speed.prefills_at_once,
        "The copies of the model that it would take to compute every prompt whole.",
    )
    wanted = traffic.sequences
    hold = s.line(
        "memory_replicas", "Replicas for memory", u.RATIO, _to_hold(wanted, offload, tiers),
        "Keeping every open conversation in the tiers in use, within what each admits.",
    )
    hold_in_gpus = s.line(
        "gpu_memory_replicas", "Replicas for memory, without offload", u.RATIO, wanted / memory.sequences,
        "Keeping every open conversation in GPU memory.",
    )

    def mixed(per_replica: Operand, elsewhere: Operand = 0) -> Expr:
        """The replicas that do the work when each keeps so many conversations, and the rest are recomputed."""
        spared = (recompute - prefill) / wanted
        return (decode + recompute - spared * elsewhere) / (1 + spared * per_replica)

    def short_of_room(for_mixed: Expr) -> Expr:
        # Where a recomputed turn misses the target, it is not planned for unless even recomputing all takes fewer.
        return when(speed.prefill.full <= traffic.first_token_target, for_mixed, decode + recompute)

    partly = s.line(
        "partial_replicas", "Replicas if some turns are recomputed", u.RATIO,
        short_of_room(largest(_to_keep_part(mixed, offload, tiers), decode + prefill)),
        "For the work, with what the tiers do not admit recomputed. If a recomputed turn misses the first-token "
        "target, the cache gets no credit.",
    )

    def needed(for_memory: Line, for_part: Expr) -> Expr:
        # Decode and prefill share the GPUs, so they add.
        return largest(ceil(largest(smallest(for_memory, for_part), decode + prefill)), 1)

    fewest = s.line(
        "fewest_replicas", "Replicas for the work alone", _REPLICAS, largest(ceil(decode + prefill), 1),
        "No cache can bring the service below this, with any replicas that only write answers.",
    )
    count = s.line(
        "replicas", "Copies of the model (replicas)", _REPLICAS, needed(hold, partly) + decode_pool,
        "Enough to do the work and hold every conversation, or to recompute those not held if that takes fewer.",
    )
    without = s.line(
        "replicas_without_offload", "Replicas without offload", _REPLICAS,
        needed(hold_in_gpus, short_of_room(mixed(memory.sequences))) + decode_pool,
        "The copies of the model needed with the cache in GPU memory alone.",
    )
    recomputing = hold > largest(partly, decode + prefill)
    cases = {
        "memory": all_of(hold > decode + prefill, negate(recomputing)),
        "decode": decoding >= when(recomputing, recompute, prefill),
    }
    binding = s.outcome(
        "binding", "What decides the service's size", cases, "prefill",
        "Memory for conversations, or the larger kind of work: reading prompts (prefill) or writing answers (decode).",
    )
    gpus = s.line(
        "gpus", "GPUs of the service", u.GPUS, count * service.replica_gpus,
        "The service holds these GPUs all year, busy or not.",
    )
    nodes = s.line(
        "nodes", "Nodes of the service", u.NODES, ceil(gpus / hardware.gpus_per_node),
        "The nodes that the service's GPUs take, with the offload chosen.",
    )
    own_layout = s.found(
        "plain_layout_ratio", "Best layout without offload, over this one", u.FRACTION,
        "Its GPUs over those that this layout would take. Larger replicas hold more in GPU memory.",
    )
    plain_nodes = s.line(
        "nodes_without_offload", "Nodes without offload", u.NODES,
        ceil(without * service.replica_gpus * known_or(own_layout, 1) / hardware.gpus_per_node),
        "With the cache in GPU memory alone.",
    )
    s = s.checked_while(hardware.nodes > 0)
    enough = s.check(
        "within_design", "Its group of nodes has the service's GPUs",
        known_or(gpus, service.replica_gpus) <= hardware.gpus,
        "The service needs {0} and the nodes that it runs on have {1}.",
        gpus, hardware.gpus, severity=Severity.WARNING, fix=hardware.nodes, advice="Add nodes, or use smaller formats.",
    )
    within_group = s.check(
        "replica_within_design", "Its group of nodes has one replica's GPUs", service.replica_gpus <= hardware.gpus,
        "One copy of the model needs {0} and the nodes that it runs on have {1}.",
        service.replica_gpus, hardware.gpus, fix=hardware.nodes, advice="Add nodes, or use a smaller format.",
    )
    return Replicas(
        hold, decoding, prefill, fewest, recomputing, count, decode_pool, largest(count - decode_pool, 1), gpus, nodes,
        plain_nodes, binding, own_layout, enough, within_group,
    )


def _pooled(offload: Offload, tiers: Tiers, pool: CachePool) -> Expr:
    host, flash = (when(tier.in_use, tier.held, 0) for tier in (tiers.host, tiers.flash))
    return offload.together(host, flash) * pool.shares


def _to_keep_part(mixed: Callable[[Operand, Operand], Expr], offload: Offload, tiers: Tiers) -> Expr:
    """The fewest replicas of those that lean on their own nodes, on the pool, or on the shared tier.

    Each limit of a tier bounds the conversations kept by so many for each replica and so many elsewhere.
    """
    shared, read, write = tiers.shared, offload.read_each, offload.write_each

    def within(*bounds: tuple[Operand, Operand]) -> Expr:
        return largest(*(known_or(mixed(*bound), 0) for bound in bounds))

    local: Expr = tiers.flash.reach
    in_nodes = mixed(local, 0)
    if tiers.pool is not None and tiers.over_network is not None:
        local, pooled = smallest(local, tiers.over_network), _pooled(offload, tiers, tiers.pool)
        in_pool = within((when(offload.is_exclusive, tiers.in_gpu, 0), pooled), (tiers.over_network, 0))
        in_nodes = smallest(mixed(local, 0), in_pool)
    added = when(offload.is_exclusive, local, 0)
    in_shared = within(
        (added, shared.room),
        (when(offload.is_exclusive, local, local * read / (read + write)), shared.most_rate / (read + write)),
        (added, shared.most_rate / write),
        (offload.together(local, within_rate(offload, shared.link, local)), 0),
    )
    return when(shared.in_use, smallest(in_nodes, in_shared), in_nodes)


def _to_hold(wanted: Line, offload: Offload, tiers: Tiers) -> Expr:
    shared, local = tiers.shared, tiers.flash.reach
    own = smallest(shared.room, known_or(shared.most_rate / (offload.read_each + offload.write_each), shared.room))
    # With copies, the tier adds nothing unless it can hold and write them all. Its spare rate then serves the reads.
    rate_left = shared.most_rate - offload.writes
    spare = known_or(when(rate_left < 0, 0, rate_left / offload.read_each), wanted)
    with_copies = when(shared.room >= wanted, smallest(spare, wanted), 0)
    beyond = shared.s.line(
        "shared_relief", "Conversations that the shared tier takes off the nodes", u.RATIO,
        when(offload.is_exclusive, own, with_copies),
        "Within its capacity, rate and IOPS.",
    )
    by_link = known_or(wanted / offload.together(local, within_rate(offload, shared.link, local)), 0)
    alone, helped = (_to_hold_in_nodes(count, offload, tiers) for count in (wanted, largest(wanted - beyond, 0)))
    return when(shared.in_use, smallest(alone, largest(helped, by_link)), alone)


def _to_hold_in_nodes(wanted: Expr, offload: Offload, tiers: Tiers) -> Expr:
    in_own = wanted / tiers.flash.reach
    if tiers.pool is None or tiers.over_network is None:
        return in_own
    pooled = _pooled(offload, tiers, tiers.pool)
    left = when(offload.is_exclusive, largest(wanted - pooled, 0), when(pooled >= wanted, 0, wanted))
    return largest(smallest(in_own, left / tiers.in_gpu), wanted / tiers.over_network)
