"""The Structure pass: what `openspec validate` and `openspec archive` check."""
