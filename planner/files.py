"""Reading users' files with clear refusals, and writing without ever leaving half a file."""

import codecs
import errno
import json
import os
import shutil
from pathlib import Path
from typing import Any

from planner.errors import InputError

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_WRITE_PROBLEMS = {
    errno.ENOSPC: "the disk is full",
    errno.EROFS: "the folder is read-only",
    errno.ENOENT: "its folder does not exist",
    errno.EISDIR: "it is a folder",
    errno.EACCES: "the file or its folder is read-only, or another program such as Excel has it open",
}


def read_bytes(path: Path, limit: int) -> bytes:
    """The file's content, refused when it is empty or over `limit` bytes."""
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except (OSError, ValueError) as problem:
        raise InputError(f"{path}: cannot be read: {getattr(problem, 'strerror', problem)}.") from None
    if too_large or len(data) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit / 1e6:,.0f} MB for this kind of file.")
    if not data:
        raise InputError(f"{path}: is empty.")
    return data


def guess_encoding(start: bytes) -> str:
    """UTF-8, UTF-16, UTF-32 or Windows-1252, judged from the bytes given."""
    for mark, encoding in _BYTE_ORDER_MARKS:
        if start.startswith(mark):
            return encoding
    sample = start[:400]
    if sample.count(0) > len(sample) // 4:
        return "utf-16-le" if sample[1::2].count(0) > sample[::2].count(0) else "utf-16-be"
    try:
        codecs.getincrementaldecoder("utf-8")().decode(start)
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def read_text(path: Path, limit: int) -> str:
    data = read_bytes(path, limit)
    try:
        return data.decode(guess_encoding(data))
    except UnicodeDecodeError:
        raise InputError(f"{path}: is not text in UTF-8, UTF-16 or Windows-1252.") from None


def read_json_object(path: Path, limit: int) -> dict[str, Any]:
    text = read_text(path, limit)
    try:
        content = json.loads(text)
    except json.JSONDecodeError as problem:
        place = f"line {problem.lineno}, column {problem.colno}"
        raise InputError(f"{path}: is not valid JSON, or is cut short: {problem.msg} ({place}).") from None
    except (RecursionError, ValueError):
        raise InputError(f"{path}: is nested too deeply, or holds a number too long to read.") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: must hold one JSON object, between {{ and }}.")
    return content


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file in one step, so that a crash or a full disk leaves the old one whole."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{target.name[:100]}.{os.urandom(4).hex()}.tmp"
    try:
        # Renaming would succeed over a read-only file, which its owner meant to protect.
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, "read-only")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if target.is_file():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as problem:
        cause = _WRITE_PROBLEMS.get(problem.errno or 0, problem.strerror)
        raise InputError(f"{path}: was not saved, because {cause}. Any earlier file is unchanged.") from None
