"""Keeps requirements, design, tasks and code consistent. Every module is private: use the command line or LSP."""

__version__ = "0.1.0"
