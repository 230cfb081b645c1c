"""The Bill of materials. Its lines have their own cells here, so that a quote is typed beside the item."""

from collections.abc import Sequence
from dataclasses import replace

from planner.export.workbook import styles
from planner.export.workbook.canvas import FOR_THE_SCREEN, Book
from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.left_out import LeftOut
from planner.export.workbook.line_cells import LineCells
from planner.export.workbook.sentences import Words, amount, either, group_title, joined
from planner.formulas.budget.bill import Item
from planner.report.pages.budget.bill import price_basis
from planner.sheet import Expr, Formula, total
from planner.sheet.units import FRACTION, MONEY
from planner.sizing.parts import GroupParts

_FIGURES = {"Item": 52, "Quantity": 13, "Unit price": 16, "Cost": 17}
_OVERRIDES = {"Override: quantity": 12, "Override: unit price": 14, "Override: cost": 15}
_BASIS = {"Basis of the price": 44, "Date": 11}
_BRIEF = dict(zip((*_FIGURES, *_BASIS), (37, 11, 14, 14, 19.5, 11), strict=True)) | dict.fromkeys(_OVERRIDES, 22)
"""Narrow enough for an upright page."""
_UNUSED = "Unused items"
_FACILITY = "Building and plant, paid at the start"
_COST_COLUMN = 4
_MOST_UNBROKEN_ITEMS, _MOST_UNBROKEN_ROWS = 10, 30

Unused = list[tuple[Words, list[Item]]]
"""The items that a bill leaves out, under its title."""


def write_bill(book: Book, cells: LineCells, model: ExportedDesign) -> Unused:
    parts, capital = model.sized.parts, model.sized.parts.budget.capital
    subtitle = (
        f"In {model.currency}. Type a quote under Override{', to the right of the page' * book.is_brief}, "
        "and every total follows. An item whose cost is unknown is left out of the totals."
    )
    bill = _Bill(book, cells, model, "Bill of materials", subtitle)
    canvas, shared = bill.canvas, capital.shared.capital
    later = (
        "Later gear: see Capital and depreciation"
        if book.is_brief
        else "Shared gear of later years: see Later shared gear"
    )
    canvas.across("All that is bought", styles.HEADING)
    sums: list[tuple[Words, Expr]] = [(_paid(model, group), group.capital.total) for group in parts.purchases]
    sums += [
        ("Shared gear, paid at the start", shared[0]),
        (later, total(shared[year] for year in parts.calendar.years)),
        (_FACILITY, capital.facility.capital),
    ]
    for label, figure in sums:
        if book.is_brief and model.sized.value_of(figure) == 0:
            bill.left_out.add(label, [figure])
        else:
            bill.write_sum(label, figure, styles.COMPUTED)
    bill.write_sum(capital.all_years.label, capital.all_years, styles.TOTAL)
    bill.write_sum(f"Of which: {capital.total.label}", capital.total, styles.COMPUTED)
    bill.left_out.write_note(canvas)
    for group in parts.purchases:
        bill.write_purchase(group)
    if used := bill.in_use(_FACILITY, capital.facility.items):
        canvas.across(_FACILITY, styles.HEADING)
        for item in used:
            bill.write_item(item)
    bill.write_left_out()
    return bill.unused


def write_unused_items(book: Book, cells: LineCells, model: ExportedDesign, unused: Unused) -> None:
    if unused:
        subtitle = "Items that cost nothing at export, and so are left off the bill. Its totals still count them."
        bill = _Bill(book, cells, model, _UNUSED, subtitle, is_printed=False)
        for title, items in unused:
            bill.canvas.across(title, styles.GROUP)
            for item in items:
                bill.write_item(item)


