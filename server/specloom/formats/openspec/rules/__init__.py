"""The Structure pass: what `openspec validate` checks."""
