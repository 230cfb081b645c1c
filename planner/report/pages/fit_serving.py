"""Will it fit, for an inference service."""

import math
from collections.abc import Callable

import numpy as np

from planner.formulas.model import DOES_NOT_FIT, FITS, TIGHT
from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Curve, Notice, Plot
from planner.report.charts.palette import Hue
from planner.report.page import Answer, Cell, ChartMaker, Row, Table, TableMaker, View
from planner.report.pages.fit_maps import fit_map, gpus_needed
from planner.report.pages.placement import holder, with_place
from planner.report.wording import figure, objection, problems_on, rule, said, series, verdict_of
from planner.sheet import Topic
from planner.sheet import units as u
from planner.sheet.value_text import write_value
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.layouts import Layouts
from planner.sizing.serving_search import serving_layouts
from planner.studies.fit import with_free_layout

_TERMS = "TP is tensor parallelism, PP pipeline, EP expert and DP data parallelism."
_RUNNERS_UP = 10


@with_place
def answer(sized: EvaluatedDesign, w: str) -> Answer:
    serving, deployment = sized.parts.serving[w], sized.parts.deployments[w]
    memory, replicas = serving.memory, deployment.replicas
    model, gpus = sized.text(f"{w}.model"), sized.text(serving.service.replica_gpus)
    short = [finding for finding in sized.problems if finding.check.key == f"{w}.within_design"]
    if cause := objection(sized, f"{w}.layout_valid", f"{w}.context_allowed", f"{w}.spill_fits"):
        headline, detail = f"{model} cannot be served as planned.", cause.strip()
    elif sized.plain(memory.verdict) == DOES_NOT_FIT:
        free = with_free_layout(sized, w)
        remedy = "Use smaller formats or a shorter context, or pick a GPU with more memory."
        if free.plain(memory.verdict.key) in (FITS, TIGHT):
            remedy = f"With the layout on auto it would fit on {free.text(f'{w}.fewest_gpus')}."
        headline = f"{model} does not fit on {gpus}."
        detail = f"It needs {sized.text(memory.needed)} on each, and may use {sized.text(memory.budget)}. {remedy}"
    else:
        fit = "is a tight fit" if sized.plain(memory.verdict) == TIGHT else "fits"
        has = f", but {holder(sized)} has only {sized.number(sized.parts.hardware_of(w).gpus)}" if short else ""
        headline = f"{model} {fit} on {gpus}, and the load takes {sized.text(replicas.gpus)} in all{has}."
        copies = "copy" if sized[replicas.count] == 1 else "copies"
        detail = (
            f"That is {sized.number(replicas.count)} {copies} of the model, "
            f"with room for {sized.text(memory.sequences)} in each."
        )
        if sized[replicas.decode_pool] > 0:
            detail += f" Writing answers takes {sized.number(replicas.decode_pool)} of them, and the rest read prompts."
    figures = [
        figure(sized, serving.weights.total, f"of weights in {sized.text(serving.weights.format).upper()}"),
        figure(sized, serving.speed.peak_throughput, "from one copy, at most"),
        figure(sized, deployment.ladder.first_token, "until an answer starts"),
        figure(sized, serving.speed.token_time, "for each token after that"),
        figure(sized, serving.speed.decode_ceiling, "for a lone user, at best"),
    ]
    return Answer(verdict_of(problems_on(sized, Topic.FIT, w) or short), headline, figures, detail)


def memory_chart(sized: EvaluatedDesign, w: str) -> Chart:
    memory = sized.parts.serving[w].memory
    finding = f"Weights take {sized.text(memory.resident)} of a GPU and leave {sized.text(memory.pool)} for the cache"
    parts = (
        ("Weights", memory.resident, Hue.BLUE),
        ("Serving software", memory.overhead, Hue.GREY),
        ("KV cache", memory.pool, Hue.GREEN),
    )
    return Bars(
        "Memory on a serving GPU, by part",
        finding,
        ["Each GPU"],
        Axis("Memory", u.GB),
        [series(sized, name, [line], hue) for name, line, hue in parts],
        rules=[rule(sized, "GPU memory", sized.parts.hardware_of(w).gpu.memory)],
    )


def formats_chart(sized: EvaluatedDesign, w: str) -> Chart:
    weights = sized.parts.serving[w].weights
    formats = weights.format.options
    sizes = sized.vary({weights.format.key: np.arange(len(formats))}, [weights.total.key])[weights.total.key]
    finding = (
        f"The weights take from {said(sized, sizes.min(), weights.total)} to "
        f"{said(sized, sizes.max(), weights.total)}, by number format"
    )
    names = [name.upper().replace("NATIVE", "As shipped") for name in formats]
    return Bars(
        "Size of the weights, by number format",
        finding,
        names,
        Axis("Weights", u.GB),
        [BarSeries("Weights", sizes.tolist(), Hue.BLUE)],
    )


