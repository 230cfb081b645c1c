"""Listings of nodes: what the preview shows, and what the plan takes."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from planner.catalog.compute import System
from planner.catalog.gpu_names import same_model
from planner.importers.inventory.listing import is_listing, read_listing
from planner.importers.inventory.owned_groups import COUNTED, LEFT_OUT, NEW, ListedGroup, adopt_groups, listed_groups
from planner.importers.preview import Decision, Decisions, ImportKind, Preview
from planner.importers.questions import Answers
from planner.progress import Progress
from planner.report.imports.figures import counted
from planner.report.page import Answer, Cell, Figure, Verdict
from planner.sheet.formatting import grouped, whole_money
from planner.sizing.evaluated_design import EvaluatedDesign

_COLUMNS = ("Group", "Listed as", "Nodes", "System in the catalog", "First year", "Price each", "In the plan")
_USAGE = "Change these with --system, --year, --price and --group, as in --year 1=2024."


def preview_inventory(path: Path, sized: EvaluatedDesign, answers: Answers, progress: Progress) -> Preview:
    listing = read_listing(path, sized.catalog, progress)
    kinds, groups = listing.kinds, listed_groups(listing.kinds, sized, answers)
    nodes, gpus = sum(kind.nodes for kind in kinds), sum(kind.nodes * kind.gpus_per_node for kind in kinds)
    facts = {
        "nodes": nodes,
        "gpus": gpus,
        "groups": [{"nodes": k.nodes, "gpus_per_node": k.gpus_per_node, "accelerator": k.accelerator} for k in kinds],
        "skipped": listing.ledger.skipped,
    }
    answer = Answer(
        Verdict.CAUTION if listing.ledger.warnings else Verdict.GOOD,
        f"The listing shows that you own {counted(nodes, 'node')} with {counted(gpus, 'GPU')}.",
        [
            Figure(grouped(nodes), "nodes"),
            Figure(grouped(gpus), "GPUs"),
            Figure(grouped(len(groups)), "groups of like nodes"),
        ],
        "Nodes that are out of service for now (drained or down) count too.",
    )
    return Preview(
        answer,
        facts,
        lambda: adopt_groups(sized, groups),
        listing.ledger,
        list(dict.fromkeys(_notes(sized, [group for group in groups if group.is_taken]))),
        decisions=Decisions("Groups", _COLUMNS, {group.number: _cells(sized, group) for group in groups}, _USAGE),
    )


def _cells(sized: EvaluatedDesign, group: ListedGroup) -> list[Cell | Decision]:
    year, price = "needed" if group.is_taken else "none", "catalog’s"
    if own := next((each for each in group.alike if each.id == group.target), None):
        year = sized.text(own.span.first_year)
        if own.hardware.system.id == group.system and (paid := own.capital.servers.price).key in sized.entered:
            price = whole_money(sized[paid], sized.sheet.currency)
    targets = {each.id: f"Update {sized.group_title(each)}" for each in group.alike}
    targets |= {COUNTED: "There already: change nothing"} if len(group.alike) > 1 else {}
    return [
        Cell(str(group.number), group.number),
        Cell(group.name if group.kind.gpus_per_node else "No GPUs"),
        Cell(grouped(group.nodes), group.nodes),
        Decision("systems", group.system, _systems(sized, group), "choose one"),
        Decision("years", group.year, hint=year),
        Decision("prices", group.price, hint=price),
        Decision("groups", group.target, targets | {NEW: "Add as a new group"}, "choose one"),
    ]


def _systems(sized: EvaluatedDesign, group: ListedGroup) -> dict[str, str]:
    """The likeliest first."""
    count, near = group.kind.gpus_per_node, [each.id for each in same_model(group.kind.gpu_name, sized.catalog)]
    systems = sorted(
        (each for each in sized.catalog.all(System) if each.has_gpus == bool(count)),
        key=lambda each: (each not in group.fitting, each.accelerator not in near, abs(each.gpus_per_node - count)),
    )
    return {each.id: each.short_name for each in systems} | {LEFT_OUT: "Leave these nodes out"}


def _notes(sized: EvaluatedDesign, groups: Sequence[ListedGroup]) -> Iterator[str]:
    life = sized[sized.parts.calendar.hardware_life]
    if groups and not sized.plan.owned:
        yield "Owned nodes are assumed to come with the storage that they need. Enter what you have on the Fleet tab."
    following = [id_ for id_, pool in sized.parts.pools.items() if pool.present_speed.key not in sized.entered]
    if following and any(group.kind.gpus_per_node for group in groups):
        name = next(w.name for w in sized.plan.workloads if w.id == following[0])
        yield (
            f"This can change the demand too: the hours of “{name}” are counted on the GPUs that you own, so faster "
            f"ones mean more work. To hold it, enter “{sized.parts.pools[following[0]].present_speed.label}” on the "
            "Fleet tab first."
        )
    for group in groups:
        system, kind = sized.catalog.find(System, group.system), group.kind
        if system and not kind.gpus_per_node:
            yield "For nodes with no GPUs, the system proposed is the catalog’s nearest in cores and memory."
        elif system and system not in group.fitting:
            same_gpu = system.accelerator in (each.id for each in kind.accelerators)
            borrowed = "power, size and price" if same_gpu else "GPU’s speed and memory, and the power, size and price,"
            yield (
                f"{group.title} keeps {kind.gpus_per_node} GPUs a node, but takes the {borrowed} of the {system.name}."
            )
        if group.target == NEW and group.year.isdecimal() and float(group.year) + life <= sized.calendar_year(1):
            yield f"{group.title} retires before the plan starts. Enter a later last year on the Fleet tab."
        for own in group.alike:
            if own.id == group.target and (had := sized[own.hardware.nodes]) != group.nodes:
                yield (
                    f"“{sized.group_title(own)}” goes from {grouped(had)} to {grouped(group.nodes)} nodes. "
                    "If the listing is of another cluster, add it as a new group."
                )


KIND = ImportKind(
    "Nodes that you own",
    "read the nodes that you own, from sinfo, scontrol, nvidia-smi or kubectl",
    preview_inventory,
    ("systems", "years", "prices", "groups"),
    is_listing,
)
