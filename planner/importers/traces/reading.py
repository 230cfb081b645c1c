"""From a trace in any format to its load and, where it has the ids of its blocks, its reuse."""

from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

import numpy as np

from planner.errors import InputError
from planner.gc_pause import collector_paused
from planner.importers.questions import Answers, Ledger, Question, Unreadable
from planner.importers.tables.columns import ColumnMap
from planner.importers.tables.line_stream import text_start
from planner.importers.tables.reader import is_workbook
from planner.importers.traces import json_lines
from planner.importers.traces.source import TraceSource
from planner.importers.traces.table import table_source
from planner.importers.traces.time_unit import time_unit
from planner.progress import Progress, ignore_progress
from planner.sheet.formatting import grouped
from planner.studies.replay import Prompt, replay
from planner.studies.traffic import Traffic

_BLOCK_SIZES = (512, 256, 128, 64, 32, 16, 1024, 2048)
_PROMPTS_SAMPLED = 200


@dataclass(frozen=True)
class TraceReading:
    traffic: Traffic
    ledger: Ledger
    columns: ColumnMap | None
    doubt: Question | None
    """About the unit of time, which was taken to be the format's own."""


class _Tally:
    """Counts every request as it goes by, and hands on those that can be replayed."""

    def __init__(self) -> None:
        self.rows, self.times = array("l"), array("d")
        self.input_tokens = self.output_tokens = self.replayed = 0
        self.without_ids: Counter[int] = Counter()
        """Short prompts with an empty list, by length. Some tracers leave out a last block that is not full."""

    def prompts(self, source: TraceSource) -> Iterator[Prompt]:
        add_row, add_time, inputs, outputs = self.rows.append, self.times.append, 0, 0
        for row, time, input_tokens, output_tokens, blocks in source.requests:
            add_row(row)
            add_time(time)
            inputs += input_tokens
            outputs += output_tokens
            if blocks:
                yield Prompt(input_tokens, blocks)
            elif blocks is not None and input_tokens < max(_BLOCK_SIZES):
                self.without_ids[input_tokens] += 1
        self.input_tokens, self.output_tokens = inputs, outputs

    def fitting(self, prompts: Iterator[Prompt], block_tokens: int) -> Iterator[Prompt]:
        for prompt in prompts:
            if _fits(prompt, block_tokens):
                self.replayed += 1
                yield prompt
        for length in self.without_ids.elements() if self.replayed else ():
            if length < block_tokens:
                self.replayed += 1
                yield Prompt(length, ())


def read_trace(path: Path, answers: Answers | None = None, progress: Progress = ignore_progress) -> TraceReading:
    answers, tally = answers or Answers(), _Tally()
    source = _source(path, answers, progress)
    with collector_paused():
        prompts = tally.prompts(source)
        sample = list(islice(prompts, _PROMPTS_SAMPLED))
        block_tokens = max((source.block_tokens, *_BLOCK_SIZES), key=lambda size: sum(_fits(p, size) for p in sample))
        reuse = replay(tally.fitting(chain(sample, prompts), block_tokens), block_tokens)
    faulty = [skip for skip in source.skipped if isinstance(skip, Unreadable)]
    if not tally.rows:
        cause = f"; line {faulty[0].row}: {faulty[0].reason}" if faulty else ""
        raise InputError(f"{path}: holds no request that can be read{cause}. {source.advice}")
    times = np.frombuffer(tally.times)
    unit = time_unit(path, source, times, answers.time_unit)
    arrivals = (np.sort(times) - times.min()) * unit.tick
    traffic = Traffic(arrivals, tally.input_tokens, tally.output_tokens, reuse if reuse.input_tokens else None)
    warnings = []
    if unit.doubt:
        warnings.append("The times were read as milliseconds, and may be seconds: a thousandth of this load.")
    if faulty:
        warnings.append(
            f"{grouped(len(faulty))} of the lines could not be read, first line {faulty[0].row}: {faulty[0].reason}."
        )
    if sample and (left_out := len(times) - tally.replayed):
        warnings.append(
            f"{grouped(left_out)} of the requests lack one id for each {block_tokens} input tokens. "
            "They count towards the load, and not towards the reuse."
        )
    if traffic.reuse and (backwards := np.count_nonzero(np.diff(times) < 0)):
        warnings.append(
            f"Time runs backwards at {grouped(int(backwards))} of the lines. They are replayed in the file's order."
        )
    if traffic.reuse and block_tokens != source.block_tokens:
        warnings.append(f"Each id stands for {block_tokens} tokens, judging by the lengths of the requests.")
    rows: Sequence[int] = tally.rows
    return TraceReading(traffic, Ledger(rows, source.skipped, [*warnings, *source.notes]), source.columns, unit.doubt)


def _source(path: Path, answers: Answers, progress: Progress) -> TraceSource:
    start = "" if is_workbook(path) else text_start(path)
    if start.lstrip()[:1] in ("{", "[") or f"{json_lines.MARK}:" in start:
        return json_lines.json_source(path, start, progress)
    return table_source(path, answers, progress)


def _fits(prompt: Prompt, block_tokens: int) -> bool:
    return prompt.input_tokens // block_tokens <= len(prompt.blocks) <= -(-prompt.input_tokens // block_tokens)
