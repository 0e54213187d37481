"""Reads a pipeline drawing as a graph, or says why it cannot. Nothing here knows what a task is."""
