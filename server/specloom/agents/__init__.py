"""Coding agents: their hooks, and the files that connect them to a project."""
