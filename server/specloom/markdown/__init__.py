"""An outline of a Markdown file with exact columns."""
