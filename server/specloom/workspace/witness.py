"""Notes all that one bundle's check asks of the disk and of git, so that a later run can ask the same."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar, cast

from specloom.git.repository import GitError, repository_at, unrepeatable
from specloom.git.state import state_of
from specloom.judge.folder import read_own
from specloom.markdown import Outline
from specloom.model import Cause, Location, Options, Result
from specloom.text import Source, paths
from specloom.text.cache import digest
from specloom.workspace.dependencies import TOPIC
from specloom.workspace.followers import Followers
from specloom.workspace.store import Entry, FileStore
from specloom.workspace.tree import Tree
from specloom.workspace.view import Place, View
from specloom.workspace.workspace import Workspace

T = TypeVar("T")
Ask = tuple[str, ...]  # The name of a method of `_Today`, and its arguments.
Answers = dict[Ask, str]
_DIGITS = 32


class Witness:
    """For one run, in a workspace that has checked nothing yet and hears of no change."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._today = _Today(workspace)
        self._known: Answers = {}
        self._watched = _Watched(workspace.disk.store, workspace.disk.tree)
        self._of_followers: dict[Ask, None] = {}

    def confirms(self, answers: Answers) -> bool:
        return all(self._answer(ask) == answer for ask, answer in answers.items())

    def check(self, location: Location) -> tuple[Result, Answers | None]:
        """No answers where the same ones might give another result."""
        disk, watched, path = self._workspace.disk, self._watched, location.path
        # These are not read through the store, so a change during the check must not count as seen.
        place, review, git = ("place", path), ("review", path), ("git", path)
        for ask in (place, review, git):
            self._answer(ask)
        watched.asked, watched.has_followers, runs = {place: None, review: None}, False, unrepeatable["diff"]
        disk.asked, disk.make_view = set(), watched.view
        try:
            result = self._workspace.analysis(location).result(with_symbols=False)
        finally:
            questions, disk.asked, disk.make_view = disk.asked, None, View
        asked = watched.asked
        if watched.has_followers:  # What they keep may have been read for an earlier bundle.
            asked = self._of_followers = self._of_followers | asked
        if TOPIC + "git" in questions:
            asked[git] = None
            # A failure is remembered for the bundles that follow, so it spoils those too.
            if unrepeatable["failure"] or unrepeatable["diff"] > runs:
                return result, None
        if any(each.cause is Cause.FAILURE for each in result.not_checked):
            return result, None
        return result, {ask: self._answer(ask) for ask in asked}

    def _answer(self, ask: Ask) -> str:
        if ask not in self._known or ask[0] == "text":  # A file may be read again, and have changed.
            self._known[ask] = digest(repr(getattr(self._today, ask[0])(*ask[1:])))[:_DIGITS]
        return self._known[ask]


class _Today:
    """The answer to each kind of question."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._store, tree = workspace.disk.store, workspace.disk.tree
        self._repositories: dict[str, str] = {}
        self.text, self.boundary, self.ignored = self._store.fingerprint, workspace.disk.boundary, tree.is_ignored
        self.under, self.named, self.like = tree.files_under, tree.files_named, tree.files_like
        self.review = read_own

    def entry(self, path: str) -> object:
        return self._store.entry(path), self._store.is_link(path) and paths.real(path)

    def children(self, folder: str) -> object:
        return list(self._store.listing(folder))

    def place(self, bundle: str) -> object:
        view = self._workspace.view(bundle)
        return view.root, view.boundary, paths.real(view.boundary), view.config

    def git(self, bundle: str) -> object:
        if not (repository := repository_at(self._workspace.view(bundle).boundary, bundle)):
            return None
        if repository.top not in self._repositories:
            since = self._workspace.options.since
            try:
                # A revision such as `main@{yesterday}` moves by itself.
                state = repr((repository, state_of(repository), since != "HEAD" and repository.commit(since)))
            except GitError as error:
                state = str(error)
            self._repositories[repository.top] = digest(state)
        return self._repositories[repository.top]


class _Watched:
    """Stands in for the store and the tree. It has only what it can note, so a view cannot ask for more unseen."""

    def __init__(self, store: FileStore, tree: Tree) -> None:
        self._store, self._tree = store, tree
        self.asked: dict[Ask, None] = {}
        self.has_followers = False
        # An errand asks through the view, what is remembered is git's, and an entry's answer says where it leads.
        self.errands, self.remembered, self.links = store.errands, store.remembered, store.links

    def view(self, _store: FileStore, _tree: Tree, place: Place, options: Options) -> View:
        def boundary_of(folder: str) -> str:
            self.asked["boundary", folder] = None
            return place.boundary_of(folder)

        return View(cast(FileStore, self), cast(Tree, self), place._replace(boundary_of=boundary_of), options)

    @property
    def followers(self) -> Followers:
        self.has_followers = True
        return self._store.followers

    def source(self, path: str) -> Source | None:
        self.asked["text", path] = None
        return self._store.source(path)

    def outline(self, path: str) -> Outline | None:
        self.asked["text", path] = None
        return self._store.outline(path)

    def derived(self, path: str, compute: Callable[[Source], T]) -> T | None:
        self.asked["text", path] = None
        return self._store.derived(path, compute)

    def entry(self, path: str) -> Entry | None:
        self.asked["entry", path] = None
        return self._store.entry(path)

    def is_link(self, path: str) -> bool:
        self.asked["entry", path] = None
        return self._store.is_link(path)

    def listing(self, folder: str) -> Mapping[str, Entry]:
        self.asked["children", folder] = None
        return self._store.listing(folder)

    def files_under(self, folder: str, boundary: str) -> Sequence[str]:
        self.asked["under", folder, boundary] = None
        return self._tree.files_under(folder, boundary)

    def walk(self, folder: str, boundary: str) -> Iterator[Sequence[str]]:
        self.asked["under", folder, boundary] = None
        return self._tree.walk(folder, boundary)

    def files_named(self, name: str, root: str, boundary: str) -> Sequence[str]:
        self.asked["named", name, root, boundary] = None
        return self._tree.files_named(name, root, boundary)

    def files_like(self, path: str, root: str, boundary: str) -> Sequence[str]:
        self.asked["like", path, root, boundary] = None
        return self._tree.files_like(path, root, boundary)

    def is_ignored(self, path: str, boundary: str) -> bool:
        self.asked["ignored", path, boundary] = None
        return self._tree.is_ignored(path, boundary)
