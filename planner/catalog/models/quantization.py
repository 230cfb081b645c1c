"""The weight format that a config.json says its model ships in."""

from typing import Any

from planner.catalog.models.config import Config
from planner.catalog.models.formats import BYTES_PER_VALUE
from planner.errors import InputError

_BASE_FORMATS = {"float32": "fp32", "float16": "fp16"}


def shipped_format(c: Config) -> dict[str, Any]:
    """The fields of `Shipped`. The dtype names only the unquantized parts: DeepSeek V3 says BF16 and ships FP8."""
    base = {"base": _BASE_FORMATS.get(str(c.either_level("torch_dtype", "dtype")), "bf16")}
    settings = c.part("quantization_config")
    if not settings.text:
        return base
    method = str(settings.text.get("quant_method") or settings.text.get("quant_algo")).lower()
    name, size = _quantized_format(method, settings)
    skipped = [
        str(pattern)
        for key in ("ignore", "modules_to_not_convert", "exclude_modules")
        for pattern in settings.listed(key)
        if "vision" not in str(pattern)
    ]
    experts_only = method == "mxfp4"
    keeps_attention = experts_only or any("self_attn" in pattern for pattern in skipped)
    keeps_dense = experts_only or any("shared_expert" in pattern for pattern in skipped)
    return {
        **base,
        "quantized": name,
        "attention_bytes": None if keeps_attention else size,
        "dense_bytes": None if keeps_dense else size,
        "expert_bytes": BYTES_PER_VALUE["mxfp4"] if c.either_level("expert_dtype") == "fp4" else size,
    }


def _quantized_format(method: str, settings: Config) -> tuple[str, float]:
    groups = settings.part("config_groups")
    weights = groups.part(next(iter(groups.text), "")).part("weights")
    bits = weights.optional_size("num_bits") or settings.optional_size("bits")
    if bits is None:
        named = f"{method} {settings.text.get('quant_algo')}".lower()
        if name := next((name for name in ("nvfp4", "mxfp4", "fp8", "int8", "int4") if name in named), None):
            return name, BYTES_PER_VALUE[name]
        bits = 4 if settings.flag("load_in_4bit") else 8 if settings.flag("load_in_8bit") else None
    is_float = weights.text.get("type") == "float"
    if bits == 8:
        return ("fp8" if is_float else "int8"), 1
    if bits != 4:
        raise InputError(f"its quantization ({method[:40]}) is not a known 4-bit or 8-bit format; use the base model")
    group = weights.text.get("group_size")
    if is_float:
        name = "nvfp4" if group == 16 else "mxfp4"
        return name, BYTES_PER_VALUE[name]
    return "int4", 0.5 + 2 / group if isinstance(group, int) and group > 0 else BYTES_PER_VALUE["int4"]
