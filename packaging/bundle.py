"""Builds, in dist/, an application for this system that needs no Python, and an archive of it.

python packaging/bundle.py
"""

import argparse
import platform
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import system_packages
from console import SetupError, say, succeeds
from environment import ROOT, Environment

NAME = "ai-center-planner"
DIST, WORK = ROOT / "dist", ROOT / "build"
_ABOUT = runpy.run_path(str(ROOT / "planner" / "version.py"))


def build() -> Path:
    system_packages.provide(system_packages.missing_for_bundle())
    environment = Environment(ROOT)
    environment.prepare("bundle")
    options = ["--noconfirm", "--log-level", "WARN", "--distpath", str(DIST), "--workpath", str(WORK)]
    say("Building the bundle.")
    if not succeeds(environment.python, "-m", "PyInstaller", *options, ROOT / "packaging/freezing/planner.spec"):
        raise SetupError("The bundle could not be built. PyInstaller's reason is above.")
    return _archive()


def _archive() -> Path:
    system = {"darwin": "macos", "win32": "windows"}.get(sys.platform, sys.platform)
    stem = DIST / f"{NAME}-{_ABOUT['__version__']}-{system}-{platform.machine().lower()}"
    if system != "macos":
        return Path(shutil.make_archive(str(stem), "zip" if system == "windows" else "gztar", DIST, NAME))
    # Python's zip would turn the links inside an .app into copies, which breaks its signature.
    subprocess.run(["ditto", "-c", "-k", "--keepParent", DIST / f"{_ABOUT['PRODUCT']}.app", f"{stem}.zip"], check=True)
    return Path(f"{stem}.zip")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__.splitlines()[0]).parse_args()
    try:
        print(f"Wrote {build()}")
    except (SetupError, OSError) as problem:
        sys.exit(str(problem))
