"""The colours and type of a chart, and the measuring of its text."""

from functools import lru_cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF, QGuiApplication, QTextLayout, QTextOption

from planner.gui.unbroken import plain_again, unbroken
from planner.records import record


class Typeface:
    """A font with its measurements. Sized in pixels and unhinted, it is as wide in a file as on screen."""

    def __init__(self, pixels: int, bold: bool) -> None:
        self.font = QFont(QGuiApplication.font().family())
        self.font.setPixelSize(pixels)
        self.font.setBold(bold)
        self.font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        self._metrics = QFontMetricsF(self.font)
        self.pixels, self.height, self.ascent = pixels, self._metrics.height(), self._metrics.ascent()
        self.width, self._lines = lru_cache(2048)(self._width), lru_cache(512)(self._break)

    def _width(self, text: str) -> float:
        return self._metrics.horizontalAdvance(text)

    def elide(self, text: str, width: float) -> str:
        return text if self.width(text) <= width else self._metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)

    def wrap(self, text: str, width: float, most_lines: int = 1000) -> list[str]:
        """The lines that the text takes. The last one allowed ends in an ellipsis if there is more."""
        lines = [line for paragraph in text.splitlines() for line in self._lines(paragraph, width)]
        if len(lines) <= most_lines:
            return lines
        kept = max(most_lines - 1, 0)
        return [*lines[:kept], self.elide(" ".join(lines[kept:]), width)]

    def _break(self, text: str, width: float) -> list[str]:
        if self.width(text) <= width:
            return [text]
        # A number that cannot share a line with its unit is still better whole.
        pieces = unbroken(text).split(" ")
        text = " ".join(each if self.width(plain_again(each)) <= width else plain_again(each) for each in pieces)
        option = QTextOption()
        option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        layout = QTextLayout(text, self.font)
        layout.setTextOption(option)
        layout.beginLayout()
        # Qt counts in UTF-16 units, and Python in characters.
        units, lines = text.encode("utf-16-le", "replace"), []
        while (line := layout.createLine()).isValid():
            line.setLineWidth(max(width, self.pixels))
            start = 2 * line.textStart()
            lines.append(units[start : start + 2 * line.textLength()].decode("utf-16-le", "replace").rstrip())
        layout.endLayout()
        return list(map(plain_again, lines))


@lru_cache(128)
def face(pixels: int, bold: bool = False) -> Typeface:
    return Typeface(max(pixels, 1), bold)


@record
class ChartStyle:
    dark: bool = False
    scale: float = 1.0
    """Multiplies type, lines and gaps."""
    titled: bool = True

    @property
    def paper(self) -> str:
        return "#1E2227" if self.dark else "#FFFFFF"

    @property
    def ink(self) -> str:
        return "#E4E8EC" if self.dark else "#1F2933"

    @property
    def muted(self) -> str:
        return "#A5AEB8" if self.dark else "#566270"

    @property
    def grid(self) -> str:
        return "#323840" if self.dark else "#E6E9ED"

    @property
    def edge(self) -> str:
        return "#69737F" if self.dark else "#A7B0BA"

    @property
    def gap(self) -> float:
        return 4 * self.scale

    def face(self, pixels: float = 11, bold: bool = False) -> Typeface:
        return face(round(pixels * self.scale), bold)
