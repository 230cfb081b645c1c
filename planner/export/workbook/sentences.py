"""Text that follows the figures: sentences, and the names of years and of groups."""

from collections import Counter
from decimal import ROUND_HALF_UP, Decimal

from planner.export.workbook import styles
from planner.export.workbook.canvas import Live
from planner.export.workbook.exported_design import UNKNOWN_TEXT, ExportedDesign
from planner.sheet import Check, Expr, Line, Setting
from planner.sheet.excel import excel_text
from planner.sheet.formatting import UNKNOWN, describe
from planner.sheet.lines import Worded
from planner.sheet.units import FRACTION, RATIO, Unit

Words = str | Live


def fixed(words: Words) -> Live:
    return words if isinstance(words, Live) else Live(excel_text(words), words)


def joined(*pieces: Words) -> Words:
    if all(isinstance(piece, str) for piece in pieces):
        return "".join(map(str, pieces))
    parts = [fixed(piece) for piece in pieces if piece]
    return Live("&".join(part.formula for part in parts), "".join(str(part.value) for part in parts))


def either(model: ExportedDesign, condition: Expr, then: Words, otherwise: Words = "") -> Live:
    """A condition that is unknown does not hold."""
    test, yes, no = model.printer.formula(condition, RATIO, Check), fixed(then), fixed(otherwise)
    said = yes if model.sized.value_of(condition) > 0 else no
    return Live(f"IF(IFERROR({test},FALSE),{yes.formula},{no.formula})", said.value)


def quoted(model: ExportedDesign, line: Line) -> Live:
    if isinstance(line, Setting):
        return fixed(line.shown)
    if isinstance(line, Worded | Check):
        return model.repeated(line)
    return in_words(Live(model.name(line), model.value(line)), line.unit, model.currency)


def amount(model: ExportedDesign, expression: Expr, unit: Unit) -> Live:
    figure = model.live(expression, unit)
    return in_words(Live(f"({figure.formula})", figure.value), unit, model.currency)


def in_words(figure: Live, unit: Unit, currency: str) -> Live:
    """FIXED, since the format codes of TEXT differ from one language to the next."""
    factor, (before, after) = 100 if unit is FRACTION else 1, styles.affixes(unit, currency)
    size = figure.value * factor if isinstance(figure.value, float) else 0.0
    places = styles.decimal_places(size, unit)
    no_commas, grouping = (",TRUE", "") if unit.calendar else ("", ",")
    digits = f"FIXED({figure.formula}{'*100' * (factor > 1)},{places}{no_commas})"
    text = "&".join([excel_text(before)] * bool(before) + [digits] + [excel_text(after)] * bool(after))
    rounded = Decimal(f"{size:.15g}").scaleb(places).to_integral_value(ROUND_HALF_UP).scaleb(-places)
    said = UNKNOWN if figure.value == UNKNOWN else f"{before}{rounded:{grouping}.{places}f}{after}"
    if unit.whole and after:
        one = describe(unit.scale, unit, currency)
        text, said = f"IF({figure.formula}=1,{excel_text(one)},{text})", one if size == 1 else said
    return Live(f"IF(ISNUMBER({figure.formula}),{text},{UNKNOWN_TEXT})", said)


def year_title(model: ExportedDesign, year: int) -> Words:
    """Of a year of the plan."""
    calendar = model.sized.parts.calendar
    date = amount(model, calendar.date(year), calendar.unit)
    return date if year else joined(model.sized.year_title(0), " (", date, ")")


def line_label(model: ExportedDesign, line: Line) -> Words:
    if line.year is None:
        return line.label
    return joined(model.sized.sheet.row_of(line).label, ", ", year_title(model, line.year))


def owner_title(model: ExportedDesign, owner: str) -> Words:
    """A group with no name goes by its system and its first year, which may be changed."""
    group, title = model.sized.parts.groups.get(owner), model.sized.owner_title(owner)
    if group is None or group.name or not title:
        return title
    return joined(group.hardware.system.short_name, ", ", quoted(model, group.span.first_year))


def group_title(model: ExportedDesign, group_id: str) -> Words:
    """Unlike `owner_title`, this names a design's only group too."""
    return owner_title(model, group_id) or model.sized.parts.groups[group_id].title


def live_titles(model: ExportedDesign) -> dict[str, Words]:
    """For charts, which know a group by its title alone. Groups that share one keep it as exported."""
    titles = [(model.sized.group_title(group), group.id) for group in model.sized.parts.groups.values()]
    uses = Counter(title for title, _ in titles)
    return {title: owner_title(model, group_id) or title for title, group_id in titles if uses[title] == 1}


def with_owner(model: ExportedDesign, owner: str, words: Words) -> Words:
    title = owner_title(model, owner)
    return joined(title, ": ", words) if title else words
