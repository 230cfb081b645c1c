"""Lets `python -m planner` stand in for the `planner` command."""

import sys

from planner.cli import main

sys.exit(main())
