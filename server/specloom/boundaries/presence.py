"""Whether the project has the files that a document's tree shows, and the tests that it promises."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial

from specloom.boundaries.atlas import Atlas
from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.conventions import mentions_product
from specloom.boundaries.facts import Architecture, LayoutEntry
from specloom.code.resolvers.layout import starting_with
from specloom.text import paths


def absent_entries(architecture: Architecture, code: CodeMap) -> Iterator[LayoutEntry]:
    """The entries of the tree that the code lacks. What lies in a missing folder is not listed again."""
    missing: set[tuple[str, str]] = set()
    if not (atlas := code.atlas):
        return
    for entry in architecture.layout:
        folders = [place for place in code.places.get(entry.component, ()) if place in atlas.layout.folders]
        if folders and not any(_exists(atlas, f"{folder}/{entry.path}") for folder in folders):
            missing.add((entry.component, entry.path))
            if (entry.component, entry.path.rpartition("/")[0]) not in missing:
                yield entry


def _exists(atlas: Atlas, path: str) -> bool:
    if path in atlas.layout.folders:
        return True
    if "*" not in path and "." in paths.name(path):
        return path in atlas.layout.files
    return atlas.remembered(("file like", path), partial(_has_file_like, atlas, path))


def _has_file_like(atlas: Atlas, path: str) -> bool:
    pattern = path.replace("[", "[[]") + "*"
    near = starting_with(re.split(r"[*?]", path)[0], atlas.layout.in_order)
    return any(fnmatchcase(file, pattern) for file in near)


def is_tested(subject: str, architecture: Architecture, code: CodeMap) -> bool | None:
    """Whether a test, mock or fixture mentions it or its adapter, by path or text. None while that is not known."""
    adapters = {each.name: each.adapters for each in architecture.integrations}
    names = tuple(name.rpartition("/")[2] for name in (subject, *adapters.get(subject, ())))
    words = [word for word in re.findall(r"[a-z0-9]+", names[0].lower()) if mentions_product(word, names[0])]

    def mentions(path: str, text: str) -> bool:
        by_path, lower = any(mentions_product(path[len(code.root) :], name) for name in names), text.lower()
        return by_path or any(word.removesuffix("ql") in lower for word in words)

    return code.has_text(("mentions", names), code.atlas.test_files, mentions) if code.atlas else False
