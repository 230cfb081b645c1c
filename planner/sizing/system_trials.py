"""The plan's jobs and services on one system, with automatic layouts and enough nodes.

A trial takes nothing from any design, so its answers hold for all of them, and for every group of that system.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from planner.formulas.group.hardware import MOST_NODES, Hardware, group_hardware
from planner.formulas.picker import Picker
from planner.formulas.site.in_service import readers_of
from planner.formulas.training.job import FEWEST
from planner.plan.document import Workload
from planner.records import record
from planner.sheet import Scope, Sheet, Topic
from planner.sheet.evaluation import Evaluator
from planner.sheet.lines import lines_in
from planner.sheet.result import Result
from planner.sizing.layout_solver import solve_layouts
from planner.sizing.solver_cache import RecentlyUsed, Solution, SolverCache, entered_behind
from planner.sizing.workload_lines import workload_lines

_SYSTEM = "design.system"


@record
class Outcome:
    relative_speed: float
    per_gpu: dict[str, float]
    """By workload: tokens or requests a second, and 0 where it cannot run."""
    on_time: dict[str, bool]


class SystemTrial:
    def __init__(self, picker: Picker, workloads: Sequence[Workload]) -> None:
        self.picker, self._sheet, self._cache = picker, Sheet(), SolverCache()
        hardware = group_hardware(self._sheet.section("design", Topic.DESIGN), picker)
        assert isinstance(hardware, Hardware)
        runs_on = {workload.id: hardware for workload in workloads}
        self._hardware, self._evaluate = hardware, Evaluator(self._sheet)
        readers = readers_of(hardware)
        self._lines = workload_lines(self._sheet, picker, workloads, runs_on, hardware, readers, hardware.gpus)
        self._results = [
            line for each in self._lines.throughput.values() for line in lines_in(each.per_gpu) + lines_in(each.on_time)
        ]

    def outcome(self, entered: Solution) -> Outcome:
        """`entered` are a design's values, of which only the plan's count."""
        behind = entered_behind(self._sheet, self._results, entered)
        shared = {key: value for key, value in behind.items() if self._sheet[key].scope is Scope.PLAN}
        return self._cache.answer("outcome", shared, lambda: self._run(shared))

    def _run(self, shared: Solution) -> Outcome:
        jobs, nodes = [training.job for training in self._lines.training.values()], self._hardware.nodes.key
        entered = shared | {job.scale.key: job.scale.options.index(FEWEST) for job in jobs} | {nodes: MOST_NODES}

        @cache
        def unsolved() -> Result:
            return Result(self._sheet, self._evaluate(self._cache.last_solution | entered), entered, {})

        self._cache.last_solution = solved = solve_layouts(self._sheet, self._lines, self._cache, entered, unsolved)
        # Storage is sized on the nodes, and the largest cluster's would make every save instant.
        largest_job = max((solved[job.layout.gpus.key] for job in jobs), default=1)
        enough = np.ceil(largest_job / self._hardware.system.gpus_per_node)
        values, each = self._evaluate(entered | solved | {nodes: enough}), self._lines.throughput
        with np.errstate(all="ignore"):
            return Outcome(
                float(values[self._hardware.relative_speed.key]),
                {name: float(throughput.per_gpu.evaluate(values)) for name, throughput in each.items()},
                {name: bool(throughput.on_time.evaluate(values)) for name, throughput in each.items()},
            )


_trials = RecentlyUsed[SystemTrial](48)


def trial_on(system_id: str, picker: Picker, workloads: Sequence[Workload], settings: Sequence[str]) -> SystemTrial:
    """`settings` are the keys of the workloads' models and software. The picker gains the entries that it reads."""
    own = picker.for_system(_SYSTEM, system_id, settings)
    modelled = [workload for workload in workloads if workload.kind != "pool"]
    key = (system_id, *((workload.id, workload.kind) for workload in modelled))
    trial = _trials.get(key, lambda kept: kept.picker.reads_as(own), lambda: SystemTrial(own, modelled))
    picker.entries_read.update(trial.picker.entries_read)
    return trial
