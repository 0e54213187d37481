"""What a component may import, and what it shows to the others."""

import re
from collections.abc import Iterator
from functools import lru_cache

from specloom.boundaries.atlas import is_in
from specloom.boundaries.breaches import forbidden_spans
from specloom.boundaries.code_map import NOT_YET, CodeMap, edge_of
from specloom.boundaries.facts import Architecture, Component
from specloom.boundaries.module import Module
from specloom.boundaries.reporting import WARNING, is_held, report, shown
from specloom.boundaries.uses import Use
from specloom.code.facts import Origin
from specloom.code.languages import without_extension
from specloom.model import Basis, Pass, Related, Report, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import Message, Span, paths, regex

_PRIVATE = regex(r"_[^_].*|internals?|impl|private", re.IGNORECASE)
_IDENTIFIER = regex(r"(?:[\w$]+(?:\.|::))*([^\W\d][\w$]*)(?:[(<\[].*)?")
_FACADES = ("__init__", "index")  # Where the compiler enforces privacy, what it lets through is public.


@rule("internal-import", Pass.ARCHITECTURE, WARNING, basis=Basis.APPROXIMATE, when=is_held)
def internal_import(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """Code outside a component imports its internals.

    That is a name like `_something`, a part named `internal`, `impl` or `private`, or a file behind the component's
    index file that has nothing of the documented interface.

    ## Why it matters
    The component can no longer change its inside without breaking others.

    ## Fix
    Import from the component's public interface, or add the name to its Public Interface cell.
    """
    forbidden = forbidden_spans(architecture, code)
    for target in sorted({target for _, target in code.edges}):
        component = architecture.components[target]
        for use in _internal_uses(component, code):
            if (edge := edge_of(use)) and edge[1] == target and use.span not in forbidden:
                inner = ", ".join(_private_names(use.names)) or shown(use.path, code)
                message = f"{edge[0]} reaches into the internals of {target}: {inner}"
                yield report(
                    use.span, message, f"Use the public interface of {target}", component.statement, (edge[0], inner)
                )


def _internal_uses(component: Component, code: CodeMap) -> Iterator[Use]:
    places = code.places[component.name]
    public = frozenset({name for name, _ in _identifiers(component)} | {text for text, _ in component.symbols})
    hidden, is_inside = _behind_index(places, public, code), is_in(places)

    def internal_links(module: Module) -> list[int]:
        numbers, origins, targets = module.links
        own = () if is_inside(module.path) else (link for link, each in enumerate(origins) if each is Origin.PROJECT)
        inward = [link for link in own if is_inside(targets[link])]
        names = {link: module.digest.one_import(numbers[link]).names for link in inward}
        return [link for link in inward if _is_internal(targets[link], names[link], places, public, hidden)]

    for module in code.importers_where(("internals", public, hidden), lambda each: bool(internal_links(each)), places):
        yield from map(module.use, internal_links(module))


@lru_cache(maxsize=16384)
def _inner_parts(path: str, places: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
    """The names on the way from a component's folder to a file, and whether one of them says "private"."""
    folder = next((place for place in places if path.startswith(f"{place}/")), None)
    parts = without_extension(path[len(folder) + 1 :]).split("/") if folder else []
    return (*parts, paths.name(path)), any(map(_PRIVATE.fullmatch, parts))


def _is_internal(
    path: str, names: tuple[str, ...], places: tuple[str, ...], public: frozenset[str], hidden: frozenset[str]
) -> bool:
    parts, is_private = _inner_parts(path, places)
    if not public.issuperset(_private_names(names)):
        return True
    return (is_private or path in hidden) and public.isdisjoint(parts) and public.isdisjoint(names)


@lru_cache(maxsize=16384)
def _private_names(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in names if name.startswith("_") and name[1:2].isalpha())


def _behind_index(places: tuple[str, ...], public: frozenset[str], code: CodeMap) -> frozenset[str]:
    """Where an index file offers the documented interface: the files of which it offers nothing."""
    indexes = tuple(f"{place}/{stem}." for place in places for stem in _FACADES)
    facades = (module for prefix in indexes for module in code.starting_with(prefix)) if public else ()
    offered = frozenset(name for module in facades for name in module.imported_names)
    if offered.isdisjoint(public):
        return frozenset()
    offered |= public

    def hidden(module: Module) -> list[str]:
        is_hidden = not module.path.startswith(indexes) and offered.isdisjoint(module.digest.defined_names.split())
        return [module.path] if is_hidden else []

    return code.gathered(("behind the index", offered), hidden, places) or frozenset()


@rule("interface-mismatch", Pass.ARCHITECTURE, WARNING, basis=Basis.APPROXIMATE, when=is_held)
def interface_mismatch(architecture: Architecture, code: CodeMap) -> Results:
    """A name in a component's Public Interface cell is not defined in the component, or is not exported.

    ## Why it matters
    Readers of the spec look for an entry point that is not there.

    ## Fix
    Define and export the name, or correct the cell.
    """
    for name, component in architecture.components.items():
        if not (wanted := list(_identifiers(component))) or not code.within(name):
            continue
        if code.modules_where("unread", lambda module: bool(module.unread), code.places[name]):
            reason = "the definitions of {name} are not all in a language that specloom reads"
            yield Unchecked(Message(reason, name=name))
            continue
        for identifier, index in wanted:
            yield from _mismatch(component, identifier, index, code)


def _mismatch(component: Component, identifier: str, index: int, code: CodeMap) -> Results:
    name, (written, span) = component.name, component.symbols[index]
    own = code.symbols_named(identifier, code.places[name])
    if own:
        is_there: bool | None = any(symbol.exported for symbol in own)
    else:
        is_there = None if own is None else _is_offered(identifier, written, code.places[name], code)
    if is_there is None:
        yield NOT_YET
    elif not is_there:
        message = f"{name} does not {'export' if own else 'define'} {identifier}, which is in its public interface"
        related = [Related(own[0].span if own else Span.point(code.within(name)[0].path), f"In {name}")]
        suggestion = f"Export {identifier} from {name}, or correct the table"
        yield report(span, message, suggestion, component.statement, (name, identifier), related=related)


def _identifiers(component: Component) -> Iterator[tuple[str, int]]:
    """The code spans of an interface cell that could be names in code, each with its index."""
    for index, (text, _) in enumerate(component.symbols):
        if match := _IDENTIFIER.fullmatch(without_extension(text) if text.islower() else text):
            yield match[1], index


def _is_offered(identifier: str, written: str, places: tuple[str, ...], code: CodeMap) -> bool | None:
    """Whether it is a file, a re-export, an event's name, or an interface from elsewhere that is implemented here."""

    def names_it(module: Module) -> bool:
        return identifier in without_extension(module.path[len(code.root) + 1 :]).split("/") or (
            identifier in module.imported_names
        )

    if "." in written and written.islower() and "(" not in written:
        return True
    if (is_named := code.has_module(("names", identifier), names_it, places)) is not False:
        return is_named
    anywhere = code.symbols_named(identifier)
    return None if anywhere is None else any(symbol.abstract for symbol in anywhere)
