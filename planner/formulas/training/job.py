"""What a training job asks for, and how it is laid out over GPUs."""


from planner.catalog.software import Framework
from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.model import ModelLines, check_context, divides, model_lines, shape_fact
from planner.formulas.picker import Picker
from planner.sheet import (
    Check,
    Choice,
    Input,
    Line,
    Scope,
    Section,
    Severity,
    all_of,
    any_of,
    ceil,
    floor,
    largest,
)
from planner.sheet import units as u

MOST_GPUS = 2_000_000
MOST_WAYS = 65_536
FEWEST, WHOLE_CLUSTER = "fewest", "all"


@line_group
class Layout:
    gpus: Input
    tp: Input
    pp: Input
    cp: Input
    ep: Input
    virtual_stages: Input
    zero_stage: Input
    micro_batch: Input
    recompute: Choice
    sequence_parallel: Choice
    offload: Choice
    dp: Line
    nodes: Line
    micro_batches: Line
    micro_tokens: Line
    step_batch: Line
    valid: Check
    batch_kept: Check
    within_group: Check
    fewest_gpus: Input


@line_group
class Job:
    s: Section
    model: ModelLines
    framework: Framework
    method: Choice
    precision: Choice
    sequence: Input
    tokens: Input
    runs_per_year: Input
    scale: Choice
    layout: Layout
    all_used: Check


def training_job(s: Section, picker: Picker, hardware: Hardware) -> Job:
    model = model_lines(s, picker)
    method = s.choice(
        "method", "Training method",
        {
            "full": "train every weight",
            "lora": "train small adapters on a frozen model",
            "qlora": "the same, frozen in 4 bits",
        },
        "full", "Whether the whole model is trained, or only small additions to it.",
    )
    sequence = s.input(
        "sequence", "Sequence length", u.CONTEXT_TOKENS, 8192,
        "Tokens, or pieces of words, in one training example. Longer ones take more memory.",
        minimum=1, maximum=2**27,
    )
    tokens = s.input(
        "tokens", "Tokens to train on", u.TOKENS, 20e9,
        "The amount of text in one run. A token is about three quarters of a word.", positive=True,
    )
    runs = s.input("runs_per_year", "Runs a year", u.PER_YEAR, 4, "How often the job is run.", maximum=1e6)
    scale = s.choice(
        "scale", "GPUs to use",
        {FEWEST: "as few as fit", WHOLE_CLUSTER: "all that make it faster"},
        FEWEST, "A job size entered under Parallel layout overrules this.",
    )
    check_context(s, model, sequence, fix=sequence)
    software = s.under("Software")
    framework = picker.entry(
        software, "framework", "Training software", Framework, "megatron",
        "Frameworks differ in the bytes that they hold for each parameter.",
        Scope.PLAN,
    )
    precision = software.choice(
        "precision", "Number format of training", ("bf16", "fp16", "fp8", "nvfp4", "mxfp4"), "bf16",
        "The precision of the matrix arithmetic. Fewer bits are faster, and hardly change the memory.",
    )
    global_batch = software.input(
        "global_batch", "Global batch", u.SEQUENCES, 256,
        "The examples that all GPUs together work through before the model is updated.",
        minimum=1, maximum=1e8,
    )
    layout = _layout(s.under("Parallel layout"), model, hardware, sequence, global_batch)
    all_used = s.check(
        "all_gpus_used", "A job on all the GPUs leaves none idle",
        any_of(scale.is_(FEWEST), layout.gpus >= hardware.gpus),
        "It runs on {0} of the {1}, and the rest are free for other work. On auto, that is the fastest size.",
        layout.gpus, hardware.gpus, severity=Severity.NOTE, fix=hardware.nodes,
    )
    return Job(s, model, framework, method, precision, sequence, tokens, runs, scale, layout, all_used)


