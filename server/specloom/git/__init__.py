"""Asks git about commits, without running anything that a repository configures."""
