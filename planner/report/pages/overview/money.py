"""Whether the money that is set aside covers the purchases, and what is left."""

import math

from planner.report.headline import unpriced
from planner.report.wording import listed, said
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.studies.ranking import servers_priced

_MOST_LISTED = 3


def money_left(sized: EvaluatedDesign) -> str:
    """A sentence for the money by year and one for the budget limit, where they are entered."""
    if not servers_priced(sized):
        return ""
    return " ".join(filter(None, (_of_money_by_year(sized), _of_limit(sized))))


def _of_money_by_year(sized: EvaluatedDesign) -> str:
    limits, years = sized.parts.budget.limits, sized.parts.calendar.from_start
    last = limits.left[years[-1]]
    if math.isnan(sized[last]):
        return ""
    arrives = {year: line for year in years if sized[line := limits.available[year]] > 0}
    yours = f"Your {said(sized, sized.value_of(limits.set_aside), last)}"
    if 0 < len(arrives) <= _MOST_LISTED and list(arrives) != [0]:
        when = [f"{sized.text(line)} {f'in {sized.date_text(y)}' if y else 'now'}" for y, line in arrives.items()]
        yours += f" ({listed(when)})"
    if sized[limits.funds.check] == 0:
        tightest = min(years, key=lambda year: sized[limits.left[year]])
        short = "at least " * bool(unpriced(sized)) + said(sized, -sized[limits.left[tightest]], last)
        fault = "does not cover the purchases" if sized[last] < 0 else "comes too late for the purchases"
        return f"{yours} {fault}: you are {short} short in {sized.date_text(tightest)}."
    if unpriced(sized):
        return f"{yours} covers what has a price, and leaves at most {sized.text(last)}."
    return f"{yours} covers the purchases, and leaves {sized.text(last)}."


def _of_limit(sized: EvaluatedDesign) -> str:
    whole = sized.parts.budget.limits.total
    if math.isnan(left := sized[whole.limit] - sized[whole.use]):
        return ""
    amount, is_incomplete = said(sized, abs(left), whole.limit), bool(unpriced(sized))
    if left < 0:
        return f"It is {'at least ' * is_incomplete}{amount} over the budget."
    return f"{'At most ' * is_incomplete}{amount} of the budget is left."
