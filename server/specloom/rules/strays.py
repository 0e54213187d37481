"""The tasks and decisions that cite nothing and fit nothing."""

from collections.abc import Iterator
from functools import lru_cache

from specloom.markdown import BlockKind, Outline
from specloom.matching.candidates import parents
from specloom.matching.clauses import affirmed
from specloom.matching.support import differ_in_language
from specloom.matching.terms import key_terms, language_of
from specloom.matching.wording import Passages, passages, vocabulary, without_ids, wording
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Family, Pass, Related, Report, Severity, Unchecked
from specloom.model.items import Item, Kind, State, Tag
from specloom.model.stage import Stage
from specloom.read import words
from specloom.rules.gaps import file_name, named, unavailable
from specloom.rules.guesses import is_worth_saying, volume
from specloom.rules.out_of_scope import excluded_work
from specloom.rules.registry import Results, rule
from specloom.text import regex

_KNOWN_SHARE = 0.7  # Of an item's terms, found anywhere in the documents.
_LEANING_SHARE = 0.4
_SHARED_IN_A_LINE = 3
_SHORT_TITLE = 6  # Terms.
_FEWEST_TERMS = 2
_FOREIGN_SHARE = 0.2  # At most this much of a foreign item's terms is in the documents.
_MOST_STRAYS = 2  # More show a list that is finer than its PRD, not work that crept in.
# Upkeep, quality gates and the running of a launch, which no spec lists.
_UPKEEP = (
    r"\b(?:check(?:list|point)s?|quality|gates?|criteria|definition of done|launch|roll(?:out|back)|logging"
    r"|audit(?! (?:log|trail))|harden\w*|optimi[sz]\w+|vulnerabilit\w+|bugs?|debt|smells?|(?:unused|dead) code"
    r"|type hints|docstrings?|error (?:messages?|handling)|edge cases?|static analysis|[a-z]{1,12}lint"
    r"|proposal approval)\b"
    r"|优化|重构|清理|静态|最適化|リファクタ|静的解析|コミット|최적화|리팩"
    r"|優化|最佳化|重構|靜態|完成[標标][準准]|[驗验]收|оптимиз|очистк|логирован|чек-?лист|критери"
)
_CHORE = regex(f"{words.CHORE_WORK}|{_UPKEEP}")


@rule("orphan-task", Pass.COVERAGE, Severity.LOW, family=Family.NO_BASIS, basis=Basis.APPROXIMATE)
def orphan_task(bundle: Bundle) -> Results:
    """A task cites nothing, and resembles nothing in the requirements or the design.

    Set-up, tests, documentation, upkeep and checklists are exempt, and so are optional tasks, and finished tasks and
    features. So are the steps of a part that the spec names, in a list that is finer than the spec. A PRD that states
    its scope gets `beyond-scope` in its place. Where the other tasks cite nothing either, it speaks only before any is
    ticked, and of a task whose words are foreign to the spec.

    ## Why it matters
    Either a requirement is missing, or the task is work that nobody asked for.

    ## Fix
    Cite what the task serves, write the requirement for it, or drop it.
    """
    if (unchecked := unavailable(bundle, Role.TASKS)) is not None:
        yield from unchecked
    elif bundle.stage is not Stage.DONE and not states_its_scope(bundle) and (found := list(strays(bundle, Kind.TASK))):
        excluded = {each.item for each in excluded_work(bundle)}
        for task in (each for each in found if each not in excluded and _is_worth_asking_about(each, bundle)):
            yield Report(
                task.span,
                f"{named(task)} cites nothing, and nothing in the spec resembles it",
                "Cite the requirement that it serves, or add that requirement",
                cause="orphan-task" if len(found) > _MOST_STRAYS else None,
            )


def _is_worth_asking_about(task: Item, bundle: Bundle) -> bool:
    """Where no task cites anything, only its words single one out, and only a draft is reviewed for that."""
    if task.state is State.DONE or Tag.OPTIONAL in task.tags or "(optional" in _heading(task).lower():
        return False
    conventions = bundle.conventions
    others_cite = conventions.tasks_cite_requirements or conventions.tasks_cite_stories
    return others_cite or (bundle.stage is Stage.DRAFTING and _is_foreign(task, bundle))


@rule("beyond-scope", Pass.DRIFT, Severity.CRITICAL, family=Family.NO_BASIS, basis=Basis.APPROXIMATE)
def beyond_scope(bundle: Bundle) -> Results:
    """A decision or task cites nothing, and fits nothing in the PRD's scope or, for a task, in the design.

    It applies where the PRD states its scope. The work that `orphan-task` exempts is exempt, and so is a task
    that says `implements: scope_in`.

    It is CRITICAL for one or two items whose words are foreign to the documents, and otherwise LOW. A finished feature
    gets only the former, as LOW.

    ## Why it matters
    The feature grows by work that nobody agreed to.

    ## Fix
    Cite the requirement that it serves, add it to the scope, or drop it.
    """
    if bundle.conventions.design_addresses_requirements and (reason := bundle.why_missing(Role.REQUIREMENTS)):
        yield Unchecked(reason)
    elif states_its_scope(bundle) and (found := [*strays(bundle, Kind.DECISION), *strays(bundle, Kind.TASK)]):
        excluded = {each.item for each in excluded_work(bundle)}
        found = [each for each in found if each not in excluded]
        are_few = len(found) <= _MOST_STRAYS
        for item in found:
            is_strong = are_few and _is_foreign(item, bundle)
            if not is_worth_saying(bundle, is_strong):
                continue
            has_design = item.kind is Kind.TASK and bundle.document(Role.DESIGN)
            yield Report(
                item.span,
                f"{named(item)} cites nothing and fits nothing in the scope of {file_name(bundle, Role.REQUIREMENTS)}"
                + (" or in the design" if has_design else ""),
                "Cite the requirement that it serves, add it to the scope, or drop it",
                related=[Related(entry.span, "The scope starts here") for entry in bundle.scope_in[:1]],
                severity=volume(bundle, is_strong),
                cause=None if are_few else "beyond-scope",
            )


