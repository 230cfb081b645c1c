"""The base of everything that is saved: frozen, strict about unknown fields, and clear when it refuses."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from planner.errors import InputError

_PROBLEMS_SHOWN = 3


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
                f"{'.'.join(map(str, error['loc']))}: {error['msg'].removeprefix('Value error, ')}".removeprefix(": ")
                for error in invalid.errors()[:_PROBLEMS_SHOWN]
            ]
            raise InputError(f"{where}: {'; '.join(problems).rstrip('.')}.") from None

    def changed(self, **fields: Any) -> Self:
        """A copy with these fields replaced, validated again, which `model_copy` would not do."""
        return self.checked({**dict(self), **fields}, type(self).__name__)
