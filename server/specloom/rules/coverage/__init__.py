"""The Coverage pass: what is asked for and not planned, and what is planned and not asked for."""
