"""Storage that a plan with owned nodes is taken to have, though nobody entered it."""

import math

from planner.report.wording import said
from planner.sizing.evaluated_design import EvaluatedDesign


def assumed_storage(sized: EvaluatedDesign) -> str:
    """A sentence with a space before it, or nothing. The fast tier can cost as much as several nodes."""
    gear, fast = sized.parts.site.gear, sized.parts.storage.tiers[0]
    blocks, price = (
        sized[gear.stocks["fast_storage"].held[0]],
        sized.parts.budget.capital.shared.items["fast_storage"].price,
    )
    capacity, cost = blocks * sized[fast.block_capacity], blocks * sized[price]
    if not (capacity > 0 and math.isnan(sized[gear.fast_storage_owned])):
        return ""
    worth = f"; to buy it would cost {said(sized, cost, price)}" if cost > 0 else ""
    return f" {said(sized, capacity, fast.block_capacity)} of fast storage is assumed to be in place{worth}."
