"""What no estimate of the planner covers, and what became of the plant in this one."""

import math

from planner.formulas.site.hosting import COLOCATION, NEW_BUILD
from planner.report.pages.plant import kinds_needed, lacking_text, place
from planner.report.wording import in_turn, listed
from planner.sizing.evaluated_design import EvaluatedDesign

_SITE_WORKS = "Land, permits and the utility's works."
_OTHERS = (
    ("Finance", "Insurance. Interest is kept apart from the cost of a design, and tax counts at the rate entered."),
    ("Timing", "Delivery dates, and changes in price beyond the trend entered in the budget."),
    ("Engineering", "Electrical, mechanical, structural and fire design, which need a qualified engineer."),
    ("Software", "Moving software to the new machines, and training people to use them."),
    ("Measured speed", "Speeds are modelled from published figures. Benchmark the real workload before buying."),
)
_ANY_PLANT = "Your own room's power and cooling plant is assumed to suffice, unless you enter how much it has."

EXCLUSIONS = (("Site works", f"{_SITE_WORKS} {_ANY_PLANT}"), *_OTHERS)
"""For a workbook, where the plan can still change."""
IN_BRIEF = "Land, permits, utility works, insurance, engineering design, moving software, and delays in delivery."


def exclusions(sized: EvaluatedDesign) -> list[tuple[str, str]]:
    return [("Site works", in_turn(_SITE_WORKS, plant_text(sized))), *_OTHERS]


def plant_text(sized: EvaluatedDesign) -> str:
    """Whether power and cooling plant is in the cost. Empty if none is needed."""
    if not (kinds := kinds_needed(sized)):
        return ""
    if place(sized) == COLOCATION:
        return "Power and cooling plant is in the hall's rent."
    if place(sized) == NEW_BUILD:
        return "Power and cooling plant is in the cost of the building."
    assumed = [kind.title for kind in kinds if math.isnan(sized[kind.existing])]
    if len(assumed) == len(kinds):
        return "No power or cooling plant is in the cost: what the room has is assumed to be enough."
    bought = lacking_text(sized) or "No power or cooling plant is in the cost: what is entered for the room is enough."
    return in_turn(bought, f"Not entered, and assumed to be enough: {listed(assumed)}." * bool(assumed))
