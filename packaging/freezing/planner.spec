"""PyInstaller's recipe for Linux, Windows and macOS. packaging/bundle.py runs it."""

import runpy
import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_submodules

from planner.version import PRODUCT, __version__

NAME = "ai-center-planner"
HERE, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
ROOT = HERE.parents[1]

# The tools of the test and lint extras share the environment, and optional imports would draw them in.
UNUSED_MODULES = [
    *("_pytest", "hypothesis", "mypy", "pydantic.mypy", "pygments", "pytest", "rich", "setuptools"),
    *("PIL.AvifImagePlugin", "PySide6.QtNetwork", "pyqtgraph.examples", "pyqtgraph.opengl", "tkinter"),
    "readline",  # GPL
]
# Each would bring libraries of its own. The virtual keyboard is GPL, besides.
UNUSED_QT_PLUGINS = ("egldeviceintegrations", "qeglfs", "qgtk3", "qlinuxfb", "qpdf", "qvnc", "qtvirtualkeyboard")


def is_unused(destination):
    path = Path(destination).as_posix()
    return "/translations/" in path or ("/plugins/" in path and any(name in path for name in UNUSED_QT_PLUGINS))


def without_unused_plugins(find_binaries):
    """Drops the plug-ins before PyInstaller follows their links, which no option of its own does."""
    return lambda *found: find_binaries([entry for entry in found[0] if not is_unused(entry[0])], *found[1:])


build_main = sys.modules[Analysis.__module__]
build_main.find_binary_dependencies = without_unused_plugins(build_main.find_binary_dependencies)

analysis = Analysis(
    [str(HERE / "entry.py")],
    pathex=[str(ROOT)],
    # The commands are imported by name.
    hiddenimports=collect_submodules("planner", filter=lambda name: name != "planner.__main__", on_error="raise"),
    datas=[(str(ROOT / folder), f"planner/_data/{folder}") for folder in ("catalogs", "resources", "docs")],
    excludes=UNUSED_MODULES,
    # python-pptx finds the template of speaker notes by way of a source folder.
    module_collection_mode={"pptx": "pyz+py"},
)
binaries = [entry for entry in analysis.binaries if not is_unused(entry[0])]
datas = [entry for entry in analysis.datas if not is_unused(entry[0])]

icons = runpy.run_path(str(HERE / "icons.py"))["write_icons"](ROOT / "resources/icons/planner.svg", WORK)
notices = runpy.run_path(str(HERE / "notices.py"))["notices"](NAME, [Path(entry[1]) for entry in binaries])
(WORK / "notices.txt").write_text(notices, "utf-8")
papers = {"LICENSE.txt": ROOT / "LICENSE", "THIRD-PARTY-NOTICES.txt": WORK / "notices.txt"}

# On Windows a program either has a console or has none, so the window and the commands are two programs.
has_console = {"win32": {"planner": True, PRODUCT: False}, "darwin": {"planner": False}}.get(
    sys.platform, {"planner": True}
)
icon = str(icons["ico"]) if sys.platform == "win32" else None
modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in has_console.items()
]

if sys.platform == "darwin":
    datas += [(name, str(source), "DATA") for name, source in papers.items()]
    # macOS knows a file by its last ending alone, so the planner offers to open JSON without claiming it.
    plans = {"CFBundleTypeRole": "Editor", "LSHandlerRank": "Alternate", "LSItemContentTypes": ["public.json"]}
    BUNDLE(
        COLLECT(*programs, binaries, datas, name=NAME),
        name=f"{PRODUCT}.app",
        icon=str(icons["icns"]),
        bundle_identifier=NAME,
        version=__version__,
        info_plist={"CFBundleDocumentTypes": [{"CFBundleTypeName": "Plan", **plans}], "NSHighResolutionCapable": True},
    )
else:
    folder = Path(COLLECT(*programs, binaries, datas, name=NAME).name)
    for name, source in papers.items():
        shutil.copy(source, folder / name)
    if sys.platform == "linux":
        shutil.copytree(HERE.parent / "linux", folder, dirs_exist_ok=True)
        shutil.copy(icons["png"], folder / "desktop" / f"{NAME}.png")
        shutil.copy(ROOT / "resources/icons/planner.svg", folder / "desktop" / f"{NAME}.svg")
