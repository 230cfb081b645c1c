"""A limit of the room or the budget, with the check that tests it."""

from planner.formulas.line_group import line_group
from planner.sheet import Check, Expr, Line, Section, all_of, holds, is_known, unknown, when


@line_group
class Limit:
    name: str
    use: Line
    """In its worst year."""
    limit: Line
    """Unknown where there is none, as for a room in which the fleet does not stand."""
    given: Line
    """The input behind it."""
    check: Check


def limit_check(
    s: Section,
    name: str,
    label: str,
    use: Line,
    limit: Line,
    message: str,
    *quoted: Line,
    advice: str = "",
    needs: Expr | None = None,
    fix: Line | None = None,
    binds: Expr | None = None,
) -> Limit:
    """No limit passes. The check is untested while `needs`, the larger part of the use, is unknown."""
    given = limit
    if binds is not None:
        limit = s.line(
            f"{name}_limit_in_force", f"{given.label}, where it binds", given.unit,
            when(binds, given, unknown(given.unit)), "Your room's limits bind only a fleet that stands in it.",
            settable=False,
        )
    within = use <= limit if needs is None else all_of(needs >= 0, use <= limit)
    condition = when(is_known(limit), within, holds(True))
    fix = given if fix is None else fix
    check = s.check(f"{name}_within_limit", label, condition, message, use, limit, *quoted, advice=advice, fix=fix)
    return Limit(name, use, limit, given, check)
