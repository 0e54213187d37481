"""Citations of IDs that a format defines for the whole project."""

from collections.abc import Iterable, Sequence

from specloom.model import Bundle, Citation, Item, Project
from specloom.read.constitution import PRINCIPLES, inherit_constitution
from specloom.read.ids import Id, id_pattern, parse_id


def cite_exports(bundle: Bundle, project: Project, families: Iterable[str]) -> None:
    """A bundle's own series wins, and a family that the project does not define at all is no reference."""
    if bundle.is_auxiliary or bundle.is_archived:
        return
    for family in families:
        if family == PRINCIPLES:  # Principles are cited by numeral, and bind those that do not cite them too.
            inherit_constitution(bundle, project)
        elif exporters := project.exported(family):
            _cite_family(bundle, family, exporters)


def _cite_family(bundle: Bundle, family: str, exporters: Sequence[Bundle]) -> None:
    from specloom.read.mentions import written_mentions  # Its patterns take a while to compile.

    prefixes = bundle.config.id_prefixes

    def defined_in(each: Bundle) -> dict[Id, tuple[Item, str]]:
        named = ((item, id_pattern(prefixes).fullmatch(item.id)) for item in reversed(each.items))
        return {id_: (item, each.path) for item, match in named if match and (id_ := parse_id(match)).root == family}

    known = {id_: found for each in reversed(exporters) for id_, found in defined_in(each).items()}
    if not known or defined_in(bundle):
        return
    example, usual_home = next(iter(known.values()))
    owners = {
        (item.span.path, n): item for item in bundle.items for n in range(item.extent.line, item.extent.end_line + 1)
    }
    taken = {citation.span for citation in bundle.citations}
    for document in bundle.documents:
        for each in document.outline.scan(written_mentions, prefixes, frozenset()):
            target, home = known.get(each.id, (None, usual_home))
            if each.id.root == family and each.span not in taken and (target or each.firm):
                manner = each.form, each.run, each.firm, home
                bundle.citations.append(
                    Citation(each.shown, example.kind, each.span, target, owners.get(each.span[:2]), *manner)
                )
                bundle.borrowed |= {target: home} if target else {}
