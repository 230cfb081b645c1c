"""Matching a table's headers with the fields that an importer wants."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from planner.errors import InputError, did_you_mean
from planner.importers.tables.reader import Recogniser, split_header
from planner.sheet.formatting import grouped

_COLUMNS_NAMED = 40


@dataclass(frozen=True)
class WantedColumn:
    name: str
    """What `--column` calls it."""
    label: str
    headers: Sequence[str] = ()
    """The usual headers, the likeliest first. Letter case, spaces and punctuation do not matter."""
    required: bool = False

    def spellings(self) -> list[str]:
        return [squeeze(text) for text in (*self.headers, self.name, self.label)]


@dataclass(frozen=True)
class ColumnMap:
    header: Sequence[str]
    wanted: Sequence[WantedColumn]
    positions: Mapping[str, int]
    """By field, for those that the table has."""

    def cell(self, cells: Sequence[str], field: str) -> str:
        return cells[self.positions[field]] if field in self.positions else ""

    def unit(self, field: str) -> str:
        return split_header(self.cell(self.header, field))[1]

    def unused(self) -> list[str]:
        return [text for position, text in enumerate(self.header) if text and position not in self.positions.values()]

    def unread_notes(self) -> list[str]:
        names = [text[:40] for text in self.unused()]
        more = f" and {grouped(len(names) - _COLUMNS_NAMED)} more" if len(names) > _COLUMNS_NAMED else ""
        return [f"These columns were not read: {', '.join(names[:_COLUMNS_NAMED])}{more}."] if names else []


class MissingColumn(InputError):
    """Carries what did match, so that the window can offer the rest."""

    def __init__(self, path: Path, label: str, field: str, columns: ColumnMap, advice: str = "") -> None:
        self.plain = f"{path.name} has no column for “{label}”."
        super().__init__(f"{path}: has no column for “{label}”. Name it with --column {field}=HEADER. {advice}".strip())
        self.columns, self.advice = columns, advice


def squeeze(text: str) -> str:
    return re.sub(r"[\W_]+", "", text[:300].casefold())


def recogniser(wanted: Sequence[WantedColumn], chosen: Mapping[str, str]) -> Recogniser:
    known = {*(name for field in wanted for name in field.spellings()), *map(squeeze, chosen.values())} - {""}
    return lambda cell: float(squeeze(cell) in known or squeeze(split_header(cell)[0]) in known)


def match_columns(
    path: Path, header: Sequence[str], wanted: Sequence[WantedColumn], chosen: Mapping[str, str], advice: str = ""
) -> ColumnMap:
    """`chosen` gives headers by field, and overrules the usual ones. `advice` ends a refusal."""
    names = [field.name for field in wanted]
    whole, bare = [squeeze(text) for text in header], [squeeze(split_header(text)[0]) for text in header]
    positions = {}
    for name, text in chosen.items():
        if name not in names:
            raise InputError(f"--column {name}: is not one of {', '.join(names)}.")
        if text in header and text:
            positions[name] = header.index(text)
        elif squeeze(text) and squeeze(text) in whole + bare:
            positions[name] = (whole + bare).index(squeeze(text)) % len(header)
        elif text:
            raise InputError(f"{path}: has no column {text!r}.{did_you_mean(text, header)}")
    for field in wanted:
        found = (
            position
            for spelling in field.spellings()
            for position in range(len(header))
            if spelling in (whole[position], bare[position]) and position not in positions.values()
        )
        if field.name not in chosen and (position := next(found, None)) is not None:
            if whole.count(whole[position]) > 1:
                raise InputError(f"{path}: has two columns called {header[position]!r}. Rename or delete one.")
            positions[field.name] = position
    columns = ColumnMap(header, wanted, positions)
    for field in wanted:
        if field.required and field.name not in positions:
            raise MissingColumn(path, field.label, field.name, columns, advice)
    return columns
