"""`sprint-status.yaml`, read by line: BMAD's own template leaves a value in it that is not valid YAML."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from specloom.formats.bmad.layout import STORY_NAME
from specloom.markdown import Field
from specloom.model import State
from specloom.read.ids import unpadded
from specloom.read.statuses import state_of
from specloom.text import Source, Span, regex

_ENTRY = regex(r"""\s+["']?(?P<key>[\w.-]+)["']?:\s*["']?(?P<status>[^#"\s](?:[^#"]*[^#"'\s])?)?""")
_EPIC = regex(r"epic-(\d{1,3})")


class Tracked(NamedTuple):
    key: Field
    status: Field

    @property
    def state(self) -> State | None:
        return state_of(self.status.value)

    @property
    def epic(self) -> str | None:
        """The number of the epic that this is the entry of."""
        return unpadded(match[1]) if (match := _EPIC.fullmatch(self.key.value)) else None

    @property
    def story(self) -> tuple[str, str] | None:
        return story_number(self.key.value)


Tracker = Mapping[str, Tracked]  # By key.


def story_number(name: str) -> tuple[str, str] | None:
    """That of the epic and that within it, from a key or a file's name."""
    match = STORY_NAME.match(name)
    return (unpadded(match["epic"].lower()), unpadded(match["story"].lower())) if match else None


def read_tracker(source: Source) -> Tracker:
    found: dict[str, Tracked] = {}
    is_inside, above = False, None
    for number, line in enumerate(source.lines):
        if line[:1].isalpha():
            is_inside = line.startswith("development_status:")
        elif is_inside and (match := _ENTRY.match(line)):
            entry = _tracked(source, number, match)
            # An entry may have its status on a line of its own, among other details.
            entry = entry._replace(key=above) if above and entry.key.value == "status" else entry
            if match["status"]:
                found.setdefault(entry.key.value, entry)
            else:
                above = entry.key
    return found


def commented_out(source: Source) -> Tracker:
    """The entries of stories that were cut."""
    found = (
        (number, _ENTRY.match(line.replace("#", " ", 1)))
        for number, line in enumerate(source.lines)
        if line.lstrip().startswith("#")
    )
    return {match["key"]: _tracked(source, number, match) for number, match in found if match and match["status"]}


def _tracked(source: Source, line: int, match: re.Match[str]) -> Tracked:
    return Tracked(
        *(Field(Span.on_line(source.path, line, *match.span(each)), match[each] or "") for each in ("key", "status"))
    )
