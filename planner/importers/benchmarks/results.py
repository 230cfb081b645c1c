"""The results of `vllm bench serve`, SGLang's `bench_serving` and `genai-perf profile`."""

import re
from pathlib import Path
from typing import Any

from planner.files import read_text
from planner.importers.benchmarks.run import SPEED_FIGURES, Run, count, positive
from planner.importers.questions import Skipped
from planner.importers.tables.json_text import json_values
from planner.progress import Progress
from planner.sheet.formatting import grouped

SIZE_LIMIT = 200_000_000
_MARK = re.compile(r'"(?:output_throughput|mean_tpot_ms|output_token_throughput|inter_token_latency)"\s*:')
_SECONDS = {"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "ms": 1e-3, "s": 1.0, "sec": 1.0, "seconds": 1.0, "min": 60.0}
_NONE_COMPLETED = "no request completed, so its zeros are no measurement"


def recognises(start: str) -> bool:
    return bool(_MARK.search(start))


def read(path: Path, progress: Progress) -> tuple[list[Run], list[Skipped]]:
    text = read_text(path, SIZE_LIMIT)
    runs, skipped, lines = [], [], text.count("\n") + 1
    for row, value in json_values(path, text):
        progress(row / lines)
        for record in value if isinstance(value, list) and value else [value]:
            if isinstance(record, dict) and (run := _run(record)):
                run.rows.append(row)
                run.fault = run.fault or ("" if run.figures else "it gives no throughput and no time")
                runs.append(run)
            else:
                skipped.append(Skipped(row, "not a benchmark's result"))
    return runs, skipped


def _run(record: dict[str, Any]) -> Run | None:
    if "output_throughput" in record or "mean_tpot_ms" in record:
        return _bench_serve(record)
    return _genai_perf(record) if "output_token_throughput" in record or "inter_token_latency" in record else None


def _bench_serve(record: dict[str, Any]) -> Run:
    server = _within(record, "server_info") or {}
    said = {**server, **record} if isinstance(server, dict) else record
    is_sglang = "input_throughput" in record or "server_info" in record
    run = Run("SGLang’s bench_serving" if is_sglang else "vllm bench serve", SPEED_FIGURES)
    completed = positive(record.get("completed"))
    if "completed" in record and not completed:
        run.fault = _NONE_COMPLETED
    times = [_scaled(record.get(name), 1e-3) for name in ("mean_tpot_ms", "mean_ttft_ms")]
    _set_figures(run, positive(record.get("output_throughput")), *times)
    if completed:
        run.input_tokens = _scaled(record.get("total_input_tokens"), 1 / completed)
        run.output_tokens = _scaled(record.get("total_output_tokens"), 1 / completed)
        sent = max(positive(record.get("num_prompts")) or 0, completed + (positive(record.get("failed")) or 0))
        if sent > completed:
            run.warnings.append(f"Only {grouped(completed)} of the {grouped(sent)} requests completed.")
    run.model = _text(said.get("model_id") or said.get("model_path") or said.get("model"))
    run.tp = count(said.get("tensor_parallel_size") or said.get("tp_size") or said.get("tp"))
    run.pp = count(said.get("pipeline_parallel_size") or said.get("pp_size")) or (1 if run.tp else None)
    run.data_parallel = count(said.get("data_parallel_size") or said.get("dp_size"))
    run.own_attention = said.get("enable_dp_attention") is True
    run.concurrency, run.request_rate = positive(record.get("max_concurrency")), positive(record.get("request_rate"))
    if day := re.match(r"(20[0-9]{2})([01][0-9])([0-3][0-9])-", _text(record.get("date"))):
        run.date = "-".join(day.groups())
    return run


def _genai_perf(record: dict[str, Any]) -> Run:
    run = Run("GenAI-Perf", SPEED_FIGURES)

    def mean(name: str, *, is_rate: bool = False) -> float | None:
        value, unit = positive(_within(record, name, "avg")), _text(_within(record, name, "unit"))
        seconds = _SECONDS.get(unit.removeprefix("tokens/") if is_rate else unit)
        if value and not seconds:
            run.warnings.append(f"{name} is left out, since its unit {unit[:20]!r} is not known.")
        return _scaled(value, 1 / seconds if is_rate else seconds) if seconds else None

    throughput = mean("output_token_throughput", is_rate=True)
    _set_figures(run, throughput, mean("inter_token_latency"), mean("time_to_first_token"))
    if _within(record, "request_count", "avg") == 0:
        run.fault = _NONE_COMPLETED
    run.input_tokens = positive(_within(record, "input_sequence_length", "avg"))
    run.output_tokens = positive(_within(record, "output_sequence_length", "avg"))
    config = record.get("input_config")
    models = _within(config, "model_names") or _within(config, "model") or _within(config, "endpoint", "model_names")
    run.model = _text(models[0] if isinstance(models, list) and models else models)
    load = _within(config, "perf_analyzer", "stimulus") or _within(config, "loadgen") or config
    run.concurrency, run.request_rate = positive(_within(load, "concurrency")), positive(_within(load, "request_rate"))
    return run


def _set_figures(run: Run, *values: float | None) -> None:
    run.figures = {name: value for name, value in zip(SPEED_FIGURES, values, strict=True) if value}


def _scaled(value: Any, scale: float) -> float | None:
    number = positive(value)
    return number and float(f"{number * scale:.12g}")


def _within(value: Any, *names: str) -> Any:
    for name in names:
        value = value.get(name) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    return value[:300] if isinstance(value, str) else ""
