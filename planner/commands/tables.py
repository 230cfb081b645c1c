"""A report's table as text for a terminal."""

from planner.report.page import Table


def table_text(table: Table) -> str:
    """Each row is one line, even where a file's cell held several."""
    texts = [list(table.columns), *([" ".join(cell.text.split()) for cell in row.cells] for row in table.rows)]
    columns = range(len(table.columns))
    widths = [max(len(row[column]) for row in texts) for column in columns]
    is_numeric = [any(row.cells[column].number is not None for row in table.rows) for column in columns]
    lines = [
        "  ".join(row[n].rjust(widths[n]) if is_numeric[n] else row[n].ljust(widths[n]) for n in columns).rstrip()
        for row in texts
    ]
    return "\n".join([table.title, *(f"  {line}" for line in lines), *(["", table.note] if table.note else [])])
