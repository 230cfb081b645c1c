"""What has been solved already. The window and its worker threads share it."""

from collections.abc import Callable, Hashable, Sequence
from threading import Lock
from typing import Any, Generic, TypeVar, cast

from planner.sheet import Line, Sheet
from planner.sheet.evaluation import upstream_among
from planner.sheet.last_answer import LastAnswer

Answer = TypeVar("Answer")
Solution = dict[str, float]

_lock = Lock()


class SolverCache:
    """For one sheet. Each answer stands until a value that it read is changed."""

    def __init__(self) -> None:
        self._answers: dict[str, LastAnswer[tuple[object, Any]]] = {}
        self._solution = LastAnswer[Solution]()

    @property
    def last_solution(self) -> Solution:
        return self._solution.get() or {}

    @last_solution.setter
    def last_solution(self, solution: Solution) -> None:
        self._solution.keep(solution)

    def answer(self, name: str, given: object, search: Callable[[], Answer]) -> Answer:
        kept = self._answers.setdefault(name, LastAnswer())
        if (last := kept.get()) is None or last[0] != given:
            last = (given, search())
        kept.keep(last)
        return cast(Answer, last[1])


def entered_behind(sheet: Sheet, lines: Sequence[Line], entered: Solution) -> Solution:
    """The entered values that these lines rest on."""
    return {key: entered[key] for key in upstream_among(sheet, lines, entered)}


class RecentlyUsed(Generic[Answer]):
    """The last few things built, by key."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: dict[Hashable, Answer] = {}

    def get(self, key: Hashable, is_current: Callable[[Answer], bool], build: Callable[[], Answer]) -> Answer:
        with _lock:
            found = self._kept.pop(key, None)
        if found is None or not is_current(found):
            found = build()
        with _lock:
            self._kept[key] = found
            if len(self._kept) > self._size:
                del self._kept[next(iter(self._kept))]
        return found
