"""Builds the bundle of one architecture spec."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from specloom.boundaries.code_map import NOT_YET, CodeMap, Implementation
from specloom.boundaries.document import read_architecture
from specloom.boundaries.facts import Architecture, Topic
from specloom.boundaries.lazy import Lazy
from specloom.boundaries.names import component_named
from specloom.boundaries.reporting import is_held
from specloom.boundaries.survey import survey
from specloom.code.classify import Role as CodeRole
from specloom.code.classify import role_of
from specloom.code.manifests import is_manifest
from specloom.formats.arch import FORMAT
from specloom.formats.arch.layout import DOCS, SUFFIX
from specloom.formats.arch.rules.review import follows_template
from specloom.markdown import Outline, strip_markup
from specloom.model import Bundle, Citation, Item, Kind, Link, Naming, Note, Project, Role
from specloom.model.judgement import OwnScope
from specloom.read.documents import add_document
from specloom.rules.registry import SHARED_RULES, rules_in
from specloom.text import Span, UnreadableError, count, paths, regex

_SHOWN_FILES = 12
_OF_THE_TEMPLATE = ("incomplete-architecture", "invalid-status", "missing-rationale", "weak-architecture-doc")
_FOR_ANY_DOCUMENT = frozenset(
    {"forbidden-import", "reversed-dependency", "unverified-rule", "unchecked-code"}
    | {"unreadable-file", "merge-conflict", "unclosed-fence", "unused-suppression"}
)
_SCOPE = (Topic.NON_GOALS, Topic.GOALS, Topic.CONSTRAINTS, Topic.CONTEXT)
_CODE_SPAN = regex(r"`([^`]+)`")
_NODE_LABEL = regex(r"""\w\["?([^\[\]"]+)"?\]""")


def read(path: str, project: Project) -> Bundle:
    bundle = Bundle(path, "arch", project.root, project.config, expected=(Role.DESIGN,), has_linkage=True)
    document = add_document(bundle, project, path, Role.DESIGN)
    if document is None:
        return bundle
    architecture = document.outline.derive(read_architecture)
    root, home = _whereabouts(path, project)
    on_request = project.options.gate == "arch"
    only = None if on_request or _speaks_of_imports(architecture) else ()
    code = survey(project, root, architecture, home=home, siblings=list(_siblings(path, project)), only=only)
    code.on_request = on_request
    bundle.add_fact(architecture)
    bundle.add_fact(code)
    _add_items(bundle, document.outline, architecture, code)
    bundle.add_fact(OwnScope(any(topic in architecture.sections for topic in _SCOPE)))
    if is_held(architecture, code):
        files = Lazy(lambda: (module.path for module in code.placed), code.placed.__len__)
        bundle.add_fact(Implementation(architecture, code.root, files, dict.fromkeys(bundle.live(Kind.DECISION), ())))
    bundle.conventions.decisions_are_argued = bool(architecture.decisions)
    bundle.waived |= _waived(architecture)
    return bundle


def _waived(architecture: Architecture) -> set[str]:
    """A document is held to what it set out to do: an ordinary one to its rules, and none to a foreign template."""
    if architecture.is_ordinary:
        kept = _FOR_ANY_DOCUMENT | ({"import-cycle"} if architecture.cycle_bans else set())
        return rules_in(*SHARED_RULES, *FORMAT.rules).keys() - kept
    # The template has no place for alternatives, and weak-architecture-doc asks about detail.
    return {"missing-alternatives", "missing-detail", *(() if follows_template(architecture) else _OF_THE_TEMPLATE)}


def _speaks_of_imports(architecture: Architecture) -> bool:
    """An ordinary document is held to its own rules alone, so without any on imports its code need not be parsed."""
    return not architecture.is_ordinary or any(
        (architecture.prohibitions, architecture.arrows, architecture.cycle_bans)
    )


def _whereabouts(spec: str, project: Project) -> tuple[str, str]:
    """The root of the code, and the part of it that a spec is about."""
    home = _home(spec, project)
    in_docs = home != paths.parent(spec)
    root = _code_root(home, project, in_docs=in_docs)
    # `specloom arch CODE --spec FILE` may name code that lies apart from the spec.
    for place in sorted(project.options.named) if project.options.gate == "arch" else ():
        if not place.lower().endswith(".md") and not paths.is_within(place, root) and not paths.is_within(root, place):
            project.allow(place)
            return place, place
    return root, home if in_docs else root


