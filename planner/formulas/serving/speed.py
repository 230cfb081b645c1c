"""How fast one replica serves: its peak, and the batch and the waits within the latency target."""

from collections.abc import Callable

from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.model import DOES_NOT_FIT
from planner.formulas.serving.cache import CacheSize
from planner.formulas.serving.memory import ServingMemory
from planner.formulas.serving.service import Service
from planner.formulas.serving.step import (
    DRAFT_COST,
    StepCosts,
    output_rate,
    prefill_token_time,
    sequences_within,
    step_time,
)
from planner.formulas.serving.step_costs import step_costs, tuning
from planner.formulas.serving.weights import Weights
from planner.sheet import (
    Check,
    Expr,
    Input,
    Line,
    Scope,
    Section,
    Severity,
    ceil,
    constant,
    estimate,
    floor,
    holds,
    largest,
    smallest,
    unknown,
    when,
)
from planner.sheet import units as u

_HALVINGS = 12
"""Enough to find any batch up to 4,096 exactly."""
_MEASURED_RANGE = {"NVIDIA": (0.75, 1.35), "AMD": (0.7, 1.3)}
"""Measured over estimated speed, in at least nine of ten runs. AMD's reaches lower as it rests mostly on one model."""
_UNMEASURED_RANGE = (0.5, 1.35)


@line_group
class Prefill:
    """`full` and `new` are a user's waits, with nothing cached and with the prefix cached. The work is a replica's."""

    per_token: Line
    attention: Line
    full_work: Line
    new_work: Line
    full: Line
    new: Line


@line_group
class ServingSpeed:
    decode_ceiling: Line
    prefill: Prefill
    error: Input
    peak_throughput: Line
    batch: Line
    token_time: Line
    user_speed: Line
    gpu_output: Line
    decode_time: Line
    prefills_at_once: Line
    meets_token_target: Check


