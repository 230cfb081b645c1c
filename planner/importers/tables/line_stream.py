"""Logs too large to hold as one text, read line by line with progress."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from planner.errors import InputError
from planner.files import text_encoding
from planner.importers.tables.reader import SAMPLE_SIZE
from planner.progress import Progress, ignore_progress
from planner.sheet.formatting import grouped

LOG_LIMIT = 2_000_000_000
LINE_LIMIT = 5_000_000
LONGEST_LINE = 2_000_000
_CHUNK = 1 << 20
_LONGEST_CHARACTER = 4


def text_start(path: Path) -> str:
    """The first part of the file, for judging what it is."""
    with _opened(path) as (file, _), _as_text(path, file, file.read(SAMPLE_SIZE)) as text:
        return text.read(SAMPLE_SIZE)


def text_chunks(path: Path, progress: Progress = ignore_progress) -> Iterator[str]:
    """The whole text, in parts that may end anywhere."""
    with _opened(path) as (file, size), _as_text(path, file, _sample(file)) as text:
        while chunk := text.read(_CHUNK):
            progress(min(file.tell() / size, 1.0))
            yield chunk


def text_lines(path: Path, progress: Progress = ignore_progress) -> Iterator[str]:
    """Each line, without its ending."""
    rest, count = "", 0
    for chunk in text_chunks(path, progress):
        *lines, rest = (rest + chunk).split("\n")
        count += len(lines)
        if count > LINE_LIMIT or len(rest) > LONGEST_LINE:
            raise InputError(
                f"{path}: is over the limit of {grouped(LINE_LIMIT)} lines, "
                f"of {grouped(LONGEST_LINE)} characters each. Import a shorter period."
            )
        yield from lines
    if rest:
        yield rest


def _sample(file: BinaryIO) -> bytes:
    """The file's start and its first block that is not all ASCII, since ASCII does not tell encodings apart."""
    start = block = file.read(SAMPLE_SIZE)
    later = b""
    while block and block.isascii():
        later = block = file.read(SAMPLE_SIZE)
    # The block's end may have cut its only accented letter in two.
    return start + later + file.read(_LONGEST_CHARACTER)


def _as_text(path: Path, file: BinaryIO, sample: bytes) -> io.TextIOWrapper:
    file.seek(0)
    # A job name can hold any bytes, and must not cost the row its figures.
    return io.TextIOWrapper(file, text_encoding(path, sample), errors="replace")


@contextmanager
def _opened(path: Path) -> Iterator[tuple[BinaryIO, int]]:
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if not size:
                raise InputError(f"{path}: is empty, or is not an ordinary file.")
            if size > LOG_LIMIT:
                raise InputError(f"{path}: is larger than the limit of {LOG_LIMIT / 1e9:.0f} GB.")
            if file.read(2) == b"\x1f\x8b":
                raise InputError(f"{path}: is compressed with gzip. Unpack it first.")
            file.seek(0)
            yield file, size
    except OSError as problem:
        raise InputError(f"{path}: cannot be read: {problem.strerror}.") from None
