"""Reads naming conventions and claims about testing from a sentence."""

import re
from collections.abc import Collection, Iterator

from specloom.boundaries.facts import Architecture, Claim, NamingRule, Quality, Statement
from specloom.boundaries.names import components_meant, components_mentioned
from specloom.code.packages import name_parts
from specloom.markdown.normalise import plain
from specloom.read import words
from specloom.text import regex

_KINDS = {
    r"interfaces?|interfaz|traits?|protocols?": ("interface",),
    r"class(?:es|e)?|clases?|structs?": ("class",),
    r"types?|tipos?": ("class", "interface", "enum", "type"),
    r"functions?|funcao|funcoes|funcion(?:es)?": ("function",),
    r"files?|filenames?|arquivos?|archivos?|modules?|modulos?": ("file",),
    r"component(?:e?s)?|director(?:y|ies)|folders?|packages?|pastas?|carpetas?|pacotes?|paquetes?": ("component",),
}
_CASES = {
    "snake": "snake_case",
    "kebab": "kebab-case",
    "camel": "camelCase",
    "pascal": "PascalCase",
    "lower": "lowercase",
}
_CASE = regex(r"(?<![a-z_])(?<!upper )(?<!screaming )(snake|kebab|camel|pascal|lower)[ _-]?case")
_SUFFIX = regex(r"\bend(?:s|ing)? (?:in|with)|suffix|sufi[xj]o|termina")
_PREFIX = regex(r"\b(?:start|begin)s? with|prefi[xj]|comeca|empieza|empezar|comienza")
_NAMING = regex(r"\bnam(?:es|ed|ing)\b|\bnome|\bnombr")
_GLOB = regex(r"`[^`/ ]*[*<{][^`/ ]*`")
_HEDGED = regex(r"\b(?:not|never|nao|nunca|no|except|unless|that|which|que|tests?|private|abstract)\b")
_EXAMPLES = regex(rf"(?:{words.EXAMPLE}).*")
_PLACE = regex(r"\b(?:in|under|inside|within|em|en) (?:the |each |every )?([\w/`-]+)")
_PLACE_NOUN = regex(rf"({_PLACE.pattern}) (?:package|folder|directory|module|component)\b")
_QUANTIFIERS = frozenset(
    {"all", "every", "each", "the", "any", "public", "exported", "source", "names", "of", "in", "use", "for"}
    | {"todo", "todos", "toda", "todas", "cada", "os", "as", "los", "las", "nomes", "nombres", "de"}
)
_UNIT = regex(
    r"unit.?test|testable (?:without|in isolation|with no)|tested (?:without|in isolation)|unitari|testavel sem"
)
_MOCK = regex(r"(?<!no )(?<!without )(?<!sem )(?<!sin )\b(?:mock|fake[ds]|stubbed|test double)")
_INTEGRATION = regex(r"(?:contract|integration)[ -]test|(?:testes?|pruebas?) de (?:contrato|integra)")
_GENERIC = frozenset({"api", "sdk", "service", "events", "external", "the", "aws", "http"})


def _masked(text: str) -> str:
    return re.sub(r"`[^`]*`", "`", plain(text))


def is_about_naming(text: str) -> bool:
    words = _masked(text)
    has_cue = _GLOB.search(text) or any(cue.search(words) for cue in (_NAMING, _SUFFIX, _PREFIX))
    return bool(_CASE.search(plain(text)) or (has_cue and "`" in text))


def read_naming(statement: Statement, components: Collection[str]) -> list[NamingRule]:
    """A convention needs a kind of thing, a pattern and, for a glob, a place. A qualified one is left unread."""
    text = _EXAMPLES.sub("", statement.text)
    if not is_about_naming(text) or _HEDGED.search(_masked(text)):
        return []
    clauses = re.split(
        r",? and (?=[a-z]+(?: names?)? (?:in|are|use|must)\b)|, (?=[a-z]+(?: names?)? (?:in|are|use)\b)", text
    )
    rules = [_naming_clause(statement, clause, components) for clause in clauses]
    return [rule for rule in rules if rule] if all(rules) else []


