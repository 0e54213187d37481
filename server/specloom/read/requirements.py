"""What a requirements document defines, by ID or by position: item 3 of the list under requirement 2 is `2.3`."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from specloom.markdown import Block, BlockKind, Outline, after_box
from specloom.model import Kind, Naming, Tag
from specloom.read import words
from specloom.read.drafts import Definitions, Draft, build, section_titles
from specloom.read.ids import END, NUMBER, NUMBERED, Id, Prefixes, id_pattern, kind_of, parse_id, parse_number
from specloom.read.prefixed import prefixed_drafts
from specloom.read.repeats import settle_repeats
from specloom.read.scope import scope_entries
from specloom.text import Span, paths, regex

OTHER_REQUIREMENT_WORDS = (
    r"Exigences?|Anforderung(?:en)?|Требовани[еяй]|Вимог[аи]|Yêu cầu|Persyaratan|Kebutuhan|Gereksinim(?:ler)?"
    r"|Wymagani[ae]|Vereisten?|Krav|Požadav(?:ek|ky)|Cerin[țţ][aăe]|ข้อกำหนด|المتطلب(?:ات)?"
    r"|需求|要件|要求|요구 ?사항|요건"
)
REQUIREMENT_WORD = rf"Requirements?|Requisit(?:os?|i)|Requerim(?:ie|e)ntos?|Reqs?\.?|{OTHER_REQUIREMENT_WORDS}"
_CRITERIA_LABEL = regex(
    r"acceptance criteria|受け?入れ?(?:基準|条件)|验收(?:标准|准则|条件)|驗收標準|(?:수용|인수|수락|승인) ?"
    r"(?:기준|조건)"
    r"|crit[eé]rios de ace|crit[eè]res d.accept|criteri di accett|(?:akzeptanz|abnahme)kriterien|acceptatiecriteria"
    r"|критери[иї] при|tiêu chí (?:chấp nhận|nghiệm thu)|kriteria penerimaan|kabul (?:kriter|ölçüt)|kryteria akcept",
    re.IGNORECASE,
)
_GROUP = regex(rf"[\W\d]{{0,12}}?(?:{REQUIREMENT_WORD}) ?#?({NUMBER}){END}", re.IGNORECASE)
_BARE_GROUP = regex(r"[*_]*(\d{1,4})[.:)]? ")
_WRITTEN_CRITERION = regex(rf"[ *_]*+(?:\[.\] )?[*_]*+(?:AC[ -]?)?(\d{{1,4}}(?:\.\d{{1,4}})+){END}")
_OWN_KINDS = (Kind.REQUIREMENT, Kind.STORY, Kind.OUTCOME)
_REQUIREMENT_SECTION = regex(rf"{REQUIREMENT_WORD}|acceptance|criteria|features|验收|受入|功能|機能", re.IGNORECASE)
_OTHER_SECTION = regex(
    r"\b(?:scope|goals?|risks?|questions?|assumptions?|background|context|glossary|references?|success|metrics|done"
    r"|dependenc\w+|users?(?! stor)|personas?|who|why|overview|timeline|notes|edge cases|entities|change ?log"
    r"|contents|clarifications?|faq|q ?& ?a|(?:revision|version) history)\b"
    r"|澄清|釐清|明確化|範圍|風險|術語|參考|范围|风险|背景|术语|用語|参考|成功",
    re.IGNORECASE,
)
_SETS_ASIDE = regex(
    r"\b(?:scope|goals?|risks|questions|assumptions|dependencies|edge cases|clarifications?|success)\b"
    r"|澄清|釐清|明確化|範圍|風險|范围|风险|成功",
    re.IGNORECASE,
)
_BINDING = regex(r"\b(?:must|shall|should)\b|必须|必須|应当", re.IGNORECASE)
_SCENARIO = regex(
    r"(?:\bgiven\b|\bdad[oa]s?\b|假设|假定|给定|前提|주어진)(?s:.{0,600}?)(?:\bthen\b|\bentão\b|\bentonces\b|那么|则|그러면)"
    r"|(?:acceptance (?:scenarios?|criteria|tests?)|验收|驗收|受け?入れ?|수락|인수|수용|de aceit"
    r"|de acept)[^\n]{0,40}\s+(?:[-*+|]|\d+[.)]) ?\w*\W*\w"
    r"|acceptance (?:scenarios?|criteria|tests?)\W{1,5}\w+ \w",
    re.IGNORECASE,
)
_EARS = regex(r"\b(?:SHALL|WHEN|MUST)\b")
_BUGFIX_SECTIONS = [regex(rf"{word} behaviou?r", re.IGNORECASE) for word in ("current", "expected", "unchanged")]
_SHORTEST_REQUIREMENT = 8


def numbered_drafts(outline: Outline, allow_bare_headings: bool) -> list[Draft]:
    headings = [(each, _GROUP.match(outline.lines[each.line], each.column)) for each in outline.headings]
    if allow_bare_headings and not any(match for _, match in headings):
        headings = [(each, _bare_group(outline, each)) for each in outline.headings]
    groups = {heading: match for heading, match in headings if match}
    levels, numbers = {heading.level for heading in groups}, {match[1] for match in groups.values()}
    for heading in (each for each in outline.headings if each.level in levels and each not in groups):
        if (bare := _bare_group(outline, heading)) and bare[1] not in numbers:  # `### 2 Refunds` among the others.
            groups[heading] = bare
    drafts = []
    for heading, match in groups.items():
        number = parse_number(match[1])
        end = _end_of_group(outline, heading)
        inside = outline.blocks_in(heading.line + 1, end)
        own = inside[: next((index for index, block in enumerate(inside) if block in groups), None)]
        criteria = list(_criteria(outline, own, number))
        kind = Kind.GROUP if criteria or len(own) < len(inside) else Kind.REQUIREMENT
        span = Span.on_line(outline.path, heading.line, *match.span(1))
        group = Draft(Id(NUMBERED, number), match[1], kind, heading, span, end=end)
        for draft in (group, *criteria):
            if any(outline.first_line(block).startswith("~~") for block in (heading, draft.block)):
                draft.tags.add(Tag.RETIRED)
            drafts.append(draft)
    return drafts


def _free_criteria(outline: Outline) -> list[Draft]:
    """Kiro's bugfix.md has `2.1 WHEN ...` under headings with no number. Its first section describes the defect."""
    is_bugfix = paths.name(outline.path).lower().startswith("bugfix") or "-bugfix" in paths.name(outline.path).lower()
    drafts: list[Draft] = []
    for block in (each for each in outline.blocks if not each.level or is_bugfix):
        for line in range(block.line, block.end):
            match = _WRITTEN_CRITERION.match(outline.lines[line], block.column * (line == block.line))
            if match and (is_bugfix or _EARS.search(outline.lines[line])):
                if drafts and drafts[-1].block is block:
                    drafts[-1].end = line
                span = Span.on_line(outline.path, line, *match.span(1))
                drafts.append(Draft(Id(NUMBERED, parse_number(match[1])), match[1], Kind.REQUIREMENT, block, span))
    for number, title in enumerate(_BUGFIX_SECTIONS if is_bugfix and not drafts else (), 1):
        if heading := next((each for each in outline.headings if title.search(outline.title(each))), None):
            drafts += _criteria(outline, outline.inside(heading), (number,))
    sections: dict[int, Block | None] = {}
    for draft in drafts:
        assert draft.id
        sections.setdefault(draft.id.number[0], draft.block.heading)
    for number, heading in sections.items():
        if heading and list(sections.values()).count(heading) == 1:
            drafts.append(group := Draft.unnamed(Kind.GROUP, heading, outline, heading.column))
            group.id, group.shown = Id(NUMBERED, (number,)), str(number)
    for draft in drafts if is_bugfix and len(sections) > 1 else ():
        if draft.id and draft.id.number[0] == 1 and "SHALL" not in outline.lines[draft.span.line]:
            draft.tags.add(Tag.DEFECT)
    return drafts


