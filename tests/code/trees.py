"""Resolves imports among files in memory, so that reading code is tested without a workspace."""

from textwrap import dedent

from specloom.code.dependencies import Resolvers
from specloom.code.read import read_source
from specloom.code.resolvers.layout import Layout

ROOT = "/project"


def resolvers_of(root, texts):
    return Resolvers(Layout(root, list(texts), texts.get, lambda path: read_source(path, texts[path]).declares))


def targets(files, path):
    """Where a file's imports lead: project paths as they are, anything else after its origin."""
    texts, path = {f"{ROOT}/{name}": dedent(text) for name, text in files.items()}, f"{ROOT}/{path}"
    found = resolvers_of(ROOT, texts).dependencies(path, read_source(path, texts[path]))
    return [d.target.removeprefix(ROOT + "/") if d.origin == "project" else f"{d.origin}:{d.target}" for d in found]
