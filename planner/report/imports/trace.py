"""What a request trace shows."""

from planner.report.charts.kinds import Axis, Chart, Curve, Plot, Rule
from planner.report.charts.palette import Hue
from planner.report.imports.figures import counted, described
from planner.report.page import Answer, Cell, Figure, Row, Table, Verdict
from planner.sheet import units as u
from planner.sheet.formatting import grouped
from planner.studies.replay import WORKING_SET_SHARE, Replay
from planner.studies.traffic import LONG_TRACE, Traffic

_MOST_STEPS = 200
_REQUESTS_A_STEP = 10


def traffic_answer(traffic: Traffic) -> Answer:
    requests, replay = counted(traffic.requests, "request"), traffic.reuse
    figures = [
        Figure(grouped(traffic.mean_input), "input tokens, on average"),
        Figure(grouped(traffic.mean_output), "output tokens, on average"),
        Figure(described(traffic.mean_rate), "requests a second"),
        Figure(described(traffic.span, u.MINUTE), "length of the trace"),
    ]
    if traffic.span > LONG_TRACE:
        figures.insert(2, Figure(described(traffic.busiest_rate), "requests a second, busiest hour"))
    if replay is None:
        headline = f"The trace has {requests}, but does not show how much of their input repeats."
        return Answer(Verdict.CAUTION, headline, figures, "That is unknown, since it has no ids for blocks of prompts.")
    if not replay.hits:
        headline = f"The trace has {requests}, and a cache would spare none of their input."
        return Answer(Verdict.CAUTION, headline, figures, "No two prompts start alike.")
    headline = f"The trace has {requests}, and a cache could spare {described(replay.best_hit_rate, u.FRACTION)} of"
    detail = (
        "That is the best hit rate, with a cache of any size. "
        f"One of {described(replay.working_set, u.TOKENS)} gives {WORKING_SET_SHARE:.0%} of it."
    )
    return Answer(Verdict.GOOD, f"{headline} their input.", figures, detail)


def traffic_charts(traffic: Traffic) -> list[Chart]:
    charts = [_replay_chart(traffic.reuse)] if traffic.reuse else []
    if rate := traffic.busiest_rate:
        times, rates = traffic.rates(min(max(traffic.requests // _REQUESTS_A_STEP, 2), _MOST_STEPS))
        is_long = traffic.span > LONG_TRACE
        load = Plot(
            "Load over the trace",
            f"{'The busiest hour' if is_long else 'The trace'} has {described(rate)} requests a second",
            Axis(f"{'Hours' if is_long else 'Minutes'} from the first request", u.HOUR if is_long else u.MINUTE),
            Axis("Requests a second"),
            [Curve("This trace", times, rates, Hue.BLUE)],
            [Rule("The plan takes", rate)],
        )
        charts.append(load)
    return charts


def replay_table(replay: Replay) -> Table:
    rows = [Row([Cell(grouped(size), size), Cell(described(rate, u.FRACTION), rate)]) for size, rate in replay.curve()]
    return Table("Hit rate", ("Size of the cache (tokens)", "Input found in the cache"), rows)


def _replay_chart(replay: Replay) -> Chart:
    capacities, rates = zip(*replay.curve(), strict=True)
    return Plot(
        "Hit rate against cache capacity",
        f"A cache finds at most {described(replay.best_hit_rate, u.FRACTION)} of the input",
        Axis("Cache capacity", u.TOKENS, log=True),
        Axis("Input tokens found in the cache", u.FRACTION),
        [Curve("This trace", capacities, rates, Hue.BLUE)],
        [Rule(f"{WORKING_SET_SHARE:.0%} of the best", replay.working_set, "x")] if replay.hits else [],
    )
