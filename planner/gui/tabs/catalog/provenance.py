"""Where the selected catalog value comes from, when it was true, and how sure it is."""

from html import escape

from PySide6.QtWidgets import QTextBrowser

from planner.catalog.compute import Accelerator
from planner.catalog.entry import Entry
from planner.gui.widgets.links import addresses_html, open_link
from planner.report.pages.catalog import Attribute

_MEMORY_FIELDS = ("memory_gb", "visible_memory_gib", "driver_memory_mib")


class Provenance(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Source of the selected value")
        self.document().setDocumentMargin(0)
        self.document().setDefaultStyleSheet("p { margin: 0 0 4px }")
        self.setOpenLinks(False)
        self.anchorClicked.connect(open_link)
        self.show_source(None, None)

    def show_source(self, entry: Entry | None, attribute: Attribute | None) -> None:
        if entry is None:
            self.setPlainText("Select any value to see what it means, its source, its date and how sure it is.")
            return
        source = attribute.source(entry) if attribute else entry.source_of()
        paragraphs = [f"<b>{escape(entry.name)}</b>"]
        if attribute:
            paragraphs.append(escape(f"{attribute.heading}: {attribute.cell(entry).text}"))
            paragraphs.append(escape(attribute.tip))
        if attribute and not attribute.applies_to(entry):
            paragraphs.append("It has no GPUs.")
        elif attribute and entry.is_lacking(attribute.id):
            paragraphs.append("It cannot compute in this format.")
        elif attribute and attribute.value(entry) is None:
            paragraphs.append("The catalog has no figure for this. Edit the entry to add yours.")
        else:
            paragraphs.append(escape(f"{source.confidence.value.capitalize()}, {source.date or 'undated'}."))
            paragraphs += [escape(f"Source: {source.name}"), addresses_html(source)]
        if isinstance(entry, Accelerator) and attribute and attribute.id in _MEMORY_FIELDS:
            paragraphs.append(escape(entry.why_memory_differs()))
        self.setHtml("".join(f"<p>{text}</p>" for text in (*paragraphs, escape(entry.notes)) if text))
