"""What Linux must supply besides Python, and installing it on Debian and Ubuntu.

Run by itself, it provides all that the window, the tests and the bundle need, for a script that cannot be asked.
"""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from console import SetupError, agrees, say, succeeds


class Need(NamedTuple):
    what: str
    package: str
    is_essential: bool = True


# Libraries are looked for by file, since releases rename their packages and keep the old names only as aliases.
_DRAWING_LIBRARIES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11.so.6": "libx11-6",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libfreetype.so.6": "libfreetype6",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxkbcommon.so.0": "libxkbcommon0",
}
_X11_LIBRARIES = {
    "libX11-xcb.so.1": "libx11-xcb1",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-render.so.0": "libxcb-render0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-shm.so.0": "libxcb-shm0",
    "libxcb-sync.so.1": "libxcb-sync1",
    "libxcb-util.so.1": "libxcb-util1",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}
_WAYLAND_LIBRARIES = {"libwayland-client.so.0": "libwayland-client0", "libwayland-cursor.so.0": "libwayland-cursor0"}
_OFFICE_PARTS = {
    "scalc": Need("LibreOffice Calc", "libreoffice-calc", is_essential=False),
    "simpress": Need("LibreOffice Impress", "libreoffice-impress", is_essential=False),
}
_FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts")


def missing_for_drawing() -> list[Need]:
    missing = _missing_libraries(_DRAWING_LIBRARIES)
    if sys.platform == "linux" and not _has_font():
        missing.append(Need("a font", "fonts-dejavu-core", is_essential=False))
    return missing


def missing_for_window() -> list[Need]:
    if not os.environ.get("WAYLAND_DISPLAY"):
        return missing_for_drawing() + _missing_libraries(_X11_LIBRARIES)
    return missing_for_drawing() + _missing_libraries(_WAYLAND_LIBRARIES)


def missing_for_bundle() -> list[Need]:
    """The bundle carries these libraries, and PyInstaller finds them with objdump."""
    missing = missing_for_drawing() + _missing_libraries(_X11_LIBRARIES | _WAYLAND_LIBRARIES)
    if sys.platform == "linux" and not shutil.which("objdump"):
        missing.append(Need("objdump", "binutils"))
    if sys.base_prefix == "/usr":
        # A distribution's Python runs without its shared library, which the bundle needs.
        version = "{}.{}".format(*sys.version_info)
        missing += _missing_libraries({f"libpython{version}.so.1.0": f"libpython{version}"})
    return missing


def missing_for_tests() -> list[Need]:
    missing = missing_for_drawing() + _missing_office()
    if not shutil.which("pdftotext"):
        missing.append(Need("Poppler's PDF tools", "poppler-utils", is_essential=False))
    if sys.platform == "linux" and not shutil.which("fc-list"):
        missing.append(Need("fontconfig's tools", "fontconfig", is_essential=False))
    if sys.platform == "linux" and not _has_chinese_font():
        missing.append(Need("a font with Chinese characters", "fonts-wqy-microhei", is_essential=False))
    return missing


def provide(missing: list[Need]) -> None:
    """Installs what is missing if it may. Otherwise says how to, and stops if something essential is among it."""
    if not missing:
        return
    say(f"This machine lacks {', '.join(need.what for need in missing)}.")
    if sys.platform == "linux" and shutil.which("apt-get"):
        packages = [need.package for need in missing]
        say(f"To install them: sudo apt-get install {' '.join(packages)}")
        if _install(packages):
            return
    if essential := [need.what for need in missing if need.is_essential]:
        raise SetupError(f"Install {', '.join(essential)}, then run this again.")


def _install(packages: list[str]) -> bool:
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-o", "DPkg::Lock::Timeout=300"]
    if os.geteuid() != 0:
        if not (shutil.which("sudo") and agrees("Install them now?")):
            return False
        apt.insert(0, "sudo")
    say("Installing them.")
    # One unreachable source fails the update, though the others may well have the packages.
    succeeds(*apt, "update")
    return succeeds(*apt, "install", "-y", "--no-install-recommends", *packages)


def _missing_libraries(packages: dict[str, str]) -> list[Need]:
    if sys.platform != "linux":
        return []
    return [Need(library, package) for library, package in packages.items() if not _loads(library)]


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _has_font() -> bool:
    return any(any(Path(folder).expanduser().rglob("*.[ot]t[fc]")) for folder in _FONT_FOLDERS)


def _has_chinese_font() -> bool:
    try:
        return bool(subprocess.run(["fc-list", f":charset={ord('東'):x}"], capture_output=True, check=False).stdout)
    except OSError:
        return False


def _missing_office() -> list[Need]:
    program = shutil.which("soffice") or shutil.which("libreoffice")
    if program is None:
        return list(_OFFICE_PARTS.values())
    folder = Path(program).resolve().parent
    # Only a distribution's packages come in parts. A snap or a maker's installer is whole.
    if not (folder / "soffice.bin").exists() or sys.platform != "linux":
        return []
    return [need for launcher, need in _OFFICE_PARTS.items() if not (folder / launcher).exists()]


if __name__ == "__main__":
    try:
        provide(list(dict.fromkeys(missing_for_bundle() + missing_for_tests())))
    except SetupError as problem:
        sys.exit(str(problem))
