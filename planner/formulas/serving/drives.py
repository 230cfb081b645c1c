"""What the cache asks of drives: how many would keep every conversation, and whether shared storage lasts."""

from planner.catalog.storage import DRIVE_WRITES
from planner.formulas.group.flash import Flash
from planner.formulas.line_group import line_group
from planner.formulas.serving.cache import CacheSize
from planner.formulas.serving.holding import Holding
from planner.formulas.serving.offload import Offload
from planner.formulas.serving.replicas import Replicas
from planner.formulas.serving.service import Service
from planner.formulas.serving.tiers import Tiers
from planner.sheet import (
    Check,
    Line,
    Outcome,
    Scope,
    Severity,
    all_of,
    any_of,
    ceil,
    estimate,
    is_known,
    known_or,
    largest,
    when,
)
from planner.sheet import units as u


@line_group
class CacheDrives:
    by_need: dict[str, Line]
    """For the whole service."""
    needed: Line
    binding: Outcome
    enough: Check
    has_iops: Check


def cache_drives(
    service: Service,
    cache: CacheSize,
    offload: Offload,
    tiers: Tiers,
    replicas: Replicas,
    holding: Holding,
    flash: Flash,
) -> CacheDrives:
    s, in_use, fewest = tiers.flash.s.under("Flash to buy"), tiers.flash.in_use, replicas.fewest
    above = offload.together(tiers.in_gpu * fewest, tiers.host.held * tiers.shares(fewest))
    left = s.line(
        "left_for_flash", "Share of turns left for flash", u.FRACTION,
        largest(1 - above / service.traffic.sequences, 0),
        "Those that the tiers above cannot serve, with only the replicas that the work takes.",
    )
    daily = s.line(
        "flash_daily_writes", "Cache to write to flash", u.TB_PER_DAY, offload.writes,
        "For every conversation, if the peak lasted all day.",
    )
    reads = left * offload.reads
    needs = {
        "capacity": (offload.footprint / (flash.drive_capacity * tiers.flash_share), "To hold every conversation."),
        "bandwidth": (
            (reads / flash.drive_read + offload.writes / flash.drive_write) / tiers.reached,
            "To keep up with the reads and writes.",
        ),
        "endurance": (daily / (flash.drive_capacity * flash.endurance), "To stay within the rated writes a day."),
        "IOPS": ((reads + offload.writes) / cache.block / flash.drive_iops, "To move that many blocks a second."),
    }
    by_need: dict[str, Line] = {
        need: s.line(f"drives_for_{need.lower()}", f"Drives for {need}", u.RATIO, count, help)
        for need, (count, help) in needs.items()
    }
    known = {need: known_or(count, 0) for need, count in by_need.items()}
    most = largest(*known.values())
    binding = s.outcome(
        "drives_binding", "What decides the number of drives",
        {need: known[need] >= most for need in ("capacity", "bandwidth", "endurance")}, "IOPS",
        "Whichever of capacity, bandwidth, endurance and IOPS needs the most drives.",
    )
    is_wanted, nodes = when(in_use, left, 0) > 0, tiers.shares(fewest) * tiers.nodes
    needed = s.line(
        "drives_needed", "Drives needed in each node", u.COUNT, when(is_wanted, ceil(most / nodes), 0),
        "To keep every conversation on the fewest nodes. None where flash is off, or the tiers above hold them all.",
    )
    s.line(
        "flash_wear", "Wear on the drives fitted", DRIVE_WRITES,
        holding.flash.written / (flash.capacity * tiers.shares(replicas.keeping) * tiers.nodes),
        "Whole-drive writes a day. Flash admits no more than its rating allows.",
    )
    s = s.checked_while(in_use)
    enough = s.check(
        "enough_drives", "The nodes have the drives for the cache",
        any_of(needed <= flash.drives, replicas.keeping <= fewest),
        "For its {1}, flash would need {0} drives in each node to keep every conversation, and a node has {2}. So "
        "the service takes more GPUs.",
        needed, binding, flash.drives, severity=Severity.WARNING, fix=flash.extra_drives, advice="See the order list.",
    )
    has_iops = s.check(
        "flash_has_iops", "The drives have the IOPS for the cache",
        when(all_of(is_wanted, flash.drives > 0), known["IOPS"] / nodes, 0) <= flash.drives,
        "At {0} a drive, flash cannot move the cache's blocks, and so admits fewer conversations.",
        flash.drive_iops, severity=Severity.WARNING, fix=flash.drive_iops,
        advice="Pick a faster drive, or larger blocks.",
    )
    ratings = {"endurance": flash.endurance, "IOPS": flash.drive_iops, "write rate": flash.drive_write}
    s.check_each(
        "drive_limits_known", "The drives' limits are known",
        {name: is_known(line) for name, line in ratings.items()},
        "Unknown for this drive, and so no limit on what flash admits: {failing}.",
        advice="Enter them.",
    ).fix = flash.endurance
    return CacheDrives(by_need, needed, binding, enough, has_iops)


def storage_lasts(offload: Offload, tiers: Tiers, holding: Holding, capacity: Line) -> Check:
    """`capacity` is that of the fast file system, whose flash wears as a node's does."""
    s = tiers.shared.s
    rated = s.input(
        "storage_endurance", "Endurance of shared storage", DRIVE_WRITES, 1,
        "Writes of its usable capacity a day, under warranty. Take it from your quote.",
        positive=True, source=estimate("That of read-intensive drives"), scope=Scope.DESIGN,
    )
    wear = s.line(
        "storage_wear", "Wear on shared storage", DRIVE_WRITES, holding.on_storage.write / capacity,
        "From this cache, if the peak lasted all day.",
    )
    return s.checked_while(offload.uses_storage).check(
        "storage_lasts", "Shared storage can take the cache's writes", wear <= rated,
        "The cache would wear shared storage at {0}, against a rating of {1}.",
        wear, rated, severity=Severity.WARNING, fix=rated,
        advice="Keep it in the nodes, add blocks, or enter the rating of your quote.",
    )
