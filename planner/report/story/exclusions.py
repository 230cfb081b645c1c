"""What no estimate of the planner covers."""

EXCLUSIONS = (
    ("Site works", "Land, permits and the utility's works. Plant is costed only if the plan says what the room has."),
    ("Finance", "Insurance. Interest is kept apart from the cost of a design, and tax counts at the rate entered."),
    ("Timing", "Delivery dates, and changes in price beyond the trend entered in the budget."),
    ("Engineering", "Electrical, mechanical, structural and fire design, which need a qualified engineer."),
    ("Measured speed", "Speeds are modelled from published figures. Benchmark the real workload before buying."),
)
