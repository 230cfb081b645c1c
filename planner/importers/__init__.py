"""Readers for the files that planners bring."""
