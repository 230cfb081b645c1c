"""A node's local flash: its drives, the bays that they take, and those that must be bought."""

from planner.catalog.compute import System
from planner.catalog.storage import DRIVE_WRITES, THOUSAND_IOPS, Drive
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.sheet import (
    Check,
    Expr,
    Input,
    Line,
    Scope,
    Section,
    Severity,
    Topic,
    ceil,
    estimate,
    is_known,
    known_or,
    when,
)
from planner.sheet import units as u

DRIVE_SETTING = "drive"
STOCK_DRIVE = "pm9a3"
USUAL_TB_PER_GPU = 1.92
_KNOWN = "The node's own flash is known"


@line_group
class Flash:
    drive: Drive
    extra_drives: Input
    stand_ins: Line
    chosen: Line
    bought: Line
    drives: Line
    drive_capacity: Line
    drive_read: Line
    drive_write: Line
    drive_iops: Line
    drive_power: Line
    endurance: Line
    capacity: Line
    read: Line
    write: Line
    included: Line
    bays: Line
    fits: Check
    is_known: Check


def node_flash(s: Section, system: System, picker: Picker, has_nodes: Expr, gpus_per_node: Line) -> Flash:
    drive = picker.entry(
        s, DRIVE_SETTING, "Local drive", Drive, STOCK_DRIVE,
        "The default stands in for the drives that nodes come with. Any other is bought, and replaces them.",
    )
    included = s.fact(
        "included_flash", "Flash that comes with a node", u.TB, system.fact("local_nvme_tb"),
        "It is part of the server's price.",
    )
    capacity = s.fact(
        "drive_capacity", "Capacity of a drive", u.TB, drive.fact("capacity_tb"),
        "The capacity of one of a node's flash drives.", required=True,
    )
    read = s.fact(
        "drive_read", "Read rate of a drive", u.GB_PER_S, drive.fact("read_gb_s"),
        "The rate of one drive, reading large files in order.",
    )
    write = s.fact(
        "drive_write", "Write rate of a drive", u.GB_PER_S, drive.fact("write_gb_s"),
        "The rate of one drive, writing large files in order.",
    )
    iops = s.fact(
        "drive_iops", "Random reads of a drive (IOPS)", THOUSAND_IOPS, drive.fact("read_kiops"), "Small reads a second."
    )
    endurance = s.fact(
        "drive_endurance", "Endurance of a drive", DRIVE_WRITES, drive.fact("endurance_dwpd"),
        "Whole-drive writes a day under warranty.",
    )
    power = s.fact(
        "drive_power", "Power of a drive", u.WATT, drive.fact("power_w"), "What one drive draws while it is active."
    )
    extra = s.input(
        "extra_drives", "Extra drives in each node", u.COUNT, 0,
        "Bought on top of those that come with the node.",
        maximum=64, scope=Scope.DESIGN,
    )
    # Only owned groups belong to the whole plan. Nothing is bought for them, so their unknown flash counts as none.
    is_provided = system.has_gpus and s.scope is not Scope.PLAN
    usual = s.input(
        "usual_flash", "Flash bought for each GPU where a node's is unknown", u.TB, USUAL_TB_PER_GPU,
        "It counts only for a purchase, and only until you enter the flash that comes with a node.",
        source=estimate("The median of the catalog's GPU systems"), scope=Scope.DESIGN,
    )
    stand_ins = s.line(
        "stand_in_drives", "Drives bought because a node's flash is unknown", u.COUNT,
        when(is_known(included), 0, ceil(gpus_per_node * usual / capacity)) if is_provided else 0,
        "A server's price may include no drives, while its rivals' prices do. So a purchase pays for the usual flash.",
    )
    drives = s.line(
        "drives", "Drives in a node", u.COUNT,
        known_or(ceil(included / capacity), 0) + stand_ins + extra,
        "Those that the included flash amounts to, or that are bought in its place, and the extra ones.",
    )
    chosen = s.line(
        "drives_chosen", "Drives that upgrade a node", u.COUNT, extra if drive.id == STOCK_DRIVE else drives,
        "The extra ones, or all if they are not the stock drive.",
    )
    bought = s.line(
        "drives_bought", "Drives to buy for a node", u.COUNT,
        stand_ins + chosen if drive.id == STOCK_DRIVE else chosen,
        "Those that do not come with the node, or all if they are not the stock drive.",
    )
    bays = s.fact(
        "drive_bays", "Drive bays of a node", u.COUNT, system.fact("drive_bays"),
        "For data drives, filled or not. Where the catalog has none, take it from the server's quote.",
    )
    fits = s.checked_while(has_nodes).check(
        "drives_fit", "A node has the bays for its drives",
        when(extra > 0, drives <= bays, known_or(drives <= bays, 1)),
        "A node is given {0} drives, and has {1} bays.",
        drives, bays, fix=extra, advice="Pick a larger drive, and fewer of them.",
    )
    if is_provided:
        known = s.under("Capital", Topic.BUDGET).checked_while(has_nodes).check(
            "flash_known", _KNOWN, is_known(included),
            "The servers' built-in storage is unknown, so the cost includes {0} drives for each node.",
            stand_ins, severity=Severity.WARNING, fix=included, advice="Enter the flash that the vendor offers.",
        )
    else:
        known = s.check(
            "flash_known", _KNOWN, is_known(included),
            "The flash that comes with this system is unknown, so only extra drives are counted.",
            severity=Severity.NOTE, fix=included, advice="Enter it.",
        )
    node_capacity = s.line(
        "flash", "Flash in a node", u.TB, drives * capacity, "The capacity of all of a node's flash drives together."
    )
    node_read = s.line(
        "flash_read", "Flash read rate of a node", u.GB_PER_S, drives * read,
        "The rate of all of a node's drives working together.",
    )
    node_write = s.line(
        "flash_write", "Flash write rate of a node", u.GB_PER_S, drives * write,
        "The rate of all of a node's drives working together.",
    )
    return Flash(
        drive, extra, stand_ins, chosen, bought, drives, capacity, read, write, iops, power, endurance, node_capacity,
        node_read, node_write, included, bays, fits, known,
    )
