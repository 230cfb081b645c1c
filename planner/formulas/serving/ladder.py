"""The ladder at the service's size: what each tier can deliver, and whether loading beats recomputing."""


from planner.catalog.storage import THOUSAND_IOPS
from planner.formulas.line_group import line_group
from planner.formulas.serving.cache import CacheSize
from planner.formulas.serving.holding import Held, Holding
from planner.formulas.serving.offload import CONTEXT_MEMORY, Offload
from planner.formulas.serving.replicas import Replicas
from planner.formulas.serving.service import Service
from planner.formulas.serving.speed import Prefill
from planner.formulas.serving.tiers import Tier, Tiers
from planner.sheet import (
    Check,
    Expr,
    Line,
    Scope,
    Severity,
    Source,
    Topic,
    estimate,
    known_or,
    largest,
    reported,
    smallest,
    sqrt,
    when,
)
from planner.sheet import units as u

_MOONCAKE = reported("After Qin et al., Mooncake, FAST 2025, equation 2", "2025")
_FIRST_TOKEN_RANGE = (0.5, 2)
_SCHEDULING = estimate("Half to double the estimate covers nine in ten published runs", "2026-12")


@line_group
class Rung:
    tier: Tier
    held: Line
    reach: Line
    served: Line
    rate_needed: Line
    rate_available: Line
    iops_needed: Line
    iops_available: Line | None
    load_time: Line
    first_token: Line
    break_even_context: Line
    keeps_up: Check
    pays: Check


