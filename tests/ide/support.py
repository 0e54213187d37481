"""Cursors and link graphs for the tests of the features."""

from specloom.ide.earlier import saved_and_committed
from specloom.ide.rename import renamable, rename
from specloom.ide.renumber import renumbering
from specloom.text.span import Span


def cursor(workspace, path, needle, shift=0):
    source = workspace.view(path).source(path)
    offset = source.text.index(needle) + shift
    return source.span_of(offset, offset)


def apply(workspace, edits):
    """As unsaved buffers."""
    for path in {edit.span.path for edit in edits}:
        workspace.set_buffer(workspace.view(path).source(path).edited(e for e in edits if e.span.path == path))
    workspace.settle()


def text(workspace, path):
    return workspace.view(path).text(path)


def rename_at(workspace, path, needle, new_name):
    apply(workspace, rename(workspace, renamable(workspace, cursor(workspace, path, needle)), new_name).edits)


def renumber_at(workspace, path, needle):
    action = renumbering(workspace, cursor(workspace, path, needle), lambda each: saved_and_committed(workspace, each))
    apply(workspace, action.make().edits)


def graph(workspace, locations=None):
    """The cited links of every bundle, by the lines of their ends, which no rename moves."""
    links = [
        link for location in locations or workspace.locations() for link in workspace.analysis(location).bundle.links
    ]
    return {
        (Span.point(*link.source.span[:2]), Span.point(*link.target.span[:2]))
        for link in links
        if link.basis == "cited"
    }
