"""Whether the project has moved on from a feature, whatever its boxes say. Many authors never tick the last ones."""

from functools import partial

from specloom.git.activity import rest_of, written_since
from specloom.git.repository import GitError, Repository, repository_at
from specloom.history.comparing import snapshot_at
from specloom.model import Bundle, Intent, Project, Role, Stage, State
from specloom.model.history import History

_COMMITS = 10
# Work that has not begun may only be waiting for its turn.
_DAYS = {Stage.DRAFTING: 14, Stage.BUILDING: 3, Stage.DONE: 1}
_FEWEST_FILES = 4
# A spec and its code often land in one commit. So does a first import, so that takes more files to tell.
_FEWEST_IN_ONE_COMMIT = 8
_MOST_FILES = 60  # They go on a command line.
_BUILT_SHARE = 0.7
_KEPT = 256


def why_left_behind(bundle: Bundle, project: Project) -> str | None:
    """None while one of its documents differs from HEAD in more than IDs, in a gate, and where git cannot tell."""
    if not bundle.config.quiet_old_features:
        return None
    is_from_head, history = project.options.since == "HEAD", bundle.fact(History)
    is_relabelled = is_from_head and bundle.is_relabelled
    if history and history.is_edited and is_from_head and not is_relabelled:
        return None
    project.depend_on("git")
    repository = repository_at(project.boundary, bundle.path)
    try:
        commit = repository.commit("HEAD") if repository and bundle.documents and not project.options.gate else None
        if not repository or not commit:
            return None
        saved = snapshot_at(repository, commit, project)
        if not is_relabelled and not all(saved.equals(each.outline.source) for each in bundle.documents):
            return None
    except GitError:
        return None
    tasks = bundle.document(Role.TASKS)
    documents = (*bundle.companions, *(each.path for each in bundle.documents))[:_MOST_FILES]
    key = repository, commit, documents, bundle.stage, tasks.path if tasks else "", _made_by_open_tasks(bundle)
    return project.remembered("left behind", key, partial(_reason, *key), _KEPT)


def _made_by_open_tasks(bundle: Bundle) -> tuple[str | None, ...]:
    """Each file that they are to write, or None for one that is not there."""
    planned = [each for each in bundle.path_mentions if each.intent in (Intent.CREATE, Intent.MODIFY) and each.item]
    found = {each.path: each.resolved for each in planned if each.item and each.item.state is State.PENDING}
    return tuple(found.values())[:_MOST_FILES]


def _reason(
    repository: Repository,
    commit: str,
    documents: tuple[str, ...],
    stage: Stage,
    tasks: str,
    planned: tuple[str | None, ...],
) -> str | None:
    """A failure is kept too, so that no keystroke asks again."""
    try:
        rest = rest_of(repository, commit, documents, _COMMITS)
        if rest.commits >= _COMMITS and rest.days >= _DAYS[stage]:
            return f"untouched for {rest.days} days"
        made, least = sorted({each for each in planned if each}), _BUILT_SHARE * len(planned)
        if tasks and len(made) >= max(_FEWEST_FILES, least):
            written = written_since(repository, commit, tasks, made, with_it=len(made) >= _FEWEST_IN_ONE_COMMIT)
            return "built without ticks" if written >= least else None
    except GitError:
        return None
    return None