class Ladder:
    def __init__(
        self,
        service: Service,
        cache: CacheSize,
        prefill: Prefill,
        offload: Offload,
        tiers: Tiers,
        replicas: Replicas,
        holding: Holding,
        storage_read: Line,
    ) -> None:
        s, traffic, count = service.s, service.traffic, replicas.keeping
        self._service = service
        self._traffic, self._cache, self._prefill, self._offload = traffic, cache, prefill, offload
        self.in_gpus, shares, shared = holding.in_gpus, tiers.shares(count), tiers.shared
        local = [
            self._rung(
                tier, held, tier.rate, smallest(tier.rate * count, tier.supply * shares),
                None if tier.iops is None else tier.iops * shares,
            )
            for tier, held in ((tiers.host, holding.host), (tiers.flash, holding.flash))
        ]
        whole = when(offload.shared_kind.is_(CONTEXT_MEMORY), shared.quoted_rate, storage_read) * tiers.reached
        rate = shared.s.line(
            "shared_rate", "Shared tier: rate to a replica", u.GB_PER_S, smallest(shared.link, whole),
            "Its share of the node's storage link, or all that the tier gives.",
        )
        self.rungs = (*local, self._rung(shared, holding.shared, rate, smallest(rate * count, whole), shared.iops))

        s = s.under("Load or recompute", Topic.KV_CACHE)
        self.kept = s.line(
            "kept_share", "Share of conversations kept", u.FRACTION,
            smallest(self.rungs[-1].reach / traffic.sequences, 1),
            "The rest are computed again at their next turn.",
        )
        self.hit_rate = s.line(
            "hit_rate", "Prompt text found in the cache (hit rate)", u.FRACTION, traffic.reuse * self.kept,
            "The share of input tokens that need not be computed again. To plan on a measured rate, enter it as the "
            "share of a prompt seen before.",
        )
        self.break_even_rate = s.line(
            "break_even_rate", "Break-even bandwidth", u.GB_PER_S,
            when(prefill.full > prefill.new, offload.reused / (prefill.full_work - prefill.new_work), 0),
            "Loading beats recomputing from a tier that gives a replica more than this.",
            source=_MOONCAKE,
        )
        waits = [
            when(rung.served > 0, known_or(smallest(rung.first_token, prefill.full), prefill.full), 0)
            for rung in self.rungs
        ]
        self.first_token_error = s.input(
            "first_token_error", "Real time to first token over the estimate", u.RATIO, 1,
            "It turns on how the engine's scheduler is set, so do not choose a system on it.",
            positive=True, maximum=100, between=_FIRST_TOKEN_RANGE, source=_SCHEDULING, scope=Scope.DESIGN,
        )
        self.first_token = s.line(
            "first_token_time", "Time to first token", u.MILLISECOND,
            when(self.kept < 1, prefill.full, largest(prefill.new, *waits)) * self.first_token_error,
            "How long a user waits for an answer to start, from the slowest place that a conversation is resumed from.",
        )
        target = traffic.first_token_target
        # Systems are not ranked on first tokens, so one counts as late only if the low end of the range is late too.
        self.may_meet_target = self.first_token * _FIRST_TOKEN_RANGE[0] <= target
        self.meets_target = s.check(
            "first_token_met", "The first token comes within its target", self.first_token <= target,
            "The target for the first token is {1}, and the nearest that this layout comes is {0}.",
            self.first_token, target, severity=Severity.WARNING, fix=target,
            advice="Relax the target, or use a faster tier or a faster GPU.",
        )

    def _rung(self, tier: Tier, kept: Held, rate: Line, supply: Expr, all_iops: Expr | None) -> Rung:
        """`rate` is to one replica. `supply` and `all_iops` are to the whole service."""
        s, offload, prefill, traffic = tier.s, self._offload, self._prefill, self._traffic
        served, needed = kept.served, kept.rate_needed

        def line(name: str, label: str, unit: u.Unit, formula: Expr, help: str, source: Source | None = None) -> Line:
            return s.line(f"{tier.name}_{name}", f"{tier.code}: {label}", unit, formula, help, source=source)

        available = line(
            "rate_available", "bandwidth available", u.GB_PER_S, supply, "What this tier can give to the whole service."
        )
        iops_needed = line(
            "iops_needed", "blocks a second", THOUSAND_IOPS, needed / self._cache.block,
            "Blocks are large, so bandwidth usually binds before IOPS do.",
        )
        iops = None if all_iops is None else line(
            "iops_available", "random reads available", THOUSAND_IOPS, all_iops,
            "What this tier can give to the whole service.",
        )
        load_time = line(
            "load_time", "time to bring a conversation back", u.MILLISECOND,
            tier.latency + self._service.for_one_sequence(offload.reused / rate),
            "Its reused part, at the rate of the GPUs that will hold it.",
        )
        first_token = line(
            "first_token", "time to first token", u.MILLISECOND, load_time + prefill.new,
            "Loading, then computing the new tokens.",
        )
        # Loading p tokens takes latency + p k / rate, and computing them p t + a p². They tie at this root.
        gain = s.line(
            f"{tier.name}_gain", f"{tier.code}: time gained by loading a token", u.MICROSECOND,
            prefill.per_token - self._cache.per_token / rate,
            "The time to compute a token, less the time to load it, before attention is counted.",
            signed=True,
        )
        square = prefill.attention / (traffic.prompt * traffic.prompt)
        latency = self._service.for_whole_replica(tier.latency)
        root = sqrt(gain * gain + 4 * square * latency)
        break_even = line(
            "break_even", "break-even context", u.TOKENS,
            largest(when(gain > 0, 2 * latency / (gain + root), (root - gain) / (2 * square)), 1),
            "Loading beats recomputing for a prefix longer than this.",
            _MOONCAKE,
        )
        keeps_up = s.check(
            f"{tier.name}_keeps_up", f"{tier.code} has the bandwidth", when(needed > 0, needed - available, 0) <= 0,
            f"The cache must move {{0}} through {tier.title}, which can move {{1}}.",
            needed, available, severity=Severity.WARNING, fix=offload.depth,
            advice="Use faster hardware, or stop offloading above it.",
        )
        pays = s.check(
            f"{tier.name}_pays", f"Loading from {tier.title} beats recomputing",
            when(served * traffic.reuse > 0, first_token - prefill.full, 0) <= 0,
            f"From {tier.title} the first token takes {{0}}, and recomputing takes {{1}}.",
            first_token, prefill.full, severity=Severity.WARNING, fix=offload.depth, advice="Stop offloading above it.",
        )
        return Rung(
            tier, kept.held, kept.reach, served, needed, available, iops_needed, iops, load_time, first_token,
            break_even, keeps_up, pays,
        )