def _end_of_group(outline: Outline, heading: Block) -> int:
    """Under `#### Requirement 13`, the criteria's own `####` heading is a sibling."""
    following = outline.block_at(heading.extent)
    is_criteria = following and following.level == heading.level and _CRITERIA_LABEL.match(outline.title(following))
    return following.extent if following and is_criteria else heading.extent


def _bare_group(outline: Outline, heading: Block) -> re.Match[str] | None:
    """`### 2. Refunds` is a requirement only if it has criteria of its own."""
    match = _BARE_GROUP.match(outline.lines[heading.line], heading.column)
    labelled = match and any(each.heading is heading and _is_label(outline, each) for each in outline.inside(heading))
    return match if labelled else None


def _is_label(outline: Outline, block: Block) -> bool:
    lines = outline.lines[block.line : block.end]
    return block.kind is not BlockKind.ROW and any(len(line) < 60 and _CRITERIA_LABEL.search(line) for line in lines)


def _criteria(outline: Outline, blocks: list[Block], group: tuple[int, ...]) -> Iterator[Draft]:
    label = next((block for block in blocks if _is_label(outline, block) and not block.marker[:1].isdigit()), None)
    later: list[Block] = []
    if label:
        stops = [each.line for each in blocks if each.line > label.line and 0 < each.level <= label.level]
        stop = min(stops, default=len(outline.lines))
        later = [block for block in blocks if block.line >= stop]
        blocks = [block for block in blocks if label.line <= block.line < stop]
    if written := list(_written_criteria(outline, blocks, group)):
        known = {each.id for each in written}
        yield from written
        yield from (each for each in _written_criteria(outline, later, group) if each.id not in known)
        return
    items = [
        each for each in blocks if each.kind is BlockKind.ITEM and each is not label and each.parent in (None, label)
    ]
    ordered = [item for item in items if item.marker[0].isdigit()]
    ordered += _counting_on(later, int(ordered[-1].marker[:-1])) if ordered else ()
    numbers = [int(item.marker[:-1]) for item in ordered]
    # `1. 1. 1.` and lists that start again render by position; otherwise what is written is what was cited.
    by_position = len(set(numbers)) == 1 < len(numbers) or any(b == 1 < a for a, b in pairwise(numbers))
    for position, item in enumerate(ordered or (items if label else []), 1):
        parsed = Id(NUMBERED, (*group, numbers[position - 1] if ordered and not by_position else position))
        draft = Draft.unnamed(Kind.REQUIREMENT, item, outline, item.column)
        if ordered:
            start = outline.lines[item.line].index(item.marker)
            draft.span = Span.on_line(outline.path, item.line, start, start + len(item.marker) - 1)
            draft.naming = Naming.POSITION
        draft.id, draft.shown = parsed, ".".join(map(str, parsed.number))
        yield draft


