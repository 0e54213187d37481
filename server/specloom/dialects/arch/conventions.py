"""Reads naming conventions and claims about testing from a sentence."""

import re
from collections.abc import Collection, Iterator

from specloom.code.packages import name_parts
from specloom.dialects.arch.names import components_meant, components_mentioned
from specloom.dialects.arch.sections import plain
from specloom.model.architecture import Architecture, Claim, NamingRule, Quality, Statement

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
_CASE = re.compile(r"(?<![a-z_])(?<!upper )(?<!screaming )(snake|kebab|camel|pascal|lower)[ _-]?case")
_SUFFIX = re.compile(r"\bend(?:s|ing)? (?:in|with)|suffix|sufi[xj]o|termina")
_PREFIX = re.compile(r"\b(?:start|begin)s? with|prefi[xj]|comeca|empieza|empezar|comienza")
_NAMING = re.compile(r"\bnam(?:es|ed|ing)\b|\bnome|\bnombr|\bmatch|\bfollow")
_HEDGED = re.compile(r"\b(?:not|never|nao|nunca|no|except|unless|that|which|que|tests?|private|abstract)\b")
_EXAMPLES = re.compile(r"(?:\be\.g\.|for example|such as|por e[xj]emplo).*")
_UNIT = re.compile(
    r"unit.?test|testable (?:without|in isolation|with no)|tested (?:without|in isolation)|unitari|testavel sem"
)
_MOCK = re.compile(r"(?<!no )(?<!without )(?<!sem )(?<!sin )\b(?:mock|fake[ds]|stubbed|test double)")
_INTEGRATION = re.compile(r"(?:contract|integration)[ -]test|(?:testes?|pruebas?) de (?:contrato|integra)")
_GENERIC = frozenset({"api", "sdk", "service", "events", "external", "the", "aws", "http"})


def _masked(text: str) -> str:
    return re.sub(r"`[^`]*`", "`", plain(text))


def is_about_naming(text: str) -> bool:
    words = _masked(text)
    has_cue = bool(_NAMING.search(words) or _SUFFIX.search(words) or _PREFIX.search(words))
    return bool(_CASE.search(plain(text))) or (
        has_cue and "`" in text and bool(re.search(r"nam|nom|fix|\*|end", plain(text)))
    )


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
    words = _masked(text)
    # In "classes in the `store` package" the package is the place, not what is named.
    subject = re.sub(
        r"\b(?:in|under|inside|em|en|within) (?:the |each |every )?\S+ (?:package|folder|directory|module|component)\b",
        "",
        words,
    )
    kinds = tuple(
        kind for pattern, found in _KINDS.items() if re.search(rf"\b(?:{pattern})\b", subject) for kind in found
    )
    places: list[str] = []
    patterns = [_CASES[case] for case in _CASE.findall(plain(text))]
    for match in re.finditer(r"`([^`]+)`", text):
        before = plain(text[: match.start()])
        glob = re.sub(r"<[^<>]*>|\{[^{}]*\}", "*", match[1])
        if _SUFFIX.search(before) or _PREFIX.search(before):
            patterns.append(glob if "*" in glob else f"*{glob}" if _SUFFIX.search(before) else f"{glob}*")
        elif (
            meant := components_meant(match[1], components)
            if "*" not in glob.rstrip("/*") and (glob[-1] != "*" or "/" in glob)
            else []
        ):
            places += meant
        elif "*" in glob and "/" not in glob:
            patterns.append(glob)
        elif not _CASE.search(plain(glob)):
            return None
    if not places and (place := re.search(r"\b(?:in|under|inside|em|en) (?:the )?([\w/-]+)", words)):
        places = components_meant(place[1], components)
    is_general = re.match(r"(?:all |every |each |todos? |todas |os |as |los |las |nomes de |nombres de )*(\w+)", words)
    opens_with_kind = bool(is_general and any(re.fullmatch(pattern, is_general[1]) for pattern in _KINDS))
    if not kinds or not patterns or not (places or opens_with_kind):
        return None
    if not places and not _CASE.search(plain(text)) and kinds not in (("component",), ("interface",)):
        return None
    return NamingRule(statement, kinds, tuple(places), tuple(patterns))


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
