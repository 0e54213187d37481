"""Matches the names in a document with its components, and with paths."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from specloom.code.languages import without_extension
from specloom.markdown.normalise import plain

Key = tuple[str, ...]


@lru_cache(maxsize=8192)
def squashed(word: str) -> str:
    """Makes `shared kernel`, `shared_kernel` and `SharedKernel` equal."""
    return re.sub(r"[^\w*]|_", "", plain(word))


@lru_cache(maxsize=4096)
def key_of(name: str) -> Key:
    """The segments of a name, whether written `a/b/`, `a/b.py`, `a.b`, `crate::a::b` or `a/b/**`."""
    text = without_extension(name) if name.rpartition(".")[2].islower() or "/" in name else name
    segments = re.split(r"[/\\.]|::", text.removeprefix("crate::").rstrip("/*.") or text)
    return tuple(filter(None, map(squashed, segments)))


def ends_with(key: Key, suffix: Key) -> bool:
    return bool(suffix) and key[-len(suffix) :] == suffix


def component_named(name: str, components: Collection[str]) -> str | None:
    """The one component that has this name, or a name that ends with it, or that it spells out more fully."""
    key, alike = key_of(name), _ending_alike(name, components)
    matches = (
        [each for each in alike if key_of(each) == key]
        or [each for each in alike if ends_with(key_of(each), key)]
        or [each for each in alike if ends_with(key, key_of(each)) and not _is_inside(key, components)]
    )
    return matches[0] if len(matches) == 1 else None


def components_ending_in(name: str, components: Collection[str]) -> list[str]:
    return [each for each in _ending_alike(name, components) if ends_with(key_of(each), key_of(name))]


def _ending_alike(name: str, components: Collection[str]) -> Sequence[str]:
    return _by_last_segment(tuple(components)).get(key_of(name)[-1:], ())


@lru_cache(maxsize=8)
def _by_last_segment(components: tuple[str, ...]) -> dict[Key, list[str]]:
    found = defaultdict(list)
    for each in components:
        found[key_of(each)[-1:]].append(each)
    return found


def _is_inside(key: Key, components: Collection[str]) -> bool:
    """`billing/domain` is a part of `billing`, even where `domain` is a component too."""
    return any(key[: len(own)] == own for own in map(key_of, components) if len(own) < len(key))


def components_meant(name: str, components: Collection[str]) -> list[str]:
    """The component with this name, or else those that lie in a folder of this name."""
    if component := component_named(name, components):
        return [component]
    key = key_of(name)
    return [
        each for each in components if any(ends_with(key_of(each)[:end], key) for end in range(1, len(key_of(each))))
    ]


def components_mentioned(text: str, components: Collection[str]) -> list[str]:
    """The components that a sentence speaks of, in code spans or in plain words."""
    words = re.findall(r"`([^`]+)`|([\w/-]+)", text)
    named = (component_named(code or word, components) for code, word in words)
    spelt_out = (each for each in components if " " in each and plain(each) in plain(text))
    return list(dict.fromkeys([*filter(None, named), *spelt_out]))
