"""The citations of an audited feature: IDs in prose, and those in fields, which are never illustrations."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from specloom.markdown import Outline
from specloom.model import Bundle, Citation, Item, Kind, Project
from specloom.read.definitions import Index
from specloom.read.ids import Id, Prefixes
from specloom.read.mentions import Mention, written_mentions
from specloom.read.prefixed import prefixed_drafts
from specloom.read.resolve import Resolver
from specloom.text import Source, Span, regex

CRITERION = "AC"
_ALWAYS_DEFINED = ("FR", "NFR", CRITERION)
_WORD = regex(r"(?<![\w/.-])[A-Za-z]+[_-]?\d+(?:\.\d+)*[a-z]?(?![\w/-]|\.\w)")


class Citing:
    def __init__(self, bundle: Bundle, index: Index, project: Project) -> None:
        self._prefixes = bundle.config.id_prefixes
        self._index = index
        self._resolver = Resolver(bundle, index, project)

    def in_fields(self, outline: Outline, fields: tuple[Span, ...], source: Item | None = None) -> list[Citation]:
        mentions = outline.derive(_field_mentions, fields, self._prefixes, self._index.subnumbered)
        found = self._resolver.citations(mentions, _owned_by(source, outline))
        # The shared reader takes a family that the spec does not have at all for something else.
        resolved = {citation.span for citation in found}
        found += [
            Citation(each.shown, Kind.REQUIREMENT, each.span, None, source, each.form)
            for each in mentions
            if each.firm and each.span not in resolved and each.id.root in _ALWAYS_DEFINED
        ]
        return found

    def in_prose(self, outline: Outline, fields: tuple[Span, ...], owners: Mapping[int, Item]) -> list[Citation]:
        """All that lies outside `fields`. A document may list criteria of its own, which cite nothing."""
        own = outline.derive(_own_criteria, self._prefixes)
        by_line = defaultdict(list)
        for field in fields:
            for line in field.lines:
                by_line[line].append(field)
        mentions = [
            each
            for each in outline.scan(written_mentions, self._prefixes, self._index.subnumbered)
            if not any(map(each.span.overlaps, by_line.get(each.span.line, ())))
            and (each.id not in own or self._index.find(each.id))
        ]
        return self._resolver.citations(mentions, owners)

    def in_micro_spec(self, outline: Outline, fields: tuple[Span, ...], item: Item) -> list[Citation]:
        return self.in_prose(outline, fields, _owned_by(item, outline))


def _owned_by(item: Item | None, outline: Outline) -> dict[int, Item]:
    return dict.fromkeys(range(len(outline.lines)), item) if item else {}


def _field_mentions(
    outline: Outline, fields: tuple[Span, ...], prefixes: Prefixes, subnumbered: frozenset[str]
) -> list[Mention]:
    """Scans a copy that has only the fields, without the quotes and code marks that would make examples of IDs."""
    if not fields:
        return []
    lines = [""] * (max(field.end_line for field in fields) + 1)
    for field in sorted(fields):
        for number in field.lines:
            is_data = number in outline.front_matter
            text = outline.source.lines[number].partition(" #")[0] if is_data else outline.lines[number]
            start = max(field.column if number == field.line else 0, len(lines[number]))
            kept = text[start : field.end_column if number == field.end_line else None]
            lines[number] = lines[number].ljust(start) + re.sub(r"[\"'`~<]", " ", kept)
    own = outline.derive(_own_criteria, prefixes)
    mentions = written_mentions(
        Outline(Source(outline.path, "\n".join(lines))), range(len(lines)), prefixes, subnumbered
    )
    return [each._replace(firm=each.id not in own) for each in mentions]


def _own_criteria(outline: Outline, prefixes: Prefixes) -> frozenset[Id]:
    """The criteria that a document defines with a checkbox."""
    if CRITERION not in outline.source.text:
        return frozenset()
    drafts = prefixed_drafts(outline, prefixes, lambda parsed, _: Kind.NOTE if parsed.root == CRITERION else None)
    return frozenset(each.id for each in drafts if each.id and outline.first_line(each.block).startswith("["))


def micro_spec_citations(outline: Outline, by_id: Mapping[str, Item], taken: Iterable[Span]) -> list[Citation]:
    """Mentions of micro specs that exist. One that does not may be planned for later."""
    skipped = set(taken)
    return [
        Citation(word, Kind.TASK, span, by_id[word])
        for word, span in outline.derive(_words)
        if word in by_id and span not in skipped and span != by_id[word].span
    ]


def _words(outline: Outline) -> Sequence[tuple[str, Span]]:
    return [
        (match[0], Span.on_line(outline.path, number, *match.span()))
        for number, line in enumerate(outline.lines)
        for match in _WORD.finditer(outline.source.lines[number] if number in outline.front_matter else line)
    ]
