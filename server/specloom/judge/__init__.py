"""The opt-in model review: what is asked, who answers, and findings whose quotes are in the files."""
