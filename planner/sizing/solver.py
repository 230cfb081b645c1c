"""Fills in the inputs that default to "auto"."""

from planner.sizing.assembly import Parts


def solve(parts: Parts, entered: dict[str, float]) -> dict[str, float]:
    return {}
