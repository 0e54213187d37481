"""Files that a task names or needs, and that are not there."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from specloom.model import Bundle, Family, Fix, Intent, Pass, PathMention, Report, Severity, State, Task, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import Edit, paths

# With this many files named and hardly one found, the specs are kept apart from the code.
_MANY_FILES = 6
_FEW_FOUND = 0.2
T = TypeVar("T", bound=Task)


@rule("missing-path", Pass.INCONSISTENCY, Severity.MEDIUM, family=Family.MISSING_PATH)
def missing_path(bundle: Bundle) -> Results:
    """A finished task names a file that is not there.

    ## Why it matters
    Either the work was not done, or the file has moved and the task misleads. Open tasks may name files yet to be
    written, and a file that any task deletes or renames is expected to be gone. Each file is reported once.

    ## Fix
    Point the task at the moved file, or untick it.
    """
    removed = {mention.written for mention in bundle.path_mentions if mention.intent is Intent.REMOVE}
    finished = [each for each in bundle.path_mentions if each.item and each.item.state is State.DONE]
    files = {mention.written: mention for mention in reversed(finished) if mention.written not in removed}
    missing = [mention for mention in files.values() if not mention.resolved]
    found = sum(bool(each.resolved or each.namesakes) and not each.written.endswith(".md") for each in files.values())
    if len(missing) >= _MANY_FILES and found < _FEW_FOUND * len(missing):
        yield Unchecked("hardly any file that the tasks name is in this workspace")
        return
    for mention in missing:
        assert mention.item
        places = [each.span for each in finished if each.written == mention.written]
        fixes = [Fix.of(f"Change to {path}", *(Edit(span, path) for span in places)) for path in mention.namesakes]
        advice = f"Change it to {mention.namesakes[0]}" if fixes else "Correct the path, or untick the task"
        yield Report(mention.span, f"{mention.item.label} is done, but {mention.written} does not exist", advice, fixes)


class Need(NamedTuple, Generic[T]):
    task: T
    path: PathMention
    maker: tuple[T, PathMention] | None  # The later task that creates it.


def unmet_needs(
    tasks: Sequence[T], makes: Callable[[PathMention], bool], is_due: Callable[[T], bool], *, loosely: bool = False
) -> Iterator[Need[T]]:
    """Every use of such a path by a task that is due, in order, and within a task the clearest first.

    `loosely`, a task may make a path under a shorter name, and a folder by making a file in it.
    """
    makers: dict[str, list[tuple[int, PathMention]]] = defaultdict(list)
    for position, task in enumerate(tasks):
        for path in filter(makes, task.paths):
            for name in path.path.strip("/").split("/"):
                makers[name].append((position, path))
    removed = set()
    for position, task in enumerate(tasks):
        for path in sorted(task.paths, key=lambda path: not path.is_clear):
            if path.intent is Intent.REMOVE and not is_due(task):
                removed.add(path.path)
            if path.exists or makes(path) or not is_due(task) or path.path in removed:
                continue
            found = [
                (n, made)
                for n, made in makers.get(paths.name(path.path.rstrip("/")), ())
                if _same(made.path, path.path, loosely=loosely)
            ]
            if not found or found[0][0] > position:
                # A later task that only mentions the file is no reason to think that it is new.
                yield Need(
                    task, path, next(((tasks[n], made) for n, made in found if made.intent is Intent.CREATE), None)
                )


def _same(made: str, needed: str, *, loosely: bool) -> bool:
    """Once a path is given in full, people shorten it."""
    is_near = f"/{needed}".endswith(f"/{made}") or made.startswith(needed.rstrip("/") + "/")
    return f"/{made}".endswith(f"/{needed}") or (loosely and is_near)
