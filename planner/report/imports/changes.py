"""What an import would change in the plan or the catalog."""

from collections.abc import Iterable, Sequence

from planner.catalog.entry import Entry
from planner.catalog.entry_editing import changed_fields, slots, text_of
from planner.report.page import Cell, Row, Table
from planner.sheet import units as u
from planner.sheet.formatting import UNKNOWN, describe, significant
from planner.sizing.evaluated_design import EvaluatedDesign, line_of

_HEADLINES = ("budget.capital", "budget.total", "site.it_power", "site.racks", "design.gpus")


def entry_changes_table(pairs: Iterable[tuple[Entry | None, Entry]]) -> Table:
    rows = []
    for old, new in pairs:
        if old is None:
            rows.append(Row([Cell(new.name), Cell(f"New in {new.title}"), Cell(""), Cell("")]))
            continue
        for name in changed_fields(old, new):
            if name not in ("sources", "addresses", "estimated") or len(changed_fields(old, new)) == 1:
                texts = (new.name, slots(type(new))[name].heading, _field(old, name), _field(new, name))
                rows.append(Row([Cell(text) for text in texts]))
    return Table("Catalog changes", ("Entry", "Field", "Before", "After"), rows)


def plan_changes_table(before: EvaluatedDesign, after: EvaluatedDesign, keys: Sequence[str] | None = None) -> Table:
    """The lines of `keys`, then the headline figures that move. With no keys, every figure that moves."""

    def shown(sized: EvaluatedDesign, key: str) -> str:
        if key in sized.sheet:
            return sized.text(key, figures=4)
        line = after.sheet.lines.get(key.rpartition(".")[0])
        ends = sized.range(line.key) if line is not None and line.key in sized.sheet else None
        return describe(ends[key.endswith(".high")], line.unit, figures=4) if ends and line is not None else ""

    rows = []
    for key in dict.fromkeys([*(keys or ()), *_HEADLINES, *(after.sheet.lines if keys is None else ())]):
        old, new = shown(before, key), shown(after, key)
        if old != new or key in (keys or ()):
            line = line_of(after.sheet, key)
            label = ": ".join(filter(None, (after.owner(line), line.label))) + key[len(line.key) :].replace(".", ", ")
            rows.append(Row([Cell(label), Cell(old), Cell(new)]))
    return Table("Plan changes", ("Figure", "Before", "After"), rows)


def _field(entry: Entry, name: str) -> str:
    slot, value = slots(type(entry))[name], getattr(entry, name)
    if slot.form == "number" and slot.unit is not u.FRACTION and name != "year" and not entry.is_lacking(name):
        return UNKNOWN if value is None else significant(value, 8)
    return text_of(entry, name)[:200]
