"""What a feature's documents define, and the index of it by ID."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from specloom.model import Bundle, Document, Item, Kind, Naming, Role, Tag
from specloom.read.decisions import read_design
from specloom.read.drafts import Definition, Definitions
from specloom.read.ids import NUMBERED, Id
from specloom.read.requirements import read_requirements
from specloom.read.task_boxes import UnreadBoxes
from specloom.read.task_list import read_task_list
from specloom.text import Span, regex

_SUB_NUMBER = regex(r"\d-\d+$")
# These belong to one role, also while its document is not written.
_RESERVED = frozenset({"FR", "US", "DECISION"})


class Index:
    def __init__(self, definitions: Iterable[Definition]) -> None:
        self.definitions = {definition.item: definition for definition in definitions}
        self._by_id: dict[Id, Item] = {}
        self.series: dict[str, list[Id]] = defaultdict(list)
        self.families: dict[str, Kind] = {}
        for item, parsed, _ in self.definitions.values():
            if parsed is None:
                continue
            if parsed not in self._by_id:
                self.series[parsed.stem].append(parsed)
            if parsed not in self._by_id or Tag.RETIRED in self._by_id[parsed].tags:
                is_alias = item.kind is Kind.NOTE and item.parent and item.parent.kind is Kind.TASK
                self._by_id[parsed] = item.parent if is_alias and item.parent else item
            if parsed.stem not in self.families:
                self.families.setdefault(parsed.root, Kind.REQUIREMENT if item.kind is Kind.GROUP else item.kind)
        for members in self.series.values():
            members.sort()
        self._dotted = {stem for stem, members in self.series.items() if any(len(each.number) > 1 for each in members)}
        # The series in which `FR-031-4` is one ID.
        written = [(stem, self._by_id[each].id) for stem in self._dotted - {NUMBERED} for each in self.series[stem]]
        self.subnumbered = frozenset(stem for stem, text in written if _SUB_NUMBER.search(text))

    def find(self, wanted: Id) -> Item | None:
        if found := self._by_id.get(wanted):
            return found
        # `FR-3.4` is the fourth point under FR-3, and `2.3a` a part of 2.3, where those have no ID of their own.
        if wanted.stem == NUMBERED:
            above = self._by_id.get(Id(NUMBERED, wanted.number[:-1]))
            return above if above and above.kind is Kind.REQUIREMENT and len(wanted.number) > 2 else None
        if len(wanted.number) > 1 and wanted.stem not in self._dotted:
            return self._by_id.get(Id(wanted.stem, wanted.number[:1]))
        # T008 may live on only as T008a and T008b, and FR-001b be a half of an FR-001 that has no lettered parts.
        first_part = self._by_id.get(wanted._replace(suffix="a"))
        if not wanted.suffix:
            return first_part
        whole = self._by_id.get(wanted._replace(suffix=""))
        return whole if whole and not first_part and whole.kind is not Kind.TASK else None

    def between(self, first: Id, last: Id) -> list[Item]:
        """The items inside a range. It walks those that exist, so a huge range costs nothing."""
        members = self.series.get(first.stem, [])
        inside = members[bisect_right(members, first) : bisect_left(members, last)]
        return [self._by_id[each] for each in inside if len(each.number) == len(first.number)]

    def written_width(self, stem: str) -> int:
        """In how many characters the lowest ID of this series is written."""
        return len(self._by_id[members[0]].id) if (members := self.series.get(stem)) else 0

    def has_unnamed(self, kind: Kind) -> bool:
        return any(
            each.item.kind is kind and each.id is None and each.item.naming is Naming.NONE
            for each in self.definitions.values()
        )


def add_definitions(
    bundle: Bundle, documents: Sequence[Document], skipped: Collection[tuple[str, int]] = ()
) -> tuple[Index, dict[Document, dict[int, Item]]]:
    """Adds the items and tasks. Gives their index, and the item that holds each line. `skipped` lines define none."""
    prefixes = bundle.config.id_prefixes
    upstream = _RESERVED | {prefix.upper() for prefix, kind in prefixes if kind is Kind.REQUIREMENT}
    found, owners, stray_boxes = [], {}, list[Span]()
    for document in documents:
        outline, own = document.outline, Definitions([], {})
        if document.role is Role.REQUIREMENTS:
            own = outline.derive(read_requirements, prefixes)
        elif document.role is Role.DESIGN:
            own = outline.derive(read_design, prefixes, upstream)
        elif document.role is Role.TASKS:
            own, tasks, unread = outline.derive(read_task_list, prefixes, upstream)
            stray_boxes += unread
            bundle.tasks += tasks
        if skipped:
            kept = {line: item for line, item in own.owners.items() if (outline.path, line) not in skipped}
            own = Definitions([each for each in own.found if each.item.span[:2] not in skipped], kept)
        found += own.found
        owners[document] = own.owners
        upstream |= {each.id.root for each in own.found if each.id}
    if any(each.role is Role.TASKS for each in documents):
        bundle.add_fact(UnreadBoxes(stray_boxes))
    bundle.add_fact(index := Index(found))
    bundle.items = list(index.definitions)
    return index, owners
