"""A small editor on pytest-lsp's client. It counts columns by itself, so that the server's arithmetic is checked."""

import asyncio
import re
import sys
from collections import defaultdict
from urllib.parse import unquote

from lsprotocol import converters, types
from pytest_lsp import LanguageClient

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINES = re.compile(r"[^\r\n]*(?:\r\n|\r|\n|$)")
CONVERTER = converters.get_converter()
PATIENCE = 30


class Editor:
    def __init__(self, project):
        self.project = project
        self.client = LanguageClient()
        self.texts, self.versions, self.uris = {}, defaultdict(int), {}
        self.published, self.statuses, self.progress, self.messages, self.refreshes = [], [], [], [], []
        for method, handler in {
            types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: lambda params: self.published.append(params),
            "specloom/status": lambda params: self.statuses.append(params),
            types.PROGRESS: lambda params: self.progress.append(params),
            types.WINDOW_SHOW_MESSAGE: lambda params: self.messages.append(params.message),
            types.WINDOW_WORK_DONE_PROGRESS_CREATE: lambda params: None,
            types.WORKSPACE_CODE_LENS_REFRESH: lambda params: self.refreshes.append("lenses"),
            types.WORKSPACE_INLAY_HINT_REFRESH: lambda params: self.refreshes.append("hints"),
            types.WORKSPACE_APPLY_EDIT: lambda params: self.apply(params.edit),
        }.items():
            self.client.feature(method)(handler)

    async def start(self, capabilities, settings=None, roots=(".",)):
        await self.client.start_io(sys.executable, "-m", "specloom", "serve", "--stdio")
        folders = [types.WorkspaceFolder(root if ":" in root else self.uri(root), "root") for root in roots]
        params = types.InitializeParams(
            CONVERTER.structure(capabilities, types.ClientCapabilities),
            workspace_folders=folders,
            initialization_options=settings,
        )
        self.offers = (await self.client.initialize_session(params)).capabilities
        self.codec, self.unit = _CODECS[getattr(self.offers.position_encoding, "value", self.offers.position_encoding)]
        return self

    async def stop(self):
        await asyncio.wait_for(self.client.shutdown_session(), PATIENCE)
        await self.client.stop()

    # Documents

    def uri(self, name):
        return self.uris.get(name) or (self.project.root / name).resolve().as_uri()

    def name(self, uri):
        known = {spelling: name for name, spelling in self.uris.items()}
        return known.get(uri) or unquote(uri).removeprefix(unquote(self.uri(".")) + "/")

    def document(self, name):
        return types.TextDocumentIdentifier(self.uri(name))

    def text(self, name):
        return self.texts[name] if name in self.texts else self.project.read(name).removeprefix("\ufeff")

    def open(self, name, text=None, uri=None):
        self.texts[name] = self.text(name) if text is None else text
        self.uris[name] = uri or self.uri(name)
        item = types.TextDocumentItem(self.uri(name), "markdown", self.versions[name], self.texts[name])
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))

    def close(self, name):
        del self.texts[name]
        self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document(name)))

    def send_change(self, name, change):
        self.versions[name] += 1
        document = types.VersionedTextDocumentIdentifier(version=self.versions[name], uri=self.uri(name))
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))

    def replace(self, name, old, new):
        self.send_change(name, types.TextDocumentContentChangePartial(self.range(name, old), new))
        self.texts[name] = self.texts[name].replace(old, new, 1)

    def set_text(self, name, text):
        self.send_change(name, types.TextDocumentContentChangeWholeDocument(text))
        self.texts[name] = text

    def apply(self, edit):
        """Edits buffers, opening them as needed."""
        changes = list((edit.changes or {}).items())
        for change in edit.document_changes or ():
            if isinstance(change, types.CreateFile):
                assert not change.options.overwrite
                self.open(self.name(change.uri), "")
            else:
                assert change.text_document.version in (None, self.versions[self.name(change.text_document.uri)])
                changes.append((change.text_document.uri, change.edits))
        for uri, edits in changes:
            name = self.name(uri)
            if name not in self.texts:
                self.open(name)
            text = self.text(name)
            for each in reversed(edits):
                start, end = self.offset(name, each.range.start), self.offset(name, each.range.end)
                text = text[:start] + each.new_text + text[end:]
            self.set_text(name, text)
        return types.ApplyWorkspaceEditResult(applied=True)

    # Positions

    def position(self, name, offset):
        *above, line = re.split(r"\r\n|\r|\n", self.text(name)[:offset])
        return types.Position(len(above), len(line.encode(self.codec)) // self.unit)

    def offset(self, name, position):
        lines = _LINES.findall(self.text(name))
        before = lines[position.line].encode(self.codec)[: position.character * self.unit].decode(self.codec)
        return len("".join(lines[: position.line])) + len(before)

    def range(self, name, needle):
        start = self.text(name).index(needle)
        return types.Range(self.position(name, start), self.position(name, start + len(needle)))

    def slice(self, name, where):
        return self.text(name)[self.offset(name, where.start) : self.offset(name, where.end)]

    def place(self, location):
        name = self.name(location.uri)
        return name.rpartition("/")[2], location.range.start.line + 1, self.slice(name, location.range)

    # Questions

    async def request(self, method, params):
        return await asyncio.wait_for(self.client.protocol.send_request_async(method, params), PATIENCE)

    async def ask(self, method, name, needle=None, **more):
        """About a file, or the start of some text in it."""
        params_type = types.METHOD_TO_TYPES[f"textDocument/{method}"][2]
        at = {"position": self.range(name, needle).start} if needle else {}
        return await self.request(
            f"textDocument/{method}", params_type(text_document=self.document(name), **at, **more)
        )

    async def command(self, command, name=None, **arguments):
        arguments |= {"uri": self.uri(name)} if name else {}
        params = types.ExecuteCommandParams(f"specloom.{command}", [arguments])
        return await self.request(types.WORKSPACE_EXECUTE_COMMAND, params)

    async def hover(self, name, needle):
        answer = await self.ask("hover", name, needle)
        return answer and answer.contents.value

    async def actions(self, name, needle, only=None):
        context = types.CodeActionContext([], only=only)
        return await self.ask("codeAction", name, range=self.range(name, needle), context=context)

    async def act(self, name, needle, title, only=None):
        offered = await self.actions(name, needle, only)
        action = next((each for each in offered if title in each.title), None)
        assert action, [each.title for each in offered]
        self.apply(action.edit or (await self.request(types.CODE_ACTION_RESOLVE, action)).edit)

    async def settle(self):
        """Checking the whole workspace is answered only after all diagnostics are sent."""
        await self.command("check")

    def shown(self, name, code=None):
        latest = next((each.diagnostics for each in reversed(self.published) if each.uri == self.uri(name)), [])
        return [each for each in latest if code in (None, each.code)]

    async def flagged(self, name, code):
        """The text under each diagnostic of a rule, once the server is idle."""
        await self.settle()
        return [self.slice(name, each.range) for each in self.shown(name, code)]

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.02)
