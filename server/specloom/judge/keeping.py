"""Which review of a bundle counts: the user's own, or the one that is saved in the project."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from specloom.judge.changes import changes_since
from specloom.judge.dossier import Dossier
from specloom.judge.folder import Own, has_saved, read_own, saved_path, write_own
from specloom.judge.record import Record, parse_record
from specloom.model import Project
from specloom.model.saved import home_of
from specloom.text import Source, UnreadableError, paths
from specloom.text.cache import digest

_digest = lru_cache(maxsize=16)(digest)


def saved_record(bundle: str, project: Project) -> Record | UnreadableError | None:
    if not has_saved(bundle, project):
        return None
    return project.derived(saved_path(bundle, project), _parsed) or UnreadableError(
        "is not UTF-8 text of at most 1 MB in the workspace"
    )


def unusable_saved(bundle: str, project: Project) -> str:
    """Why the saved review cannot be used, if there is one that cannot."""
    if not isinstance(error := saved_record(bundle, project), UnreadableError):
        return ""
    return f"the saved review {paths.relative(saved_path(bundle, project), home_of(bundle, project))} {error.cause}"


def _parsed(source: Source) -> Record | UnreadableError:
    return parse_record(source.text)


def record_of(bundle: str, project: Project, own: Own | None, dossier: Dossier, rules: Collection[str]) -> Record:
    """Of two, the one that fits the text better, and then the later. Dismissals and answers on code come from both."""
    saved = saved_record(bundle, project)
    mine = parse_record(own.record) if own else None
    if not own or not isinstance(mine, Record):
        return saved if isinstance(saved, Record) else Record()
    if not isinstance(saved, Record) or saved.text == own.record:
        return mine
    if own.over == _digest(saved.text):
        later_first = (mine, saved)
    else:  # Someone may have restored a finding.
        later_first = (saved, replace(mine, dismissed=mine.dismissed - saved.finding_ids))
    best, other = sorted(later_first, key=lambda each: misfit(each, dossier, rules))
    return replace(best, answers={**other.answers, **best.answers}, dismissed=best.dismissed | other.dismissed)


def misfit(record: Record, dossier: Dossier, rules: Collection[str]) -> tuple[int, int]:
    unread = set(rules).difference(*(each.rules for each in record.read))
    return len(unread), max((changes_since(each.layout, dossier).count for each in record.read), default=0)


def keep(bundle: str, record: Record, chosen: str | None, saved: Record | UnreadableError | None) -> None:
    """Writes the user's own review, as later than `saved`. Raises OSError."""
    if chosen is None:
        chosen = own.chosen if (own := read_own(bundle)) else ""
    write_own(bundle, Own(record.text, chosen, _digest(saved.text) if isinstance(saved, Record) else ""))
