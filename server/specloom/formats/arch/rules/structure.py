"""Whether the folders, files and names are those that the spec describes."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import partial
from itertools import islice

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture, NamingRule, Topic
from specloom.boundaries.module import Module
from specloom.boundaries.presence import absent_entries
from specloom.boundaries.reporting import VIOLATION, WARNING, cited, is_held, record_row, report, shown
from specloom.model import Bundle, Pass, Related, Report
from specloom.rules.registry import rule
from specloom.text import Span, count, listing, paths

SIZEABLE_FILES = 3
SIZEABLE_LINES = 200
_MODULE_FILES = (".py", ".rs", ".js", ".ts")  # In the other languages a file is only a part of its package.
_CASES = {
    "snake_case": r"[a-z0-9_]+",
    "kebab-case": r"[a-z0-9-]+",
    "camelCase": r"[a-z][A-Za-z0-9]*",
    "PascalCase": r"[A-Z][A-Za-z0-9]*",
    "lowercase": r"[^A-Z]+",
}
# The language or its tools choose these names.
_FIXED_STEMS = frozenset({"__init__", "__main__", "index", "mod", "lib", "main", "doc", "package-info", "module-info"})


@rule("missing-component", Pass.ARCHITECTURE, VIOLATION, when=is_held)
def missing_component(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """A component of the architecture spec has no folder or module.

    ## Why it matters
    No rule about the component can be checked, and the spec describes a system that is not there.

    ## Fix
    Create it, or give it the name that it has in the code.
    """
    for name, component in architecture.components.items():
        if not code.places.get(name):
            message = f"Component {name} has no folder or module in the code"
            suggestion = f"Create {listing(component.written_places)}, or correct the name in the spec"
            yield report(component.span, message, suggestion, component.statement, (name, ""), exact=component.firm)


@rule("undocumented-component", Pass.ARCHITECTURE, WARNING, when=is_held)
def undocumented_component(architecture: Architecture, code: CodeMap, bundle: Bundle) -> Iterator[Report]:
    """A folder or module beside the components, with at least 3 source files or 200 lines, is in no architecture spec.

    ## Why it matters
    No rule governs it, so dependencies can pass through it unseen.

    ## Fix
    Move the code into a component, or let the fix add a row for it.
    """
    listed = [each for each in architecture.components.values() if each.statement.text.startswith("|")]
    section = architecture.sections.get(Topic.BOUNDARIES)
    span = Span.on_line(section.path, section.line, 0, 0) if section else architecture.title
    outline = bundle.outline(architecture.path)
    span = outline.source.line_span(span.line) if outline else span
    for place, part in code.undocumented.items() if architecture.components and code.is_whole else ():
        files, lines = code.size([part], lambda spot: not spot.names)
        is_module = place.endswith(_MODULE_FILES) and paths.name(place).partition(".")[0] not in _FIXED_STEMS
        is_sizeable = files >= SIZEABLE_FILES or lines >= SIZEABLE_LINES
        first = next(module for module in code.lying_in([part]) if not module.spot.names) if is_sizeable else None
        if first and (first.path != place or is_module):
            name = shown(place, code)
            title = f"Add {name} to the component table"
            statement = listed[-1].statement._replace(text="", span=span) if listed else None
            yield report(
                span,
                f"{name} ({count(files, 'source file')}, {count(lines, 'line')}) is in no component",
                f"{title}, or move its code into a component",
                statement,
                (name, ""),
                related=[Related(Span.point(first.path), f"In {name}")],
                fixes=partial(record_row, bundle, architecture, listed[-1].span.line, title, f"`{name}`")
                if listed
                else (),
            )


@rule("layout-mismatch", Pass.ARCHITECTURE, WARNING, when=is_held)
def layout_mismatch(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """A file or folder that the spec's tree shows inside a component does not exist.

    ## Why it matters
    The tree is how newcomers find their way. Files that it leaves out are not reported.

    ## Fix
    Create or move the file, or correct the tree.
    """
    for entry in absent_entries(architecture, code):
        folder = code.places[entry.component][0]
        yield report(
            entry.statement.span,
            f"{entry.component} has no {entry.path}, which the spec's tree shows",
            f"Create {shown(folder, code)}/{entry.path}, or correct the tree",
            entry.statement,
            (entry.component, entry.path),
            exact=entry.firm,
            related=[
                Related(Span.point(module.path), f"In {entry.component}")
                for module in islice(code.within(entry.component), 1)
            ],
        )


@rule("naming-convention", Pass.ARCHITECTURE, WARNING, when=is_held)
def naming_convention(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """The name of a component, file, class or function misses a pattern that the architecture spec gives.

    Only exported definitions are held to a pattern.

    ## Why it matters
    People and tools find code by these names.

    ## Fix
    Rename it, or widen the convention.
    """
    for naming in architecture.naming:
        wanted = listing(naming.patterns, "or")
        for kind, name, span in _named(naming, architecture, code):
            if _misses(naming, kind, name):
                message = f"The {kind} name {name} is not {wanted} ({cited(naming.statement)})"
                yield report(
                    span,
                    message,
                    f"Rename {name}, or change the convention",
                    naming.statement,
                    (name, wanted),
                    exact=naming.firm,
                )


def _named(naming: NamingRule, architecture: Architecture, code: CodeMap) -> Iterator[tuple[str, str, Span]]:
    """The components' names, and those in the files that have one that misses."""
    names = naming.places or tuple(architecture.components)
    if "component" in naming.kinds:
        for name in names:
            # The folder's own name, where there is one: `shared_kernel` may stand for "Shared Kernel".
            for place in code.places.get(name, ()):
                is_folder = code.atlas and place in code.atlas.layout.folders
                own = paths.name(place).rpartition(".")[2] if is_folder else paths.name(place).partition(".")[0]
                yield "component", own, architecture.components[name].span

    def has_miss(module: Module) -> bool:
        return any(_misses(naming, kind, name) for kind, name, _ in _named_in(module, naming))

    for place in code.places_of(names):
        for module in code.modules_where(("misses", naming.kinds, naming.patterns), has_miss, (place,)):
            yield from _named_in(module, naming)


def _named_in(module: Module, naming: NamingRule) -> Iterator[tuple[str, str, Span]]:
    name = paths.name(module.path)
    if "file" in naming.kinds and name.partition(".")[0] not in _FIXED_STEMS:
        yield "file", name, Span.point(module.path)
    is_python = module.path.endswith(".py")
    for symbol in module.symbols if set(naming.kinds) - {"file", "component"} else ():
        kind = "interface" if symbol.abstract and "interface" in naming.kinds and is_python else symbol.kind
        if symbol.exported and kind in naming.kinds:
            yield kind, symbol.name, symbol.span


def _misses(naming: NamingRule, kind: str, name: str) -> bool:
    return not any(_fits(name, pattern, is_file=kind == "file") for pattern in naming.patterns)


def _fits(name: str, pattern: str, *, is_file: bool) -> bool:
    if pattern in _CASES:
        return re.fullmatch(_CASES[pattern], name.partition(".")[0]) is not None
    return fnmatchcase(name, pattern) or (is_file and fnmatchcase(name.rpartition(".")[0], pattern))
