"""Ten times the workloads, and ten times the groups of nodes, against the time for the smaller plan."""

import gc
import tempfile
import time
from pathlib import Path
from statistics import median
from string import ascii_lowercase

from planner.export.workbook import write_workbook
from planner.plan.file import EXAMPLES
from planner.plan.structure import add_workload
from planner.sizing.evaluated_design import size
from planner.sizing.plan_files import open_plan

ROUNDS = 3
# The starter's fixed costs can hide a square law, which the larger pair would show.
COPIES = (1, 4)


def _repeated(starter, times: int):
    plan = starter.plan
    for copy in range(1, times):
        for workload in starter.plan.workloads:
            plan = add_workload(plan, workload.kind, f"{workload.name} {copy}")
    return plan


def _with_groups(campus, times: int):
    """Copies of its purchases and owned groups alike. Other designs would only repeat the work."""
    plan, design = campus.plan, campus.design

    def copied(values, group_id, copy_id):
        return {copy_id + key.removeprefix(group_id): text for key, text in values.items() if key.startswith(group_id)}

    owned, purchases, of_plan, of_design = [], [], {}, {}
    for copy in range(1, times):
        for group in plan.owned:
            owned.append(group.changed(id=f"{group.id}_{ascii_lowercase[copy]}"))
            of_plan |= copied(plan.values, group.id, owned[-1].id)
        for number in range(1 + len(design.purchases)):
            later = design.purchases[number - 1]
            purchases.append(later.changed(id=f"more_{ascii_lowercase[number]}_{ascii_lowercase[copy]}"))
            of_design |= copied(design.values, later.id, purchases[-1].id)
    design = design.changed(purchases=[*design.purchases, *purchases], values=design.values | of_design)
    return plan.changed(owned=[*plan.owned, *owned], values=plan.values | of_plan, designs=[design])


def _seconds(plan, library, path: Path) -> tuple[float, float]:
    gc.collect()
    start = time.process_time()
    sized = size(plan, library=library)
    # Some values are solved only when they are read.
    len(sized.values)
    evaluated = time.process_time()
    write_workbook(sized, path)
    return evaluated - start, time.process_time() - evaluated


def _ratios(plans, library, path: Path, counts: list[int], counted: str) -> list[tuple[str, float, str]]:
    rounds = [[_seconds(plan, library, path) for plan in plans] for _ in range(ROUNDS)]
    few, many = counts
    return [
        (
            f"{doing} {many} {counted}, over {few}",
            median(large[at] / small[at] for small, large in rounds),
            "at most 12",
        )
        for at, doing in enumerate(("Evaluating", "Exporting a workbook of"))
    ]


def of_groups(path: Path) -> list[tuple[str, float, str]]:
    campus = open_plan(EXAMPLES / "growing-campus.plan.json")
    plans = _with_groups(campus, 1), _with_groups(campus, 10)
    counts = [len(plan.owned) + 1 + len(plan.design().purchases) for plan in plans]
    return _ratios(plans, campus.library, path, counts, "groups")


def measure() -> list[tuple[str, float, str]]:
    starter, figures = open_plan(), []
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "plan.xlsx")
        _seconds(starter.plan, starter.library, path)
        for copies in COPIES:
            plans = _repeated(starter, copies), _repeated(starter, 10 * copies)
            figures += _ratios(plans, starter.library, path, [len(plan.workloads) for plan in plans], "workloads")
        return figures + of_groups(path)
