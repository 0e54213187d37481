"""The actions that start a bundle from an empty file."""

from collections.abc import Iterator

from specloom.ide.cursor import own_bundle
from specloom.model import Bundle, Fix, Project
from specloom.model.formats import Page, Skeleton
from specloom.text import Edit, Span, listing, paths
from specloom.workspace.workspace import Workspace


def starting_fixes(workspace: Workspace, path: str) -> Iterator[Fix]:
    """For an empty file whose name and place make it a document of a bundle. The last one creates no file."""
    source = workspace.read(path) if path.lower().endswith(".md") else None
    if not source or (source.text and not source.text.isspace()):
        return
    if not (bundle := own_bundle(workspace, path)) or bundle.is_auxiliary or bundle.is_archived:
        return
    project = workspace.view(bundle.path)
    if not (found := _skeleton_of(workspace, bundle, project)):
        return
    skeleton, pages = found
    if own := next((page for page in pages if page.path == path), None):
        fill = Edit(source.span_of(0, len(source.text)), own.text)
        if missing := [page for page in pages if _is_missing(page, project)]:
            names = listing(paths.relative(page.path, bundle.path) for page in missing)
            edits = (fill, *(Edit(Span.point(page.path), page.text) for page in missing))
            title = f"Start {skeleton.noun}: fill this file, and create {names}"
            yield Fix(title, edits, creates=tuple(page.path for page in missing))
        yield Fix.of(f"Start {paths.name(path)} of {skeleton.noun}", fill)


def _is_missing(page: Page, project: Project) -> bool:
    return not page.is_optional and not project.exists(page.path) and project.contains(page.path)


def _skeleton_of(workspace: Workspace, bundle: Bundle, project: Project) -> tuple[Skeleton, list[Page]] | None:
    from specloom.workspace.bundle_names import title_of
    from specloom.workspace.habits import habit_for

    if not (habit := habit_for(workspace, bundle)):
        return None
    title = title_of(bundle.name.removesuffix(".md"))
    return habit.skeleton, list(habit.skeleton.pages(bundle.path, title, project, habit.model))
