"""The Overview's two lists. Every entry is a link to the tab that has the detail."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy

from planner.gui import theme
from planner.gui.unbroken import with_fixed_spaces
from planner.gui.widgets.basics import set_html
from planner.gui.widgets.problems import ProblemList
from planner.report.page import Row, Table, Verdict
from planner.report.pages.overview.concerns import Concern

_LOOKS = {Verdict.BAD: "bad", Verdict.CAUTION: "caution", None: "note"}


class _LinkedList(ProblemList):
    """It fills the room that it is given, so that a change of text never moves the charts."""

    def __init__(self, name: str) -> None:
        super().__init__(0)
        self._shown = ""
        self.setAccessibleName(name)
        # Rounding can make a table of the full width one pixel too wide.
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def _show(self, html: str) -> None:
        if html != self._shown:
            self._shown = html
            set_html(self, html)

    @staticmethod
    def _link(target: str, text: str) -> str:
        style = f"color: {theme.colours().accent}; text-decoration: none"
        return f'<a href="line:{escape(target)}" style="{style}">{escape(text)}</a>'


class PurchaseList(_LinkedList):
    def show_table(self, table: Table) -> None:
        if not table.rows:
            self._show("Nothing is bought.")
            return
        sides = ["left", *["right"] * (len(table.columns) - 1)]
        style = f"color: {theme.colours().muted}; font-weight: normal"
        headings = "".join(
            f'<th align="{side}" style="{style}">{escape(name)}</th>'
            for name, side in zip(table.columns, sides, strict=True)
        )
        rows = "".join(self._purchase(row, sides) for row in table.rows)
        note = f'<tr><td colspan="{len(sides)}" style="{style}">{escape(table.note)}</td></tr>' * bool(table.note)
        self._show(f'<table width="100%" cellpadding="3" cellspacing="0"><tr>{headings}</tr>{rows}{note}</table>')

    def _purchase(self, row: Row, sides: Sequence[str]) -> str:
        name, *others = row.cells
        cells = [(cell, side) for cell, side in zip(others, sides[1:], strict=True) if cell.text]
        rest = "".join(f'<td align="{side}" style="white-space: nowrap">{escape(c.text)}</td>' for c, side in cells)
        return f'<tr><td colspan="{len(row.cells) - len(cells)}">{self._link(row.id, name.text)}</td>{rest}</tr>'


class ConcernList(_LinkedList):
    def show_concerns(self, concerns: Sequence[Concern], otherwise: str) -> None:
        rows = "".join(self._concern(concern) for concern in concerns)
        self._show(f'<table cellpadding="1" cellspacing="0">{rows}</table>' if rows else escape(otherwise))

    def _concern(self, concern: Concern) -> str:
        colours, look, target = theme.colours(), _LOOKS[concern.verdict], concern.leads_to
        mark = f'<img src="icon:{look}/{getattr(colours, look, colours.muted)[1:]}" width="16" height="16">'
        link = self._link(target, "Details")
        return f'<tr><td width="22">{mark}</td><td>{escape(with_fixed_spaces(concern.text))} {link}</td></tr>'
