"""The design's tree of files against the files that the tasks name."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from specloom.code.classify import Role as CodeRole
from specloom.code.classify import role_of
from specloom.code.languages import language_of
from specloom.markdown.trees import TreeEntry
from specloom.matching.terms import key_terms
from specloom.model import Basis, Bundle, Fix, Intent, Pass, PathMention, Related, Report, Role, Severity
from specloom.read.planned_files import PlannedFile, PlannedFiles, is_same_path
from specloom.read.similar_paths import is_common_name
from specloom.read.task_work import is_change
from specloom.rules.registry import rule
from specloom.rules.stages import is_unbuilt, is_unfinished
from specloom.rules.work import is_open, work_of
from specloom.text import Edit, Span, paths, regex

_NAMED_SHARE = 0.75
_NOT_WORK = regex(
    r"\b(?:exist\w*|unchanged|no changes?|generated|optional|not|future|later|if |deleted?|removed?|gitignored|auto)"
    r"|既有|现有|已有|不动|不变|可选|既存",
    re.IGNORECASE,
)
# These come with other work, or from a tool.
_NOT_WRITTEN = regex(
    r"(?:^|/)(?:__init__\.py|index\.[jt]s|mod\.rs|\.[\w.-]+|[\w.-]+\.(?:config|d)\.\w+|docs?|scripts|public|assets|static"
    r"|dist|build|bin|examples)$|(?:^|/)(?:migrations|tests?|__tests__)(?:/|$)|XXX|NNN",
    re.IGNORECASE,
)
_NEW = regex(r"\b(?:new|create|add|nov[oa]|nuev[oa])\b|新", re.IGNORECASE)
_FEWEST_NAMED = 3


@rule("unbuilt-file", Pass.COVERAGE, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unbuilt, lapses=True)
def unbuilt_file(bundle: Bundle, planned: PlannedFiles) -> Iterator[Report]:
    """The design's tree has a file or an empty folder that is not there, and that the task list never names.

    It applies where the tasks name three quarters of the tree's files. Only a source file that is marked as new counts,
    or a folder with a remark, and not where a task has a word of its name.

    ## Why it matters
    Either a task is missing, or the tree shows a layout that was given up.

    ## Fix
    Add a task for it, or take it out of the tree.
    """
    if not (tasks := bundle.document(Role.TASKS)):
        return
    text = tasks.outline.source.text
    files = [each for each in planned.files if _is_work(each.entry)]
    unnamed = [each for each in files if each.name + "/" * each.entry.is_folder not in text]
    if len(files) - len(unnamed) < max(_FEWEST_NAMED, _NAMED_SHARE * len(files)):
        return
    for each in unnamed:
        # Without such a remark, it is often only there to show the layout.
        is_new = each.entry.note if each.entry.is_folder else _NEW.search(each.entry.note)
        if is_new and not each.has_namesake and not _is_spoken_of(each, bundle):
            yield Report(
                each.entry.span,
                f"No task makes {each.entry.path}{'/' * each.entry.is_folder}, and it does not exist",
                "Add a task for it, or take it out of the tree",
                related=[Related(tasks.outline.title_span(), f"{tasks.name} never names {each.name}")],
                cause="unbuilt-file",
            )


@lru_cache(maxsize=1024)
def _is_work(entry: TreeEntry) -> bool:
    is_code = entry.is_folder or (language_of(entry.path) and role_of(entry.path) is not CodeRole.TEST)
    return bool(is_code) and not _NOT_WRITTEN.search(entry.path) and not _NOT_WORK.search(entry.note)


def _is_spoken_of(file: PlannedFile, bundle: Bundle) -> bool:
    """A task that has even one word of its name usually does the work, in some file."""
    words = key_terms(file.name.partition(".")[0])
    return not words or any(not words.isdisjoint(key_terms(each.item.text)) for each in bundle.tasks)


@rule("conflicting-path", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unbuilt, lapses=True)
def conflicting_path(bundle: Bundle, planned: PlannedFiles) -> Iterator[Report]:
    """A task puts a new source file in one folder, and the design's tree has it in another.

    A path that only has more folders than the other is taken for a refinement.

    ## Why it matters
    Whoever follows the design imports it from one place, and whoever follows the task writes it to the other.

    ## Fix
    Change the task's path, or the tree.
    """
    drawn: dict[str, list[PlannedFile]] = defaultdict(list)
    named: dict[str, list[PathMention]] = defaultdict(list)
    for file in planned.files:
        drawn[file.name].append(file)
    for mention in bundle.path_mentions:
        named[paths.name(mention.path)].append(mention)
    for name, (file, *others) in drawn.items():
        mentions = named.get(name, [])
        if others or file.has_namesake or is_common_name(name) or len({each.path for each in mentions}) != 1:
            continue
        first = mentions[0]
        is_made = first.intent is Intent.CREATE and language_of(first.path)
        if first.item and is_open(first.item) and is_made and not _fits(file.entry.path, first.path):
            is_whole = first.path.split("/")[0] == file.entry.path.split("/")[0]
            fix = Fix.of(f"Change to {file.entry.path}", *(Edit(each.span, file.entry.path) for each in mentions))
            yield Report(
                first.span,
                f"{first.item.label} has {first.written}, but {paths.name(file.entry.span.path)} has {file.entry.path}",
                "Use one path in both",
                [fix] if is_whole else (),
                [Related(file.entry.span, "The tree has it here")],
                cause="conflicting-path",
            )


def _fits(drawn: str, written: str) -> bool:
    """A tree may start with the project's own name, and tasks may sort its files into further folders."""
    one, other = (set(each.split("/")[:-1]) for each in (drawn, written))
    return one <= other or other <= one or (drawn.count("/") > 1 and is_same_path(drawn.partition("/")[2], written))


@rule(
    "nothing-to-change", Pass.INCONSISTENCY, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=is_unfinished, lapses=True
)
def nothing_to_change(bundle: Bundle) -> Iterator[Report]:
    """An open task is to change a source file that does not exist, and that no other task names.

    It applies where most of the files that such tasks change are there.

    ## Why it matters
    The path is a guess, and whoever takes the task has to find the real file or makes a second one.

    ## Fix
    Correct the path, or add the task that creates the file.
    """
    work = [each for each in work_of(bundle) if each.files] if bundle.path_mentions else []
    changed = [each.files[0] for each in work if is_change(*each.opening) and each.files[0].intent is Intent.MODIFY]
    if sum(each.exists for each in changed) < _NAMED_SHARE * len(changed):
        return
    others = {paths.name(each.path) for each in set(bundle.path_mentions).difference(changed)}
    for each in changed:
        is_absent = not each.exists and paths.name(each.path) not in others
        if each.item and is_open(each.item) and is_absent and language_of(each.path):
            moved = each.namesakes if len(each.namesakes) == 1 and not is_common_name(paths.name(each.path)) else ()
            yield Report(
                each.span,
                f"{each.item.label} changes {each.written}, which does not exist and which no task creates",
                f"Change it to {moved[0]}" if moved else "Correct the path, or add a task that creates it",
                [Fix.of(f"Change to {path}", Edit(each.span, path)) for path in moved],
                [Related(Span.point(paths.join(bundle.root, path)), "This file has its name") for path in moved],
                cause=("nothing-to-change", each.path),
            )
