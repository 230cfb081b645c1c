"""Will it fit, for a training job."""

import numpy as np

from planner.formulas.model import DOES_NOT_FIT, FITS, TIGHT
from planner.report.charts.kinds import Axis, Bars, BarSeries, Chart, Curve, Notice, Plot
from planner.report.charts.palette import Hue
from planner.report.page import Answer, Cell, ChartMaker, Row, Table, TableMaker, View
from planner.report.pages.fit_maps import fit_map, gpus_needed
from planner.report.pages.placement import holder, with_place
from planner.report.wording import figure, objection, point, problems_on, rule, said, verdict_of
from planner.sheet import Topic
from planner.sheet import units as u
from planner.sheet.formatting import grouped
from planner.sheet.value_text import write_value
from planner.sizing.evaluated_design import EvaluatedDesign
from planner.sizing.layouts import Layouts
from planner.sizing.training_search import training_layouts
from planner.studies.fit import with_free_layout

_PART_HUES = (Hue.BLUE, Hue.SKY, Hue.PURPLE, Hue.ORANGE, Hue.YELLOW, Hue.GREY)
_DEGREES = {
    "tp": "each layer on {} GPUs",
    "pp": "{} stages",
    "cp": "each text on {} GPUs",
    "ep": "experts on {} GPUs",
    "dp": "{} copies",
}
_COLUMNS = {
    "How the job is split": "TP is tensor parallelism, PP pipeline, CP context, EP expert and DP data parallelism.",
    "Memory": "On the fullest GPU.",
    "Speed of each GPU": "A token is a word, or part of one.",
    "Verdict": "",
    "Recomputation": "Working results out twice rather than keeping them, which trades time for memory.",
    "ZeRO": "What the copies share out: 1 the optimizer, 2 the gradients too, 3 the weights too.",
    "Micro-batch": "The texts that a GPU works on at once.",
    "Virtual stages": "The slices into which each stage is cut, so that GPUs wait less for one another.",
}
_RUNNERS_UP = 12
_POINTS_SHOWN = 120


def _split(degrees: dict[str, float]) -> str:
    """In plain words, and then as an engineer would write it."""
    used = {name: grouped(value) for name, value in degrees.items() if value > 1}
    words = ", ".join(_DEGREES[name].format(value) for name, value in used.items())
    terms = ", ".join(f"{name.upper()} {value}" for name, value in used.items())
    return f"{words[0].upper()}{words[1:]} ({terms})" if used else "One GPU"


@with_place
def answer(sized: EvaluatedDesign, w: str) -> Answer:
    training = sized.parts.training[w]
    layout, memory, run_time = training.job.layout, training.memory, sized.parts.checkpoints[w].cadence.run_time
    model, gpus, verdict = sized.text(f"{w}.model"), sized.text(layout.gpus), sized.plain(memory.verdict)
    need, design = sized.text(memory.reserved), sized.parts.hardware_of(w).gpus
    if not sized[layout.valid]:
        headline, detail = f"{model} cannot be split over {gpus} in this way.", _remedy(sized, w)
    elif cause := objection(sized, f"{w}.context_allowed", f"{w}.offload_fits"):
        headline, detail = f"{model} cannot train as planned.", cause
    elif verdict == DOES_NOT_FIT:
        has = sized.text(sized.parts.hardware_of(w).gpu.memory)
        headline = f"{model} does not fit on {gpus}."
        detail = f"It needs {need} on each, and one has {has}. {_remedy(sized, w)}"
    elif sized[layout.gpus] > sized[design] > 0:
        nodes = sized.text(layout.nodes)
        headline = f"{model} needs {gpus} ({nodes}) to train, and {holder(sized)} has {sized.number(design)}."
        detail = ""
    else:
        room = f"with {'only ' * (verdict == TIGHT)}{sized.text(memory.spare)} to spare on each"
        headline = f"{model} trains on {gpus} in {sized.text(run_time)}, {room}."
        detail = objection(sized, layout.batch_kept.key, training.job.all_used.key)
    figures = [
        figure(sized, memory.reserved, "of memory on the fullest GPU"),
        figure(sized, layout.nodes, f"for one run, on {gpus}"),
        figure(sized, training.speed.per_gpu, "on each GPU"),
        figure(sized, run_time, "to finish a run"),
    ]
    return Answer(verdict_of(problems_on(sized, Topic.FIT, w)), headline, figures, detail.strip())