def _is_foreign(item: Item, bundle: Bundle) -> bool:
    language = language_of(each.title for each in bundle.items)
    own = key_terms(without_ids(item.title), language)
    others = (each.outline for each in bundle.documents if each.path != item.span.path and each.role is not Role.TASKS)
    known = {term for outline in others for term in own & outline.derive(vocabulary, language)}
    return len(own) > _FEWEST_TERMS and len(known) <= _FOREIGN_SHARE * len(own)


def states_its_scope(bundle: Bundle) -> bool:
    """A list of exclusions alone bounds the scope only where the design, too, is held to the requirements."""
    return bool(bundle.scope_in or bundle.scope_out) and bundle.conventions.design_addresses_requirements


def strays(bundle: Bundle, kind: Kind) -> Iterator[Item]:
    """A decision is held against the requirements document, and a task against every document but its own."""
    if not (loose := _uncited(bundle, kind)):
        return
    wanted = [item.title for item in bundle.of_kind(Kind.REQUIREMENT, Kind.STORY)] or [e.value for e in bundle.scope_in]
    if not wanted or differ_in_language(wanted, [item.title for item in bundle.of_kind(kind)]):
        return
    language, parent_of = language_of(wanted), parents(bundle.of_kind(kind))
    roles = (Role.REQUIREMENTS,) if kind is Kind.DECISION else (Role.REQUIREMENTS, Role.DESIGN, Role.SIDE)
    documents = [each for role in roles for each in bundle.documents if each.role is role]
    read = []
    for document in documents:  # One at a time, as the first nearly always settles it.
        ruled_out = frozenset(entry.span.line for entry in bundle.scope_out if entry.span.path == document.path)
        known = document.outline.derive(passages, language, ruled_out)
        if not (loose := [item for item in loose if not _fits(item, parent_of.get(item), known, language)]):
            return
        read.append(known)
    loose = [item for item in loose if not _is_chore(_list_label(item, bundle))]
    if len(loose) > _MOST_STRAYS:
        parts = {item: key_terms(without_ids(_heading(item)), language) for item in loose}
        loose = [item for item in loose if not (parts[item] and any(_is_known(parts[item], each) for each in read))]
        loose = [item for item in loose if _is_foreign(item, bundle)]
    yield from loose


def _list_label(item: Item, bundle: Bundle) -> str:
    outline = bundle.outline(item.span.path)
    return outline.derive(_list_labels).get(item.extent.line, "") if outline else ""


def _list_labels(outline: Outline) -> dict[int, str]:
    """For the line of each list item, the label that leads into its list, such as "Exit criteria:"."""
    labels, label = {}, ""
    for block in outline.blocks:
        if block.kind is BlockKind.ITEM:
            labels[block.line] = label
        elif block.parent is None:
            line = outline.lines[block.end - 1].strip() if block.kind is BlockKind.PARAGRAPH else ""
            label = line if line.endswith((":", "：", "**")) else ""
    return labels


def _uncited(bundle: Bundle, kind: Kind) -> list[Item]:
    items = bundle.live(kind)
    citing = {each.source for each in bundle.citations if each.source and each.kind is not kind}
    citing |= {link.source for link in bundle.links if link.target.kind is not kind}
    parent_of = parents(items)
    settled = citing | set(parent_of.values())
    loose = [item for item in items if item not in settled and parent_of.get(item) not in citing]
    loose = [
        item for item in loose if item.tags.isdisjoint((Tag.CHORE, Tag.IN_SCOPE)) and item.state is not State.SKIPPED
    ]
    return [item for item in loose if not any(map(_is_chore, (item.title, _heading(item), *item.section[1:])))]


@lru_cache(maxsize=2048)
def _is_chore(title: str) -> bool:
    return bool(_CHORE.search(title.lower()))


def _heading(item: Item) -> str:
    """The outermost is the document's title."""
    return item.section[-1] if len(item.section) > 1 or (item.section and item.section[0][:1].isdigit()) else ""


def _fits(item: Item, parent: Item | None, known: Passages, language: str) -> bool:
    title = key_terms(without_ids(item.title), language)
    whole = key_terms(wording(item), language)
    # Saying that something is not done is no work.
    if len(whole) < _FEWEST_TERMS or not key_terms(" ".join(affirmed(without_ids(item.title))), language):
        return True
    context = key_terms(parent.title, language) if parent else frozenset()
    if any(_is_known(terms, known) for terms in (title, whole, context) if terms):
        return True
    # A step of a part that fits need only lean towards the spec.
    heading = key_terms(without_ids(_heading(item)), language)
    return bool(heading & known.vocabulary) and len(whole & known.vocabulary) >= _LEANING_SHARE * len(whole)


def _is_known(terms: frozenset[str], known: Passages) -> bool:
    """A long document has many words by chance, so unless it has nearly all they must meet in one line."""
    present = terms & known.vocabulary
    if len(present) >= _KNOWN_SHARE * len(terms) or (len(terms) <= _FEWEST_TERMS and present):
        return True
    needed = _SHARED_IN_A_LINE if len(terms) > _SHORT_TITLE else _FEWEST_TERMS
    return len(present) >= needed and any(len(present & line) >= needed for line in known.lines.values())
