"""The four ways to save, side by side, and the one in force."""


from planner.formulas.checkpoints.contents import Contents
from planner.formulas.checkpoints.first_level import FirstLevel
from planner.formulas.checkpoints.goodput import (
    EXACT,
    Failures,
    Saves,
    SecondLevel,
    best_interval,
    one_level,
    two_level,
)
from planner.formulas.checkpoints.method import SaveMethod
from planner.formulas.checkpoints.path import WritePath
from planner.formulas.line_group import line_group
from planner.formulas.training.job import Job
from planner.sheet import (
    Choice,
    Expr,
    Line,
    Section,
    Topic,
    ceil,
    constant,
    floor,
    known_or,
    largest,
    sqrt,
    when,
)
from planner.sheet import units as u

STRATEGIES = {
    "gathered": "Through one GPU",
    "sharded": "From all GPUs (sharded)",
    "async": "In the background (async)",
    "two-level": "Two-level",
}


@line_group
class Compared:
    stall: Line
    interval: Line
    goodput: Line


@line_group
class Strategy:
    choice: Choice
    mtbf: Line
    stall: Line
    failures: Failures
    saves: Saves
    second_level: SecondLevel
    relaunch: Line
    planning_mtbf: Line
    compared: dict[str, Compared]

    def goodput(self, interval: Expr, saves: Saves | None = None, shared: SecondLevel | None = None) -> Expr:
        saves = saves or self.saves
        interval = largest(interval, saves.drain)
        with_two = two_level(self.failures, saves, shared or self.second_level, interval)
        return when(self.choice.is_("two-level"), with_two, one_level(self.failures, saves, interval))


def checkpoint_strategy(
    job: Job, contents: Contents, method: SaveMethod, path: WritePath, level: FirstLevel
) -> Strategy:
    s, size = job.s.under("Pause and restart", Topic.CHECKPOINTS), contents.size
    choice, mtbf, relaunch = method.strategy, method.failures.mtbf, method.failures.relaunch
    failures = Failures(mtbf, method.failures.downtime)
    background, local = choice.is_("async"), choice.is_("two-level")
    rate = s.line(
        "checkpoint_rate", "Write rate of a save", u.GB_PER_S,
        when(choice.is_("gathered"), path.gathered, path.sharded),
        "To shared storage, through the slowest stage.",
    )
    durable = s.line(
        "durable_time", "Time to write a checkpoint safely", u.SECOND, size / rate,
        "The checkpoint's size over the write rate.",
    )
    reload = s.line(
        "shared_restart", "Restart from shared storage", u.MINUTE,
        relaunch + contents.restored / path.read,
        "Relaunching, then reading the checkpoint back.",
    )
    staged = Saves(size / path.to_host, durable, reload)
    nearby = Saves(size / level.write, constant(0, u.SECOND), relaunch + contents.restored / level.read)
    stall = s.line(
        "checkpoint_stall", "Pause for a save (stall)", u.SECOND,
        when(background, staged.stall, when(local, nearby.stall, durable)),
        "The time that training stands still.",
    )
    drain = s.line(
        "checkpoint_drain", "Writing in the background (drain)", u.SECOND, when(background, durable, 0),
        "The time after the pause until the save is safely on storage.",
    )
    restart = s.line(
        "restart_time", "Restart time", u.MINUTE,
        when(local, nearby.restart, reload),
        "From a failure until computing resumes.",
    )
    s.check(
        "saves_finish", "A save and a restart are short beside the time between failures",
        largest(stall + drain, restart) < mtbf,
        "A save takes {0} and a restart {1}, and the job fails every {2}, so it will hardly progress.",
        durable, restart, mtbf, fix=choice, advice="Use faster storage, or fewer GPUs.",
    )

    second, share, drained = s.under("Two-level saves"), level.lost, method.drained
    local_stall = known_or(nearby.stall, durable)
    one_in_flight = ceil(durable / sqrt(2 * local_stall * mtbf / (1 - share)))
    balanced = floor(sqrt(durable * (1 - share) / (local_stall * share)) + 0.5)
    every = second.line(
        "shared_every", "Local saves for each shared one", u.COUNT,
        largest(when(drained.yes, one_in_flight, balanced), 1),
        "As often as background writing allows, or near the best ratio for the two pauses.",
    )
    # A failure during a drain falls back one shared copy further, which on average costs the drain's length.
    shared = SecondLevel(when(drained.yes, 0, durable), reload + when(drained.yes, durable, 0), share, every)

    planning_mtbf = second.line(
        "planning_mtbf", "Time between the failures that saves guard against", u.HOUR,
        when(local, mtbf / (1 - share), mtbf),
        "Local saves help only with the failures that spare them.",
    )

    no_drain = constant(0, u.SECOND)
    candidates = {
        "gathered": Saves(size / path.gathered, no_drain, reload),
        "sharded": Saves(when(choice.is_("gathered"), size / path.sharded, durable), no_drain, reload),
        "async": staged,
        "two-level": nearby,
    }
    compared = {
        name: _compared(
            s.under("Ways to save, compared"), name, saves, failures, shared if name == "two-level" else None
        )
        for name, saves in candidates.items()
    }
    return Strategy(
        choice, mtbf, stall, failures, Saves(stall, drain, restart), shared, relaunch, planning_mtbf, compared
    )


def _compared(s: Section, name: str, saves: Saves, failures: Failures, shared: SecondLevel | None) -> Compared:
    key, title = name.replace("-", "_"), STRATEGIES[name]
    stall = s.line(f"{key}_stall", f"{title}: pause", u.SECOND, saves.stall, "The time that training stands still.")
    saves = Saves(stall, saves.drain, saves.restart)
    interval = best_interval(
        s, f"{key}_interval", f"{title}: best interval", saves,
        failures.mtbf / (1 - shared.share) if shared else failures.mtbf,
    )
    formula = two_level(failures, saves, shared, interval) if shared else one_level(failures, saves, interval)
    return Compared(
        stall,
        interval,
        s.line(
            f"{key}_goodput", f"{title}: useful time", u.FRACTION, formula,
            "Goodput: the share of the run not lost to saves and failures, at this way's best interval.", source=EXACT,
        ),
    )
