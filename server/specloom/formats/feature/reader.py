"""Puts a feature's bundle together."""

from specloom.formats.feature.conventions import dialect_of, judge_conventions, link_phases
from specloom.formats.feature.layout import is_constitution
from specloom.model import Bundle, Document, Project, Role, UnreadableFile
from specloom.read.constitution import constitution_at
from specloom.read.definitions import Index, add_definitions
from specloom.read.documents import CORE_ROLES, add_document, bundle_files
from specloom.read.mentions import Mention, fenced_mentions, task_number_mentions, written_mentions
from specloom.read.number_mentions import number_mentions
from specloom.read.resolve import Resolver
from specloom.read.scope import scope_entries
from specloom.read.style import FeatureStyle
from specloom.read.templates import with_template_slots
from specloom.text import UnreadableError, paths

_CONSTITUTION = "constitution.md"


def read(location: str, project: Project) -> Bundle:
    constitution = location if paths.name(location) == _CONSTITUTION else paths.join(location, _CONSTITUTION)
    if constitution == location or is_constitution(constitution):
        return _read_constitution(constitution, project)
    bundle = Bundle(location, "prd", project.root, project.config, expected=CORE_ROLES)
    for path, role in bundle_files(location, project).items():
        add_document(bundle, project, path, role)
    bundle.documents = [with_template_slots(document) for document in bundle.documents]
    return _fill(bundle, project)


def _fill(bundle: Bundle, project: Project) -> Bundle:
    written = [document for document in bundle.documents if not document.is_blank_template]
    index, owners = add_definitions(bundle, written)
    resolver = Resolver(bundle, index, project)
    for document in written:
        try:
            bundle.citations += resolver.citations(_mentions(document, bundle, index), owners[document])
        except UnreadableError as error:
            rest = Bundle(bundle.path, bundle.dialect, bundle.root, bundle.config, expected=CORE_ROLES)
            rest.documents = [each for each in bundle.documents if each is not document]
            rest.unreadable = [*bundle.unreadable, UnreadableFile.of(document.role, document.path, error)]
            return _fill(rest, project)
        if document.role in (Role.REQUIREMENTS, Role.DESIGN):
            inside, outside = document.outline.derive(scope_entries)
            bundle.scope_in += inside
            bundle.scope_out += outside
    link_phases(bundle)
    bundle.dialect = dialect_of(bundle, index)
    judge_conventions(bundle, index)
    bundle.style = FeatureStyle(bundle, index)
    return bundle


def _mentions(document: Document, bundle: Bundle, index: Index) -> list[Mention]:
    outline, arguments = document.outline, (bundle.config.id_prefixes, index.subnumbered)
    mentions = [*outline.scan(written_mentions, *arguments), *outline.scan(number_mentions)]
    if document.role is Role.DESIGN:
        mentions += outline.derive(fenced_mentions, *arguments)
    if document.role is Role.TASKS:
        mentions += outline.scan(task_number_mentions)
    return mentions


def _read_constitution(path: str, project: Project) -> Bundle:
    bundle = Bundle(paths.parent(path), "speckit", project.root, project.config, has_linkage=True, is_auxiliary=True)
    if (document := add_document(bundle, project, path, Role.SIDE)) and (found := constitution_at(path, project)):
        bundle.documents, bundle.items = [with_template_slots(document)], list(found.principles)
        bundle.add_fact(found)
    return bundle
