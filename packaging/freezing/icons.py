"""The application's icon in each system's format, drawn from the one SVG."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

_WINDOWS_SIZES = (256, 128, 64, 48, 32, 24, 16)


def _draw(svg: Path, size: int) -> Image.Image:
    renderer, image = QSvgRenderer(str(svg)), QImage(size, size, QImage.Format.Format_RGBA8888)
    if not renderer.isValid():
        raise ValueError(f"{svg} is not a readable SVG file.")
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


def write_icons(svg: Path, folder: Path) -> dict[str, Path]:
    """The files, by their endings."""
    paths = {ending: folder / f"icon.{ending}" for ending in ("png", "ico", "icns")}
    largest, *smaller = (_draw(svg, size) for size in _WINDOWS_SIZES)
    largest.save(paths["png"])
    largest.save(paths["ico"], sizes=[(size, size) for size in _WINDOWS_SIZES], append_images=smaller)
    _draw(svg, 1024).save(paths["icns"])
    return paths
