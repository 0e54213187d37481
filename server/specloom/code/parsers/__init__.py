"""One reader per language: a syntax tree in, imports and definitions out."""
