"""Which design decisions the code should show by now, and what it has of the names in them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from specloom.code.classify import Role, role_in
from specloom.code.languages import language_of
from specloom.code.manifests import is_manifest
from specloom.formats.audit.facts import Audit, Decision, Mode, Name, files_of
from specloom.markdown import BlockKind, Outline
from specloom.model import Bundle, Intent, Item, Kind, Project
from specloom.read import words
from specloom.read.paths import resolve_path, written_paths
from specloom.text import Source, Span, regex

# Lines on the past or on what was not chosen, and sentences that name a thing to keep it out.
_BACKGROUND = regex(rf"\W*(?:\w+ )?(?:{words.ALTERNATIVES}|option\b|context|background|considered)", re.IGNORECASE)
_DENIAL = regex(
    rf"{words.DENIAL}|{words.EXAMPLE}"
    r"|\b(?:avoid\w*|reject\w*|replac\w+|unlike|former\w*|old|legacy|later|future|could|might|like)\b",
    re.IGNORECASE,
)
_UNDECIDED = regex(rf"^[^\w\n]*+status\W++(?:propos|{words.WITHDRAWN})", re.I | re.M)
_SYMBOL = regex(r"`+(?:\w+(?:\.|::))*([A-Za-z_]\w{2,80})(\([^`]*\))?`+")
_CODE_SHAPE = regex(r"[a-z]_[a-z]|[a-z][A-Z][a-z]|^[A-Z]{2,}[a-z]{2}")
_LOOK_BEHIND = 300
_FOLDER = regex(r"`+((?:[\w.@-]+/){2,})`+")


def read_decisions(bundle: Bundle, audit: Audit, project: Project) -> Iterator[Decision]:
    """A decision that no micro spec is tied to may be for any group, so it is due only when all are built."""
    is_finished = all(spec.is_implemented for spec in audit.specs) and all(row.spec for row in audit.plan or ())
    links = dict.fromkeys((each.source, each.target) for each in bundle.citations)
    for item in bundle.live(Kind.DECISION):
        outline = bundle.outline(item.span.path)
        if outline is None or _UNDECIDED.search(item.text):
            continue
        requirements = [each for source, each in links if source is item and each and each.kind is Kind.REQUIREMENT]
        specs = [
            spec for spec in audit.specs if (spec.item, item) in links or not set(requirements).isdisjoint(spec.claims)
        ]
        groups = frozenset(spec.group for spec in specs if spec.group is not None)
        is_due = groups.issubset(audit.built_groups) if groups else is_finished and bool(audit.built_groups)
        names = list(_names(item, outline, audit, project)) if is_due else []
        yield Decision(item, requirements, groups, is_due, names)


def _names(item: Item, outline: Outline, audit: Audit, project: Project) -> Iterator[Name]:
    seen = set()
    for number in _lines_in_force(item, outline):
        line = outline.lines[number]
        for name in _on_line(outline, number, project, audit):
            before = outline.prose[number][max(0, name.span.column - _LOOK_BEHIND) : name.span.column]
            sentence = re.split(r"[.;] ", before.replace("e.g. ", "e.g.,"))[-1]
            is_to_come = any(name.written in spec.item.text for spec in audit.specs if not spec.is_implemented)
            is_struck = line.count("~~", 0, name.span.column) % 2
            if name.written not in seen and not (_DENIAL.search(sentence) or is_struck or is_to_come):
                seen.add(name.written)
                yield name if name.is_path else name._replace(found=_file_with(name.written, audit, project))


def _lines_in_force(item: Item, outline: Outline) -> Iterator[int]:
    """Background runs to the end of its heading or bullet. After a label it takes in the list or table below."""
    skipped_to, under_label = 0, False
    for block in outline.blocks_in(item.extent.line, item.extent.end_line + 1):
        under_label &= bool(block.marker or block.cells)
        for number in range(max(block.line, skipped_to), block.end):
            text = outline.lines[number]
            is_background = number > item.extent.line and bool(_BACKGROUND.match(text))
            if block.kind is BlockKind.PARAGRAPH and (is_background or text.startswith("**")):
                under_label = is_background
            elif is_background:
                skipped_to = block.extent
                break
            if not under_label:
                yield number


def _on_line(outline: Outline, number: int, project: Project, audit: Audit) -> Iterator[Name]:
    for written in outline.derive(written_paths).get(number, ()):
        mention = resolve_path(written, None, [project.root, audit.folder, project.boundary], project)
        if mention and written.intent is not Intent.REMOVE:
            yield Name(written.text, written.span, True, mention.resolved, mention.namesakes)
    for start, end in outline.code_spans.get(number, ()):
        symbol, folder = (each.fullmatch(outline.lines[number], start, end) for each in (_SYMBOL, _FOLDER))
        if symbol and (symbol[2] or _CODE_SHAPE.search(symbol[1])) and audit.mode is not Mode.LOWFIELD:
            yield Name(symbol[1], Span.on_line(outline.path, number, *symbol.span(1)), False)
        elif folder and not folder[1].startswith(".") and not project.is_ignored(f"{project.root}/{folder[1]}_"):
            inside = next((file for file in project.files_under(project.root) if f"/{folder[1]}" in file), None)
            found = inside and f"{inside.partition(f'/{folder[1]}')[0]}/{folder[1].rstrip('/')}"
            yield Name(folder[1], Span.on_line(outline.path, number, *folder.span(1)), True, found)


def _file_with(symbol: str, audit: Audit, project: Project) -> str | None:
    """Any use counts: the name may be a library's, a column's or a setting's. Listed files are the likeliest."""

    def first(files: Sequence[str]) -> str | None:
        return next((file for file in files if symbol in (project.derived(file, _words) or ())), None)

    if found := first([file for file in files_of(audit.specs) if not file.endswith(".md")]):
        return found
    return first(_sources_and_manifests(project.root, tuple(project.files_under(project.root))))


@lru_cache(maxsize=4)
def _sources_and_manifests(root: str, files: tuple[str, ...]) -> list[str]:
    own = [path for path in files if role_in(root, path) is Role.PRODUCT]
    return [*filter(language_of, own), *filter(is_manifest, own)]


def _words(source: Source) -> frozenset[str]:
    return frozenset(re.findall(r"\w{3,}", f"{source.path.rpartition('/')[2]} {source.text}"))
