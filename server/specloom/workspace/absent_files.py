"""Looks for the files that ticked tasks say they wrote and that are not there: under other names, and in git."""

from specloom.git.past_files import past_files
from specloom.model import Bundle, Intent, Item, PathMention, Project, Stage, State
from specloom.model.documents import AbsentFile, AbsentFiles
from specloom.read.similar_paths import is_common_name, subject
from specloom.read.written_files import is_called_off, writes
from specloom.rules.missing_paths import missing_path
from specloom.text import paths

_SUGGESTIONS = 3
_SERVED = (".html", ".txt", ".json", ".xml", ".png", ".svg")


def add_absent_files(bundle: Bundle, project: Project) -> None:
    if not bundle.config.enabled.get(missing_path.name, True) or missing_path.name in bundle.waived:
        return
    removed = {paths.name(each.path) for each in bundle.path_mentions if each.intent is Intent.REMOVE}
    missing = [each for each in bundle.path_mentions if not each.exists and paths.name(each.path) not in removed]
    if not (claimed := [each for each in missing if _is_claimed(each, bundle)]):
        return
    past = past_files(project, bundle.path)
    files = []
    for mention in claimed:
        path = paths.join(bundle.root, mention.written.lstrip("/"))
        near = project.files_like(path)
        was_held = past.held(path) or bool(past.similar.like(path) or mention.namesakes)
        # A file that was there as the task says, and has gone since, leaves the task right.
        near = () if past.held(path) else near
        likely = [each for each in near[:_SUGGESTIONS] if _may_be(path, each) and not project.is_dir(each)]
        shown = tuple(paths.relative(each, bundle.root) for each in likely)
        files.append(AbsentFile(mention, was_held or bool(near), shown))
    # What is being built now has had little time to lose a file.
    bundle.add_fact(AbsentFiles(files, past.gap if bundle.stage is Stage.DONE else ""))


def _may_be(path: str, other: str) -> bool:
    """A loose match excuses a task, but it takes a close one to suggest a file."""
    has_other_folder = paths.name(paths.parent(path)) != paths.name(paths.parent(other))
    return subject(path) == subject(other) and not (has_other_folder and is_common_name(paths.name(path)))


def _is_claimed(mention: PathMention, bundle: Bundle) -> bool:
    task, span, outline = mention.item, mention.span, bundle.outline(mention.span.path)
    if not task or task.state is not State.DONE or not outline:
        return False
    if mention.written.startswith("/") and mention.written.endswith(_SERVED):  # `/help/index.html` is a route.
        return False
    line = outline.lines[span.line]
    return writes(line, span.column, span.end_column) and not is_called_off(line) and not _was_called_off(task)


def _was_called_off(task: Item) -> bool:
    return is_called_off(task.text) or bool(task.parent and task.parent.state is State.SKIPPED)
