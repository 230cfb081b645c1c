"""Hardware, prices, software profiles and model shapes, validated and with their sources."""
