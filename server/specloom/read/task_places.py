"""Where a new task belongs: with the work on its story, or else where no story owns it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from specloom.markdown import Block, Outline
from specloom.model import Bundle, Item, Kind, LinkBasis, Naming, State, Tag
from specloom.text import Edit, regex

_OTHER_TASKS = "Other tasks"
_GROUPED = regex(r"(\d{1,4})\.(\d{1,4})[\d.]*[A-Za-z]?$")
_NUMBERED = regex(r"(\d{1,3})\.? ")
_ASIDE = frozenset({Tag.CHECKLIST, Tag.DEFERRED})
_STORIES = (Kind.STORY, Kind.GROUP)  # A numbered group of criteria is Kiro's story.


class Place(NamedTuple):
    neighbours: Sequence[Item]  # The new task is written like the last.
    after: int  # A line.
    heading: str = ""  # To write first.
    opens_section: bool = False
    new_id: str = ""  # Where it is not the next after its neighbours'.

    def edit(self, text: str, outline: Outline, *, is_loose: bool = False) -> Edit:
        above = f"\n{self.heading}\n\n" if self.heading else "\n" * (is_loose or self.opens_section)
        return outline.source.insert_after(self.after, above + text)


def story_of(item: Item, bundle: Bundle) -> Item | None:
    """The story that holds a requirement, or the only one that it, or its heading, names or is named by."""
    above: Item | None = item
    while above and above.kind not in _STORIES:
        above = above.parent
    if above:
        return above
    outline = bundle.outline(item.span.path)
    block = outline.block_at(item.span.line) if outline else None
    headings = {(item.span.path, each.line) for each in block.headings()} if block else set()
    named = [each.target for each in bundle.citations if each.source is item or each.span[:2] in headings]
    naming = [link.source for link in bundle.links_to(item)]
    stories = {each for each in (*named, *naming) if each and each.kind is Kind.STORY}
    return stories.pop() if len(stories) == 1 else None


def after_decisions(bundle: Bundle, outline: Outline) -> Place | None:
    """A decision belongs to no story, and simply follows the others."""
    peers = [each for each in bundle.of_kind(Kind.DECISION) if each.span.path == outline.path]
    peers = [each for each in peers if Tag.DEFERRED not in each.tags and each.parent not in peers]
    peers = [each for each in peers if each.key] or peers
    return Place(peers, peers[-1].extent.end_line) if peers else None


def apart(last: Place, tasks: Sequence[Item], outline: Outline, *, is_headed: bool = True) -> Place:
    """A new group after the last, unless that is already the one for such tasks."""
    model = last.neighbours[-1]
    block = outline.block_at(model.span.line)
    groups = [each for each in block.headings() if each.level > 1] if block and is_headed else []
    if groups and outline.title(groups[0]).endswith(_OTHER_TASKS):
        return last
    taken = [_NUMBERED.match(outline.title(each)) for each in outline.headings if groups and each.level > 1]
    taken += [_GROUPED.search(each.id) for each in tasks if each.naming is Naming.WRITTEN]
    number = max((int(each[1]) for each in taken if each), default=0) + 1
    if model.naming is Naming.WRITTEN and (own := _GROUPED.search(written := outline.source.slice(model.span))):
        last = last._replace(new_id=f"{written[: own.start()]}{number}.{min(1, int(own[2]))}")
    if not groups:
        return last
    # Not above a heading that holds all the work, such as "Tasks".
    first = tasks[0].span.line
    group = next((each for each in reversed(groups) if each.line > first), groups[0])
    title = f"{number}. {_OTHER_TASKS}" if _NUMBERED.match(outline.title(group)) else _OTHER_TASKS
    end = outline.lines_span(group.line, group.extent).end_line
    return last._replace(after=end, heading=f"{'#' * group.level} {title}")


class TaskPlaces:
    def __init__(self, bundle: Bundle, outline: Outline) -> None:
        self._bundle, self._outline = bundle, outline
        tasks = [each.item for each in bundle.tasks if each.item.span.path == outline.path]
        tasks = [each for each in tasks if each.tags.isdisjoint(_ASIDE)]
        by_id = {each.id: each for each in tasks if each.naming is Naming.WRITTEN}
        self._families: dict[Item, list[Item]] = {}  # Each outermost task, with itself and all its parts.
        self._parts: dict[Item, list[Item]] = defaultdict(list)
        top: dict[Item, Item] = {}
        for task in tasks:
            parent = task.parent or by_id.get(task.id.rpartition(".")[0])
            if parent in top:
                top[task] = top[parent]
                self._parts[parent].append(task)
            self._families.setdefault(top.setdefault(task, task), []).append(task)
        self._sections: dict[Block | None, list[Item]] = defaultdict(list)
        for task in [each for each in self._families if each.key] or self._families:
            block = outline.block_at(task.span.line)
            self._sections[block.heading if block else None].append(task)
        self._named: dict[int, set[Item]] = defaultdict(set)
        for each in bundle.citations:
            if each.target and not each.source and each.span.path == outline.path:
                self._named[each.span.line].add(each.target)

    def find(self, story: Item | None) -> Place | None:
        """None where there is no task yet."""
        if not self._sections:
            return None
        return (story and (self._in_phase(story) or self._under_task(story))) or self._neutral()

    def _in_phase(self, story: Item) -> Place | None:
        headed = [each for each in self._sections if story in self._headed_for(each)]
        if own := headed or [each for each in self._sections if self._owners(each) == {story}]:
            return self._after(self._sections[own[-1]])
        # A phase that has its heading, and no task yet.
        empty = (each for each in self._outline.headings if each.level > 1 and story in self._named[each.line])
        first = min(tasks[0].span.line for tasks in self._sections.values())
        heading = next((each for each in empty if first < each.line < self._end_of_work()), None)
        if not heading:
            return None
        earlier = [task for tasks in self._sections.values() for task in tasks if task.span.line < heading.line]
        return Place(earlier, self._outline.lines_span(heading.line, heading.extent).end_line, opens_section=True)

    def _under_task(self, story: Item) -> Place | None:
        """As the last part of an open task that is mostly about the story."""
        served = {top: self._stories(family) for top, family in self._families.items() if self._parts[top]}
        own = [top for top, stories in served.items() if 2 * stories[story] > stories.total()]
        own = [top for top in own if top.state is not State.DONE and self._headed_for(self._heading(top)) <= {story}]
        if not own:
            return None
        top = max(own, key=lambda each: served[each][story])
        return Place(self._parts[top], max(each.extent.end_line for each in self._families[top][1:]))

    def _neutral(self) -> Place:
        heading, tasks = list(self._sections.items())[-1]
        place = self._after(tasks)
        # `4.3` would make it a part of whatever 4 is about.
        if not (heading and self._owners(heading)) and not _GROUPED.search(tasks[-1].id if tasks[-1].key else ""):
            return place
        everything = [task for family in self._families.values() for task in family]
        return apart(place, everything, self._outline, is_headed=len(self._sections) > 1 or bool(self._owners(heading)))

    def _after(self, tasks: Sequence[Item]) -> Place:
        return Place(tasks, max(each.extent.end_line for task in tasks for each in self._families[task]))

    def _end_of_work(self) -> int:
        """Below it come the notes on order, which also name stories in their headings."""
        last = list(self._sections)[-1]
        return (last.extent + 1) if last else len(self._outline.lines)

    def _heading(self, task: Item) -> Block | None:
        block = self._outline.block_at(task.span.line)
        return block.heading if block else None

    def _headed_for(self, heading: Block | None) -> set[Item]:
        """The stories and requirements that a heading names, or one above it."""
        above = [each for each in (heading, *heading.headings()) if each.level > 1] if heading else []
        named = {item for each in above for item in self._named[each.line]}
        return {each for each in named if each.kind in (*_STORIES, Kind.REQUIREMENT)}

    def _owners(self, heading: Block | None) -> set[Item]:
        """What a section is headed with, or else the story that most of its tasks serve."""
        if (named := self._headed_for(heading)) or len(self._sections) == 1:
            return named
        tasks = self._sections[heading]
        served = Counter(story for task in tasks for story in self._stories(self._families[task]))
        return {story for story, size in served.items() if 2 * size > len(tasks)}

    def _stories(self, tasks: Iterable[Item]) -> Counter[Item]:
        links = (link for task in tasks for link in self._bundle.links_from(task) if link.basis is LinkBasis.CITED)
        ends = (each for link in links for each in (link.target, link.target.parent))
        return Counter(each for each in ends if each and each.kind in _STORIES)
