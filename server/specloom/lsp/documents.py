"""The open buffers, and the translation of places and edits between the engine and the editor."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from lsprotocol import types

from specloom.lsp.buffer import Buffer
from specloom.lsp.client import Abilities
from specloom.text import Edit, Source, Span, UnreadableError
from specloom.text.uris import path_of, uri_of
from specloom.workspace.workspace import Workspace


class Documents:
    def __init__(self, workspace: Workspace, abilities: Abilities) -> None:
        self.open: dict[str, Buffer] = {}
        self._opened_as: dict[str, str] = {}
        self._workspace = workspace
        self._abilities = abilities

    def add(self, buffer: Buffer) -> None:
        self._opened_as[buffer.uri] = path = buffer.source.path
        self.open[path] = buffer

    def remove(self, uri: str) -> str | None:
        """The path, if it was open."""
        path = self.path(uri)
        self._opened_as.pop(uri, None)
        return path if path and self.open.pop(path, None) else None

    def path(self, uri: str) -> str | None:
        """An open file keeps its path, even when the disk that gave its letter case no longer has it."""
        return self._opened_as.get(uri) or path_of(uri)

    def uri(self, path: str) -> str:
        return self.open[path].uri if path in self.open else uri_of(path)

    def span(self, uri: str, start: types.Position, end: types.Position | None = None) -> Span | None:
        """None where the URI names no readable file."""
        if not (path := self.path(uri)):
            return None
        buffer = self.open.get(path)
        if not buffer and (source := self._workspace.read(path)):
            buffer = Buffer(uri, path, source.text, 0, self._abilities.encoding)
        return Span(path, *buffer.place(start), *buffer.place(end or start)) if buffer else None

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.path, *span.start), self.position(span.path, *span.end))

    def position(self, path: str, line: int, column: int) -> types.Position:
        if buffer := self.open.get(self._holder(path)):
            source: Source | None = buffer.as_sent
            column += line == 0 and buffer.has_bom
        else:
            source = self._on_disk(path) if column else None
        if source and line < len(source.lines):
            column = self._abilities.encoding.units(source.lines[line], column)
        return types.Position(line, column)

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri(span.path), self.range(span))

    def workspace_edit(self, edits: Iterable[Edit], creates: Sequence[str] = ()) -> types.WorkspaceEdit:
        by_path: dict[str, list[types.TextEdit]] = defaultdict(list)
        given = sorted(edits, key=lambda edit: edit.span)
        for span, text in given:
            holder = self._holder(span.path)
            if holder != span.path and Edit(span._replace(path=holder), text) in given:
                continue  # The link and its target get the same edit.
            source = self._workspace.read(span.path) if "\n" in text else None
            by_path[holder].append(types.TextEdit(self.range(span), source.native(text) if source else text))
        if not creates and not self._abilities.versioned_edits:
            return types.WorkspaceEdit(changes={self.uri(path): each for path, each in by_path.items()})
        keep = types.CreateFileOptions(overwrite=False, ignore_if_exists=True)
        created = [types.CreateFile(self.uri(path), options=keep) for path in creates]
        edited = [types.TextDocumentEdit(self.versioned(path), each) for path, each in by_path.items()]
        return types.WorkspaceEdit(document_changes=[*created, *edited])

    def versioned(self, path: str) -> types.OptionalVersionedTextDocumentIdentifier:
        path = self._holder(path)
        version = self.open[path].version if path in self.open else None
        return types.OptionalVersionedTextDocumentIdentifier(uri=self.uri(path), version=version)

    def _holder(self, path: str) -> str:
        """An edit must go to the buffer that it was worked out on."""
        return self._workspace.disk.store.holder(path)

    def _on_disk(self, path: str) -> Source | None:
        """For a path from the model, which a reader was already allowed to open."""
        try:
            return self._workspace.disk.store.source(path)
        except UnreadableError:
            return None
