"""From a few answers to a plan: plain choices of work, what stands in for a skipped one, and the designs to keep."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from planner.plan.document import Design, Plan, Workload, WorkloadKind
from planner.plan.structure import add_design, add_workload, is_vacant, remove_workload
from planner.sheet import Input
from planner.sheet.value_text import read_value, write_value
from planner.sizing.editing import RESET_WORDS, edit
from planner.sizing.evaluated_design import EvaluatedDesign, size, size_all
from planner.studies.candidates import adopt, gpus_bought
from planner.studies.recommendation import Recommendation

RIVALS = 2


@dataclass(frozen=True)
class WorkChoice:
    kind: WorkloadKind
    name: str
    caption: str
    asked: tuple[str, ...]
    """Its inputs, without the workload's id."""
    start: Mapping[str, str] = field(default_factory=dict)

    @property
    def amount(self) -> str:
        """The input that says how much of it there is in the plan's first year."""
        return self.asked[0]


RESEARCH = WorkChoice("pool", "Research", "Research computing", ("gpu_time",))
CHATBOT = WorkChoice("inference", "Chatbot", "A chatbot", ("people", "model"), {"people": "5000"})
FINE_TUNING = WorkChoice("training", "Fine-tuning", "Fine-tuning a model", ("runs_per_year", "model"))
CHOICES = (RESEARCH, CHATBOT, FINE_TUNING)


def workloads_of(sized: EvaluatedDesign, choice: WorkChoice) -> list[Workload]:
    return [workload for workload in sized.plan.workloads if workload.kind == choice.kind]


def with_choice(sized: EvaluatedDesign, choice: WorkChoice) -> EvaluatedDesign:
    plan = add_workload(sized.plan, choice.kind, choice.name)
    start = {f"{plan.workloads[-1].id}.{name}": text for name, text in choice.start.items()}
    return size(plan.changed(values=plan.values | start), library=sized.library)


def without(sized: EvaluatedDesign, workloads: list[Workload], origin: Plan) -> EvaluatedDesign:
    """The id of one that was added since `origin` is free again, as nothing outside the draft has seen it."""
    plan = sized.plan
    for workload in workloads:
        plan = remove_workload(plan, workload.id)
    unseen = {workload.id for workload in added_since(origin, workloads)}
    retired = [each for each in plan.retired_ids if each not in unseen]
    return size(plan.changed(retired_ids=retired), library=sized.library)


def added_since(origin: Plan, workloads: list[Workload]) -> list[Workload]:
    known = {workload.id for workload in origin.workloads}
    return [workload for workload in workloads if workload.id not in known]


def replaced_by_log(sized: EvaluatedDesign, origin: Plan) -> list[Workload]:
    """A job log measures the research that was only guessed, and the two must not be added up."""
    pools = workloads_of(sized, RESEARCH)
    guessed = [pool for pool in pools if pool.name == RESEARCH.name and not pool.profile]
    return guessed if any(pool not in guessed for pool in added_since(origin, pools)) else []


def growth_since(sized: EvaluatedDesign, year: int) -> float:
    """What the work of a calendar year is multiplied by, to give that of the plan's first."""
    return float((1 + sized[sized.parts.demand.needs.growth]) ** max(sized.calendar_year(1) - year, 0))


def with_first_year(sized: EvaluatedDesign, text: str | None) -> EvaluatedDesign:
    """A design with a purchase that would fall outside the plan moves with the first year, as the money does."""
    line, plan = sized.parts.calendar.first_year, sized.plan
    if text is None or text.strip().lower() in RESET_WORDS or line.key in sized.design.values:
        return edit(sized, {line.key: text})
    year = read_value(line, text, sized.sheet.currency)
    designs = [_kept_within(design, int(year)) for design in size_all(sized)]
    plan = plan.changed(values=plan.values | {line.key: write_value(line, year)}, designs=designs)
    size_all(moved := size(plan, library=sized.library, earlier=sized), before=sized)
    return moved


def _kept_within(sized: EvaluatedDesign, first_year: int) -> Design:
    design, spans = sized.design, [group.span for group in sized.parts.purchases]
    starts = [sized[span.first_year] for span in spans if span.first_year.key in design.values]
    if all(0 <= start - first_year < sized.parts.calendar.count for start in starts):
        return design
    shift = first_year - sized.calendar_year(1)
    dates = [line for span in spans for line in (span.first_year, span.last_year) if line.key in design.values]
    return design.changed(values=design.values | {line.key: write_value(line, sized[line] + shift) for line in dates})


def reopened(sized: EvaluatedDesign) -> EvaluatedDesign:
    """A peak that the guide itself worked out is taken away, so that it follows the new hours."""
    derived = [key for key, text in _peaks(sized).items() if sized.plan.values.get(key) == text]
    return edit(sized, dict.fromkeys(derived)) if derived else sized


def completed(draft: EvaluatedDesign) -> EvaluatedDesign:
    """With no work there is nothing to size for. And the default peak of a pool may be below its mean."""
    sized = draft if draft.plan.workloads else with_choice(draft, RESEARCH)
    peaks = {key: text for key, text in _peaks(sized).items() if key not in sized.entered}
    return edit(sized, peaks) if peaks else sized


def _peaks(sized: EvaluatedDesign) -> dict[str, str]:
    utilisation = sized[sized.parts.budget.basis.utilisation]
    return {
        line.key: str(math.ceil(min(sized[f"{pool.id}.gpu_time"] / utilisation, line.maximum)))
        for pool in workloads_of(sized, RESEARCH)
        if isinstance(line := sized.line(f"{pool.id}.peak_gpus"), Input) and math.isfinite(sized[f"{pool.id}.gpu_time"])
    }


def shortlist(found: Recommendation) -> list[EvaluatedDesign]:
    """The best, then its rivals. Other systems come before other sizes of the same, since they are the real choice."""
    by_systems: dict[frozenset[str], EvaluatedDesign] = {}
    for design in found.passing:
        by_systems.setdefault(frozenset(group.hardware.system.id for group in gpus_bought(design)), design)
    kept = list(dict.fromkeys([*by_systems.values(), *found.passing]))[: 1 + RIVALS]
    return [design for design in found.passing if design in kept]


def with_shortlist(sized: EvaluatedDesign, found: Recommendation) -> EvaluatedDesign:
    """The shortlist joins the plan's designs, with the best in view. It takes the place of a blank one."""
    if not (designs := shortlist(found)):
        return sized
    if len(sized.plan.designs) > 1 or sized.design.name or sized.design.purchases or not is_vacant(sized.design):
        for design in (*designs, designs[0]):
            sized = size(adopt(sized, design), library=sized.library, earlier=sized)
        return sized
    first, *rivals = (each.design for each in designs)
    plan = sized.plan.changed(designs=[first.changed(id=sized.design.id)])
    for rival in rivals:
        plan = add_design(plan, dict(rival.values), rival.name, purchases_of=rival)
    return size(plan, sized.design.id, sized.library)
