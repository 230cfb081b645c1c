"""The product's name and version."""

PRODUCT = "AI Center Planner"
__version__ = "1.0.0"
