"""Boils loose prose down to its names and to the few words that say who may import whom."""

import re
from collections.abc import Callable
from typing import NamedTuple

_PART = (
    r"(?:sub-?)?(?:packages?|modules?|folders?|director(?:y|ies)|layers?|crates?|projects?|parts?|places?|files?|apps?)"
)
_STEPS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"\b(?:can ?not|can't|won't)\b|n't\b|\bnever\b|\bno longer\b", " not"),
        (r"\b(?:type-only|type only)(?: imports?)?(?: of)?\b", "types only"),
        (r"\b(?:type imports?|imports? of types|type (?:definitions|declarations))\b", "types"),
        (r"\b(?:an? |any )?(?:run-?time (?:code|values?|imports?)|values?(?: imports?)?)\b", "values"),
        (r"\bat run[ -]?time\b", "at-runtime"),
        (
            r"\b(?:each other|one another|the others?(?! way)|another(?= ?$)|(?:its|their) (?:siblings|peers)|a sibling)\b",
            "each-other",
        ),
        (r"\b(?:the )?(?:other way(?: a?round)?|reverse|opposite)\b|\bvice versa\b", "reverse"),
        (
            r"\b(?:third[- ]party|external|npm|pypi|nuget|outside)(?: \w+)? (?:dependencies|packages|libraries|imports|code|deps)\b",
            "third",
        ),
        (r"\b(?:(?:go|python|node|rust)(?:'s)? )?(?:standard library|stdlib)\b", "standard"),
        (r"\b(?:no one|nobody|none of (?:them|these|each-other)|none)\b", "nothing"),
        (r"\b(?:solely|exclusively|alone|sole|single)\b|(?<=\bthe )one(?= \w+ (?:that|allowed|which))", "only"),
        (r"\b(?:other than|apart from|besides|except for|with the exception of|save for)\b", "except"),
        (r"\b(?:everyone|everybody|everything|anyone|anywhere|everywhere) else\b|\belsewhere\b", "rest"),
        (rf"\b(?:the )?rest of (?:the )?(?:N\d+|\w+)\b|\b(?:any|all|every) other(?: {_PART})?(?= |$)", "rest"),
        (
            r"\b(?:is|are) (?:off[- ]limits|out of bounds|forbidden|banned|not allowed|not available) (?:to|for|in|from)\b",
            "not P by",
        ),
        (r"\b(?:is|are) (?:off[- ]limits|out of bounds|forbidden|banned|not allowed)\b", "not P"),
        (
            r"\b(?:imported|used|referenced|loaded|required|accessed|consumed|called|reached|touched|depended on|pulled in)\b",
            "P",
        ),
        (
            r"\b(?:has|have|takes?|holds?) no (?:direct )?(?:dependenc(?:y|ies)|references?|knowledge|imports?|access) (?:on|to|of|from)\b",
            "not V",
        ),
        (r"\b(?:has|have|takes?|needs?) (?:no|zero) (?=third)", "not V "),
        (r"\b(?:is|are|stays?|remains?) (?:\w+ly )?(?:free|independent|unaware|ignorant) (?:of|from)\b", "not V"),
        (r"\b(?:stays?|keeps?) (?:out of|away from|clear of)\b", "not V"),
        (
            r"\b(?:import|depend|use|reference|know|call|reach|touch|load|require|borrow|rel(?:y|ie)|talk|access|see|consume"
            r"|(?:pull|bring)s? in|(?:build|draw|lean|sit)s? (?:on top of|on))(?:s|es)?"
            r"(?: (?:directly|back|up|upwards?|down|out|sideways))*(?: (?:on|upon|about|into|to|for|in(?= N)))?\b",
            "V",
        ),
        (r"\b(?:is|are) (?:allowed|free|permitted) to\b|\b(?:allowed|permitted|gets?|ha(?:s|ve)|needs?) to(?= V)", ""),
        (
            r"\b(?:may|can|must|shall|should|will|do|does|be|is|are|the|a|an|ever|also|still|directly|always|either|both"
            r"|strictly|deliberately|simply|that(?= (?:may|can|V))|which(?= (?:may|can|V))|in (?:turn|return)|at all"
            r"|of ours|of our own|our own|for (?:its|their) part)\b",
            "",
        ),
        (r"\b(?:code )?(?:in )?there\b", "there"),
        (
            rf"\b(?:th(?:is|ese)(?: (?:two|three|{_PART}|one))?|(?:code|anything) (?:in )?here|here|they|them|itself|their|its)\b",
            "it",
        ),
        (r"\bneither it nor it \w+", "it not"),
        (r"\bneither (N\d+)", r"\1 not"),
        (rf"(N\d+)(?:'s)?(?: (?:{_PART}|sdk|namespace|library|client|driver|framework))+\b", r"\1"),
        (
            rf"\b(?:(?:any|each|every|all|no) )?(?:code|anything|everything|classes|{_PART}) (?:from|in|under|inside|within) (?=N)",
            lambda m: "nothing in " if m[0].startswith("no ") else "",
        ),
        (r"\b(V|only) from\b", r"\1"),
        (r"\bV (?:nothing|no)(?: from| about| of| in)? (?=N|third|values)", "not V "),
    )
]
_CLAUSE_END = re.compile(
    r" [;—–] |(?<!N\d)(?<!N\d\d) : |(?<=\d) : (?!N\d+ only|types only)| , (?:but|so|and|while|whereas|yet|because|since|which|as)\b(?! N\d+(?: ,|$))"
    r"| (?:because|since|so that)\b| and (?=(?:it|there) )"
)
_WORD = re.compile(r"`[^`]+`|[\w@][\w'./@-]*\w|\w|[,:;—–→()]")
_JOINED = re.compile(r"(N\d+)(?: (?:,|and|or|nor|&))+(?: (?:no|not|the|nothing from|anything from|from))? (N\d+)\b")
_HAS_VERB = re.compile(r"\b(?:imports?|uses?|on|from)\b")
_NEW_SUBJECT = re.compile(r" (?:may|must|can|is|are|never|imports|uses|\w+s on)\b")


class Skeleton(NamedTuple):
    clauses: list[str]
    groups: dict[str, list[str]]  # What `N0`, `N1` and so on stand for, as written.


def skeleton_of(sentence: str, is_name: Callable[[str], bool]) -> Skeleton:
    """Neighbouring names become one `N`, verbs of depending `V`, and their passives `P`."""
    groups: dict[str, list[str]] = {}
    words = []
    for word in _WORD.findall(re.sub(r"\([^()`]*\)", "", sentence.replace("’", "'").replace("`import type`", "types"))):
        if is_name(word):
            words.append(f"N{len(groups)}")
            groups[words[-1]] = [word]
        elif word not in "()":
            words.append("name" if word.startswith("`") else word.lower())
    text = " ".join(words)
    start = 0
    while match := _JOINED.search(text, start):
        if _HAS_VERB.search(text, 0, match.start()) and _NEW_SUBJECT.match(text, match.end()):
            start = match.start(2)
        else:
            groups[match[1]] += groups[match[2]]
            text = text[: match.end(1)] + text[match.end() :]
    for pattern, replacement in _STEPS:
        text = " ".join(pattern.sub(replacement, text).split())
    return Skeleton([clause for each in _CLAUSE_END.split(f" {text} ") if (clause := each.strip(" ,"))], groups)
