"""The elements of one list in a JSON file that is too large to hold whole."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path
from typing import Any

from planner.errors import InputError
from planner.importers.tables.json_text import DEPTH_LIMIT, too_deep
from planner.importers.tables.line_stream import text_chunks
from planner.progress import Progress
from planner.sheet.formatting import grouped

ELEMENT_LIMIT = 100_000_000

_SPACE = re.compile(r"\s*")
_OPENING = re.compile(r"^\s*?[\[{]", re.MULTILINE)
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}"'))
_DEPTH_CHANGE = dict(zip(b"[{]}", (1, 1, -1, -1), strict=True))
_LOOK_AHEAD = 16
"""Enough to hold any bare word or escape, so that one cut by a chunk's end is not taken for a fault."""


def list_elements(path: Path, key: str, progress: Progress) -> Iterator[Any]:
    """Of the list under `key`, or of a bare list. Several documents may follow one another."""
    cursor = _Cursor(path, text_chunks(path, progress))
    # Text copied from a message may end in a fence of backticks.
    while cursor.peek() not in ("", "`"):
        if cursor.peek() == "[":
            yield from (cursor.value() for _ in cursor.members("[", "]"))
            continue
        for _ in cursor.members("{", "}"):
            name = cursor.value()
            cursor.take(":")
            if name == key and cursor.peek() == "[":
                yield from (cursor.value() for _ in cursor.members("[", "]"))
            else:
                cursor.value()


class _Cursor:
    def __init__(self, path: Path, chunks: Iterator[str]) -> None:
        self._path, self._chunks, self._decode = path, chunks, json.JSONDecoder(strict=False).raw_decode
        self._text, self._lines_passed = next(chunks, ""), 0
        # A command's warnings may come ahead of its JSON.
        self._at = opening.start() if (opening := _OPENING.search(self._text[:5000])) else 0

    def peek(self) -> str:
        """The next character that is not a space, or nothing at the file's end."""
        while True:
            self._at = space.end() if (space := _SPACE.match(self._text, self._at)) else self._at
            if self._at < len(self._text) or not self._read_more():
                return self._text[self._at : self._at + 1]

    def take(self, mark: str) -> None:
        if self.peek() != mark:
            raise self._fault(f"Expecting {mark!r}", self._at)
        self._at += 1

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stops at each member, for the caller to read it."""
        self.take(opening)
        if self.peek() != closing:
            yield
            while self.peek() == ",":
                self._at += 1
                yield
        self.take(closing)

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = self._decode(self._text, self._at)
            except json.JSONDecodeError as problem:
                cut = problem.pos > len(self._text) - _LOOK_AHEAD or problem.msg.startswith("Unterminated")
                if cut and self._read_more():
                    continue
                raise self._fault(problem.msg, problem.pos) from None
            except RecursionError:
                raise too_deep(self._path) from None
            except ValueError:
                raise self._fault("A number is too long", self._at) from None
            if end > len(self._text) - _LOOK_AHEAD and self._read_more():
                continue
            if _is_too_deep(self._text[self._at : end]):
                raise too_deep(self._path)
            self._at = end
            return value

    def _read_more(self) -> bool:
        """It doubles what is held, so that a long value is parsed only a few times."""
        held, more = len(self._text) - self._at, ""
        if held > ELEMENT_LIMIT:
            raise InputError(f"{self._path}: holds an entry that is over the limit of {ELEMENT_LIMIT / 1e6:.0f} MB.")
        while len(more) <= held and (chunk := next(self._chunks, "")):
            more += chunk
        if more:
            self._lines_passed += self._text.count("\n", 0, self._at)
            self._text, self._at = self._text[self._at :] + more, 0
        return bool(more)

    def _fault(self, cause: str, position: int) -> InputError:
        line = self._lines_passed + self._text.count("\n", 0, position) + 1
        return InputError(f"{self._path}: is not valid JSON, or is cut short: {cause} (line {grouped(line)}).")


def _is_too_deep(text: str) -> bool:
    if text.count("[") + text.count("{") <= DEPTH_LIMIT:
        return False
    marks = text.replace("\\\\", "").replace('\\"', "").encode().translate(None, _NOT_STRUCTURE)
    brackets = b"".join(marks.split(b'"')[::2])
    return max(accumulate(map(_DEPTH_CHANGE.__getitem__, brackets)), default=0) > DEPTH_LIMIT
