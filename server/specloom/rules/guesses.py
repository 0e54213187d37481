"""How loud a guess may be."""

from specloom.model import Bundle, Severity
from specloom.model.stage import Stage


def is_worth_saying(bundle: Bundle, is_strong: bool) -> bool:
    """A finished feature is history, and nobody reopens it for a weak match."""
    return is_strong or bundle.stage is not Stage.DONE


def volume(bundle: Bundle, is_strong: bool = True) -> Severity | None:
    """None stands for the rule's own severity."""
    return None if is_strong and bundle.stage is not Stage.DONE else Severity.LOW
