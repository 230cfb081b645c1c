"""How few GPUs a workload needs on other systems, with other models, or with its layout left free."""

import math
from collections.abc import Mapping, Sequence

from planner.catalog.compute import System
from planner.formulas.group.hardware import Hardware, group_hardware
from planner.formulas.model import FITS, TIGHT
from planner.formulas.picker import Picker
from planner.formulas.site.in_service import readers_of
from planner.plan.document import Workload
from planner.records import record
from planner.sheet import Choice, Input, Line, Setting, Sheet, Topic
from planner.sheet.evaluation import Evaluator
from planner.sheet.result import Result
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.group_lines import key_prefix
from planner.sizing.layouts import Layouts
from planner.sizing.serving_search import serving_layouts
from planner.sizing.solver_cache import RecentlyUsed, Solution, SolverCache, entered_behind
from planner.sizing.training_search import fewest_training_gpus
from planner.sizing.workload_lines import Serving, Training, workload_lines


@record
class Need:
    system: System
    gpus: float
    """NaN where nothing fits."""


def _layout_keys(sized: EvaluatedDesign, workload: str) -> list[str]:
    lines = (sized.sheet.lines.get(key) for key in sized.entered)
    return [line.key for line in lines if isinstance(line, Input | Choice) and line.auto and line.owner == workload]


def with_free_layout(sized: EvaluatedDesign, workload: str) -> EvaluatedDesign:
    keys = _layout_keys(sized, workload)
    return edit(sized, dict.fromkeys(keys)) if keys else sized


class OnOneSystem:
    """One workload on one group of nodes, without the site or the budget, which decide nothing about fitting."""

    def __init__(self, picker: Picker, workload: Workload) -> None:
        self.picker, self.sheet, self._id = picker, Sheet(), workload.id
        hardware = group_hardware(self.sheet.section("design", Topic.DESIGN), picker)
        assert isinstance(hardware, Hardware)
        runs_on, gpus = {workload.id: hardware}, hardware.gpus
        self.hardware, self.lines = (
            hardware,
            workload_lines(self.sheet, picker, [workload], runs_on, hardware, readers_of(hardware), gpus),
        )
        self._evaluate = Evaluator(self.sheet)
        self.cache = SolverCache()

    def entered(self, sized: EvaluatedDesign, keys: Mapping[str, str]) -> Solution:
        """`keys` gives this sheet's key for each of the design's. A replaced entry's figures stay behind."""
        sheet, hardware = self.sheet, self.hardware
        return {hardware.nodes.key: sized[sized.parts.hardware_of(self._id).nodes]} | {
            here: sized.entered[there]
            for there, here in keys.items()
            if there in sized.entered and here in sheet and sheet[here].entry == sized.line(there).entry
        }

    def result(self, entered: Solution) -> Result:
        return Result(self.sheet, self._evaluate(entered), entered, {})

    def fewest_gpus(self, entered: Solution) -> float:
        """Layouts are solved again only if a value that they rest on has changed."""
        size: Line
        if training := self.lines.training.get(self._id):
            layouts, size = self._training_layouts(training, entered), training.job.layout.gpus
        else:
            serving = self.lines.serving[self._id]
            layouts, size = self._serving_layouts(serving, entered), serving.service.replica_gpus
        return float(layouts[size][0]) if layouts.best_is(FITS, TIGHT) else math.nan

    def _training_layouts(self, training: Training, entered: Solution) -> Layouts:
        """The node count only chooses among the job sizes tried, so they outlast a change in it."""
        layout, speed = training.job.layout, training.speed
        read: list[Line] = [layout.valid, layout.batch_kept, training.memory.verdict, training.state.total]
        given = self._given([*read, speed.per_gpu, speed.offload_fits], entered)
        kept = self.cache.answer("fewest", given, dict[int, Layouts])
        tried = dict(kept)
        layouts = fewest_training_gpus(self.result(entered), training, self.hardware, tried)
        kept.update({size: each.only_best() for size, each in tried.items()})
        return layouts

    def _serving_layouts(self, serving: Serving, entered: Solution) -> Layouts:
        service = serving.service
        given = self._given([service.layout_valid, service.replica_gpus, serving.memory.verdict], entered)
        return self.cache.answer("fewest", given, lambda: serving_layouts(self.result(entered), serving, self.hardware))

    def _given(self, judged_on: Sequence[Line], entered: Solution) -> object:
        listed_from = (self.hardware.links.domain, self.hardware.gpus_per_node)
        return entered_behind(self.sheet, [*judged_on, *listed_from], entered)


_sheets = RecentlyUsed[OnOneSystem](100)
"""Room for all that a workload's charts ask for at once, or each sheet would be dropped before its next use."""


def on_systems(
    sized: EvaluatedDesign, workload: str, systems: Sequence[System], model: str = ""
) -> list[tuple[OnOneSystem, Solution]]:
    """As if the workload's group had that system in place of its own. Systems with no GPUs are passed over."""
    group, pinned = sized.parts.hardware_of(workload).nodes.owner, _layout_keys(sized, workload)
    keys = {
        line.key: line.key.removeprefix(key_prefix(group)) if line.owner == group else line.key
        for line in sized.sheet
        if line.owner in (group, workload) and line.key not in pinned
    }
    typed = sized.plan.values | sized.design.values
    settings = {keys[key]: text for key, text in typed.items() if key in keys and isinstance(sized.line(key), Setting)}
    settings |= {f"{workload}.model": model} if model else {}
    catalog, job = sized.catalog, sized.plan.workload(workload)

    def on(system: System) -> OnOneSystem:
        picker = Picker(settings | {"design.system": system.id}, catalog, sized.parts.picker.today)
        key = (system.id, job.id, job.kind, model)
        return _sheets.get(key, lambda kept: kept.picker.reads_as(picker), lambda: OnOneSystem(picker, job))

    sheets = [on(system) for system in systems if system.has_gpus]
    return [(each, each.entered(sized, keys)) for each in sheets]


def gpus_by_system(sized: EvaluatedDesign, workload: str, systems: Sequence[System], model: str = "") -> list[Need]:
    sheets = on_systems(sized, workload, systems, model)
    return [Need(each.hardware.system, each.fewest_gpus(entered)) for each, entered in sheets]


def gpus_by_model(
    sized: EvaluatedDesign, workload: str, models: Sequence[str], systems: Sequence[System]
) -> list[list[Need]]:
    return [gpus_by_system(sized, workload, systems, model) for model in models]
