"""Signs that an ID is not the feature's to define, so that it is no fault if it leads nowhere."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from specloom.markdown import BlockKind, Outline
from specloom.model import Bundle, Citation, Document, Kind, Role, Tag
from specloom.read.definitions import Index
from specloom.read.drafts import Draft
from specloom.read.ids import Prefixes, kind_of, name_key
from specloom.read.prefixed import prefixed_drafts
from specloom.read.task_boxes import GLUED, IS_TASK
from specloom.text import Span, paths, regex

_REACH = 160
_SENTENCE_END = regex(r"。|[.!?] (?=[A-Z])")
_FEATURE_NUMBER = regex(r"(?<![A-Za-z0-9_/.~,:#–-])(?<!\d, )0\d\d(?![A-Za-z0-9_%]|[.,]\d)")
_DOCUMENT = regex(r"[\w./-]{1,120}\.(?:md|pdf|docx?)\b")
_OWN_DOCUMENT = regex(r"(?:\./|\.\./)?(?:spec|prd|requirements|design|plan|tasks|bugfix)(?:\.v\d+)?\.md", re.I)
_ELSEWHERE_BEFORE = regex(
    r"\b(?:(?:another|other|previous|prior|earlier|parent|sibling|upstream|original|separate|master|old)"
    r" (?:\w+ )?(?:feature|spec|prd|epic|document|plan)s?\b"
    r"|(?:inherited|carried over|renumbered) from|formerly|previously"
    r"|next (?:free|available|unused|(?:task )?(?:id|number))|(?:start|continu|resum)\w* (?:at|from))[^.;]{0,40}$"
    r"|(?:沿用|延续|继承|承接|原|旧|기존)\W{0,3}$",
    re.IGNORECASE,
)
_ELSEWHERE_AFTER = regex(
    r"\+(?! ?[\w\[*`])|\+ [a-z]|\W{0,3}(?:onwards?\b|and (?:up|above|beyond)\b|延续|沿用|以降|起\b|[^,;。]{0,8}不适用"
    r"|(?:is|are) (?:reserved|unused|skipped|not used|the next)"
    r"|(?:of|in|from) (?:the |an? )?(?:[\w-]+ ){1,3}(?:feature|spec|PRD|epic|document)\b)"
)


def excuse_foreign(bundle: Bundle, index: Index) -> None:
    """Makes such citations no longer firm. Only those that dangle are looked at, so a sound bundle costs nothing."""
    dangling: dict[str, list[Citation]] = defaultdict(list)
    for each in bundle.citations:
        if each.firm and not each.target and not each.elsewhere:
            dangling[each.span.path].append(each)
    if not dangling:
        return
    from specloom.read.removals import is_said_to_be_gone  # Few checks get here.

    # What one sentence puts in another feature is that feature's wherever it is named.
    foreign = {name_key(each.id) for each in bundle.citations if each.elsewhere}
    numbers = [task.id[0].isdigit() for task in bundle.of_kind(Kind.TASK) if task.key]
    are_bare, excused = bool(numbers) and all(numbers), set()
    for document in (each for each in bundle.documents if each.path in dangling):
        own = set(_own_ids(document, bundle.config.id_prefixes, index))
        for each in dangling[document.path]:
            line = document.outline.lines[each.span.line]
            is_glued = GLUED.search(line, max(0, each.span.column - 16), each.span.end_column)
            if is_glued or is_said_to_be_gone(line, each.run or each.span):
                foreign.add(name_key(each.id))
            # Requirements are written before the tasks, so a task that they name is of an earlier feature.
            is_early = each.kind is Kind.TASK and document.role is Role.REQUIREMENTS
            is_ticket = are_bare and each.kind is Kind.TASK and "-" in each.id  # `TASK-036` of a project's board.
            if (
                is_early
                or is_ticket
                or name_key(each.id) in own
                or _is_put_elsewhere(line, each.run or each.span, bundle)
            ):
                excused.add(each)
    excused |= {each for some in dangling.values() for each in some if name_key(each.id) in foreign}
    bundle.citations = [replace(each, firm=False) if each in excused else each for each in bundle.citations]


def _recorded_removals(bundle: Bundle) -> Iterator[Citation]:
    for each in bundle.citations:
        is_retired = each.target is not None and Tag.RETIRED in each.target.tags
        if each.firm and (is_retired or not each.target) and (outline := bundle.outline(each.span.path)):
            from specloom.read.removals import is_history, is_said_to_be_gone

            span = each.run or each.span
            if is_history(outline, span, is_retired=is_retired) or is_said_to_be_gone(outline.lines[span.line], span):
                yield each


def excuse_removals(bundle: Bundle) -> None:
    """A record of a removal does not rely on what it names."""
    if records := set(_recorded_removals(bundle)):
        bundle.citations = [replace(each, firm=False) if each in records else each for each in bundle.citations]


def is_said_to_be_elsewhere(line: str, span: Span) -> bool:
    """As in "the previous feature's FR-003" and "the next free ID is T031"."""
    before = _sentence_before(line, span)
    return bool(_ELSEWHERE_BEFORE.search(before) or _ELSEWHERE_AFTER.match(line, span.end_column))


def _sentence_before(line: str, span: Span) -> str:
    return _SENTENCE_END.split(line[max(0, span.column - _REACH) : span.column])[-1]


def _is_put_elsewhere(line: str, span: Span, bundle: Bundle) -> bool:
    if is_said_to_be_elsewhere(line, span):
        return True
    if IS_TASK.match(line):  # The files and numbers that a task names are what it works on.
        return False
    before = _sentence_before(line, span)
    sentence = before + _SENTENCE_END.split(line[span.column : span.end_column + _REACH])[0]
    own = {document.name for document in bundle.documents}
    return any(not bundle.name.startswith(number) for number in _FEATURE_NUMBER.findall(before)) or any(
        not _OWN_DOCUMENT.fullmatch(name) and name not in own and paths.name(paths.parent(name)) != bundle.name
        for name in (_DOCUMENT.findall(sentence) if "|" not in sentence else ())
    )


def _own_ids(document: Document, prefixes: Prefixes, index: Index) -> Iterator[str]:
    """A contract or a design may count a list of its own from 1, in a series or a spelling that the spec lacks."""
    if document.role in (Role.SIDE, Role.DESIGN):
        drafts = document.outline.derive(_listed, prefixes)
        firsts = [(each.id.stem, each.shown) for each in drafts if each.id and each.id.number == (1,)]
        stems = {stem for stem, shown in firsts if index.written_width(stem) != len(shown)}
        yield from (name_key(each.shown) for each in drafts if each.id and each.id.stem in stems)


def _listed(outline: Outline, prefixes: Prefixes) -> list[Draft]:
    drafts = prefixed_drafts(outline, prefixes, lambda parsed, _: kind_of(parsed, prefixes))
    return [each for each in drafts if each.block.kind is not BlockKind.ROW]
