"""Money: the bill of materials, running costs, and the cost of a unit of work."""
