"""A training job: its memory on the fullest GPU, and its speed."""
