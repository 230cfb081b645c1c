"""Every page, in the order of the tabs."""

from planner.report.page import Page

PAGES: tuple[Page, ...] = ()
