"""Where the shipped data and the user's own data live."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the data inside the package; a checkout has it alongside.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

CATALOGS = _DATA / "catalogs"
RESOURCES = _DATA / "resources"
DOCS = _DATA / "docs"


def user_folder() -> Path:
    """Holds the user's catalog, settings, autosaves and log. PLANNER_HOME moves it."""
    if moved := os.environ.get("PLANNER_HOME"):
        return Path(moved)
    from platformdirs import user_data_path

    return user_data_path("ai-center-planner", appauthor=False)
