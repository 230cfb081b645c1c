"""Evaluating a sheet. Pinning a key serves entered inputs, overrides, sweeps, searches and risk alike."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, reduce
from heapq import heappop, heappush
from operator import attrgetter, or_
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from planner.sheet.builder import Sheet
from planner.sheet.last_answer import LastAnswer
from planner.sheet.lines import Choice, Formula, Input, Line, Setting
from planner.sheet.operators import Number

Array = NDArray[np.float64]

_PATHS_KEPT = 256
CHUNK = 16_384
"""Elements evaluated at once: a few hundred such arrays stay small, however many plans are asked for."""


def evaluate(sheet: Sheet, pinned: Mapping[str, ArrayLike] | None = None) -> dict[str, Number]:
    """The value of every numeric line, in base units."""
    pinned = pinned or {}
    values: dict[str, Number] = {}
    with np.errstate(all="ignore"):
        for key, line in sheet.lines.items():
            if not isinstance(line, Setting):
                values[key] = _value(line, pinned, values)
    return values


def _value(line: Line, pinned: Mapping[str, ArrayLike], values: Mapping[str, Number]) -> Number:
    if line.key in pinned:
        return np.asarray(pinned[line.key], dtype=np.float64)[()]
    if isinstance(line, Formula):
        return line.expression.evaluate(values)
    assert isinstance(line, Input | Choice)
    return np.float64(line.default)


class Evaluator:
    """Evaluates one sheet again and again, on scalars, redoing only what the changed pins reach."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._last = LastAnswer[tuple[Mapping[str, float], dict[str, Number]]]()

    def __call__(self, pinned: Mapping[str, float]) -> dict[str, Number]:
        last = self._last.get()
        values = evaluate(self._sheet, pinned) if last is None else self._updated(*last, pinned)
        self._last.keep((dict(pinned), values))
        return values

    def _updated(
        self, before: Mapping[str, float], old: dict[str, Number], pinned: Mapping[str, float]
    ) -> dict[str, Number]:
        lines = self._sheet.lines
        keys = before.keys() | pinned.keys()
        stale = {lines[key].position for key in keys if key in old and _differs(before.get(key), pinned.get(key))}
        if not stale:
            return old
        waiting, values = sorted(stale), dict(old)
        with np.errstate(all="ignore"):
            while waiting:
                line, readers = self._with_readers[heappop(waiting)]
                value = values[line.key] = _value(line, pinned, values)
                if _differs(value, old[line.key]):
                    for reader in readers:
                        if reader not in stale:
                            stale.add(reader)
                            heappush(waiting, reader)
        return values

    @cached_property
    def _with_readers(self) -> list[tuple[Line, list[int]]]:
        """Each line in order, with the positions of those that read it."""
        listed: list[tuple[Line, list[int]]] = [(line, []) for line in self._sheet]
        for line in self._sheet:
            for feed in line.feeds:
                listed[feed.position][1].append(line.position)
        return listed


def _differs(new: Number | None, old: Number | None) -> bool:
    """What was unknown and still is has not changed."""
    return bool(new != old and (new == new or old == old))


def upstream(lines: Iterable[Line], stop_at: Collection[str] = ()) -> set[str]:
    """The keys of these lines and of all that they rest on, without looking behind `stop_at`."""
    return {line.key for line in _behind(lines, stop_at)}


def upstream_among(sheet: Sheet, lines: Iterable[Line], keys: Iterable[str]) -> list[str]:
    """Those of the keys that are `upstream` of the lines."""
    ancestry = reduce(or_, (line.ancestry for line in lines), 0)
    return [key for key in keys if key in sheet and ancestry >> sheet.lines[key].position & 1]


def downstream(sheet: Sheet, lines: Iterable[Line]) -> set[str]:
    """The keys of these lines and of all that rest on them."""
    positions = _positions(lines)
    return {line.key for line in sheet if line.ancestry & positions}


def _positions(lines: Iterable[Line]) -> int:
    return reduce(or_, (1 << line.position for line in lines), 0)


def _behind(lines: Iterable[Line], stop_at: Collection[str], resting_on: int = -1) -> set[Line]:
    """By default whatever they rest on. `resting_on` has a bit for each position, as an ancestry does."""
    found: set[Line] = set()
    fresh = set(lines)
    while fresh:
        found |= fresh
        followed = [line.feeds for line in fresh if line.ancestry & resting_on and line.key not in stop_at]
        fresh = set().union(*followed) - found
    return found


