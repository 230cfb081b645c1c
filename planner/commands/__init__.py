"""One module for each subcommand of the command line.

packaging/launching.py reads this file before any library is installed, so it imports nothing.
"""

# Each module has configure(parser) and run(arguments), and is imported only when it is asked for.
COMMANDS = {
    "calc": ("calc", "print the worksheets, or explain one number"),
    "export": ("export", "write a workbook, slides, a PDF, a chart or a plan"),
    "search": ("search", "rank the designs that the budget and the room allow"),
    "risk": ("risk", "evaluate many variations of the plan, and print percentiles"),
    "queue": ("queue", "replay a job log: how long jobs wait on N GPUs, or the fewest GPUs for a wait"),
    "import": ("importing", "read an inventory, a log, a quote, prices, measurements or an edited workbook"),
}
