"""What an agent has brought into the specs, by one edit and by a whole turn."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress

from specloom import service
from specloom.agents.payloads import Event
from specloom.agents.session import Session, Turn, Versions
from specloom.agents.spec_files import SpecFiles, sources
from specloom.git.repository import repository_at
from specloom.model import Finding, Location
from specloom.text import Source, paths
from specloom.workspace.edit_findings import introduced
from specloom.workspace.roots import boundary_of

# Only the user can answer it, and a stop is when the agent asks.
_FOR_THE_USER = "needs-clarification"


def begin(event: Event, session: Session) -> None:
    """Notes what the user has left uncommitted, so that none of it is laid to the agent."""
    session.forget_files()
    session.note(session.turn._replace(has_begun=False))
    for files in map(SpecFiles, _tops(event)):
        for path in files.uncommitted():
            session.note(Versions(path, text := files.text(path), text))
    session.note(session.turn._replace(has_begun=True))


def after_edit(event: Event, session: Session) -> list[Finding]:
    findings = []
    for files, edited in _by_project(event, event.files):
        earlier = {}
        for path in (each for each in edited if files.bundle(each)):
            known, now = session.versions(path), files.text(path)
            if known and now is not None and known.last == now:  # A second copy of the hook, or nothing changed.
                continue
            earlier[path] = before = _before(event, files, path, known)
            with suppress(OSError):  # The reply matters more than the memory.
                session.note(Versions(path, known.first if known else before, now))
        locations = sorted(set(filter(None, map(files.bundle, earlier))))
        findings += _introduced(files, earlier, locations, lambda _: True)
    return findings


def at_stop(event: Event, session: Session) -> list[Finding]:
    """The turn's new errors, in any bundle, if they should hold the agent back. None of them does so twice."""
    turn = session.turn
    if turn.was_blocked:
        session.note(turn._replace(was_blocked=False))
    if not (event.may_block if event.may_block is not None else not turn.was_blocked):
        return []
    known = {each.path: each.first for each in session.all_versions()}
    errors: list[Finding] = []
    seen: list[Versions] = []
    for files, noted in _by_project(event, list(known), every=True):
        # These were changed by other means than an edit, such as a shell command.
        others = [each for each in files.uncommitted() if each not in known] * (files.has_history or turn.has_begun)
        first = {path: known[path] for path in noted} | {path: files.committed(path) for path in others}
        if changed := {path: text for path, text in first.items() if text != files.text(path)}:
            files.workspace.discover()
            errors += _introduced(files, changed, files.workspace.locations(), _holds_back)
            seen += [Versions(path, text := files.text(path), text) for path in changed]
    try:
        for each in seen:
            session.note(each)
        session.note(Turn(turn.has_begun, was_blocked=bool(errors)))
    except OSError:
        if event.may_block is None:  # With no memory, and no word from the agent, it might block for ever.
            raise
    return errors


def _holds_back(finding: Finding) -> bool:
    return finding.is_error and finding.rule != _FOR_THE_USER


def _tops(event: Event) -> list[str]:
    return list(dict.fromkeys(map(boundary_of, event.folders)))


def _by_project(event: Event, files: Sequence[str], *, every: bool = False) -> Iterator[tuple[SpecFiles, list[str]]]:
    """A worktree or a repository inside the agent's folder is a project too. A file outside them all is left out."""
    tops = _tops(event)
    found: dict[str, list[str]] = {top: [] for top in tops if every}
    for path in files:
        if top := next((each for each in tops if paths.really_within(path, each)), None):
            top = top if paths.is_within(path, top) else boundary_of(paths.parent(path))  # It came by a link.
            repository = repository_at(top, path)
            found.setdefault(repository.top if repository else top, []).append(path)
    return ((SpecFiles(top), inside) for top, inside in found.items())


def _before(event: Event, files: SpecFiles, path: str, known: Versions | None) -> str | None:
    """The agent's own account is the surest, as someone else may have saved the file since a hook saw it."""
    if event.is_created:
        return None
    if event.original is not None:
        return event.original
    if (now := files.text(path)) and (undone := _undone(Source(path, now), event.replaced)) is not None:
        return undone
    return known.last if known else files.committed(path)


def _undone(source: Source, replaced: Sequence[tuple[str, str]]) -> str | None:
    """None unless each new text stands in just one place."""
    text = source.text
    for old, new in reversed(replaced):
        if not new or text.count(source.native(new)) != 1:
            return None
        text = text.replace(source.native(new), source.native(old))
    return text if replaced else None


def _introduced(
    files: SpecFiles,
    earlier: Mapping[str, str | None],
    locations: Sequence[Location],
    matters: Callable[[Finding], bool],
) -> list[Finding]:
    files.workspace.disk.configs.require_good(files.top)
    results = introduced(files.workspace, sources(earlier), locations, matters)
    service.require_complete(files.workspace, results, "tell what is new")
    return [finding for each in service.without_repeats(results, files.top) for finding in each.findings]
