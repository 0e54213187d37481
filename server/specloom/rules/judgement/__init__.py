"""Rules that no program can decide. They report what `specloom judge` has cached, and send nothing themselves."""
