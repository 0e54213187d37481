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

QUESTION = "needs-clarification"
# A stop is when the agent asks the user, and these are what waits for the answer.
_NEVER_BLOCK = (QUESTION, "unfilled-template")


def begin(event: Event, session: Session, *, is_users: bool) -> None:
    """Notes the user's unfinished work, so that none of it is laid to the agent. A prompt may also be our own block."""
    # No stop has looked at these, as the user broke in.
    unsettled = {each.path: each for each in session.all_versions() if each.first != each.last}
    turn = Turn(was_blocked=session.turn.was_blocked and not is_users)
    session.forget_files()
    session.note(turn)
    for files, touched in _by_project(event, list(unsettled), every=True):
        for path in dict.fromkeys([*files.uncommitted(), *files.unknown_to_git(), *touched]):
            text, known = files.text(path), unsettled.get(path)
            session.note(Versions(path, known.first if known and known.last == text else text, text, files.head))
    session.note(turn._replace(has_begun=True))


def after_edit(event: Event, session: Session) -> list[Finding]:
    findings = []
    for files, edited in _by_project(event, event.files):
        earlier = {}
        for path in (each for each in edited if files.bundle(each)):
            known, now = session.versions(path), files.text(path)
            if known and now is not None and known.last == now:  # A second copy of the hook, or nothing changed.
                continue
            known = None if known and _was_replaced_by_git(files, known) else known
            earlier[path] = before = _before(event, files, path, known)
            with suppress(OSError):  # The reply matters more than the memory.
                session.note(Versions(path, known.first if known else before, now, files.head))
        locations = sorted(set(filter(None, map(files.bundle, earlier))))
        findings += _introduced(files, earlier, locations, lambda _: True)
    return findings


def at_stop(event: Event, session: Session) -> list[Finding]:
    """The turn's new errors, if they should hold the agent back. None of them does so twice."""
    turn = session.turn
    if turn.was_blocked:
        session.note(turn._replace(was_blocked=False))
    if not (event.may_block if event.may_block is not None else not turn.was_blocked):
        return []
    known = {each.path: each for each in session.all_versions()}
    errors: list[Finding] = []
    seen: list[Versions] = []
    for files, noted in _by_project(event, list(known), every=True):
        if changed := _changed(files, [known[path] for path in noted], has_begun=turn.has_begun):
            errors += _introduced(files, changed, files.bundles_around(changed), _holds_back)
            seen += [Versions(path, text := files.text(path), text, files.head) for path in changed]
    try:
        for each in seen:
            session.note(each)
        session.note(Turn(turn.has_begun, was_blocked=bool(errors)))
    except OSError:
        if event.may_block is None:  # With no memory, and no word from the agent, it might block for ever.
            raise
    return errors


def _changed(files: SpecFiles, noted: Sequence[Versions], *, has_begun: bool) -> dict[str, str | None]:
    """Each file that the turn has changed, by an edit or a shell command, with the text that it had."""
    first = {each.path: each.first for each in noted}
    others = [*files.uncommitted(), *(files.unknown_to_git() if has_begun else ())]
    first |= {path: files.committed(path) for path in others if path not in first}
    edited = {each.path for each in noted if each.last == files.text(each.path)}
    changed = {path: text for path, text in first.items() if text != files.text(path)}
    # A file that was only moved has a text that git knows too, and its old findings need it to be paired.
    left = set(filter(None, changed.values()))
    return {
        path: text
        for path, text in changed.items()
        if path in edited or files.text(path) in left or not files.is_from_git(path)
    }


def _was_replaced_by_git(files: SpecFiles, known: Versions) -> bool:
    """HEAD has moved to a text of the file that is neither the agent's nor the one that it started from."""
    if known.head == files.head or not known.head:
        return False
    return files.committed(known.path) not in (known.last, files.committed(known.path, known.head))


def _holds_back(finding: Finding) -> bool:
    return finding.is_error and finding.rule not in _NEVER_BLOCK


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
