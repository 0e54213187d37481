import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import partial
from urllib.parse import quote

from specloom.markdown.links import anchors, slug
from specloom.model import Bundle, FileLink, Fix, Pass, Report, Severity, Stage
from specloom.model.documents import Absence
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import rule
from specloom.text import Edit, Message, paths

_DOCUMENTS = (".md", ".mdx", ".rst", ".adoc", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg")
_SAME_HEADING = 0.8


@rule("broken-link", Pass.INCONSISTENCY, Severity.HIGH)
def broken_link(bundle: Bundle) -> Iterator[Report]:
    """A relative link leads to a file or a heading that is not there.

    ## Why it matters
    The reader cannot reach what the spec relies on. Links to one missing file or folder are one finding. Placeholders,
    links that leave the workspace, and links to files that git ignores or that an open task is to write are left alone.

    It is LOW for links that are written from the project's root, for a draft's link to its next document, and for a
    finished feature's links to a heading or to what was later moved or deleted. Other links to a file that git once
    held are MEDIUM, except those to the bundle's own documents. So is a web address with no `https://`. A feature that
    was left behind gets none of the LOW ones.

    ## Fix
    Point it at the file of that name or the nearest heading, or create what is missing. Correcting only the letter
    case of a file name is a safe fix.
    """
    alike: dict[Hashable, list[FileLink]] = defaultdict(list)
    for link in bundle.file_links:
        if (link.exists and link.line is not None) or link.absence is Absence.PLANNED:
            continue
        source = bundle.outline(link.span.path)
        written = source.source.slice(link.span) if source else link.path
        cause = _cause(link)
        alike[cause].append(link)
        if link.exists:
            message = Message(
                "{path} has no heading {heading}", path=paths.name(link.path), heading=f"#{link.fragment}"
            )
            advice, fixes = "Link to a heading that exists, or add it", partial(_heading_fixes, link, written)
        elif link.absence is Absence.NO_SCHEME:
            message = Message("{path} has no https://, so it is read as a file", path=written)
            advice, fixes = "Put https:// before it", partial(_scheme_fixes, link, written)
        else:
            message = Message("{path} does not exist", path=written.partition("#")[0])
            meant = link.namesakes and _relative(link, link.namesakes[0])
            advice = f"Change it to {meant}" if meant else "Correct the path, or create the file"
            fixes = partial(_file_fixes, link, alike[cause])
        severity = _severity(link, bundle.stage_at(link.span.path))
        is_slip = link.namesakes and link.absence is not Absence.REMOVED
        lapses = severity is Severity.LOW
        yield Report(
            link.span, message, advice, fixes, severity=severity, cause=cause, fades=not is_slip, lapses=lapses
        )


def _cause(link: FileLink) -> Hashable:
    """A missing heading, a missing file or folder, or files that all stand in one other folder."""
    if link.exists:
        return "broken-link", link.path, link.fragment
    if len(link.namesakes) == 1 and link.gap == link.path and link.namesakes[0].lower() != link.path.lower():
        return "broken-link", paths.parent(link.path), paths.parent(link.namesakes[0])
    return "broken-link", link.gap


def _severity(link: FileLink, stage: Stage) -> Severity | None:
    is_done, is_document = stage is Stage.DONE, link.path.lower().endswith(_DOCUMENTS)
    match link.absence:
        case Absence.FROM_ROOT | Absence.NEXT_DOCUMENT:
            return Severity.LOW
        case Absence.NO_SCHEME:
            return Severity.MEDIUM
        case Absence.REMOVED:
            return Severity.LOW if is_done and not (is_document and link.namesakes) else Severity.MEDIUM
        case Absence.UNKNOWN if is_done and not is_document:
            return Severity.LOW
    return Severity.LOW if is_done and link.exists else None


def _relative(link: FileLink, path: str) -> str:
    return paths.relative(path, paths.parent(link.span.path))


def _pointed_at(link: FileLink, path: str) -> Edit:
    target = "".join(quote(char) if char in " ()%#?" else char for char in _relative(link, path))
    return Edit(link.span, target + (f"#{link.fragment}" if link.fragment else ""))


def _scheme_fixes(link: FileLink, written: str) -> Iterator[Fix]:
    yield Fix.of("Add https://", Edit(link.span, f"https://{written}"))


def _file_fixes(link: FileLink, alike: Sequence[FileLink]) -> Iterator[Fix]:
    certain = [each for each in alike if len(each.namesakes) == 1]
    if link in certain and any(each.path != link.path for each in certain):
        yield Fix.of(f"Correct {len(certain)} links", *(_pointed_at(each, each.namesakes[0]) for each in certain))
    for path in link.namesakes:
        edits = (_pointed_at(each, path) for each in alike if each.path == link.path)
        differs_in_case = path.lower() == link.path.lower()
        yield Fix.of(f"Change to {_relative(link, path)}", *edits, safe=differs_in_case and len(link.namesakes) == 1)
    if link.absence is Absence.FROM_ROOT:
        return
    if link.path.lower().endswith(".md") and link.path.lower() not in map(str.lower, link.namesakes):
        title = link.fragment or paths.name(link.path)[:-3]
        start = link.span.point(link.path)
        yield Fix(
            f"Create {paths.name(link.path)}",
            (Edit(start, f"# {_title(title)}\n\nTODO write this\n"),),
            creates=(link.path,),
        )


def _heading_fixes(link: FileLink, written: str) -> Iterator[Fix]:
    if not link.outline:
        return
    if near := _heading_meant(link.fragment.lower(), list(link.outline.derive(anchors))):
        yield Fix.of(f"Change to #{near}", Edit(link.span, f"{written.partition('#')[0]}#{near}"))
    if title := slug(link.fragment) and _title(link.fragment):
        edit = link.outline.source.append(f"## {title}\n\nTODO write this section")
        yield Fix.of(f'Add the heading "{title}" to {paths.name(link.path)}', edit)


def _heading_meant(fragment: str, known: Sequence[str]) -> str | None:
    """The one heading that has more words around these, or a near spelling with the same numbers."""
    longer = [each for each in known if f"-{fragment}-" in f"-{each}-"]
    numbers = re.findall(r"\d+", fragment)
    alike = (each for each in known if re.findall(r"\d+", each) == numbers)
    return longer[0] if len(longer) == 1 else nearest_name(fragment, alike, _SAME_HEADING)


def _title(anchor: str) -> str:
    return " ".join(anchor.replace("-", " ").split()).capitalize()
