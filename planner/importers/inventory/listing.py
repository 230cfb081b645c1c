"""Reading a listing of any format, and counting its nodes by their GPUs. No node's name leaves this module."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from planner.catalog.compute import Accelerator
from planner.catalog.gpu_names import accelerators_named, same_model
from planner.catalog.library import Catalog
from planner.errors import InputError
from planner.files import read_text
from planner.importers.inventory import kubectl, nvidia_smi, scontrol, sinfo
from planner.importers.inventory.nodes import LONGEST_LINE, Gpus, Node
from planner.importers.jobs.host_lists import HOST_LIMIT
from planner.importers.questions import Ledger, Skipped, Unreadable
from planner.importers.tables.json_text import json_values
from planner.importers.tables.line_stream import text_lines, text_start
from planner.importers.tables.reader import is_workbook
from planner.progress import Progress, ignore_progress
from planner.sheet.formatting import grouped

SIZE_LIMIT = 200_000_000
MOST_KINDS = 200
_TEXT_FORMATS = (scontrol, sinfo, nvidia_smi)
_LONGEST_GPU_NAME = 60
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


@dataclass
class NodeKind:
    """The nodes that have the same GPUs."""

    gpu_name: str
    """The catalog's where it is known, and else the listing's."""
    gpus_per_node: int
    accelerators: tuple[Accelerator, ...]
    """Those that the name could mean."""
    sizes: Counter[tuple[float | None, float | None]] = field(default_factory=Counter)
    """Nodes by their cores and MiB of memory."""

    @property
    def nodes(self) -> int:
        return self.sizes.total()

    @property
    def accelerator(self) -> str | None:
        return self.accelerators[0].id if len(self.accelerators) == 1 else None


@dataclass(frozen=True)
class Listing:
    kinds: list[NodeKind]
    """Most nodes first."""
    ledger: Ledger


def is_listing(start: str) -> bool:
    start = _COLOUR.sub("", start)
    return kubectl.recognises(start) or any(each.recognises(start) for each in _TEXT_FORMATS)


def read_listing(path: Path, library: Catalog, progress: Progress = ignore_progress) -> Listing:
    kinds: dict[tuple[str, int], NodeKind] = {}
    seen: dict[str, Gpus] = {}
    used, skipped, caveats, count = list[int](), list[Skipped](), dict[str, None](), 0

    @cache
    def kind_of(gpus: Gpus, memory_gb: float | None, features: str) -> NodeKind:
        kind = _kind(gpus, memory_gb, features, library)
        return kinds.setdefault((kind.gpu_name.casefold(), kind.gpus_per_node), kind)

    for record in _records(path, library, progress):
        if isinstance(record, Skipped):
            skipped.append(record)
            continue
        fresh = [name for name in record.names if name not in seen]
        if record.names and not fresh:
            if seen[record.names[0]] == record.gpus:
                skipped += [Skipped(row, "the node is listed already") for row in record.rows]
            else:
                skipped += [Unreadable(row, "the node is listed already, with other GPUs") for row in record.rows]
            continue
        seen.update(dict.fromkeys(fresh, record.gpus))
        count += len(fresh) or 1
        kind = kind_of(record.gpus, record.gpu_memory_gb, record.features)
        kind.sizes[record.cores, record.memory_mib] += len(fresh) or 1
        used += record.rows
        caveats[record.caveat] = None
        if count > HOST_LIMIT or len(kinds) > MOST_KINDS:
            raise InputError(f"{path}: is over the limit of {grouped(HOST_LIMIT)} nodes, of {MOST_KINDS} kinds.")
    faulty = [skip for skip in skipped if isinstance(skip, Unreadable)]
    first = f"row {faulty[0].row}: {faulty[0].reason}" if faulty else ""
    if not kinds:
        raise InputError(f"{path}: lists no node that can be read{'; ' * bool(first)}{first}.")
    warnings = [f"Rows that could not be read: {grouped(len(faulty))}, so nodes may be missing. The first is {first}."]
    ledger = Ledger(sorted(used), sorted(skipped), [*warnings[: len(faulty)], *filter(None, caveats)])
    return Listing(sorted(kinds.values(), key=lambda kind: (-kind.nodes, -kind.gpus_per_node, kind.gpu_name)), ledger)


def _records(path: Path, library: Catalog, progress: Progress) -> Iterator[Node | Skipped]:
    if is_workbook(path):
        raise InputError(f"{path}: is a workbook. Save the listing as text, or paste its groups into the Fleet tab.")
    start = _COLOUR.sub("", text_start(path))
    if path.stat().st_size > SIZE_LIMIT:
        raise InputError(f"{path}: is larger than the limit of {SIZE_LIMIT / 1e6:.0f} MB for a listing of nodes.")
    if start.lstrip().startswith("{"):
        records = kubectl.records((value for _, value in json_values(path, read_text(path, SIZE_LIMIT))), library)
    elif found := next((each for each in _TEXT_FORMATS if each.recognises(start)), None):
        records = found.records(_short_lines(path, progress))
    else:
        raise InputError(
            f"{path}: is not the output of sinfo, scontrol show node, nvidia-smi --query-gpu or kubectl get nodes "
            f"-o json, or lacks its header. On Slurm, make it with: {sinfo.COMMAND}"
        )
    try:
        yield from records
    except InputError as problem:
        raise InputError(f"{path}: {str(problem).removeprefix(f'{path}: ')}") from None


def _short_lines(path: Path, progress: Progress) -> Iterator[str]:
    for line in text_lines(path, progress):
        if len(line) > LONGEST_LINE:
            raise InputError(f"has a line over the limit of {grouped(LONGEST_LINE)} characters.")
        yield _COLOUR.sub("", line) if "\x1b" in line else line


def _kind(gpus: Gpus, memory_gb: float | None, features: str, library: Catalog) -> NodeKind:
    meanings = {}
    for name, _ in gpus:
        found = _accelerators(name, memory_gb, features, library)
        meanings[found[0].short_name if len(found) == 1 else name[:_LONGEST_GPU_NAME]] = tuple(found)
    only = next(iter(meanings.values())) if len(meanings) == 1 else ()
    return NodeKind(" and ".join(meanings), sum(count for _, count in gpus), only)


def _accelerators(name: str, memory_gb: float | None, features: str, library: Catalog) -> list[Accelerator]:
    """A tag can name a GPU that has no type, or say which variant of its type it is."""
    found = accelerators_named(name, library, memory_gb)
    tags = [tag for tag in features.split(",")[:50] if not name or (found and found[0] in same_model(tag, library))]
    tagged = {each[0].id: each[0] for tag in tags if len(each := accelerators_named(tag, library)) == 1}
    return list(tagged.values()) if len(tagged) == 1 and len(found) != 1 else found
