"""The spellings of an ID, and the key that they share."""

import re
from functools import lru_cache
from typing import NamedTuple, Self

from specloom.model import Kind
from specloom.text import regex

Prefixes = tuple[tuple[str, Kind], ...]

NUMBERED = "#"  # The stem of Kiro's `2` and `2.3`.
KINDS = {
    **dict.fromkeys(("FR", "NFR", "REQ", "RF", "RNF", NUMBERED), Kind.REQUIREMENT),
    **dict.fromkeys(("US", "HU"), Kind.STORY),
    **dict.fromkeys(("T", "TASK"), Kind.TASK),
    "SC": Kind.OUTCOME,
    "DECISION": Kind.DECISION,
    "PROPERTY": Kind.PROPERTY,
    "PRINCIPLE": Kind.PRINCIPLE,
}
ID_WORDS = {
    "US": r"User Stor(?:y|ies)|Story|Stories|用户故事|使用者故事|ユーザーストーリー|사용자 스토리"
    r"|Hist[oó]ria d[eo] Usu[aá]rio|Récit [Uu]tilisateur|Storia [Uu]tente|Пользовательская история",
    "DECISION": r"Decisions?|Decisión|Decisão|决策|決定|결정",
    "TASK": r"Tasks?|Tarea|Tarefa|Tâche|Aufgabe|Задача|任务|タスク|태스크",
    "PROPERTY": r"Property|Propiedad|Propriedade|属性|プロパティ",
}
NUMBER = r"\d{1,9}(?:\.\d{1,4}){0,3}"
PART = r"[a-z](?:\.\d{1,3}){0,2}"  # What follows the number in task `5.2a` or `14a.1`.
# Not `\b`: CJK text touches an ID with no space between.
START = r"(?<![A-Za-z0-9])"
# An ID is the whole token: no `14a` in `14a.1`, and no `5` in `5.2a`.
END = r"(?![A-Za-z0-9]|\.\d|:\d\d|_[A-Za-z0-9])"
SUB_NUMBER = regex(rf"-(\d{{1,3}}){END}")  # The 4 of `FR-031-4`.
_FEATURE_NUMBER = regex(r"0*(\d+[a-z]?)(?:-|$)")
_NUMBER_AT_END = regex(r"(?<!\d)(\d{1,9}(?:\.\d{1,9}){0,5})([A-Za-z]?)$")


class Id(NamedTuple):
    stem: str
    number: tuple[int, ...]
    suffix: str = ""

    @property
    def root(self) -> str:
        """The family: `FR` for `FR-K6`."""
        return self.stem.partition("-")[0]

    @property
    def key(self) -> str:
        return f"{self.stem}:{'.'.join(map(str, self.number))}{self.suffix}"


@lru_cache(maxsize=4096)
def parse_number(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in re.split(r"[.-]", text) if part)


@lru_cache(maxsize=32)
def id_pattern(prefixes: Prefixes) -> re.Pattern[str]:
    """Groups: `lead` is all before the `number`, which a `suffix` may follow. A `named` ID has no number."""
    own = "".join(f"|{re.escape(prefix)}-?" for prefix, _ in prefixes)
    words = "|".join(ID_WORDS.values())
    series = r"(?P<root>[A-Z]{1,8})(?:-(?!(?P=root)-)[A-Z][A-Z0-9]{0,15}){0,3}-[A-Z]{0,5}"
    lead = rf"(?:{words})(?:-| ?#| |)|{series}|(?:N?FR|SC|US|REQ)[ _]?|(?:n?fr|Fr)-|[TDR]|AC{own}"
    named = r"(?P<named>(?:N?FR|REQ)-(?![NXY]+\b)[A-Z][A-Za-z]{2,30})(?!-\w)"
    first = "".join(sorted({word[0] for word in words.split("|")} | {prefix[0] for prefix, _ in prefixes}))
    numbered = rf"(?P<lead>{lead})(?P<number>{NUMBER})(?P<suffix>[a-z]|[A-H])?"
    return re.compile(rf"(?=[A-Znf{re.escape(first)}]){START}(?:{numbered}|{named}){END}")