def serving_speed(
    service: Service, weights: Weights, cache: CacheSize, memory: ServingMemory, hardware: Hardware
) -> ServingSpeed:
    s, traffic, pp, accepted = service.s.under("Speed"), service.traffic, service.pp, service.accepted_tokens
    max_batch = s.under("Software").input(
        "max_batch", "Most answers at once in a replica", u.SEQUENCES, 2048,
        "The serving engine's cap on its batch: the answers that one copy of the model writes at once.",
        minimum=1, maximum=1e6,
    )
    error = _error(s, hardware.gpu.entry.vendor)
    pace = s.line(
        "pace", "Speeds apply (1 if the model fits)", u.RATIO, when(memory.verdict.is_(DOES_NOT_FIT), unknown(), error),
        "What does not fit has no speed.",
        settable=False,
    )
    ceiling = s.line(
        "decode_ceiling", "Fastest possible answer (decode ceiling)", u.TOKENS_PER_S,
        when(pace > 0, service.tp * hardware.gpu.bandwidth / weights.active, 0),
        "For one sequence, if only the weights were read, at full bandwidth.",
    )
    costs, attention_rate = step_costs(s, service, weights, cache, memory.spilled_share, hardware)
    draft = tuning(
        s, "draft_cost", "Cost of drafting a further token", u.FRACTION, DRAFT_COST,
        "What it adds to a step, with speculation.",
    )
    per_step = s.line(
        "steps_per_token", "Plain steps for each token", u.RATIO, (1 + draft * (accepted - 1)) / accepted / pace,
        "One, or less with speculative decoding, which drafts several tokens in a step.",
    )
    per_token, attention, full_work, new_work = _prefill_work(s, service, costs, attention_rate, pace)

    def decoding(batch: Expr) -> Expr:
        # A pipeline works on one slice of the batch in each stage.
        return step_time(costs, largest(batch / pp, 1), accepted) * per_step

    peak_batch = s.line(
        "peak_batch", "Most answers at once (largest batch)", u.SEQUENCES, smallest(memory.sequences, max_batch),
        "What the cache holds, or the engine's cap.",
    )
    peak_step = s.line(
        "peak_step", "Time for a token at the largest batch", u.MILLISECOND, decoding(peak_batch),
        "Reading and arithmetic overlap, except where they take about as long as each other.",
    )
    estimated = s.line(
        "estimated_throughput", "Estimated peak output", u.TOKENS_PER_S,
        output_rate(peak_batch, peak_step, full_work / smallest(pp, largest(peak_batch, 1)), traffic.output_tokens),
        "At full load, with no latency limit and no reused text, reading its own prompts.",
    )
    peak = s.line(
        "peak_throughput", "Peak output of a replica", u.TOKENS_PER_S, estimated,
        "Override it with a measured figure, and the replicas follow.",
    )
    correction = s.line(
        "speed_correction", "Measured over estimated speed", u.RATIO, when(peak_batch > 0, peak / estimated, 1),
        "One, unless the peak output is overridden.",
    )
    at_once = s.line(
        "prefills_at_once", "Prompts read at once", u.RATIO, pp * correction,
        "One in each pipeline stage, corrected by any measured speed.",
    )
    s.line(
        "prefill_throughput", "Prompt reading (prefill) rate of a replica", u.TOKENS_PER_S,
        traffic.prompt * at_once / full_work,
        "Prompt tokens, where it does nothing else and none is cached.",
    )
    pause = s.line(
        "prefill_pause", "Pause for each other user's prompt", u.MICROSECOND,
        when(service.disaggregated.yes, 0, new_work / (pp * traffic.output_tokens)),
        "The time to read it, with its start cached, spread over an answer. None where other GPUs read the prompts.",
    )

    def with_pauses(batch: Expr, time: Expr) -> Expr:
        return time + (batch - 1) * pause

    target = traffic.token_time_target
    alone = s.line(
        "lone_token_time", "Time for each token of a lone sequence", u.MILLISECOND,
        step_time(costs, constant(1), accepted) * per_step,
        "The fastest that this layout can answer.",
    )
    aim = s.line(
        "token_time_aim", "Time for each token to size on", u.MILLISECOND, largest(target, alone),
        "The target, or the nearest that this layout can come to it.",
    )
    if costs.experts:
        allowed = _by_halving(s, peak_batch, lambda batch: with_pauses(batch, decoding(batch)) <= aim)
    else:
        each = costs.sequence + accepted * costs.exchange + pp * pause / per_step
        spare = (aim + pause) / per_step - costs.fixed
        sliced = s.line(
            "slice_in_time", "Sequences that a stage can take in time", u.RATIO,
            sequences_within(spare, costs.read, accepted * costs.arithmetic, each),
            "The time of a step and its pauses, solved for the batch.",
            settable=False,
        )
        # Below one sequence for each stage a step gets no shorter, and only the pauses count.
        allowed = floor(when(sliced >= 1, pp * sliced, when(pause > 0, 1 + (aim - alone) / pause, pp)))
    batch = s.line(
        "batch", "Answers at once within the target (batch)", u.SEQUENCES, smallest(peak_batch, largest(allowed, 1)),
        "The largest that keeps each token within its target, over the whole replica.",
    )
    step = s.line(
        "token_step", "Time to write a token, without pauses", u.MILLISECOND, decoding(batch),
        "At the batch within the target, while no prompt is being read.",
    )
    token_time = s.line(
        "token_time", "Time for each token", u.MILLISECOND, with_pauses(batch, step),
        "At the batch within the target, with the pauses to read other users' prompts.",
    )
    decode_time = s.line(
        "decode_time", "A replica's time to write an answer", u.MILLISECOND,
        traffic.output_tokens * step / batch / correction,
        "Its share of the batch's steps.",
    )
    user_speed = s.line(
        "user_speed", "Speed for each user", u.TOKENS_PER_S, 1 / token_time,
        "How fast an answer appears once it has started.",
    )
    gpu_output = s.line(
        "gpu_output", "Output of each GPU", u.TOKENS_PER_S,
        traffic.output_tokens / (service.replica_gpus * (decode_time + new_work / at_once)),
        "At full load and within the target, with the start of each prompt cached. GPUs that read prompts count.",
    )
    start = _start(s, service, cache, hardware, step)
    full, new = (
        s.line(name, label, u.MILLISECOND, service.for_one_sequence(work) + start, help)
        for name, label, work, help in (
            (
                "prefill_time", "Time to first token, with nothing cached", full_work,
                "The whole prompt is read. Queueing is left out.",
            ),
            (
                "new_prefill_time", "Time to first token, with the history cached", new_work,
                "Only the new part of the prompt is read. Queueing is left out.",
            ),
        )
    )
    meets = s.check(
        "token_time_met", "Each token comes within its target", token_time <= target,
        "The target for each token is {1}, and the nearest that this layout comes is {0}, with {2} at a time.",
        token_time, target, batch, severity=Severity.WARNING, fix=target,
        advice="Relax the target, or use a faster GPU or a smaller format.",
    )
    _check_validated(s, service, weights, hardware)
    prefill = Prefill(per_token, attention, full_work, new_work, full, new)
    return ServingSpeed(
        ceiling, prefill, error, peak, batch, token_time, user_speed, gpu_output, decode_time, at_once, meets
    )


