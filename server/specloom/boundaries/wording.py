"""Tells whether a document is in English, Portuguese or Spanish, and reduces its sentences to a few English words."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown.normalise import plain
from specloom.text import regex

_NAMES = {
    "en-US": r"en\b|english|ingles",
    "pt-BR": r"pt\b|portugu",
    "es-ES": r"es\b|spanish|espan|castellano",
}
# Frequent words that belong to one of the three only.
_TELLING_WORDS = {
    "en-US": "the and of to is are with must not for from that this by be it on only may all in or through",
    "pt-BR": "não são uma um com em os ao aos da das dos na nas é deve devem pode podem pelo pela ou seu sem apenas e",
    "es-ES": "el la los las una un con en del al es son debe deben puede pueden y su sus sin solo sólo lo pero",
}
_SETS = {language: frozenset(words.split()) for language, words in _TELLING_WORDS.items()}
_SHARE = 0.8
_LONG_ENOUGH = 8
_SYNONYMS = {
    "must": "should shall will does do deve devem debe deben",
    "may": "can pode podem puede pueden",
    "not": "never nao nunca jamais jamas",
    "must not": "cannot can't mustn't shouldn't doesn't don't won't",
    "only": "solely exclusively apenas somente so solo solamente unicamente exclusivamente",
    "import": "imports importing depend depends depending rely relies importar importa importam importan depender "
    "depende dependem dependen importe dependa",
    "use": "uses using know knows knowing reference references referencing access accesses accessing touch touches "
    "reach reaches see usar usa usam usan utilizar utiliza conhecer conhece conocer conoce acessar acessa acceder "
    "accede referenciar",
    "call": "calls calling invoke invokes talk talks chamar chama llamar llama",
    "imported": "used referenced accessed importado importada usado usada",
    "be": "is are ser sao es son esta estao estan",
    "has": "have contains contain tem ter possui tiene tienen tener",
    "dependencies": "dependency dependencias dependencia importacoes importaciones",
    "forbidden": "prohibited banned disallowed proibido proibida proibidos proibidas prohibido prohibida prohibidas",
    "allowed": "permitted permitido permitida",
    "from": "desde on upon of about into de da dos das del",
    "in": "within inside under em en dentro",
    "by": "por pelo pela",
    ",": "and or nor e ou nem y o ni & +",
    "but": "mas pero sino while whereas",
    "except": "besides excepto exceto salvo",
    "no": "zero nenhum nenhuma ningun ninguna cero neither",
    "nothing": "nobody nada ninguem nadie",
    "any": "qualquer cualquier",
    "anything": "everything everyone everybody anyone anybody anywhere everywhere",
    "other": "another sibling outro outra outros outras otro otra otros otras",
    "internal": "outward outgoing project interno interna internos internas",
    "external": "third-party 3rd-party externo externa externos externas terceiros terceros",
    "part": "package packages module modules component components layer layers folder folders directory crate crates "
    "namespace code logic file files library libraries pacote pacotes modulo modulos componente componentes camada "
    "camadas paquete paquetes capa capas biblioteca bibliotecas",
    "": "the a an directly indirectly ever also strictly freely up down back os as el la los las al um uma un "
    "diretamente directamente transitively either completely entirely totally fully",
}
_WORDS = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}
_TOKEN = regex(r"`([^`]+)`|(<?[-=]{1,80}+>|<-+|[→⟶⇒←↔↛]|--)|([\w@][\w@/'*-]*+(?:(?:\.|::)[\w@/*-]++)*+)|([,:()—–&+/-])")
_ARROWS = {"⟶": "→", "⇒": "→", "--": "—", "–": "—", "-": "—", "/": ","}
_PHRASES = [
    (regex(pattern), replacement)
    for pattern, replacement in (
        (r"\bno (must|may|import|use|call|has)\b", r"not \1"),  # Spanish.
        (r"^(.{1,80}?) be (?!allowed|forbidden|not|only)[\w -]{1,40} , (?=(?:must |may |not |only )*import)", r"\1 "),
        (r"\bnot (must|may)\b", r"\1 not"),
        (r"^in no circumstances (?:may|must) (.{1,80}?) (?=import|use)", r"\1 must not "),
        (r"^(?:it be|,) forbidden (?:for|que) (.{1,80}?) (?:to )?(?=import|use)", r"\1 must not "),
        (r" , (?:any from )?(?:its|their) (?:sub-?\w+|children|part)\b| , (?:not )?even\b.*", ""),
        (r"\b(?:be )?not allowed to\b|\bbe forbidden (?:to|from)\b", "must not"),
        (r"\bbe (only )?allowed to\b", r"may \1"),
        (r"\b(?:other than|apart from|except for|with exception from)\b", "except"),
        (r"\b(?:under|in) (?:any|no) circumstances\b|\bat all\b", ""),
        (r"\bthird party\b|\bfrom external(?= *$)", "external"),
        (r"\bno one\b", "nothing"),
        (r"\bmust avoid (?=import|use)", "must not "),
        (r"\bnot? (?:must |may )?(import|use) (?:from )?other$", r"not \1 each other"),
        (r"^(.{1,80}?) be only part (?:that|which|allowed to) (?:may )?(import|use|call)\b", r"only \1 may \2"),
        (
            r"^(.{1,80}?) (?:be shared , )?(?:may be imported|be available|be shared)(?: (?:by|from|in|to|across))? "
            r"(?:anything|all|any|every)(?: other)?(?: part)?(?: else)?$",
            r"anything may import \1",
        ),
        (
            r"^(?:there (?:must )?be )?not? (?:import|dependencies) between (.{1,80}?)(?: be allowed)?$",
            r"\1 not import each other",
        ),
        (r"\bone other\b|\b(?:entre si|um from other)\b", "each other"),
        (r"\b(import|use|call)(?: from)?(?: , (?:import|use|call))+", r"\1"),
        (r"\b(?:not has(?: any| no)?|has no) (?:import|dependencies) (external|internal)\b", r"has no \1 import"),
        (r"\b(?:not has(?: any)?|has no) (external|internal) (?:import|dependencies)\b", r"not import \1 part"),
        (r"\b(?:not has(?: any)?|has no) (?:import|dependencies) from\b", "not import"),
        (r"\b(?:not has(?: any)?|has no) (?:import|dependencies)\b", "not import anything"),
        (r"\b(?:not has(?: any)?|has no) (?:knowledge|use) (?:from|to)\b", "not use"),
        (
            r"\b(?:be|stays?|remains?) (?:independent|free) from(?: any)?(?: (?:import|dependencies) from)?\b",
            "not import",
        ),
        (r"\b(?:be|stays?|remains?) independent$", "not import each other"),
        (r"\b(import|use)( from| only)? :", r"\1\2"),
        (r"(?<!not )\b(import|use)(?: from)? nothing\b", r"not \1 anything"),
        (r"\b(import|use)(?: from)? no\b", r"not \1 any"),
        (r" , nothing else\b", " only"),
        (r"^(?:import|dependencies) from (.{1,80}?) (?:to|from) (.{1,80}?) be forbidden", r"\1 must not import \2"),
        (r"^(?:there (?:must )?be )?no (?:import|dependencies) from (.{1,80}?) (?:to|from) (.+)", r"\1 not import \2"),
        (r"^(?:must )?not import (.{1,80}?) outside (.+)", r"only \2 may import \1"),
        (r"^(?:must )?not import (?!from)(.{1,80}?) (?:from|in) (.+)", r"\2 must not import \1"),
        (r"^import (.{1,80}?) (?:from|in) (.{1,80}?) be forbidden", r"\2 must not import \1"),
        (
            r"^(.{1,80}?) (?:must |may )?(?:only be imported|be imported only|be only imported) (?:by|from|in) (.+)",
            r"only \2 may import \1",
        ),
        (r"^(.{1,80}?) (?:must |may )?not be imported outside (.+)", r"only \2 may import \1"),
        (r"^(.{1,80}?) (?:must |may )?(?:not be|be not) imported (?:by|from|in) (.+)", r"\2 must not import \1"),
    )
]


def language_named(text: str) -> str | None:
    return next((code for code, pattern in _NAMES.items() if re.match(pattern, plain(text).replace("_", "-"))), None)


def language_of_prose(sentences: Iterable[str]) -> str | None:
    """The language of at least 80% of the words. A fragment that shows no language counts for none."""
    words: Counter[str | None] = Counter()
    for sentence in sentences:
        tokens = re.findall(r"[^\W\d_]+", re.sub(r"`[^`]*`", "", sentence).lower())
        scores = {language: sum(token in known for token in tokens) for language, known in _SETS.items()}
        best = max(scores, key=scores.__getitem__)
        if scores[best] or len(tokens) >= _LONG_ENOUGH:
            words[best if scores[best] else None] += len(tokens)
    return next((language for language, count in words.items() if count >= _SHARE * words.total()), None)


class Wording(NamedTuple):
    text: str  # Words between single spaces. `§0` stands for the first code span.
    code: tuple[str, ...]


@lru_cache(maxsize=4096)  # Each keystroke reads the whole document again.
def reduce(sentence: str, keep: frozenset[str] = frozenset()) -> Wording:
    """`keep` holds words that name components, which stay as they are whatever else they could mean."""
    code: list[str] = []
    words = []
    # A chain of arrows is often one code span.
    unquoted = re.sub(r"`([^`]*)`", lambda span: _split_chain(span[1]), re.sub(r"(?<!-)-++[/xX]-*>", "↛", sentence))
    for span, arrow, word, mark in _TOKEN.findall(unquoted):
        if span:
            words.append(f"§{len(code)}")
            code.append(span.strip())
        elif word:
            word = plain(word).strip("*_")
            words.append(word if word in keep else _WORDS.get(word, word))
        else:
            sign = arrow or mark
            ascii_arrow = {"<>": "↔", "<": "←", ">": "→"}.get(sign.replace("-", "").replace("=", ""))
            words.append(ascii_arrow or _ARROWS.get(sign) or _WORDS.get(sign, sign))
    text = " ".join(filter(None, words))
    for pattern, replacement in _PHRASES:
        text = " ".join(pattern.sub(replacement, text).split())
    return Wording(text, tuple(code))


def _split_chain(span: str) -> str:
    pieces = re.split(r"(→|←|-+>|<-+|, | / )", span) if re.search("→|←|->|<-", span) else [span]
    return " ".join(piece if index % 2 else f"`{piece.strip()}`" for index, piece in enumerate(pieces) if piece.strip())
