import re
from collections import defaultdict
from collections.abc import Iterator

from specloom.markdown import Outline
from specloom.model import Bundle, Citation, Item, Kind, Pass, PathMention, Related, Report, Role, Severity
from specloom.read.written_files import writes
from specloom.rules.registry import rule
from specloom.rules.stages import order_matters
from specloom.rules.work import is_open, work_of
from specloom.text import regex

_APART = regex(
    r"(?:different|separate|disjoint|no (?:shared|common|overlapping)) files|no file (?:conflicts|overlap)|不同的?文件",
    re.IGNORECASE,
)
_BUT = regex(r"\b(?:depends|after|but|except|mostly|unless|if|not|same file)\b|;", re.IGNORECASE)


@rule("stories-share-file", Pass.INCONSISTENCY, Severity.MEDIUM, when=order_matters, lapses=True)
def stories_share_file(bundle: Bundle) -> Iterator[Report]:
    """A task list says that some stories touch different files, and two of them write the same one.

    ## Why it matters
    They are handed to different people or agents on that promise, and their changes collide.

    ## Fix
    Say which of them goes first, or split the file.
    """
    document = bundle.document(Role.TASKS) if bundle.conventions.tasks_cite_stories else None
    if not document or not (lines := document.outline.scan(_claims)):
        return
    named: dict[int, list[Citation]] = defaultdict(list)
    for each in bundle.citations:
        if each.kind is Kind.STORY and not each.source and each.span.path == document.path and each.span.line in lines:
            named[each.span.line].append(each)
    writers = _writers(bundle) if named else {}
    for line, citations in named.items():
        for files in writers.values():
            found = {each.target: files[each.target] for each in citations if each.target and each.target in files}
            if len({each.item for each in found.values()}) > 1:
                (one, file), (other, _), *_ = found.items()
                yield Report(
                    document.outline.source.line_span(line),
                    f"{one.label} and {other.label} are said to touch different files, but both write {file.written}",
                    "Say which of them goes first",
                    related=[Related(each.span, f"{story.label} writes it here") for story, each in found.items()],
                    cause="stories-share-file",
                )
                break


def _claims(outline: Outline, lines: range) -> list[int]:
    return [n for n in lines if _APART.search(outline.prose[n]) and not _BUT.search(outline.prose[n])]


def _writers(bundle: Bundle) -> dict[str, dict[Item, PathMention]]:
    """By file, and then by story."""
    writers: dict[str, dict[Item, PathMention]] = defaultdict(dict)
    for work in (each for each in work_of(bundle) if each.files and is_open(each.item)):
        file = work.files[0]
        if writes(work.outline.lines[file.span.line], file.span.column, file.span.end_column):
            for link in (each for each in bundle.links_from(work.item) if each.target.kind is Kind.STORY):
                writers[file.resolved or file.path].setdefault(link.target, file)
    return writers
