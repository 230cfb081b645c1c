"""What the workloads ask of shared storage: rates, capacity and files."""

from collections.abc import Sequence

from planner.formulas.checkpoints.contents import Contents
from planner.formulas.checkpoints.method import SaveMethod
from planner.formulas.demand.pools import Pool
from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.serving.holding import StorageLoad
from planner.formulas.site.burst_buffers import BurstBuffers
from planner.formulas.site.in_service import Readers
from planner.formulas.site.metadata import dataset_files
from planner.sheet import (
    Expr,
    Input,
    Line,
    Section,
    Severity,
    constant,
    estimate,
    known_or,
    largest,
    published,
    reported,
    smallest,
    total,
    when,
)
from planner.sheet import units as u

SUPERPOD = published("NVIDIA DGX SuperPOD reference architectures", "2025")
_BYTE = constant(1, u.BYTE)


@line_group
class StorageNeeds:
    users: Line
    fill_limit: Line
    read: Line
    write: Line
    capacity: Line
    burst: Line
    restore_read: Line
    stall_allowed: Input
    gpu_read: Line
    vision_rate: Line
    staged: Line
    save_time: Line
    one_save: Expr
    """The rate at which one job writes."""
    metadata: Line


def storage_needs(
    s: Section,
    readers: Readers,
    hardware: Hardware,
    buffers: BurstBuffers,
    checkpoints: Sequence[Contents],
    methods: Sequence[SaveMethod],
    caches: Sequence[StorageLoad],
    pools: Sequence[Pool],
) -> StorageNeeds:
    """What one node needs is reckoned on `hardware`."""
    s, gpus = s.under("Storage rates"), readers.gpus
    datasets = s.under("Storage capacity").input(
        "datasets", "Active datasets", u.TB, 200, "The data in use for training, which is kept on the fast file system."
    )
    vision = s.input(
        "vision_rate", "Read rate of a GPU working on images", u.GB_PER_S, 4,
        "The worst case that NVIDIA plans for; MLPerf's 3D U-Net needs 3.2 on H100.",
        source=reported("NVIDIA DGX SuperPOD storage guidance", "2025"),
    )
    text = s.input(
        "text_rate", "Read rate of a GPU working on text", u.GB_PER_S, 0.06,
        "Text is small beside the arithmetic on it.",
        source=estimate(),
    )
    share = s.input(
        "vision_share", "Share of other GPUs working on images", u.FRACTION, 0.25,
        "Of the GPUs that no pool of the plan accounts for.",
        maximum=1,
    )
    s.line(
        "worst_case_read", "Worst-case read rate", u.GB_PER_S, gpus * vision, "Every GPU reading at the vision rate."
    )
    others = largest(gpus - total(pool.peak_gpus for pool in pools), 0)
    wanted = s.line(
        "dataset_read", "Read rate for datasets", u.GB_PER_S,
        total([*(pool.read for pool in pools), others * (share * vision + (1 - share) * text)]),
        "Each pool at its own rate, and the other GPUs at the mix above.",
    )
    hits = _cache_hits(s, readers, buffers, datasets, wanted)
    gpu_read = s.line(
        "gpu_read", "Read from storage by each GPU", u.GB_PER_S, wanted * (1 - hits) / largest(gpus, 1),
        "The mean, after local caching.",
    )
    planning_read = s.line(
        "planning_read", "Read rate to plan for", u.GB_PER_S,
        total([gpu_read * gpus, *(cache.read for cache in caches)]),
        "Datasets, and any KV cache on shared storage.",
    )
    checkpoint = s.line(
        "largest_checkpoint", "Largest checkpoint", u.GB,
        largest(0, *(contents.size for contents in checkpoints)),
        "The largest save of any training job in the plan.",
    )
    at_once = s.input(
        "jobs_saving", "Jobs saving at once", u.COUNT, 1,
        "The training jobs whose checkpoints may be written at the same moment.", maximum=1e6,
    )
    stall = s.input(
        "stall_allowed", "Pause allowed for a save", u.SECOND, 60,
        "Storage is sized to take a checkpoint in this time, unless it is written in the background.",
        positive=True,
    )
    restore = s.input(
        "restore_allowed", "Time allowed to read a checkpoint back", u.SECOND, 60,
        "Storage is sized to restore a job in this time after a failure.", positive=True,
    )
    save_time = _save_time(s, methods, stall)
    burst = s.line(
        "checkpoint_write", "Write rate for checkpoints", u.GB_PER_S, checkpoint * at_once / save_time,
        "The burst of writing while jobs save their checkpoints.",
    )
    ratio = s.input(
        "write_to_read", "Write rate, as a share of the read rate", u.FRACTION, 0.5,
        "The least that NVIDIA advises for large models.",
        maximum=10, source=SUPERPOD,
    )
    write = s.line(
        "planning_write", "Write rate to plan for", u.GB_PER_S,
        total([largest(burst, gpu_read * gpus * ratio), *(cache.write for cache in caches)]),
        "The larger of the checkpoints' burst and the set share of the reads, plus any KV cache.",
    )
    restore_read = s.line(
        "restore_read", "Read rate to restore a checkpoint", u.GB_PER_S, checkpoint / restore,
        "Reading the largest checkpoint back.",
    )
    read = s.line(
        "read_needed", "Storage read rate needed", u.GB_PER_S, largest(planning_read, restore_read),
        "The larger of the rate to plan for and the rate to restore a checkpoint.",
    )

    s = s.under("Storage capacity")
    users = s.input(
        "users", "Users with accounts", u.COUNT, 100,
        "The people who have home directories and scratch space.", maximum=1e7,
    )
    growth = s.input(
        "scratch_writes", "Scratch kept by a user each day", u.TB_PER_DAY, 0.04,
        "New data that stays until it is purged.",
    )
    purge = s.input("purge_period", "Scratch purge period", u.DAY, 50, "Files untouched for this long are deleted.")
    fill = s.input(
        "fill_limit", "Fill limit of a file system", u.FRACTION, 0.8,
        "File systems slow down when they are fuller than this.",
        positive=True, maximum=1,
    )
    scratch = s.line("scratch", "Scratch capacity", u.TB, users * growth * purge, "What builds up between purges.")
    kept = s.line(
        "kept_checkpoints", "Capacity for kept checkpoints", u.TB,
        total(contents.kept for contents in checkpoints),
        "The checkpoints that all training jobs keep on storage.",
    )
    stored = total([datasets, scratch, kept, *(cache.capacity for cache in caches)])
    capacity = s.line(
        "capacity_needed", "Usable capacity needed", u.TB, stored / fill,
        "Datasets, scratch, checkpoints and any KV cache, within the fill limit.",
    )
    metadata = dataset_files(s, users, datasets, gpu_read * gpus)
    staged = _node_needs(s.under("Storage in each node"), hardware, buffers, checkpoint, vision)
    return StorageNeeds(
        users, fill, read, write, capacity, burst, restore_read, stall, gpu_read, vision, staged, save_time,
        checkpoint / save_time, metadata,
    )


