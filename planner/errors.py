"""The one exception that users are meant to read."""

from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message names the key, file or row, and says what is allowed.

    Its parts are fields, so that nothing has to take the message apart. Advice starts with a space.
    """

    def __init__(
        self, cause: str, *, advice: str = "", window_advice: str = "", key: str = "", label: str = ""
    ) -> None:
        self.cause, self.advice, self.window_advice, self.key, self.label = cause, advice, window_advice, key, label
        super().__init__(f"{self.opening}{cause}{advice}")

    @property
    def opening(self) -> str:
        return f"{self.key} ({self.label}): " if self.key else ""

    @property
    def in_window(self) -> str:
        """For showing beside the field: without the key, and with advice that suits a window."""
        return self.cause + (self.window_advice or self.advice)

    @property
    def by_label(self) -> str:
        """For showing away from the field: it names the line by its label alone."""
        return f"{self.label}: {self.in_window}" if self.key else self.in_window

    def about(self, key: str, label: str) -> "InputError":
        """The same refusal, naming the line that it is about."""
        return InputError(self.cause, advice=self.advice, window_advice=self.window_advice, key=key, label=label)


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence naming the nearest known spelling, or nothing when none is near."""
    from difflib import get_close_matches

    nearest = get_close_matches(name.lower()[:100], list(known), n=1, cutoff=0.5)
    return f" Did you mean {nearest[0]}?" if nearest else ""
