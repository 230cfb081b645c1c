"""From a plan and a catalog to an evaluated worksheet."""
