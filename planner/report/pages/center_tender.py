"""What a tender for one purchase must ask for, and the evidence that a bid must give."""

import math

from planner.catalog.storage import CheckpointResult
from planner.formulas.group.hardware import Hardware
from planner.formulas.site.hosting import OWN_ROOM
from planner.report.page import Cell, Row, Table, line_cell
from planner.report.pages.center_year import SiteYear, site_shown
from planner.report.wording import said
from planner.sheet import units as u
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.parts import GroupParts

_TITLE, _COLUMNS = "Tender requirements", ("Requirement", "Bound", "Value", "What a bid must show")
_AT_LEAST, _AT_MOST = "at least", "at most"
_BILL = "The bill of materials"
_OF_ROOM = {
    "site.power_limit": ("IT design load", _AT_MOST, "Nameplate ratings, optics included"),
    "site.rack_power_limit": ("Power of one rack", _AT_MOST, "Rack elevations, with one feed lost"),
    "site.rack_positions": ("Racks", _AT_MOST, "Rack elevations"),
    "site.floor_rating": ("Floor load", _AT_MOST, "The weight of each filled rack"),
}

Requirement = tuple[str, str, Cell, str]


def _in_own_room(sized: EvaluatedDesign) -> bool:
    return sized.plain(sized.parts.site.room.hosting.kind) == OWN_ROOM


def _link_needed(sized: EvaluatedDesign, hardware: Hardware) -> Cell:
    """The sheet has it for one group alone."""
    key, lead = "storage.node_link_needed", sized.parts.lead
    if hardware is lead:
        return line_cell(sized, key)
    need = float(sized.vary({lead.gpus_per_node.key: sized[hardware.gpus_per_node]}, [key])[key])
    return Cell(said(sized, need, key), need)


def _of_nodes(sized: EvaluatedDesign, group: GroupParts) -> list[Requirement]:
    hardware = group.hardware
    ratio = line_cell(sized, group.s.beside("fabric").key("oversubscription"))
    fabric = ("Oversubscription of the compute fabric", _AT_MOST, ratio, "The cabling plan")
    flash = ("Flash in each node", _AT_LEAST, line_cell(sized, hardware.flash.capacity), _BILL)
    if not isinstance(hardware, Hardware):
        return [("Nodes", _AT_LEAST, line_cell(sized, hardware.nodes), _BILL), fabric, flash]
    gpus, memory, scale_up, network = (
        line_cell(sized, line)
        for line in (hardware.gpus, hardware.gpu.memory, hardware.links.scale_up, hardware.links.network)
    )
    joined = [
        ("Compute fabric rate for each GPU, one way", _AT_LEAST, network, "An all-reduce test over all nodes"),
        fabric,
    ]
    return [
        ("GPUs", _AT_LEAST, gpus, _BILL),
        ("Memory that software sees on each GPU", _AT_LEAST, memory, "The total that the framework reports"),
        ("Scale-up rate for each GPU, one way", _AT_LEAST, scale_up, "An all-reduce test within one domain"),
        *(joined if sized[hardware.nodes] != 1 else ()),
        ("Storage link of each node", _AT_LEAST, _link_needed(sized, hardware), _BILL),
        ("Host memory in each node", _AT_LEAST, line_cell(sized, hardware.host.memory), _BILL),
        flash,
    ]


def _as_budgeted(site: SiteYear) -> list[Requirement]:
    """The storage that the bill has, which the goodput counts on."""
    sized, storage = site.sized, site.sized.parts.storage
    fast, buffers = storage.tiers[0], storage.buffers
    rates = f"Its equal: {site.text(storage.read)} of read and {site.text(storage.write)} of write, as rated"
    rows = [(f"Fast file system, as budgeted: {fast.system.name}", _AT_LEAST, site.cell(fast.blocks), rates)]
    held = line_cell(sized, sized.parts.site.gear.stocks[buffers.gear.name].held[site.year])
    if held.number:
        rows += [
            ("Burst buffers", _AT_LEAST, held, f"One for every {sized.text(buffers.nodes_each)}"),
            ("Capacity of a burst buffer", _AT_LEAST, line_cell(sized, buffers.capacity), "Usable"),
            ("Write rate of a burst buffer", _AT_LEAST, line_cell(sized, buffers.write), "From all its nodes at once"),
        ]
    return rows


def _of_site(site: SiteYear) -> list[Requirement]:
    size, results = max(site["storage.largest_checkpoint"], 1), site.sized.catalog.all(CheckpointResult)
    like = min(results, key=lambda result: abs(math.log(result.size_gb * u.GB.scale / size))).model
    saves = f"An MLPerf Storage checkpoint result for the {like} model, by its duration"
    requirements = {
        "storage.capacity_needed": ("Usable fast storage", _AT_LEAST, "After protection, with no data reduction"),
        "storage.read_needed": (
            "Sustained read",
            _AT_LEAST,
            "An MLPerf Storage training result, and IO500's easy read",
        ),
        "storage.planning_write": ("Durable write", _AT_LEAST, "IO500's easy write, with the hard write stated"),
        "storage.largest_checkpoint": ("Checkpoint to save and restore", "of", saves),
        "storage.save_time": ("Time to save it", _AT_MOST, saves),
        "storage.stripe_count": ("Stripe count for it", _AT_LEAST, "The storage targets that one save is spread over"),
        "storage.restore_allowed": ("Time to read it back", _AT_MOST, saves),
        "storage.metadata_rate": ("Metadata operations on datasets", _AT_LEAST, "IO500's mdtest-hard results"),
        "storage.inodes": ("Inodes", _AT_LEAST, "The file system's configuration"),
        "storage.project_needed": ("Home and project storage", _AT_LEAST, "Usable"),
        "storage.enclave_needed": ("Enclave for regulated data", _AT_LEAST, "Usable, on hardware of its own"),
        "storage.object_needed": ("Object storage", _AT_LEAST, "Usable"),
        "storage.archive_needed": ("Archive", _AT_LEAST, "Without compression"),
        **(_OF_ROOM if _in_own_room(site.sized) else {}),
        "budget.warranty": ("Warranty", _AT_LEAST, "The contract"),
    }
    return [(label, bound, site.cell(key), evidence) for key, (label, bound, evidence) in requirements.items()]


def tender(sized: EvaluatedDesign, _: str = "") -> Table:
    """For the purchase shown, in its first year."""
    group = sized.shown_purchase
    if not sized[group.hardware.nodes]:
        whose = "This purchase has" if sized.is_fleet else "The design has"
        return Table(_TITLE, _COLUMNS, [], f"{whose} no nodes, so there is nothing to tender for.")
    year = int(sized[group.span.start])
    site = site_shown(sized) if year == sized.shown_year else SiteYear(sized, year)
    rows = [
        Row([Cell(label), Cell(bound), value, Cell(evidence)])
        for label, bound, value, evidence in (*_of_nodes(sized, group), *_as_budgeted(site), *_of_site(site))
        if (value.number or 0) > 0
    ]
    room = f"The room offers {sized.text('site.cooling')} cooling"
    note = f"{room if _in_own_room(sized) else 'Add the limits of the hall'}. Repeat the benchmarks at acceptance"
    if not sized.is_fleet:
        return Table(_TITLE, _COLUMNS, rows, f"{note}, on the system delivered.")
    whole = "Storage, power and racks are for the whole site, with what is there already."
    return Table(_TITLE, _COLUMNS, rows, f"For {sized.group_title(group)}. {whole} {note}.")
