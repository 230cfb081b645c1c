"""What the guide says of its own workings, beside what the plan assumes."""

import math
from datetime import date

from planner.report.assumed import about_equipment, about_work
from planner.report.pages.assumed_storage import assumed_storage
from planner.report.wording import said
from planner.sheet.formatting import describe
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.candidates import bought
from planner.studies.first_plan import RESEARCH, growth_since, workloads_of


def equipment_notes(sized: EvaluatedDesign) -> list[str]:
    """How much storage is assumed depends on the work, which is asked later, so no amount is given here."""
    amount = assumed_storage(sized).strip()
    return [*(text for text in about_equipment(sized) if text != amount), _storage(sized)]


def _storage(sized: EvaluatedDesign) -> str:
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


def work_notes(sized: EvaluatedDesign) -> list[str]:
    texts, today = about_work(sized), date.today().year
    if (growth := growth_since(sized, today)) != 1:
        first = sized.year_title(1)
        texts.append(f"If your figures are those of {today}, add their growth up to {first}{_example(sized, growth)}.")
    if sized.calendar_year(0) < today:
        texts.append(f"Servers for {sized.year_title(1)} count as paid for in {sized.date_text(0)}, which has passed.")
    if len(sized.plan.designs) > 1 or bought(sized):
        texts.append(
            "A new first year moves the years of your money, and of any design that would buy outside the plan."
        )
    return texts


def _example(sized: EvaluatedDesign, growth: float) -> str:
    for pool in workloads_of(sized, RESEARCH):
        hours = sized.line(f"{pool.id}.gpu_time")
        grown = describe(sized[hours] * growth, hours.unit, sized.sheet.currency, 4).removesuffix(hours.unit.symbol)
        return f": {sized.number(hours)} GPU-hours become {grown.strip()}"
    return ""