def _home(spec: str, project: Project) -> str:
    """The folder that a spec is about: the one above its `docs/`, or else its own."""
    folders = [folder for folder in paths.ancestors(spec) if paths.is_within(paths.parent(folder), project.boundary)]
    depth = 3 if spec.endswith(SUFFIX) else 5  # A book keeps its pages deeper.
    docs = next((folder for folder in folders[:depth] if paths.name(folder).lower() in DOCS), None)
    return paths.parent(docs or spec)


def _code_root(home: str, project: Project, *, in_docs: bool) -> str:
    """Imports are resolved from the nearest manifest, which may lie above the part that the spec is about."""
    for folder in (home, *paths.ancestors(home)):
        is_fixture = role_of(f"{paths.relative(home, folder)}/x") is not CodeRole.PRODUCT
        if not paths.is_within(folder, project.boundary) or (in_docs and is_fixture):
            break
        if any(is_manifest(f"{folder}/{name}") for name in project.children(folder)):
            return folder
    return home if in_docs else project.root


def _siblings(spec: str, project: Project) -> Iterator[Architecture]:
    folder = paths.parent(spec)
    for name in project.children(folder):
        with suppress(UnreadableError):
            if name.endswith(SUFFIX) and name != paths.name(spec) and (other := project.outline(f"{folder}/{name}")):
                yield other.derive(read_architecture)


def _add_items(bundle: Bundle, outline: Outline, architecture: Architecture, code: CodeMap) -> None:
    # Renaming a component is renaming a folder, which no edit of the document does.
    items = {
        name: Item(
            name,
            Kind.COMPONENT,
            each.span,
            each.statement.span,
            each.responsibility or name,
            each.responsibility,
            Naming.NONE,
        )
        for name, each in architecture.components.items()
    }
    bundle.items += items.values()
    bundle.items += architecture.decisions
    for name, span in outline.derive(_mentions):
        bundle.citations.append(Citation(name, Kind.COMPONENT, span, items[name]))
    for arrow in architecture.arrows:
        if arrow.source in items and arrow.target in items:
            bundle.add_link(Link(items[arrow.source], items[arrow.target]))
    for name, item in items.items():
        bundle.notes[item] = list(_notes(name, architecture, code))


def _mentions(outline: Outline) -> list[tuple[str, Span]]:
    """Components named in code spans, and as nodes of diagrams."""
    architecture = outline.derive(read_architecture)
    drawn = {line for fence in outline.fences if fence.info == "mermaid" for line in fence.body}
    found = []
    for line, text in enumerate(outline.source.lines):
        for match in _NODE_LABEL.finditer(text) if line in drawn else _CODE_SPAN.finditer(outline.lines[line]):
            name = component_named(match[1], architecture.components)
            span = Span.on_line(outline.path, line, *match.span(1))
            # `Consumer` in an interface cell is a type, not the `consumer` package.
            is_type = name is not None and name.islower() and not match[1].islower() and line not in drawn
            if name and not is_type and span != architecture.components[name].span:
                found.append((name, span))
    return found


def _notes(name: str, architecture: Architecture, code: CodeMap) -> Iterator[Note]:
    if interface := architecture.components[name].interface:
        yield Note("Public interface", strip_markup(interface))
    yield _files(name, code)
    yield Note("May depend on", ", ".join(architecture.allowed(name)) or "nothing declared")
    for rule in architecture.prohibitions:
        if name in rule.subjects and rule.statement.topic is Topic.DIRECTION:
            yield Note("Rule", strip_markup(rule.statement.text))
    for label, own, other in (("Depends on", 0, 1), ("Used by", 1, 0)) if code.is_whole and code.modules else ():
        edges = [(pair[other], uses) for pair, uses in code.edges.items() if pair[own] == name]
        places = tuple((f"{each} ({count(len(uses), 'import')})", uses[0].span) for each, uses in edges)
        yield Note(label, "" if places else "no other component", places=places)


def _files(name: str, code: CodeMap) -> Note:
    places = code.places.get(name, ())
    where = ", ".join(paths.relative(place, code.root) for place in places)
    if not (where and code.is_whole and code.modules):
        return Note("Files", where or (NOT_YET.reason if code.is_unlisted else "not found"))
    number = code.size(places, lambda spot: spot.component == name).files
    own = (module.path for module in code.within(name) if module.spot.component == name)
    shown = tuple((path[len(code.root) + 1 :], Span.point(path)) for path in islice(own, min(number, _SHOWN_FILES)))
    return Note("Files", f"{count(number, 'source file')} in {where}", places=shown)
