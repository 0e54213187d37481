"""The ways to say that only types may be imported from somewhere."""

import re

from specloom.text import regex

_TYPES = (
    r"(?:(?:its|their) )?(?:types?|type-only|typings|interfaces|annotations)(?: (?:definitions"
    r"|declarations|annotations))?"
)
_TYPE_IMPORTS = r"(?:type[- ]only(?: imports?)?|type imports?|`import type`(?: statements?)?|imports? of types|types)"
_SPARED = regex(
    r"(?<![\s(,;—–-])[\s(,;—–-]*+"
    r"(?:(?:except|other than|apart from|save)(?: for| via| with| as| through)? (?:its |their )?"
    rf"(?:{_TYPE_IMPORTS}|under `(?:if )?TYPE_CHECKING`)"
    rf"|(?:but |although |though )?{_TYPE_IMPORTS} (?:are|is) (?:still )?(?:allowed|fine|ok|okay|permitted|exempt))"
    r"\)?(?=[.;]?$)",
    re.IGNORECASE,
)
_VALUES = regex(r"\b(?:any )?(?:runtime (?:code|values)|values) from\b", re.IGNORECASE)
_ALLOWED = regex(
    rf"(?:only )?{_TYPE_IMPORTS}(?: (?:from|of) (?P<names>.{{1,120}}?))? (?:are|is) (?:still |always )?"
    r"(?:allowed|fine|ok|okay|permitted|exempt|an exception|the (?:only )?exception)(?: (?:from|to) [^`]*)?\W*",
    re.IGNORECASE,
)
_REFUSED = r"(?: (?:,|but|—|\())+ (?:not|no) .*"
_BEFORE = regex(
    rf"(?P<others>.*? ,)?(?P<only> only)? {_TYPES}(?: , {_TYPES})?(?P<after> only)? from (?P<names>.+?)"
    rf"(?P<end> only|{_REFUSED})?"
)
_AFTER = regex(
    rf"(?P<others>.* ,)??(?P<names>(?: [^\s,]+){{1,3}}?)(?: (?:,|but|—|\())*"
    rf"(?P<said>(?: only)?(?: (?:for|as|via|through|with))? {_TYPES}(?: only)?)(?: \))?(?P<rest> ,.*)?"
)


def without_spared_types(sentence: str) -> tuple[str, bool]:
    """A ban without its "except for types", and whether it had that."""
    text, spared = _SPARED.subn("", sentence)
    text, values = _VALUES.subn("from", text)
    # The grammar takes every "import" for a verb.
    text = re.sub(
        r"(?i)(?:`import type`|\b(type(?:[- ]only)?) imports?\b)", lambda m: "type-only" if m[1] else "types", text
    )
    return text, bool(spared or values)


def types_allowed_from(sentence: str, *, is_exception: bool) -> str | None:
    """For a sentence such as "Type-only imports from `a` are fine", the names in it, or an empty text."""
    match = _ALLOWED.fullmatch(sentence) or (is_exception and _ALLOWED.fullmatch(f"{sentence.rstrip('.')} are fine"))
    return (match["names"] or "") if match else None


def split_typed(words: str, *, only: bool) -> tuple[str, str, bool]:
    """Parts what "may import" is followed by into other names, and those of which only types may be taken.

    The last result says whether `only` still closes the list. In "only types from b" it is spent on the types.
    """
    if (match := _BEFORE.fullmatch(words)) and (
        only or match["only"] or match["after"] or match["end"] or "type-only" in words
    ):
        others = (match["others"] or "").rstrip(" ,")
        return others, match["names"], only and bool(others)
    if (match := _AFTER.fullmatch(words)) and "only" in match["said"] and _is_about_types(match):
        others = f"{match['others'] or ''}{match['rest'] or ''}".strip(" ,")
        return f" {others}", match["names"], only
    return words, "", only


def _is_about_types(match: re.Match[str]) -> bool:
    """ "On domain interfaces only" is a closed list, while "`domain` for its interfaces only" is not."""
    return not (match["said"].startswith(" interfaces") and match.start("said") == match.end("names"))
