"""What was last worked out, kept so that the next edit need not do it again."""

from threading import get_ident
from typing import Generic, TypeVar

Answer = TypeVar("Answer")


class LastAnswer(Generic[Answer]):
    """Each thread has its own, so a study in the background never displaces the window's.

    A thread that has none yet starts from the latest of any. Threads can at worst repeat work.
    """

    __slots__ = ("_by_thread", "_latest")

    def __init__(self) -> None:
        self._by_thread: dict[int, Answer] = {}
        self._latest: Answer | None = None

    def get(self) -> Answer | None:
        return self._by_thread.get(get_ident(), self._latest)

    def keep(self, answer: Answer) -> None:
        self._latest = self._by_thread[get_ident()] = answer
