"""Questions that evaluate a plan many times."""
