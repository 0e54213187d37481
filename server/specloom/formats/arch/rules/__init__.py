"""Holds code to its architecture spec, and reviews that spec on its own."""
