"""Turns results into text, Markdown, JSON and other outputs. Paths are shown relative to a `base` folder."""
