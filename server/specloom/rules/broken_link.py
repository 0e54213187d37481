from collections.abc import Iterator
from functools import partial
from urllib.parse import quote

from specloom.markdown.links import anchors, slug
from specloom.model import Bundle, FileLink, Fix, Pass, Report, Severity
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import rule
from specloom.text import Edit, Message, paths

_CANDIDATES = 3


@rule("broken-link", Pass.INCONSISTENCY, Severity.HIGH)
def broken_link(bundle: Bundle) -> Iterator[Report]:
    """A relative link leads to a file or a heading that is not there.

    ## Why it matters
    The reader cannot reach what the spec relies on. Links that leave the workspace, or lead to files that git ignores,
    are not followed.

    ## Fix
    Point it at the file of that name or the nearest heading, or create what is missing. Correcting only the letter
    case of a file name is a safe fix.
    """
    for link in bundle.file_links:
        if link.exists and link.line is not None:
            continue
        source = bundle.outline(link.span.path)
        written = source.source.slice(link.span) if source else link.path
        if link.exists:
            message = Message(
                "{path} has no heading {heading}", path=paths.name(link.path), heading=f"#{link.fragment}"
            )
            yield Report(
                link.span, message, "Link to a heading that exists, or add it", partial(_heading_fixes, link, written)
            )
        else:
            moved = _nearest_files(link)
            advice = f"Change it to {moved[0]}" if moved else "Correct the path, or create the file"
            yield Report(
                link.span,
                Message("{path} does not exist", path=written.partition("#")[0]),
                advice,
                partial(_file_fixes, link, moved),
            )


def _nearest_files(link: FileLink) -> list[str]:
    """Those that share the longest tail with the link, then the closest."""
    wanted = link.path.split("/")[::-1]

    def rank(path: str) -> tuple[int, int]:
        shared = next((n for n, (a, b) in enumerate(zip(path.split("/")[::-1], wanted, strict=False)) if a != b), 0)
        return -shared, paths.relative(path, paths.parent(link.span.path)).count("/")

    others = sorted((path for path in link.namesakes[:200] if path != link.span.path), key=rank)
    return [paths.relative(path, paths.parent(link.span.path)) for path in others[:_CANDIDATES]]


def _file_fixes(link: FileLink, moved: list[str]) -> Iterator[Fix]:
    for path in moved:
        target = "".join(quote(char) if char in " ()%#?" else char for char in path) + (
            f"#{link.fragment}" if link.fragment else ""
        )
        differs_in_case = paths.join(paths.parent(link.span.path), path).lower() == link.path.lower()
        yield Fix.of(f"Change to {path}", Edit(link.span, target), safe=differs_in_case and len(moved) == 1)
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
    if near := nearest_name(link.fragment, link.outline.derive(anchors)):
        yield Fix.of(f"Change to #{near}", Edit(link.span, f"{written.partition('#')[0]}#{near}"))
    if title := slug(link.fragment) and _title(link.fragment):
        edit = link.outline.source.append(f"## {title}\n\nTODO write this section")
        yield Fix.of(f'Add the heading "{title}" to {paths.name(link.path)}', edit)


def _title(anchor: str) -> str:
    return " ".join(anchor.replace("-", " ").split()).capitalize()
