"""The one exception that users are meant to read."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the key, file or row, and says what is allowed."""


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known spelling, or nothing when none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(name.lower()[:100], list(known), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]}?" if nearest else ""
