"""Answers, tables and charts, described as plain data."""
