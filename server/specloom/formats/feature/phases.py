"""Links the tasks of a phase to what its heading or its opening names."""

from bisect import bisect_left

from specloom.markdown import Block
from specloom.model import Bundle, Citation, Kind, Link
from specloom.text import Span

_TRACED = (Kind.STORY, Kind.REQUIREMENT, Kind.GROUP)


def link_phases(bundle: Bundle) -> None:
    tasks = sorted(bundle.of_kind(Kind.TASK), key=lambda task: task.span)
    starts = [task.span for task in tasks]
    own = {(citation.source, citation.kind) for citation in bundle.citations}
    tagged = {each.target for each in bundle.citations if each.source and each.source.kind is Kind.TASK}
    for citation in bundle.citations:
        target, path = citation.target, citation.span.path
        if citation.source or not target or citation.kind not in _TRACED or not (heading := _phase(citation, bundle)):
            continue
        first, end = (bisect_left(starts, Span.point(path, line)) for line in (heading.line, heading.extent))
        if first == end or starts[first] < citation.span:  # After the tasks come checkpoints and remarks.
            continue
        targets = [item for item in bundle.items if item.parent is target] if target.kind is Kind.GROUP else [target]
        # A phase for several stories often tags its tasks with the first alone.
        is_shared = citation.kind is Kind.STORY and citation.span.line == heading.line and target not in tagged
        for task in tasks[first:end]:
            for each in targets if is_shared or (task, citation.kind) not in own else ():
                bundle.add_link(Link(task, each))


def _phase(citation: Citation, bundle: Bundle) -> Block | None:
    """The heading that holds a citation. A story may also be named in the text that opens the phase."""
    outline = bundle.outline(citation.span.path)
    block = outline.block_at(citation.span.line) if outline else None
    heading = block.heading if block and not block.level and citation.kind is Kind.STORY and not block.cells else block
    return heading if heading and heading.level > 1 else None
