"""The design audit: what was built, against the design and the master spec."""
