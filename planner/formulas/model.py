"""A workload's model: the counts that come from its shape, and the verdict on whether it fits."""


from planner.catalog.models.layers import Mixer
from planner.catalog.models.shape import Model
from planner.formulas.line_group import line_group
from planner.formulas.picker import Picker
from planner.sheet import (
    Expr,
    Fact,
    Input,
    Line,
    Outcome,
    Scope,
    Section,
    Severity,
    any_of,
    constant,
    equal,
    floor,
    holds,
    known_or,
    reported,
    smallest,
    total,
)
from planner.sheet import units as u
from planner.sheet.units import Unit

FITS, TIGHT, DOES_NOT_FIT = "fits", "tight", "does not fit"
MULTIPLY_ADD = constant(2, u.FLOP)
SIXTEEN_BITS = constant(2, u.BYTE)

_PLAYBOOK = reported("Ultra-Scale Playbook: 90% of runs worked below 80% full, and a third of those above", "2025")


@line_group
class ModelLines:
    shape: Model
    depth: Line
    hidden: Line
    vocabulary: Line
    heads: Line
    kv_heads: Line
    parameters: Line
    active_parameters: Line
    tables: Line
    small: Line
    experts: Line
    active_experts: Expr
    """The parameters in the routed experts that one token uses."""
    attention_widths: tuple[tuple[Line, Line | None], ...]
    """For each kind of attention: its width summed over layers, and its window."""

    @property
    def table(self) -> Expr:
        return self.tables if self.shape.tied else self.tables / 2

    def head_rules(self, tp: Expr) -> dict[str, Expr]:
        """Engines share out whole KV heads, or copy each to the same number of GPUs."""
        kv_heads = self.kv_heads
        return {
            "TP must divide the attention heads": divides(tp, self.heads),
            "TP must divide the KV heads, or be a multiple": any_of(divides(tp, kv_heads), divides(kv_heads, tp)),
        }

    def attention_flops(self, tokens: Expr) -> Expr:
        """Forward arithmetic for each token of a sequence: two products over half the sequence, or over the window."""
        return total(
            MULTIPLY_ADD * width * (tokens if window is None else smallest(tokens, 2 * window))
            for width, window in self.attention_widths
        )


def shape_fact(s: Section, shape: Model, name: str, label: str, unit: Unit, value: float | None, help: str) -> Input:
    fact = Fact(value, shape.source_of(name), entry=shape.id)
    return s.under("Model shape").fact(name, label, unit, fact, help, required=bool(value))


def divides(part: Expr, whole: Expr) -> Expr:
    return equal(floor(whole / part) * part, whole)


