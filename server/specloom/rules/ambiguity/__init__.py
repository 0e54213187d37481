"""What is still open or unclear."""
