"""Which design is best. Every headline, Compare, the search and the risk study rank by this one rule."""

import math
from collections.abc import Sequence
from enum import IntEnum

from planner.sheet import Check, Expr, Line, Severity, all_of, any_of, count_true, is_known, known_or, negate
from planner.sheet.result import Finding
from planner.sizing.evaluated_design import EvaluatedDesign


class Standing(IntEnum):
    """A design never wins over one of better standing, whatever they cost."""

    PASSES = 0
    DOUBTFUL = 1
    """Something that it buys is unpriced, or a limit could not be tested."""
    FAILS = 2
    UNCOSTED = 3


STANDING_WORDS = {
    Standing.PASSES: "passes",
    Standing.DOUBTFUL: "unpriced or untested",
    Standing.FAILS: "fails a check",
    Standing.UNCOSTED: "cost unknown",
}


def ranks_on_demand(sized: EvaluatedDesign) -> bool:
    """A plan with no workloads has no demand to meet, and falls back on the cost of work if kept busy."""
    return bool(sized.plan.workloads)


def ranking_line(sized: EvaluatedDesign) -> Line:
    budget = sized.parts.budget
    return budget.demand_cost.total if ranks_on_demand(sized) else budget.if_busy.work_cost


def renting_line(sized: EvaluatedDesign) -> Line:
    """What the cloud costs, on the measure of `ranking_line`."""
    budget = sized.parts.budget
    return budget.demand_cost.renting_only if ranks_on_demand(sized) else budget.if_busy.rent_work_cost


def servers_priced(sized: EvaluatedDesign) -> bool:
    """Totals leave unpriced items out, so without the servers' price they would only mislead."""
    return math.isfinite(sized.value_of(sized.parts.budget.capital.servers))


def buys_nodes(sized: EvaluatedDesign) -> bool:
    return any(sized[group.hardware.nodes] for group in sized.parts.purchases)


def deciding_checks(sized: EvaluatedDesign) -> list[Check]:
    """Those that rule a design out. How it is paid for says nothing of whether it is the one to buy."""
    checks = sized.sheet.checks
    return [each for each in checks if each.severity is Severity.ERROR and each not in sized.parts.finance.checks]


def errors(sized: EvaluatedDesign) -> list[Finding]:
    deciding = set(deciding_checks(sized))
    return [finding for finding in sized.problems if finding.ok is False and finding.check in deciding]


def completeness_checks(sized: EvaluatedDesign) -> list[Check]:
    """Unless all of these pass, something is left out of the cost, or of a limit that is set."""
    parts = sized.parts
    is_limited = any(math.isfinite(sized[limit.limit]) for limit in parts.site.limits)
    return [*parts.budget.price_checks, *[parts.site.load.all_known] * is_limited]


def doubts(sized: EvaluatedDesign) -> list[Finding]:
    """Unpriced parts, limits that could not be tested, and devices left out of a limit that is set."""
    left_out, deciding = completeness_checks(sized), set(deciding_checks(sized))
    return [
        finding
        for finding in sized.problems
        if finding.check in left_out or (finding.ok is None and finding.check in deciding)
    ]


def allowances(sized: EvaluatedDesign) -> list[Finding]:
    """Unknowns that are paid for at a usual figure. They hold no design back, but go with its cost."""
    checks = [group.hardware.flash.is_known for group in sized.parts.purchases]
    return [each for each in sized.problems if each.check in checks and each.severity is not Severity.NOTE]


def standing(sized: EvaluatedDesign) -> Standing:
    if not math.isfinite(sized[ranking_line(sized)]):
        return Standing.UNCOSTED
    return Standing.FAILS if errors(sized) else Standing.DOUBTFUL if doubts(sized) else Standing.PASSES


def obstacles(sized: EvaluatedDesign) -> Expr:
    """How many things keep the design from passing, as a formula, for a workbook to follow. 0 is `Standing.PASSES`."""
    parts = sized.parts
    unmet = [negate(known_or(check, 0)) for check in (*deciding_checks(sized), *parts.budget.price_checks)]
    is_limited = any_of(*(is_known(limit.limit) for limit in parts.site.limits))
    left_out = all_of(is_limited, negate(known_or(parts.site.load.all_known, 0)))
    return count_true([*unmet, left_out, negate(is_known(ranking_line(sized)))])


def ranked(designs: Sequence[EvaluatedDesign]) -> list[EvaluatedDesign]:
    """Those that have a cost: the best standing first, and within it the cheapest."""
    costed = [design for design in designs if standing(design) is not Standing.UNCOSTED]
    return sorted(costed, key=lambda design: (standing(design), design[ranking_line(design)]))
