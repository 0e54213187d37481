"""Where the project keeps what specloom has saved about a bundle."""

from specloom.model.project import Project
from specloom.text import paths

SAVED = ".specloom"


def home_of(bundle: str, project: Project) -> str:
    return project.root if paths.is_within(bundle, project.root) else project.boundary


def saved_place(topic: str, bundle: str, project: Project) -> str:
    home = home_of(bundle, project)
    name = bundle[len(home) :].strip("/").replace("/", "--").lstrip(".")
    return paths.join(home, f"{SAVED}/{topic}/{name or 'root'}")
