"""Tells when a name has letters that no installed font can draw, since Qt would leave them out in silence."""

from PySide6.QtGui import QFontMetricsF, QGuiApplication

from planner.plan.document import Plan

_MOST_LISTED = 12


def font_warning(plan: Plan) -> str:
    """Empty if every name can be drawn."""
    metrics = QFontMetricsF(QGuiApplication.font())
    names = [plan.name, *(each.name for group in (plan.workloads, plan.designs, plan.own_lines) for each in group)]
    letters = dict.fromkeys("".join([*names, *(entry.name for entry in plan.entries())]))
    lacking = [letter for letter in letters if letter.isalnum() and not metrics.inFontUcs4(ord(letter))]
    if not lacking:
        return ""
    return f"No installed font has {' '.join(lacking[:_MOST_LISTED])}. Install one that does, and export again."
