"""The Checkpoints page's charts."""

import math

import numpy as np

from planner.formulas.checkpoints.cadence import POLICIES, Policy
from planner.report.charts.handles import Handle
from planner.report.charts.kinds import Axis, Bars, Chart, Curve, Notice, Plot
from planner.report.charts.palette import Hue
from planner.report.pages.checkpoints.headline import HOPELESS, answer
from planner.report.wording import log_steps, point, rule, said, series, swept
from planner.sheet import units as u
from planner.sheet.formatting import grouped
from planner.sizing.evaluated_design import EvaluatedDesign


def interval_chart(sized: EvaluatedDesign, w: str) -> Chart:
    cadence, subject, lost = (
        sized.parts.checkpoints[w].cadence,
        "Time lost against the interval between saves",
        sized.line(f"{w}.time_lost"),
    )
    policies, best = cadence.policies.values(), cadence.policies["optimum"]
    if not sized[best.goodput] >= HOPELESS:
        return Notice(subject, answer(sized, w).sentence)
    intervals = [sized[cadence.interval], *(sized[policy.interval] for policy in policies)]
    over = log_steps(
        max(min(sized[best.interval] / 8, *intervals), sized[best.interval] / 1000),
        max(sized[best.interval] * 4, *intervals) * 1.3,
    )
    # Policies that fall together, as Young's and the optimum usually do, share one point and one label.
    names: dict[Policy, list[str]] = {}
    for name, policy in cadence.policies.items():
        near = (other for other in names if math.isclose(sized[other.interval], sized[policy.interval], rel_tol=0.15))
        names.setdefault(next(near, policy), []).append(POLICIES[name])
    marked = list(names)
    labels = [first + f" and {len(rest)} more" * bool(rest) for first, *rest in names.values()]
    points = Curve(
        "Rules for the interval",
        [sized[p.interval] for p in marked],
        [1 - sized[p.goodput] for p in marked],
        Hue.ORANGE,
        "points",
        labels,
        live=[(p.interval, 1 - p.goodput) for p in marked],
    )
    rule_loss = said(sized, 1 - sized[cadence.policies["mlcommons"].goodput], lost)
    finding = (
        f"Saving every {sized.text(best.interval)} loses {said(sized, 1 - sized[best.goodput], lost)} of the time; "
        f"MLCommons' rule loses {rule_loss}"
    )
    curves = [swept(sized, "Time lost", cadence.interval, over, lost, Hue.BLUE), points]
    in_use, own = cadence.interval, cadence.policies["own"].interval
    choices = [(cadence.choice.key, "own"), *[(in_use.key, "auto")] * sized.is_overridden(in_use)]
    return Plot(
        subject,
        finding,
        Axis("Interval", u.MINUTE, log=True),
        Axis("Time lost", u.FRACTION),
        curves,
        [rule(sized, "In use", in_use, vertical=True)],
        [Handle("Interval between saves", own.key, own.unit, sized[in_use], choices=choices)],
    )


def losses_chart(sized: EvaluatedDesign, w: str) -> Chart:
    losses = sized.parts.checkpoints[w].cadence.losses
    if math.isnan(sized[f"{w}.time_lost"]):
        return Notice("Where the lost time goes", answer(sized, w).sentence)
    most = max(sized[line] for line in losses)
    worst = " and ".join(line.label.lower() for line in losses if sized[line] >= 0.8 * most)
    finding = f"{sized.text(f'{w}.time_lost')} of the time is lost, mainly to {worst}"
    # With nothing to measure them by, the bars would fill the chart however small the loss.
    allowed = sized.line(f"{w}.mlcommons_share")
    return Bars(
        "Where the lost time goes",
        finding,
        [line.label for line in losses],
        Axis("Share of the run", u.FRACTION),
        [series(sized, "Lost", losses, Hue.RED if most > sized[allowed] else Hue.BLUE)],
        rules=[rule(sized, "Loss allowed", allowed)],
    )


def scale_chart(sized: EvaluatedDesign, w: str) -> Chart:
    gpus, lines = sized.parts.training[w].job.layout.gpus, sized.parts.checkpoints[w]
    over, mtbf, goodput = (
        log_steps(min(8, sized[gpus]), max(131_072, sized[gpus]), whole=True),
        lines.strategy.mtbf,
        lines.cadence.goodput,
    )
    # Failures grow with the job while the write path stays as it is.
    values = sized.vary({mtbf.key: sized[mtbf] * sized[gpus] / over}, [goodput.key])[goodput.key]
    if np.isnan(values).all():
        return Notice("Useful training time, by the size of the job", answer(sized, w).sentence)
    poor = over[values < 0.9]
    finding = (
        f"With this storage, useful time is below 90% from about {grouped(float(f'{poor[0]:.2g}'))} GPUs"
        if len(poor)
        else "With this storage, useful time stays above 90% at every size"
    )
    curves = [
        Curve("With this storage", over.tolist(), values.tolist(), Hue.BLUE),
        point(sized, "This job", gpus, goodput),
    ]
    return Plot(
        "Useful training time, by the size of the job",
        finding,
        Axis("GPUs in the job", log=True),
        Axis("Useful time", u.FRACTION),
        curves,
    )


def path_chart(sized: EvaluatedDesign, w: str) -> Chart:
    path = sized.parts.checkpoints[w].path
    slowest = sized.text(path.slowest)
    article = "" if slowest == "GPU to host" else "the "
    finding = f"The slowest stage of a save is {article}{slowest}, at {sized.text(path.sharded)}"
    stages = path.stages.values()
    return Bars(
        "Speed of each stage of a save",
        finding,
        [line.label for line in stages],
        Axis("Rate", u.GB_PER_S),
        [series(sized, "Rate", stages, Hue.BLUE)],
    )
