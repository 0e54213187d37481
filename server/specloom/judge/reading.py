"""One request to read a bundle, and how its reply goes into the review."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from specloom.judge.anchors import Spot, follow, spots_in, tied
from specloom.judge.changes import Layout, changes_since
from specloom.judge.dossier import Dossier, Sheet
from specloom.judge.prompt import Prompt, Sifted, require_sound
from specloom.judge.quotes import essence
from specloom.judge.record import End, Record, grouped, id_of
from specloom.judge.replies import MOST_CLAIMS, Claim, Place, Reply, claim_json, claims_of
from specloom.model import CONVINCED
from specloom.text import abridged, count, listing, one_line, shorten
from specloom.text.cache import digest

_NOUNS = ("requirement ", "task ", "story ")


@dataclass(frozen=True)
class Reading:
    """Besides the dossier it holds only what JSON can, so that it can wait in the cache for its reply."""

    dossier: Dossier
    asked: Mapping[str, Sequence[str]]  # By rule: the keys of the paragraphs that it is asked about.
    reopened: Sequence[str]  # The IDs of the findings that end unless the reply makes them again.
    listed: Sequence[str]  # The IDs of the findings that stand unless the reply settles them.
    served: Mapping[str, str]  # The key of each requirement's paragraph, by ID.
    tasks: Mapping[str, str]
    instructions: str
    text: str
    key: str
    revived: Sequence[Mapping[str, Any]] = ()  # The findings that an earlier reply to it settled.

    @property
    def prompt(self) -> Prompt:
        return Prompt(list(self.asked), self.instructions, self.text)

    @cached_property
    def _focus(self) -> dict[str, set[str]]:
        return {rule: set(keys) for rule, keys in self.asked.items()}

    def sift(self, reply: Reply) -> Sifted:
        """Raises BadReplyError if most of it fails."""
        kept, faults, failed, unasked = [], [], 0, 0
        for number, claim in enumerate(reply.claims, 1):
            found = [self._found(each, self._focus.get(claim.rule, set())) for each in claim.places]
            problems = [each for each in found if isinstance(each, str)]
            failed += len(problems)
            if claim.rule not in self.asked:
                rules = listing(self.asked, "or")
                faults.append(f'Finding {number}: its "rule" must be {rules}, not "{claim.rule}"')
            elif problems:
                faults.append(f"Finding {number}: {problems[0]}")
            else:
                places = tuple(dict.fromkeys(each for each in found if isinstance(each, Place)))
                claim = claim._replace(places=places, at_fault="", model=reply.model)
                is_asked = any(each.passage in self._focus[claim.rule] for each in places)
                kept += [claim] if is_asked or id_of(claim) in self.reopened else []
                unasked += not is_asked and id_of(claim) not in (*self.reopened, *self.listed)
        require_sound(faults, len(reply.claims), failed, sum(len(each.places) for each in reply.claims))
        notes = (
            [f"{count(unasked, 'finding')} left out: text that was not asked about keeps its verdict"]
            if unasked
            else []
        )
        if unknown := self._unknown_ids(reply):
            notes.append(f"Links left out, as these are no IDs of the bundle: {abridged(unknown)}")
        return Sifted(kept, faults, notes)

    def _found(self, place: Place, focus: set[str]) -> Place | str:
        """The place as it is kept, or what is wrong with it."""
        shown = f'"{shorten(one_line(place.quote))}"'
        if not (sheet := self._sheet(place.file)):
            return f'"{shorten(one_line(place.file))}" is none of the files, which are {abridged(self.dossier, 12)}'
        if not essence(place.quote):
            return f"the quote {shown} is too short to prove anything"
        if not (spots := spots_in(sheet, place.quote)):
            other = next((each.name for each in self.dossier.values() if spots_in(each, place.quote)), None)
            return f"the quote {shown} is not in {sheet.name}" + (f", but in {other}" if other else "")

        def distance(spot: Spot) -> tuple[int, bool]:
            return abs(spot.span.line + 1 - place.line) if place.line else 0, sheet.at(spot.span.line).key not in focus

        return tied(place, sheet, min(spots, key=distance))

    def _sheet(self, file: str) -> Sheet | None:
        """A model may name a file from the project's top, or leave out its folder."""
        name = file.strip().replace("\\", "/").removeprefix("./")
        if name in self.dossier:
            return self.dossier[name]
        longer = [each for each in self.dossier if name.endswith(f"/{each}") and ".." not in name]
        shorter = [each for each in self.dossier if each.endswith(f"/{name}")]
        chosen = max(longer, key=len) if longer else shorter[0] if len(shorter) == 1 else ""
        return self.dossier.get(chosen)

    def _unknown_ids(self, reply: Reply) -> list[str]:
        ends = [end for pair in reply.links for end in zip(pair, (self.served, self.tasks), strict=True)]
        return [shorten(one_line(name), 30) for name, known in ends if not _end(name, known)]

    def merged(self, record: Record, reply: Reply, claims: Sequence[Claim]) -> Record:
        """The review once these claims, which `sift` kept, are in it."""
        layouts = {rule: read.layout for read in record.read for rule in read.rules}
        ended = {*self.reopened, *(each for each in reply.settled if each in self.listed)} - record.dismissed
        earlier = list(self._carried(record, layouts))
        standing = [each for each in earlier if id_of(each) not in ended]
        for claim in sorted(claims, key=lambda each: -each.conviction):
            is_known = any(_repeats(claim, each) for each in standing)
            if not is_known and not _is_dismissed(claim, earlier, record.dismissed):
                standing.append(claim)
        layouts |= {rule: self._read(rule, layouts.get(rule, {})) for rule in self.asked}
        lapsed = set(map(id_of, record.findings)) - set(map(id_of, standing))
        return replace(
            record,
            model=reply.model,
            read=grouped(layouts),
            findings=tuple(sorted(standing[:MOST_CLAIMS], key=self._order)),
            links=self._links(record, reply),
            dismissed=record.dismissed - lapsed,
        )

    def answered(self, record: Record, reply: Reply, claims: Sequence[Claim]) -> "Reading":
        """The request for a corrected reply, which undoes what this one did to `record`."""
        settled = set(reply.settled).intersection(self.listed)
        revived = [claim_json(each) for each in self._earlier(record) if id_of(each) in settled]
        return replace(self, reopened=[*self.reopened, *map(id_of, claims)], revived=revived)

    def _earlier(self, record: Record) -> Iterable[Claim]:
        return {id_of(each): each for each in (*claims_of(list(self.revived)), *record.findings)}.values()

    def _carried(self, record: Record, layouts: Mapping[str, Layout]) -> Iterator[Claim]:
        """The earlier findings whose words are still there, tied to today's paragraphs."""
        changes = {rule: changes_since(layouts.get(rule, {}), self.dossier) for rule in self.asked}
        for claim in self._earlier(record):
            if claim.rule not in self.asked:
                yield claim
            elif spots := follow(claim, self.dossier, changes[claim.rule]):
                pairs = zip(claim.places, spots, strict=True)
                yield claim._replace(places=tuple(tied(each, self.dossier[each.file], spot) for each, spot in pairs))

    def _read(self, rule: str, before: Layout) -> Layout:
        seen = self._focus[rule].union(*before.values())
        layout = {name: tuple(key for key in sheet.keys if key in seen) for name, sheet in self.dossier.items()}
        return {name: keys for name, keys in layout.items() if keys}

    def _order(self, claim: Claim) -> tuple[str, int, str]:
        place = claim.places[0]
        sheet = self.dossier.get(place.file)
        return place.file, sheet.positions.get(place.passage, 0) if sheet else 0, id_of(claim)

    def _links(self, record: Record, reply: Reply) -> tuple[tuple[End, End], ...]:
        """A link with an end that was not asked about keeps its verdict."""
        if not (focus := self._focus.get(LINKS_RULE)):
            return record.links
        kept = [
            (served, task)
            for served, task in record.links
            if (self.served.get(served.id), self.tasks.get(task.id)) == (served.key, task.key)
            and not {served.key, task.key} <= focus
        ]
        ends = ((_end(served, self.served), _end(task, self.tasks)) for served, task in reply.links)
        new = [
            (served, task) for served, task in ends if served and task and not focus.isdisjoint((served.key, task.key))
        ]
        return tuple(sorted({*kept, *new}))


