"""The decision in twelve slides at most, for a board that gives it ten minutes."""

from planner.report.story.decision import limits, money, need, options, purchases, request, risk, site, workloads

_ARGUMENT = (
    request.PAGE,
    need.PAGE,
    options.PAGE,
    purchases.PAGE,
    money.COST,
    money.CHARGE,
    money.EARNINGS,
    site.PAGE,
    workloads.PAGE,
    risk.PAGE,
)
DECISION = (request.COVER, *_ARGUMENT, limits.after(_ARGUMENT))
