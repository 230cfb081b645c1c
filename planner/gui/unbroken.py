"""Keeps a number with its unit, and a unit in one piece, where text is wrapped."""

import re

_UNIT = r"[kMGTP]?(?:i?B|b|Wh?|VA|FLOPS)|[mµ]?s|h|min|m²|days?|years?|GPUs?|H100s|nodes?|racks?|tokens?"
_BEFORE_UNIT = re.compile(rf"(?<=[\dkMBT]) (?=(?:{_UNIT})\b)(?<![A-Za-z]{{2}} )|(?<=\d) (?=×)|(?<=\d ×) ")
_WITHIN = re.compile(r"(?<=\w/)(?=\w)|(?<=\d–)(?=\d)|(?<=\w-)(?=h(?:ours?)?\b)")
_SPACE, _JOINER = "\N{NO-BREAK SPACE}", "\N{WORD JOINER}"


def with_fixed_spaces(text: str) -> str:
    """For text that can be copied, in which an invisible character would be a nuisance."""
    return _BEFORE_UNIT.sub(_SPACE, text)


def unbroken(text: str) -> str:
    return _WITHIN.sub(_JOINER, with_fixed_spaces(text))


def plain_again(text: str) -> str:
    return text.replace(_JOINER, "").replace(_SPACE, " ")
