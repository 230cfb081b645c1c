"""Adding, replacing and removing workloads, designs and own budget lines. Each function returns a new plan."""

from collections.abc import Callable
from itertools import count, product
from string import ascii_lowercase

from planner.errors import InputError
from planner.plan.document import ID_STEMS, Design, OwnLine, Plan, Workload, WorkloadKind


def _new_id(plan: Plan, stem: str, *, bare_first: bool = False) -> str:
    """Letters, not digits, keep an id legal in Excel's names."""
    taken = {part.id for parts in (plan.workloads, plan.designs, plan.own_lines) for part in parts}
    if bare_first and stem not in taken:
        return stem
    suffixes = ("".join(letters) for length in count(1) for letters in product(ascii_lowercase, repeat=length))
    return next(name for suffix in suffixes if (name := f"{stem}_{suffix}") not in taken)


def _without_values(plan: Plan, is_dropped: Callable[[str], bool]) -> Plan:
    def kept(values: dict[str, str]) -> dict[str, str]:
        return {key: text for key, text in values.items() if not is_dropped(key)}

    return plan.changed(values=kept(plan.values), designs=[d.changed(values=kept(d.values)) for d in plan.designs])


def add_workload(plan: Plan, kind: WorkloadKind, name: str) -> Plan:
    """The new workload is the last one."""
    fields = {"id": _new_id(plan, ID_STEMS[kind], bare_first=True), "kind": kind, "name": name}
    return plan.changed(workloads=(*plan.workloads, Workload.checked(fields, "The new workload")))


def replace_workload(plan: Plan, workload: Workload) -> Plan:
    return plan.changed(workloads=[workload if other.id == workload.id else other for other in plan.workloads])


def remove_workload(plan: Plan, workload_id: str) -> Plan:
    kept = [workload for workload in plan.workloads if workload.id != workload_id]
    return _without_values(plan, lambda key: key.startswith(f"{workload_id}.")).changed(workloads=kept)


def add_design(plan: Plan, values: dict[str, str], name: str = "") -> Plan:
    """The new design becomes the current one. Pass another design's values to duplicate it."""
    design = Design.checked({"id": _new_id(plan, "design"), "name": name, "values": values}, "The new design")
    return plan.changed(designs=(*plan.designs, design), current_design=design.id)


def replace_design(plan: Plan, design: Design) -> Plan:
    return plan.changed(designs=[design if other.id == design.id else other for other in plan.designs])


def remove_design(plan: Plan, design_id: str) -> Plan:
    kept = [design for design in plan.designs if design.id != design_id]
    if not kept:
        raise InputError("A plan needs at least one design.")
    current = kept[0].id if plan.current_design == design_id else plan.current_design
    return plan.changed(designs=kept, current_design=current)


def add_own_line(plan: Plan, name: str, *, yearly: bool) -> Plan:
    """The new line is the last one."""
    line = OwnLine.checked({"id": _new_id(plan, "line"), "name": name, "yearly": yearly}, "The new line")
    return plan.changed(own_lines=(*plan.own_lines, line))


def remove_own_line(plan: Plan, line_id: str) -> Plan:
    kept = [line for line in plan.own_lines if line.id != line_id]
    return _without_values(plan, lambda key: key.startswith(f"own.{line_id}_")).changed(own_lines=kept)
