"""Bracketing, shared by the Excel printer and the explanations."""

from collections.abc import Sequence

from planner.sheet import operators as op
from planner.sheet.operators import Binding, Operator

_ATOM = Binding.ATOM


class Text:
    __slots__ = ("binding", "scale", "text")

    def __init__(self, text: str, binding: Binding = _ATOM, scale: float = 1) -> None:
        """`scale` is that of the unit in which Excel has the piece's value."""
        self.text, self.binding, self.scale = text, binding, scale


def fill_in(operator: Operator, template: str, arguments: Sequence[Text], separator: str, scale: float = 1) -> Text:
    """The template with its arguments in place, bracketed only where the meaning needs it."""
    if operator.binding is _ATOM:
        texts = [argument.text for argument in arguments]
        return Text(template.format(*texts, all=separator.join(texts)), _ATOM, scale)
    left, right = arguments
    order_matters = operator is op.SUBTRACT or operator is op.DIVIDE
    first = f"({left.text})" if left.binding < operator.binding else left.text
    second = f"({right.text})" if right.binding < operator.binding + order_matters else right.text
    return Text(template.format(first, second), operator.binding, scale)
