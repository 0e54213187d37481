"""What an editor asks about a place in a file, answered from the model alone, with no protocol types."""
