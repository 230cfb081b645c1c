"""The tiers of shared storage, each in whole blocks of one system. All but the fast one are sized on capacity."""

from collections.abc import Sequence

from planner.catalog.storage import StorageSystem
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.formulas.site.storage_needs import StorageNeeds
from planner.sheet import (
    Formula,
    Line,
    Scope,
    Section,
    Severity,
    any_of,
    ceil,
    holds,
    is_known,
    known_or,
    smallest,
    when,
)
from planner.sheet import units as u

BLOCKS = u.count_of("blocks")


@line_group
class StorageTier:
    name: str
    title: str
    system: StorageSystem
    needed: Line
    blocks: Formula
    block_capacity: Line
    provided: Line
    devices: Line
    """The blocks that take rack space and power. Tape cartridges do not."""
    power: Line
    height: Line


def storage_tier(
    s: Section, name: str, title: str, system: StorageSystem, needed: Line, blocks: Formula, size: Line, devices: Line
) -> StorageTier:
    power = s.fact(
        f"{name}_block_power", f"{title}: power of a block", u.WATT, system.fact("power_w"),
        "What one storage block draws at its design load.",
    )
    height = s.fact(
        f"{name}_block_height", f"{title}: height of a block", u.RACK_UNITS, system.fact("height_u"),
        "The rack units that one block takes.",
    )
    provided = s.line(
        f"{name}_capacity", f"{title}: capacity provided", u.TB, when(blocks > 0, blocks * size, 0),
        "Usable capacity, after the space that protects the data.",
    )
    return StorageTier(name, title, system, needed, blocks, size, provided, devices, power, height)


def enclave(s: Section, fast: StorageTier, size: Line, needs: StorageNeeds) -> StorageTier:
    data = s.input(
        "enclave_data", "Regulated data", u.TB, 0, "Kept in an enclave of its own blocks of the fast system."
    )
    needed = s.line(
        "enclave_needed", "Enclave: capacity needed", u.TB, data / needs.fill_limit,
        "The regulated data, with room to stay within the fill limit.",
    )
    blocks = s.line(
        "enclave_blocks", "Enclave: blocks", BLOCKS,
        when(data > 0, known_or(ceil(needed / size), 1), 0),
        "Storage blocks that hold regulated data, and nothing else.",
    )
    provided = s.line(
        "enclave_capacity", "Enclave: capacity provided", u.TB, when(blocks > 0, blocks * size, 0),
        "Usable capacity, after the space that protects the data.",
    )
    return StorageTier(
        "enclave", "Enclave", fast.system, needed, blocks, size, provided, blocks, fast.power, fast.height
    )


def slower_tiers(s: Section, picker: Picker, needs: StorageNeeds) -> list[StorageTier]:
    home = s.input("home_quota", "Home quota of a user", u.GB, 50, "Code and settings, kept on the project system.")
    homes = s.line(
        "home", "Home directories", u.TB, needs.users * home,
        "The capacity that home directories take if every user fills the quota.",
    )
    wanted = {
        "project": (
            "Home and project",
            "lustre-hdd",
            (
                homes
                + s.input("project_data", "Project data", u.TB, 300, "Groups' lasting data and selected checkpoints.")
            )
            / needs.fill_limit,
        ),
        "object": (
            "Object store",
            "object-hdd",
            s.input("object_data", "Object data", u.TB, 0, "Source datasets and published models.") / needs.fill_limit,
        ),
        "archive": ("Archive", "lto9", s.input(
            "archive_data", "Archived data", u.TB, 0, "Data that is kept for the record, and seldom read."
        )),
    }
    tape_drives = s.input(
        "tape_drives", "Tape drives", u.COUNT, 2,
        "The drives in the tape library, however many cartridges there are.", scope=Scope.DESIGN,
    )
    tiers = []
    for name, (title, default, amount) in wanted.items():
        system = picker.entry(
            s, f"{name}_system", f"{title}: system", StorageSystem, default,
            "The storage product for this tier, which is sized on capacity alone.",
        )
        size = s.fact(
            f"{name}_block_capacity", f"{title}: capacity of a block", u.TB, system.fact("usable_tb"),
            "Usable capacity, after the space that protects the data.",
        )
        needed = s.line(
            f"{name}_needed", f"{title}: capacity needed", u.TB, amount, "Within the fill limit, except in the archive."
        )
        blocks = s.line(
            f"{name}_blocks", f"{title}: blocks", BLOCKS,
            when(needed > 0, known_or(ceil(needed / size), 1), 0),
            "Storage is sold in whole blocks, so the need is rounded up.",
        )
        powered = smallest(blocks, tape_drives) if system.software == "tape" else blocks
        devices = s.line(
            f"{name}_devices", f"{title}: devices", u.COUNT, powered, "Those that take rack space and power."
        )
        tiers.append(storage_tier(s, name, title, system, needed, blocks, size, devices))
    return tiers


def check_systems(s: Section, tiers: Sequence[StorageTier]) -> None:
    """For the tiers whose system is picked. Each is named as in `StorageSystem.tiers`."""

    def named(tier: StorageTier) -> str:
        return f"{tier.system.name} as “{tier.title}”"

    s.check_each(
        "systems_suit", "Each system can serve its tier",
        {named(tier): any_of(tier.blocks <= 0, holds(tier.name in tier.system.tiers)) for tier in tiers},
        "Not made for that use: {failing}.",
        Severity.ERROR, advice="Pick another system.",
    ).fix = s.sheet[s.key("system")]
    s.check_each(
        "capacities_known", "The capacity of each slower tier's block is known",
        {named(tier): any_of(tier.blocks <= 0, is_known(tier.block_capacity)) for tier in tiers[1:]},
        "The capacity of a block is unknown, so one is counted: {failing}.",
        advice="Enter it from your quote.",
    )
