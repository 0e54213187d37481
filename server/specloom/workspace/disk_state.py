"""Files, ignore rules, roots and configuration, kept in step with the disk and the editor."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from specloom.model import Options
from specloom.text import paths, regex
from specloom.workspace.config import CONFIG_NAMES, Configs
from specloom.workspace.dependencies import TEXT, questions_about_move
from specloom.workspace.roots import PROJECT_MARKERS, boundary_of, is_marked, project_root
from specloom.workspace.store import Entry, FileStore
from specloom.workspace.tree import Tree
from specloom.workspace.view import Place, View

_TEMPLATE_FOLDER = regex(r"/[._]?templates?/", re.IGNORECASE)
# Under these, a folder called "templates" is a feature of that name.
_FEATURE_FOLDER = regex(r"/(?:openspec/(?:specs|changes)|\.kiro/specs)/.*")


class Change(NamedTuple):
    questions: set[str]  # Those whose answers may differ now.
    touched: set[str]  # Paths whose text may differ.
    moved: set[str]  # Paths that came or went.
    reshapes: bool  # Configuration, ignore rules or roots changed, so nothing known can be trusted.


class DiskState:
    def __init__(self, roots: Iterable[str]) -> None:
        self.store = FileStore()
        self.configs = Configs(self.store)
        self.asked: set[str] | None = None  # Given a set, it gathers the questions of every check on these files.
        self.make_view: Callable[[FileStore, Tree, Place, Options], View] = View
        self.set_roots(roots)

    def set_roots(self, roots: Iterable[str]) -> None:
        self.roots = sorted(set(roots))
        self.tree = Tree(self.store)
        self._boundaries = sorted({boundary_of(root) for root in self.roots}, key=len)
        self._places: dict[str, tuple[str, str]] = {}
        self._is_marked = cache(is_marked)

    def boundary(self, folder: str) -> str:
        """The widest workspace folder around a folder; for one outside them all, its own repository."""
        return next((each for each in self._boundaries if paths.is_within(folder, each)), None) or boundary_of(folder)

    def view(self, path: str, options: Options) -> View:
        """The project as seen from a file or a bundle's folder."""
        is_folder = path in self._boundaries or self.store.entry(path) in (Entry.FOLDER, Entry.FOLDER_LINK)
        folder = path if is_folder else paths.parent(path)
        if folder not in self._places:
            boundary = self.boundary(folder)
            self._places[folder] = project_root(folder, boundary, self._is_marked), boundary
        root, boundary = self._places[folder]
        working = options.current_folder or (boundary if boundary in self._boundaries else next(iter(self.roots), root))
        place = Place(root, boundary, self.configs.nearest(folder), working, self.boundary)
        return self.make_view(self.store, self.tree, place, options)

    def is_discoverable(self, path: str) -> bool:
        """Whether a walk of the roots finds this file."""
        roots = [root for root in self.roots if paths.is_within(path, root)]
        return any(self._is_found_from(root, path) for root in roots)

    def is_template(self, path: str, named: Iterable[str]) -> bool:
        tops = [top for top in (*self.roots, *named) if paths.is_within(path, top)]
        start = len(max(tops, key=len, default=self.boundary(paths.parent(path))))
        return bool(_TEMPLATE_FOLDER.search(_FEATURE_FOLDER.sub("/", path), start))

    def note_change(self, changed: set[str], *, may_have_moved: bool) -> Change:
        moved = self.store.rescan(changed) if may_have_moved else set()
        inside = [file for path in changed for file in self.store.files_listed_under(path)]
        touched = changed | moved | set(inside)
        touched |= self.store.links.leading_to(touched)
        if may_have_moved:
            touched |= self.store.links.redirected(touched)
        for path in touched:
            self.store.forget_text(path)
        self.tree.forget(moved)
        reloaded = [self.configs.reload(path) for path in touched if paths.name(path) in CONFIG_NAMES]
        reshapes = (
            any(reloaded)
            or any(map(self.tree.has_other_rules, touched))
            or any(paths.name(path) in PROJECT_MARKERS for path in moved)
        )
        if reshapes:
            self.set_roots(self.roots)
        moved |= self._files_arrived(moved)
        questions = {TEXT + path for path in touched} | {each for path in moved for each in questions_about_move(path)}
        return Change(questions, touched, moved, reshapes)

    def _files_arrived(self, moved: set[str]) -> set[str]:
        """Those in new folders. They were never listed, so the rescan could not name them."""
        folders = {path for path in moved if self.store.entry(path) is Entry.FOLDER}
        tops = (each for each in folders if paths.parent(each) not in folders and self.is_discoverable(f"{each}/_"))
        return {path for top in tops for path in self.tree.files_under(top, self.boundary(top))}

    def _is_found_from(self, root: str, path: str) -> bool:
        if self.tree.is_ignored(path, self._ignore_top(root)):
            return False
        boundary = self.boundary(root)
        return not any(self.tree.is_worktree(each, boundary) for each in paths.ancestors(path) if len(each) > len(root))

    def _ignore_top(self, root: str) -> str:
        boundary = self.boundary(root)
        return root if self.tree.is_excluded(root, boundary, is_folder=True) else boundary
