"""Reads a project's source code as text. Nothing here runs that code."""