@lru_cache(maxsize=1024)
def _stem(lead: str) -> str:
    text = lead.rstrip("-_ #")
    return next((stem for stem, words in ID_WORDS.items() if re.fullmatch(words, text)), text.upper())


def parse_id(match: re.Match[str]) -> Id:
    if match["named"]:
        return Id(match["named"].upper(), ())
    return Id(_stem(match["lead"]), parse_number(match["number"]), (match["suffix"] or "").lower())


def shown_id(match: re.Match[str], parsed: Id) -> str:
    """As written, except that a story has the short name that tasks use."""
    is_spelt_out = parsed.stem == "US" and not match[0].startswith("US")
    return f"US{match['number']}{parsed.suffix}" if is_spelt_out else match[0]


def kind_of(parsed: Id, prefixes: Prefixes) -> Kind | None:
    return next((kind for prefix, kind in prefixes if prefix.upper() == parsed.root), KINDS.get(parsed.root))


def with_last_number(written: str, number: int) -> str:
    """The same spelling with another last number and no suffix: `FR-004a` and 12 give `FR-012`."""
    return re.sub(r"(\d+)[A-Za-z]?$", lambda old: str(number).zfill(len(old[1]) if old[1][0] == "0" else 0), written)


def unpadded(text: str) -> str:
    return re.sub(r"(?<!\d)0+(?=\d)", "", text)


def name_key(written: str) -> str:
    """For an ID of any shape. It is equal for `MS-02`, `ms2` and `MS 2`."""
    return "-".join(re.findall(r"\d+|[^\W\d_]+", unpadded(written.lower())))


def feature_number(name: str) -> str | None:
    """Equal for the folder `007-kiln` and the `7` of "spec 7"."""
    return match[1] if (match := _FEATURE_NUMBER.match(name)) else None


def task_key(written: str) -> str:
    """Equal for `2`, `T2` and `T02`."""
    return re.sub(r"^t-?(?=\d)", "", unpadded(written.lower()))


class Spelling(NamedTuple):
    """An ID as it is written, so that each place can keep its own spelling when the number changes."""

    lead: str
    parts: tuple[str, ...]  # The number, split at its dots, with any padding.
    suffix: str = ""

    @classmethod
    def of(cls, text: str) -> Self | None:
        match = _NUMBER_AT_END.search(text)
        return cls(text[: match.start()], tuple(match[1].split(".")), match[2]) if match else None

    def __str__(self) -> str:
        return f"{self.lead}{'.'.join(self.parts)}{self.suffix}"

    @property
    def number(self) -> tuple[int, ...]:
        return tuple(map(int, self.parts))

    @property
    def order(self) -> tuple[tuple[int, ...], str]:
        return self.number, self.suffix.lower()

    def follows(self, other: "Spelling") -> bool:
        is_sibling = (self.lead, self.number[:-1]) == (other.lead, other.number[:-1])
        return is_sibling and self.number[-1] == other.number[-1] + 1


def respell(written: str, old_id: str, new_id: str) -> str:
    """`FR 3`, when FR-003 becomes FR-012, is `FR 12`. Text that names the item in another way is left alone."""
    text, old, new = Spelling.of(written), Spelling.of(old_id), Spelling.of(new_id)
    if written == old_id or not (text and old and new):
        return written.replace(old_id, new_id) if written == old_id or not old else new_id
    depth = len(old.parts)
    if text.number[:depth] != old.number:
        return written
    lead = text.lead if new.lead == old.lead or not text.lead else new.lead
    parts = new.parts if text.parts[:depth] == old.parts else tuple(map(str, new.number))
    # `FR-3.4` may cite the fourth point under FR-3.
    below = text.parts[depth:]
    return str(Spelling(lead, (*parts, *below), text.suffix if below or not (old.suffix or new.suffix) else new.suffix))