def lines_between(
    sheet: Sheet, changed: Collection[str], wanted: Iterable[str], held: Collection[str] = ()
) -> list[Formula]:
    """The formulas that carry a change in `changed` to `wanted`, in order. Lines in `held` do not move."""
    return _path(sheet, changed, wanted, held).lines


def values_between(
    sheet: Sheet, values: Mapping[str, Number], changed: Collection[str], wanted: Iterable[str], held: Collection[str]
) -> dict[str, Number]:
    """What `lines_between` and the wanted lines take from elsewhere. While it stands, so does any search on them."""
    return {key: values[key] for key in _path(sheet, changed, wanted, held).taken}


class _Path:
    def __init__(self, sheet: Sheet, changed: Collection[str], wanted: Sequence[str], held: Collection[str]) -> None:
        fixed = {*held, *changed}
        moving = {sheet.lines[key] for key in changed if key in sheet}
        self._changed, self._wanted, self.lines = changed, wanted, list[Formula]()
        behind = _behind([sheet[key] for key in wanted], fixed, _positions(moving))
        for line in sorted(behind, key=attrgetter("position")):
            if not moving.isdisjoint(line.feeds) and line.key not in fixed and isinstance(line, Formula):
                moving.add(line)
                self.lines.append(line)

    @cached_property
    def taken(self) -> list[str]:
        read = {*self._wanted, *(feed.key for line in self.lines for feed in line.feeds)}
        return sorted(read.difference(self._changed, (line.key for line in self.lines)))


def _path(sheet: Sheet, changed: Collection[str], wanted: Iterable[str], held: Collection[str]) -> _Path:
    question = (frozenset(changed), tuple(wanted), frozenset(held))
    if (path := sheet.paths.get(question)) is None:
        if len(sheet.paths) >= _PATHS_KEPT:
            sheet.paths.clear()
        path = sheet.paths[question] = _Path(sheet, *question)
    return cast(_Path, path)


class _Overlay(dict[str, Number]):
    """Takes from the values beneath only those that are read."""

    def __init__(self, beneath: Mapping[str, Number]) -> None:
        self._beneath = beneath

    def __missing__(self, key: str) -> Number:
        value = self[key] = self._beneath[key]
        return value


def vary(
    sheet: Sheet,
    values: Mapping[str, Number],
    changes: Mapping[str, ArrayLike],
    wanted: Sequence[str],
    held: Collection[str] = (),
) -> dict[str, Array]:
    """The wanted lines for each element of `changes`, which broadcast together. All else stays at `values`."""
    path = lines_between(sheet, changes, wanted, held)
    arrays = {sheet[key].key: np.asarray(change, dtype=np.float64) for key, change in changes.items()}
    shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    flat = {key: np.broadcast_to(array, shape).ravel() for key, array in arrays.items() if array.ndim}
    size = int(np.prod(shape))
    results = {key: np.empty(size) for key in wanted}
    working = _Overlay(values)
    working.update({key: array[()] for key, array in arrays.items()})
    with np.errstate(all="ignore"):
        for start in range(0, size, CHUNK):
            part = slice(start, start + CHUNK)
            working.update({key: array[part] for key, array in flat.items()})
            for line in path:
                working[line.key] = line.expression.evaluate(working)
            for key, result in results.items():
                result[part] = working[key]
    return {key: result.reshape(shape) for key, result in results.items()}


def vary_again(
    sheet: Sheet,
    values: Mapping[str, Number],
    changes: Mapping[str, ArrayLike],
    wanted: Sequence[str],
    held: Collection[str] = (),
) -> Mapping[str, Array]:
    """`vary` for a small search that follows most edits. It redoes only the lines that rest on a value that moved."""
    path, taken = lines_between(sheet, changes, wanted, held), values_between(sheet, values, changes, wanted, held)
    arrays = {key: np.asarray(change, dtype=np.float64) for key, change in changes.items()}
    question = (path, [(array.shape, array.tobytes()) for array in arrays.values()])
    kept = sheet.varied.setdefault((tuple(changes), tuple(wanted)), LastAnswer())
    if (last := kept.get()) is not None and last[0] == question:
        moved = _positions(sheet.lines[key] for key, value in taken.items() if _differs(value, last[1][key]))
        path, working = [line for line in path if line.ancestry & moved], last[1] | taken
    else:
        working = taken | arrays
    with np.errstate(all="ignore"):
        for line in path:
            working[line.key] = line.expression.evaluate(working)
    kept.keep((question, working))
    shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    return {key: np.broadcast_to(working[key], shape) for key in wanted}
