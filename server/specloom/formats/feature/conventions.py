"""Judges from a bundle's content which format it has and how it traces."""

import re

from specloom.model import Bundle, Citation, Conventions, Item, Kind, Naming, Role, Tag
from specloom.model.tracing import LiteralTrace
from specloom.read.definitions import Index
from specloom.read.doubts import add_doubts
from specloom.read.ids import NUMBERED
from specloom.text import paths, regex

# A design picks what is worth citing, so only one that cites nearly all has taken on citing all.
_DESIGN_SHARE = 0.9
# A design that names a few of many requirements, and has no "covers" line, is not tracing them.
_COVERS = regex(r"\bcovers\W{0,2}:\W{0,4}[A-Z]+-\d", re.IGNORECASE)
_IMPLEMENTS = regex(r"\b(?:implements|covers)\W{0,2}:\W{0,4}[A-Z][A-Za-z]{0,12}-?\d")
_OWN_ID = regex(r"#|[a-z]-")
_QUOTED_COVERS = regex(r"`[^`\n]{0,40}covers[^`\n]{0,80}`")
_PRD_NAME = regex(r"prd(?:\.|-v\d)", re.IGNORECASE)
_MANY = 10
_PASSING_SHARE = 0.25


def dialect_of(bundle: Bundle, index: Index) -> str:
    files = [each.path for each in bundle.documents] + [each.path for each in bundle.unreadable]
    names = {paths.name(path).lower().partition(".")[0] for path in files}
    if NUMBERED in index.families:
        return "kiro"
    if "prd" in names:
        return "prd"
    if "spec" in names or "plan" in names or ("T" in index.families and "requirements" not in names):
        return "speckit"
    cites_numbers = any(citation.id[0].isdigit() for citation in bundle.citations)
    return "kiro" if "/.kiro/" in bundle.path or cites_numbers else "prd"


def judge_conventions(bundle: Bundle, index: Index) -> None:
    requirements = {item for item in bundle.live(Kind.REQUIREMENT) if index.definitions[item].id}
    shares = {
        role: len(bundle.cited_in(role) & requirements) / max(1, len(requirements))
        for role in (Role.DESIGN, Role.TASKS)
    }
    stories = bundle.live(Kind.STORY)
    is_prd = any(_PRD_NAME.match(document.name) for document in bundle.documents) and bundle.dialect == "prd"
    is_speckit = bundle.dialect == "speckit"
    found = bundle.conventions = Conventions(
        tasks_cite_requirements=shares[Role.TASKS] > 0.5 or (not is_speckit and _most_tasks_cite(bundle)),
        tasks_cite_stories=is_speckit and _tasks_name_stories(bundle) and bool(stories),
        design_cites_requirements=bundle.dialect == "prd" and shares[Role.DESIGN] >= _DESIGN_SHARE,
        design_addresses_requirements=is_prd,
        decisions_are_argued=bundle.dialect == "prd" and (is_prd or "DECISION" in index.families),
        stories_have_scenarios=is_speckit,
        requirements_are_measurable=is_speckit,
        tasks_are_ordered=True,
    )
    if is_prd:  # This format promises a full trace as soon as a document uses IDs.
        found.tasks_cite_requirements = _uses_ids(bundle, Role.TASKS, Kind.TASK)
        in_passing = len(requirements) >= _MANY and shares[Role.DESIGN] < _PASSING_SHARE and not _says_covers(bundle)
        found.design_cites_requirements = _uses_ids(bundle, Role.DESIGN, Kind.DECISION) and not in_passing
    found.tasks_cite_requirements &= bool(requirements)
    found.design_cites_requirements &= bool(requirements)
    for name, value in bundle.config.conventions.items():
        setattr(found, name.replace("-", "_"), value)
    bundle.has_linkage = _has_linkage(bundle, is_prd, bool(requirements or stories))
    if _says_covers(bundle) or _says_implements(bundle) or bundle.config.conventions.get("tasks-cite-requirements"):
        bundle.add_fact(LiteralTrace())
    add_doubts(bundle)


def _has_linkage(bundle: Bundle, is_prd: bool, defines_ids: bool) -> bool:
    """Only documents that are written can lack IDs."""
    found = bundle.conventions
    if bundle.why_missing(Role.REQUIREMENTS):
        return bool(bundle.citations) or any(item.naming is Naming.WRITTEN for item in bundle.items)
    tasks_trace = found.tasks_cite_requirements or found.tasks_cite_stories or bool(bundle.why_missing(Role.TASKS))
    design_traces = not is_prd or _uses_ids(bundle, Role.DESIGN, Kind.DECISION) or bool(bundle.why_missing(Role.DESIGN))
    return defines_ids and tasks_trace and design_traces


def _written(bundle: Bundle, kind: Kind) -> list[Item]:
    """A stub shows no habit of the authors."""
    return [each for each in bundle.of_kind(kind) if Tag.STUB not in each.tags]


def _uses_ids(bundle: Bundle, role: Role, kind: Kind) -> bool:
    """`Task #1` and `Decision-1` are this format's IDs; a checkbox's number or a `TASK-001` promises nothing."""
    defines = any(item.naming is Naming.WRITTEN and _OWN_ID.search(item.id) for item in _written(bundle, kind))
    return defines or any(
        item.kind in (Kind.REQUIREMENT, Kind.DECISION) for item in bundle.cited_in(role) if item.kind is not kind
    )


def _says_covers(bundle: Bundle) -> bool:
    return any(_COVERS.search(_QUOTED_COVERS.sub("", decision.text)) for decision in _written(bundle, Kind.DECISION))


def _says_implements(bundle: Bundle) -> bool:
    texts = (task.text for task in _written(bundle, Kind.TASK))
    return any(_IMPLEMENTS.search(text) for text in texts if "implements" in text or "covers" in text)


def _most_tasks_cite(bundle: Bundle) -> bool:
    tasks = [task for task in _written(bundle, Kind.TASK) if Tag.CHECKLIST not in task.tags]
    citing = {each.source for each in bundle.citations if each.kind in (Kind.REQUIREMENT, Kind.GROUP)}
    leaves = set(tasks) - {task.parent for task in tasks}
    return 2 * sum(task in citing or (task.parent is not None and task.parent in citing) for task in leaves) >= max(
        1, len(leaves)
    )


def _tasks_name_stories(bundle: Bundle) -> bool:
    """By tags or by phases. One task that speaks of a story in passing makes no habit."""
    named = [each for each in bundle.citations if each.kind is Kind.STORY and each.source]
    named = [
        each for each in named if each.source and each.source.kind is Kind.TASK and Tag.STUB not in each.source.tags
    ]
    is_common = len({each.source for each in named}) >= _PASSING_SHARE * max(1, len(_written(bundle, Kind.TASK)))
    is_tagged = is_common or any(_is_tag(each, bundle) for each in named)
    return is_tagged or any(link.target.kind is Kind.STORY for link in bundle.links)


def _is_tag(citation: Citation, bundle: Bundle) -> bool:
    outline = bundle.outline(citation.span.path)
    before = outline.lines[citation.span.line][: citation.span.column] if outline else ""
    return before.rstrip(" *`").endswith(("[", "(", ":", "|"))
