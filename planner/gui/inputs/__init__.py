"""The form on the left of each tab."""
