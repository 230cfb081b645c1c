"""What the guide says of its own workings, beside what the plan assumes."""

from datetime import date

from planner.report.assumed import about_work
from planner.sheet.formatting import describe
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.candidates import bought
from planner.studies.first_plan import RESEARCH, growth_since, workloads_of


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
