"""Questions about a figure that is allowed, but looks like a slip of a separator or a unit."""

from planner.sheet import Expr, Line, Section, Severity, all_of, any_of, known_or

TIMES_OFF = 20
"""Far beyond any discount or premium, and well short of the hundred or thousand that a slip makes."""
CHECK_TYPING = "Check its decimal mark, its unit and its currency."


def near(amount: Expr, usual: Expr) -> Expr:
    """Zero is a gift or part of another price, and what is unknown has a warning of its own."""
    return known_or(any_of(amount <= 0, all_of(amount * TIMES_OFF >= usual, amount <= usual * TIMES_OFF)), 1)


def question_price(s: Section, name: str, price: Line, usual: Expr) -> None:
    s.check(
        f"{name}_plausible", f"{price.label} is near the catalog's", near(price, usual),
        f"{price.label} is {{0}}, which is over {TIMES_OFF} times above or below the catalog's.",
        price, severity=Severity.WARNING, fix=price, advice=CHECK_TYPING,
    )
