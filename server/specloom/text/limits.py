"""Bounds on untrusted input, far above real use. docs/limits.md lists them for users."""

MAX_FILE_BYTES = 1_000_000
MAX_LINES = 20_000
MAX_LINE_LENGTH = 20_000
MAX_LIST_DEPTH = 32
MAX_TABLE_CELLS = 50_000
MAX_CITATIONS = 10_000  # In one file, with ranges expanded.
MAX_YAML_DEPTH = 32
MAX_TOML_KEY_PARTS = 100


class UnreadableError(Exception):
    """A file cannot be used. The message completes the sentence "tasks.md ..."."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


class LimitError(UnreadableError):
    """The file is sound, and past one of these limits."""
