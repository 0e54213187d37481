"""Files that a ticked task says it wrote, and that are not there."""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial

from specloom.code.classify import Role, role_of
from specloom.model import Bundle, Family, Fix, Pass, PathMention, Report, Severity, Stage, State, Unchecked
from specloom.model.documents import AbsentFiles
from specloom.rules.registry import Results, rule
from specloom.text import Edit, Span

# With this many files named and hardly one found, the specs are kept apart from the code.
_MANY_FILES = 6
_FEW_FOUND = 0.2
_MUCH_LOST = 0.2


@rule("missing-path", Pass.INCONSISTENCY, Severity.MEDIUM, family=Family.MISSING_PATH)
def missing_path(bundle: Bundle) -> Results:
    """A ticked task says that it wrote a file, and neither the project nor its git history has one like it.

    ## Why it matters
    The work may not have been done. Only a file that the task plainly creates or changes counts: not an import, a
    run-time file, an alternative or an example, nor one that any task deletes. A near match is taken for the file: the
    same name elsewhere, another extension or casing style, a folder of that name, a number in front, or a test of the
    same subject. While the feature is being built, a near match that is there today gets a LOW hint.

    A bundle's missing files are one finding, and its hints another. It is LOW unless a test is missing, or a fifth of
    the files that ticked tasks name. In a shallow clone, a finished feature is not checked. With no repository, today's
    files are all that is compared.

    ## Fix
    Write the file, point the task at the file that has the work, or untick it.
    """
    if not (absent := bundle.fact(AbsentFiles)):
        return
    lost = [each for each in absent.files if not each.has_trace]
    if _is_kept_apart(bundle, absent):
        yield Unchecked("hardly any file that the tasks name is in this workspace")
        return
    if lost and absent.doubt:
        yield Unchecked(f"a file that a task names may have been moved or deleted since, and {absent.doubt}")
        lost = []
    moved = [each for each in absent.files if each.suggestions and bundle.stage is not Stage.DONE]
    is_grave = _is_grave([each.mention for each in lost], bundle)
    places = defaultdict(list)
    for each in moved:
        places[each.mention.written].append(each.mention.span)
    for mention, has_trace, suggestions in lost + moved:
        assert mention.item
        spans = places[mention.written]
        yield Report(
            mention.span,
            f"{mention.item.label} is done, but {mention.written} does not exist",
            f"Change it to {suggestions[0]}" if suggestions else "Correct the path, or untick the task",
            partial(_fixes, spans, suggestions),
            severity=None if is_grave and not has_trace else Severity.LOW,
            cause=("missing-path", has_trace),
            fades=True,
        )


def _is_grave(lost: Sequence[PathMention], bundle: Bundle) -> bool:
    """One source file among many was usually built into another. A test that is missing was not written."""
    named = {each.written for each in bundle.path_mentions if each.item and each.item.state is State.DONE}
    is_much = len({each.written for each in lost}) >= _MUCH_LOST * len(named)
    return is_much or any(role_of(each.path) is Role.TEST for each in lost)


def _fixes(places: Sequence[Span], suggestions: Sequence[str]) -> list[Fix]:
    return [Fix.of(f"Change to {path}", *(Edit(span, path) for span in places)) for path in suggestions]


def _is_kept_apart(bundle: Bundle, absent: AbsentFiles) -> bool:
    found = {each.written for each in bundle.path_mentions if each.exists or each.namesakes}
    found |= {each.mention.written for each in absent.files if each.has_trace}
    lost = {each.written for each in bundle.path_mentions if each.item and each.item.state is State.DONE} - found
    return len(lost) >= _MANY_FILES and sum(not each.endswith(".md") for each in found) < _FEW_FOUND * len(lost)
