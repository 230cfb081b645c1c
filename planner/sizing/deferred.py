"""Values that are worked out only if someone reads them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

Value = TypeVar("Value")


class Deferred(Mapping[str, Value]):
    """Reads as the last of `stages`. A key is taken from the first stage that has it right, or else from `known`."""

    def __init__(
        self,
        known: Mapping[str, Value],
        waits_for: Mapping[str, int],
        stages: Sequence[Callable[[], Mapping[str, Value]]],
    ) -> None:
        self._known, self._waits_for, self._stages = known, waits_for, stages

    def __getitem__(self, key: str) -> Value:
        return self._holder(key)[key] if key in self._waits_for else self._known[key]

    def __contains__(self, key: object) -> bool:
        return isinstance(key, str) and key in self._holder(key)

    def __iter__(self) -> Iterator[str]:
        return iter(self._stages[-1]())

    def __len__(self) -> int:
        return len(self._stages[-1]())

    def _holder(self, key: str) -> Mapping[str, Value]:
        return self._stages[self._waits_for[key]]() if key in self._waits_for else self._known
