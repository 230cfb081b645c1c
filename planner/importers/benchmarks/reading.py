"""From a file of any number of runs to the one that the user means."""

import re
from dataclasses import dataclass
from pathlib import Path

from planner.errors import InputError
from planner.gc_pause import collector_paused
from planner.importers.benchmarks import engine_log, results
from planner.importers.benchmarks.run import Run
from planner.importers.questions import Answers, BadAnswer, Flag, Ledger, Question, Skipped
from planner.importers.tables.line_stream import text_start
from planner.progress import Progress, ignore_progress
from planner.sheet.formatting import grouped, significant
from planner.sheet.units import GIB

RUN_LIMIT = 200
_JSON = re.compile(r'\s*(?:\[\s*)*\{\s*["}]|\s*\[\s*\[')
_WANTED = (
    "It must be the start-up log of vLLM or SGLang, or the JSON results of vllm bench serve, SGLang's bench_serving "
    "or genai-perf."
)


@dataclass(frozen=True)
class BenchmarkReading:
    run: Run
    ledger: Ledger


def read_benchmark(
    path: Path, answers: Answers | None = None, progress: Progress = ignore_progress
) -> BenchmarkReading:
    start = text_start(path)
    # A container's log may wrap each line in JSON.
    is_results = _JSON.match(start) and (results.recognises(start) or not engine_log.recognises(start))
    with collector_paused():
        runs, skipped = (results if is_results else engine_log).read(path, progress)
    usable = {number: run for number, run in enumerate(runs, start=1) if not run.fault}
    if not usable:
        raise InputError(f"{path}: {runs[-1].fault}." if runs else f"{path}: holds no measured figure. {_WANTED}")
    chosen = _chosen(path, runs, usable, answers.run.strip() if answers else "")
    skipped += (Skipped(row, run.fault or "another run") for run in runs if run is not chosen for row in run.rows)
    warnings = list(chosen.warnings)
    if failed := len(runs) - len(usable):
        warnings.append(f"{grouped(failed)} of the file's {grouped(len(runs))} runs measured nothing.")
    return BenchmarkReading(chosen, Ledger(chosen.rows, sorted(skipped), warnings))


def _chosen(path: Path, runs: list[Run], usable: dict[int, Run], answer: str) -> Run:
    if answer:
        if not (answer.isdecimal() and len(answer) < 10 and 1 <= int(answer) <= len(runs)):
            raise BadAnswer(
                "The run", Flag(f"--run {answer[:20]}"), f" must be a number from 1 to {grouped(len(runs))}."
            )
        if fault := runs[int(answer) - 1].fault:
            raise InputError(f"{path}, run {answer}: {fault}.")
        return runs[int(answer) - 1]
    *earlier, last = usable.values()
    if all((run.figures, run.model) == (last.figures, last.model) for run in earlier):
        return last
    if len(usable) > RUN_LIMIT:
        raise InputError(f"{path}: is over the limit of {RUN_LIMIT} runs to choose from. Cut it down to those wanted.")
    options = {str(number): f"{number}: {_summary(run)}" for number, run in usable.items()}
    raise Question(f"{path}: holds {grouped(len(usable))} runs. Which is wanted?", "run", options)


def _summary(run: Run) -> str:
    figures = run.figures
    parts = (
        "output_throughput" in figures and f"{grouped(figures['output_throughput'])} tokens/s",
        run.concurrency and f"{grouped(run.concurrency)} at once",
        run.request_rate and f"{significant(run.request_rate)} requests a second",
        "weights_per_gpu" in figures and f"{grouped(figures['weights_per_gpu'] / GIB.scale, 1)} GiB of weights",
        "kv_capacity" in figures and f"{grouped(figures['kv_capacity'])} tokens",
        f"line {grouped(run.rows[0])}",
    )
    return ", ".join(part for part in parts if part)
