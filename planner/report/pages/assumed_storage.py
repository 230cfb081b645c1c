"""Storage that a plan with owned nodes is taken to have, though nobody entered it."""

from planner.sizing.evaluated_design import EvaluatedDesign


def assumed_storage(sized: EvaluatedDesign) -> str:
    """A sentence with a space before it, or nothing. The fast tier can cost as much as several nodes."""
    capacity = sized.parts.site.gear.assumed_fast_capacity
    cost = sized.parts.budget.capital.shared.assumed_storage_worth
    if not sized[capacity] > 0:
        return ""
    worth = f"; to buy it would cost {sized.text(cost)}" if sized[cost] > 0 else ""
    return f" {sized.text(capacity)} of fast storage is assumed to be in place{worth}."
