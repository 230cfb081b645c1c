"""Storage as building blocks of the chosen systems: the fast file system, and the tiers behind it."""

from collections.abc import Callable, Sequence

from planner.catalog.storage import StorageSystem
from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.formulas.serving.holding import StorageLoad
from planner.formulas.site.burst_buffers import BurstBuffers
from planner.formulas.site.metadata import metadata_offered
from planner.formulas.site.quoted_gear import QuotedGear
from planner.formulas.site.storage_delivered import delivered
from planner.formulas.site.storage_needs import SUPERPOD, StorageNeeds
from planner.formulas.site.storage_tiers import (
    BLOCKS,
    StorageTier,
    check_systems,
    enclave,
    slower_tiers,
    storage_tier,
)
from planner.sheet import (
    Expr,
    Fact,
    Line,
    Outcome,
    Scope,
    Section,
    Severity,
    Topic,
    ceil,
    estimate,
    floor,
    known_or,
    largest,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

_NODES_IN_A_POD = 32
_GUIDANCE = {"standard": (40, 20), "enhanced": (125, 62)}
"""GB/s of read and write for one scalable unit."""


@line_group
class SharedStorage:
    needs: StorageNeeds
    tiers: tuple[StorageTier, ...]
    binding: Outcome
    read: Line
    write: Line
    durable_write: Line
    sustained_read: Line
    client_rate: Line
    measured_size: Line
    guidance: dict[str, tuple[Line, Line]]
    metadata_offered: Line
    buffers: BurstBuffers
    quoted: tuple[QuotedGear, ...]
    """The burst buffers, and any context memory."""
    ports: Expr
    """On the storage network, beside those that carry the fast file system's rate."""
    front_end_rate: Expr
    """Of the tiers that are on the front end."""
    blocks_added_by: Callable[[StorageLoad], Expr]


def shared_storage(
    s: Section,
    picker: Picker,
    needs: StorageNeeds,
    hardware: Hardware,
    buffers: BurstBuffers,
    others: Sequence[QuotedGear],
) -> SharedStorage:
    s = s.under("Fast file system")
    system = picker.entry(
        s, "system", "Storage system", StorageSystem, "ddn-ai400x2",
        "The parallel file system for datasets, scratch and checkpoints.",
    )
    block_read = s.fact(
        "block_read", "Read rate of a storage block", u.GB_PER_S, system.fact("read_gb_s"),
        "A block is the unit in which storage is sold. This is its vendor's rating.",
    )
    block_write = s.fact(
        "block_write", "Write rate of a storage block", u.GB_PER_S, system.fact("write_gb_s"),
        "A block is the unit in which storage is sold. This is its vendor's rating.",
    )
    size = s.fact(
        "block_capacity", "Usable capacity of a storage block", u.TB, system.fact("usable_tb"),
        "What one block holds after protection, with no compression or deduplication.",
    )
    counted = s.input(
        "sizing_share", "Share of the rating that sizing counts on", u.FRACTION, 0.75,
        "For checkpoints. What is delivered may differ.",
        positive=True, maximum=1, scope=Scope.DESIGN,
    )

    def wants(capacity: Expr, read: Expr, write: Expr) -> dict[str, Expr]:
        return {
            "capacity": capacity / size,
            "read": largest(read, needs.restore_read / counted) / block_read,
            "write": largest(write, needs.burst / counted) / block_write,
        }

    def blocks_added_by(load: StorageLoad) -> Expr:
        capacity = needs.capacity - load.capacity / needs.fill_limit
        rest = wants(capacity, needs.read - load.read, needs.write - load.write)
        return largest(ceil(most), 1) - largest(*(ceil(known_or(want, 0)) for want in rest.values()), 1)

    counts = {
        name: s.line(
            f"blocks_for_{name}", f"Storage blocks for {name}", u.RATIO, want,
            "Need over what one block gives. Checkpoints get only a share of its rating.",
        )
        for name, want in wants(needs.capacity, needs.read, needs.write).items()
    }
    known = {name: known_or(count, 0) for name, count in counts.items()}
    most = largest(*known.values())
    binding = s.outcome(
        "binding", "What decides the storage blocks", {name: known[name] >= most for name in ("capacity", "read")},
        "write",
        "Whichever of capacity, read rate and write rate needs the most blocks.",
    )
    blocks = s.line(
        "blocks", "Storage blocks", BLOCKS, largest(ceil(most), 1),
        "Storage is sold in whole blocks, so the need is rounded up. Override it to try more or fewer.",
    )
    read = s.line(
        "read", "Storage read rate provided", u.GB_PER_S, blocks * block_read,
        "All the blocks together, as their vendor rates them.",
    )
    write = s.line(
        "write", "Storage write rate provided", u.GB_PER_S, blocks * block_write,
        "All the blocks together, as their vendor rates them.",
    )
    fast = storage_tier(s, "fast", "Fast file system", system, needs.capacity, blocks, size, blocks)
    for name, need, have in (
        ("capacity", needs.capacity, fast.provided),
        ("read", needs.read, read),
        ("write", needs.write, write),
    ):
        s.check(
            f"enough_{name}", f"Storage has the {name} needed", need <= have,
            f"The workloads need {{0}} of {name}, and the storage gives {{1}}.",
            need, have, severity=Severity.WARNING, fix=blocks, advice="Add blocks.",
        )
    s.line(
        "gpus_fed", "GPUs that the storage can feed", u.GPUS, floor(read / needs.gpu_read),
        "The GPUs that its read rate keeps busy, at this plan's mix of work.",
    )
    s.line(
        "vision_gpus_fed", "GPUs that the storage can feed with images", u.GPUS, floor(read / needs.vision_rate),
        "The worst case: every GPU reading as fast as one that trains on images.",
    )

    _stripes(s, needs, block_write * counted)
    got = delivered(s.under("Storage as measured", Topic.CHECKPOINTS), picker, read, write)
    _staging(s.under("Storage in each node"), needs, hardware, buffers, got.read, got.client_rate)

    s = s.under("Other storage tiers")
    regulated, slower = enclave(s, fast, size, needs), slower_tiers(s, picker, needs)
    check_systems(s, (fast, *slower))
    nas_link = s.input(
        "nas_link", "Front-end link of a NAS", u.GBIT_PER_S, 100,
        "For each block of a home and project system that is on the front end. NVIDIA asks for no less.",
        source=SUPERPOD, scope=Scope.DESIGN,
    )
    tiers, quoted = (fast, regulated, *slower), (buffers.gear, *others)
    on_front_end = [tier for tier in slower if tier.system.on_front_end]
    ports = total(tier.devices for tier in tiers if tier not in on_front_end)
    return SharedStorage(
        needs, tiers, binding, read, write, got.write, got.read, got.client_rate, got.measured_size,
        _guidance(s.under("NVIDIA's storage guidance"), hardware), metadata_offered(s, got.io500), buffers,
        quoted, ports + total(gear.units * gear.each.ports for gear in quoted),
        total(tier.devices for tier in on_front_end) * nas_link, blocks_added_by,
    )


def _stripes(s: Section, needs: StorageNeeds, block_rate: Expr) -> None:
    targets = s.input(
        "block_targets", "Storage targets in a block", u.COUNT, 8,
        "The units that a file is striped over, such as Lustre's OSTs. Take it from your quote.",
        minimum=1, maximum=1e6, source=estimate(), scope=Scope.DESIGN,
    )
    s.line(
        "stripe_count", "Stripe count for a checkpoint", u.COUNT, ceil(needs.one_save / (block_rate / targets)),
        "The targets that a save must be spread over to finish in time: by one file, or by all its shards together.",
    )


def _staging(
    s: Section, needs: StorageNeeds, hardware: Hardware, buffers: BurstBuffers, sustained: Line, client: Line
) -> None:
    nodes = largest(hardware.nodes, 1)
    to_node = smallest(client, sustained / nodes, known_or(hardware.links.storage, client), hardware.flash.write)
    to_buffer = smallest(sustained / ceil(nodes / buffers.nodes_each), buffers.write)
    s.line(
        "staging_time", "Time to stage a dataset", u.MINUTE,
        needs.staged / when(buffers.stage_datasets, to_buffer, to_node),
        "On every node at once, or with one copy in each burst buffer.",
    )


def _guidance(s: Section, hardware: Hardware) -> dict[str, tuple[Line, Line]]:
    system = hardware.system
    pod_nodes = system.nodes_per_unit * system.racks_per_pod if system.racks_per_pod else _NODES_IN_A_POD
    pod = s.fact(
        "pod_nodes", "Nodes in a scalable unit", u.NODES, Fact(pod_nodes, SUPERPOD),
        "NVIDIA's building block for clusters.",
        required=True,
    )
    pods = s.line(
        "pods", "Scalable units", u.COUNT, ceil(hardware.nodes / pod),
        "The guidance is for whole units, not for each GPU.",
    )

    def advised(level: str, way: str, gb_s: float) -> Line:
        label = f"NVIDIA {level} {way}"
        each = s.fact(
            f"{level}_pod_{way}", f"{label}, a unit", u.GB_PER_S, Fact(gb_s * u.GB_PER_S.scale, SUPERPOD),
            "NVIDIA's guidance for one scalable unit, its building block for clusters.",
        )
        return s.line(
            f"{level}_{way}", label, u.GB_PER_S, pods * each,
            "NVIDIA's guidance for a cluster of this many scalable units.",
        )

    return {
        level: (advised(level, "read", read), advised(level, "write", write))
        for level, (read, write) in _GUIDANCE.items()
    }
