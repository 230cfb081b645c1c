"""What opening a workbook and opening a slide template share: both are zip archives that anyone may have made."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from planner.errors import InputError

ZIP_MARK = b"PK\x03\x04"
OLD_OFFICE_MARK = b"\xd0\xcf\x11\xe0"
"""Starts an .xls or a .ppt, and any Office file that has a password."""
_CHUNK = 1 << 20
# The libraries have few exceptions of their own. XML errors, too deep a nesting among them, derive from SyntaxError.
_DAMAGE = (
    zipfile.BadZipFile, zlib.error, EOFError, OSError, LookupError, ValueError, TypeError, AttributeError,
    SyntaxError, ArithmeticError, RuntimeError,
)  # fmt: skip


@contextmanager
def refusing_damage(message: str, *also: type[Exception]) -> Iterator[None]:
    """Whatever a damaged file makes a library raise becomes an InputError. `also` are that library's own errors."""
    caught: tuple[type[Exception], ...] = (*_DAMAGE, *also)
    try:
        yield
    except InputError:
        raise
    except caught:
        raise InputError(message) from None


def unpacks_beyond(archive: zipfile.ZipFile, size: int, parts: int) -> bool:
    members = archive.infolist()
    return len(members) > parts or sum(member.file_size for member in members) > size


def chunks_of(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member that understates its size fails its checksum here, before it can fill the memory."""
    with archive.open(member) as file:
        while chunk := file.read(_CHUNK):
            yield chunk
