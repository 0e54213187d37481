"""What is stated without what should come with it."""