class _Bill:
    def __init__(
        self, book: Book, cells: LineCells, model: ExportedDesign, title: str, subtitle: str, *, is_printed: bool = True
    ) -> None:
        self.cells, self.model, self.is_brief = cells, model, book.is_brief
        self.left_out, self.unused = LeftOut(cells.workings, model), Unused()
        columns = _BRIEF if book.is_brief else _FIGURES | _OVERRIDES | _BASIS
        at = {heading: column for column, heading in enumerate(columns, 1)}
        self._to_override, self._basis_column = at["Override: cost"] - _COST_COLUMN, at["Basis of the price"]
        canvas = self.canvas = book.add(title, list(columns.values()))
        canvas.printed_columns, canvas.is_upright = at["Date"], book.is_brief
        canvas.start(canvas.title, subtitle)
        if not is_printed:
            canvas.end_printing(FOR_THE_SCREEN)
        canvas.headings(list(columns), right=[at[heading] for heading in (*_FIGURES, *_OVERRIDES)][1:])
        canvas.freeze_header(first_column=True)

    def in_use(self, title: Words, items: Sequence[Item]) -> list[Item]:
        """The others are put aside. An unpriced item is in use."""
        empty = [item for item in items if self.model.sized[item.cost] == 0]
        for item in empty:
            self.left_out.add(item.label, [item.cost])
        self.unused += [(title, empty)] * bool(empty)
        return [item for item in items if self.model.sized[item.cost] != 0]

    def write_left_out(self) -> None:
        self.left_out.write_note(self.canvas, "" if self.is_brief else _UNUSED)

    def write_purchase(self, group: GroupParts) -> None:
        canvas, totals, is_first = self.canvas, group.capital.totals, group is self.model.sized.parts.first
        title = joined(_paid(self.model, group), ", and the shared gear bought at the start" * is_first)
        if used := self.in_use(title, group.capital.bill.items):
            first = canvas.row
            canvas.across(title, styles.HEADING)
            for category, subtotal in totals.by_category.items():
                items, start = [item for item in used if item.category == category], canvas.row
                if items and not self.is_brief:
                    canvas.across(category.label, styles.GROUP)
                for item in items:
                    self.write_item(item)
                if items:
                    self.write_sum(f"{category.label}, in all", subtotal, styles.SUBTOTAL)
                if len(items) <= _MOST_UNBROKEN_ITEMS:
                    canvas.keep_together(start, canvas.row - 1)
            canvas.keep_together(canvas.row - 1, canvas.row + 1)
            self.write_sum("This bill, in all", totals.whole, styles.TOTAL)
            # Moving the first to a new page would leave the totals alone on theirs.
            if not is_first and canvas.row - first <= _MOST_UNBROKEN_ROWS:
                canvas.keep_together(first, canvas.row)
        self.write_left_out()

    def write_item(self, item: Item) -> None:
        canvas, cells, model = self.canvas, self.cells, self.model
        is_plant = any(item is each for each in model.sized.parts.budget.capital.facility.items)
        canvas.put(1, item.label)
        for column, line in enumerate((item.quantity, item.price, item.cost), 2):
            is_sized_elsewhere = is_plant and line is item.quantity
            if isinstance(line, Formula) and not is_sized_elsewhere and not cells.has_placed(model, line):
                cells.override(canvas, column + self._to_override, model, line)
                cells.computed(canvas, column, model, line, _look(model, item, line), with_unit=True)
            else:
                cells.repeated(canvas, column, model, line, styles.REPEATED, with_unit=True)
                canvas.put(column + self._to_override, None)
        basis, date, links = _basis(model, item)
        if self.is_brief:
            basis, date = price_basis(model.sized, item)
        canvas.put_note(self._basis_column, basis, links)
        canvas.put_note(self._basis_column + 1, date)
        canvas.next_row()

    def write_sum(self, label: Words, figure: Expr, look: styles.CellStyle) -> None:
        canvas, cells, model = self.canvas, self.cells, self.model
        for column in range(1, canvas.printed_columns + 1):
            canvas.put(column, label if column == 1 else None, look.aligned("left"))
        look = _in_whole_money(model, look)
        if not isinstance(figure, Formula):
            canvas.put(_COST_COLUMN, model.live(figure, MONEY), look)
        elif figure.year is None:
            cells.override(canvas, _COST_COLUMN + self._to_override, model, figure)
            cells.computed(canvas, _COST_COLUMN, model, figure, look)
        else:
            cells.repeated(canvas, _COST_COLUMN, model, figure, look)
        canvas.next_row()


def _paid(model: ExportedDesign, group: GroupParts) -> Words:
    year = amount(model, group.span.first_year - 1, group.span.first_year.unit)
    return joined(
        group_title(model, group.id),
        ", paid ",
        either(model, group.span.start > 1, joined("in ", year), "at the start"),
    )


def _look(model: ExportedDesign, item: Item, line: Formula) -> styles.CellStyle:
    if line is item.price and item.quantity.unit is FRACTION:
        # An extra has no unit price: it is a share of this amount.
        return styles.COMPUTED.showing(f'"of "{styles.number_format(0, MONEY, model.currency)}')
    return _in_whole_money(model, styles.COMPUTED) if line is item.cost else styles.COMPUTED


def _in_whole_money(model: ExportedDesign, look: styles.CellStyle) -> styles.CellStyle:
    return look.showing(styles.number_format(0, MONEY, model.currency))


def _basis(model: ExportedDesign, item: Item) -> tuple[str, str, list[str]]:
    if model.sized.quote_behind(item.cost):
        source = model.sized.source(item.cost)
    elif item.listed is not None and not model.sized.is_overridden(item.price):
        source = model.sized.source(item.listed)
    elif isinstance(item.price, Formula) and not item.price.source and not model.sized.is_overridden(item.price):
        return item.quantity.help, "", []
    else:
        source = model.sized.source(item.price)
    return str(replace(source, date="")), source.date, source.links
