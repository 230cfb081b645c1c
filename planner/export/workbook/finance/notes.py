"""Remarks at the foot of a finance sheet. Each shows only while it is true."""

from planner.export.workbook.exported_design import ExportedDesign
from planner.export.workbook.sentences import Words, either, joined, quoted
from planner.formulas.finance.funders import Funder
from planner.sheet import all_of, is_known, known_or, negate


def if_unpriced(model: ExportedDesign, words: str) -> Words:
    is_priced = all_of(*(known_or(check, 0) for check in model.sized.parts.budget.price_checks))
    return either(model, negate(is_priced), words)


def unpriced_note(model: ExportedDesign) -> Words:
    return if_unpriced(model, "Some items are unpriced and left out of these figures: see Checks.")


def financing_note(model: ExportedDesign) -> Words:
    passes = all_of(*(known_or(check, 1) for check in model.sized.parts.finance.checks))
    return either(model, negate(passes), "A share, an award or a loan fails its check: see Checks.")


def landing_note(model: ExportedDesign, funder: Funder) -> Words:
    year, cost = quoted(model, funder.lands_in), quoted(model, funder.lands)
    said = joined("In ", year, " running costs of ", cost, " a year pass from ", funder.name, " to the institution.")
    return either(model, is_known(funder.lands_in), said)
