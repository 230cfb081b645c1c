"""The plan document and its file."""
