"""What each tier below the GPU offers one replica: host memory, local flash, a shared tier."""

from planner.catalog.storage import THOUSAND_IOPS
from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.serving.admission import admission, within_rate
from planner.formulas.serving.cache import CacheSize
from planner.formulas.serving.offload import CONTEXT_MEMORY, Offload
from planner.formulas.serving.pool import CachePool
from planner.formulas.serving.service import Service
from planner.sheet import (
    Expr,
    Line,
    Outcome,
    Scope,
    Section,
    Severity,
    Topic,
    any_of,
    constant,
    estimate,
    is_known,
    known_or,
    largest,
    negate,
    smallest,
    unknown,
    when,
)
from planner.sheet import units as u

HOST_MEMORY, CXL, FABRIC = "host memory", "cxl", "fabric-attached"


@line_group
class Tier:
    name: str
    code: str
    """As it starts a label."""
    title: str
    s: Section
    in_use: Expr
    latency: Line
    iops: Expr | None


@line_group
class LocalTier(Tier):
    """Its figures are for the nodes of one replica."""

    held: Line
    limit: Outcome
    reach: Line
    """With the tiers above."""
    rate: Line
    supply: Expr
    """What those nodes can send, which is less than `rate` where a pool lets a replica draw on others."""


@line_group
class SharedTier(Tier):
    """Its figures are for the whole service, except `link`."""

    room: Line
    link: Expr
    quoted_rate: Line
    most_rate: Expr
    """What its rate and IOPS allow. Unknown for shared storage, which is sized on the need."""