def layout_name(tp: float, pp: float, attention_dp: float, disaggregated: float) -> str:
    """In plain words, and then as an engineer would write it."""
    layers = f"Each layer on {tp:.0f} GPUs" if tp > 1 else "One GPU" + " a stage" * (pp > 1)
    words = f"Experts on {tp:.0f} GPUs" if attention_dp else layers
    terms = (f"EP {tp:.0f}, attention DP" if attention_dp else f"TP {tp:.0f}") + f", PP {pp:.0f}" * (pp > 1)
    return f"{words}{_stages_and_pools(pp, disaggregated)} ({terms})"


def _point_name(tp: float, pp: float, attention_dp: float, disaggregated: float) -> str:
    gpus = f"{tp * pp:.0f} GPU{'s' * (tp * pp > 1)} a copy"
    return gpus + ", by experts" * bool(attention_dp) + _stages_and_pools(pp, disaggregated)


def _stages_and_pools(pp: float, disaggregated: float) -> str:
    return f", {pp:.0f} stages" * (pp > 1) + ", two pools" * bool(disaggregated)


def _layouts(sized: EvaluatedDesign, w: str, name: Callable[..., str]) -> tuple[Layouts, list[str]]:
    serving = sized.parts.serving[w]
    layouts = serving_layouts(sized, serving, sized.parts.hardware_of(w), sized.parts.deployments[w])
    rows = zip(*(layouts[line][:_RUNNERS_UP].tolist() for line in serving.service.layout), strict=True)
    return layouts, [name(*row) for row in rows]


def layouts_chart(sized: EvaluatedDesign, w: str) -> Chart:
    serving, (layouts, names) = sized.parts.serving[w], _layouts(sized, w, _point_name)
    subject, traffic, gpus = (
        "Ways to split the model, by memory and speed",
        serving.service.traffic,
        sized.parts.deployments[w].replicas.gpus,
    )
    # Peak output would leave out the reuse and the latency targets on which layouts are ranked.
    output = sized[traffic.requests] * sized[traffic.output_tokens]
    speeds = [output / count if count > 0 else math.nan for count in layouts[gpus][: len(names)].tolist()]
    if not any(speed > 0 for speed in speeds):
        return Notice(subject, "No layout that keeps the values that you have set can serve this load.")
    memory = layouts[serving.memory.needed][: len(names)].tolist()
    others, stages = range(1, len(names)), layouts[serving.service.pp]
    groups = (
        ("In stages, ranked lower as untested", [at for at in others if stages[at] > 1], Hue.GREY),
        ("Runners-up", [at for at in others if stages[at] == 1], Hue.GREEN),
        ("Best", [0], Hue.BLUE),
    )
    curves = [
        Curve(title, [memory[i] for i in at], [speeds[i] for i in at], hue, "points", [names[i] for i in at])
        for title, at, hue in groups
        if at
    ]
    return Plot(
        subject,
        f"The best way to split the model serves the load on {said(sized, layouts[gpus][0], gpus)}",
        Axis("Weights, software and one conversation, on a GPU", u.GB),
        Axis("Output of each GPU, at this load", u.TOKENS_PER_S),
        curves,
        [rule(sized, "Memory allowed", serving.memory.budget, vertical=True)],
    )


def runners_up(sized: EvaluatedDesign, w: str) -> Table:
    serving, (layouts, names) = sized.parts.serving[w], _layouts(sized, w, layout_name)
    shown = (
        serving.memory.needed,
        serving.speed.peak_throughput,
        serving.speed.token_time,
        sized.parts.deployments[w].replicas.gpus,
    )
    rows = []
    for i, name in enumerate(names):
        in_use = all(sized[key] == values[i] for key, values in layouts.inputs.items())
        numbers = [Cell(said(sized, layouts[line][i], line), float(layouts[line][i])) for line in shown]
        verdict = Cell(write_value(layouts.verdict, np.nan_to_num(layouts[layouts.verdict][i], nan=2)))
        rows.append(
            Row(
                [Cell(name, marked=in_use), *numbers, verdict],
                {key: write_value(sized.line(key), values[i]) for key, values in layouts.inputs.items()},
            )
        )
    columns = (
        "How a copy is split",
        "Memory needed",
        "Peak output",
        "Time for each token",
        "GPUs for the load",
        "Verdict",
    )
    note = (
        "Those that answer fast enough on the fewest GPUs come first. Stages, which each hold some of the layers, rank "
        "lower. Two pools, one to read prompts and one to write answers, must save a node's GPUs."
    )
    return Table("Other ways to split the model over GPUs", columns, rows, note, {0: _TERMS})


VIEW = View(
    (
        "design.system",
        "design.nodes",
        "{w}.model",
        "{w}.weight_format",
        "{w}.input_tokens",
        "{w}.output_tokens",
        "{w}.people",
        "{w}.sequences",
    ),
    answer,
    (
        ChartMaker("memory", memory_chart),
        ChartMaker("gpus-needed", gpus_needed, slow=True),
        ChartMaker("weight-formats", formats_chart),
        ChartMaker("layouts", layouts_chart),
        ChartMaker("fit-map", fit_map, slow=True),
    ),
    (TableMaker("Other layouts", runners_up),),
)
