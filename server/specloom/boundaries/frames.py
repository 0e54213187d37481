"""The shapes that a rule takes in the skeleton of a clause. `who` imports, and `what` is imported."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache

from specloom.text import regex


class Shape(Enum):
    BAN = auto()
    TYPES = auto()  # Of `what`, `who` may import only types.
    CLOSED = auto()  # `who` may import only `what`.
    LEAF = auto()  # `who` imports nothing.
    SOLE = auto()  # Only `who` may import `what`.
    HELD = auto()  # The same, in words that mean so only of a library: "`axios` belongs in `api`".
    APART = auto()
    SHARED = auto()


_START = r"(?:^|(?<=, ))"
_WHO, _WHAT = r"(?P<who>N\d+|it|there)", r"(?P<what>N\d+|it|there|third)"
_SUBJECT = rf"(?:(?<!\S){_WHO} (?:(?<=\d )[a-z]+s (?=not ))?|^|(?<=, )|(?<=and ))"
_LIST = r"(?P<what>N\d+|standard)(?: (?:and|,|plus)+ (?P<more>N\d+|standard|each-other))?"
_SOME = r"(?: [a-z][\w-]*){0,3}?"
_IN = r"(?:by|in|from|inside|within|under)"
_SCOPE = r"(?: (?:in|under) (?:(?P<scope>N\d+)|\w+))?"
_ALL = r"(?:everyone|everything|anyone|anything|anywhere|rest|(?:any|every|all)(?: \w+){0,2})"
_PATTERNS = {
    Shape.APART: (
        rf"(?:{_SUBJECT}|^one(?: \w+){{1,2}} )(?:not|neither) V (?:each-other|other \w+(?: \w+)?)",
        rf"^no {_WHO}(?: \w+)? V (?:each-other|another \w+)",
        r"no (?:V|dependencies|cross-imports) (?:between|among|across) (?P<who>N\d+|it)",
    ),
    Shape.TYPES: (
        rf"{_SUBJECT}(?:only V|V only|V) types(?: only)?(?: from| of)? {_WHAT}(?: only)?",
        rf"{_SUBJECT}(?:only V|V|→) {_WHAT}(?: [,:])?(?: only)?(?: (?:for|as|with|via|through))?"
        r"(?: it)? types(?: only)?",
        rf"^V {_WHAT} (?:in|into|by) {_WHO} types only",
        rf"^only types (?:P )?from {_WHAT}(?: P)? (?:by|in) {_WHO}",
        rf"{_SUBJECT}not V values (?:from|of) {_WHAT}",
    ),
    Shape.SOLE: (
        rf"(?<!\S)only {_WHO} V {_WHAT}",
        rf"(?<!\S){_WHO} only V (?P<what>(?=N\d+ at-runtime)N\d+)",
        rf"{_SUBJECT}only(?: (?!it )[a-z]+){{1,2}} V {_WHAT}",
        rf"(?:nothing|no \w+|no other{_SOME})(?: else)?{_SCOPE} (?:except|but|outside(?: of)?) {_WHO} V {_WHAT}",
        rf"(?:nothing else|no other(?: N\d+)?{_SOME}|rest not){_SCOPE} V {_WHAT}",
        rf"(?:{_WHAT} |^)(?:only P|P only) {_IN} {_WHO}",
        rf"(?:{_WHAT} |^)P {_IN} {_WHO} only",
        rf"(?:{_WHAT} |^|(?<=and ))not P (?:outside(?: of)? {_WHO}|(?:by )?rest{_SCOPE})",
        rf"(?:not V|^no) {_WHAT}(?: V)? (?:(?:anywhere )?(?:outside(?: of)?|except in)"
        rf"|anywhere{_SCOPE} (?:but|except)(?: in)?) {_WHO}",
        rf"{_WHAT} (?:reserved for|private to) {_WHO}",
    ),
    Shape.HELD: (
        rf"{_WHAT} (?:only )?(?:belongs?|confined|restricted|limited|stays?|kept|allowed(?! to)"
        r"|lives? only|only lives?)"
        rf"(?: only)? (?:to|in|inside|within|behind) {_WHO}(?: only)?",
        rf"^{_WHAT} (?:go(?:es)?|pass(?:es)?|P only|only P) (?:through|via) {_WHO}",
        rf"{_START}(?:keep|leave|confine|limit|restrict) {_WHAT} (?:to|in|inside|within|behind) {_WHO}(?: only)?",
        rf"^{_WHAT} : (?:only {_IN} |(?=N\d+ only)){_WHO}(?: only)?",
        rf"{_START}V {_WHAT} only {_IN} {_WHO}",
        rf"{_START}only V {_WHAT} {_IN} {_WHO}",
    ),
    Shape.CLOSED: (
        rf"{_SUBJECT}(?:only V|V only) {_LIST}",
        rf"{_SUBJECT}(?:V (?:nothing|no)|not V (?:anything|rest)){_SOME} (?:but|except) {_LIST}",
        rf"{_SUBJECT}V {_LIST} only(?: (?:from|in) it(?: \w+)?)?",
        rf"{_START}only(?: [a-z]+| N\d+){{1,6}} {_WHO} V {_LIST}",
        rf"(?:{_WHO}|^)(?: [a-z]+)? (?:V|dependencies) (?:restricted|limited|confined) to(?: each-other and)? {_LIST}",
        rf"^(?:limit|restrict) what {_WHO} V(?: rest)?(?: to)? {_LIST}",
        r"(?:^|(?P<who>N\d+) )(?P<what>standard) only",
    ),
    Shape.LEAF: (
        rf"{_SUBJECT}(?:V nothing|(?:not|neither) V (?:anything|rest)|V no other{_SOME})(?: else)?"
        r"(?: (?:(?:in|from|under|of) )?(?:rest|it(?: repo\w*)?|outside it|outside(?: \w+){1,2}"
        r"|(?<=else )\w+ N\d+|repo\w*|project|codebase))?",
    ),
    Shape.SHARED: (
        rf"(?:{_WHAT} |^)(?:open to|available to|shared by|P by|P from) {_ALL}",
        rf"{_START}{_ALL} V {_WHAT}",
        rf"^V {_WHAT} from {_ALL}",
    ),
    Shape.BAN: (
        rf"(?:not V|^no) {_WHAT}(?: V)? (?:into|{_IN}) {_WHO}",
        rf"^no {_WHAT} V {_WHO}",
        rf"{_SUBJECT}not V {_WHAT}(?: it)? except (?P<more>N\d+)",
        rf"^not (?:wire|connect|couple|link|tie) {_WHO} (?:to|with) {_WHAT}",
        rf"{_START}keep {_WHAT} (?:out of|away from) {_WHO}",
        rf"{_START}keep {_WHO} (?:free|clear|independent) of {_WHAT}",
        rf"{_WHAT} not P(?: {_IN}? ?{_WHO})?",
        rf"(?:nothing in {_WHO}|^nothing it) V {_WHAT}",
        rf"{_SUBJECT}not V {_WHAT}",
        rf"^no {_WHAT}(?: V)?(?: it)?",
    ),
}
_TAIL = r"(?P<tail>(?: at-runtime)?(?: (?:,|or|and|nor|instead|anywhere|if|when|unless|until) ?.*)?)$"
_FRAMES = [(shape, regex(pattern + _TAIL)) for shape, patterns in _PATTERNS.items() for pattern in patterns]
_NARROWS = regex(
    r"\b(?:if|when|unless|until|through|via|without|P to|would|could|might|usually|except (?:in )?(?:N\d+|it))\b"
)


@lru_cache(maxsize=4096)
def frames_in(clause: str) -> Sequence[tuple[Shape, re.Match[str]]]:
    """The earliest first."""
    found = ((shape, match) for shape, pattern in _FRAMES if (match := pattern.search(clause)))
    return sorted(found, key=lambda each: each[1].start())


def is_narrowed(match: re.Match[str]) -> bool:
    """By a condition before the rule or after it."""
    return bool(_NARROWS.search(match.string[: match.start()] + match["tail"]))
