"""Which format a project writes its specs in, and where it keeps them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from specloom.formats import FORMATS
from specloom.model import Bundle, Kind, Location, Project, UserError
from specloom.model.formats import Page, Skeleton
from specloom.text import listing, paths, regex
from specloom.workspace.workspace import Workspace

DEFAULT_DIALECT = "prd"
_MOST_READ = 40
_MOST_BESIDE = 8  # An editor waits for these.
_SAMPLES = regex(r"(?:^|/)[._]*(?:tests?|testdata|fixtures?|examples?|samples?|demos?|vendor)[_]*(?:/|$)", re.I)
_HOLDS_BUNDLES = regex(r"\.?(?:specs?|features|prds?)", re.IGNORECASE)


class Habit(NamedTuple):
    skeleton: Skeleton
    folder: str  # Where a new bundle goes.
    model: Bundle | None  # One of the project's own, to write the new one like.
    reason: str  # For the dialect, unless it was named.


def skeletons() -> dict[str, Skeleton]:
    return {skeleton.dialect: skeleton for each in FORMATS.values() for skeleton in each.skeletons()}


def written_bundles(project: Project, locations: Iterable[Location]) -> list[Bundle]:
    """A sample of the project's own features. A lone document with no tasks, such as an architecture spec, is none."""
    own = [each for each in sorted(locations) if _is_own(each.path, project)]
    bundles = (FORMATS[each.reader].read(each.path, project) for each in own[:: -1 - len(own) // _MOST_READ][::-1])
    return [
        bundle
        for bundle in bundles
        if not bundle.is_auxiliary
        and (project.is_dir(bundle.path) or bundle.dialect in skeletons() or bundle.of_kind(Kind.TASK))
        and (bundle.is_archived or any(each.is_written for each in bundle.documents))
    ]


def habit_of(project: Project, bundles: Sequence[Bundle], dialect: str | None = None) -> Habit:
    """Raises UserError for a dialect that has no skeleton."""
    known = skeletons()
    dialect, reason = (dialect, "") if dialect is not None else _judged(project, bundles, known)
    if not (skeleton := known.get(dialect)):
        cause = f"There is no skeleton for {dialect} bundles" if dialect in FORMATS else f"{dialect!r} is no dialect"
        raise UserError(
            f"{cause}. The dialects that can be started are {listing(sorted(known))}: give one to --dialect."
        )
    alike = [each for each in bundles if each.dialect == dialect and not each.is_archived]
    usual = paths.join(project.root, skeleton.folder)
    folder = usual if skeleton.is_strict else _home(project, alike) or usual
    beside = [each for each in alike if paths.parent(each.path) == folder] or alike
    return Habit(skeleton, folder, max(reversed(beside), key=_core_documents, default=None), reason)


def habit_for(workspace: Workspace, bundle: Bundle) -> Habit | None:
    """For a bundle that has been begun. Until it has text, it goes by the ones beside it if its files' names allow."""
    project, known, home = workspace.view(bundle.path), skeletons(), paths.parent(bundle.path)
    if bundle.dialect not in known:
        return None
    if any(each.is_written for each in bundle.documents):
        return habit_of(project, [bundle], bundle.dialect)
    folders = [folder for name in project.children(home) if project.is_dir(folder := paths.join(home, name))]
    names = {paths.name(page.path) for each in known.values() for page in _usual_pages(each, project)}
    files = (paths.join(folder, name) for folder in folders[-_MOST_BESIDE:] for name in names)
    beside = written_bundles(project, {at for path in files if project.exists(path) and (at := project.locate(path))})
    own = {each.name.lower() for each in bundle.documents}
    likely = known.get(_judged(project, beside, known)[0]) if beside or _marked(project, known) else None
    if likely and not likely.is_strict and bundle.dialect == DEFAULT_DIALECT:  # Its names and place told nothing.
        habit = habit_of(project, beside, likely.dialect)
        if own <= {paths.name(page.path).lower() for page in _usual_pages(likely, project, habit.model)}:
            return habit
    return habit_of(project, beside, bundle.dialect)


def _usual_pages(skeleton: Skeleton, project: Project, model: Bundle | None = None) -> Iterable[Page]:
    return skeleton.pages(paths.join(project.root, skeleton.folder, "_"), "", project, model)


def _marked(project: Project, known: Mapping[str, Skeleton]) -> list[Skeleton]:
    return [each for each in known.values() if each.marker and project.is_dir(paths.join(project.root, each.marker))]


def _judged(project: Project, bundles: Sequence[Bundle], known: Mapping[str, Skeleton]) -> tuple[str, str]:
    """A marker outweighs documents that lie loose, such as a PRD of the whole product."""
    marked = _marked(project, known)
    names = [each.dialect for each in marked]
    kept = [each for each in bundles if each.dialect in names or _home(project, [each])] if marked else bundles
    if votes := Counter(each.dialect for each in kept):
        dialect = max(votes, key=lambda each: (votes[each], each in names))
        return dialect, f"like {'most of ' * (len(votes) > 1)}the project's specs"
    if marked:
        return marked[0].dialect, f"as the project has {marked[0].marker}/"
    return DEFAULT_DIALECT, "as the project shows no other format"


def _is_own(path: str, project: Project) -> bool:
    return paths.is_within(path, project.root) and not _SAMPLES.search(paths.relative(paths.parent(path), project.root))


def _home(project: Project, bundles: Sequence[Bundle]) -> str | None:
    """The folder that holds most of them. It takes two to show one whose name does not say so."""
    above = Counter(paths.parent(each.path) for each in bundles if project.is_dir(each.path))
    homes = (
        folder
        for folder, held in above.most_common()
        if folder != project.root and paths.is_within(folder, project.root)
        if held > 1 or _HOLDS_BUNDLES.fullmatch(paths.name(folder))
    )
    return next(homes, None)


def _core_documents(bundle: Bundle) -> int:
    return sum(bundle.document(role) is not None for role in bundle.expected)
