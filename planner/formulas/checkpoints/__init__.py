"""Checkpoints: what is saved, how fast, how often, and what failures cost."""
