"""The project as it was where a branch left a revision, in a temporary folder."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from os.path import lexists
from tempfile import TemporaryDirectory

from specloom.code.languages import language_of
from specloom.git.branch import shared_base
from specloom.git.checkout import check_out
from specloom.git.repository import GitError, Repository
from specloom.history.finding_pairs import renames, wording
from specloom.model import Location, UserError
from specloom.text import paths
from specloom.workspace.workspace import Workspace

_SETTINGS = (".json", ".toml", ".yaml", ".yml")


def require_base(repository: Repository | None, ref: str) -> str:
    try:
        if not repository:
            raise GitError("the project is not in a git repository")
        return shared_base(repository, ref)
    except GitError as error:
        raise UserError(f"Could not compare with {ref}: {error}") from error


@dataclass
class Base:
    """Bundles and files are named by today's paths, unless they are said to be the base's own."""

    today: Workspace
    locations: Sequence[Location]  # Today's.
    top: str
    folder: str
    lacking: Sequence[str]  # The base's own files whose text git does not have.

    def own(self, path: str) -> str:
        return _moved(path, self.top, self.folder)

    def outer(self, own: str) -> str:
        return _moved(own, self.folder, self.top)

    @cached_property
    def workspace(self) -> Workspace:
        options = self.today.options
        # A place above the repository stands for all of it.
        named = {self.folder if paths.is_within(self.top, each) else self.own(each) for each in options.named}
        named = {each for each in named if paths.is_within(each, self.folder) and lexists(each)}
        roots = [own for each in self.today.disk.roots if paths.is_within(own := self.own(each), self.folder)]
        here = options.current_folder and self.own(options.current_folder)
        options = replace(
            options, since="HEAD", baseline=None, use_baseline=False, named=frozenset(named), current_folder=here
        )
        workspace = Workspace([self.folder, *filter(lexists, roots)], options)
        for place in sorted(named):
            workspace.discover(place)
        # A bundle that was named may have lain anywhere.
        if not {self.own(each.path) for each in self.locations} <= {each.path for each in workspace.locations()}:
            workspace.discover(self.folder)
        return workspace

    @cached_property
    def bundles(self) -> dict[str, list[Location]]:
        """The base's own."""
        found: dict[str, list[Location]] = {}
        for each in self.workspace.locations():
            found.setdefault(self.outer(each.path), []).append(each)
        return found

    @cached_property
    def gone(self) -> set[str]:
        missing = self.bundles.keys() - {each.path for each in self.locations}
        return {path for path in missing if not _documents(self.today, path)}

    @cached_property
    def formerly(self) -> dict[str, str]:
        """The earlier path of each bundle that was there."""
        present = {each.path for each in self.locations}
        new = {path: _wording(self.today, path) for path in present - self.bundles.keys() if self.gone}
        gone = {path: _wording(self.workspace, self.own(path)) for path in self.gone if new}
        return {path: path for path in present & self.bundles.keys()} | renames(new, gone)

    @property
    def removed(self) -> list[str]:
        """The bundles that have gone for good from the places that the user named."""
        gone = sorted(self.gone.difference(self.formerly.values()))
        return [path for path in gone if any(paths.is_within(path, each) for each in self.today.options.named)]

    @property
    def flaw(self) -> str | None:
        """Why it may not be checked as it was."""
        for problem in self.workspace.disk.configs.problems.values():
            return problem.message
        wanted = (each for each in self.lacking if language_of(each) or each.endswith(_SETTINGS))
        return next((f"git lacks the text of {paths.relative(each, self.folder)}" for each in wanted), None)

    def earlier(self, path: str, bundle: str) -> str:
        """Of a file that a bundle reports on."""
        return _moved(path, bundle, self.formerly.get(bundle, bundle))


@contextmanager
def base_at(workspace: Workspace, locations: Sequence[Location], repository: Repository, ref: str) -> Iterator[Base]:
    with TemporaryDirectory(prefix="specloom-", ignore_cleanup_errors=True) as scratch:
        folder = paths.join(paths.real(scratch), paths.name(repository.top) or "project")
        try:
            lacking = check_out(repository, require_base(repository, ref), folder)
            for path in (each for each in lacking if each.lower().endswith(".md")):
                name = paths.relative(path, folder)
                raise GitError(f"git lacks the earlier text of {name}, as in a partial clone. Use a full one")
        except GitError as error:
            raise UserError(f"Could not check the merge base with {ref}: {error}") from error
        yield Base(workspace, locations, repository.top, folder, lacking)


def _moved(path: str, old: str, new: str) -> str:
    return paths.join(new, paths.relative(path, old)) if paths.is_within(path, old) else path


def _documents(workspace: Workspace, bundle: str) -> list[str]:
    view = workspace.view(bundle)
    files = view.files_under(bundle) if view.is_dir(bundle) else [bundle] * view.exists(bundle)
    return [path for path in files if path == bundle or path.lower().endswith(".md")]


def _wording(workspace: Workspace, bundle: str) -> set[str]:
    sources = filter(None, map(workspace.read, _documents(workspace, bundle)))
    return wording(line for source in sources for line in source.lines)
