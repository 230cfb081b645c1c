"""Training speed, as the GPU time that a token costs: arithmetic, exposed communication, and the pipeline's bubble."""


from planner.formulas.group.fabric import Spine
from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.model import SIXTEEN_BITS
from planner.formulas.training.activations import Activations
from planner.formulas.training.arithmetic import arithmetic
from planner.formulas.training.job import Job
from planner.formulas.training.memory import Memory
from planner.formulas.training.state import State
from planner.formulas.training.token_work import FITTED
from planner.sheet import (
    Check,
    Expr,
    Line,
    Scope,
    Section,
    Severity,
    holds,
    known_or,
    largest,
    reported,
    smallest,
    when,
)
from planner.sheet import units as u

_PIPELINE = reported("Narayanan et al., arXiv 2104.04473", "2021")
_MEASURED_RANGE = (0.78, 1.27)
_LONGEST_MEASURED = 32_768


@line_group
class Speed:
    per_gpu: Line
    job: Line
    compute_time: Line
    offload_fits: Check
    in_host_memory: Expr
    offload_writes: Expr
    """By one node, wherever its state is offloaded to."""


def training_speed(
    job: Job, state: State, activations: Activations, memory: Memory, hardware: Hardware, spine: Spine | None
) -> Speed:
    """With no `spine`, the fabric does not block."""
    s, layout = job.s.under("Speed"), job.layout
    work = arithmetic(s, job, activations, hardware.gpu)
    exposed = _communication(s.under("Communication"), job, state, activations, memory, hardware, spine, work.time)
    offload, offload_fits, on_node = _offload(s.under("Optimizer offload"), job, state, memory, hardware)
    bubble = s.line(
        "bubble", "Pipeline idle time (bubble)", u.FRACTION,
        (layout.pp - 1) / (layout.micro_batches * layout.virtual_stages),
        "Idle time while the pipeline fills and drains, over working time.",
        source=_PIPELINE,
    )
    uneven = s.line(
        "stage_imbalance", "Slowest stage over the mean", u.RATIO,
        memory.first_stage.layers * layout.pp / job.model.depth,
        "Every stage waits for the one with most layers.",
    )
    against_model = s.under("Speed assumptions").input(
        "speed_factor", "Real training speed over the estimate", u.RATIO, 1,
        "Its range holds nine in ten of the measured runs of tuned frameworks. Lower it for untuned software.",
        positive=True, maximum=10, between=_MEASURED_RANGE, source=FITTED, scope=Scope.DESIGN,
    )
    per_gpu = s.line(
        "tokens_per_gpu_second", "Speed of each GPU", u.TOKENS_PER_S,
        against_model / ((work.time + exposed) * uneven * (1 + bubble) + offload),
        "While running, before failures and checkpoints. Override it with a measured figure.",
    )
    whole = s.line(
        "tokens_per_second", "Speed of the job", u.TOKENS_PER_S, per_gpu * layout.gpus,
        "The tokens that all the job's GPUs train on in a second.",
    )
    s.line(
        "peak_share", "Share of dense peak (MFU)", u.FRACTION, per_gpu * work.flops / work.peak,
        "Useful arithmetic over the GPU's peak. To plan on a measured share, override the speed of each GPU.",
    )
    step = s.line(
        "step_time", "Time for a step", u.SECOND, layout.step_batch * job.sequence / whole,
        "One optimizer step. To plan on a measured one, override the speed of each GPU.",
    )
    compute_time = s.line(
        "compute_time", "Compute time of a run", u.DAY, job.tokens / whole,
        "How long one run would take with no failures and no checkpoints.",
    )
    measured = {
        "LoRA and QLoRA": job.method.is_("full"),
        "frameworks other than Megatron (some ran at 40% of it)": holds(job.framework.id == "megatron"),
        "long sequences (some ran at a third of it)": job.sequence < _LONGEST_MEASURED,
        "this vendor's GPUs, beyond a few runs": holds(hardware.gpu.entry.vendor == "NVIDIA"),
    }
    s.check_each(
        "speed_validated", "Speeds like this one have been measured", measured,
        "The speed estimate is not validated for {failing}.",
        Severity.NOTE, advice="Override it if you can.",
    )
    in_host_memory = when(layout.offload.is_("host"), on_node, 0)
    return Speed(per_gpu, whole, compute_time, offload_fits, in_host_memory, on_node / step)


