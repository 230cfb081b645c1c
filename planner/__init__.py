"""AI Center Planner: size and budget GPU clusters."""
