"""Model shapes, and how they are read from a Hugging Face config.json."""
