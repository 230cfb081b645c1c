"""Number formats, and the bytes that a value takes in each with its share of the scale factors."""

from typing import Literal

Format = Literal["fp32", "fp16", "bf16", "fp8", "int8", "int4", "nvfp4", "mxfp4"]

BYTES_PER_VALUE: dict[str, float] = {
    "fp32": 4,
    "fp16": 2,
    "bf16": 2,
    "fp8": 1,
    "int8": 1,
    "int4": 0.5 + 2.5 / 128,  # A 16-bit scale and a 4-bit zero point for each 128 values.
    "nvfp4": 0.5 + 1 / 16,
    "mxfp4": 0.5 + 1 / 32,
}
