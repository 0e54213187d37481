"""Pushes findings to the editor, for the files where they changed."""

from collections.abc import Hashable, Iterator, Sequence

from lsprotocol import types

from specloom.lsp.connection import Connection
from specloom.lsp.documents import Documents
from specloom.lsp.scope import OpenScope
from specloom.model import Basis, Finding, Location, Severity
from specloom.text import Span, one_line, worded
from specloom.workspace.workspace import Workspace

SOURCE = "specloom"


def diagnostic(finding: Finding, documents: Documents) -> types.Diagnostic:
    related = [
        types.DiagnosticRelatedInformation(documents.location(each.span), one_line(each.message))
        for each in finding.related
    ]
    return types.Diagnostic(
        range=documents.range(finding.span),
        message="\n".join(one_line(worded(text, "editor")) for text in (finding.message, finding.suggestion) if text),
        severity=_level(finding),
        code=finding.rule,
        source=SOURCE,
        related_information=related or None,
    )


def _level(finding: Finding) -> types.DiagnosticSeverity:
    if finding.is_doubted:
        return types.DiagnosticSeverity.Hint
    if finding.severity is Severity.LOW and finding.basis is not Basis.MODEL:
        return types.DiagnosticSeverity.Information
    return types.DiagnosticSeverity.Error if finding.is_error else types.DiagnosticSeverity.Warning


class Publisher:
    def __init__(self, connection: Connection, workspace: Workspace, documents: Documents) -> None:
        self._connection = connection
        self._workspace = workspace
        self._documents = documents
        self._shown: dict[str, tuple[str, int]] = {}  # The URI used and a hash of what it got, by path.
        self._owed: set[str] = set()
        self._scope: OpenScope | None = None
        self._rejected: dict[Hashable, tuple[str, Sequence[Finding]]] = {}  # By verdict, with its gate's name.
        self._outdated: set[str] = set()
        self.only_open = False

    def resend(self, path: str) -> None:
        """Some editors drop a file's diagnostics when it closes."""
        self._owed.add(path)
        # Neovim keeps a file and the links to it in one buffer, so the file's own list would wipe out theirs.
        self._owed |= self._workspace.disk.store.links.leading_to([path]) & self._shown.keys()

    def show_rejected(self, verdict: Hashable, gate: str, findings: Sequence[Finding]) -> None:
        self._rejected[verdict] = gate, findings
        self._outdated.update(each.span.path for each in findings)

    def hide_rejected(self, verdict: Hashable) -> None:
        _, findings = self._rejected.pop(verdict, ("", ()))
        self._outdated.update(each.span.path for each in findings)

    def publish(self) -> None:
        owed, self._owed = self._owed, set()
        outdated, self._outdated = self._outdated, set()
        changed = self._workspace.take_changed_paths() | owed | outdated | self._rescope()
        for path in sorted(changed, key=lambda path: (path not in self._documents.open, path)):
            self._publish(path, is_owed=path in owed)

    def send(self, uri: str, diagnostics: list[types.Diagnostic], version: int | None = None) -> None:
        params = types.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics, version=version)
        self._connection.notify(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def _rescope(self) -> set[str]:
        """The files that may have come into the scope or left it."""
        workspace, before = self._workspace, self._scope
        self._scope = scope = OpenScope.of(workspace) if self.only_open else None
        if scope == before:
            return set()
        results = filter(None, map(workspace.results.get, scope.bundles if scope else workspace.results))
        reported = (each.span.path for result in results for each in result.findings)
        rejected = (each.span.path for _, findings in self._rejected.values() for each in findings)
        return {*self._shown, *reported, *rejected, *workspace.disk.configs.problems, *(scope.files if scope else ())}

    def _publish(self, path: str, *, is_owed: bool) -> None:
        bundles = self._scope.bundles if self._scope and path not in self._scope.files else None
        # Two bundles that share a file may report the same thing.
        distinct = {(each.span, each.rule, each.message): each for each in self._workspace.findings_in(path, bundles)}
        diagnostics = [diagnostic(finding, self._documents) for finding in distinct.values()]
        diagnostics += self._only_rejected(path, bundles, {key[:2] for key in distinct})
        uri, before = self._documents.uri(path), self._shown.pop(path, None)
        if diagnostics:
            self._shown[path] = uri, hash(tuple(map(_essence, diagnostics)))
        if before and before[0] != uri:
            self.send(before[0], [])
        if is_owed or before != self._shown.get(path):
            buffer = self._documents.open.get(path)
            self.send(uri, diagnostics, buffer.version if buffer else None)

    def _only_rejected(
        self, path: str, bundles: frozenset[Location] | None, known: set[tuple[Span, str]]
    ) -> Iterator[types.Diagnostic]:
        for gate, findings in self._rejected.values():
            for each in findings:
                is_in_scope = bundles is None or any(bundle.path == each.bundle for bundle in bundles)
                if each.span.path == path and is_in_scope and (each.span, each.rule) not in known:
                    known.add((each.span, each.rule))
                    shown = diagnostic(each, self._documents)
                    shown.message += f"\nThe {gate} gate rejects this"
                    shown.severity = types.DiagnosticSeverity.Error
                    yield shown


def _essence(each: types.Diagnostic) -> tuple[object, ...]:
    related = ((repr(note.location), note.message) for note in each.related_information or ())
    return repr(each.range), each.message, each.code, each.severity, *related
