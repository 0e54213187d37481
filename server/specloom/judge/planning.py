"""What to ask about a bundle's documents: all of them, or what changed, in as few requests as the model can take."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from specloom.judge import wording
from specloom.judge.anchors import Spot, follow
from specloom.judge.dossier import Dossier, Sheet
from specloom.judge.model_rule import ReadingRule
from specloom.judge.opinions import SERVED, changes_by_rule, ends_of
from specloom.judge.prompt import BYTES_A_TOKEN
from specloom.judge.reading import LINKS_RULE, Reading, key_of
from specloom.judge.record import Record, id_of
from specloom.judge.replies import Claim
from specloom.model import Analysis, Basis, Kind, Role

_INSTRUCTION_BYTES = 9000  # With the findings that are listed.
_SHARE_OF_COMPANIONS = 2 / 3
_LEAST_ROOM = 2000  # Bytes.
_COMPANIONS = (Role.TASKS, Role.REQUIREMENTS, Role.DESIGN)


@dataclass(frozen=True)
class Part:
    shown: set[str]  # Keys of paragraphs.
    own: set[str]  # Those that it answers for.


def parts_of(dossier: Dossier, tokens: int) -> list[Part]:
    """Where the whole does not fit, each part has as many of the main documents as do, and a run of the rest."""
    room = max(_LEAST_ROOM, int(tokens * BYTES_A_TOKEN) - _INSTRUCTION_BYTES)
    sizes = {each.key: wording.size_of(each) for sheet in dossier.values() for each in sheet.paragraphs}
    if sum(sizes.values()) <= room:
        return [Part(set(sizes), set(sizes))]
    companions: set[str] = set()
    for role in _COMPANIONS:
        keys = {key for sheet in dossier.values() if sheet.role is role for key in sheet.keys}
        if sum(sizes[key] for key in companions | keys) <= room * _SHARE_OF_COMPANIONS:
            companions |= keys
    room -= sum(sizes[key] for key in companions)
    runs: list[set[str]] = []
    used = room
    for key in (key for key in sizes if key not in companions):
        if not runs or used + sizes[key] > room:
            runs.append(set())
            used = 0
        runs[-1].add(key)
        used += sizes[key]
    return [Part(companions | run, run if number else companions | run) for number, run in enumerate(runs)]


class Planner:
    def __init__(
        self, analysis: Analysis, dossier: Dossier, record: Record, rules: Mapping[str, ReadingRule], *, afresh: bool
    ) -> None:
        self._dossier, self._record, self._afresh = dossier, record, afresh
        self._rules = dict(sorted(rules.items(), key=lambda each: each[1].query.rank))
        self._changes = changes_by_rule(record, dossier, rules)
        self._served = dict(ends_of(analysis.bundle, dossier, *SERVED).keys())
        self._tasks = dict(ends_of(analysis.bundle, dossier, Kind.TASK).keys())
        names = {each.path: each.name for each in dossier.values()}
        exact = (each for each in analysis.findings if each.basis is Basis.EXACT and each.span.path in names)
        self._exact = [(names[each.span.path], each) for each in sorted(exact, key=lambda each: -each.severity)]
        self._open = [
            (claim, follow(claim, dossier, self._changes[claim.rule]))
            for claim in record.findings
            if claim.rule in self._changes
        ]
        self.left_out: set[str] = set()  # The rules that the model's context is too small for.

    def readings(self, tokens: int) -> Iterator[Reading]:
        focus = {name: keys for name in self._rules if (keys := self._focus(name)) is not None}
        parts = parts_of(self._dossier, tokens) if focus else []
        tasks = {key for sheet in self._dossier.values() if sheet.role is Role.TASKS for key in sheet.keys}
        if LINKS_RULE in focus and not all(tasks <= part.shown for part in parts):
            del focus[LINKS_RULE]  # Only a model that sees every task can say that none does something.
            self.left_out.add(LINKS_RULE)
        for number, part in enumerate(parts):
            # When text was only removed there may be nothing to point at, and the first part takes the question.
            asked = {name: keys & part.own for name, keys in focus.items() if keys & part.own or not (keys or number)}
            if asked:
                yield self._reading(part, asked, is_first=not number)

    def _focus(self, rule: str) -> set[str] | None:
        """None if its answer is up to date."""
        if self._afresh or rule not in self._changes:
            return {key for sheet in self._dossier.values() for key in sheet.keys}
        if not (changes := self._changes[rule]).count:
            return None
        # A requirement may have lost its only task.
        bereft = {served.id for served, task in self._record.links if self._tasks.get(task.id) != task.key}
        return changes.keys | changes.beside_removed | {self._served[each] for each in bereft & self._served.keys()}

    def _keys_at(self, claim: Claim, spots: Sequence[Spot]) -> set[str]:
        pairs = zip(claim.places, spots, strict=False)
        return {self._dossier[place.file].at(spot.span.line).key for place, spot in pairs}

    def _is_touched(self, claim: Claim, spots: Sequence[Spot]) -> bool:
        changed = self._changes[claim.rule].keys
        return self._afresh or not spots or not changed.isdisjoint(self._keys_at(claim, spots))

    def _reading(self, part: Part, asked: Mapping[str, set[str]], *, is_first: bool) -> Reading:
        reopened, listed, dismissed = [], [], []
        for claim, spots in self._open:
            keys = self._keys_at(claim, spots)
            if claim.rule not in asked or not keys <= part.shown:
                continue
            if id_of(claim) in self._record.dismissed:
                dismissed += [(claim, spots)] if spots else []
            elif self._is_touched(claim, spots):
                reopened += [(claim, spots)] if keys & asked[claim.rule] or (is_first and not spots) else []
            elif not self._rules[claim.rule].query.rests_on_quotes:
                listed.append((claim, spots))
        rules = [self._rules[name] for name in asked]
        instructions = wording.instructions(rules)
        # A fresh reading is not told the earlier findings, or it would only repeat them.
        agenda = wording.Agenda(self._exact, dismissed, [] if self._afresh else reopened, listed)
        text = wording.request_text(self._dossier, part.shown, asked, agenda)
        ordered = {name: [key for key in _keys(self._dossier.values()) if key in keys] for name, keys in asked.items()}
        ids = [[id_of(claim) for claim, _ in each] for each in (reopened, listed, dismissed, agenda.reopened)]
        key = key_of(
            instructions, ordered, [key for key in _keys(self._dossier.values()) if key in part.shown], ids[1:]
        )
        return Reading(self._dossier, ordered, ids[0], ids[1], self._served, self._tasks, instructions, text, key)


def _keys(sheets: Iterable[Sheet]) -> Iterator[str]:
    return (key for sheet in sheets for key in sheet.keys)
