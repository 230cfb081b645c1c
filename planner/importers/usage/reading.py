"""From series in any format to one reading for each GPU at each time."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from planner.errors import InputError
from planner.gc_pause import collector_paused
from planner.importers.questions import Answers, Ledger, Skipped, Unreadable, unreadable_warnings
from planner.importers.tables.line_stream import text_start
from planner.importers.tables.reader import is_workbook
from planner.importers.usage import dcgm, grafana, prometheus
from planner.importers.usage.series import ENGINE_ACTIVE, FULL_SCALE, GPU_UTIL, OTHER_GAUGE, Monitoring, Series
from planner.progress import Progress, ignore_progress
from planner.sheet.formatting import grouped, significant
from planner.studies.activity import Activity, GpuReadings, measure_activity

_MIG = f"{GPU_UTIL} says nothing of a GPU that MIG divides"
_NO_READING = "no reading within the gauge's range"
_OTHER_USED = "the GPU's other gauge is used"
_SUMMARY = "a figure for several GPUs"


@dataclass(frozen=True)
class UsageReading:
    activity: Activity
    ledger: Ledger


def read_usage(path: Path, answers: Answers | None = None, progress: Progress = ignore_progress) -> UsageReading:
    with collector_paused():
        found = _monitoring(path, answers or Answers(), progress)
        warnings = found.warnings
        left_out = {each: OTHER_GAUGE for each in found.series if each.gauge and each.gauge not in FULL_SCALE}
        wanted = [each for each in found.series if each not in left_out]
        _to_shares(path, wanted, warnings)
        left_out |= {each: _NO_READING for each in wanted if not len(each.values)}
        by_gpu, summaries = _by_gpu(wanted)
        chosen = [one for each in by_gpu if (one := _one_gauge(each, left_out))]
        if by_gpu:
            left_out |= dict.fromkeys(summaries, _SUMMARY)
        else:
            chosen = [[each] for each in summaries if each not in left_out]
            warnings.append("No series names a GPU, so their number is unknown, and each series weighs the same.")
        skipped = [*found.skipped, *(Skipped(row, why) for each, why in left_out.items() for row in each.rows)]
        faulty = [skip for skip in found.skipped if isinstance(skip, Unreadable)]
        if not chosen:
            causes = [why for why in (_MIG, _NO_READING) if why in left_out.values()]
            causes += [f"row {skip.row}: {skip.reason}" for skip in faulty[:1]]
            cause = f": {causes[0]}" if causes else ""
            raise InputError(f"{path}: holds no utilisation{cause}. Export {GPU_UTIL} or, under MIG, {ENGINE_ACTIVE}.")
        gpus = [_readings(each) for each in chosen]
    warnings += unreadable_warnings(faulty)
    if unread := len(by_gpu) and len(by_gpu) - len(chosen):
        warnings.append(
            f"{grouped(unread)} of the GPUs have no reading, and are left out. Under MIG, export {ENGINE_ACTIVE}."
        )
    if columns := Counter(why for each, why in left_out.items() if not each.rows):
        warnings.append(f"Columns not used: {'; '.join(f'{grouped(count)}, {why}' for why, count in columns.items())}.")
    used = sorted(chain(found.used, *(each.rows for one in chosen for each in one)))
    activity = measure_activity(gpus, are_gpus=bool(by_gpu), is_timed=found.is_timed)
    return UsageReading(activity, Ledger(used, sorted(skipped), warnings))


def _monitoring(path: Path, answers: Answers, progress: Progress) -> Monitoring:
    start = "" if is_workbook(path) else text_start(path)
    if start.lstrip()[:1] in ("{", "["):
        return prometheus.read(path, progress)
    return dcgm.read(path, progress) if dcgm.recognises(start) else grafana.read(path, answers, progress)


def _to_shares(path: Path, series: Sequence[Series], warnings: list[str]) -> None:
    """Each is left with its true readings alone, from 0 to 1."""
    bare = [each for each in series if not (each.gauge or each.is_percent)]
    bare_scale, strays = _scale_by_values(path, bare, warnings), 0
    for each in series:
        shares = each.values / (100 if each.is_percent else FULL_SCALE.get(each.gauge, bare_scale))
        kept = (shares >= 0) & (shares <= 1.001) & (abs(each.times) < 1e12)
        strays += int(np.count_nonzero(~kept & ~np.isnan(shares)))
        each.times, each.values = each.times[kept], np.minimum(shares[kept], 1)
    if strays:
        warnings.append(
            f"{grouped(strays)} of the readings are not numbers within the gauge's range, and count as gaps."
        )


def _scale_by_values(path: Path, bare: Sequence[Series], warnings: list[str]) -> float:
    """Without a name, only values between 0 and 1, or above 1, show the scale."""
    plausible = [each.values[(each.values > 0) & (each.values < 1e6)] for each in bare]
    if not (top := max((values.max(initial=0) for values in plausible), default=0)):
        return 1.0
    advice = "Export it with the gauge's name, or formatted with %."
    if top > 100:
        raise InputError(f"{path}: names no gauge, and {significant(top, 6)} is too high for a utilisation. {advice}")
    if all((values == 1).all() for values in plausible):
        raise InputError(f"{path}: names no gauge and holds only 0 and 1, so 1 may be 1% or 100%. {advice}")
    scale = 100.0 if top > 1 else 1.0
    warnings.append(f"The file names no gauge. Its values are taken for utilisation, on a scale from 0 to {scale:g}.")
    return scale


def _by_gpu(series: Sequence[Series]) -> tuple[list[list[Series]], list[Series]]:
    """The series of each GPU, and those that name none."""
    uuids = {each.place: each.uuid for each in series if each.uuid and each.place}
    by_gpu: defaultdict[object, list[Series]] = defaultdict(list)
    for each in series:
        place = each.place
        by_gpu[each.uuid or (place and uuids.get(place, place))].append(each)
    summaries = by_gpu.pop(None, [])
    return list(by_gpu.values()), summaries


def _one_gauge(series: list[Series], left_out: dict[Series, str]) -> list[Series]:
    """GPU_UTIL where it means something, since most sites have no other. It adds the rest to `left_out`."""
    engine = [each for each in series if each.gauge == ENGINE_ACTIVE and each not in left_out]
    util = [each for each in series if each.gauge != ENGINE_ACTIVE and each not in left_out]
    if any(each.instance for each in series):
        left_out |= {each: _MIG for each in util if each.gauge}
        util = [each for each in util if not each.gauge]
    use_engine = not util or (_shows_work(engine) and not _shows_work(util))
    left_out |= dict.fromkeys(util if use_engine else engine, _OTHER_USED)
    return engine if use_engine else util


def _shows_work(series: list[Series]) -> bool:
    return any(each.values.any() for each in series)


def _readings(series: list[Series]) -> GpuReadings:
    """Series that repeat count once at each time, and MIG instances by their share of the GPU."""
    instances: defaultdict[tuple[str, int], list[GpuReadings]] = defaultdict(list)
    for each in series:
        instances[each.instance, each.slices].append(GpuReadings(each.times, each.values))
    merged = [_mean_by_time(parts, [1] * len(parts)) for parts in instances.values()]
    return merged[0] if len(merged) == 1 else _mean_by_time(merged, [slices for _, slices in instances])


def _mean_by_time(parts: list[GpuReadings], weights: list[int]) -> GpuReadings:
    if len(parts) == 1 and (parts[0].times[1:] > parts[0].times[:-1]).all():
        return parts[0]
    times, at = np.unique(np.concatenate([part.times for part in parts]), return_inverse=True)
    each: NDArray[np.float64] = np.repeat(np.array(weights, float), [len(part.times) for part in parts])
    shares = np.concatenate([part.shares for part in parts])
    return GpuReadings(times, np.bincount(at, shares * each) / np.bincount(at, each))
