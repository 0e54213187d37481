"""One module for each command, which it defines as `command`. Only the one that runs is imported."""