def _counting_on(blocks: list[Block], last: int) -> Iterator[Block]:
    """The lists under later subheadings that start where the criteria stopped."""
    items = (each for each in blocks if each.marker[:1].isdigit() and not each.parent)
    for _, section in groupby(items, key=lambda item: item.heading):
        for item in section:
            if int(item.marker[:-1]) != last + 1:
                break
            last += 1
            yield item


def _written_criteria(outline: Outline, blocks: list[Block], group: tuple[int, ...]) -> Iterator[Draft]:
    for block in blocks:
        lines = block.openings
        matches = [(n, _WRITTEN_CRITERION.match(outline.lines[n], block.column * (n == block.line))) for n in lines]
        found = [(line, match) for line, match in matches if match and parse_number(match[1])[:-1] == group]
        for index, (line, match) in enumerate(found):
            span = Span.on_line(outline.path, line, *match.span(1))
            end = found[index + 1][0] if index + 1 < len(found) else None
            yield Draft(Id(NUMBERED, parse_number(match[1])), match[1], Kind.REQUIREMENT, block, span, end=end)


def read_requirements(outline: Outline, prefixes: Prefixes) -> Definitions:
    return build(requirement_drafts(outline, prefixes), outline)


def requirement_drafts(outline: Outline, prefixes: Prefixes) -> list[Draft]:
    """For a format that has states or tags to add."""

    def classify(parsed: Id, _block: Block) -> Kind | None:
        kind = kind_of(parsed, prefixes)
        return kind if kind in _OWN_KINDS else None if kind else Kind.NOTE

    drafts = prefixed_drafts(outline, prefixes, classify)
    drafts += _closing_ids(outline, prefixes, drafts)
    has_requirements = any(draft.kind is Kind.REQUIREMENT for draft in drafts)
    numbered = numbered_drafts(outline, allow_bare_headings=not has_requirements)
    numbered = numbered or ([] if has_requirements else _free_criteria(outline))
    taken = {draft.span.line for draft in numbered}
    drafts = [draft for draft in drafts if draft.span.line not in taken] + numbered
    drafts = settle_repeats(drafts, outline)
    if not has_requirements and not numbered:
        drafts += [] if _promote_notes(drafts, outline) else _unnamed_requirements(drafts, outline)
    for story in (draft for draft in drafts if draft.kind is Kind.STORY):
        fenced = [n for n in range(story.block.line, story.block.extent) if outline.fence_at(n)]
        text = "\n".join(
            outline.lines[story.block.line : story.block.extent] + [outline.source.lines[n] for n in fenced]
        )
        if _SCENARIO.search(text) or story.block.kind is not BlockKind.HEADING:  # A one-line story has no room for any.
            story.tags.add(Tag.HAS_SCENARIO)
    return drafts


