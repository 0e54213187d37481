"""spec-kitty's work packages. Each is a task, with a file under `tasks/` and a section of subtasks in `tasks.md`."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace

from specloom.formats.feature.layout import WORK_PACKAGE
from specloom.markdown import Outline
from specloom.markdown.fields import front_matter_fields
from specloom.model import Bundle, Citation, Document, Item, Kind, Link, Naming, Project, Role, State
from specloom.read.documents import add_document
from specloom.read.mentions import front_matter_mentions, written_mentions
from specloom.read.numbered import Numbering
from specloom.read.resolve import Resolver
from specloom.read.statuses import state_of
from specloom.text import Span, regex

_PACKAGE = Numbering("WP", "WP", r"(?:Work Package:? )?WP")
_TITLE = regex(r"(?:Work Package(?: Prompt)?:? ?)?(?:WP\d+)?[\s:–—-]*")
_NEEDS = regex(r"depend", re.IGNORECASE)
_NOT_A_NEED = regex(r"\b(?:none|no|not|parallel|unblocks?|blocks?|before|independent\w*)\b", re.IGNORECASE)
_TRACED = (Kind.REQUIREMENT, Kind.GROUP, Kind.STORY, Kind.OUTCOME)

Packages = dict[tuple[int, ...], Item]  # By number.


def add_work_packages(bundle: Bundle, resolver: Resolver, project: Project) -> None:
    listed = bundle.document(Role.TASKS)
    sections = listed.outline.derive(_sections) if listed else {}
    tasks = sorted(bundle.of_kind(Kind.TASK), key=_place) if sections else []
    subtasks = {number: _subtasks(tasks, section) for number, section in sections.items()}
    packages: Packages = {}
    folder = f"{bundle.path}/tasks"
    for path in project.files_under(folder) if project.is_dir(folder) else ():
        if (name := WORK_PACKAGE.search(path)) and (document := add_document(bundle, project, path, Role.TASKS)):
            number = _PACKAGE.id(name[1]).number
            item = _from_file(document.outline, name[1], subtasks.get(number, []))
            bundle.documents[-1] = replace(document, is_history=item.state is State.DONE)
            packages.setdefault(number, item)
    for number, section in sections.items():
        packages.setdefault(number, replace(section, state=_state_of(subtasks[number])))
    if listed:
        _cite_in_list(listed, sections, packages, bundle)
    for document in [each for each in bundle.documents if WORK_PACKAGE.search(each.path)]:
        own = next((each for each in packages.values() if each.span.path == document.path), None)
        bundle.citations += _cited_by_file(document.outline, own, packages, resolver, bundle) if own else ()
    for number, package in packages.items():
        _link_subtasks(package, subtasks.get(number, []), bundle)
    bundle.items += packages.values()


def _sections(outline: Outline) -> Packages:
    found: Packages = {}
    for heading in outline.headings if "WP" in outline.source.text else ():
        if (draft := _PACKAGE.draft(outline, heading)) and draft.id:
            title, extent = _TITLE.sub("", outline.title(heading), 1), outline.lines_span(heading.line, heading.extent)
            item = Item(draft.shown, Kind.TASK, draft.span, extent, title, title, Naming.NONE, draft.id.key)
            found.setdefault(draft.id.number, item)
    return found


def _subtasks(tasks: list[Item], section: Item) -> list[Item]:
    """`tasks` are in the order of their places."""
    first, last = ((section.span.path, line) for line in (section.extent.line, section.extent.end_line))
    return tasks[bisect_left(tasks, first, key=_place) : bisect_right(tasks, last, key=_place)]


def _place(task: Item) -> tuple[str, int]:
    return task.span.path, task.span.line


def _state_of(subtasks: list[Item]) -> State:
    states = {each.state for each in subtasks}
    return State.DONE if states == {State.DONE} else State.IN_PROGRESS if State.DONE in states else State.PENDING


def _from_file(outline: Outline, digits: str, subtasks: list[Item]) -> Item:
    """Its lane is in its front matter, or is its folder. Later versions keep it elsewhere, and the boxes must tell."""
    fields = dict(front_matter_fields(outline))
    lanes = [fields["lane"].value] if "lane" in fields else outline.path.rpartition("/tasks/")[2].split("/")[:-1]
    state = next(filter(None, map(state_of, lanes)), None) or _state_of(subtasks)
    heading = _TITLE.sub("", "".join(map(outline.title, outline.headings[:1])), 1)
    title = fields["title"].value if "title" in fields else heading
    span = fields["work_package_id"].span if "work_package_id" in fields else outline.title_span()
    # Its file is a long prompt. What is said of its work is in the task list.
    extent = outline.lines_span(0, outline.front_matter.stop or span.line + 1)
    return Item(f"WP{digits}", Kind.TASK, span, extent, title, title, Naming.NONE, _PACKAGE.id(digits).key, state=state)


def _cite_in_list(listed: Document, sections: Packages, packages: Packages, bundle: Bundle) -> None:
    outline = listed.outline
    owners = {
        n: packages[key] for key, each in sections.items() for n in range(each.span.line, each.extent.end_line + 1)
    }
    for position, each in enumerate(bundle.citations):
        if not each.source and each.span.path == listed.path and each.kind in _TRACED and each.span.line in owners:
            bundle.citations[position] = replace(each, source=owners[each.span.line])
    for mention in _PACKAGE.mentions(outline):
        line, target = mention.span.line, packages.get(mention.id.number)
        block, text = outline.block_at(line), outline.lines[line][: mention.span.column]
        is_labelled = _NEEDS.search(text) or (block and block.heading and _NEEDS.match(outline.title(block.heading)))
        is_needed = bool(is_labelled and line in owners and owners[line] is not target and not _NOT_A_NEED.search(text))
        if (target and target.span != mention.span) or (is_needed and not target):
            citation = Citation(mention.shown, Kind.TASK, mention.span, target, owners.get(line), mention.form)
            bundle.citations.append(replace(citation, prerequisite=is_needed and not target))


def _cited_by_file(
    outline: Outline, own: Item, packages: Packages, resolver: Resolver, bundle: Bundle
) -> Iterator[Citation]:
    fields: Mapping[str, Span] = {label: value.span for label, value in front_matter_fields(outline)}
    prefixes = bundle.config.id_prefixes
    for label in ("requirement_refs", "subtasks"):
        stated = outline.derive(front_matter_mentions, fields.get(label), prefixes)
        yield from resolver.citations(stated, {each.span.line: own for each in stated})
    said = [each._replace(firm=False) for each in outline.scan(written_mentions, prefixes, frozenset())]
    yield from (each for each in resolver.citations(said, {}) if each.target)
    for need in outline.derive(front_matter_mentions, fields.get("dependencies"), (("WP", Kind.TASK),)):
        if need.id.stem == _PACKAGE.stem:
            yield Citation(need.shown, Kind.TASK, need.span, packages.get(need.id.number), own, prerequisite=True)


def _link_subtasks(package: Item, in_section: list[Item], bundle: Bundle) -> None:
    """A subtask serves what its package does, unless it cites something itself."""
    cited = [
        each.target for each in bundle.citations if each.source is package and each.target and not each.prerequisite
    ]
    citing = {each.source for each in bundle.citations if each.kind in _TRACED}
    for task in dict.fromkeys(
        [*in_section, *(each for each in cited if each.kind is Kind.TASK and each.id[:2] != "WP")]
    ):
        for target in (each for each in cited if each.kind in _TRACED and task not in citing):
            bundle.add_link(Link(task, target))
