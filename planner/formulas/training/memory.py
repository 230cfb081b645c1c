"""Training memory on the fullest GPU, part by part, and the verdict."""


from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.model import DOES_NOT_FIT, TIGHT, fit_verdict
from planner.formulas.training.job import Job
from planner.formulas.training.stages import Stage, Stages
from planner.formulas.training.state import ZERO, State
from planner.sheet import (
    Line,
    Outcome,
    Section,
    Severity,
    all_of,
    estimate,
    holds,
    largest,
    negate,
    total,
    when,
)
from planner.sheet import units as u

_STATE_PARTS = {"weights": "Weights", "gradients": "Gradients", "optimizer": "Optimizer"}
_PASSING_PARTS = {"activations": "Activations", "working": "Loss and buffers"}
_MOST_OVER_ESTIMATE = 1.8
"""What torchtitan has used with full recomputation, over this estimate. The cause is unknown."""
_FITTED = estimate("Fitted to measured runs")


@line_group
class Memory:
    parts: dict[str, Line]
    slack: Line
    reserved: Line
    spare: Line
    use: Line
    verdict: Outcome
    first_stage: Stage
    offloaded: Line


def training_memory(job: Job, state: State, stages: Stages, hardware: Hardware) -> Memory:
    s, layout, first, last = job.s.under("Memory on the fullest GPU"), job.layout, stages.first, stages.last
    sharded = largest(first.state, last.state)
    on_gpu = s.line(
        "state_per_gpu", "Model state on a GPU", u.GB, sharded * state.factor,
        "Weights, gradients and optimizer after sharding.",
        source=ZERO,
    )
    factor = s.line(
        "state_factor", "Scale of the model state", u.RATIO,
        when(sharded > 0, on_gpu / sharded, 1),
        "One, unless the model state is overridden, whole or on a GPU.",
    )
    fullest = s.outcome(
        "fullest_stage", "Fullest pipeline stage", {"first": first.peak >= last.peak}, "last",
        "The pipeline stage with the highest peak.",
    )
    parts: dict[str, Line] = {}
    for name, label in (_STATE_PARTS | _PASSING_PARTS).items():
        size = fullest.select({"first": first.parts[name], "last": last.parts[name]})
        parts[name] = s.line(
            f"memory_{name}", label, u.GB, size * factor if name in _STATE_PARTS else size, "At the moment of the peak."
        )
    allocated = s.line(
        "memory_allocated", "Memory in use at the peak", u.GB, total(parts.values()),
        "What the framework's tensors take.",
    )
    profile = s.under("Framework profile")
    share = profile.input(
        "allocator_slack", "Memory held but unused, as a share", u.FRACTION, 0.10,
        "What the framework's memory allocator holds beyond what is in use, as a share of that.",
        maximum=2, source=_FITTED,
    )
    fixed = profile.input(
        "allocator_base", "Memory held but unused, fixed part", u.GIB, 1,
        "What the framework's memory allocator holds whatever the model.", source=_FITTED,
    )
    slack = s.line(
        "memory_slack", "Held but unused", u.GB, allocated * share + fixed,
        "Memory that the framework's allocator has reserved, in fragments and cached blocks, and is not using.",
    )
    reserved = s.line(
        "memory_reserved", "Memory needed on a GPU", u.GB, allocated + slack,
        "The most that the job holds on its fullest GPU, in use or not.",
    )
    spare = s.line(
        "memory_spare", "Memory to spare", u.GB,
        hardware.gpu.memory - reserved,
        "The GPU's memory less what the job needs. Negative when it does not fit.",
        signed=True,
    )
    use = s.line(
        "memory_use", "Share of the GPU's memory", u.FRACTION,
        reserved / hardware.gpu.memory,
        "The memory needed, over the memory that software sees.",
    )
    runs_low = when(layout.recompute.is_("full"), 1 / _MOST_OVER_ESTIMATE, 1)
    verdict = fit_verdict(s, use, runs_low if job.framework.low_with_full_recompute else None)
    s.check(
        "fits", "The job fits in GPU memory", negate(verdict.is_(DOES_NOT_FIT)),
        "Needs {0} on a GPU that has {1}.",
        reserved, hardware.gpu.memory, fix=layout.gpus,
        advice="Set the layout to auto, or use more GPUs, a shorter sequence or LoRA.",
    )
    s.check(
        "has_headroom", "The job is not a tight fit", negate(verdict.is_(TIGHT)),
        "Fills {0} of the GPU's memory, and runs this full often fail.",
        use, severity=Severity.WARNING, fix=layout.gpus, advice="Use more GPUs, or try it first.",
    )
    _check_validation(s, job)
    offloaded = s.under("Optimizer offload").line(
        "offloaded", "Offloaded by each GPU", u.GB,
        when(layout.offload.is_("none"), 0, largest(first.optimizer, last.optimizer)),
        "Optimizer state kept off the GPU.",
    )
    return Memory(parts, slack, reserved, spare, use, verdict, first, offloaded)


def _check_validation(s: Section, job: Job) -> None:
    measured = {
        "this framework": holds(job.framework.validated),
        "full training of a mixture of experts": negate(all_of(job.method.is_("full"), job.model.experts > 0)),
        "layers other than plain attention": holds(job.model.shape.has_plain_attention),
        "offload": job.layout.offload.is_("none"),
    }
    s.check_each(
        "memory_validated", "Runs like this one have been measured", measured,
        "The memory estimate has not been compared with measured runs for {failing}.",
        Severity.NOTE,
    )
    s.check(
        "estimate_not_low", "The estimate is not known to run low",
        negate(all_of(holds(job.framework.low_with_full_recompute), job.layout.recompute.is_("full"))),
        f"With this framework and full recomputation, measured runs took up to {_MOST_OVER_ESTIMATE} times this "
        "estimate. The job is called tight unless it leaves that much room.",
        severity=Severity.WARNING, fix=job.layout.recompute,
    )
