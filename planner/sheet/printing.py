"""Bracketing, shared by the Excel printer and the explanations."""

from collections.abc import Sequence
from typing import NamedTuple

from planner.sheet import operators as op
from planner.sheet.operators import Binding, Operator


class Text(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM


def fill_in(operator: Operator, template: str, arguments: Sequence[Text], separator: str) -> Text:
    """The template with its arguments in place, bracketed only where the meaning needs it."""
    texts = [argument.text for argument in arguments]
    if operator.binding is not Binding.ATOM:
        for position, argument in enumerate(arguments):
            order_matters = position > 0 and operator in (op.SUBTRACT, op.DIVIDE)
            if argument.binding < operator.binding + order_matters:
                texts[position] = f"({argument.text})"
    return Text(template.format(*texts, all=separator.join(texts)), operator.binding)
