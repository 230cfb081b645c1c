"""Saving the workbook, with each formula's value and each chart's cache.

Mail previews, Protected View and pandas calculate nothing, and would show an empty workbook without them.
No temporary file is used: on a full disk openpyxl's own fail with errors that name no cause.
"""

import re
from collections.abc import Sequence
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from lxml import etree
from openpyxl.drawing.spreadsheet_drawing import SpreadsheetDrawing
from openpyxl.utils.cell import range_to_tuple
from openpyxl.worksheet._writer import WorksheetWriter
from openpyxl.writer.excel import ExcelWriter

from planner.export.workbook.canvas import Book, Canvas
from planner.export.workbook.sheet_xml import cells_xml, escaped, extent, validations_xml
from planner.version import PRODUCT

_CHART = "{http://schemas.openxmlformats.org/drawingml/2006/chart}"
_AFTER_VALIDATIONS = re.compile(rb"(?=<hyperlinks|<printOptions|<pageMargins)")
_NO_CELLS = re.compile(rb"<sheetData\s*/>|<sheetData>\s*</sheetData>")
_COMPRESSION = 3
"""Of 9. Higher levels take twice as long, for a file that is a tenth smaller."""


class _Archive(ZipFile):
    """Completes the parts that openpyxl writes."""

    book: Book

    def writestr(self, name: Any, data: Any, *options: Any, **named: Any) -> None:  # type: ignore[override]
        if name == "xl/workbook.xml":
            names = (f'<definedName name="{key}">{escaped(to)}</definedName>' for key, to in self.book.names.items())
            # The print areas are names too, so the element is there.
            before, opening, after = data.decode().partition("<definedNames>")
            assert opening
            data = "".join((before, opening, *names, after))
        elif name.startswith("xl/charts/chart"):
            root = etree.fromstring(data)
            _store_caches(root, self.book)
            data = etree.tostring(root, xml_declaration=True, encoding="UTF-8", standalone=True)
        super().writestr(name, data, *options, **named)


class _Writer(ExcelWriter):
    _archive: _Archive

    def write_worksheet(self, ws: Any) -> None:
        canvas = self._archive.book.canvases[ws.title]
        ws._drawing = SpreadsheetDrawing()
        ws._drawing.charts, ws._drawing.images = ws._charts, ws._images
        writer: Any = WorksheetWriter(ws, BytesIO())
        ws._hyperlinks = canvas.links
        writer.write()
        ws._rels = writer._rels
        before, after = _NO_CELLS.split(writer.read())
        before = before.replace(b'<dimension ref="A1:A1"', f'<dimension ref="{extent(canvas.rows)}"'.encode())
        between, after = _AFTER_VALIDATIONS.split(after, maxsplit=1)
        cells, rules = cells_xml(canvas.rows, canvas.heights, canvas.merged), validations_xml(canvas.validations)
        self._archive.writestr(ws.path[1:], b"".join((before, cells, between, rules, after)))
        self.manifest.append(ws)


def saved(book: Book, first: Canvas, last: Sequence[Canvas]) -> bytes:
    """It opens on `first`. The sheets in `last` are moved to the end, in turn."""
    for canvas in book.canvases.values():
        canvas.finish()
    for canvas in last:
        book.workbook.move_sheet(canvas.title, len(book.canvases))
    book.workbook.active, first.sheet.sheet_view.tabSelected = 0, True
    book.workbook.properties.title, book.workbook.properties.creator = book.plan_name, PRODUCT
    content = BytesIO()
    with _Archive(content, "w", ZIP_DEFLATED, compresslevel=_COMPRESSION) as archive:
        archive.book = book
        _Writer(book.workbook, archive).save()
    return content.getvalue()


def _store_caches(root: etree._Element, book: Book) -> None:
    for reference in list(root.iter(f"{_CHART}numRef", f"{_CHART}strRef")):
        title, (left, top, right, bottom) = range_to_tuple(reference.findtext(f"{_CHART}f") or "")
        assert left and top and right and bottom
        canvas = book.canvases[title]
        values = [canvas.value_at(row, column) for row in range(top, bottom + 1) for column in range(left, right + 1)]
        is_text = reference.tag == f"{_CHART}strRef"
        cache = etree.SubElement(reference, _CHART + ("strCache" if is_text else "numCache"))
        if not is_text:
            etree.SubElement(cache, f"{_CHART}formatCode").text = "General"
        etree.SubElement(cache, f"{_CHART}ptCount", val=str(len(values)))
        for position, value in enumerate(values):
            if value is not None and (is_text or not isinstance(value, str)):
                point = etree.SubElement(cache, f"{_CHART}pt", idx=str(position))
                etree.SubElement(point, f"{_CHART}v").text = str(value)
