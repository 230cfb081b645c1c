"""The licence notices of everything that the bundle carries, read from what is installed."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

_TEXTS = Path(__file__).parent / "licence-texts"
_NOTICE_NAMES = ("licen", "copying", "notice", "authors")
# Their wheels name the licence but do not carry it.
_QT = ("pyside6-essentials", "shiboken6")


def notices(project: str, binaries: Iterable[Path]) -> str:
    """`binaries` are the compiled files in the bundle, by where they were copied from."""
    packages = [*dependencies(project), metadata.distribution("pyinstaller")]
    parts = {
        "Third-party software in AI Center Planner": _read(_TEXTS / "preface.txt").format(
            qt=metadata.version("PySide6-Essentials")
        ),
        "GNU Lesser General Public License, version 3": _read(_TEXTS / "LGPL-3.0.txt"),
        "GNU General Public License, version 3, which the Lesser licence builds on": _read(_TEXTS / "GPL-3.0.txt"),
        f"Python {sys.version.split()[0]}": _python_licence(),
        **{f"{package.name} {package.version}": package_notice(package) for package in packages},
        **_system_notices(list(binaries)),
    }
    return "\n\n".join(f"{'=' * 79}\n{title}\n{'=' * 79}\n\n{text.strip()}\n" for title, text in parts.items())


def dependencies(project: str) -> list[metadata.Distribution]:
    """All that the project needs at run time on this system, directly or not."""
    found: dict[str, metadata.Distribution] = {}
    waiting = [metadata.distribution(project)]
    while waiting:
        for needed in map(Requirement, waiting.pop().requires or ()):
            name = canonicalize_name(needed.name)
            if name not in found and (needed.marker is None or needed.marker.evaluate({"extra": ""})):
                found[name] = metadata.distribution(name)
                waiting.append(found[name])
    return [found[name] for name in sorted(found)]


def package_notice(package: metadata.Distribution) -> str:
    if canonicalize_name(package.name) in _QT:
        return "Copyright The Qt Company Ltd. and other contributors. Used under the LGPL, version 3, printed above."
    files = [
        file
        for file in package.files or ()
        if file.parts[0].endswith(".dist-info") and any(part.lower().startswith(_NOTICE_NAMES) for part in file.parts)
    ]
    if not files:
        raise LookupError(f"{package.name} carries no licence text, so it cannot be shipped until one is added.")
    return "\n\n".join(f"--- {'/'.join(file.parts[1:])}\n\n{_read(Path(file.locate()))}" for file in files)


def _python_licence() -> str:
    for folder in (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)):
        if (folder / "LICENSE.txt").is_file():
            return _read(folder / "LICENSE.txt")
    raise LookupError("This Python has no LICENSE.txt to ship.")


def _system_notices(binaries: list[Path]) -> dict[str, str]:
    """The libraries that were copied from the building machine. Only Debian's tools can say whose they are."""
    homes = [Path(sys.prefix).resolve(), Path(sysconfig.get_path("stdlib")).resolve()]
    copied = sorted(path for path in {path.resolve() for path in binaries} if not any(map(path.is_relative_to, homes)))
    if not copied:
        return {}
    found = {"Libraries from the system that built this bundle": "\n".join(path.name for path in copied)}
    if shutil.which("dpkg-query"):
        # A package may list a file under /lib although it lies in /usr/lib.
        spellings = [spelling for path in map(str, copied) for spelling in (path, path.removeprefix("/usr"))]
        owners = subprocess.run(["dpkg-query", "-S", *spellings], capture_output=True, text=True, check=False).stdout
        for owner in sorted({line.partition(":")[0] for line in owners.splitlines()}):
            if (path := Path("/usr/share/doc", owner, "copyright")).is_file():
                found[f"{owner} (system package)"] = _read(path)
        # Those files point here instead of repeating the common licences.
        for path in sorted(Path("/usr/share/common-licenses").iterdir()):
            if not path.is_symlink() and any(str(path) in text for text in found.values()):
                found[str(path)] = _read(path)
    return found


def _read(path: Path) -> str:
    return path.read_text("utf-8", errors="replace")
