"""The folders of the tools whose layouts are not read."""

from specloom.model import Project
from specloom.text import paths, regex

TOOLS = {"conductor": "Conductor", "agent-os": "Agent OS", ".agent-os": "Agent OS", ".taskmaster": "Task Master"}
_OF_A_PROJECT = (".git", ".specify")  # A project may have the name of such a tool.
_IN_A_TOOLS_FOLDER = regex(
    r"/(?:conductor(?=/(?:tracks\.md$|(?:tracks|archive)/[^/]+/(?:spec|plan)\.md$))"
    r"|\.?agent-os(?=/(?:specs|product)/)|\.taskmaster(?=/(?:docs|tasks)/))"
)


def locate(path: str, project: Project) -> str | None:
    """Whoever lists such a folder under `bundles` has it read as a feature."""
    found = _IN_A_TOOLS_FOLDER.search(path, len(paths.parent(project.boundary)))
    if not found or project.matches(project.config.bundles, path):
        return None
    folder = path[: found.end()]
    return None if any(project.exists(f"{folder}/{name}") for name in _OF_A_PROJECT) else folder
