"""All that a model reads of a bundle, cut into paragraphs that are known by their words and not by their lines."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import NamedTuple
from zlib import crc32

from specloom.judge.quotes import TICK
from specloom.markdown import Outline
from specloom.model import Bundle, Project, Role
from specloom.model.documents import Constitution
from specloom.text import Source, Span, paths, regex

_CONTRACTS = (".yaml", ".yml", ".json", ".graphql", ".gql", ".proto", ".sql", ".ts", ".md")
_ROLES = list(Role)
# A heading, a list item, a table row, or an outer key of YAML or JSON.
_STARTS = regex(r"\s*(?:[-*+] |\d{1,9}[.)] |\|)|#| {0,4}\S.*[:{]\s*$")
_HEADING = regex(r"(#{1,6}) ")
_PADDING = regex(r"\s+|(?<=--)-+")
_MOST_LINES = 40
_SUBHEADING = 4


class Paragraph(NamedTuple):
    """Users know it as a passage."""

    key: str  # From its file, its heading and its words.
    line: int
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Sheet:
    name: str  # From the bundle, so that no path of the user's machine is sent or saved.
    path: str
    role: Role
    paragraphs: Sequence[Paragraph]

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple([each.key for each in self.paragraphs])

    @cached_property
    def positions(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    @cached_property
    def _lines(self) -> list[int]:
        return [each.line for each in self.paragraphs]

    def at(self, line: int) -> Paragraph:
        return self.paragraphs[bisect_right(self._lines, line, 1) - 1]

    def span(self, paragraph: Paragraph) -> Span:
        return Span(self.path, paragraph.line, 0, paragraph.line + len(paragraph.lines) - 1, len(paragraph.lines[-1]))


Dossier = Mapping[str, Sheet]  # By name, in the order of reading.


def dossier_of(bundle: Bundle, project: Project, *, with_constitution: bool) -> tuple[Dossier, list[str]]:
    """Also the names of the files that belong in it and could not be read."""
    folder = bundle.path if project.is_dir(bundle.path) else paths.parent(bundle.path)
    scope = (*bundle.scope_in, *bundle.scope_out)
    documents = sorted(
        (each for each in bundle.documents if not each.is_about_bundle), key=lambda each: _ROLES.index(each.role)
    )
    outlines = {each.path: (each.outline, each.role) for each in documents if not each.is_blank_template}
    sheets, unread = {}, [paths.relative(each.path, folder) for each in bundle.unreadable]
    if with_constitution and (constitution := bundle.fact(Constitution)):
        outlines.setdefault(constitution.outline.path, (constitution.outline, Role.SIDE))
    for path, (outline, role) in outlines.items():
        stated = tuple([each.span.line for each in scope if each.span.path == path]) if outline.comments else ()
        sheets[path] = outline.derive(_document, folder, role, stated)
    known = {each.path for each in bundle.documents} | {each.path for each in bundle.unreadable}
    for path in _contracts(bundle, project):
        if path not in known:
            if sheet := project.derived(path, _verbatim(folder)):
                sheets[path] = sheet
            else:
                unread.append(paths.relative(path, folder))
    return {each.name: each for each in sheets.values() if each.paragraphs}, unread


def _contracts(bundle: Bundle, project: Project) -> list[str]:
    folder = paths.join(bundle.path, "contracts")
    files = project.files_under(folder) if project.is_dir(folder) else ()
    return [path for path in files if path.lower().endswith(_CONTRACTS) and "/." not in path[len(folder) :]]


def _document(outline: Outline, folder: str, role: Role, stated: tuple[int, ...]) -> Sheet:
    """Comments hold a template's advice and the authors' asides, so they are left out unless they state the scope."""
    shown, source = list(outline.visible), outline.source.lines
    for lines in (outline.front_matter or range(0), *(range(each.line, each.end) for each in outline.fences)):
        shown[lines.start : lines.stop] = source[lines.start : lines.stop]
    for line in stated:
        shown[line] = shown[line] if shown[line].strip() else source[line]
    name = paths.relative(outline.path, folder)
    return Sheet(name, outline.path, role, _paragraphs(name, shown, {each.line for each in outline.headings}))


@cache  # What is derived from a file is kept by the function that made it.
def _verbatim(folder: str) -> Callable[[Source], Sheet]:
    def sheet(source: Source) -> Sheet:
        name = paths.relative(source.path, folder)
        return Sheet(name, source.path, Role.SIDE, _paragraphs(name, source.lines, set()))

    return sheet


def _paragraphs(name: str, lines: Sequence[str], headings: set[int]) -> list[Paragraph]:
    """Text that moves under another heading, such as "Out of scope", means something else, and so has another key."""
    found: list[Paragraph] = []
    starts, section, above = sorted(headings | {0}), "", ""
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        level = len(marks[1]) if start in headings and (marks := _HEADING.match(lines[start])) else 0
        if 0 < level < _SUBHEADING:
            section = above = lines[start] * (level > 1)
        elif level:
            above = section + lines[start]
        found += _section(name + above, start, tuple(lines[start:end]))
    return found if len({each.key for each in found}) == len(found) else list(_told_apart(found))


def _told_apart(paragraphs: Sequence[Paragraph]) -> Iterator[Paragraph]:
    seen: Counter[str] = Counter()
    for each in paragraphs:
        yield each._replace(key=f"{_checksum((each.key, str(seen[each.key]))):08x}") if seen[each.key] else each
        seen[each.key] += 1


@lru_cache(maxsize=512)  # A keystroke cuts only the section that it is in.
def _section(above: str, start: int, lines: tuple[str, ...]) -> list[Paragraph]:
    seed = _checksum((above,))
    return [Paragraph(f"{(_checksum(body) + seed) % 2**32:08x}", start + offset, body) for offset, body in _runs(lines)]


def _runs(lines: Sequence[str]) -> Iterator[tuple[int, tuple[str, ...]]]:
    run: list[str] = []
    for number, line in enumerate([*map(str.rstrip, lines), ""]):
        if run and (not line or len(run) >= _MOST_LINES or _STARTS.match(line) or _HEADING.match(run[0])):
            yield number - len(run), tuple(run)
            run = []
        if line:
            run.append(line)


@lru_cache(maxsize=2048)
def _checksum(lines: tuple[str, ...]) -> int:
    """Ticking a box, rewrapping a paragraph or aligning a table keeps it."""
    return crc32(_PADDING.sub("", TICK.sub("[]", "".join(lines))).encode(errors="replace"))
