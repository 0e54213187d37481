"""What a component may import, and what it shows to the others."""

import re
from collections.abc import Iterator
from functools import lru_cache

from specloom.boundaries.breaches import breaches
from specloom.boundaries.code_map import CodeMap, Module, Use
from specloom.boundaries.facts import Architecture, Component
from specloom.boundaries.reporting import WARNING, is_held, report, shown
from specloom.code.languages import without_extension
from specloom.model import Basis, Pass, Related, Report, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import Message, Span, paths

_PRIVATE = re.compile(r"_[^_].*|internals?|impl|private", re.IGNORECASE)
_IDENTIFIER = re.compile(r"(?:[\w$]+(?:\.|::))*([^\W\d][\w$]*)(?:[(<\[].*)?")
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
    forbidden = {breach.use.span for breach in breaches(architecture, code)}
    for (source, target), uses in code.edges.items():
        component = architecture.components[target]
        public = {name for name, _ in _identifiers(component)} | {text for text, _ in component.symbols}
        hidden = _behind_index(target, public, code)
        for use in uses:
            if _is_internal(use, code.places[target], public, hidden) and use.span not in forbidden:
                inner = ", ".join(_private_names(use.names)) or shown(use.path, code)
                message = f"{source} reaches into the internals of {target}: {inner}"
                yield report(
                    use.span, message, f"Use the public interface of {target}", component.statement, (source, inner)
                )


@lru_cache(maxsize=16384)
def _inner_parts(path: str, places: tuple[str, ...]) -> tuple[tuple[str, ...], bool]:
    """The names on the way from a component's folder to a file, and whether one of them says "private"."""
    folder = next((place for place in places if path.startswith(f"{place}/")), None)
    parts = without_extension(path[len(folder) + 1 :]).split("/") if folder else []
    return (*parts, paths.name(path)), any(map(_PRIVATE.fullmatch, parts))


def _is_internal(use: Use, places: tuple[str, ...], public: set[str], hidden: set[str]) -> bool:
    parts, is_private = _inner_parts(use.path, places)
    if not public.issuperset(_private_names(use.names)):
        return True
    return (is_private or use.path in hidden) and public.isdisjoint(parts) and public.isdisjoint(use.names)


@lru_cache(maxsize=16384)
def _private_names(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name for name in names if name.startswith("_") and name[1:2].isalpha())


def _behind_index(name: str, public: set[str], code: CodeMap) -> set[str]:
    """Where an index file offers the documented interface: the files of which it offers nothing."""
    modules = code.within(name) if public else []
    indexes = tuple(f"{place}/{stem}." for place in code.places[name] for stem in _FACADES)
    offered = {each for module in modules if module.path.startswith(indexes) for each in module.imported_names}
    if offered.isdisjoint(public):
        return set()
    offered |= public
    inner = (module for module in modules if not module.path.startswith(indexes))
    return {module.path for module in inner if not any(symbol.name in offered for symbol in module.symbols)}


@rule("interface-mismatch", Pass.ARCHITECTURE, WARNING, basis=Basis.APPROXIMATE, when=is_held)
def interface_mismatch(architecture: Architecture, code: CodeMap) -> Results:
    """A name in a component's Public Interface cell is not defined in the component, or is not exported.

    ## Why it matters
    Readers of the spec look for an entry point that is not there.

    ## Fix
    Define and export the name, or correct the cell.
    """
    for name, component in architecture.components.items():
        wanted = list(_identifiers(component))
        modules = code.within(name) if wanted else []
        if any(module.unread for module in modules):
            reason = "the definitions of {name} are not all in a language that specloom reads"
            yield Unchecked(Message(reason, name=name))
            continue
        for identifier, index in wanted if modules else ():
            written, span = component.symbols[index]
            own = [symbol for module in modules for symbol in module.symbols if symbol.name == identifier]
            if any(symbol.exported for symbol in own) or (not own and _is_offered(identifier, written, modules, code)):
                continue
            message = f"{name} does not {'export' if own else 'define'} {identifier}, which is in its public interface"
            related = [Related(own[0].span if own else Span.point(modules[0].path), f"In {name}")]
            suggestion = f"Export {identifier} from {name}, or correct the table"
            yield report(span, message, suggestion, component.statement, (name, identifier), related=related)


def _identifiers(component: Component) -> Iterator[tuple[str, int]]:
    """The code spans of an interface cell that could be names in code, each with its index."""
    for index, (text, _) in enumerate(component.symbols):
        if match := _IDENTIFIER.fullmatch(without_extension(text) if text.islower() else text):
            yield match[1], index


def _is_offered(identifier: str, written: str, modules: list[Module], code: CodeMap) -> bool:
    """Whether it is a file, a re-export, an event's name, or an interface from elsewhere that is implemented here."""
    parts = {part for module in modules for part in without_extension(shown(module.path, code)).split("/")}
    return (
        identifier in parts
        or ("." in written and written.islower() and "(" not in written)
        or any(identifier in module.imported_names for module in modules)
        or any(symbol.abstract and symbol.name == identifier for module in code.modules for symbol in module.symbols)
    )
