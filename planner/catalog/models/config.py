"""A config.json's values, read with their aliases and checked for type."""

from collections.abc import Mapping
from typing import Any

from planner.errors import InputError

_LARGEST_SIZE = 10**8
_MOST_LAYERS = 10_000


class Config:
    """Sizes come from `text_config` where there is one, since `vision_config` reuses the same names."""

    def __init__(self, content: Mapping[str, Any]) -> None:
        nested = content.get("text_config")
        self.outer = content
        self.text: Mapping[str, Any] = nested if isinstance(nested, dict) else content

    def optional_size(self, *names: str) -> int | None:
        """The first of these keys that is present and neither null nor zero."""
        for name in names:
            value = self.text.get(name)
            if value is None or value == 0:
                continue
            if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value <= _LARGEST_SIZE:
                raise InputError(f"{name} must be a number from 1 to {_LARGEST_SIZE:,}, not {str(value)[:40]!r}")
            if value % 1:
                raise InputError(f"{name} must be a whole number, not {value}")
            return int(value)
        return None

    def size(self, *names: str, default: int | None = None) -> int:
        if (value := self.optional_size(*names) or default) is None:
            raise InputError(f"{' or '.join(names)} is missing or zero")
        return value

    def flag(self, name: str, default: bool = False) -> bool:
        value = self.either_level(name)
        if value not in (None, True, False):
            raise InputError(f"{name} must be true or false, not {str(value)[:40]!r}")
        return default if value is None else bool(value)

    def either_level(self, *names: str) -> Any:
        values = (level.get(name) for level in (self.text, self.outer) for name in names)
        return next((value for value in values if value is not None), None)

    def part(self, name: str) -> "Config":
        value = self.either_level(name)
        return Config(value if isinstance(value, dict) else {})

    def listed(self, name: str) -> list[Any]:
        value = self.text.get(name)
        return list(value) if isinstance(value, list | str) else []

    def per_layer(self, name: str) -> list[Any]:
        """One value for each layer, or none if the key is absent. Entries for prediction heads are dropped."""
        values = self.listed(name)
        if 0 < len(values) < self.depth:
            raise InputError(f"{name} lists {len(values)} layers, and the model has {self.depth}")
        return values[: self.depth]

    @property
    def hidden(self) -> int:
        return self.size("hidden_size", "n_embd", "n_embed")

    @property
    def heads(self) -> int:
        return self.size("num_attention_heads", "n_head")

    @property
    def depth(self) -> int:
        depth = self.size("num_hidden_layers", "n_layer", default=len(self.listed("layers_block_type")) or None)
        if depth > _MOST_LAYERS:
            raise InputError(f"num_hidden_layers must be at most {_MOST_LAYERS:,}, not {depth:,}")
        return depth
