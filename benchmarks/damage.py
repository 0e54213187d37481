"""Ways to damage a valid file one place at a time: a wrong type, a missing key, a huge number, half a character."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from typing import Any

import yaml

_HOLE = "HOLE0HOLE"
_HUGE = "9" * 5_000  # Past what `int` and `str` convert.
# As they are written. Each is valid in at least one of the three languages.
_VALUES = (
    *("null", "true", "-1", '""', '"../x"', "[]", "{}", "[[1]]", "1e999", "9" * 400, _HUGE, f"0x{_HUGE}"),
    *('"\\U7fffffff"', "[" * 900 + "]" * 900),
)
_NUMBERS = (_HUGE, "9" * 400, "0", "²", "٣")
Route = tuple[str | int, ...]


def damaged(name: str, content: bytes) -> Iterator[bytes]:
    if "." in name:
        yield from map(str.encode, _in_text(name, content.decode()))
        return
    for place in range(0, len(content), 1 + len(content) // 50):  # A binary file.
        yield from (content[:place], content[:place] + bytes([content[place] ^ 1]) + content[place + 1 :])


def _in_text(name: str, text: str) -> Iterator[str]:
    if name.endswith(".json"):
        yield from _in_data(json.loads(text), json.dumps)
    elif name.endswith((".toml", ".lock")):
        yield from _in_data(tomllib.loads(text), _toml)
    elif name.endswith(".yaml"):
        yield from _in_data(yaml.safe_load(text), _yaml)
    else:
        if front := re.match(r"---\n(.*?\n)---\n", text, re.DOTALL):
            heads = _in_data(yaml.safe_load(front[1]), _yaml)
            yield from (f"---\n{head}---\n{text[front.end() :]}" for head in heads)
        yield from _in_lines(text, front.end() if front else 0)
    yield from ("", text[: len(text) // 2], f"<<<<<<< ours\n{text}=======\n{text}>>>>>>> theirs\n")


def _in_lines(text: str, start: int) -> Iterator[str]:
    """One number for each wording before it."""
    numbers = {re.sub(r"\d", "", text[: each.start()][-8:]): each for each in re.compile(r"\d+").finditer(text, start)}
    for each in numbers.values():
        yield from (text[: each.start()] + number + text[each.end() :] for number in _NUMBERS)


def _in_data(data: Any, dump: Callable[[Any], str]) -> Iterator[str]:
    for route, value in _places(data, ()):
        with_hole = dump(_changed(data, route, lambda key, old: [(key, _HOLE)]))
        yield from (re.sub(f'"?{_HOLE}"?', lambda _, each=each: each, with_hole) for each in _VALUES)
        yield dump(_changed(data, route, lambda key, old: []))
        for spoil in (_with_half_a_character, _with_nul, _with_huge_number):
            if isinstance(value, str):
                yield dump(_changed(data, route, lambda key, old, spoil=spoil: [(key, spoil(old))]))
            if isinstance(route[-1], str):
                yield dump(_changed(data, route, lambda key, old, spoil=spoil: [(spoil(key), old)]))


def _with_half_a_character(text: str) -> str:
    return text + "\ud800"


def _with_nul(text: str) -> str:
    return text + "\0"


def _with_huge_number(text: str) -> str:
    return re.sub(r"\d+|$", _HUGE, text, count=1)


def _places(data: Any, route: Route) -> Iterator[tuple[Route, Any]]:
    """The first element of a list stands for the rest."""
    members = data.items() if isinstance(data, dict) else enumerate(data[:1]) if isinstance(data, list) else ()
    for key, value in members:
        yield (*route, key), value
        yield from _places(value, (*route, key))


def _changed(data: Any, route: Route, change: Callable[[Any, Any], list[tuple[Any, Any]]]) -> Any:
    """A copy, with what `change` makes of the key and the value at the end of the route."""
    members = []
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if key != route[0]:
            members.append((key, value))
        else:
            members += [(key, _changed(value, route[1:], change))] if route[1:] else change(key, value)
    return dict(members) if isinstance(data, dict) else [value for _, value in members]


def _yaml(data: Any) -> str:
    return yaml.safe_dump(data, sort_keys=False)


def _toml(data: dict[str, Any]) -> str:
    return "".join(f"{json.dumps(key)} = {_inline(value)}\n" for key, value in data.items())


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(_toml(value).splitlines()) + "}"
    return f"[{', '.join(map(_inline, value))}]" if isinstance(value, list) else json.dumps(value)
