"""The language server: a thin front end, and the only package that knows the protocol."""