def _naming_clause(statement: Statement, text: str, components: Collection[str]) -> NamingRule | None:
    # In "classes in the `store` package" the package is the place, not what is named.
    words = _PLACE_NOUN.sub(r"\1", _masked(text))
    nouns = {
        match.start(): kinds for pattern, kinds in _KINDS.items() if (match := re.search(rf"\b(?:{pattern})\b", words))
    }
    if not nouns or (found := _places_and_patterns(text, components)) is None:
        return None
    places, patterns = found
    kinds = tuple(kind for each in nouns.values() for kind in each)
    if not places and (place := _PLACE.search(words)):
        places = components_meant(place[1], components)
    # "Repository classes" are some of the classes, unless `repository` is a component.
    qualifier = " ".join(
        word for word in re.findall(r"[\w-]+", words[: min(nouns)].rpartition(":")[2]) if word not in _QUANTIFIERS
    )
    named = components_meant(qualifier, components) if qualifier else []
    is_universal = not qualifier and (_CASE.search(plain(text)) or kinds in (("component",), ("interface",)))
    if not patterns or not (places or named or is_universal):
        return None
    return NamingRule(statement, kinds, tuple(places or named), tuple(patterns), firm=not qualifier or bool(named))


def _places_and_patterns(text: str, components: Collection[str]) -> tuple[list[str], list[str]] | None:
    """What the code spans are. None if one is neither."""
    places: list[str] = []
    patterns = [_CASES[case] for case in _CASE.findall(plain(text))]
    words = _masked(text)
    for span in re.findall(r"`([^`]+)`", text):
        glob = re.sub(r"<[^<>]*>|\{[^{}]*\}", "*", span).removesuffix("/**").removesuffix("/*")
        meant = components_meant(glob, components) if "*" not in glob else []
        # `Store` is a suffix, although `store` is a component.
        if meant and (glob.islower() or glob in meant[0] or "/" in glob) and glob[0] not in "_-.":
            places += meant
        elif "/" in glob:
            return None
        elif "*" in glob:
            patterns.append(glob)
        elif _SUFFIX.search(words) or _PREFIX.search(words):
            patterns.append(f"*{glob}" if _SUFFIX.search(words) else f"{glob}*")
        elif not _CASE.search(plain(glob)):
            return None
    return places, patterns


def mentions_product(text: str, product: str) -> bool:
    """Whether some words speak of an integration such as "Stripe API" or "SQS `order-events`"."""
    own = set(name_parts(re.sub(r"`[^`]*`|\([^()]*\)", "", product)) or name_parts(product)) - _GENERIC
    return not own.isdisjoint(name_parts(text))


def read_claims(statement: Statement, architecture: Architecture) -> Iterator[Claim]:
    text = plain(statement.text)
    if _INTEGRATION.search(text):
        products = [each.name for each in architecture.integrations if mentions_product(text, each.name)]
        for subject in products or components_mentioned(statement.text, architecture.components):
            yield Claim(Quality.INTEGRATION_TESTED, subject, statement)
    if unit := _UNIT.search(text):
        # What follows "without" or "with" is what the component is tested apart from.
        opening = re.split(r"\b(?:with|without|using|by|sem|sin)\b", statement.text[: unit.end() + 40])[0]
        for subject in components_mentioned(opening, architecture.components):
            yield Claim(Quality.UNIT_TESTABLE, subject, statement)
    if mock := _MOCK.search(text):
        symbols = {name for component in architecture.components.values() for name, _ in component.symbols}
        near = statement.text[mock.start() :] if unit and unit.start() < mock.start() else statement.text
        named = [name for name in re.findall(r"`([^`]+)`", near) if name in symbols]
        for subject in named or components_mentioned(near, architecture.components)[:1]:
            yield Claim(Quality.MOCKABLE, subject, statement)
