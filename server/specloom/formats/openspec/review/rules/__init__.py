"""The Review pass: whether a change's task plan can be executed."""