def model_lines(s: Section, picker: Picker) -> ModelLines:
    shape = picker.entry(
        s, "model", "Model", Model, "llama-3.1-70b",
        "From the catalog, by its id there or on Hugging Face; a config.json; or a bare size such as 70B.",
        Scope.PLAN,
    )
    detail = s.under("Model shape")
    depth = shape_fact(
        s, shape, "layers", "Layers of the model", u.COUNT, shape.depth,
        "The model is a stack of this many layers, which each token passes through.",
    )
    hidden = shape_fact(
        s, shape, "width", "Width of the model", u.COUNT, shape.hidden,
        "The hidden size: the values that stand for one token between layers.",
    )
    vocabulary = shape_fact(
        s, shape, "vocabulary", "Size of the vocabulary", u.COUNT, shape.vocabulary,
        "The distinct tokens, or pieces of words, that the model knows.",
    )
    heads = shape_fact(
        s, shape, "heads", "Attention heads", u.COUNT, shape.heads,
        "The parallel parts of a layer's attention. The GPUs that split a layer (TP) must divide them evenly.",
    )
    kv_heads = shape_fact(
        s, shape, "kv_heads", "KV heads", u.COUNT, shape.kv_heads,
        "The attention heads that keep a cache. The GPUs that split a layer (TP) must divide them, or be a multiple "
        "of them.",
    )
    tables, dense, experts, small, active_experts = (
        shape_fact(s, shape, name, label, u.PARAMETERS, count, "Counted from the model's shape.")
        for name, label, count in (
            ("shape_tables", "Parameters: embedding and output tables", shape.table_parameters),
            ("shape_dense", "Parameters: attention and dense layers", shape.dense_parameters),
            ("shape_experts", "Parameters: routed experts", shape.expert_parameters),
            ("shape_small", "Parameters: norms, biases and routers", shape.small_parameters),
            ("shape_active_experts", "Parameters: routed experts that a token uses", shape.active_expert_parameters),
        )
    )
    counted = detail.line(
        "shape_parameters", "Parameters, as counted from the shape", u.PARAMETERS,
        tables + dense + experts + small,
        "The text model, without any vision tower.",
    )
    parameters = s.line(
        "parameters", "Parameters of the model", u.PARAMETERS, counted,
        "The numbers that the model has learned, which set its size. Override it to scale the whole model.",
    )
    scale = detail.line(
        "size_factor", "Size relative to the shape", u.RATIO, parameters / counted,
        "One, unless the parameters are overridden.",
    )
    active = s.line(
        "active_parameters", "Active parameters", u.PARAMETERS,
        (counted - experts + active_experts) * scale,
        "The parameters that one token uses, both tables included. A mixture of experts skips the rest.",
    )
    in_tables, in_small, in_experts = (
        detail.line(name, label, u.PARAMETERS, part * scale, "The shape's count, scaled with the model.")
        for name, label, part in (
            ("table_parameters", "Parameters in tables", tables),
            ("small_parameters", "Parameters in norms and routers", small),
            ("expert_parameters", "Parameters in experts", experts),
        )
    )
    s.check(
        "shape_exact", "The model's shape is exact", holds(shape.confidence != "estimate"),
        "This model's shape is approximate, and so are the figures that rest on it.",
        severity=Severity.WARNING,
    )
    return ModelLines(
        shape, depth, hidden, vocabulary, heads, kv_heads, parameters, active, in_tables, in_small, in_experts,
        active_experts * scale, _attention_widths(s, shape),
    )


def _attention_widths(s: Section, shape: Model) -> tuple[tuple[Line, Line | None], ...]:
    by_window: dict[int | None, int] = {}
    for mixer in shape.of_kind(Mixer):
        width, window = mixer.attended()
        by_window[window] = by_window.get(window, 0) + mixer.count * width
    widths: list[tuple[Line, Line | None]] = []
    for window, width in by_window.items():
        name, label = (f"window_{window}", f"{window:,}-token attention") if window else ("full", "Full attention")
        summed = shape_fact(
            s, shape, f"{name}_attention_width", f"{label}: width", u.COUNT, width,
            "Heads times head size, summed over layers.",
        )
        reach = None
        if window:
            reach = shape_fact(
                s, shape, f"{name}_reach", f"{label}: tokens looked back", u.CONTEXT_TOKENS, window,
                "How far back these layers look.",
            )
        widths.append((summed, reach))
    return tuple(widths)


def check_context(s: Section, model: ModelLines, length: Line, fix: Line) -> Input:
    """Returns the model's longest context, which some models do not state."""
    longest = shape_fact(
        s, model.shape, "max_context", "Longest context", u.CONTEXT_TOKENS, model.shape.max_context,
        "The most tokens in one conversation or example, as the model's config.json allows.",
    )
    s.check(
        "context_allowed", "The model allows this length", length <= known_or(longest, length),
        "{0} is more than the model's {1}.",
        length, longest, fix=fix, advice="Shorten it, or pick another model.",
    )
    return longest


def fit_verdict(s: Section, use: Line, sure_up_to: Expr | None = None) -> Outcome:
    """`sure_up_to` is a lower bound for "fits", where the estimate is known to run low."""
    comfortable = s.under("Software").input(
        "comfortable_use", "Memory use that counts as a safe fit", u.FRACTION, 0.8,
        "A GPU that is fuller than this is a tight fit: it may run out of memory.",
        positive=True, maximum=1, source=_PLAYBOOK,
    )
    fits_up_to = comfortable if sure_up_to is None else smallest(comfortable, sure_up_to)
    return s.outcome(
        "verdict", "Fits GPU memory", {FITS: use <= fits_up_to, TIGHT: use <= 1}, DOES_NOT_FIT,
        "Whether the work fits the GPU memory that software sees, and whether only just.",
    )
