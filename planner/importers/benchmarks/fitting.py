"""A run beside a workload: what we would have predicted for it, where the two differ, and what is overridden."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass

from planner.catalog.library import Catalog
from planner.catalog.models.hub import model_on_hub
from planner.catalog.models.shape import Model
from planner.errors import InputError
from planner.importers.benchmarks.run import QUANTIZED, SPEED_FIGURES, Run, weight_format_in
from planner.sheet.formatting import grouped
from planner.sizing.editing import edit
from planner.sizing.evaluated_design import EvaluatedDesign

LINES = {
    "weights_per_gpu": "weights_per_gpu",
    "kv_capacity": "kv_capacity",
    "output_throughput": "peak_throughput",
    "token_time": "token_time",
    "first_token_time": "prefill_time",
}
"""The workload's line that each figure overrides."""
CORRECTION = "speed_correction"
_SAME_LOAD = 1.25
_HUB_CACHE = re.compile(r"models--[^/]+?--([^/]+)")
_TWO_BYTES = {"fp16": "bf16"}


@dataclass(frozen=True)
class Fit:
    predicted: Mapping[str, float]
    """By figure, for the run's own model, layout and load as far as the file gives them. NaN where there is none."""
    layout: Mapping[str, str]
    """By key. The figures hold for one layout, so the search must not move it."""
    overrides: Mapping[str, float | None]
    """By key. None takes back an earlier run's."""
    differences: list[str]
    assumptions: list[str]


def fit_run(run: Run, sized: EvaluatedDesign, workload: str) -> Fit:
    def key(name: str) -> str:
        return f"{workload}.{name}"

    is_speed = run.names == SPEED_FIGURES
    own, measured = sized.catalog.get(Model, str(sized.plain(key("model")))), _model_named(run.model, sized.catalog)
    layout = {key(name): text for name, text in _layout(run, sized, workload).items()}
    cleared = [*(LINES[name] for name in run.figures), *([CORRECTION] if "output_throughput" in run.figures else [])]
    plain = edit(sized, dict.fromkeys(map(key, cleared)))
    as_run = {**dict.fromkeys(map(key, (*LINES.values(), CORRECTION))), **layout}
    as_run |= {key(name): text for name, text in _conditions(run, measured or own).items()}
    predicted = dict.fromkeys(run.names, math.nan)
    with suppress(InputError):
        trial = edit(plain, {key("model"): measured.id}) if measured and measured.id != own.id else plain
        trial = edit(trial, as_run)
        predicted = {name: trial[key(LINES[name])] for name in run.names}
    overrides: dict[str, float | None] = {key(LINES[name]): value for name, value in run.figures.items()}
    if any(str(sized.plain(name)) != text for name, text in layout.items()):
        # What an earlier run measured was of another layout.
        overrides = dict.fromkeys(map(key, (*LINES.values(), CORRECTION))) | overrides
    ranks = run.data_parallel or 1
    if run.own_attention and "kv_capacity" in run.figures:
        overrides[key("kv_capacity")] = run.figures["kv_capacity"] * ranks
        predicted["kv_capacity"] /= ranks
    differences = [*_other_model(run, own, measured), *_other_setup(run, plain, workload, measured or own)]
    if "output_throughput" in run.figures:
        overrides[key(CORRECTION)] = None
        if load := _other_load(run, edit(plain, layout), workload):
            differences.append(load)
            if predicted["output_throughput"] > 0:
                overrides[key(CORRECTION)] = ratio = run.figures["output_throughput"] / predicted["output_throughput"]
                differences[-1] += (
                    f" So replicas follow the run’s {grouped(ratio, 2)} times our prediction for its own load."
                )
    if is_speed and "first_token_time" in run.figures and _batch(run) != 1:
        differences.append("The run’s first token includes queueing, which our prediction leaves out.")
    return Fit(predicted, layout, overrides, differences, [_assumed(run, sized, workload, own)])


def _model_named(text: str, catalog: Catalog) -> Model | None:
    """By an id on Hugging Face, or the path of a copy. A quantized copy has its original's shape."""
    name = _short_name(text)
    for spelling in (name, QUANTIZED.sub("", name)) if name else ():
        with suppress(InputError):
            return model_on_hub(spelling, catalog.all(Model))
    return None


def _short_name(text: str) -> str:
    """Without the folders, which may name a user."""
    cached = _HUB_CACHE.search(text)
    return (cached[1] if cached else text.rstrip("/").rpartition("/")[2])[:80]


def _layout(run: Run, sized: EvaluatedDesign, workload: str) -> dict[str, str]:
    if run.tp:
        return {"tp": str(run.tp), "pp": str(run.pp or 1), "attention_dp": "yes" if run.own_attention else "no"}
    return {name: str(sized.plain(f"{workload}.{name}")) for name in ("tp", "pp", "attention_dp")}


