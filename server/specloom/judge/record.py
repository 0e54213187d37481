"""A bundle's review as it is kept, in the cache and in the project."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from specloom.judge.changes import Layout
from specloom.judge.errors import BadReplyError
from specloom.judge.quotes import essence
from specloom.judge.replies import Claim, claim_json, claims_of, name_of
from specloom.text import UnreadableError, regex
from specloom.text.cache import digest

VERSION = 1
_ID_LENGTH = 8
_KEYS_A_LINE = regex(r" (?=0)")  # Lines break by their content, so that an edit changes one of them.


class End(NamedTuple):
    """An end of a link. It holds for as long as the item's paragraph is the same."""

    id: str
    key: str


class Read(NamedTuple):
    """The text that some rules have been answered for."""

    rules: tuple[str, ...]
    layout: Layout


@dataclass(frozen=True)
class Record:
    model: str = ""  # The last to answer.
    read: tuple[Read, ...] = ()
    findings: tuple[Claim, ...] = ()
    links: tuple[tuple[End, End], ...] = ()  # A requirement, and a task that serves it.
    answers: Mapping[str, tuple[Claim, ...]] = field(default_factory=dict)  # To the questions on code, by key.
    dismissed: frozenset[str] = frozenset()

    @property
    def is_empty(self) -> bool:
        return not (self.read or self.answers)

    @cached_property
    def finding_ids(self) -> frozenset[str]:
        return frozenset(id_of(claim) for claims in (self.findings, *self.answers.values()) for claim in claims)

    @cached_property
    def text(self) -> str:
        links: dict[str, list[str]] = {}
        for requirement, task in sorted(self.links):
            links.setdefault("@".join(requirement), []).append("@".join(task))
        data = {
            "version": VERSION,
            "model": self.model,
            "findings": list(map(claim_json, self.findings)),
            "dismissed": sorted(self.dismissed),
            "links": {requirement: " | ".join(tasks) for requirement, tasks in links.items()},
            "answers": {key: list(map(claim_json, claims)) for key, claims in sorted(self.answers.items())},
            "read": [{"rules": list(rules), "passages": _wrapped(layout)} for rules, layout in self.read],
        }
        return json.dumps(data, indent=1, ensure_ascii=False) + "\n"


def _wrapped(layout: Layout) -> dict[str, list[str]]:
    return {name: _KEYS_A_LINE.split(" ".join(keys)) for name, keys in layout.items()}


@lru_cache(maxsize=2048)
def id_of(claim: Claim) -> str:
    """It outlives edits, as it holds only the rule and the quoted words."""
    return digest("\0".join([claim.rule, *sorted(essence(each.quote) for each in claim.places)]))[:_ID_LENGTH]


def grouped(layouts: Mapping[str, Layout]) -> tuple[Read, ...]:
    """Rules that have read the same text share one copy of it."""
    groups: list[Read] = []
    for rule, layout in sorted(layouts.items()):
        if same := next((each for each in groups if each.layout == layout), None):
            groups[groups.index(same)] = same._replace(rules=(*same.rules, rule))
        else:
            groups.append(Read((rule,), layout))
    return tuple(groups)


@lru_cache(maxsize=16)
def parse_record(text: str) -> Record | UnreadableError:
    """Anyone may have written it. No name in it is ever opened: a file counts only if the bundle has it."""
    try:
        data = json.loads(text)
        if data["version"] != VERSION:
            return NewerRecordError(f"has version {name_of(data['version'])}, which this specloom does not know")
        links = ((name, task) for name, tasks in data["links"].items() for task in tasks.split(" | "))
        return Record(
            name_of(data["model"]),
            tuple(Read(tuple(_words(each["rules"])), _layout(each["passages"])) for each in data["read"]),
            claims_of(data["findings"]),
            tuple((_end(requirement), _end(task)) for requirement, task in links),
            {key: claims_of(claims) for key, claims in data["answers"].items()},
            frozenset(_words(data["dismissed"])),
        )
    except json.JSONDecodeError as error:
        return UnreadableError(f"is not valid JSON at line {error.lineno}; after a merge, take either side of it")
    except (BadReplyError, LookupError, TypeError, AttributeError, RecursionError, ValueError):
        return UnreadableError("is not a specloom review")


class NewerRecordError(UnreadableError):
    """Another release wrote it, so it must not be written over."""


def _words(lines: Iterable[str]) -> Sequence[str]:
    return " ".join(lines).split()


def _layout(passages: dict[str, Any]) -> Layout:
    # Comparing lists that repeat a key takes quadratic time.
    return {name: tuple(dict.fromkeys(_words(lines))) for name, lines in passages.items()}


def _end(text: str) -> End:
    name, _, key = text.rpartition("@")
    return End(name, key)
