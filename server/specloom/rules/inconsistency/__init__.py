"""What documents say that does not hold together."""