def _batch(run: Run) -> int | None:
    """The requests under way at once. At a fixed rate of requests that follows from Little's law."""
    if run.concurrency and not run.request_rate:
        return max(round(run.concurrency), 1)
    generating = run.figures.get("output_throughput", 0) * run.figures.get("token_time", 0)
    return max(round(generating), 1) if generating else None


def _settings(run: Run) -> dict[str, str]:
    """The catalog holds a model as first shipped, so a quantized copy's format comes from its name."""
    named = weight_format_in(_short_name(run.model))
    is_as_shipped = run.settings.get("weight_format", "native") == "native"
    return run.settings | ({"weight_format": named} if named and is_as_shipped else {})


def _conditions(run: Run, model: Model) -> dict[str, str | None]:
    said: dict[str, str | None] = {**_settings(run), "disaggregated": "no"}
    if run.names == SPEED_FIGURES:
        numbers = {"input_tokens": run.input_tokens, "output_tokens": run.output_tokens, "max_batch": _batch(run)}
        said |= {name: str(max(round(number), 1)) for name, number in numbers.items() if number}
        # A benchmark has no latency target to hold the batch down, and its prompts are new.
        said |= {"token_time_target": "1 h", "reuse": "0", "context": None}
    elif run.longest_context and _has_windows(model):
        said["context"] = str(run.longest_context)
    return said


def _has_windows(model: Model) -> bool:
    return any(getattr(layer, "window", None) for layer in model.layers)


def _other_model(run: Run, own: Model, measured: Model | None) -> list[str]:
    if not run.model or (measured and measured.id == own.id):
        return []
    if measured:
        return [f"The run is of {measured.name}, and the workload of {own.name}. The figures hold only for the first."]
    return [f"The run is of “{_short_name(run.model)}”, which is not in the catalog. The prediction is for {own.name}."]


def _other_setup(run: Run, sized: EvaluatedDesign, workload: str, model: Model) -> list[str]:
    found, gpus = [], sized[f"{workload}.replica_gpus"]
    if run.tp and (used := run.tp * (run.pp or 1)) != gpus:
        found.append(f"GPUs in a replica: {used} in the run, and {gpus:g} in the workload, which takes the run’s.")
    if (ranks := run.data_parallel or 1) > 1:
        what = "A speed is that of them all" if run.names == SPEED_FIGURES else "The log gives the figures of one"
        found.append(f"The engine had {ranks} data-parallel ranks. {what}.")
    for name in ("weight_format", "kv_format"):
        said, own = _settings(run).get(name), str(sized.plain(f"{workload}.{name}"))
        if said and said != _TWO_BYTES.get(own, own) and (said, own) != ("native", "bf16"):
            label, shown = sized.label(f"{workload}.{name}").lower(), "as shipped" if said == "native" else said
            found.append(f"The run’s {label} is {shown}, and the workload’s {own}.")
    if "kv_capacity" in run.figures and _has_windows(model):
        longest = f" ({grouped(run.longest_context)} tokens)" if run.longest_context else ""
        found.append(
            f"This model has window layers, so the tokens held depend on the longest context allowed{longest}. "
            f"The workload’s context is {sized.text(f'{workload}.context')}."
        )
    return found


def _other_load(run: Run, sized: EvaluatedDesign, workload: str) -> str:
    pairs = {
        "input tokens": (run.input_tokens, sized[f"{workload}.input_tokens"]),
        "output tokens": (run.output_tokens, sized[f"{workload}.output_tokens"]),
        "requests at once": (_batch(run), sized[f"{workload}.peak_batch"]),
    }
    other = [
        f"{grouped(theirs)} {name} against {grouped(ours)}"
        for name, (theirs, ours) in pairs.items()
        if theirs and not ours / _SAME_LOAD <= theirs <= ours * _SAME_LOAD
    ]
    return f"The run’s load differs from the workload’s at its peak: {', '.join(other)}." if other else ""


def _assumed(run: Run, sized: EvaluatedDesign, workload: str, own: Model) -> str:
    weights = sized.text(f"{workload}.weight_format")
    unsaid = [
        f"the GPU ({sized.parts.workloads.serving[workload].hardware.gpu.entry.short_name})",
        *([] if run.tp else [f"the size of a replica ({sized.text(f'{workload}.replica_gpus')})"]),
        *([] if "weight_format" in _settings(run) else [f"the weights’ format ({weights})"]),
        *([] if run.model else [f"the model ({own.name})"]),
    ]
    return f"Not in the file, and so taken from the workload: {', '.join(unsaid)}. Importing pins the replica’s layout."
