"""From the arguments of a command to the bundles that they name."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace

from specloom.formats import FORMATS
from specloom.git.repository import GitError, repository_at
from specloom.model import Location, Options, Report, Result, UserError
from specloom.rules.input import NO_ARTIFACTS
from specloom.text import Span, paths
from specloom.workspace.roots import boundary_of
from specloom.workspace.workspace import Workspace

# The first wins over a folder of the same name.
_SLUG_FOLDER, *_OTHER_SLUG_FOLDERS = (folder for each in reversed(FORMATS.values()) for folder in each.slug_folders)


@dataclass(frozen=True)
class Selection:
    workspace: Workspace
    locations: list[Location]
    empty: list[Result]  # A `no-artifacts` finding for each argument that names no bundle.


def current_folder() -> str:
    return paths.as_stored(os.getcwd())


def name_in_repository(workspace: Workspace, path: str) -> str:
    """A path from the top of its repository, as a CI service wants it; with none, from the current folder."""
    top = workspace.disk.boundary(path if os.path.isdir(path) else paths.parent(path))
    return paths.relative(path, top if os.path.exists(f"{top}/.git") else current_folder())


def options_from_environment() -> Options:
    return Options(
        llm_url=os.environ.get("SPECLOOM_LLM_URL") or None,
        llm_model=os.environ.get("SPECLOOM_LLM_MODEL") or None,
        llm_api_key=os.environ.get("SPECLOOM_LLM_API_KEY") or None,
        llm_command=os.environ.get("SPECLOOM_LLM_COMMAND", "").strip() or None,
    )


def open_workspace(places: Sequence[str], options: Options) -> Workspace:
    """A workspace around absolute paths that the user named. It searches nothing until asked."""
    here = current_folder()
    folders = [place if os.path.isdir(place) else paths.parent(place) for place in places]
    roots = [here if paths.is_within(folder, here) else folder for folder in folders]
    workspace = Workspace(roots, replace(options, current_folder=here, named=options.named | frozenset(places)))
    for place in places:
        workspace.view(place)
    workspace.disk.configs.require_good(current_folder())
    return workspace


def select(arguments: Sequence[str], options: Options) -> Selection:
    """The bundles in or around each slug, folder or file; by default, in the current folder."""
    places = {argument: place_named(argument) for argument in arguments or ["."]}
    workspace = open_workspace([place for place in places.values() if os.path.lexists(place)], options)
    for place in workspace.options.named:
        workspace.discover(place)
    locations = workspace.locations()
    workspace.disk.configs.require_good(current_folder())
    empty = [_no_artifacts(argument, place) for argument, place in places.items() if not workspace.has_specs(place)]
    return Selection(workspace, locations, empty)


def names_a_spec(argument: str) -> bool:
    """Whether a word that is no file's name could be meant as something to check."""
    return argument.lower().endswith(".md") or (not os.path.isfile(argument) and os.path.isdir(place_named(argument)))


def place_named(argument: str) -> str:
    literal = paths.as_stored(argument)
    if os.path.isabs(argument) or argument.startswith("."):
        return literal
    tops = dict.fromkeys([current_folder(), boundary_of(current_folder())])
    slugs = [paths.join(top, _SLUG_FOLDER, argument) for top in tops]
    others = [paths.join(top, folder, argument) for top in tops for folder in _OTHER_SLUG_FOLDERS]
    return next((paths.as_stored(place) for place in (*slugs, literal, *others) if os.path.lexists(place)), literal)


def _no_artifacts(argument: str, place: str) -> Result:
    shown = paths.relative(place, current_folder())
    if os.path.lexists(place):
        looked = "the current folder" if shown == "." else shown
        message = f"No spec found in {looked}: looked for prd.md, spec.md, requirements.md, design.md and tasks.md"
    else:
        looked = (
            shown if os.path.isabs(argument) or argument.startswith(".") else f"{_SLUG_FOLDER}/{argument} and {shown}"
        )
        message = f"No spec found for {argument}: looked for {looked}, and nothing is there"
    advice = f"Name a folder that holds specs, or write prd.md, design.md or tasks.md in {_SLUG_FOLDER}/<slug>/"
    finding = NO_ARTIFACTS.finding(Report(Span.point(place), message, advice), place)
    return Result(place, "none", False, None, False, frozenset(), (finding,), ())


def require_known_revision(selection: Selection) -> None:
    """Outside a repository there is nothing to look up, and stale links are listed as not checked."""
    workspace, since = selection.workspace, selection.workspace.options.since
    if since == "HEAD":
        return
    found = (repository_at(workspace.disk.boundary(each.path), each.path) for each in selection.locations)
    for repository in filter(None, dict.fromkeys(found)):
        try:
            cause = "" if repository.commit(since) else "git has no such revision"
        except GitError as error:
            cause = str(error)
        if cause:
            raise UserError(
                f"Could not compare with {since}: {cause}. Give --since a branch, tag or commit of this repository; "
                "a shallow clone may need `git fetch` first"
            )
