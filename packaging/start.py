"""Runs AI Center Planner from a checkout, in an environment that it makes for itself.

python packaging/start.py [planner's arguments]
python packaging/start.py --test [pytest's arguments]
"""

# This file keeps to syntax that any Python can read, so that an old one gets as far as the message.
import sys

OLDEST_PYTHON = (3, 11)

if __name__ == "__main__":
    if sys.version_info < OLDEST_PYTHON:
        sys.stderr.write("AI Center Planner needs Python 3.11 or later. This is " + sys.version.split()[0] + ".\n")
        sys.exit(2)
    from launching import main

    sys.exit(main(sys.argv[1:]))
