"""The planner's arithmetic. Each module reads like the worksheet that it builds."""