LINKS_RULE = "uncovered-behaviour"  # The links are the other half of its answer.


def key_of(*parts: object) -> str:
    return digest(repr(parts))[:16]


def _end(name: str, known: Mapping[str, str]) -> End | None:
    wanted = name.strip(" \"'[]").casefold()
    spellings = {wanted, *(wanted.removeprefix(noun) for noun in _NOUNS)}
    return next((End(each, key) for each, key in known.items() if each.casefold() in spellings), None)


def _is_dismissed(new: Claim, earlier: Sequence[Claim], dismissed: frozenset[str]) -> bool:
    """A dismissed finding may return in any words. Its open neighbour is not it, nor is a warning beside a hint."""
    if any(_repeats(new, each) for each in earlier if id_of(each) not in dismissed):
        return False
    return any(
        _repeats(new, each, in_any_words=True) and not each.conviction < CONVINCED <= new.conviction
        for each in earlier
        if id_of(each) in dismissed
    )


def _repeats(new: Claim, old: Claim, *, in_any_words: bool = False) -> bool:
    """One passage may have two faults of a kind, so the quotes must overlap."""
    if new.rule != old.rule:
        return False

    def meets(one: Place, other: Place) -> bool:
        a, b = essence(one.quote), essence(other.quote)
        return one.passage == other.passage and (in_any_words or a in b or b in a)

    fewer, more = sorted((new.places, old.places), key=len)
    return id_of(new) == id_of(old) or all(any(meets(one, other) for other in more) for one in fewer)
