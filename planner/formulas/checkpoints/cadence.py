"""How often to save: the policies side by side, and the goodput and length of a run under the one in force."""


from planner.formulas.checkpoints.goodput import EXACT, best_interval
from planner.formulas.checkpoints.method import SaveMethod
from planner.formulas.checkpoints.strategies import Strategy
from planner.formulas.line_group import line_group
from planner.formulas.training.job import Job
from planner.sheet import (
    Choice,
    Expr,
    Line,
    Section,
    Severity,
    Source,
    Topic,
    chance_of_any,
    known_or,
    largest,
    published,
    reported,
    smallest,
    sqrt,
    when,
)
from planner.sheet import units as u

POLICIES = {
    "optimum": "Least time lost",
    "young": "Square-root rule",
    "mlcommons": "MLCommons 5% rule",
    "quarter": "4 saves between failures",
    "half": "2 saves between failures",
    "own": "Your own choice",
}
_RULE = published("MLCommons' rule of thumb for the MLPerf Storage checkpoint workload", "2025")


@line_group
class Policy:
    interval: Line
    goodput: Line
    run_time: Line


@line_group
class Cadence:
    choice: Choice
    policies: dict[str, Policy]
    interval: Line
    goodput: Line
    run_time: Line
    losses: tuple[Line, ...]


def checkpoint_cadence(
    job: Job, compute_time: Line, method: SaveMethod, strategy: Strategy, stall_allowed: Line
) -> Cadence:
    s, mtbf, saves = job.s.under("Interval between saves", Topic.CHECKPOINTS), strategy.mtbf, strategy.saves
    choice = method.policy
    optimum = best_interval(s, "optimal_interval", "Best interval between saves", saves, strategy.planning_mtbf)
    rule = s.under("MLCommons 5% rule")
    loss = rule.input(
        "mlcommons_share", "MLCommons rule: share of time lost", u.FRACTION, 0.05,
        "The share of time that the rule allows for failures, and the same again for pauses to save.",
        positive=True, maximum=0.5, source=_RULE,
    )
    period = rule.line(
        "mlcommons_period", "MLCommons rule: time from save to save", u.MINUTE, mtbf * loss,
        "At 5%, twenty saves between failures.",
        source=_RULE,
    )
    allowed = rule.line(
        "mlcommons_stall", "MLCommons rule: pause allowed", u.SECOND, period * loss,
        "The rule's share of the time from one save to the next.",
        source=_RULE,
    )
    rule.line(
        "mlcommons_rate", "MLCommons rule: write rate needed", u.GB_PER_S, method.size / allowed,
        "The checkpoint's size over the pause allowed.",
        source=_RULE,
    )

    compared = s.under("Rules for the interval, compared")

    def within_run(interval: Expr) -> Expr:
        return smallest(interval, known_or(compute_time, interval))

    def interval_by(name: str, formula: Expr, help: str, source: Source | None = None) -> Line:
        return compared.line(
            f"{name}_interval", f"{POLICIES[name]}: interval", u.MINUTE, within_run(formula), help, source=source
        )

    intervals = {
        "optimum": optimum,
        "young": interval_by(
            "young", sqrt(2 * saves.stall * mtbf),
            "Young's formula: the square root of twice the pause times the time between failures. It is near the best.",
            reported("Young, Communications of the ACM", "1974"),
        ),
        "mlcommons": interval_by(
            "mlcommons", period - allowed, "The rule's time from save to save, less the pause that it allows.", _RULE
        ),
        "quarter": interval_by("quarter", mtbf / 4, "A rule of thumb that suits only very slow saves."),
        "half": interval_by("half", mtbf / 2, "A rule of thumb that suits only very slow saves."),
        "own": method.own_interval,
    }
    policies = {}
    for name, interval in intervals.items():
        share = compared.line(
            f"{name}_goodput", f"{POLICIES[name]}: useful time", u.FRACTION, strategy.goodput(interval),
            "Goodput: the share of the run that is not lost to saves and failures.",
            source=EXACT,
        )
        policies[name] = Policy(
            interval,
            share,
            compared.line(
                f"{name}_run_time", f"{POLICIES[name]}: time to finish", u.DAY, compute_time / share,
                "How long one run takes if it saves by this rule.",
            ),
        )

    chosen = s.line(
        "policy_interval", "Interval by the rule chosen", u.MINUTE, choice.select(intervals),
        "The time between saves that the chosen rule gives.",
    )
    interval = s.line(
        "checkpoint_interval", "Interval between saves", u.MINUTE,
        largest(within_run(chosen), saves.drain),
        "Computing time between saves, without the pause. It is no longer than the run.",
    )
    goodput = s.line(
        "goodput", "Useful time (goodput)", u.FRACTION, strategy.goodput(interval),
        "The share of the run that is not lost to saves and failures.",
        source=EXACT,
    )
    run_time = s.line(
        "run_time", "Time to finish a run", u.DAY, compute_time / goodput,
        "With saves, failures and restarts, and no queueing.",
    )
    s.check(
        "one_in_flight", "Each save is written before the next", interval >= saves.drain,
        "The interval of {0} is shorter than a save takes to write, so saves wait for each other.",
        interval, severity=Severity.WARNING, fix=interval,
    )
    s.check(
        "stall_within_allowance", "The pause for a save is within what storage was sized for",
        saves.stall <= stall_allowed,
        "A save pauses training for {0}, and {1} is allowed.",
        strategy.stall, stall_allowed, severity=Severity.NOTE, fix=strategy.choice,
        advice="Speed up the slowest stage of a save, or save in the background.",
    )
    return Cadence(
        choice, policies, interval, goodput, run_time,
        _losses(s.under("Where the time goes"), strategy, interval, goodput),
    )


def _losses(s: Section, strategy: Strategy, interval: Line, goodput: Line) -> tuple[Line, ...]:
    mtbf, downtime, saves, shared = strategy.mtbf, strategy.failures.downtime, strategy.saves, strategy.second_level
    stall = saves.stall + when(strategy.choice.is_("two-level"), shared.stall / shared.every, 0)
    lost = s.line(
        "time_lost", "Time lost to saves and failures", u.FRACTION, 1 - goodput,
        "The share of the run that is not useful work.",
    )
    saving = s.line(
        "saving_share", "Saving", u.FRACTION,
        goodput * stall / largest(interval, saves.drain),
        "The share of the run spent paused for the saves that were kept.",
    )
    restarting = s.line(
        "restart_share", "Restarting and down", u.FRACTION,
        smallest((downtime + mtbf * chance_of_any(saves.restart / mtbf)) / (mtbf + downtime), lost - saving),
        "The share of the run spent restarting or waiting after failures.",
    )
    return (
        saving,
        s.line(
            "redone_share", "Redoing work", u.FRACTION,
            largest(lost - saving - restarting, 0),
            "The share of the run spent repeating work that a failure lost.",
        ),
        restarting,
    )
