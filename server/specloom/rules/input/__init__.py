"""Whether the input could be read and understood."""
