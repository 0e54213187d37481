"""Our Python import graph against grimp's. `pytest -s` prints the figures."""

import importlib.util
from pathlib import Path

import grimp
import pytest

from specloom.code.read import read_source
from tests.code.trees import resolvers_of


def our_edges(folder):
    def module(path):
        return ".".join(Path(path).relative_to(folder.parent).with_suffix("").parts).removesuffix(".__init__")

    texts = {path.as_posix(): path.read_text(encoding="utf-8") for path in folder.rglob("*.py")}
    resolvers = resolvers_of(folder.parent.as_posix(), texts)
    return {
        (module(path), module(dependency.target))
        for path, text in texts.items()
        for dependency in resolvers.dependencies(path, read_source(path, text))
        if dependency.origin == "project"
    }


@pytest.mark.parametrize("package", ["rich", "_pytest", "markdown_it", "pygments"])
def test_graph_agrees_with_grimp(package):
    graph = grimp.build_graph(package, cache_dir=None)
    theirs = {(a, b) for a in graph.modules for b in graph.find_modules_directly_imported_by(a) if a != b}
    ours = our_edges(Path(importlib.util.find_spec(package).origin).parent)
    print(f"\n{package}: {len(ours & theirs)} of {len(ours | theirs)} edges agree")
    assert len(theirs) > 100
    assert len(ours & theirs) >= 0.99 * len(ours | theirs), sorted(ours ^ theirs)
