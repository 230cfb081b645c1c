"""Users' text on its way into a file."""

import re

_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def clean(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return _FORBIDDEN_IN_XML.sub("", text)
