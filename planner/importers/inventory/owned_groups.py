"""From a listing's nodes to owned groups: the system of each, and the group of the plan that it stands for."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from planner.catalog.compute import System
from planner.catalog.system_names import system_called
from planner.errors import InputError
from planner.importers.apply_to_plan import AppliedImport
from planner.importers.inventory.listing import NodeKind
from planner.importers.questions import Answers, BadAnswer, Flag
from planner.report.wording import listed
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.group_editing import Column, GroupRow, change_groups, column_lines, typed_row
from planner.sizing.parts import GroupParts

LEFT_OUT, NEW, COUNTED = "none", "new", "counted"


@dataclass(frozen=True)
class ListedGroup:
    number: int
    name: str
    kind: NodeKind
    nodes: int
    fitting: Sequence[System]
    system: str
    """An id, `LEFT_OUT`, or nothing while it is undecided."""
    alike: Sequence[GroupParts]
    """The owned groups that could be these nodes."""
    target: str
    """The id of one of those, `NEW`, `COUNTED` if together they are these nodes, or nothing while undecided."""
    year: str
    price: str

    @property
    def is_taken(self) -> bool:
        return self.system != LEFT_OUT and self.target != COUNTED

    @property
    def title(self) -> str:
        return f"Group {self.number} ({self.name})"


def listed_groups(kinds: Sequence[NodeKind], sized: EvaluatedDesign, answers: Answers) -> list[ListedGroup]:
    systems = sized.catalog.all(System)
    parts = [(kind, *part) for kind in kinds for part in _parts(kind, systems)]
    for given in (answers.systems, answers.years, answers.prices, answers.groups):
        if max(given, default=0) > len(parts):
            raise InputError(f"There is no group {max(given)}: the listing has {len(parts)}.")
    free, groups = [group for group in sized.parts.groups.values() if group.owned], []
    names = {name for _, name, _, _ in parts}
    for number, (kind, name, nodes, fitting) in enumerate(parts, 1):
        typed = _answer(answers.systems, number)
        system = typed if typed in ("", LEFT_OUT) else system_called(sized.catalog, typed).id
        if system not in ("", LEFT_OUT) and sized.catalog.get(System, system).has_gpus != bool(kind.gpus_per_node):
            has = "GPUs, and {} has none" if kind.gpus_per_node else "no GPUs, and {} has some"
            raise InputError(f"Group {number} has {has.format(system)}. Choose another system.")
        ids = {system, *(each.id for each in fitting)}
        alike = [g for g in free if _stem(g) == name or (_stem(g) not in names and _is_alike(sized, g, kind, ids))]
        target = _target(sized, number, nodes, alike, _answer(answers.groups, number))
        mine = [group for group in alike if target in (group.id, COUNTED)]
        free = [group for group in free if group not in mine]
        known = [group.hardware.system for group in mine[:1]] or fitting
        system = system or (known[0].id if len(known) == 1 else "")
        year, price = _answer(answers.years, number), _answer(answers.prices, number)
        groups.append(ListedGroup(number, name, kind, nodes, fitting, system, alike, target, year, price))
    return groups


def _answer(given: Mapping[int, str], number: int) -> str:
    return given.get(number, given.get(0, "")).strip()


def _stem(group: GroupParts) -> str:
    """Its name without the number that a second import of like nodes adds."""
    return re.sub(r" \(\d\d?\)$", "", group.name)


def _parts(kind: NodeKind, systems: Sequence[System]) -> list[tuple[str, int, list[System]]]:
    """A name, the nodes and the systems that fit them. Nodes with no GPU are parted by their size."""
    if count := kind.gpus_per_node:
        ids = [each.id for each in kind.accelerators]
        fitting = [each for each in systems if each.accelerator in ids and each.gpus_per_node == count]
        return [(f"{count} × {kind.gpu_name or 'GPU'} nodes"[:150], kind.nodes, fitting)]
    plain = {each.id: each for each in systems if not each.has_gpus}
    counts: Counter[str] = Counter()
    for size, nodes in kind.sizes.items():
        counts[min(plain, key=lambda key: _distance(plain[key], *size)) if any(size) else ""] += nodes
    return [
        (plain[key].short_name, nodes, [plain[key]]) if key else ("CPU nodes", nodes, list(plain.values()))
        for key, nodes in counts.most_common()
    ]


def _distance(system: System, cores: float | None, memory_mib: float | None) -> float:
    pairs = ((cores, system.cpu_cores), (memory_mib and memory_mib / 1024, system.host_memory_gb))
    return sum(abs(math.log(listed / own)) if own else math.inf for listed, own in pairs if listed)


def _is_alike(sized: EvaluatedDesign, group: GroupParts, kind: NodeKind, system_ids: set[str]) -> bool:
    system = group.hardware.system
    has_them = system.id in system_ids or system.accelerator in (each.id for each in kind.accelerators)
    return has_them and sized[group.hardware.gpus_per_node] == kind.gpus_per_node


def _target(sized: EvaluatedDesign, number: int, nodes: int, alike: Sequence[GroupParts], typed: str) -> str:
    options = [*(group.id for group in alike), *[COUNTED] * (len(alike) > 1), NEW]
    if typed and typed not in options:
        raise InputError(f"Group {number} cannot update {typed[:40]!r}. It takes {' or '.join(options)}.")
    if typed or len(alike) < 2:
        return typed or options[0]
    counts = {group.id: sized[group.hardware.nodes] for group in alike}
    return COUNTED if sum(counts.values()) == nodes or nodes in counts.values() else ""


def adopt_groups(sized: EvaluatedDesign, groups: Sequence[ListedGroup]) -> AppliedImport:
    taken = [group for group in groups if group.is_taken]
    _refuse_undecided(taken)
    changed, ids = change_groups(sized, [typed_row(sized, _row(group)) for group in taken])
    made = [changed.parts.groups[group_id] for group_id in ids]
    # A stand-in from the catalog must not change how many GPUs the site has.
    counts = {
        own.hardware.gpus_per_node.key: str(group.kind.gpus_per_node)
        for group, own in zip(taken, made, strict=True)
        if changed[own.hardware.gpus_per_node] != group.kind.gpus_per_node
    }
    changed = edit(changed, counts)
    keys = [line.key for own in made for line in column_lines(own).values() if line.key in changed.entered]
    return AppliedImport(changed, (*keys, *counts))


def _refuse_undecided(groups: Sequence[ListedGroup]) -> None:
    """All at once, so that one more run of the command is enough."""
    parts: list[str | Flag] = []
    for group in groups:
        if not group.target:
            options = "|".join([*(each.id for each in group.alike), COUNTED, NEW])
            parts += [f"{group.title} is like several owned groups: say which it updates"]
            parts += [Flag(f"--group {group.number}={options}"), ". "]
        elif not group.system:
            why = "fits several systems: choose one" if group.fitting else "fits no system: choose the nearest"
            options = "|".join([*([each.id for each in group.fitting] or ["SYSTEM"]), LEFT_OUT])
            parts += [f"{group.title} {why}", Flag(f"--system {group.number}={options}"), ". "]
    if undated := [str(group.number) for group in groups if group.target == NEW and not group.year]:
        parts += [f"Give the first year of service of group{'s' * (len(undated) > 1)} {listed(undated)}"]
        parts += [Flag(f"--year {undated[0]}=YEAR, or --year YEAR for all"), ". "]
    if parts:
        raise BadAnswer(*parts[:-1], ".")


def _row(group: ListedGroup) -> GroupRow:
    texts = {Column.SYSTEM: group.system, Column.NODES: str(group.nodes)}
    texts |= {column: text for column, text in ((Column.FIRST_YEAR, group.year), (Column.PRICE, group.price)) if text}
    if group.target != NEW:
        return GroupRow(texts, group.target, place=group.title)
    twins = sum(_stem(each) == group.name for each in group.alike)
    name = f"{group.name} ({twins + 1})" if twins else group.name
    return GroupRow({Column.NAME: name, Column.KIND: "owned", **texts}, place=group.title)
