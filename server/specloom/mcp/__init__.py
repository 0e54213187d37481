"""The MCP server: a thin front end for coding agents, and the only package that knows the SDK."""
