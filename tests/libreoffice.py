"""Running LibreOffice on exported files. Without it a test is skipped, or in CI fails."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

# LibreOffice otherwise keeps the stored values, and a test would compare them with themselves.
RECALCULATE_ON_LOAD = (
    '<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">'
    '<item oor:path="/org.openoffice.Office.Calc/Formula/Load">'
    '<prop oor:name="OOXMLRecalcMode"><value>0</value></prop></item></oor:items>'
)


def convert(paths, ending):
    """Opens each file, recalculates it and saves it with that ending. Many files take little longer than one."""
    program = shutil.which("soffice") or shutil.which("libreoffice")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not installed.")
    folder = Path(tempfile.mkdtemp(prefix="converted-", dir=paths[0].parent))
    with tempfile.TemporaryDirectory() as profile:
        settings = Path(profile, "user", "registrymodifications.xcu")
        settings.parent.mkdir()
        settings.write_text(RECALCULATE_ON_LOAD, encoding="utf-8")
        options = [f"-env:UserInstallation={Path(profile).as_uri()}", "--headless", "--convert-to", ending]
        # Figures in text follow the locale.
        english = os.environ | {"LC_ALL": "en_US.UTF-8"}
        command = [program, *options, "--outdir", str(folder), *map(str, paths)]
        subprocess.run(command, check=True, capture_output=True, timeout=600, env=english)
    results = [folder / f"{path.stem}.{ending}" for path in paths]
    # It exits with 0 even when it cannot open a file.
    assert all(result.exists() for result in results), "LibreOffice could not open a file."
    return results


def recalculate(*paths):
    return convert(paths, "xlsx")
