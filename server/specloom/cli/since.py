"""Checks the revision that `--since` names."""

from specloom.cli.targets import Selection
from specloom.code.git import GitError, repository_at
from specloom.model.findings import UserError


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
