"""What an inference service asks for: its model, its traffic and its latency targets."""


from planner.catalog.software import Engine
from planner.formulas.group.hardware import Hardware
from planner.formulas.line_group import line_group
from planner.formulas.model import ModelLines, check_context, model_lines
from planner.formulas.picker import Picker
from planner.formulas.serving.people import Audience, audience
from planner.sheet import (
    Check,
    Choice,
    Expr,
    Input,
    Line,
    Preset,
    Scope,
    Section,
    Severity,
    Topic,
    any_of,
    equal,
    estimate,
    holds,
    largest,
    negate,
    smallest,
    when,
)
from planner.sheet import units as u

CONVERSATIONS = u.count_of("conversations")

_PRESET_INPUTS = ("sequences", "turn_time", "reuse", "input_tokens", "output_tokens")
_PRESETS = {
    "chat": ("Chat", ("500", "120 s", "37%", "7692", "500"), "Reuse and gaps as in Mooncake's conversation trace"),
    "documents": ("Document work", ("200", "180 s", "65%", "31768", "1000"), "Reuse as in Mooncake's synthetic trace"),
    "agents": ("Agents", ("2000", "60 s", "96%", "130572", "500"), "Each step adds a little to a long history"),
}


@line_group
class Traffic:
    sequences: Line
    """The open conversations in force: as entered, or worked out from the people."""
    audience: Audience
    turn_time: Input
    reuse: Input
    output_tokens: Input
    context: Line
    longest_context: Line
    prompt: Line
    requests: Line
    first_token_target: Input
    token_time_target: Input


@line_group
class Service:
    s: Section
    model: ModelLines
    engine: Engine
    traffic: Traffic
    tp: Input
    pp: Input
    ep: Line
    attention_dp: Choice
    attention_ways: Line
    disaggregated: Choice
    accepted_tokens: Input
    replica_gpus: Line
    layout_valid: Check
    off_network: Check
    fewest_gpus: Input

    @property
    def layout(self) -> tuple[Input | Choice, ...]:
        """What the search sets."""
        return self.tp, self.pp, self.attention_dp, self.disaggregated

    def for_one_sequence(self, amount: Expr) -> Expr:
        """Times the GPUs that each keep their own sequences: one of them does alone what all would have shared."""
        return amount * self.tp / self.attention_ways if self.model.shape.expert_parameters else amount

    def for_whole_replica(self, amount: Expr) -> Expr:
        return amount * self.attention_ways / self.tp if self.model.shape.expert_parameters else amount


def inference_service(s: Section, picker: Picker, hardware: Hardware) -> Service:
    model, domain = model_lines(s, picker), hardware.links.domain
    traffic = _traffic(s.under("Traffic"), model)
    engine = picker.entry(
        s.under("Software"), "engine", "Serving software (engine)", Engine, "vllm",
        "The software that runs the model. Engines differ in the memory that they take, and in how fast they read "
        "prompts.",
        Scope.PLAN,
    )
    accepted = s.under("Software").input(
        "accepted_tokens", "Tokens a step, with speculative decoding", u.RATIO, 1,
        "One without speculation. DeepSeek's multi-token prediction gained 2.0 to 2.5 in published runs.",
        minimum=1, maximum=8,
    )
    layout = s.under("Parallel layout")
    tp = layout.input(
        "tp", "Tensor parallel (TP)", u.COUNT, 1,
        "GPUs that split each layer of one replica.",
        minimum=1, maximum=1024, auto=True,
    )
    pp = layout.input(
        "pp", "Pipeline parallel (PP)", u.COUNT, 1,
        "Stages that each hold some of the layers.",
        minimum=1, maximum=1024, auto=True,
    )
    own_attention = layout.choice(
        "attention_dp", "Data-parallel attention", ("no", "yes"), "no",
        "Each of the TP GPUs keeps whole sequences, and a copy of all but the routed experts. "
        "On auto it is tried for models with experts, while TP is on auto too.",
        auto=True,
    )
    ep = layout.linked_input(
        "ep", "Expert parallel (EP)", u.COUNT, when(own_attention.yes, tp, 1),
        "GPUs that share out whole experts: 1, or all of TP. It changes only the padding of MXFP4 experts.",
        minimum=1, maximum=1024, scope=Scope.DESIGN,
    )
    apart = layout.choice(
        "disaggregated", "Separate GPUs for prompts and answers", ("no", "yes"), "no",
        "Disaggregated serving: other replicas read the prompts (prefill), so that these never hold up an answer "
        "(decode). With this and TP on auto, it is chosen where it saves a node's GPUs.",
        auto=True,
    )
    has_experts = bool(model.shape.expert_parameters)
    ways: Line = tp
    if has_experts:
        ways = layout.line(
            "attention_ways", "GPUs that split a sequence's attention", u.COUNT, when(own_attention.yes, 1, tp),
            "All of TP, or one with data-parallel attention.",
            settable=False,
        )
    fewest = layout.found(
        "fewest_gpus", "Fewest GPUs that fit", u.GPUS,
        "The smallest replica that holds the weights and one conversation.",
    )
    gpus = layout.line(
        "replica_gpus", "GPUs in a replica", u.GPUS, tp * pp, "A replica is one copy of the model, on one or more GPUs."
    )
    rules = {
        **model.head_rules(ways),
        "EP must be 1 or equal to TP": any_of(ep <= 1, equal(ep, tp)),
        "EP and data-parallel attention need a model with experts": any_of(
            holds(has_experts), negate(any_of(ep > 1, own_attention.yes))
        ),
        "each stage needs at least one layer": pp <= model.depth,
    }
    valid = layout.check_each(
        "layout_valid", "The layout is valid", rules,
        "The model cannot be split over GPUs in this way: {failing}.",
        Severity.ERROR, advice="Set these to auto.",
    )
    layout.check(
        "tp_in_domain", "Tensor parallelism stays on scale-up links", tp <= domain,
        "Each layer is split over {0} GPUs (TP), but fast links join only {1}, so it is slow.",
        tp, domain, severity=Severity.WARNING, fix=tp, advice="Set it to auto.",
    )
    off_network = layout.check(
        "replica_off_network", "A replica stays off the network", gpus <= largest(domain, hardware.gpus_per_node),
        "A copy of the model on {0} spans nodes over the network. Such copies have taken 30% to 50% longer for each "
        "token than is estimated here.",
        gpus, severity=Severity.WARNING, fix=tp, advice="Use a smaller format, or GPUs with more memory.",
    )
    return Service(
        s, model, engine, traffic, tp, pp, ep, own_attention, ways, apart, accepted, gpus, valid, off_network, fewest
    )


