"""The Drift pass: work that leaves the stated scope."""
