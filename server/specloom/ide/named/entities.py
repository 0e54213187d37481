import re
from collections.abc import Iterable, Iterator, Sequence

from specloom.ide.cursor import is_at
from specloom.ide.named.target import Named, tasks_at
from specloom.markdown import Outline
from specloom.model import Bundle, Note
from specloom.read.entities import Entity, EntityField, definitions_of, entities_of, entity_key, name_key
from specloom.text import Span, place_name, regex, shorten

_WORD = regex(r"[A-Za-z_]\w*", re.ASCII)
_CODE_LIKE = regex(r"[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]")
_FILE_AFTER = regex(r"/|\.(?:md|[jt]sx?|py|go|rs|cs|java|kt|ya?ml|json|sql)\b")
_Member = tuple[Entity, EntityField]


def entity_at(bundle: Bundle, cursor: Span) -> Named | None:
    if not (outline := bundle.outline(cursor.path)) or cursor.line >= len(outline.lines):
        return None
    entities = entities_of(bundle)
    members = [(one, field) for each in definitions_of(bundle) for one in each.entities for field in one.fields]
    if here := next((each for each in members if is_at(each[1].span, cursor)), None):
        alike = sorted(_alike(here[1].name, here[0].name, members), key=lambda each: each != here)
        return _field(here[1].span, alike, bundle)
    if defined := next((each for each in entities if is_at(each.span, cursor)), None):
        return _entity(defined.span, defined.name, entities, bundle)
    coded = list(_identifiers(outline, [cursor.line]))
    for entity in sorted(entities, key=lambda each: -len(each.name)):
        mentions = (*_spelt(outline, [cursor.line], entity.name), *_coded(coded, entity.name))
        if span := next((each for each in mentions if is_at(each, cursor)), None):
            return _entity(span, entity.name, entities, bundle)
    for span, word in coded:
        if is_at(span, cursor) and (found := _alike(word, _holder(outline, span), members)):
            return _field(span, found, bundle)
    return None


def _entity(span: Span, name: str, entities: Sequence[Entity], bundle: Bundle) -> Named:
    alike = [each for each in entities if entity_key(each.name) == entity_key(name)]
    alike.sort(key=lambda each: -len(each.fields))  # The fullest definition is the one to go to.
    names = {each.name for each in alike}
    mentions: list[Span] = []
    for outline in (each.outline for each in bundle.documents):
        lines = range(len(outline.lines))
        mentions += (place for each in names for place in _spelt(outline, lines, each))
        mentions += _coded(_identifiers(outline, lines), name)
    fields = tuple((shorten(f"{each.name}: {each.summary}".rstrip(": "), 90), each.span) for each in alike[0].fields)
    notes = [Note("Fields", places=fields)] if fields else []
    notes += [Note("Values", ", ".join(alike[0].values))] if alike[0].values else []
    notes += [Note("Also defined in", places=tuple((place_name(each.span), each.span) for each in alike[1:]))]
    summary = next((each.summary for each in alike if each.summary), "")
    places, notes = [each.span for each in alike], [each for each in notes if each.text or each.places]
    return Named(span, alike[0].name, "entity", summary, places, mentions, tasks_at(mentions, bundle), notes)


def _field(span: Span, alike: Sequence[_Member], bundle: Bundle) -> Named:
    (entity, field), *others = alike
    holders = {entity_key(each.name) for each, _ in alike}
    unrelated = [each for each in entities_of(bundle) if entity_key(each.name) not in holders]
    strangers = {entity_key(each.name) for each in unrelated}
    foreign = {each.span for one in unrelated for each in one.fields}
    mentions = [
        place
        for outline in (each.outline for each in bundle.documents)
        for place, word in _identifiers(outline, range(len(outline.lines)))
        if name_key(word) == name_key(field.name)
        and place not in foreign
        and entity_key(_holder(outline, place)) not in strangers
    ]
    places = tuple((shorten(f"{one.name}.{each.name}: {each.summary}", 90), each.span) for one, each in others)
    name = f"{entity.name}.{field.name}" if entity.is_named else field.name
    notes = [Note("Also defined as", places=places)] if places else []
    definitions = [each.span for _, each in alike]
    return Named(span, name, "field", field.summary, definitions, mentions, tasks_at(mentions, bundle), notes)


def _alike(name: str, holder: str, members: Sequence[_Member]) -> list[_Member]:
    """Those of the entity that holds it, where that is known."""
    named = [each for each in members if name_key(each[1].name) == name_key(name)]
    return [each for each in named if entity_key(each[0].name) == entity_key(holder)] or named


def _holder(outline: Outline, span: Span) -> str:
    """The `Loan` of `Loan.due_on`."""
    found = re.search(r"(\w+)\.$", outline.source.lines[span.line][max(0, span.column - 80) : span.column])
    return found[1] if found else ""


def _spelt(outline: Outline, lines: Sequence[int], name: str) -> Iterator[Span]:
    """In prose it has its own spelling, as "loan" may be any loan."""
    spelt = re.compile(rf"(?<![\w/]){re.escape(name)}s?(?![A-Za-z\d_])", re.ASCII)
    for number in lines if not name.islower() else ():
        line = outline.source.lines[number]
        found = (each for each in spelt.finditer(line) if not _FILE_AFTER.match(line, each.end()))
        yield from (Span.on_line(outline.path, number, *each.span()) for each in found)


def _coded(identifiers: Iterable[tuple[Span, str]], name: str) -> Iterator[Span]:
    """In code it has any spelling."""
    return (span for span, word in identifiers if entity_key(word) == entity_key(name))


def _identifiers(outline: Outline, lines: Sequence[int]) -> Iterator[tuple[Span, str]]:
    """The words that are in code, or are written as code is."""
    for number in lines:
        line, is_fenced = outline.source.lines[number], outline.fence_at(number)
        for word in _WORD.finditer(line):
            is_code = is_fenced or _CODE_LIKE.search(word[0]) or outline.code_span_at(number, word.start())
            is_code = is_code or re.match(r"\w\.", line[max(0, word.start() - 2) : word.start()])
            if is_code and not _FILE_AFTER.match(line, word.end()) and line[word.start() - 1 : word.start()] != "/":
                yield Span.on_line(outline.path, number, *word.span()), word[0]