def _remedy(sized: EvaluatedDesign, w: str) -> str:
    layout = sized.parts.training[w].job.layout
    if sized[layout.fewest_gpus] > sized[layout.gpus]:
        return f"It would fit on {sized.text(layout.fewest_gpus)}."
    free = with_free_layout(sized, w)
    if free.plain(f"{w}.verdict") in (FITS, TIGHT):
        return f"With the layout on auto it would fit on {free.text(layout.gpus.key)}."
    return "Shorten the sequence, offload the optimizer, use LoRA, or pick a GPU with more memory."


def memory_chart(sized: EvaluatedDesign, w: str) -> Chart:
    job, memory = sized.parts.training[w].job, sized.parts.training[w].memory
    parts, recompute = [*memory.parts.values(), memory.slack], job.layout.recompute
    other = "none" if sized.plain(recompute) == "full" else "full"
    variants: dict[str, dict[str, float]] = {
        "Twice the GPUs": {job.layout.gpus.key: 2 * sized[job.layout.gpus]},
        "Twice the sequence": {job.sequence.key: 2 * sized[job.sequence]},
        "Full recomputation" if other == "full" else "No recomputation": {
            recompute.key: recompute.options.index(other)
        },
    }
    varied = [sized.vary(changes, [part.key for part in parts]) for changes in variants.values()]
    bars = [
        BarSeries(part.label, [sized[part], *(float(v[part.key]) for v in varied)], hue, [part, *[None] * len(varied)])
        for part, hue in zip(parts, _PART_HUES, strict=True)
    ]
    return Bars(
        "Memory on the fullest GPU, by part",
        f"The job needs {sized.text(memory.reserved)} on a GPU, {sized.text(memory.use)} of what it has",
        ["This job", *variants],
        Axis("Memory", u.GB),
        bars,
        rules=[rule(sized, "GPU memory", sized.parts.hardware_of(w).gpu.memory)],
    )


def zero_chart(sized: EvaluatedDesign, w: str) -> Chart:
    layout, state = sized.parts.training[w].job.layout, sized.line(f"{w}.state_per_gpu")
    unsplit = dict.fromkeys((line.key for line in (layout.tp, layout.pp, layout.cp, layout.ep)), 1)
    sizes = sized.vary({**unsplit, layout.zero_stage.key: np.arange(4)}, [state.key])[state.key]
    return Bars(
        "Memory saved by sharing the model out over the GPUs (ZeRO)",
        f"On {sized.text(layout.gpus)}, sharing out the model cuts it from {said(sized, sizes[0], state)} to "
        f"{said(sized, sizes[3], state)} each",
        ["Not shared", "ZeRO 1: optimizer", "ZeRO 2: and gradients", "ZeRO 3: and weights"],
        Axis("Model state on a GPU, with data parallelism alone", u.GB),
        [BarSeries("Model state", sizes.tolist(), Hue.PURPLE)],
        rules=[rule(sized, "GPU memory", sized.parts.hardware_of(w).gpu.memory)],
    )


def _layouts(sized: EvaluatedDesign, w: str) -> Layouts:
    training = sized.parts.training[w]
    return training_layouts(sized, training, sized.parts.hardware_of(w), [int(sized[training.job.layout.gpus])])


def _name(sized: EvaluatedDesign, w: str, layouts: Layouts, i: int) -> str:
    return _split({name: layouts[sized.line(f"{w}.{name}")][i] for name in _DEGREES})


