"""JSON with the place of each value, so that a finding can point at one and an edit can change only one."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from specloom.text.limits import UnreadableError
from specloom.text.regexes import regex
from specloom.text.source import Source
from specloom.text.span import Edit, Span

_BETWEEN = regex(r"[\s,:]*")
_DECODER = json.JSONDecoder()


class Value(NamedTuple):
    data: Any
    start: int
    end: int

    @property
    def text(self) -> str:
        """Empty for anything but a string or a whole number."""
        return str(self.data).strip() if type(self.data) in (str, int) else ""


_ABSENT = Value(None, 0, 0)


class JsonText:
    """A file that holds one object. Raises UnreadableError, with the line."""

    def __init__(self, source: Source) -> None:
        self.source = source
        try:
            data = json.loads(source.text)
        except json.JSONDecodeError as error:
            line = self.source.position(error.pos)[0]
            raise UnreadableError(
                f"is not valid JSON at line {line + 1}: {error.msg.removesuffix(' at')}", line
            ) from error
        except (RecursionError, ValueError) as error:
            raise UnreadableError("holds JSON that is nested, or has a number, past the limit") from error
        self.top = Value(data, len(source.text) - len(source.text.lstrip()), len(source.text.rstrip()))
        if not isinstance(data, dict):
            line = self.span(self.top).line
            raise UnreadableError(f"does not hold a JSON object at line {line + 1}", line)

    def get(self, value: Value, key: str) -> Value:
        """A member of an object. Its data is None if there is no such member."""
        return self._top_members.get(key, _ABSENT) if value is self.top else self.members(value).get(key, _ABSENT)

    def members(self, value: Value) -> dict[str, Value]:
        inside = list(self._inside(value)) if isinstance(value.data, dict) else []
        return {key.data: member for key, member in zip(inside[::2], inside[1::2], strict=True)}

    def elements(self, value: Value) -> list[Value]:
        return list(self._inside(value)) if isinstance(value.data, list) else []

    def span(self, value: Value) -> Span:
        return self.source.span_of(value.start, value.end)

    def set(self, key: str, data: object) -> Edit:
        """Gives a key of the top object a value."""
        if old := self._top_members.get(key):
            return Edit(self.span(old), self._dumped(data, 1))
        return self._extend(self.top, [f"{json.dumps(key)}: {self._dumped(data, 1)}"], 1)

    def append(self, key: str, entries: list[Any]) -> Edit:
        """Adds to a list in the top object."""
        old = self.get(self.top, key)
        return self._extend(old, [self._dumped(each, 2) for each in entries], 2) if old.data else self.set(key, entries)

    def merge(self, keys: Sequence[str], data: dict[str, Any] | list[Any]) -> Edit:
        """Adds new members or elements to what the keys lead to, and makes it where it is missing."""
        value, depth = self.top, 0
        for key in keys:
            if not (member := self.members(value).get(key)):
                break
            value, depth = member, depth + 1
        for key in reversed(keys[depth:]):
            data = {key: data}
        if type(value.data) is not type(data):
            line, kind = self.span(value).line, "a list" if isinstance(data, list) else "an object"
            raise UnreadableError(f"does not have {kind} under {'.'.join(keys[:depth])} at line {line + 1}", line)
        if not value.data:
            return Edit(self.span(value), self._dumped(data, depth))
        if isinstance(data, list):
            return self._extend(value, [self._dumped(each, depth + 1) for each in data], depth + 1)
        members = [f"{json.dumps(key)}: {self._dumped(each, depth + 1)}" for key, each in data.items()]
        return self._extend(value, members, depth + 1)

    def _extend(self, container: Value, texts: list[str], depth: int) -> Edit:
        end = len(self.source.text[: container.end - 1].rstrip())
        gap = "\n" + self._indent * depth if self._indent else " "
        text = ("," if container.data else "") + gap + f",{gap}".join(texts)
        closing = "\n" if self._indent and end == container.end - 1 and not container.data else ""
        return Edit(self.source.span_of(end, end), text + closing)

    def _dumped(self, data: object, depth: int) -> str:
        text = json.dumps(data, indent=self._indent or None, ensure_ascii=False)
        # Half a character cannot be saved as UTF-8.
        return text.encode(errors="backslashreplace").decode().replace("\n", "\n" + self._indent * depth)

    @cached_property
    def _indent(self) -> str:
        first = re.compile(r"\{\s*?[\r\n]([ \t]*)\"").match(self.source.text, self.top.start)
        return first[1] if first else "" if self.top.data else "  "

    @cached_property
    def _top_members(self) -> dict[str, Value]:
        return self.members(self.top)

    def _inside(self, value: Value) -> Iterator[Value]:
        end = value.start + 1
        while (gap := _BETWEEN.match(self.source.text, end)) and gap.end() < value.end - 1:
            data, end = _DECODER.raw_decode(self.source.text, gap.end())
            yield Value(data, gap.end(), end)