class Tiers:
    def __init__(
        self,
        service: Service,
        cache: CacheSize,
        in_gpu: Line,
        offload: Offload,
        hardware: Hardware,
        pool: CachePool | None,
    ) -> None:
        """`in_gpu` are the conversations that a replica's GPU memory holds."""
        s = service.s.under("Offload", Topic.KV_CACHE)
        self._gpus, self._cache, self._offload, self._hardware = service.replica_gpus, cache, offload, hardware
        self.in_gpu, self.pool = in_gpu, pool
        self.reached = s.input(
            "transfer_efficiency", "Share of a transfer rate reached", u.FRACTION, 0.8,
            "The share of a link's or a drive's rate that cache transfers reach.",
            positive=True, maximum=1, source=estimate("About 50 of PCIe 5's 63 GB/s"),
        )
        self.nodes = s.line(
            "node_share", "Nodes in a replica", u.RATIO,
            service.replica_gpus / hardware.gpus_per_node,
            "A replica gets this share of what a node's GPUs have in common.",
        )
        self.host = self._host(s.under("Cache in host memory (G2)"))
        self.flash = self._flash(s.under("Cache on local flash (G3)"))
        self.shared = self._shared(s.under("Cache on a shared tier (G4)"))
        self.over_network = None if pool is None else s.under("Pooled cache").line(
            "pool_reach", "Conversations that a replica can draw on", u.RATIO,
            offload.together(in_gpu, known_or(within_rate(offload, self.host.rate, in_gpu), service.traffic.sequences)),
            "However many the pool holds, their traffic must pass through the replica's own ports.",
        )

    def shares(self, replicas: Expr) -> Expr:
        """The nodes that hold the cache of so many replicas, counted in the nodes of one."""
        return replicas if self.pool is None else largest(self.pool.shares, replicas)

    def _through_network(self, rate: Expr) -> Expr:
        return rate if self.pool is None else smallest(rate, self.pool.network)

    def _reach(self, s: Section, name: str, code: str, above: Line, held: Line) -> Line:
        return s.line(
            f"held_to_{name}", f"{code}: held for a replica, with tiers above", u.RATIO,
            when(self._offload.reaches(name), self._offload.together(above, held), above),
            "The conversations in this tier and the faster ones, of those that are in use.",
        )

    def _host(self, s: Section) -> LocalTier:
        host, attached, offload = self._hardware.host, self._hardware.fabric_memory, self._offload
        self.medium = medium = s.choice(
            "host_medium", "Kind of host memory for the cache", (HOST_MEMORY, CXL, FABRIC), HOST_MEMORY,
            "The CPUs' own memory, or the CXL or fabric-attached memory entered with the design.",
            scope=Scope.DESIGN,
        )
        share = s.input(
            "host_share", "Share of host memory for the cache", u.FRACTION, 0.75,
            "The rest is for the system and the engine.",
            maximum=1,
        )
        on_fabric = constant(0, u.GB) if attached is None else when(is_known(attached.rate), attached.memory, 0)
        fabric_rate = unknown(u.GB_PER_S) if attached is None else attached.rate

        def by_medium(own: Expr, cxl: Expr, fabric: Expr) -> Expr:
            return when(medium.is_(HOST_MEMORY), own, when(medium.is_(CXL), cxl, fabric))

        room = s.line(
            "host_capacity", "Host memory: room for each replica", u.RATIO,
            by_medium(known_or(host.memory, 0) * share, host.cxl_memory, on_fabric) * self.nodes
            / self._cache.conversation,
            "The conversations that fit, each stored once, however many GPUs hold a copy.",
        )
        in_use = offload.reaches("host")
        self.medium_fitted = s.checked_while(in_use).check(
            "host_medium_fitted", "The nodes have the memory chosen for the cache",
            any_of(medium.is_(HOST_MEMORY), room > 0),
            "The cache is set to use {0}, and the design has no such memory to use.",
            medium, severity=Severity.WARNING, fix=medium, advice="Enter it with the hardware.",
        )
        rate = s.line(
            "host_rate", "Host memory: rate to a replica", u.GB_PER_S,
            self._through_network(by_medium(host.rate, host.cxl_rate, fabric_rate) * self._gpus) * self.reached,
            "With shared links and memory channels counted as shared.",
        )
        # A lending node has no replica whose GPUs would spare it some reads.
        above = self.in_gpu if self.pool is None else 0
        admitted = admission(s, "host", "Host memory", room, {"bandwidth": within_rate(offload, rate, above)})
        reach = self._reach(s, "host", "Host memory", self.in_gpu, admitted.held)
        latency = _latency(s, "host", "Host memory", 0.01, "Microseconds over PCIe")
        return LocalTier(
            "host", "Host memory", "host memory", s, in_use, latency, None, admitted.held, admitted.limit, reach, rate,
            rate,
        )

    def _flash(self, s: Section) -> LocalTier:
        flash, host, offload = self._hardware.flash, self._hardware.host, self._offload
        direct = s.switch(
            "gpudirect", "GPUDirect Storage", True,
            "Without it, each block is written to host memory and read out again.",
            scope=Scope.DESIGN,
        )
        self.flash_share = s.input(
            "flash_share", "Share of local flash for the cache", u.FRACTION, 0.8,
            "The rest is for models and spare area.",
            positive=True, maximum=1,
        )
        own = flash.read * self.nodes
        drives = own if self.pool is None else own * largest(self.pool.shares, 1)
        bounced = smallest(host.rate * self._gpus, host.bandwidth * self.nodes / 2)
        path = known_or(when(direct.yes, host.link * self._gpus, bounced), drives)
        room = s.line(
            "flash_capacity", "Local flash: room for each replica", u.RATIO,
            flash.capacity * self.flash_share * self.nodes / self._cache.conversation,
            "The conversations that fit in its share of the node's drives.",
        )
        rate = s.line(
            "flash_rate", "Local flash: rate to a replica", u.GB_PER_S,
            self._through_network(smallest(drives, path)) * self.reached,
            "The drives, or the path to the GPUs if that is slower.",
        )
        above = self.host.reach if self.pool is None else self.host.held
        supply, iops = own * self.reached, flash.drives * flash.drive_iops * self.nodes
        by_drives = within_rate(offload, supply, above, known_or(flash.drive_read / flash.drive_write, 1))
        limits = {
            "endurance": flash.capacity * flash.endurance * self.nodes / offload.write_each,
            "bandwidth": smallest(by_drives, within_rate(offload, rate, above)),
            "IOPS": within_rate(offload, iops * self._cache.block, above),
        }
        admitted = admission(s, "flash", "Local flash", room, limits)
        reach = self._reach(s, "flash", "Local flash", self.host.reach, admitted.held)
        latency = _latency(s, "flash", "Local flash", 0.1, "40 to 100 µs for NVMe")
        return LocalTier(
            "flash", "Local flash", "local flash", s, offload.reaches("flash"), latency, iops, admitted.held,
            admitted.limit,
            reach, rate, supply,
        )

    def _shared(self, s: Section) -> SharedTier:
        offload, links = self._offload, self._hardware.links
        own = offload.shared_kind.is_(CONTEXT_MEMORY)
        figures = "No figures are published for such tiers: take them from your quote."
        capacity = s.input(
            "context_memory_capacity", "Context memory: capacity", u.TB, None, figures, scope=Scope.DESIGN
        )
        own_rate = s.input(
            "context_memory_rate", "Context memory: read rate", u.GB_PER_S, None, figures, scope=Scope.DESIGN
        )
        iops = s.input(
            "shared_iops", "Random reads of the shared tier", THOUSAND_IOPS, None, figures, scope=Scope.DESIGN
        )
        self.quote_entered = s.check(
            "context_memory_known", "The context-memory tier's figures are entered",
            any_of(negate(offload.uses_context_memory), is_known(capacity * own_rate)),
            "The context-memory tier's capacity or read rate is unknown.", advice="Enter both.",
            severity=Severity.WARNING, fix=capacity,
        )
        room = s.line(
            "shared_capacity", "Shared tier: room for conversations", u.RATIO,
            when(own, known_or(capacity, 0), offload.storage_capacity) / self._cache.conversation,
            "Shared storage is sized to hold them all, when it is in use.",
        )
        by_iops, by_rate = iops * self._cache.block, when(own, own_rate * self.reached, unknown(u.GB_PER_S))
        most_rate = smallest(known_or(by_iops, by_rate), known_or(by_rate, by_iops))
        latency = _latency(s, "shared", "Shared tier", 1, "0.1 to 1 ms over RDMA; tens of ms from an object store")
        return SharedTier(
            "shared", "Shared tier", "the shared tier", s, offload.reaches("shared"), latency, iops, room,
            links.storage * self.nodes * self.reached, own_rate, most_rate,
        )


def _latency(s: Section, name: str, code: str, milliseconds: float, basis: str) -> Line:
    return s.input(
        f"{name}_latency", f"{code}: latency", u.MILLISECOND, milliseconds,
        "The wait before the first byte arrives.",
        positive=True, source=estimate(basis), scope=Scope.DESIGN,
    )