def _cache_hits(s: Section, readers: Readers, buffers: BurstBuffers, datasets: Line, wanted: Line) -> Line:
    hoped = s.input(
        "cache_hit_rate", "Reads served by local flash", u.FRACTION, 0,
        "Datasets cached or staged on the nodes' drives, or on burst buffers, are read from storage only once.",
        maximum=1,
    )
    count, on_buffers = buffers.gear.units, buffers.stage_datasets
    room = s.line(
        "cache_room", "Room to cache datasets", u.TB, when(on_buffers, count * buffers.capacity, readers.flash),
        "The flash of all GPU nodes, or of all burst buffers.",
    )
    served = when(on_buffers, when(wanted > 0, known_or(count * buffers.read, 0) / wanted, 1), 1)
    hits = s.line(
        "cache_hits", "Reads that the cache can serve", u.FRACTION,
        smallest(hoped, when(datasets > room, room / datasets, 1), served),
        "No more than the share of the active datasets that it holds, or than burst buffers can read.",
    )
    s.checked_while(readers.gpus > 0).check(
        "cache_holds", "The dataset cache gives its hit rate", hits >= hoped,
        "A cache of {0} for {1} of datasets serves {2} of the reads, not {3}, and storage is sized on that.",
        room, datasets, hits, hoped, severity=Severity.WARNING, fix=hoped, advice="Add drives, or lower the hit rate.",
    )
    return hits


def _save_time(s: Section, methods: Sequence[SaveMethod], stall: Line) -> Line:
    sizes = [largest(method.size, _BYTE) for method in methods]
    times = [each.time_to_write(stall) * (largest(*sizes) / size) for each, size in zip(methods, sizes, strict=True)]
    return s.line(
        "save_time", "Time to write the largest checkpoint", u.SECOND, smallest(*times) if times else stall,
        "At the rate of the most pressing job. A blocking save has the stall allowed, and one in the background "
        "has its interval.",
    )


def _node_needs(s: Section, hardware: Hardware, buffers: BurstBuffers, checkpoint: Line, vision: Line) -> Line:
    """Returns the data staged on a node."""
    s = s.checked_while(hardware.nodes > 0)
    staged = s.input("staged_data", "Dataset staged on a node", u.TB, 10, "Copied to local flash before a job starts.")
    flash = s.line(
        "node_flash_needed", "Flash needed in a node", u.TB,
        when(buffers.stage_datasets, 0, staged) + 2 * checkpoint / largest(hardware.nodes, 1),
        "The staged data, unless burst buffers take it, and its part of two checkpoints.",
    )
    floor_rate = s.input(
        "least_node_link", "Least storage link of a node", u.GB_PER_S, 40,
        "The slowest link to storage that a node should have. The default is NVIDIA's for DGX B200.",
        source=SUPERPOD,
    )
    link = s.line(
        "node_link_needed", "Storage link needed by a node", u.GB_PER_S,
        largest(hardware.gpus_per_node * vision, floor_rate),
        "What a node reads if all its GPUs work on images, the worst case.",
    )
    s.check(
        "node_flash_enough", "Each node has the flash", flash <= hardware.flash.capacity,
        "Staging and checkpoints need {0} in a node that has {1}.",
        flash, hardware.flash.capacity, severity=Severity.NOTE, fix=staged, advice="Add drives, or stage less.",
    )
    s.check(
        "node_link_enough", "Each node has the storage link", link <= hardware.links.storage,
        "A node should have {0} to storage, and has {1}.",
        link, hardware.links.storage, severity=Severity.WARNING, fix=hardware.links.storage_ports,
        advice="Add storage ports.",
    )
    return staged
