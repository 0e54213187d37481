"""The drift check of a loop plan: whether it agrees with itself, its state and its project."""
