"""What each step of the guide takes for granted, given the answers so far."""

import math

from planner.report.pages.fleet_groups import serves_in_plan, with_nodes
from planner.report.pages.overview.concerns import people_text
from planner.report.wording import listed, said
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.first_plan import CHATBOT, FINE_TUNING, RESEARCH, completed, workloads_of


def about_equipment(sized: EvaluatedDesign) -> list[str]:
    owned, life = [group for group in with_nodes(sized) if group.owned], sized.parts.calendar.hardware_life
    if not owned:
        return ["You own no GPU servers, so all the work is bought for or rented.", _storage(sized)]
    texts = [f"Servers retire after {sized.text(life)}, unless you give their last year."]
    return [*texts, *_retired(sized), _storage(sized)]


def _storage(sized: EvaluatedDesign) -> str:
    """How much is assumed depends on the work, which is asked later, so no amount is given."""
    owned, block = sized.parts.site.gear.fast_storage_owned, sized.parts.storage.tiers[0].block_capacity
    if sized[owned] > 0:
        return (
            f"Your fast storage counts in whole blocks of {said(sized, sized[block], block)}. "
            "Whatever more the work needs is bought."
        )
    if math.isnan(sized[owned]) and sized.plan.owned:
        return (
            "With fast storage left empty, you are taken to have all that your servers need, at no cost. "
            "If you have less, the plan will cost more than it says: enter what you have, or 0."
        )
    return "You have no fast storage, so what the servers need is bought."


def _retired(sized: EvaluatedDesign) -> list[str]:
    start = sized.text(sized.parts.calendar.first_year)
    return [
        f"The {sized.size_text(group)} retire after {sized.text(group.span.last_year)}, before the plan starts in "
        f"{start}, so they do not count. If you will keep them, give a later last year."
        for group in with_nodes(sized)
        if group.owned and not serves_in_plan(sized, group) and sized[group.span.end] < 1
    ]


def about_work(draft: EvaluatedDesign) -> list[str]:
    sized, texts = completed(draft), []
    if not draft.plan.workloads:
        texts.append("With nothing ticked, it runs research computing.")
    gpus = "the GPUs that you own" if sized.plan.owned else "NVIDIA H100 GPUs"
    for pool in workloads_of(sized, RESEARCH):
        hours, peak = sized.number(f"{pool.id}.gpu_time"), sized.text(f"{pool.id}.peak_gpus")
        texts.append(f"{pool.name}: {hours} GPU-hours a year, counted on {gpus}, with at most {peak} at once.")
    for service in workloads_of(sized, CHATBOT):
        traffic = sized.parts.serving[service.id].service.traffic
        if math.isfinite(sized[traffic.audience.people]):
            texts.append(f"{people_text(sized, service.id)} That makes {sized.text(traffic.sequences)}.")
    for job in workloads_of(sized, FINE_TUNING):
        tokens = sized.text(f"{job.id}.tokens")
        texts.append(f"{job.name}: each run trains the whole model on {tokens} (pieces of words).")
    growth, busy = sized.parts.demand.needs.growth, sized.parts.budget.basis.utilisation
    grows = f"That is the work of {sized.year_title(1)}, and it grows by {sized.text(growth)} a year from then."
    return [*texts, grows, f"GPUs can be kept {sized.text(busy)} busy."]


def about_room(sized: EvaluatedDesign) -> list[str]:
    room = sized.parts.site.room
    limits = {"power": room.power_limit, "the number of racks": room.positions, "floor area": room.area_limit}
    unlimited = [name for name, line in limits.items() if math.isnan(sized[line])]
    return [
        *[f"Your own room sets no limit on {listed(unlimited, 'or')}."] * bool(unlimited),
        f"Each rack takes {sized.text(room.rack.power)}, with {sized.text(room.cooling)} cooling.",
        f"The building draws {sized.text(room.hosting.pue)} times the power of the equipment, "
        f"at {sized.text('site.energy_price')}.",
    ]


def about_money(sized: EvaluatedDesign) -> list[str]:
    calendar, limits = sized.parts.calendar, sized.parts.budget.limits
    is_limited = any(math.isfinite(sized[line]) for line in limits.available)
    return [
        "A year left empty brings no money, and what is not spent carries over. Running costs are paid apart."
        if is_limited
        else "Money is no limit: the search buys whatever costs less than renting.",
        f"The plan runs from {sized.text(calendar.first_year)} to {sized.text(calendar.last_year)}. "
        f"Start is {sized.date_text(0)}: servers are paid for in the year before they go into use.",
        f"Prices are the catalog's, in {sized.sheet.currency}. Work that does not fit is rented in the cloud.",
        *_retired(sized),
    ]
