"""Workbooks and slides."""
