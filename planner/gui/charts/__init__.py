"""Draws the charts of `planner.report.charts`, on screen and in files."""
