"""Opens a .pptx or .potx that anyone may have made, within limits, and takes its slides out."""

import io
import zipfile
from contextlib import AbstractContextManager
from itertools import count
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.exc import PythonPptxError
from pptx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from pptx.oxml.ns import qn

from planner import office_files
from planner.errors import InputError
from planner.files import read_bytes

FILE_LIMIT = 100_000_000
UNPACKED_LIMIT = 300_000_000
XML_LIMIT = 50_000_000
MEMBER_LIMIT = 5_000

_TYPES = "[Content_Types].xml"
_OTHER_MAIN_TYPES = (CONTENT_TYPE.PML_TEMPLATE_MAIN, CONTENT_TYPE.PML_SLIDESHOW_MAIN)
_ABOUT_ITS_SLIDES = ("/thumbnail", "/extended-properties", "/core-properties")
_HISTORY = ("/changesInfo", "/revisionInfo", "/commentAuthors", "/authors")


def refusing_damage(path: Path) -> AbstractContextManager[None]:
    message = f"{path}: is not a PowerPoint file, or is damaged. Save it again as .pptx or .potx."
    return office_files.refusing_damage(message, PythonPptxError)


def open_without_slides(path: Path) -> Any:
    data = read_bytes(path, FILE_LIMIT)
    if data.startswith(office_files.OLD_OFFICE_MARK):
        raise InputError(
            f"{path}: is an old .ppt or .pot file, or has a password. Save it as .pptx without a password."
        )
    presentation = Presentation(_as_presentation(path, data))
    _remove_slides(presentation)
    for master in presentation.slide_masters:
        for page in (master, *master.slide_layouts):
            _number_shapes_apart(page.element)
    return presentation


def _number_shapes_apart(root: Any) -> None:
    """LibreOffice repeats their ids, for which PowerPoint may offer a repair."""
    shapes, seen = root.xpath(".//p:cNvPr[not(ancestor::*[local-name() = 'Fallback'])]"), set()
    taken = {shape.get("id") for shape in shapes}
    unused = (number for number in map(str, count(1)) if number not in taken)
    for shape in shapes:
        if shape.get("id") in seen:
            shape.set("id", next(unused))
        seen.add(shape.get("id"))


def _as_presentation(path: Path, data: bytes) -> io.BytesIO:
    """python-pptx opens no template, which differs only in its content type."""
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as archive, zipfile.ZipFile(copy, "w") as plain:
        members = archive.infolist()
        xml = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
        if xml > XML_LIMIT or office_files.unpacks_beyond(archive, UNPACKED_LIMIT, MEMBER_LIMIT):
            raise InputError(
                f"{path}: is too large for a template: it unpacks to more than {UNPACKED_LIMIT / 1e6:.0f} MB, "
                f"{XML_LIMIT / 1e6:.0f} MB of XML, or {MEMBER_LIMIT:,} parts. Delete its slides, and save a copy."
            )
        for member in {member.filename: member for member in members}.values():
            content = b"".join(office_files.chunks_of(archive, member))
            if member.filename == _TYPES:
                if b"macroenabled.main" in content.lower():
                    raise InputError(f"{path}: holds macros. Save it as .pptx or .potx, to use it as a template.")
                for kind in _OTHER_MAIN_TYPES:
                    content = content.replace(kind.encode(), CONTENT_TYPE.PML_PRESENTATION_MAIN.encode())
            plain.writestr(member.filename, content)
    return copy


def _remove_slides(presentation: Any) -> None:
    """With all that refers to them. A part that nothing links to is not saved."""
    root, package = presentation.element, presentation.part.package
    for name in ("sldIdLst", "custShowLst", "modifyVerifier", "sectionLst"):
        for element in list(root.iter(f"{{*}}{name}")):
            unwanted = element.getparent() if name == "sectionLst" else element
            unwanted.getparent().remove(unwanted)
    for key, link in list(package._rels.items()):
        if link.reltype.endswith(_ABOUT_ITS_SLIDES) or "digital-signature" in link.reltype:
            package._rels.pop(key)
    for key, link in list(presentation.part.rels.items()):
        # The settings of the view and of the show may name slides, and are not part of the look.
        if link.reltype.endswith((*_HISTORY, "/viewProps")) or _names_slides(link):
            presentation.part.rels.pop(key)
    for part in list(package.iter_parts()):
        for key in [key for key, link in part.rels.items() if link.reltype == RELATIONSHIP_TYPE.SLIDE]:
            part.rels.pop(key)
            for element in list(part._element.iter()) if hasattr(part, "_element") else ():
                if element.get(qn("r:id")) == key:
                    element.getparent().remove(element)


def _names_slides(link: Any) -> bool:
    is_settings = link.reltype == RELATIONSHIP_TYPE.PRES_PROPS
    return is_settings and any(word in link.target_part.blob for word in (b"custShow", b"sldRg"))