def _traffic(s: Section, model: ModelLines) -> Traffic:
    input_tokens = s.input(
        "input_tokens", "Prompt length", u.CONTEXT_TOKENS, 7692,
        "Input tokens: the prompt of one turn, with the history before it. A token is about three quarters of a word.",
        minimum=1, maximum=2**27,
    )
    output_tokens = s.input(
        "output_tokens", "Answer length", u.CONTEXT_TOKENS, 500,
        "Output tokens: the answer of one turn. A token is about three quarters of a word.", minimum=1, maximum=2**27,
    )
    entered = s.input(
        "sequences", "Open conversations", CONVERSATIONS, 500,
        "At the busiest time, over the whole service. Most are waiting for their user, not generating. "
        "It is not used once People served is entered.",
        minimum=1, maximum=1e9,
    )
    people = audience(s, entered)
    sequences = people.conversations
    turn_time = s.input(
        "turn_time", "Time between turns", u.SECOND, 120,
        "From one request of a conversation to its next.",
        positive=True,
    )
    reuse = s.input(
        "reuse", "Share of a prompt seen before", u.FRACTION, 0.37,
        "The reused prefix: the start of a prompt that need not be computed again if it is in the cache.",
        maximum=1,
    )
    presets = {
        name: Preset(title, dict(zip(map(s.key, _PRESET_INPUTS), values, strict=True)), estimate(basis))
        for name, (title, values, basis) in _PRESETS.items()
    }
    s.under("Traffic", Topic.KV_CACHE).presets(
        "traffic", "Kind of traffic", presets, "Fills in typical traffic, which you can then change."
    )
    context = s.line(
        "context", "Tokens in a conversation (context)", u.CONTEXT_TOKENS, input_tokens + output_tokens,
        "Tokens that one conversation holds at the end of a turn.",
    )
    prompt = s.line(
        "prompt", "Tokens before the answer", u.TOKENS,
        largest(context - output_tokens, smallest(input_tokens, context / 2)),
        "The input tokens, unless the context is overridden.",
    )
    requests = s.line(
        "requests", "Request rate", u.PER_SECOND, sequences / turn_time, "How often prompts arrive at the busiest time."
    )
    longest = check_context(s, model, context, fix=input_tokens)
    first = s.input(
        "first_token_target", "Target time to the first token", u.SECOND, 2,
        "The longest wait for an answer to start.",
        positive=True,
    )
    each = s.input(
        "token_time_target", "Target time for each token", u.MILLISECOND, 50,
        "50 ms is 20 tokens a second, faster than people read.",
        positive=True,
    )
    return Traffic(sequences, people, turn_time, reuse, output_tokens, context, longest, prompt, requests, first, each)
