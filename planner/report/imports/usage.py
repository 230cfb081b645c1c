"""What monitoring shows of how busy the GPUs were."""

from itertools import pairwise

from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Curve, Plot, Rule
from planner.report.charts.palette import Hue
from planner.report.imports.figures import counted, described
from planner.report.page import Answer, Figure, Verdict
from planner.sheet import units as u
from planner.sheet.formatting import grouped
from planner.studies.activity import BANDS, Activity


def activity_answer(activity: Activity, *, is_taken: bool) -> Answer:
    gpus = "The GPUs" if activity.gpus is None else counted(activity.gpus, "GPU")
    headline, detail = f"{gpus} computed for {_share(activity.mean)} of the time.", ""
    figures = [
        Figure(_share(activity.mean), "of the time spent computing"),
        Figure(grouped(activity.readings), "readings"),
        Figure(described(activity.span or None, u.HOUR), "period covered"),
    ]
    if activity.gpus is not None:
        detail = f"{_share(activity.in_use)} of the readings show some work, so jobs held the GPUs at least that often."
        figures.insert(1, Figure(_share(activity.in_use), "of readings show some work"))
    return Answer(Verdict.GOOD if is_taken else Verdict.CAUTION, headline, figures, detail)


def activity_charts(activity: Activity) -> list[Chart]:
    bands = Bars(
        "Readings by how busy the GPU was",
        f"{_share(activity.by_band[0])} of the readings show an idle GPU",
        ["Idle", *(f"{low:.0%} to {high:.0%}" for low, high in pairwise(BANDS[1:]))],
        Axis("Share of the readings", u.FRACTION),
        [BarSeries("Readings", activity.by_band, Hue.BLUE)],
    )
    if not activity.course:
        return [bands]
    times, means = zip(*activity.course, strict=True)
    course = Plot(
        "Time computing, over the period",
        f"The fleet’s mean runs from {_share(min(means))} to {_share(max(means))}",
        Axis("Hours from the first reading", u.HOUR),
        Axis("Time computing", u.FRACTION),
        [Curve("All GPUs", times, means, Hue.BLUE)],
        [Rule("Mean", activity.mean)],
    )
    return [course, bands]


def _share(value: float) -> str:
    return described(value, u.FRACTION)
