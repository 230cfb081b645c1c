"""An inference service: its memory, speed, cache tiers and replicas."""
