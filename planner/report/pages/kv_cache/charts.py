"""The charts of the KV cache page."""

import math

import numpy as np

from planner.report.charts.handles import handles_for
from planner.report.charts.kinds import Axis, Bars, Chart, Curve, Notice, Plot, Rule, Sweep
from planner.report.charts.palette import Hue
from planner.report.wording import (
    log_steps,
    point,
    rule,
    said,
    series,
    swept,
)
from planner.sheet import units as u
from planner.sizing.evaluated_design import EvaluatedDesign

NO_ROOM = (
    "One conversation does not fit beside the model in GPU memory, where it must be while in use, so no tier can help."
)
TIER_NAMES = ("GPU memory", "Host memory", "Local flash", "Shared tier")
_MOST_DOUBLINGS = 24


def _is_sized(sized: EvaluatedDesign, w: str) -> bool:
    return math.isfinite(sized[sized.parts.deployments[w].replicas.count])


def ladder_chart(sized: EvaluatedDesign, w: str) -> Chart:
    ladder, wanted, subject = (
        sized.parts.deployments[w].ladder,
        sized.parts.serving[w].service.traffic.sequences,
        "Conversations that each tier of the cache holds",
    )
    if not _is_sized(sized, w):
        return Notice(subject, NO_ROOM)
    held = [ladder.in_gpus, *(rung.held for rung in ladder.rungs)]
    enough = next((name for name, line in zip(TIER_NAMES, held, strict=True) if sized[line] >= sized[wanted]), None)
    finding = (
        f"{enough} is the first tier that holds all {sized.text(wanted)}"
        if enough
        else f"GPUs hold {sized.number(ladder.in_gpus)} of {sized.text(wanted)}; the rest are loaded or recomputed"
    )
    return Bars(
        subject,
        finding,
        TIER_NAMES,
        Axis("Conversations held", u.COUNT),
        [series(sized, "Held", held, Hue.GREEN)],
        rules=[rule(sized, "Open", wanted)],
    )


def nodes_chart(sized: EvaluatedDesign, w: str) -> Chart:
    replicas, wanted, subject = (
        sized.parts.deployments[w].replicas,
        sized.parts.serving[w].service.traffic.sequences,
        "Nodes needed, by open conversations",
    )
    if not _is_sized(sized, w):
        return Notice(subject, NO_ROOM)
    most = sized[wanted] * max(2, 6 / max(sized[replicas.nodes], 1))
    counts = replicas.nodes.key, replicas.nodes_without_offload.key

    def up_to(end: float) -> tuple[list[float], list[float], list[float]]:
        over = np.unique(np.linspace(1, end, 25).round())
        nodes = sized.vary({wanted.key: over}, counts)
        return over.tolist(), nodes[counts[0]].tolist(), nodes[counts[1]].tolist()

    over, with_offload, without = up_to(most)
    if len(set(with_offload)) < 3:
        # One node holds far more than is asked, so the chart runs on until it shows when more are needed.
        ends = most * 2.0 ** np.arange(_MOST_DOUBLINGS)
        further = sized.vary({wanted.key: ends}, counts[:1])[counts[0]]
        over, with_offload, without = up_to(ends[np.argmax(further >= sized[replicas.nodes] + 2)])
    curves = [
        Curve("With offload", over, with_offload, Hue.BLUE, sweep=Sweep(wanted.key, counts[0])),
        # Dashed and on top, so that both show where they agree.
        Curve("Without offload", over, without, Hue.ORANGE, "dashed", sweep=Sweep(wanted.key, counts[1])),
        point(sized, "This plan", wanted, replicas.nodes),
    ]
    saved = sized[replicas.nodes_without_offload] - sized[replicas.nodes]
    saving = said(sized, saved, replicas.nodes) if saved > 0 else "no nodes"
    finding = f"Moving idle conversations off the GPUs saves {saving} at {sized.text(wanted)}"
    x, y = Axis("Open conversations"), Axis("Nodes", u.NODES)
    return Plot(subject, finding, x, y, curves, handles=handles_for(sized, wanted))


def context_chart(sized: EvaluatedDesign, w: str) -> Chart:
    cache, traffic = sized.parts.serving[w].cache, sized.parts.serving[w].service.traffic
    longest = np.nanmax([sized[traffic.longest_context], 2 * sized[traffic.context], 2048])
    curve = swept(
        sized, "One conversation", traffic.context, log_steps(256, longest, whole=True), cache.conversation, Hue.GREEN
    )
    finding = f"A conversation of {sized.text(traffic.context)} takes {sized.text(cache.conversation)}"
    return Plot(
        "Size of the cache, by length of conversation",
        finding,
        Axis("Context", u.TOKENS, log=True),
        Axis("Cache", u.GB, log=True),
        [curve, point(sized, "This plan", traffic.context, cache.conversation)],
    )


def load_chart(sized: EvaluatedDesign, w: str) -> Chart:
    prefill, ladder = sized.parts.serving[w].speed.prefill, sized.parts.deployments[w].ladder
    loads = [None, *(rung.load_time for rung in ladder.rungs), None]
    computes = [
        prefill.new,
        *(prefill.new if math.isfinite(sized[rung.load_time]) else None for rung in ladder.rungs),
        prefill.full,
    ]
    finding = f"Loading a saved conversation beats recomputing it above {sized.text(ladder.break_even_rate)}"
    return Bars(
        "Time to first token, by where the cache is",
        finding if sized[ladder.break_even_rate] > 0 else "No prompt text is reused, so there is nothing to load",
        [*TIER_NAMES, "Recomputed"],
        Axis("Time to first token", u.MILLISECOND),
        [series(sized, "Reading the prompt", computes, Hue.ORANGE), series(sized, "Loading", loads, Hue.GREEN)],
    )


def hit_rate_chart(sized: EvaluatedDesign, w: str) -> Chart:
    traffic, ladder, subject = (
        sized.parts.serving[w].service.traffic,
        sized.parts.deployments[w].ladder,
        "Prompt text reused (hit rate), by cache capacity",
    )
    if not _is_sized(sized, w):
        return Notice(subject, NO_ROOM)
    reach, context = ladder.rungs[-1].reach, sized[traffic.context]
    held = log_steps(sized[traffic.sequences] / 50, max(sized[traffic.sequences] * 5, sized[reach] * 1.5))
    rates = sized.vary({reach.key: held}, [ladder.hit_rate.key])[ladder.hit_rate.key]
    curves = [Curve("This traffic, modelled", (held * context).tolist(), rates.tolist(), Hue.BLUE)]
    if profile := [pair for pair in sized.plan.workload(w).profile if pair[0] > 0]:
        curves.append(Curve("Replayed trace", [x for x, _ in profile], [y for _, y in profile], Hue.GREEN))
    hits, possible = sized.text(ladder.hit_rate), sized.text(traffic.reuse)
    finding = f"The cache supplies {hits} of the prompt text, of a possible {possible}"
    return Plot(
        subject,
        finding,
        Axis("Cache capacity", u.TOKENS, log=True),
        Axis("Hit rate", u.FRACTION),
        curves,
        [Rule("This design", sized[reach] * context, "x", reach * traffic.context)],
    )
