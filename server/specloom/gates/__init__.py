"""What the commands that give a verdict share. Each gate lives with its format, and `service` drives it."""
