"""The shapes that a rule takes in the skeleton of a clause. `who` imports, and `what` is imported."""

import re
from enum import Enum, auto


class Shape(Enum):
    BAN = auto()
    TYPES = auto()  # Of `what`, `who` may import only types.
    CLOSED = auto()  # `who` may import only `what`.
    LEAF = auto()  # `who` imports nothing.
    SOLE = auto()  # Only `who` may import `what`.
    HELD = auto()  # The same, in words that mean so only of a library: "`axios` belongs in `api`".
    APART = auto()
    SHARED = auto()


_WHO, _WHAT = r"(?P<who>N\d+|it|there)", r"(?P<what>N\d+|it|there|third)"
_SUBJECT = rf"(?:(?<!\S){_WHO} |^|(?<=, )|(?<=and ))"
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
        rf"{_SUBJECT}(?:only V|V|→) {_WHAT}(?: [,:])?(?: only)?(?: (?:for|as|with|via|through))?(?: it)? types(?: only)?",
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
        rf"not V {_WHAT} (?:anywhere )?(?:outside(?: of)?|except in) {_WHO}",
        rf"{_WHAT} (?:reserved for|private to) {_WHO}",
    ),
    Shape.HELD: (
        rf"{_WHAT} (?:only )?(?:belongs?|confined|restricted|limited|stays?|kept|allowed|lives? only|only lives?)"
        rf"(?: only)? (?:to|in|inside|within|behind) {_WHO}(?: only)?",
        rf"^(?:keep|leave|confine|limit|restrict) {_WHAT} (?:to|in|inside|within|behind) {_WHO}(?: only)?",
        rf"^{_WHAT} : (?:only {_IN} |(?=N\d+ only)){_WHO}(?: only)?",
        rf"(?:^|(?<=, ))V {_WHAT} only {_IN} {_WHO}",
        rf"(?:^|(?<=, ))only V {_WHAT} {_IN} {_WHO}",
    ),
    Shape.CLOSED: (
        rf"{_SUBJECT}(?:only V|V only) {_LIST}",
        rf"{_SUBJECT}(?:V (?:nothing|no)|not V (?:anything|rest|N\d+)){_SOME} (?:but|except) {_LIST}",
        rf"{_SUBJECT}V {_LIST} only",
        rf"(?:^|(?<=, ))only(?: [a-z]+| N\d+){{1,6}} {_WHO} V {_LIST}",
        rf"(?:{_WHO}|^)(?: [a-z]+)? (?:V|dependencies) (?:restricted|limited|confined) to(?: each-other and)? {_LIST}",
        rf"^(?:limit|restrict) what {_WHO} V(?: rest)? to {_LIST}",
        r"(?:^|(?P<who>N\d+) )(?P<what>standard) only",
    ),
    Shape.LEAF: (
        rf"{_SUBJECT}(?:V nothing|not V (?:anything|rest)|V no other{_SOME})(?: else)?"
        r"(?: (?:(?:in|from|under) )?(?:rest|outside it|outside(?: \w+){1,2}|(?<=else )\w+ N\d+|repo\w*|project|codebase))?",
    ),
    Shape.SHARED: (
        rf"(?:{_WHAT} |^)(?:open to|available to|shared by|P by|P from) {_ALL}",
        rf"(?:^|(?<=, )){_ALL} V {_WHAT}",
        rf"^V {_WHAT} from {_ALL}",
    ),
    Shape.BAN: (
        rf"(?:not V|^no) {_WHAT}(?: V)? (?:into|{_IN}) {_WHO}",
        rf"^no {_WHAT} V {_WHO}",
        rf"^not (?:wire|connect|couple|link|tie) {_WHO} (?:to|with) {_WHAT}",
        rf"^keep {_WHAT} (?:out of|away from) {_WHO}",
        rf"^keep {_WHO} (?:free|clear|independent) of {_WHAT}",
        rf"{_WHAT} not P {_IN} {_WHO}",
        rf"(?:nothing in {_WHO}|^nothing it) V {_WHAT}",
        rf"{_SUBJECT}not V {_WHAT}",
        rf"^no {_WHAT}(?: V)?(?: it)?",
    ),
}
_TAIL = r"(?P<tail>(?: at-runtime)?(?: (?:,|or|and|nor|instead|anywhere) ?.*)?)$"
_FRAMES = [(shape, re.compile(pattern + _TAIL)) for shape, patterns in _PATTERNS.items() for pattern in patterns]
_NARROWS = re.compile(r"\b(?:if|when|unless|until|through|via|without|P to|would|could|might|usually|except N)")


def frames_in(clause: str) -> list[tuple[Shape, re.Match[str]]]:
    """The earliest first, and none that a condition narrows."""
    found = ((shape, match) for shape, pattern in _FRAMES if (match := pattern.search(clause)))
    plain = (each for each in found if not _NARROWS.search(clause[: each[1].start()] + each[1]["tail"]))
    return sorted(plain, key=lambda each: each[1].start())