def layouts_chart(sized: EvaluatedDesign, w: str) -> Chart:
    training, layouts, capacity = sized.parts.training[w], _layouts(sized, w), sized.parts.hardware_of(w).gpu.memory
    reserved, speed, verdict = training.memory.reserved, training.speed.per_gpu, training.memory.verdict
    subject = "Ways to split the job, by memory and speed"
    valid = (layouts[training.job.layout.valid] == 1) & np.isfinite(layouts[speed])
    if not valid.any():
        return Notice(subject, "No valid layout keeps the values that you have set.")
    near = valid & (layouts[reserved] <= 2 * max(sized[capacity], layouts[reserved][valid].min()))
    curves = []
    for position, hue in enumerate((Hue.GREEN, Hue.ORANGE, Hue.GREY)):
        chosen = np.flatnonzero(near & (layouts[verdict] == position))
        chosen = chosen[:: len(chosen) * 3 // _POINTS_SHOWN + 1]
        if len(chosen):
            name = verdict.options[position].capitalize()
            tips = [_name(sized, w, layouts, i) for i in chosen.tolist()]
            curves.append(
                Curve(
                    name, layouts[reserved][chosen].tolist(), layouts[speed][chosen].tolist(), hue, "points", tips=tips
                )
            )
    fitting = int((valid & (layouts[verdict] == 0)).sum())
    gpus = sized.text(training.job.layout.gpus)
    return Plot(
        subject,
        f"{grouped(fitting)} of {grouped(int(valid.sum()))} ways to split the job over {gpus} fit with room to spare",
        Axis("Memory on the fullest GPU", u.GB),
        Axis("Speed of each GPU", u.TOKENS_PER_S),
        [*curves, point(sized, "In use", reserved, speed)],
        [rule(sized, "GPU memory", capacity, vertical=True)],
    )


def runners_up(sized: EvaluatedDesign, w: str) -> Table:
    training, layouts = sized.parts.training[w], _layouts(sized, w)
    layout, memory, speed = training.job.layout, training.memory, training.speed.per_gpu
    rows: dict[str, Row] = {}
    for i in np.flatnonzero(layouts[layout.valid] == 1).tolist():
        if len(rows) == _RUNNERS_UP:
            break
        if (name := _name(sized, w, layouts, i)) in rows:
            continue
        changes = {key: write_value(sized.line(key), values[i]) for key, values in layouts.inputs.items()}
        in_use = all(sized[key] == values[i] for key, values in layouts.inputs.items())
        needed, rate, *settings = (
            Cell(said(sized, layouts[line][i], line), float(layouts[line][i]))
            for line in (memory.reserved, speed, layout.zero_stage, layout.micro_batch, layout.virtual_stages)
        )
        verdict = Cell(write_value(memory.verdict, np.nan_to_num(layouts[memory.verdict][i], nan=2)))
        cells = [Cell(name, marked=in_use), needed, rate, verdict, Cell(changes[layout.recompute.key]), *settings]
        rows[name] = Row(cells, changes)
    note = (
        "The best of each split, holding fixed what you have set. Stages each hold some of the model's layers, "
        "and copies each train on their own data."
    )
    tips = dict(enumerate(_COLUMNS.values()))
    return Table("Other ways to split the job over GPUs", tuple(_COLUMNS), list(rows.values()), note, tips)


VIEW = View(
    (
        "design.system",
        "design.nodes",
        "{w}.model",
        "{w}.method",
        "{w}.sequence",
        "{w}.tokens",
        "{w}.precision",
        "{w}.scale",
    ),
    answer,
    (
        ChartMaker("memory", memory_chart),
        ChartMaker("gpus-needed", gpus_needed, slow=True),
        ChartMaker("layouts", layouts_chart),
        ChartMaker("zero-stages", zero_chart),
        ChartMaker("fit-map", fit_map, slow=True),
    ),
    (TableMaker("Other layouts", runners_up),),
)
