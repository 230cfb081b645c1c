"""The center around the GPUs: storage, networks, racks, power and demand."""
