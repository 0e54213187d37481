"""The opt-in model review: small questions, cached answers, and findings whose quotes are in the files."""
