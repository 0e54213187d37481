"""Mentions of written IDs, with their ranges and slash lists. They depend on one file only, so they are cached."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.model import Form
from specloom.read import words
from specloom.read.ids import END, PART, SUB_NUMBER, Id, Prefixes, id_pattern, parse_id, parse_number, shown_id
from specloom.read.needs import DEPENDS, LOOK_BEHIND, carries_on, follows_verb, need_at
from specloom.read.standards import is_anothers
from specloom.read.task_series import NAME, named_id
from specloom.text import Span, regex

RANGE_JOINT = r"\.{2,3}|…|~(?!~)|–|—(?! )|-|\b(?:to|through|thru|hasta|até)\b|至|到|から"
_JOINT = regex(rf"[*`]{{0,2}} ?(?:(?P<range>{RANGE_JOINT})|/) ?[*`]{{0,2}}")
_SHORT = regex(rf"(?P<series>[A-Z]{{0,5}}|#)(?P<number>\d{{1,9}}(?:\.\d{{1,4}})?)(?P<suffix>[a-z])?{END}")
_LIST_GAP = regex(r"(?:[\s,;&+/*`]|and|y|e|和|与|及|と)*")
_ONLY_IDS = regex(r"`+(?:[\s,/~.–\[\]()#-]|[A-Z]+|\d+[a-z]?|Decision|Task)++`+")
_FEATURE_NUMBER = (
    r"(?:(?:specs?|features?|特性|功能|规格|스펙)[ /#-]?(?P<number>\d{1,4}[a-z]?)|(?<![\w/.~,-])(?P<bare>0\d\d[a-z]?))"
)
_FEATURE_BEFORE = regex(
    rf"{_FEATURE_NUMBER}(?:-[\w-]+)?(?:/\w+\.md)?(?:'s|的|の|의| spec| tasks?|[ `*:#§/(])*$", re.IGNORECASE
)
_FEATURE_AFTER = regex(rf"\W{{0,2}}(?:(?:of|in|from|de|do) (?:the )?|\(){_FEATURE_NUMBER}\b", re.IGNORECASE)
_FOLDER_BEFORE = regex(r"(?<![\w-])(?P<folder>[\w-]{2,60})(?:/\w+\.md)?[`*]*(?:'s| spec| feature)?[ #/:][`*]*$")
_FOLDER_AFTER = regex(r"[`*]*\]\(<?\.\./(?P<folder>[^/)]+)/")
_ANY_FEATURE = regex(_FEATURE_NUMBER, re.IGNORECASE)
_EXAMPLE = regex(rf"(?:{words.EXAMPLE}|\blike)[^.;)]{{0,40}}$", re.IGNORECASE)
_DEPENDS_ON_NUMBER = regex(rf"{DEPENDS}(?-i:tasks? )?(?=#\d|\d{{1,3}}[a-z]?\.\d|\d{{1,3}}(?:[,_]|$))", re.IGNORECASE)
_TASK_NUMBER = regex(rf"(?:,? ?(?:and |& )?)(#?((\d{{1,3}}(?:\.\d{{1,3}})*)({PART})?)){END}(?! ?[a-z]{{4}}| ?依|%)")
_NUMBER_AS_SUBJECT = regex(r"\d[ *`]*$")
# The 6 of "User Story 1 & 6". A word after it would make it a count.
_STORY_JOINT = regex(
    r"(?:, (?:and |& )?| ?[,&+和与と] ?| (?:and|y|e|et|und) )"
    r"(?=\d\d?(?! ?(?!and |y |e |et |und )[^\W\d_和与と]))"
)
_REFERENCE_LINE = regex(r"\b(?i:covers|implements|requirements?|validates)\W{0,2}:(?:Decision|[^a-z])*+$")
_NAME = regex(NAME)
_SHARED_LEADS = frozenset({"SC-", "SC ", "AC-", "REQ-", "REQ ", "R", "D"})  # Standards and products use these too.


class Mention(NamedTuple):
    id: Id
    shown: str
    span: Span
    form: Form = Form.FULL
    run: Span | None = None
    closes_range: bool = False
    firm: bool = True
    feature: str | None = None  # The number of the feature that the text puts it in.
    folder: str | None = None  # A word beside it, which may be the name of another feature's folder.
    prerequisite: bool = False
    subject: Id | None = None  # The T014 of "T014 depends on T012".


def written_mentions(outline: Outline, lines: range, prefixes: Prefixes, subnumbered: frozenset[str]) -> list[Mention]:
    """`subnumbered` holds the stems in which `FR-031-4` is one ID."""
    scanner = _Scanner(outline, id_pattern(prefixes), subnumbered)
    return [mention for number in lines if (line := outline.lines[number]) for mention in scanner.scan(number, line)]


def fenced_mentions(outline: Outline, prefixes: Prefixes, subnumbered: frozenset[str]) -> list[Mention]:
    """A design cites from its diagrams and outlines too. What dangles there is taken for an illustration."""
    scanner = _Scanner(outline, id_pattern(prefixes), subnumbered)
    lines = [(number, outline.source.lines[number]) for fence in outline.fences for number in fence.body]
    return [
        each._replace(firm=False)
        for number, line in lines
        if "-" in line or "FR" in line
        for each in scanner.scan(number, line)
    ]


def front_matter_mentions(outline: Outline, value: Span | None, prefixes: Prefixes) -> list[Mention]:
    """The IDs under one key. Front matter is no part of the text that is scanned."""
    return [
        Mention(parse_id(match), match[0], Span.on_line(outline.path, line, *match.span()))
        for line in (value.lines if value else ())
        for match in id_pattern(prefixes).finditer(outline.source.lines[line].partition(" #")[0])
    ]


def series_mentions(outline: Outline, lines: range, ids: frozenset[Id]) -> list[Mention]:
    """Mentions of tasks whose IDs have a shape of their own. Only those that exist can be told from other words."""
    return [
        Mention(
            parsed,
            match[0],
            Span.on_line(outline.path, number, *match.span()),
            prerequisite=follows_verb(line, match.start()),
        )
        for number in lines
        if (line := outline.lines[number])
        for match in _NAME.finditer(line)
        if (parsed := named_id(match[0])) and parsed in ids and not match[0][0].isdigit()
    ]


def task_number_mentions(outline: Outline, lines: range) -> list[Mention]:
    """The bare numbers of `Depends on: #4, #5` and `_Depends: 1.2_`."""
    mentions = []
    for number in lines:
        line = outline.prose[number]
        label = _DEPENDS_ON_NUMBER.search(line) if "epend" in line or "依" in line or "locked" in line else None
        if not label:
            continue
        position, is_field = label.end(), ":" in label[0]
        # In "3.2 depends on 3.1", it is not the task that holds the line which waits.
        is_own = is_field or not _NUMBER_AS_SUBJECT.search(line[: label.start()][-8:])
        while match := _TASK_NUMBER.match(line, position):
            span = Span.on_line(outline.path, number, *match.span(2))
            parsed = Id("TASK", parse_number(match[3]), match[4] or "")
            mentions.append(Mention(parsed, f"Task {match[1]}", span, Form.SHORT, firm=is_field, prerequisite=is_own))
            position = match.end()
    return mentions


@dataclass
class _Scanner:
    outline: Outline
    pattern: re.Pattern[str]
    subnumbered: frozenset[str]

    def scan(self, number: int, line: str) -> Iterator[Mention]:
        previous: Mention | None = None
        position = 0
        while match := self.pattern.search(line, position):
            run = self._run(number, line, match)
            whole = run[0].span._replace(end_column=run[-1].span.end_column)
            position = whole.end_column
            if self._is_illustration(line, whole) or (
                match["lead"] in _SHARED_LEADS and match["number"][0] != "0" and is_anothers(line, *match.span())
            ):
                continue
            lead = self._in_context(run[0], line, whole, previous)
            for mention in run:
                previous = lead._replace(
                    id=mention.id,
                    shown=mention.shown,
                    span=mention.span,
                    form=mention.form,
                    run=whole if len(run) > 1 else None,
                    closes_range=mention.closes_range,
                    firm=lead.firm and mention.firm,
                )
                yield previous

    def _run(self, number: int, line: str, match: re.Match[str]) -> list[Mention]:
        run = [self._full(number, line, match)]
        while run[-1].id.number and (joint := _JOINT.match(line, run[-1].span.end_column)):
            full = self.pattern.match(line, joint.end())
            following = self._full(number, line, full) if full else None
            if not following or following.id.stem != run[-1].id.stem:
                following = _short(run[-1], line, joint)
            if not following or not following.id.number:
                break
            # "T001 - T002" with spaces may be a dash between two remarks, but authors mean a range by it too.
            is_range = bool(joint["range"]) and following.id[1:] > run[-1].id[1:]
            if following.form is Form.SHORT and joint["range"] and not is_range:
                break
            in_heading = line.lstrip().startswith("#")  # A heading's range may reserve numbers never used.
            run.append(following._replace(closes_range=is_range, firm=following.firm and not (is_range and in_heading)))
        while run[-1].id.stem == "US" and (joint := _STORY_JOINT.match(line, run[-1].span.end_column)):
            if not (short := _SHORT.match(line, joint.end())):
                break
            span = run[-1].span._replace(column=short.start(), end_column=short.end())
            parsed = Id("US", parse_number(short["number"]), short["suffix"] or "")
            run.append(Mention(parsed, f"US{short[0]}", span, Form.SHORT, firm=False))
        return run

    def _full(self, number: int, line: str, match: re.Match[str]) -> Mention:
        parsed, end = parse_id(match), match.end()
        shown = shown_id(match, parsed)
        if parsed.stem in self.subnumbered and (sub := SUB_NUMBER.match(line, end)):
            parsed, shown, end = parsed._replace(number=(*parsed.number, int(sub[1]))), shown + sub[0], sub.end()
        lead = match["lead"] or ""
        is_words = lead.endswith(" ") and not lead.startswith(("User Stor", "FR", "NFR"))
        firm = bool(lead) and lead[0].isupper() and not is_words
        return Mention(parsed, shown, Span.on_line(self.outline.path, number, match.start(), end), firm=firm)

    def _is_illustration(self, line: str, span: Span) -> bool:
        before = line[max(0, span.column - 200) : span.column]
        if re.search(r"\]\([^)]*$|://\S*$|[a-z]-$", before) or re.match(
            r"[\w-]*\.[a-z]{2,4}\b", line[span.end_column :][:80]
        ):
            return True  # Part of a link or a file name.
        if code := self.outline.code_span_at(span.line, span.column):
            return not _ONLY_IDS.fullmatch(line, *code)
        prose = self.outline.prose[span.line]
        return prose.count('"', 0, span.column) % 2 == 1 and prose.find('"', span.end_column) >= 0

    def _in_context(self, first: Mention, line: str, whole: Span, previous: Mention | None) -> Mention:
        columns = range(whole.column, whole.end_column)
        if previous and _LIST_GAP.fullmatch(line, previous.span.end_column, whole.column):
            needed = previous.prerequisite and carries_on(line, previous.span.end_column, columns)
            return previous._replace(firm=self._is_firm(line, whole), prerequisite=needed)
        before = line[max(0, whole.column - LOOK_BEHIND) : whole.column]
        feature = _FEATURE_BEFORE.search(before) or _FEATURE_AFTER.match(line, whole.end_column)
        folder = _FOLDER_AFTER.match(line, whole.end_column) or _FOLDER_BEFORE.search(before)
        is_kin = previous and previous.id.root == first.id.root
        earlier = range(previous.span.column, previous.span.end_column) if previous else None
        need = need_at(line, columns, earlier, is_task=first.id.stem in ("T", "TASK"))
        if not is_kin and not need.is_needed:  # A tag such as `[US1]` is no subject.
            need = need_at(line, columns, None, is_task=first.id.stem in ("T", "TASK"))
        return first._replace(
            firm=self._is_firm(line, whole),
            feature=(feature["number"] or feature["bare"]) if feature else None,
            folder=folder["folder"] if folder else None,
            prerequisite=need.is_needed,
            subject=previous.id if previous and need.by_previous else None,
        )

    def _is_firm(self, line: str, span: Span) -> bool:
        before = line[max(0, span.column - 200) : span.column]
        in_code = self.outline.code_span_at(span.line, span.column) and not _REFERENCE_LINE.search(before)
        near_other_feature = any(found["number"] for found in _ANY_FEATURE.finditer(before[-LOOK_BEHIND:]))
        return (
            not in_code
            and not _EXAMPLE.search(before[-LOOK_BEHIND:])
            and not (near_other_feature and not _FEATURE_BEFORE.search(before))
        )


def _short(previous: Mention, line: str, joint: re.Match[str]) -> Mention | None:
    """The `004` of `FR-003/004`. A number of another width is no ID: `FR-003 - 5 retries`, `T010/2`."""
    match = _SHORT.match(line, joint.end())
    written = re.search(r"([\d.]+)[A-Za-z]?$", previous.shown)
    if not match or not written or not previous.id.stem.endswith(match["series"].strip("#")):
        return None
    is_padded, is_tight = written[1].startswith("0"), " " not in joint[0]
    if not (
        len(match["number"]) >= len(written[1]) if is_padded else is_tight or match["series"] or joint[0].strip() == "~"
    ):
        return None
    if not is_padded and re.match(r"0\d", match["number"]):  # `US1-006` names a task.
        return None
    is_story = previous.id.stem == "US"
    if is_story and match["series"] == "S":  # `US2-S5` is a scenario.
        return None
    # So may `US2-5` and `US2/5` be.
    firm = previous.firm and not (is_story and joint[0] in ("-", "/"))
    number = parse_number(match["number"])
    parsed = Id(previous.id.stem, (*previous.id.number[: -len(number)], *number), match["suffix"] or "")
    kept = previous.shown[: written.start()] + "".join(f"{part}." for part in written[1].split(".")[: -len(number)])
    span = previous.span._replace(column=match.start("number"), end_column=match.end())
    return Mention(parsed, kept + line[span.column : span.end_column], span, Form.SHORT, firm=firm)
