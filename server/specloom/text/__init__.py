"""Bytes, lines, spans and edits. Paths are absolute with `/`; lines and columns count code points from 0."""
