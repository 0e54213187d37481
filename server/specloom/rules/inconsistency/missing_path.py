from collections.abc import Iterator

from specloom.model.bundle import Bundle
from specloom.model.documents import Intent
from specloom.model.findings import Family, Fix, Pass, Report, Severity, Unchecked
from specloom.model.items import State
from specloom.rules.registry import rule
from specloom.text.span import Edit

# With this many files named and hardly one found, the specs are kept apart from the code.
_MANY_FILES = 6
_FEW_FOUND = 0.2


@rule("missing-path", Pass.INCONSISTENCY, Severity.MEDIUM, family=Family.MISSING_PATH)
def missing_path(bundle: Bundle) -> Iterator[Report | Unchecked]:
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