def _layout(s: Section, model: ModelLines, hardware: Hardware, sequence: Line, global_batch: Input) -> Layout:
    def degree(name: str, label: str, help: str) -> Input:
        return s.input(name, label, u.COUNT, 1, help, minimum=1, maximum=MOST_WAYS, auto=True)

    gpus = s.input(
        "gpus", "Job size (GPUs)", u.GPUS, 8, "The GPUs that the job runs on.", minimum=1, maximum=MOST_GPUS, auto=True
    )
    tp = degree("tp", "Tensor parallel (TP)", "GPUs that split each layer. They need the fast scale-up links.")
    pp = degree("pp", "Pipeline parallel (PP)", "Stages that each hold some of the layers.")
    cp = degree("cp", "Context parallel (CP)", "GPUs that split each sequence.")
    ep = degree("ep", "Expert parallel (EP)", "GPUs over which a layer's experts are spread.")
    virtual = degree(
        "virtual_stages", "Virtual pipeline stages", "Interleaved pieces of each stage: less idle time for more memory."
    )
    zero = s.input(
        "zero_stage", "ZeRO stage", u.COUNT, 1,
        "How much is shared out over the copies of the model, to save memory: at 1 the optimizer, at 2 the gradients "
        "too, and at 3 (FSDP) the weights too.",
        maximum=3, auto=True,
    )
    micro_batch = degree("micro_batch", "Micro-batch", "The examples that one GPU works on at once.")
    recompute = s.choice(
        "recompute", "Recomputation", ("none", "selective", "full"), "none",
        "Computes some results twice in place of keeping them, which saves memory and takes time.",
        auto=True,
    )
    sequence_parallel = s.switch(
        "sequence_parallel", "Sequence parallel", True,
        "Lets tensor parallelism split the norms' activations too.",
        scope=Scope.DESIGN,
    )
    offload = s.choice(
        "offload", "Optimizer offload",
        {"none": "on the GPU", "host": "in host memory", "nvme": "on local flash (ZeRO-Infinity)"},
        "none", "Where the optimizer's state is kept. Moving it off the GPU saves memory and takes time.",
        scope=Scope.DESIGN,
    )
    fewest = s.found(
        "fewest_gpus", "Fewest GPUs that fit", u.GPUS,
        "The smallest job size found, holding fixed any layout that you have set.",
    )
    group = s.line(
        "model_gpus", "GPUs in one copy of the model", u.GPUS, tp * pp * cp,
        "The tensor, pipeline and context splits multiplied: TP × PP × CP.",
    )
    dp = s.line(
        "dp", "Data parallel (DP)", u.COUNT,
        largest(floor(gpus / group), 1),
        "Copies of the model, each on its own data.",
    )
    nodes = s.line(
        "nodes", "Nodes of the job", u.NODES, ceil(gpus / hardware.gpus_per_node), "Nodes that the job runs on."
    )
    micro_batches = s.line(
        "micro_batches", "Micro-batches in a step", u.COUNT,
        largest(ceil(global_batch / (dp * micro_batch)), 1),
        "The model is updated once all of these have been worked through.",
    )
    micro_tokens = s.line(
        "micro_tokens", "Tokens on a GPU at once", u.TOKENS, micro_batch * sequence / cp,
        "One micro-batch, split by context parallelism.",
    )
    step_batch = s.line(
        "step_batch", "Sequences in a step", u.SEQUENCES,
        micro_batches * micro_batch * dp,
        "The global batch, rounded up to share out evenly.",
    )
    slack = s.input(
        "batch_slack", "Rounding allowed in the global batch", u.FRACTION, 0.125,
        "How far a layout may round the global batch up.",
        maximum=10,
    )
    expert_count = shape_fact(
        s, model.shape, "experts", "Experts in a layer", u.COUNT, model.shape.experts,
        "A mixture of experts has many in each layer, and a dense model has one.",
    )
    rules = {
        "TP × PP × CP must divide the job's GPUs": divides(group, gpus),
        **model.head_rules(tp),
        "each stage needs at least one layer": pp * virtual <= model.depth,
        "EP must divide both the experts and DP × CP": all_of(divides(ep, expert_count), divides(ep, dp * cp)),
    }
    valid = s.check_each(
        "layout_valid", "The layout is valid", rules,
        "The job cannot be split over its GPUs in this way: {failing}.",
        Severity.ERROR, advice="Set these to auto.",
    )
    batch_kept = s.check(
        "batch_kept", "The layout keeps the global batch", step_batch <= global_batch * (1 + slack),
        "This layout takes {0} a step, and the global batch is {1}.",
        step_batch, global_batch, severity=Severity.WARNING, fix=global_batch,
        advice="Raise the batch, or use fewer GPUs.",
    )
    s.check(
        "tp_in_domain", "Tensor parallelism stays on scale-up links", tp <= hardware.links.domain,
        "Each layer is split over {0} GPUs (TP), but fast links join only {1}, so it is slow.",
        tp, hardware.links.domain, severity=Severity.WARNING, fix=tp, advice="Use pipeline stages.",
    )
    within_group = s.checked_while(hardware.nodes > 0).check(
        "within_design", "Its group of nodes has the job's GPUs", gpus <= hardware.gpus,
        "The job needs {0} and the nodes that it runs on have {1}.",
        gpus, hardware.gpus, fix=hardware.nodes, advice="Add nodes, or train with LoRA.",
    )
    return Layout(
        gpus, tp, pp, cp, ep, virtual, zero, micro_batch, recompute, sequence_parallel, offload, dp, nodes,
        micro_batches, micro_tokens, step_batch, valid, batch_kept, within_group, fewest,
    )