def _error(s: Section, vendor: str) -> Input:
    measured = vendor in _MEASURED_RANGE
    basis = f"Nine in ten of the runs compared on {vendor} GPUs" if measured else "No run of this vendor was compared"
    return s.input(
        "speed_error", "Real serving speed over the estimate", u.RATIO, 1,
        "Its range is the formulas' measured error, which the risk study draws on.",
        positive=True, maximum=100, between=_MEASURED_RANGE.get(vendor, _UNMEASURED_RANGE),
        source=estimate(basis, "2026-12"), scope=Scope.DESIGN,
    )


def _by_halving(s: Section, most: Line, is_in_time: Callable[[Expr], Expr]) -> Expr:
    """The experts that a step reads grow with its batch, so that its time has no inverse in closed form."""
    s, found = s.under("Search for the batch"), smallest(most, 1)
    for halving in range(_HALVINGS + 1):
        tried = s.line(
            f"batch_trial_{halving}", f"Batch tried, {halving + 1}", u.SEQUENCES,
            smallest(found + ceil(most / 2**halving), most),
            "The largest found so far, and half as much more as last time.",
            settable=False,
        )
        found = s.line(
            f"batch_found_{halving}", f"Batch found, {halving + 1}", u.SEQUENCES, when(is_in_time(tried), tried, found),
            "The one tried, if each token comes in time.",
            settable=False,
        )
    return found


def _prefill_work(
    s: Section, service: Service, costs: StepCosts, rate: Line, pace: Line
) -> tuple[Line, Line, Line, Line]:
    prompt, reused = service.traffic.prompt, service.traffic.prompt * service.traffic.reuse
    slower = s.under("Speed assumptions").fact(
        "prefill_factor", "Engine's relative time to read a prompt", u.RATIO,
        service.engine.speed_fact("prefill_factor"),
        "The engine's prefill time over that of TensorRT-LLM.",
        required=True,
    )

    def attention_time(tokens: Expr) -> Expr:
        return tokens * service.model.attention_flops(tokens) / rate * slower / pace

    per_token = s.line(
        "prefill_token", "Time to read a prompt token, attention apart", u.MICROSECOND,
        prefill_token_time(costs) * slower / pace,
        "The arithmetic and communication of prefill, for one token.",
    )
    attention = s.line(
        "prefill_attention", "Time for attention over the prompt", u.MILLISECOND, attention_time(prompt),
        "It grows with the square of the prompt.",
    )
    full = s.line(
        "prefill_work", "A replica's time to read a whole prompt", u.MILLISECOND, prompt * per_token + attention,
        "The whole prompt is computed.",
    )
    new = s.line(
        "new_prefill_work", "A replica's time to read a prompt's new part", u.MILLISECOND,
        largest(full - reused * per_token - attention_time(reused), per_token),
        "Only the new tokens are computed, though they attend to all.",
    )
    return per_token, attention, full, new


def _start(s: Section, service: Service, cache: CacheSize, hardware: Hardware, step: Line) -> Line:
    links = hardware.links
    launch = s.under("Speed assumptions").fact(
        "prefill_launch", "Time to start a layer on a prompt", u.MILLISECOND,
        service.engine.speed_fact("prefill_launch_ms"),
        "The host's time to schedule and start it.",
    )
    link = when(links.domain > hardware.gpus_per_node, links.scale_up, links.network) * links.efficiency
    return s.line(
        "first_token_overhead", "Other waiting before the first token", u.MILLISECOND,
        2 * step + service.model.depth * launch + when(service.disaggregated.yes, cache.on_gpu / link, 0),
        "The step under way, its own, the launch, and any move of its cache from the GPUs that read the prompt.",
    )


def _check_validated(s: Section, service: Service, weights: Weights, hardware: Hardware) -> None:
    gpu = hardware.gpu
    measured = {
        "pipelines": service.pp <= 1,
        "this weight format": weights.format.is_("bf16", "fp16", "fp8", "nvfp4", "mxfp4", "native"),
        "this GPU": holds(gpu.entry.routing_us is not None),
    }
    s.check_each(
        "speed_validated", "Speeds like this one have been measured", measured,
        "The speed estimate has not been compared with measured runs for {failing}.",
        Severity.NOTE, advice="Override it if you can.",
    )
