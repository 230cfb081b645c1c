"""The base of everything that is saved: frozen, strict about unknown fields, and clear when it refuses."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from planner.errors import InputError

_PROBLEMS_SHOWN = 3
_PLAIN_WORDS = {
    "Value error, ": "",
    "Field required": "must be given",
    "Extra inputs are not permitted": "is not a known field",
    "Input should be": "must be",
    "String should have": "must have",
    "Tuple should have": "must have",
    "Dictionary should have": "must have",
    "String should match pattern": "must match the pattern",
    "greater than or equal to": "at least",
    "less than or equal to": "at most",
    "a valid integer": "a whole number",
    "a valid string": "text",
    "a valid boolean": "true or false",
    "a valid tuple": "a list",
    "a valid dictionary": "a set of named fields",
    "a valid number": "a number",
    ", got a number with a fractional part": "",
    ", unable to parse string as an integer": "",
    ", unable to parse string as a number": "",
    ", unable to interpret input": "",
    " after validation": "",
}


class Document(BaseModel):
    # Schemas are built on first use, so a command pays only for the kinds that it reads.
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, content: Mapping[str, Any], where: str) -> Self:
        """Validate `content`. A refusal starts with `where` and names the fields at fault."""
        try:
            return cls.model_validate(content)
        except ValidationError as invalid:
            problems = [
                f"{'.'.join(map(str, error['loc']))}: {_in_plain_words(error['msg'])}".removeprefix(": ")
                for error in invalid.errors()[:_PROBLEMS_SHOWN]
            ]
            raise InputError(f"{where}: {'; '.join(problems).rstrip('.')}.") from None

    def changed(self, **fields: Any) -> Self:
        """A copy with these fields replaced, validated again, which `model_copy` would not do."""
        return self.checked({**dict(self), **fields}, type(self).__name__)


def _in_plain_words(message: str) -> str:
    for technical, plain in _PLAIN_WORDS.items():
        message = message.replace(technical, plain)
    return message
