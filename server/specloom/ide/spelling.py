"""An ID as a lead, a number and a suffix, so that each place can keep its own spelling when the number changes."""

import re
from typing import NamedTuple, Self

_NUMBER_AT_END = re.compile(r"(?<!\d)(\d{1,9}(?:\.\d{1,9}){0,5})([A-Za-z]?)$")


class Spelling(NamedTuple):
    lead: str
    parts: tuple[str, ...]  # The number, split at its dots, with any padding.
    suffix: str = ""

    @classmethod
    def of(cls, text: str) -> Self | None:
        match = _NUMBER_AT_END.search(text)
        return cls(text[: match.start()], tuple(match[1].split(".")), match[2]) if match else None

    def __str__(self) -> str:
        return f"{self.lead}{'.'.join(self.parts)}{self.suffix}"

    @property
    def number(self) -> tuple[int, ...]:
        return tuple(map(int, self.parts))

    @property
    def order(self) -> tuple[tuple[int, ...], str]:
        return self.number, self.suffix.lower()

    def follows(self, other: "Spelling") -> bool:
        is_sibling = (self.lead, self.number[:-1]) == (other.lead, other.number[:-1])
        return is_sibling and self.number[-1] == other.number[-1] + 1


def respell(written: str, old_id: str, new_id: str) -> str:
    """`FR 3`, when FR-003 becomes FR-012, is `FR 12`. Text that names the item in another way is left alone."""
    text, old, new = Spelling.of(written), Spelling.of(old_id), Spelling.of(new_id)
    if written == old_id or not (text and old and new):
        return written.replace(old_id, new_id) if written == old_id or not old else new_id
    depth = len(old.parts)
    if text.number[:depth] != old.number:
        return written
    lead = text.lead if new.lead == old.lead or not text.lead else new.lead
    parts = new.parts if text.parts[:depth] == old.parts else tuple(map(str, new.number))
    # `FR-3.4` may cite the fourth point under FR-3.
    below = text.parts[depth:]
    return str(Spelling(lead, (*parts, *below), text.suffix if below else new.suffix))