def _closing_ids(outline: Outline, prefixes: Prefixes, opening: list[Draft]) -> list[Draft]:
    """`### Refunds (FR-2)` defines FR-2 where several headings do so, and no line opens with an ID like it."""
    taken = {each.span.line for each in opening}
    series = {(each.id.stem, len(each.id.number)) for each in opening if each.id}
    heads = {Id(each.id.stem, each.id.number[:-1]) for each in opening if each.id}
    found: dict[Id, Draft] = {}
    for heading in (each for each in outline.headings if each.line not in taken):
        line = outline.lines[heading.line].rstrip(" *#")
        start = max(line.rfind("("), line.rfind("[")) + 1
        match = id_pattern(prefixes).fullmatch(line, start, len(line) - 1) if line.endswith((")", "]")) else None
        if not match or _GROUP.match(line, heading.column):
            continue
        parsed = parse_id(match)
        if (kind := kind_of(parsed, prefixes)) in _OWN_KINDS and (parsed.stem, len(parsed.number)) not in series:
            span = Span.on_line(outline.path, heading.line, *match.span())
            kind = Kind.GROUP if parsed in heads and kind is Kind.REQUIREMENT else kind
            found.setdefault(parsed, Draft(parsed, match[0], kind, heading, span, body=heading.column))
    return list(found.values()) if len(found) > 1 else []


def _sections(block: Block, outline: Outline) -> tuple[str, ...]:
    titles = outline.derive(section_titles, block.heading)
    return titles[1:] if titles and outline.headings[0].level == 1 else titles


def _promote_notes(drafts: list[Draft], outline: Outline) -> bool:
    """With no familiar IDs, a home-made series such as `AC1` or `AUTH-3` holds the requirements."""
    promoted = False
    sizes = Counter(parsed.root for parsed in {draft.id for draft in drafts} if parsed)
    for draft in drafts:
        if draft.id and sizes[draft.id.root] == 1 and draft.id.number[-1:] != (1,):
            continue  # A lone `R2` or `ISO-8601` is a name.
        sections = _sections(draft.block, outline)
        in_section = any(map(_REQUIREMENT_SECTION.search, sections)) and not _OTHER_SECTION.search(sections[-1])
        if draft.kind is Kind.NOTE and draft.id and (draft.id.root == "AC" or in_section):
            draft.kind, promoted = Kind.REQUIREMENT, True
    return promoted


def _unnamed_requirements(named: list[Draft], outline: Outline) -> list[Draft]:
    """List items: those of the requirement sections where there are any, else those of no other purpose."""
    scope = {entry.span.line for entries in outline.derive(scope_entries) for entry in entries}
    # The ID in a title, as in `# SPEC-003: Queues`, is the document's own.
    parts = (draft.block for draft in named if draft.kind is not Kind.NOTE or draft.block.level != 1)
    taken = scope | {line for block in parts for line in range(block.line, block.extent)}
    items, label = [], ""
    for block in outline.blocks:
        if block.kind is not BlockKind.ITEM:
            label = (
                label if block.parent else outline.title(block)[:40] if outline.first_line(block)[:2] == "**" else ""
            )
        elif not block.parent and block.line not in taken and len(outline.title(block)) >= _SHORTEST_REQUIREMENT:
            is_metadata = not _sections(block, outline) and re.match(
                r"\*\*[^*]{1,20}(?:\*\*:|:\*\*)", outline.first_line(block)
            )
            is_question = re.match(words.QUESTION_OR_ANSWER, outline.title(block))
            items += (
                [] if is_metadata or is_question else [(block, [*_sections(block, outline), *filter(None, [label])])]
            )
    neutral = [(block, titles) for block, titles in items if not _is_other(titles, outline.title(block))]
    chosen = [block for block, titles in neutral if any(map(_REQUIREMENT_SECTION.search, titles))]
    return [
        Draft.unnamed(Kind.REQUIREMENT, block, outline, after_box(outline, block))
        for block in chosen or [block for block, _ in neutral]
    ]


def _is_other(titles: list[str], text: str) -> bool:
    """Among the requirements, a heading over what "must" be names a part of the product, as "Timeline editor" does."""
    is_binding = False
    for title in titles:
        if re.search(REQUIREMENT_WORD, title, re.I):
            is_binding = bool(_BINDING.search(text))
        elif (_SETS_ASIDE if is_binding else _OTHER_SECTION).search(title):
            return True
    return False
