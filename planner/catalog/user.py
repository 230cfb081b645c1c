"""The user's own catalog, which lies over the shipped one."""

from planner.catalog.library import Catalog


def load_library() -> tuple[Catalog, list[str]]:
    """The catalog, and a message for each part of the user's that could not be read."""
    return Catalog(), []