def _communication(
    s: Section,
    job: Job,
    state: State,
    activations: Activations,
    memory: Memory,
    hardware: Hardware,
    spine: Spine | None,
    working: Line,
) -> Line:
    layout, model, links = job.layout, job.model, hardware.links

    def network(span: Expr) -> Expr:
        if spine is None:
            return links.network
        return when(span > spine.crossed_above, links.network / spine.oversubscription, links.network)

    def rate(span: Expr) -> Expr:
        return when(span <= links.domain, links.scale_up, network(span)) * links.efficiency

    def time(name: str, label: str, formula: Expr, help: str) -> Line:
        return s.line(f"{name}_time", f"{label} exchange for a token", u.MICROSECOND, formula, help)

    layer_values = SIXTEEN_BITS * model.depth
    tensor = time(
        "tensor", "Tensor", 8 * layer_values * model.hidden * (layout.tp - 1) / rate(layout.tp),
        "Four all-reduces a layer, each sending its values twice.",
    )
    context = time(
        "context", "Context", 6 * layer_values * state.key_width * (layout.cp - 1) / rate(layout.tp * layout.cp),
        "Keys and values go round a ring: forward, backward, and as gradients.",
    )
    spread = layout.tp * layout.ep
    leaving = 1 - when(spread <= links.domain, 1 / layout.ep, largest(links.domain / spread, 1 / layout.ep))
    expert = time(
        "expert", "Expert", 4 * layer_values * activations.routed_width * leaving / rate(spread),
        "Tokens go to their experts and back, in both passes. Those that leave the scale-up domain set the pace.",
    )
    pipeline = time(
        "pipeline", "Pipeline",
        2 * SIXTEEN_BITS * model.hidden * (layout.pp * layout.virtual_stages - 1) / rate(layout.gpus),
        "Activations and their gradients cross each boundary.",
    )

    # Ranks in one scale-up domain pool their network ports for a single ring.
    pooled = smallest(links.scale_up, network(layout.gpus) * largest(links.domain / layout.tp, 1))
    ring = s.line(
        "ring_rate", "Rate of the data-parallel ring", u.GB_PER_S,
        when(layout.gpus <= links.domain, links.scale_up, pooled) * links.efficiency,
        "The rate at which each GPU exchanges gradients with the other copies of the model.",
    )
    gradient_passes = when(layout.zero_stage >= 2, layout.micro_batches, 1) * state.trained_share
    weight_passes = when(layout.zero_stage >= 3, 2 * layout.micro_batches, state.trained_share)
    one_pass = SIXTEEN_BITS * memory.first_stage.parameters * (1 - 1 / (layout.dp * layout.cp)) / ring
    data = time(
        "data", "Gradient and weight",
        one_pass * (gradient_passes + weight_passes) * layout.gpus / (layout.step_batch * job.sequence),
        "Once a step, or for every micro-batch where ZeRO shares them out.",
    )

    hidden = s.under("Speed assumptions").input(
        "overlap", "Communication hidden behind arithmetic", u.FRACTION, 0.7,
        "The share of the GPUs' exchanges that runs while they compute, and so costs no time.",
        maximum=1, source=FITTED, scope=Scope.DESIGN,
    )
    exchanges = time("exchange", "All", tensor + context + expert + pipeline + data, "GPU time on the links.")
    return s.line(
        "exposed_time", "Exposed communication for a token", u.MICROSECOND,
        largest(exchanges * (1 - hidden), exchanges - expert * hidden - working),
        "No more can be hidden than there is arithmetic, but for the experts' exchange, which has kernels of its own.",
    )


def _offload(s: Section, job: Job, state: State, memory: Memory, hardware: Hardware) -> tuple[Line, Check, Line]:
    layout, host, flash = job.layout, hardware.host, hardware.flash
    on_node = s.line(
        "offloaded_per_node", "Offloaded in a node", u.GB,
        memory.offloaded * smallest(layout.gpus, hardware.gpus_per_node),
        "The optimizer state that all of a node's GPUs keep outside their own memory.",
    )
    room = s.line(
        "offload_room", "Room for offloaded state in a node", u.GB,
        when(layout.offload.is_("nvme"), flash.capacity, known_or(host.memory, 0)),
        "Host memory, or local flash.",
    )
    fits = s.check(
        "offload_fits", "The offloaded state fits", on_node <= room,
        "Offload needs {0} in a node that has {1}.",
        on_node, room, fix=layout.offload, advice="Use more nodes, or another kind of offload.",
    )
    over_link = memory.offloaded / state.optimizer_bytes * (state.gradient_bytes + state.weight_bytes) / host.rate
    over_flash = on_node / flash.read + on_node / flash.write
    pause = s.line(
        "offload_pause", "Offload's cost in a step", u.SECOND,
        layout.offload.select({"none": 0, "host": over_link, "nvme": over_link + over_flash}),
        "Gradients go down and weights come up; flash also reads and rewrites the state.",
    )
    time = s.line(
        "offload_time", "Offload time for a token", u.MICROSECOND,
        pause * layout.gpus / (layout.step_batch * job.sequence),
        "The CPU's own time for the update is left out.",
    )
    return time, fits, on_node
