"""Long names and messages, cut to fit a slide."""

from planner.report.wording import cut_short


def shortened(text: str, most: int) -> str:
    """Between words, since "202…" reads as another number. Only a first word that is too long is itself cut."""
    if len(text) <= most:
        return text
    words = text[:most].rpartition(" ")[0].rstrip(" ,;:+×")
    return f"{words}…" if words else cut_short(text, most)
