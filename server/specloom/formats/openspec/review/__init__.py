"""The review of a change's task plan."""
