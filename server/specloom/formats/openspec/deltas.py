"""Reads a change's deltas and ties them to the main specs."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from specloom.formats.openspec.facts import Change, Delta, Operation, Requirement, Rival, SpecFile
from specloom.formats.openspec.layout import capability_of, file_in, open_changes
from specloom.formats.openspec.spec_file import spec_of_outline, spec_of_source
from specloom.model import Bundle, Citation, Item, Kind, Note, Project, Role
from specloom.model.items import Copies
from specloom.read.documents import add_document
from specloom.text import Span, paths


def add_deltas(bundle: Bundle, change: Change, home: str, project: Project) -> None:
    others = cache(lambda: [each for each in open_changes(home, project) if each != bundle.path])
    bundle.add_fact(Copies(partial(_copies, change.deltas)))
    for path in change.spec_files:
        if capability := capability_of(path, bundle.path):
            if document := add_document(bundle, project, path, Role.REQUIREMENTS):
                file = document.outline.derive(spec_of_outline)
                base, problem = main_spec(home, capability, project)
                rivals = list(_rivals(others(), capability, project))
                change.deltas.append(Delta(capability, file, base, problem, rivals))
                bundle.items += spec_items(file)
                _tie_to_base(bundle, change.deltas[-1])
        elif path.lower().endswith(".md") and (document := add_document(bundle, project, path, Role.SIDE)):
            if sections := document.outline.derive(spec_of_outline).delta_sections:
                change.misplaced.append(sections[0].span)
            elif path == f"{bundle.path}/specs/spec.md":
                change.misplaced.append(document.outline.source.line_span(0))


def _copies(deltas: Sequence[Delta]) -> Iterator[tuple[Item, Item]]:
    """What a delta restates. Archiving refuses a requirement or a scenario that is renamed on one side only."""
    for delta in deltas:
        for requirement in delta.file.entries():
            if original := delta.original(requirement.name) or _awaited(delta, requirement):
                if original.name == requirement.name:
                    yield requirement.item, original.item
                named = {each.item.id: each.item for each in reversed(original.scenarios)}
                yield from ((each.item, named[each.item.id]) for each in requirement.scenarios if each.item.id in named)


def _awaited(delta: Delta, requirement: Requirement) -> Requirement | None:
    """The requirement that another open change adds, and that this one goes on to change."""
    found = (each.file.named(requirement.name) for each in delta.rivals if requirement.operation is not Operation.ADDED)
    return next((each for each in found if each and each.operation is Operation.ADDED), None)


def spec_items(file: SpecFile) -> list[Item]:
    return [item for each in file.requirements for item in (each.item, *(one.item for one in each.scenarios))]


def main_spec(home: str, capability: str, project: Project) -> tuple[SpecFile | None, str | None]:
    """A capability's main spec, or why it cannot be known whether there is one."""
    if not project.contains(home):
        return None, "the main specs are outside the workspace"
    if not (path := file_in(f"{home}/specs/{capability}", "spec.md", project)):
        return None, None
    base = project.derived(path, spec_of_source)
    return base, None if base else f"the main spec of {capability} could not be read"


def _rivals(changes: list[str], capability: str, project: Project) -> Iterator[Rival]:
    for change in changes:
        if file := project.derived(f"{change}/specs/{capability}/spec.md", spec_of_source):
            yield Rival(paths.name(change), file)


def borrow(bundle: Bundle, item: Item) -> str:
    """Records that an item of a main spec is in use here, and returns that spec's bundle."""
    return bundle.borrowed.setdefault(item, paths.parent(item.span.path))


def _tie_to_base(bundle: Bundle, delta: Delta) -> None:
    def cite(name: str, span: Span, source: Item | None) -> None:
        if original := delta.base and delta.base.named(name):
            home = borrow(bundle, original.item)
            bundle.citations.append(Citation(name, Kind.REQUIREMENT, span, original.item, source, elsewhere=home))

    for old, new in delta.file.renames:
        cite(old.name, old.span, None)
        if modified := delta.file.named(new.name):
            bundle.citations.append(Citation(new.name, Kind.REQUIREMENT, new.span, modified.item))
    for requirement in delta.file.under(Operation.MODIFIED, Operation.REMOVED):
        cite(requirement.name, requirement.span, requirement.item)
        if delta.base and (original := delta.original(requirement.name)):
            bundle.notes[requirement.item] = [_difference(delta, delta.base, original, requirement)]
        elif awaited := _awaited(delta, requirement):
            bundle.borrowed[awaited.item] = awaited.span.path.removesuffix(f"/specs/{delta.capability}/spec.md")
    for requirement in delta.file.under(Operation.ADDED):
        if merged := delta.original(requirement.name):  # The main spec was brought up to date before archiving.
            borrow(bundle, merged.item)


def _difference(delta: Delta, base: SpecFile, original: Requirement, new: Requirement) -> Note:
    from difflib import unified_diff

    before = [line for line in base.block(original) if line]
    after = [line for line in delta.file.block(new) if line] if new.operation is Operation.MODIFIED else []
    lines = list(unified_diff(before, after, n=1, lineterm=""))[3:]
    places = ((f"Main spec of {delta.capability}", original.span),)
    if not lines:
        return Note("No different from the main spec", places=places)
    text = "\n".join("@@" if line.startswith("@@") else line for line in lines)
    return Note("Changes to the main spec", text, is_diff=True, places=places)
