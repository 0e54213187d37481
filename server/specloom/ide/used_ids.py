"""The numbers that a new definition must not take, as old text would then mean it."""

import re
from collections.abc import Iterator
from itertools import count

from specloom.model import DEFINED_IN, Analysis, Bundle, Project
from specloom.read.ids import NUMBER, Spelling, parse_number, with_last_number
from specloom.text import Span, regex
from specloom.workspace.workspace import Workspace

_MOST_CITING_BUNDLES = 8
_MOST_NOTES = 30
_CITED_AS = {"User Story": "US", "Requirement": "", "Task": "", "": "Task"}
# With no letters before it, a number is known for an ID only by the box or the strike that it follows.
_BARE = regex(rf"(?:\[.\]\*? |~~)[*~]*({NUMBER})")


def first_unused(workspace: Workspace, analysis: Analysis, cursor: Span, name: str) -> str:
    """The first name from this one on that is not struck out, commented out or cited."""
    start = Spelling.of(name)
    assert start
    lead = start.lead.rstrip("-_ #")
    written = re.compile(rf"(?<![A-Za-z0-9-]){re.escape(lead)}[-_ #]{{0,2}}({NUMBER})") if lead else _BARE
    bundle, project = analysis.bundle, workspace.view(analysis.bundle.path)
    files = _files(bundle, project) if lead else {cursor.path}
    # A template's comment shows how a series starts, so its first number is not used up by that.
    lines = _lines(bundle, project, files, cursor, with_comments=start.number[-1] > 1)
    numbers = written.findall("\n".join(line for line in lines if lead in line))
    numbers += _dangling(workspace, analysis, cursor, lead)
    used = {parse_number(each)[: len(start.parts)] for each in numbers}
    return with_last_number(name, next(n for n in count(start.number[-1]) if (*start.number[:-1], n) not in used))


def _files(bundle: Bundle, project: Project) -> set[str]:
    """Checklists and notes are no documents of the bundle, but they cite it."""
    has_folder = project.is_dir(bundle.path) and bundle.path != project.root
    notes = [path for path in project.files_under(bundle.path) if path.endswith(".md")] if has_folder else []
    return {*(each.path for each in bundle.documents), *notes[:_MOST_NOTES]}


def _lines(bundle: Bundle, project: Project, files: set[str], cursor: Span, *, with_comments: bool) -> Iterator[str]:
    for path in files:
        if outline := bundle.outline(path):
            lines = outline.source.lines if with_comments else outline.visible
            yield from (line for number, line in enumerate(lines) if (path, number) != cursor[:2])
        else:
            yield project.text(path) or ""


def _dangling(workspace: Workspace, analysis: Analysis, cursor: Span, lead: str) -> Iterator[str]:
    """Citations that a search for the name misses: other features', the `005` of `FR-004/005`, `US4` and `4.1`."""
    bundle = analysis.bundle
    others = map(workspace.analysis, workspace.locations_using(cursor.path)[1:][:_MOST_CITING_BUNDLES])
    citations = [each for each in bundle.citations if not each.elsewhere and each.span[:2] != cursor[:2]]
    citations += [each for other in others for each in other.bundle.citations if each.elsewhere == bundle.path]
    role = next(each.role for each in bundle.documents if each.path == cursor.path)
    leads = (lead, _CITED_AS.get(lead, lead))
    for each in citations:
        cited = None if each.target or DEFINED_IN.get(each.kind, role) is not role else Spelling.of(each.id)
        if cited and cited.lead.rstrip("-_ #") in leads:
            yield ".".join(cited.parts)
