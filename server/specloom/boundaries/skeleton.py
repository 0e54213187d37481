"""Boils loose prose down to its names and to the few words that say who may import whom."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from specloom.text import regex

_PART = (
    r"(?:sub-?)?(?:packages?|modules?|folders?|director(?:y|ies)|layers?|crates?|projects?|workspaces?|parts?|files?"
    r"|apps?|librar(?:y|ies))"
)
_OF_A_NAME = rf"(?:{_PART}|sdk|namespaces?|clients?|drivers?|framework|typings|bindings|dependency|tree|code)"
_BARRED = r"(?:is|are) (?:off[- ]limits|out of bounds|forbidden|banned|not allowed|not available|not welcome)"
_VERBS = (
    r"(?:import|depend|use|reference|know|call|reach|touch|load|require|borrow|take|rel(?:y|ie)|talk|access|see|consume"
    r"|pulls in|brings in|(?:build|draw|lean|sit)s? (?:on top of|on))(?:s|es)?"
    r"(?: (?:directly|back|up|upwards?|down|out|sideways))*(?: (?:on|upon|about|into|to|for|in(?= N)))?"
)
_SILENT = (
    r"may|can|must|shall|should|will|do|does|be|is|are|the|a|an|ever|also|still|directly|always|either|both|just|direct|very"
    r"|strictly|deliberately|simply|therefore|currently|(?:that|which)(?= (?:may|can|V))|in (?:turn|return)|at all"
    r"|of ours|of our own|our own|for (?:its|their) part|(?<= )itself(?= V)|we|you"
)
# In order, as later ones rely on the words that earlier ones leave.
_STEPS = [
    (regex(rf"(?<![\w-])(?:{pattern})(?![\w-])"), replacement)
    for pattern, replacement in (
        (r"can ?not|\w+n't|never|no longer", "not"),
        (r"type[- ]only(?: imports?)?(?: of)?", "types only"),
        (
            r"type imports?|imports? of types|type (?:definitions|declarations|hints)|(?:type )?annotations|a type",
            "types",
        ),
        (r"(?:any|no)thing (?:that exists )?at run[ -]?time", "values"),
        (r"(?:an? |any )?(?:run-?time (?:code|values?|imports?)|values?(?: imports?)?)", "values"),
        (r"types (?:, )?but not values(?: ,)?(?= from)", "only types"),
        (r"at run[ -]?time", "at-runtime"),
        (r"each other|one another|the others?(?! way)|another$|(?:its|their|a) (?:siblings?|peers?)", "each-other"),
        (r"(?:the )?(?:other way(?: a?round)?|reverse|opposite)|vice versa", "reverse"),
        (
            r"(?:third[- ]party|external|npm|pypi|nuget)(?: \w+)? (?:dependencies|packages|libraries|imports|code)",
            "third",
        ),
        (r"(?:(?:go|python|node|rust)(?:'s)? )?(?:standard library|stdlib)(?: imports)?", "standard"),
        (r"(?:, )?(?:and|but) (?:for |on |from )?(?:no others?(?: \w+)?|nothing (?:else|more)|nowhere else)", "only"),
        (r"no one|nobody|none of (?:them|these|each-other)|none", "nothing"),
        (r"solely|exclusively|alone|sole|single|(?<=the )one(?= \w+ (?:that|allowed|which|where))", "only"),
        (r"other than|apart from|besides|except for|with the exception of|save for|beyond", "except"),
        (r"(?:everyone|everybody|everything|anyone|anything|anywhere|everywhere) else|elsewhere", "rest"),
        (rf"(?:the )?rest of (?:the )?\w+|(?:any|all|every) other(?: (?:\w+ )?(?:{_PART}|namespace|service))?", "rest"),
        (rf"{_BARRED} (?:to|for|in|from)", "not P by"),
        (_BARRED, "not P"),
        (r"imported|used|usable|referenced|loaded|required|accessed|consumed|called|reached|touched|depended on", "P"),
        (
            r"(?:has|have|takes?) no (?:direct )?(?:dependenc\w+|references?|knowledge|imports?|access) "
            r"(?:on|to|of|from)",
            "not V",
        ),
        (r"(?:has|have|takes?|needs?) (?:no|zero)(?= third)", "not V"),
        (
            r"(?:is|are|stays?|remains?) (?:\w+ly )?(?:free|independent|unaware|ignorant) (?:of|from)(?! "
            r"(?:the )?rest)",
            "not V",
        ),
        (r"(?:stays?|keeps?) (?:out of|away from|clear of)", "not V"),
        (r"(?:all|any|every) (?:uses? of|imports? of|access to|calls? to)(?= N)", ""),
        (r"only (?:user|importer|consumer) of", "only part V"),
        (r"(?:(?<=not )|^)(?:let|make|have)(?= (?:N\d+|it|them|this \w+) )", ""),
        (r"pull|bring", "import"),
        (_VERBS, "V"),
        (r"(?:is |are )?(?:allowed|free|permitted|welcome|gets?|supposed|meant|ha(?:s|ve)|needs?) to(?= V)", ""),
        (r"V just", "V only"),
        (_SILENT, ""),
        (r"(?:code )?(?:in )?there", "there"),
        (rf"th(?:is|ese|at|ose)(?: two| three)? {_PART}|this(?: one)?|these(?: two| three)?", "it"),
        (r"neither of (?:two|them)", "they not"),
        (rf"no (?:code|{_PART}) (?:in )?here|nothing (?:in )?here|nothing in it", "it not"),
        (r"(?:code |anything )?(?:in )?here|they|them|itself|their|its", "it"),
        (r"neither it nor it \w+", "it not"),
        (r"neither (N\d+)", r"\1 not"),
        (r"not (N\d+|it) V", r"\1 not V"),
        (rf"(N\d+)(?: {_OF_A_NAME})+", r"\1"),
        (
            rf"no (?:code|{_PART}) (?:in|under|inside|within)(?= N)|nothing (?:under|inside|within)(?= N\d+ V)",
            "nothing in",
        ),
        (
            rf"(?:(?:any|each|every|all) )?(?:code|anything|everything|classes|{_PART}) (?:from|in|under"
            r"|inside|within)(?= N)",
            "",
        ),
        (r"only [a-z]+ (?:in|under)(?= N\d+ V)", "only"),
        (r"(V|V only) from", r"\1"),
        (r"V (?:nothing|no)(?: from| about| of| in)?(?= N| third| values)", "not V"),
    )
]
_CLAUSE_END = regex(
    r" [;—–] | (?:because|since|so that) | and (?=(?:it|there) )"
    r"|(?<!\d) : (?!N)|(?<!\d)(?<!V)(?<!only)(?<!not) : |(?<=\d) : (?!N\d+ only|types only|only (?:in|from|by) )"
    r"| , (?:but|so|and|(?:al)?though|while|whereas|yet|which|as)\b(?! N\d+(?: ,| $))"
)
_WORD = regex(r"`[^`]+`|[\w@][\w'./@-]*\w|\w|[,:;—–→]")
_JOINED = regex(
    rf"(N\d+)(?: {_PART})?(?: (?:,|and|or|nor|&))+"
    r"(?: (?:no|not|the|on|from|(?:nothing|anything) (?:from|in|under)))? (N\d+)\b"
)
_HAS_VERB = regex(r"\b(?:imports?|uses?|on|from)\b")
_NEW_SUBJECT = regex(r" (?:may|must|can|is|are|never|imports|uses|\w+s on)\b")


class Skeleton(NamedTuple):
    clauses: tuple[str, ...]
    groups: dict[str, list[str]]  # What `N0`, `N1` and so on stand for, as written.


def skeleton_of(sentence: str, is_name: Callable[[str, str, str], bool]) -> Skeleton:
    """Neighbouring names become one `N`, verbs of depending `V`, and their passives `P`.

    `is_name` is given each word, with the one before it and the one after it.
    """
    groups: dict[str, list[str]] = {}
    written = _WORD.findall(
        re.sub(r"\([^()`]*\)", "", sentence.replace("’", "'").replace("->", "→").replace("`import type`", "types"))
    )
    words = []
    for before, word, after in zip(["", *written], written, [*written[1:], ""], strict=False):
        if is_name(word, before, after):
            words.append(f"N{len(groups)}")
            groups[words[-1]] = [word]
        else:
            words.append("name" if word.startswith("`") else word.lower())
    return Skeleton(_clauses(_joined(" ".join(words), groups)), groups)


@lru_cache(maxsize=4096)
def _clauses(text: str) -> tuple[str, ...]:
    for pattern, replacement in _STEPS:
        text = " ".join(pattern.sub(replacement, text).split())
    return tuple(clause for each in _CLAUSE_END.split(f" {text} ") if (clause := each.strip(" ,")))


def _joined(text: str, groups: dict[str, list[str]]) -> str:
    start = 0
    while match := _JOINED.search(text, start):
        if _HAS_VERB.search(text, 0, match.start()) and _NEW_SUBJECT.match(text, match.end()):
            start = match.start(2)
        else:
            groups[match[1]] += groups[match[2]]
            text = text[: match.end(1)] + text[match.end() :]
    return text
