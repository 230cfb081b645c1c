"""The user's own catalog, which lies over the shipped one: a TOML file for each kind, in the user's data folder."""

import tomllib
from collections.abc import Iterable
from pathlib import Path

from planner.catalog.entry import Entry
from planner.catalog.library import KINDS, Catalog
from planner.errors import InputError
from planner.files import read_text, write_atomically
from planner.paths import user_folder

FORMAT = 1
SIZE_LIMIT = 20_000_000
ENTRY_LIMIT = 10_000


def load_library() -> tuple[Catalog, list[str]]:
    """The catalog, and a message for each part of the user's that could not be read."""
    entries: list[Entry] = []
    problems = []
    for kind in KINDS.values():
        try:
            entries += _read(kind).values()
        except InputError as problem:
            problems.append(f"{problem} Your own {kind.title.lower()} are left out, and the file is left as it is.")
    return Catalog(entries), problems


def save_entries(entries: Iterable[Entry]) -> None:
    """Add or replace entries. One that equals the shipped entry is not kept, so that upgrades still reach it."""
    entries, shipped = list(entries), Catalog()
    # Every file is read before any is written, so that a damaged one stops the whole change.
    for kind, own in {kind: _read_to_change(kind) for kind in dict.fromkeys(map(type, entries))}.items():
        for entry in (entry for entry in entries if type(entry) is kind):
            original = shipped.find(kind, entry.id)
            if original and original.model_dump() == entry.model_dump():
                own.pop(entry.id, None)
            else:
                own[entry.id] = entry
        _write(kind, own)


def delete_entries(entries: Iterable[Entry]) -> None:
    """A shipped entry of the same id shows again."""
    doomed = {(type(entry), entry.id) for entry in entries}
    for kind in {kind for kind, _ in doomed}:
        _write(kind, {name: entry for name, entry in _read_to_change(kind).items() if (kind, name) not in doomed})


def catalog_file(kind: type[Entry]) -> Path:
    return user_folder() / "catalog" / f"{kind.kind}.toml"


def _read(kind: type[Entry]) -> dict[str, Entry]:
    path = catalog_file(kind)
    try:
        if not path.exists():
            return {}
        content = tomllib.loads(read_text(path, SIZE_LIMIT))
    except InputError:
        raise
    except (ValueError, RecursionError, OSError) as problem:
        raise InputError(f"{path}: is damaged: {problem}.") from None
    version, tables = content.pop("format", None), content.pop("entries", {})
    if type(version) is int and version > FORMAT:
        raise InputError(f"{path}: is in the newer format {version}, and this version reads {FORMAT}.")
    if (
        version != FORMAT
        or content
        or not isinstance(tables, dict)
        or not all(type(t) is dict for t in tables.values())
    ):
        raise InputError(f"{path}: is damaged: it must hold format = {FORMAT}, then [entries.ID] tables.")
    return {name: kind.checked({**fields, "id": name}, f"{path}, {name}") for name, fields in tables.items()}


def _read_to_change(kind: type[Entry]) -> dict[str, Entry]:
    """Read afresh, since another window may have changed it."""
    try:
        return _read(kind)
    except InputError as problem:
        raise InputError(
            f"{problem} Nothing was saved, so as not to overwrite it. Repair it, or move it away."
        ) from None


def _write(kind: type[Entry], own: dict[str, Entry]) -> None:
    import tomli_w

    path = catalog_file(kind)
    tables = {name: entry.model_dump(mode="json", exclude={"id"}, exclude_none=True) for name, entry in own.items()}
    data = tomli_w.dumps({"format": FORMAT, "entries": tables}).encode("utf-8", errors="replace")
    if len(own) > ENTRY_LIMIT or len(data) > SIZE_LIMIT:
        raise InputError(f"{path}: would be over the limit of {ENTRY_LIMIT:,} entries and {SIZE_LIMIT / 1e6:.0f} MB.")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise InputError(f"{path.parent}: cannot be made: {problem.strerror}.") from None
    write_atomically(path, data)
